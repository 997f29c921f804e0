"""Takes a measure apart into totals and the arithmetic on them."""

from dataclasses import dataclass, replace
from typing import Literal

from sqlglot import exp

from datanexus.compiler import aggregates
from datanexus.compiler.comparisons import type_of
from datanexus.compiler.draft import Draft
from datanexus.compiler.fields import Subject, crossing, fields_in, flattened, only_on, subject, time_for
from datanexus.compiler.formulas import metric_id, parse_formula
from datanexus.compiler.growth import Side
from datanexus.compiler.outputs import name_of
from datanexus.compiler.scans import shape_of
from datanexus.compiler.totals import Across, Calculation, OrZero, Regrouped, Scan, Term, Total
from datanexus.errors import Refusal
from datanexus.ontology.plan import (
    PERIOD,
    Aggregate,
    AllOf,
    AnyOf,
    Arithmetic,
    Compare,
    Condition,
    Count,
    Field,
    Growth,
    Has,
    InSegment,
    IsNull,
    Measure,
    MetricOf,
    Not,
    OneOf,
    Over,
    Plan,
    RunningTotal,
    Share,
)

_OPERATORS: dict[type[exp.Expr], str] = {exp.Add: "+", exp.Sub: "-", exp.Mul: "*", exp.Div: "/"}
_ROLLUPS: dict[str, type[exp.AggFunc]] = {"sum": exp.Sum, "count": exp.Sum, "min": exp.Min, "max": exp.Max}


@dataclass(frozen=True)
class Scope:
    """Where a measure stands: what the measures around it, and the plan, ask of it."""

    draft: Draft
    groups: tuple[Field, ...]
    conditions: tuple[Condition, ...]
    within: tuple[Field, ...] | None = None
    """The fewer groups that it is totalled by, as the whole of a share."""
    running: bool = False
    side: Side | None = None
    in_formula: bool = False
    formulas: tuple[str, ...] = ()
    """The metrics whose formulas led here."""
    time: str | None = None
    calendar: bool = False

    @property
    def level(self) -> tuple[Field, ...]:
        return self.groups if self.within is None else self.within

    def also(self, conditions: tuple[Condition, ...]) -> "Scope":
        return replace(self, conditions=self.conditions + conditions) if conditions else self


def take_apart(measure: Measure, scope: Scope) -> Term:
    match measure:
        case MetricOf():
            return _metric(measure.metric, scope.also(measure.conditions))
        case Count():
            counted = subject(measure.term, scope.draft)
            return _total(Count(counted.entity), f"{measure.term}_count", counted, scope.also(measure.conditions))
        case Aggregate():
            return _aggregate(measure, scope.also(measure.conditions))
        case Over():
            return _over(measure, scope)
        case Arithmetic():
            inner = replace(scope, in_formula=True)
            return Calculation(measure.operator, take_apart(measure.left, inner), take_apart(measure.right, inner))
        case Share():
            return _share(measure, replace(scope, in_formula=True))
        case Growth():
            return _growth(measure, scope)
        case RunningTotal():
            _refuse_nesting(scope.running or scope.within is not None)
            return take_apart(measure.measure, replace(scope, running=True))


def _metric(name: str, scope: Scope) -> Term:
    draft = scope.draft
    draft.use(name, "metric")
    metric = draft.bindings.metrics[name]
    scope = scope.also(tuple(InSegment(segment) for segment in metric.only))
    time = metric.time or scope.time
    if metric.formula:
        if name in scope.formulas:
            raise Refusal("compiler.cycle", term=name)
        inner = replace(scope, in_formula=True, formulas=(*scope.formulas, name), time=time)
        return _formula(parse_formula(metric.formula), inner)
    rows = Subject(draft.home(name), time=time)
    if metric.over_time == "average":
        return _average_balance(name, rows, scope)
    return _total(MetricOf(name), name, rows, scope, metric.over_time)


