"""Tables with a sample of their rows, and what their names say."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cached_property
from math import isfinite
from typing import Any

from datanexus.catalog.drafting.words import CLASSES, Name, Words, in_singular, shortens, spelt_out, split, tokens
from datanexus.compiler.names import identifier
from datanexus.errors import Refusal
from datanexus.messages import Message
from datanexus.ontology.bindings import Bindings
from datanexus.stores.warehouse.described import Column, Table
from datanexus.stores.warehouse.inspection import Inspection, Row

SAMPLE_ROWS = 1000
SCAN_FACTOR = 100
"""A guess made on a sample is tried on this many times more rows."""

_OPAQUE = frozenset({bytes, bytearray, memoryview, list, dict, set})

Progress = Callable[[Sequence[Any]], Iterable[Any]]


@dataclass(frozen=True)
class Scope:
    schemas: tuple[str | None, ...] = ()
    """None is the connection's own."""
    tables: tuple[str, ...] = ()
    sample_rows: int = SAMPLE_ROWS

    def chosen(self, inspection: Inspection) -> list[Table]:
        return [table for schema in self.schemas or [None] for table in inspection.tables(schema, self.tables)]


def bound_schemas(bindings: Bindings) -> tuple[str | None, ...]:
    schemas = (each.db_schema for each in bindings.entities.values() if each.table)
    return tuple(dict.fromkeys(each and identifier(each).name for each in schemas))


@dataclass(frozen=True, eq=False)
class Field:
    column: Column
    name: Name
    """Without any prefix that all the table's columns share."""
    values: Sequence[object]

    @cached_property
    def present(self) -> set[object]:
        return set(self.values) - {None}


@dataclass(frozen=True, eq=False)
class Surveyed:
    table: Table
    name: Name
    """In the singular, without the likes of `TB_` and `_MST`."""
    fields: dict[str, Field]
    rows: int
    whole: bool
    """The sample holds every row."""
    inspection: Inspection = field(repr=False)

    def tuples(self, columns: Sequence[str]) -> list[Row]:
        return list(zip(*(self.fields[name].values for name in columns), strict=True))

    def is_unique(self, columns: Sequence[str]) -> bool:
        rows = self.tuples(columns)
        if not rows or len(set(rows)) < len(rows) or any(None in row for row in rows):
            return False
        with suppress(Refusal):
            return self.whole or not self.inspection.repeats(self.table, columns, self.rows * SCAN_FACTOR)
        return False

    def distinct(self, columns: Sequence[str], limit: int = SAMPLE_ROWS) -> set[Row]:
        found = set(self.tuples(columns))
        with suppress(Refusal):
            scan = self.rows * SCAN_FACTOR
            found.update([] if self.whole else self.inspection.distinct(self.table, columns, scan, limit))
        return found

    def spelt(self, columns: Sequence[str]) -> tuple[str, ...]:
        """The columns as this table spells them, or none unless it has them all."""
        known = {name.lower(): name for name in self.fields}
        return tuple(known[name.lower()] for name in columns) if all(c.lower() in known for c in columns) else ()


def survey(
    tables: Sequence[Table], inspection: Inspection, sample_rows: int, progress: Progress = iter
) -> tuple[list[Surveyed], list[Message]]:
    """The tables that can be read, and why the others cannot."""
    shared = _shared_start([tokens(table.name) for table in tables])
    surveyed, skipped = [], []
    for table in progress(tables):
        try:
            rows = inspection.sample(table, sample_rows)
        except Refusal as refusal:
            skipped.append(Message("onboarding.skipped_table", {"table": table.title, "cause": refusal.message}))
            continue
        name = Name(_table_words(tokens(table.name)[len(shared) :]), table.comment)
        if table.columns and (fields := _fields(table, name, shared, rows)):
            surveyed.append(Surveyed(table, name, fields, len(rows), len(rows) < sample_rows, inspection))
    return surveyed, skipped


def copies_among(tables: Sequence[Table], scope: Scope) -> list[Table]:
    """Such as `ORDERS_BAK_2024` beside `ORDERS`: it would give each word a second meaning. One named outright stays."""
    columns = {(each.schema, tokens(each.name)): {column.name for column in each.columns} for each in tables}

    def is_copy(table: Table) -> bool:
        parts = tokens(table.name)
        own = tuple(part for part in parts if part not in CLASSES["copy"] and not part.isdigit())
        marked = not CLASSES["copy"].isdisjoint(parts)
        shared = columns.get((table.schema, own), set()) & columns[table.schema, parts]
        return marked and 2 * len(shared) > len(table.columns)

    return [each for each in tables if is_copy(each) and each.name.lower() not in map(str.lower, scope.tables)]


def spelling(value: object) -> str:
    """One spelling for 7, 7.0 and "7"."""
    whole = isinstance(value, float | Decimal) and isfinite(value) and value == int(value)
    return f"{value:.0f}" if whole else str(value).strip()


def _shared_start(names: Sequence[Words]) -> Words:
    """A first token that says nothing, because every name has it and goes on."""
    firsts = {name[:1] for name in names}
    return firsts.pop() if len(names) > 2 and len(firsts) == 1 and all(len(name) > 1 for name in names) else ()


def _table_words(parts: Words) -> Words:
    while len(parts) > 1 and parts[0] in CLASSES["table_prefix"]:
        parts = parts[1:]
    words = spelt_out(parts) or ("table",)
    if len(words) > 1 and words[-1] in ("master", "table", "m", "t"):
        words = words[:-1]
    return (*words[:-1], *in_singular(words[-1:]))


def _fields(table: Table, owner: Name, shared: Words, rows: Sequence[Row]) -> dict[str, Field]:
    parts = [tokens(column.name) for column in table.columns]
    if shared and _shared_start(parts) == shared:
        parts = [name[1:] for name in parts]
    if (start := _shared_start(parts)) and (shortens(start[0], owner.words) or spelt_out(start) == owner.words):
        parts = [name[1:] for name in parts]
    cells = list(zip(*rows, strict=True)) or [()] * len(parts)
    return {
        column.name: Field(column, Name(spelt_out(name) or split("column"), column.comment), _shared(values))
        for column, name, values in zip(table.columns, parts, cells, strict=True)
        if column.storage != "opaque" and _OPAQUE.isdisjoint(map(type, values))
    }


def _shared(values: Sequence[object]) -> Sequence[object]:
    """Every table's sample is held at once, so equal values are made one object."""
    seen: dict[object, object] = {}
    return tuple(map(seen.setdefault, values, values))
