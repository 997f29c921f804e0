"""A passing copy of a SQLite database on another engine. It is the only code that writes to a warehouse's server."""

import re
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from datetime import date, datetime
from decimal import Decimal
from secrets import token_hex
from typing import Any

import sqlalchemy as sa
from sqlalchemy.exc import DBAPIError

from datanexus.errors import InputError, ServiceError
from datanexus.stores import Stores
from datanexus.stores.batching import batches
from datanexus.stores.warehouse.database import Database
from datanexus.stores.warehouse.engines import open_sqlite

MAX_ROWS = 1_000_000
_CELLS_AT_ONCE = 2_000
"""SQL Server takes 2,100 parameters in a statement."""
_NEED_INDEXES = ("mysql", "postgres", "sqlite")
_DAY = re.compile(r"\d{4}-\d\d-\d\d")
_MOMENT = re.compile(r"\d{4}-\d\d-\d\d([ T]\d\d:\d\d(:\d\d(\.\d+)?)?)?")

Rows = list[tuple[Any, ...]]
Keys = Mapping[str, Iterable[tuple[str, ...]]]
"""The columns that each table is joined on. All names are in lower case."""


@contextmanager
def scratch_copy(source: Stores, target: Stores, keys: Keys) -> Iterator[Mapping[str, str]]:
    """Gives each table's new name, by its old one in lower case. No name is one that the database had before."""
    url, dialect = _url(target), target.warehouse.dialect
    if source.warehouse.dialect != "sqlite":
        raise InputError("conformance.not_sqlite")
    source.warehouse.ping()
    prefix, copies = f"datanexus_test_{token_hex(4)}", {}
    with closing(open_sqlite(_url(source).database or "")) as connection:
        for number, (name, columns, rows) in enumerate(_tables(connection)):
            copies[name.casefold()] = _typed(f"{prefix}_{number}", columns, rows, dialect)
    engine, created = sa.create_engine(url, poolclass=sa.NullPool), []
    try:
        with _failing_as("conformance.not_copied"):
            for name, (table, rows) in copies.items():
                table.create(engine)
                created.append(table)
                _fill(table, rows, engine)
                for number, key in enumerate(keys.get(name, ()) if dialect in _NEED_INDEXES else ()):
                    sa.Index(f"{table.name}_key{number}", *(table.c[column] for column in key)).create(engine)
        yield {name: table.name for name, (table, _) in copies.items()}
    finally:
        with _failing_as("conformance.not_dropped", prefix=prefix):
            for table in created:
                table.drop(engine)


def _url(stores: Stores) -> sa.URL:
    with closing(Database(stores.settings, stores.root)) as database:
        return database.url


@contextmanager
def _failing_as(key: str, **params: str) -> Iterator[None]:
    try:
        yield
    except DBAPIError as error:
        raise ServiceError(key, cause=str(error.orig).strip().partition("\n")[0], **params) from None


def _tables(connection: sqlite3.Connection) -> Iterator[tuple[str, list[str], Rows]]:
    room = MAX_ROWS
    listed = "SELECT name FROM sqlite_master WHERE type IN ('table', 'view') AND name NOT LIKE 'sqlite~_%' ESCAPE '~'"
    for (name,) in connection.execute(listed).fetchall():
        cursor = connection.execute(str(sa.select(sa.text("*")).select_from(sa.table(name))))
        rows = cursor.fetchmany(room + 1)
        if (room := room - len(rows)) < 0:
            raise InputError("conformance.too_many_rows", limit=MAX_ROWS)
        yield name, [column[0] for column in cursor.description], rows


def _typed(name: str, columns: list[str], rows: Rows, dialect: str) -> tuple[sa.Table, Rows]:
    """Names in lower case are the ones that SQLAlchemy leaves each engine to fold in its own way."""
    table, converted = sa.Table(name, sa.MetaData()), []
    for index, column in enumerate(columns):
        values = [row[index] for row in rows]
        kind, convert = _type_of([value for value in values if value is not None], dialect)
        table.append_column(sa.Column(column.lower(), kind))
        converted.append([None if value is None else convert(value) for value in values])
    return table, list(zip(*converted, strict=True))


def _type_of(values: Sequence[Any], dialect: str) -> tuple[sa.types.TypeEngine[Any], Callable[[Any], object]]:
    """By the values, since SQLite holds any of them in any column."""
    if values and all(isinstance(value, int) for value in values):
        return sa.BigInteger(), int
    if values and all(isinstance(value, int | float) for value in values):
        exact = all(round(value, 4) == value and abs(value) < 1e14 for value in values)
        return (sa.Numeric(18, 4), lambda value: Decimal(str(value))) if exact else (sa.Double(), float)
    texts = [str(value) for value in values]
    if texts and dialect != "sqlite" and all(map(_MOMENT.fullmatch, texts)):
        days = all(map(_DAY.fullmatch, texts))
        return (sa.Date(), date.fromisoformat) if days else (sa.DateTime(), datetime.fromisoformat)
    return sa.Unicode(max((len(text.encode()) for text in texts), default=0) + 1), str


def _fill(table: sa.Table, rows: Rows, engine: sa.Engine) -> None:
    with engine.begin() as connection:
        for batch in batches(rows, _CELLS_AT_ONCE // len(table.columns) + 1):
            some = [dict(zip(table.columns.keys(), row, strict=True)) for row in batch]
            if engine.dialect.supports_multivalues_insert:
                connection.execute(table.insert().values(some))
            else:
                connection.execute(table.insert(), some)