def _formula(node: exp.Expr, scope: Scope) -> Term:
    match node := node.unnest():
        case exp.Column():
            name = metric_id(node)
            counted = scope.draft.bindings.kinds.get(name) in ("entity", "segment")
            return take_apart(Count(name) if counted else MetricOf(name), scope)
        case exp.Literal():
            return int(node.name) if node.is_int else float(node.name)
        case exp.Neg():
            return Calculation("-", 0, _formula(node.this, scope))
    return Calculation(_OPERATORS[type(node)], _formula(node.this, scope), _formula(node.expression, scope))


def _aggregate(measure: Aggregate, scope: Scope) -> Term:
    draft, field, function = scope.draft, measure.field, measure.function
    rows = subject(measure.entity or draft.home(field.term), draft)
    kind = type_of(field, draft)
    if function in ("sum", "avg", "median") and kind != "number":
        raise Refusal("compiler.not_a_number", term=field.term)
    borrowed = field.term != PERIOD and (field.via or draft.home(field.term) != rows.entity)
    if function == "sum" and borrowed and draft.bindings.attributes[field.term].aggregate not in ("avg", "none"):
        raise Refusal("compiler.fan_out", source=field.term, target=rows.entity)
    name = f"{field.term}_{function}"
    if kind == "key" and function.startswith("count") and not borrowed:
        return _total(Count(rows.entity), name, rows, scope)
    return _total(Aggregate(function, field), name, rows, scope)


def _total(
    of: MetricOf | Count | Aggregate,
    name: str,
    rows: Subject,
    scope: Scope,
    snapshot: Literal["last", "first"] | None = None,
) -> Term:
    shape = shape_of(of, scope.draft)
    overlapping = any(crossing(rows.entity, group, scope.draft) for group in scope.groups)
    inexact = overlapping or aggregates.is_difference(shape)
    rollup = None if snapshot or (inexact and not scope.running) else aggregates.rollup(shape)
    groups = scope.groups if rollup else scope.level
    scan = _scan(of, rows, scope, Scan(rows.entity, groups, snapshot=snapshot, calendar=scope.calendar))
    own = (
        ()
        if snapshot or not aggregates.can_narrow(shape)
        else tuple(each for each in scan.conditions if _is_light(each, scan, scope.draft))
    )
    scan = replace(scan, conditions=tuple(each for each in scan.conditions if each not in own))
    term = _spread(Total(scan, of, own, name), rollup, scope)
    return (
        OrZero(term) if aggregates.is_count(shape) or (scope.in_formula and aggregates.counts_as_zero(shape)) else term
    )


def _scan(of: MetricOf | Count | Aggregate, rows: Subject, scope: Scope, scan: Scan) -> Scan:
    conditions = flattened((*rows.conditions, *scope.conditions))
    read = fields_in((*conditions, *scope.groups, *([of.field] if isinstance(of, Aggregate) else [])))
    dated = scan.snapshot or any(field.term == PERIOD for field in read)
    time = time_for(rows.entity, rows.time, scope.draft) if dated else None
    if side := scope.side:
        conditions = side.conditions(conditions, time)
        if side.is_base and side.buckets:
            scan = replace(scan, shift=side.shift, shifted=side.buckets)
    return replace(scan, time=time, conditions=conditions)


def _is_light(condition: Condition, scan: Scan, draft: Draft) -> bool:
    """Whether it needs no subquery, and so may stand inside an aggregate."""
    match condition:
        case Has() | Compare(value=Plan()) | OneOf(values=Plan()):
            return False
        case Not():
            return _is_light(condition.condition, scan, draft)
        case AnyOf() | AllOf():
            return all(_is_light(each, scan, draft) for each in condition.conditions)
    return not any(crossing(scan.entity, field, draft) for field in fields_in([condition]))


