"""Makes sure that a key is unique before a result that joins to it is given."""

from collections.abc import Hashable, Iterable
from contextlib import suppress
from threading import Event
from time import monotonic

from sqlalchemy import Connection, inspect, text
from sqlalchemy.exc import NoSuchTableError
from sqlglot import exp

from datanexus.compiler.names import identifier
from datanexus.errors import Refusal
from datanexus.ontology import Ontology
from datanexus.ontology.bindings import Relationship
from datanexus.stores.warehouse.database import Database
from datanexus.stores.warehouse.links import duplicates
from datanexus.stores.warehouse.tables import BoundTable, BoundTables

_DUCKDB_KEYS = text(
    "SELECT constraint_column_names FROM duckdb_constraints() WHERE constraint_type IN ('PRIMARY KEY', 'UNIQUE') "
    "AND lower(table_name) = lower(:name) AND lower(schema_name) = lower(coalesce(:schema, current_schema()))"
)


class UniqueKeys:
    """One for each ontology and database."""

    def __init__(self, ontology: Ontology, database: Database) -> None:
        self._ontology = ontology
        self._database = database
        self._tables = ontology.derived(BoundTables)
        self._trusted: dict[Relationship, tuple[Hashable, float]] = {}
        self._declared: dict[BoundTable, tuple[list[set[str]], float]] = {}

    def require(self, links: Iterable[Relationship], version: Hashable, cancel: Event | None) -> None:
        for link in links:
            checked, until = self._trusted.get(link, (None, 0))
            if checked != version or monotonic() >= until:
                trusted_for = self._check(link, cancel)
                self._trusted[link] = (version, monotonic() + trusted_for)

    def _check(self, link: Relationship, cancel: Event | None) -> float:
        """For how many seconds the key may now be trusted, if the data gives no sign of change."""
        database, limits = self._database, self._ontology.settings.warehouse
        enforced = not link.valid and database.traits.enforces_keys and self._enforced(link.parent)
        if not enforced and database.fetch(duplicates(link, self._tables).sql(database.dialect), 1, cancel).rows:
            key = self._ontology.bindings.entities[link.parent].key
            raise Refusal("warehouse.key_not_unique", entity=link.parent, key=key)
        if database.traits.embedded:
            return float("inf")
        return limits.refresh_seconds if enforced else limits.key_check_seconds

    def _enforced(self, entity: str) -> bool:
        table = self._tables.of[entity]
        declared, until = self._declared.get(table, ([], 0))
        if monotonic() >= until and not table.query:
            with self._database.connect() as connection:
                declared = _declared_keys(connection, self._tables.parsed.table(entity), self._database.dialect)
            kept = 0 if self._database.traits.embedded else self._ontology.settings.warehouse.refresh_seconds
            self._declared[table] = (declared, monotonic() + kept)
        key = {identifier(name).name.casefold() for name in self._ontology.bindings.entities[entity].key}
        return any(each <= key for each in declared)


def _declared_keys(connection: Connection, table: exp.Table, dialect: str) -> list[set[str]]:
    folded = dialect in ("postgres", "oracle") and not table.this.quoted
    name, schema = table.name.lower() if folded else table.name, table.db or None
    keys: list[list[str]] = []
    if dialect == "duckdb":
        # duckdb-engine's reflection asks PostgreSQL's catalogue, which DuckDB does not have in full.
        keys += connection.scalars(_DUCKDB_KEYS, {"name": name, "schema": schema})
    else:
        with suppress(NoSuchTableError, NotImplementedError):
            catalogue = inspect(connection)
            keys.append(catalogue.get_pk_constraint(name, schema)["constrained_columns"])
            keys += [each["column_names"] for each in catalogue.get_unique_constraints(name, schema)]
    return [{column.casefold() for column in key} for key in keys if key]
