"""Comparisons of a field with values, each spelled as the field's type and the engine need."""

import math
from collections.abc import Sequence
from datetime import date
from typing import Literal

from sqlglot import exp

from datanexus.compiler import trees
from datanexus.compiler.dates import GRAINS, date_literal
from datanexus.compiler.draft import Draft
from datanexus.compiler.fields import is_date
from datanexus.compiler.rows import Rows
from datanexus.errors import Refusal
from datanexus.ontology.bindings import Scalar
from datanexus.ontology.plan import Field, Matches

Type = Literal["text", "number", "date", "key"]
_ESCAPE = "!"


def type_of(field: Field, draft: Draft) -> Type:
    if field.grain:
        return "date" if field.grain in GRAINS else "number"
    if is_date(field, draft):
        return "date"
    attribute = draft.bindings.attributes.get(field.term)
    return attribute.type if attribute else "key"


def comparable(field: Field, rows: Rows) -> exp.Expr:
    """A field's value, with a date that is stored as digits made a date."""
    if field.grain is None and field.term in rows.draft.bindings.attributes and is_date(field, rows.draft):
        return rows.dated(field).as_date()
    return rows.value(field)


def with_values(field: Field, values: Sequence[Scalar | date], rows: Rows) -> tuple[exp.Expr, list[exp.Expr]]:
    """A field and the literals that it is compared with."""
    engine, kind = rows.draft.engine, type_of(field, rows.draft)
    left = rows.dated(field).at(field.grain or "day") if kind == "date" else rows.value(field)
    literals = [_literal(value, kind, field, rows.draft) for value in values]
    # A code that is bound as text may be stored as a number.
    if not engine.coerces_literals and literals and all(each.is_string and each.name.isdigit() for each in literals):
        left = engine.apply(engine.as_text, left)
    return left, literals


def _literal(value: Scalar | date, kind: Type, field: Field, draft: Draft) -> exp.Expr:
    try:
        if kind == "date":
            return date_literal(value if isinstance(value, date) else date.fromisoformat(str(value)), draft.engine)
        if kind == "number" and isinstance(value, str):
            value = int(value) if value.isdigit() else float(value)
    except ValueError as error:
        raise Refusal("compiler.wrong_type", term=field.term, value=value) from error
    if isinstance(value, date) or (isinstance(value, float) and not math.isfinite(value)):
        raise Refusal("compiler.wrong_type", term=field.term, value=value)
    if kind == "text" and not isinstance(value, bool) and draft.engine.dialect != "sqlite":
        value = str(value)
    return draft.engine.literal(value)


def matching(condition: Matches, rows: Rows) -> exp.Expr:
    if type_of(condition.field, rows.draft) != "text":
        raise Refusal("compiler.wrong_type", term=condition.field.term, value=condition.text)
    engine, value, wanted = rows.draft.engine, rows.value(condition.field), condition.text.lower()

    def pattern(body: str, anything: str) -> exp.Expr:
        return engine.literal(anything * (condition.where != "start") + body + anything * (condition.where != "end"))

    if engine.dialect == "sqlite" and any(not c.isascii() and c != c.upper() for c in wanted):
        # SQLite's LOWER knows only ASCII.
        either_case = "".join(
            f"[{c}{c.upper()}]" if len(c.upper()) == 1 and c.isalpha() else f"[{c}]" if c in "*?[" else c
            for c in wanted
        )
        return exp.Glob(this=trees.operand(value), expression=pattern(either_case, "*"))
    lower = engine.apply(engine.lowered, value)
    special = "%_\\" + "[" * (engine.dialect == "tsql")
    if not any(c in special for c in wanted):
        return exp.Like(this=lower, expression=pattern(wanted, "%"))
    escape = "\\" if engine.dialect == "bigquery" else _ESCAPE
    escaped = "".join(escape + c if c == escape or c in special.replace("\\", "") else c for c in wanted)
    like = exp.Like(this=lower, expression=pattern(escaped, "%"))
    return like if escape == "\\" else exp.Escape(this=like, expression=trees.text(escape))
