"""A column as an attribute: its type, judged by its values, and what naming it alone computes."""

import re
from collections.abc import Collection
from datetime import date
from decimal import Decimal
from itertools import islice
from typing import Any, Literal

from sqlglot import exp

from datanexus.catalog.drafting.keys import identifies
from datanexus.catalog.drafting.survey import Field, Surveyed, spelling
from datanexus.compiler.names import identifier, written
from datanexus.ontology.bindings import Attribute

_NO_DATES = ("00000000", "0000-00-00", "0000-00-00 00:00:00")
_BLANKS = frozenset({"", "null", "none", "n/a", "na", "nan", "-", "?", *_NO_DATES})
_NUMBER = re.compile(r"-?(0|[1-9]\d{0,14})(\.\d+)?")
_DAY = r"(0[1-9]|[12]\d|3[01])"
_MONTH = r"(0[1-9]|1[0-2])"
_YEAR = r"(1[89]\d\d|2\d\d\d|9999)"
_ISO = re.compile(rf"\d{{4}}-{_MONTH}-{_DAY}([ T]\d\d:\d\d.*)?")
_PUNCTUATED = re.compile(rf"{_YEAR}([./]){_MONTH}\2{_DAY}( \d\d:\d\d.*)?")
_YEAR_LAST = {
    (4, 1): re.compile(rf"{_DAY}[-./]{_MONTH}[-./]{_YEAR}( \d\d?:\d\d.*)?"),
    (1, 4): re.compile(rf"{_MONTH}[-./]{_DAY}[-./]{_YEAR}( \d\d?:\d\d.*)?"),
}
"""By where the month and the day start."""
_PUNCTUATED_MONTH = re.compile(rf"{_YEAR}[-./]{_MONTH}")
_PACKED_TIME = re.compile(rf"{_YEAR}{_MONTH}{_DAY}[0-2]\d[0-5]\d([0-5]\d(\d{{3}})?)?")
_GROUPED = re.compile(r"-?[1-9]\d{0,2}(,\d{3}){1,4}(\.\d+)?")
_PERSONAL = re.compile(r"\d{6}-[1-8]\d{6}|\d{3}-\d\d-\d{4}|01\d-\d{3,4}-\d{4}|[\w.+-]+@[\w-]+\.[\w.-]+")
"""A resident registration or social security number, a Korean mobile number, or an e-mail address."""
_PACKED = {"%Y%m%d": re.compile(_YEAR + _MONTH + _DAY), "%Y%m": re.compile(_YEAR + _MONTH)}
_FLAGS = ({"y", "n"}, {"yes", "no"}, {"t", "f"}, {"true", "false"}, {"1", "0"})
_YES = frozenset({"y", "yes", "t", "true", "1"})


def attribute_of(table: Surveyed, field: Field, joins: bool, dialect: str) -> Attribute:
    """`joins` says that the column is part of a key or refers to one."""
    column = column_of(field.column.name, dialect)
    node, traits = _typed(column, field, field.present, joins)
    if traits and (node is not column or "format" in traits) and not table.whole:
        further = {value for (value,) in table.distinct([field.column.name]) if value is not None}
        node, traits = _typed(column, field, further, joins)
    if traits.get("type") == "number":
        traits["aggregate"] = "none" if joins else _aggregate(table, field)
    recognised = sum(isinstance(each, str) and bool(_PERSONAL.fullmatch(each)) for each in islice(field.values, 50))
    personal = field.name.says("personal") or (not joins and 2 * recognised > min(len(field.present), 50))
    return Attribute(sql=node.sql(dialect), personal=personal, **traits)


def column_of(name: str, dialect: str) -> exp.Expr:
    return exp.Column(this=identifier(written(name, dialect)))


def stored_as(value: object) -> str | None:
    """How a value spells a date: "iso", a `format`, or "blank" for a stand-in for none."""
    layouts = {"iso": _ISO, **_PACKED}
    found = (layout for layout, pattern in layouts.items() if pattern.fullmatch(spelling(value)))
    return "blank" if spelling(value).lower() in _BLANKS else next(found, None)


def flag_values(field: Field) -> tuple[object, object] | None:
    """How a yes-or-no column stores each answer. One that the sample lacks is None."""
    seen = {spelling(value).lower(): value for value in islice(field.present, 3)}
    if not seen or len(seen) < len(field.present) or not any(seen.keys() <= pair for pair in _FLAGS):
        return None
    yes, no = ([value for text, value in seen.items() if (text in _YES) == wanted] for wanted in (True, False))
    return next(iter(yes), None), next(iter(no), None)


