"""Conditions on rows, as SQL."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import timedelta
from types import ModuleType

from sqlglot import exp

from datanexus.compiler import trees
from datanexus.compiler.comparisons import comparable, matching, type_of, with_values
from datanexus.compiler.fields import Computed, as_range, crossing, fields_in, flattened, route, subject
from datanexus.compiler.rows import Rows
from datanexus.errors import Refusal
from datanexus.ontology.paths import Crossing, Path, via_of
from datanexus.ontology.plan import (
    AllOf,
    AnyOf,
    Compare,
    Condition,
    During,
    Field,
    Has,
    InSegment,
    IsNull,
    Matches,
    Not,
    OneOf,
    Period,
    Plan,
    Within,
)

OnField = Compare | OneOf | Matches | IsNull | Within | During


def keep(conditions: Iterable[Condition], rows: Rows) -> None:
    """Keeps the rows that meet all the conditions."""
    for condition in flattened(conditions):
        needed = _needed(condition)
        if needed and not crossing(rows.entity, needed, rows.draft):
            rows.require(rows.path(needed))
        rows.restrict(predicate(condition, rows))


def _needed(condition: Condition) -> Field | None:
    """A field whose entity a row must reach for the condition to hold."""
    match condition:
        case Not(IsNull(field)):
            return None if isinstance(field, Computed) else field
        case Not() | AnyOf() | AllOf() | IsNull() | Compare(field=Computed()):
            return None
    return next(fields_in([condition]))


def predicate(condition: Condition, rows: Rows) -> exp.Expr:
    match condition := as_range(condition):
        case AllOf():
            return trees.all_of(predicate(each, rows) for each in condition.conditions)
        case AnyOf():
            return trees.any_of(predicate(each, rows) for each in condition.conditions)
        case Not():
            return _negated(predicate(condition.condition, rows), rows)
        case Compare(field=Computed() as computed):
            return value_of(computed, rows)
    if over := crossing(rows.entity, next(fields_in([condition])), rows.draft):
        return _over_bridge(condition, over, rows)
    if isinstance(condition, Has):
        return _has(condition, rows)
    return _in_segment(condition, rows) if isinstance(condition, InSegment) else _on_field(condition, rows)


def value_of(field: Field, rows: Rows) -> exp.Expr:
    if not isinstance(field, Computed):
        return rows.value(field)

    def filled(node: exp.Expr) -> exp.Expr:
        if not isinstance(node, exp.Placeholder):
            return node
        part = field.parts[int(node.name)]
        value = comparable(part, rows) if isinstance(part, Field) else predicate(part, rows)
        if isinstance(part, InSegment | During):
            # A row is in a segment or it is not, so that NOT gives all the others.
            value = trees.compare(trees.when(value, trees.number(1), trees.number(0)), "=", trees.number(1))
        return trees.operand(value)

    return field.tree.transform(filled)


def _on_field(condition: OnField, rows: Rows) -> exp.Expr:
    field, draft = condition.field, rows.draft
    match condition:
        case Within():
            return rows.dated(field, as_period=True).within(condition.period)
        case During():
            draft.use(condition.name, "period")
            dated, ranges = rows.dated(field, as_period=True), draft.bindings.periods[condition.name].ranges
            return trees.any_of(dated.within(Period(first, last + timedelta(1))) for first, last in ranges)
        case Matches():
            return matching(condition, rows)
        case IsNull():
            is_entity = type_of(field, draft) == "key" and not isinstance(field, Computed)
            return trees.is_null(rows.keys(rows.path(field))[0] if is_entity else value_of(field, rows))
        case OneOf(values=Plan() as plan):
            members: exp.Expr = _subqueries().among_groups(field, plan, rows)
            return members
        case OneOf(values=tuple() as values):
            left, literals = with_values(field, values, rows)
            return exp.In(this=trees.operand(left), expressions=literals) if literals else trees.any_of([])
    assert isinstance(condition, Compare)
    return _compared(condition, rows)


def _compared(condition: Compare, rows: Rows) -> exp.Expr:
    field, operator, value = condition.field, condition.operator, condition.value
    if isinstance(value, Plan):
        return trees.compare(rows.value(field), operator, _subqueries().single_value(value, rows.draft))
    if isinstance(value, Field):
        if type_of(field, rows.draft) != type_of(value, rows.draft):
            raise Refusal("compiler.wrong_type", term=field.term, value=value.term)
        left, right = comparable(field, rows), comparable(value, rows)
        if type_of(field, rows.draft) == "date":
            left, right = (rows.draft.engine.apply(rows.draft.engine.instant, side) for side in (left, right))
        return trees.compare(left, operator, right)
    left, (right,) = with_values(field, [value], rows)
    return trees.compare(left, operator, right)


def _in_segment(condition: InSegment, rows: Rows) -> exp.Expr:
    rows.draft.use(condition.segment, "segment")
    path = rows.path(Field(condition.segment, condition.via))
    return trees.all_of([*rows.found(path), rows.expression(rows.draft.parsed.segment(condition.segment), path)])


def _negated(condition: exp.Expr, rows: Rows) -> exp.Expr:
    """True wherever the condition is false or unknown."""
    if isinstance(condition, exp.Exists):
        return exp.Not(this=condition)
    if isinstance(condition, exp.Is) and isinstance(condition.expression, exp.Null):
        condition.set("negate", not condition.args.get("negate"))
        return condition
    if isinstance(condition, exp.EQ) and isinstance(condition.expression, exp.Literal):
        value = condition.this
        return trees.any_of([exp.NEQ(this=value.copy(), expression=condition.expression), trees.is_null(value)])
    return rows.draft.engine.apply(rows.draft.engine.not_true, condition)


def _has(condition: Has, rows: Rows) -> exp.Expr:
    draft = rows.draft
    parent, child = rows.path(condition.parent), subject(condition.child, draft)
    if condition.thresholds:
        totalled: exp.Expr = _subqueries().totals_meet(condition, child, parent, rows)
        return totalled
    children = Rows(child.entity, draft, Field(child.time) if child.time else None)
    target = route(condition.parent, draft)[0]
    keep((*child.conditions, *condition.conditions), children)
    if over := draft.joins.crossing(child.entity, target, condition.via):
        pairs = Rows(over.link.child, draft)
        pairs.restrict(among(pairs.reference((over.link,)), children.select, children.keys(over.near), pairs))
        return _belongs(pairs, over.far, rows, parent)
    return _belongs(children, draft.joins.one(child.entity, target, condition.via), rows, parent)


def beyond(field: Field, rows: Rows) -> Field:
    """A field on the far side of a bridge, as the bridge's own rows reach it."""
    over = crossing(rows.entity, field, rows.draft)
    return replace(field, via=via_of(over.far)) if over else field


