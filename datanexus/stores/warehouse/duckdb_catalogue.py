"""DuckDB's tables from its own catalogue: duckdb-engine asks PostgreSQL's, which DuckDB has only in part."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import sqlalchemy as sa

from datanexus.stores.warehouse.described import Column, ForeignKey, Storage, Table

_HERE = "database_name = current_database() AND schema_name = coalesce(:schema, current_schema())"
_COLUMNS = sa.text(
    "SELECT table_name, column_name, data_type, numeric_precision IS NOT NULL, comment "
    f"FROM duckdb_columns() WHERE {_HERE} ORDER BY column_index"
)
_KEYS = sa.text(
    "SELECT table_name, constraint_column_names, referenced_table, referenced_column_names "
    f"FROM duckdb_constraints() WHERE {_HERE} AND constraint_type IN ('PRIMARY KEY', 'FOREIGN KEY')"
)
_COMMENTS = sa.text(
    f"SELECT table_name, comment FROM duckdb_tables() WHERE {_HERE} "
    f"UNION ALL SELECT view_name, comment FROM duckdb_views() WHERE {_HERE}"
)
_STORAGE: dict[str, Storage] = {"BOOLEAN": "boolean", "DATE": "date", "TIMESTAMP": "date"}


def duckdb_tables(connection: sa.Connection, schema: str | None, names: Sequence[str]) -> Iterator[Table]:
    here = {"schema": schema and schema.rpartition(".")[2]}
    columns, references, keys = defaultdict(list), defaultdict(list), {}
    for table, name, kind, is_number, comment in connection.execute(_COLUMNS, here):
        columns[table].append(Column(name, "number" if is_number else _storage(kind), comment or ""))
    for table, own, parent, referred in connection.execute(_KEYS, here):
        if parent:
            references[table].append(ForeignKey(tuple(own), parent, tuple(referred)))
        else:
            keys[table] = tuple(own)
    comments = {table: comment or "" for table, comment in connection.execute(_COMMENTS, here)}
    for name in names:
        yield Table(
            name, schema, tuple(columns[name]), keys.get(name, ()), tuple(references[name]), comments.get(name, "")
        )


def _storage(kind: str) -> Storage:
    if kind.endswith("]") or kind.startswith(("STRUCT", "MAP", "UNION", "BLOB", "JSON", "INTERVAL")):
        return "opaque"
    return next((storage for start, storage in _STORAGE.items() if kind.startswith(start)), "text")