def _typed(column: exp.Expr, field: Field, values: Collection[object], joins: bool) -> tuple[exp.Expr, dict[str, Any]]:
    blanks = sorted([value for value in values if type(value) is str and value.strip().lower() in _BLANKS])
    real = set(values).difference(blanks)
    cleaned = column
    for blank in blanks:
        cleaned = exp.Nullif(this=cleaned, expression=exp.Literal.string(blank))
    if not real:
        return column, {"type": field.column.storage} if field.column.storage in ("number", "date") else {}
    if dated := _as_date(cleaned, field, real):
        return dated
    if set(map(type, real)) <= {int, float, Decimal}:
        return cleaned, {"type": "number"}
    is_code = joins or identifies(field) or field.name.is_a("code_like") or field.name.says("personal")
    if not is_code and all(_NUMBER.fullmatch(str(value)) or _GROUPED.fullmatch(str(value)) for value in real):
        kind = "double" if any("." in str(value) for value in real) else "bigint"
        return exp.cast(_without(cleaned, {"," for value in real if "," in str(value)}), kind), {"type": "number"}
    return column, {}


def _as_date(node: exp.Expr, field: Field, values: Collection[object]) -> tuple[exp.Expr, dict[str, Any]] | None:
    if all(isinstance(value, date) or _ISO.fullmatch(str(value)) for value in values):
        return node, {"type": "date"}
    if field.name.is_a("date") or "date" in field.name.senses or field.column.storage == "date":
        for layout, pattern in _PACKED.items():
            if all(pattern.fullmatch(str(value)) for value in values):
                return node, {"type": "date", "format": layout}
        if all(isinstance(value, str) and _PUNCTUATED_MONTH.fullmatch(value) for value in values):
            return _without(node, {str(value)[4] for value in values}), {"type": "date", "format": "%Y%m"}
        if all(_PACKED_TIME.fullmatch(str(value)) for value in values):
            text = node if field.column.storage == "text" else exp.cast(node, "varchar(17)")
            return _day_of(text), {"type": "date", "format": "%Y%m%d"}
    if all(_PUNCTUATED.fullmatch(str(value)) for value in values):
        node = _without(node, {str(value)[4] for value in values})
        timed = any(":" in str(value) for value in values)
        return _day_of(node) if timed else node, {"type": "date", "format": "%Y%m%d"}
    orders = [starts for starts, pattern in _YEAR_LAST.items() if all(pattern.fullmatch(str(x)) for x in values)]
    # Values that fit both orders stay text, as a guess would move rows to other months.
    return (_year_first(node, *orders[0]), {"type": "date", "format": "%Y%m%d"}) if len(orders) == 1 else None


def _year_first(text: exp.Expr, month_at: int, day_at: int) -> exp.Expr:
    year, month, day = (_part(text.copy(), *place) for place in ((7, 4), (month_at, 2), (day_at, 2)))
    return exp.DPipe(this=exp.DPipe(this=year, expression=month), expression=day)


def _without(node: exp.Expr, marks: set[str]) -> exp.Expr:
    for mark in sorted(marks):
        node = exp.func("REPLACE", node, exp.Literal.string(mark), exp.Literal.string(""))
    return node


def _day_of(digits: exp.Expr) -> exp.Expr:
    return _part(digits, 1, 8)


def _part(text: exp.Expr, start: int, length: int) -> exp.Expr:
    return exp.Substring(this=text, start=exp.Literal.number(start), length=exp.Literal.number(length))


def _aggregate(table: Surveyed, field: Field) -> Literal["sum", "none"]:
    """A sum only where the name says an amount or a count, and nothing says that rows cannot be added up."""
    name = field.name
    mixed_units = any(
        other.name.senses & {"currency", "unit"} and len(other.present) > 1 and other.column.storage == "text"
        for other in table.fields.values()
    )
    additive = name.says("additive") and not (name.is_a("code_like") or name.is_a("date") or "unit" in name.words)
    return "sum" if additive and not is_not_additive(table, field) and not mixed_units else "none"


def is_not_additive(table: Surveyed, field: Field) -> bool:
    """A price, a rate or a balance; or any figure of a table that restates the same things day after day."""
    is_history = table.name.says("history") and any(
        table.fields[column].name.is_a("date") for column in table.spelt(table.table.primary_key)
    )
    return field.name.says("not_additive") or table.name.says("snapshot") or is_history