def from_bridge(condition: Condition, rows: Rows) -> Condition:
    match condition:
        case Not():
            return Not(from_bridge(condition.condition, rows))
        case AnyOf() | AllOf():
            return replace(condition, conditions=tuple(from_bridge(each, rows) for each in condition.conditions))
        case InSegment():
            return replace(condition, via=beyond(Field(condition.segment, condition.via), rows).via)
        case Has():
            return replace(condition, parent=beyond(condition.parent, rows))
    return replace(condition, field=beyond(condition.field, rows))


def _over_bridge(condition: Condition, over: Crossing, rows: Rows) -> exp.Expr:
    """Holds if it does for any of the row's partners; a value is missing if none of them has one."""
    if isinstance(condition, IsNull):
        return _negated(_over_bridge(Not(condition), over, rows), rows)
    pairs = Rows(over.link.child, rows.draft)
    keep([from_bridge(condition, rows)], pairs)
    return _belongs(pairs, (over.link,), rows, over.near)


def _belongs(children: Rows, path: Path, rows: Rows, parent: Path) -> exp.Expr:
    return among(rows.keys(parent), children.select, children.reference(path), rows)


def among(outer: Sequence[exp.Expr], select: exp.Select, inner: Sequence[exp.Expr], rows: Rows) -> exp.Expr:
    """Whether the query has a row whose `inner` values equal `outer`."""
    if rows.draft.engine.dialect == "sqlite":
        # SQLite runs EXISTS anew for each row, scanning the child table if no index helps. It runs IN once.
        select.set("expressions", list(inner))
        left = exp.Tuple(expressions=list(outer)) if len(outer) > 1 else trees.operand(outer[0])
        return exp.In(this=left, query=exp.Subquery(this=select))
    select.set("expressions", [trees.number(1)])
    for left, right in zip(inner, outer, strict=True):
        trees.restrict(select, "where", trees.compare(left, "=", right))
    return exp.Exists(this=select)


def _subqueries() -> ModuleType:
    """Plans hold conditions, and conditions hold plans, so one of the two modules has to import the other late."""
    from datanexus.compiler import subqueries

    return subqueries
