"""The warehouse's schema, and bounded looks at its data."""

import warnings
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from fnmatch import fnmatchcase
from typing import TYPE_CHECKING, Any

import sqlalchemy as sa
from sqlalchemy.engine.interfaces import ReflectedColumn
from sqlalchemy.engine.reflection import ObjectKind
from sqlalchemy.exc import SAWarning

from datanexus.errors import Refusal
from datanexus.stores.warehouse.described import Column, ForeignKey, Storage, Table
from datanexus.stores.warehouse.duckdb_catalogue import duckdb_tables

if TYPE_CHECKING:
    from datanexus.stores.warehouse import Warehouse

Row = tuple[Any, ...]
_STORAGE: tuple[tuple[tuple[type, ...], Storage], ...] = (
    ((sa.Boolean,), "boolean"),
    ((sa.Date, sa.DateTime), "date"),
    ((sa.Integer, sa.Numeric, sa.Float), "number"),
    ((sa.String, sa.Uuid, sa.Time), "text"),
    ((sa.types.NullType,), "unknown"),
)
_PARTITIONS = sa.text(
    "SELECT relname FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace "
    "WHERE relispartition AND nspname = COALESCE(CAST(:schema AS text), current_schema())"
)


class Inspection:
    """Only for those who may see the whole database: no data policy applies here."""

    def __init__(self, warehouse: "Warehouse") -> None:
        self._connect = warehouse.connect

    def tables(self, schema: str | None = None, patterns: Collection[str] = ()) -> list[Table]:
        """The tables and views whose names fit a pattern, in any letter case. A partition must be named outright."""
        wanted = [pattern.lower() for pattern in patterns] or ["*"]
        with self._connect() as connection:
            views, parts = _views(connection, schema), _partitions(connection, schema)
        fitting = (name for name in self.names(schema) if any(fnmatchcase(name.lower(), each) for each in wanted))
        names = [name for name in fitting if name not in parts or name.lower() in wanted]
        return [replace(each, is_view=each.name in views) for each in self.described(schema, names)]

    def names(self, schema: str | None) -> list[str]:
        with self._connect() as connection:
            return sorted({*sa.inspect(connection).get_table_names(schema), *_views(connection, schema)})

    def described(self, schema: str | None, names: Sequence[str]) -> list[Table]:
        """One that cannot be described, such as a broken view, has no columns."""
        if not names:
            return []
        try:
            with self._connect() as connection, warnings.catch_warnings(action="ignore", category=SAWarning):
                describe = duckdb_tables if connection.dialect.name == "duckdb" else _reflected
                return sorted(describe(connection, schema, names), key=lambda table: table.name)
        except Refusal:
            if len(names) == 1:
                return [self._glimpsed(Table(names[0], schema))]
            half = len(names) // 2
            return self.described(schema, names[:half]) + self.described(schema, names[half:])

    def _glimpsed(self, table: Table) -> Table:
        """Where a driver cannot reflect a table, an empty result still names its columns."""
        with suppress(Refusal), self._connect() as connection:
            names = connection.execute(sa.select(sa.text("*")).select_from(_source(table)).limit(0)).keys()
            return replace(table, columns=tuple(Column(name, "unknown") for name in names))
        return table

    def sample(self, table: Table, limit: int) -> list[Row]:
        """Opaque columns, which may be huge, come back as null."""
        columns = [sa.null() if each.storage == "opaque" else sa.column(each.name) for each in table.columns]
        return self._rows(sa.select(*columns or [sa.null()]).select_from(_source(table)).limit(limit))

    def distinct(self, table: Table, columns: Sequence[str], scan: int, limit: int) -> list[Row]:
        return self._rows(sa.select(_first_rows(table, columns, scan)).distinct().limit(limit))

    def repeats(self, table: Table, columns: Sequence[str], scan: int) -> bool:
        rows = _first_rows(table, columns, scan)
        return bool(self._rows(sa.select(*rows.c).group_by(*rows.c).having(sa.func.count() > 1).limit(1)))

    def held(self, table: Table, columns: Sequence[str], wanted: Collection[Row]) -> list[Row]:
        """Those of the wanted values that the columns hold."""
        named: list[sa.ColumnClause[object]] = [sa.column(name) for name in columns]
        test: sa.ColumnElement[bool]
        if len(named) == 1:
            test = named[0].in_(sa.bindparam("wanted", [value for (value,) in wanted], sa.types.NullType()))
        else:
            pairs = (zip(named, map(_literal, row), strict=True) for row in wanted)
            test = sa.or_(*(sa.and_(*(column == value for column, value in each)) for each in pairs))
        return self._rows(sa.select(*named).select_from(_source(table)).where(test).limit(len(wanted)))

    def run(self, select: str) -> list[Row]:
        """For a SELECT made from the workspace's own bindings."""
        return self._rows(_text(select))

    def columns(self, select: str) -> list[str]:
        with self._connect() as connection:
            return list(connection.execute(_text(select)).keys())

    def _rows(self, statement: sa.Executable) -> list[Row]:
        with self._connect() as connection:
            return [tuple(row) for row in connection.execute(statement)]


def _views(connection: sa.Connection, schema: str | None) -> set[str]:
    inspector = sa.inspect(connection)
    names = set(inspector.get_view_names(schema))
    with suppress(NotImplementedError):
        names.update(inspector.get_materialized_view_names(schema))
    return names


def _partitions(connection: sa.Connection, schema: str | None) -> set[str]:
    """PostgreSQL lists them as tables of their own."""
    return (
        set(connection.scalars(_PARTITIONS, {"schema": schema})) if connection.dialect.name == "postgresql" else set()
    )


def _reflected(connection: sa.Connection, schema: str | None, names: Sequence[str]) -> Iterator[Table]:
    inspector = sa.inspect(connection)
    scope: dict[str, Any] = {"schema": schema, "filter_names": names, "kind": ObjectKind.ANY}
    keys, references = inspector.get_multi_pk_constraint(**scope), inspector.get_multi_foreign_keys(**scope)
    comments = inspector.get_multi_table_comment(**scope) if inspector.dialect.supports_comments else {}
    for place, columns in inspector.get_multi_columns(**scope).items():
        foreign_keys = tuple(
            ForeignKey(
                tuple(each["constrained_columns"]),
                each["referred_table"],
                tuple(each["referred_columns"]),
                each["referred_schema"],
            )
            for each in references.get(place, ())
        )
        key = tuple(keys[place]["constrained_columns"]) if place in keys else ()
        comment = comments[place]["text"] if place in comments else None
        yield Table(place[1], schema, tuple(map(_column, columns)), key, foreign_keys, comment or "")


def _column(reflected: ReflectedColumn) -> Column:
    # A PostgreSQL domain is another type under a new name.
    kind = getattr(reflected["type"], "data_type", reflected["type"])
    storage = next((name for kinds, name in _STORAGE if isinstance(kind, kinds)), None)
    return Column(
        reflected["name"],
        storage or ("number" if type(kind).__name__ == "YEAR" else "opaque"),
        reflected.get("comment") or "",
    )


def _source(table: Table) -> sa.TableClause:
    return sa.table(table.name, schema=table.schema)


def _first_rows(table: Table, columns: Sequence[str], scan: int) -> sa.Subquery:
    return sa.select(*map(sa.column, columns)).select_from(_source(table)).limit(scan).subquery()


def _literal(value: object) -> sa.ColumnElement[Any]:
    """Untyped, so that the database reads it as the column's own type."""
    return sa.literal(value, sa.types.NullType())


def _text(select: str) -> sa.TextClause:
    return sa.text(select.replace(":", r"\:"))