def _spread(total: Total | Regrouped, rollup: type[exp.AggFunc] | None, scope: Scope) -> Term:
    """A total as each row of the result sees it: its own, that of the rows so far, or that of the whole."""
    if scope.running:
        dates = tuple(group for group in scope.groups if type_of(group, scope.draft) == "date")
        if not dates:
            raise Refusal("compiler.running_without_time")
        if rollup is None:
            raise Refusal("compiler.not_cumulative", term=total.name)
        return Across(rollup, total, tuple(group for group in scope.groups if group not in dates), dates)
    return total if scope.level == scope.groups else Across(rollup or exp.Max, total, scope.level)


def _over(measure: Over, scope: Scope, name: str | None = None) -> Term:
    per = tuple(field for field in dict.fromkeys(measure.per) if field not in scope.level)
    known = tuple(Not(IsNull(field)) for field in measure.per)
    finer = replace(scope.also(known), groups=scope.level + per, within=None, running=False, in_formula=False)
    shifted = bool(scope.side and scope.side.is_base and scope.side.buckets)
    inner = take_apart(measure.measure, finer)
    term = _spread(Regrouped(measure.function, inner, scope.level, per, shifted, name or name_of(measure)), None, scope)
    counts = measure.function.startswith("count")
    return OrZero(term) if counts or (scope.in_formula and measure.function == "sum") else term


def _average_balance(name: str, rows: Subject, scope: Scope) -> Term:
    """The mean over the dates that the table holds. A sum counts as 0 on those where a group has no rows."""
    if scope.running:
        raise Refusal("compiler.not_cumulative", term=name)
    draft = scope.draft
    time = time_for(rows.entity, rows.time, draft)
    if not aggregates.counts_as_zero(draft.parsed.metric(name)):
        return _across_dates("avg", name, rows, time, scope)
    calendar = replace(
        scope,
        conditions=(*only_on(time, flattened(scope.conditions)), Not(IsNull(time))),
        within=only_on(time, scope.level),
        calendar=True,
    )
    dates = _total(Aggregate("count_distinct", time), f"{time.term}_dates", rows, calendar)
    return Calculation("/", _across_dates("sum", name, rows, time, scope), dates)


def _across_dates(function: Literal["sum", "avg"], name: str, rows: Subject, time: Field, scope: Scope) -> Term:
    per = () if time in scope.level else (time,)
    daily = replace(scope.also((Not(IsNull(time)),)), groups=scope.level + per, within=None, in_formula=False)
    shifted = bool(scope.side and scope.side.is_base and scope.side.buckets)
    term = _spread(
        Regrouped(function, _total(MetricOf(name), name, rows, daily), scope.level, per, shifted, name), None, scope
    )
    return OrZero(term) if scope.in_formula and function == "sum" else term


def _share(measure: Share, scope: Scope) -> Term:
    if measure.part:
        return Calculation(
            "/", take_apart(measure.measure, scope.also(measure.part)), take_apart(measure.measure, scope)
        )
    _refuse_nesting(scope.running or scope.within is not None)
    if not set(measure.within) <= set(scope.groups):
        raise Refusal(
            "compiler.not_grouped", term=next(each.term for each in measure.within if each not in scope.groups)
        )
    whole = replace(scope, within=tuple(group for group in scope.groups if group in measure.within))
    return Calculation("/", take_apart(measure.measure, scope), take_apart(measure.measure, whole))


def _growth(measure: Growth, scope: Scope) -> Term:
    _refuse_nesting(scope.side is not None)
    in_formula = scope.in_formula or measure.kind != "base"
    now, base = (
        take_apart(measure.measure, replace(scope, side=Side(measure, is_base, scope.groups), in_formula=in_formula))
        for is_base in (False, True)
    )
    if measure.kind == "base":
        return Calculation("beside", base, now)
    change = Calculation("-", now, base)
    return change if measure.kind == "difference" else Calculation("/abs", change, base)


def _refuse_nesting(nested: bool) -> None:
    if nested:
        raise Refusal("compiler.nested")
