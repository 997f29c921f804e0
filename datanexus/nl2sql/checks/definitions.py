"""Rules that hold plain SQL to the ontology's metrics and segments."""

import math
import operator
from collections.abc import Callable, Iterator
from zlib import crc32

from sqlglot import exp

from datanexus.compiler.formulas import dependencies, parse_formula
from datanexus.errors import Refusal
from datanexus.messages import Message
from datanexus.nl2sql.case import Case, finding
from datanexus.nl2sql.checks.periods import is_dated
from datanexus.nl2sql.filters import Filter, filters_in, number_in
from datanexus.nl2sql.query import Query, arms, groups_of
from datanexus.nl2sql.schema import Origin
from datanexus.stores.model.repair import Finding

_ARITHMETIC: dict[type[exp.Expr], Callable[[float, float], float]] = {
    exp.Add: operator.add,
    exp.Sub: operator.sub,
    exp.Mul: operator.mul,
    exp.Div: lambda left, right: left / right if right else math.nan,
    exp.SafeDivide: lambda left, right: left / right if right else math.nan,
}
_TRANSPARENT = (
    exp.Alias | exp.Paren | exp.Cast | exp.Round | exp.Coalesce | exp.Nullif | exp.Window | exp.Filter | exp.Ordered
) | (exp.Sum | exp.Avg | exp.Min | exp.Max | exp.Lag | exp.Lead)


def restated_metric(case: Case) -> Iterator[Finding]:
    """A metric spelled out by hand must come to what the compiler would compute."""
    bindings = case.ontology.bindings
    aliases = (alias.alias.replace("_", " ") for arm in arms(case.query.written) for alias in arm.selects)
    titled = [term.id for alias in aliases if alias for term in case.ontology.glossary.labelled(alias)]
    claimed = [(name,) for name in titled if name in bindings.metrics and not case.seen.hides(name)]
    for metrics in case.named("metric") or claimed:
        faults = [_disagreement(case, metric) for metric in metrics]
        if all(faults):
            yield finding("restated_metric", label=case.label(metrics[0]), metric=metrics[0], how=faults[0])


def wrong_date(case: Case) -> Iterator[Finding]:
    """A period applies to a metric's own date, unless the question names another."""
    filtered = {origin for each in case.filters if is_dated(case, each) for origin in case.query.origins(each.subject)}
    named = any(
        origin in filtered
        for term in case.terms
        if case.all_of("attribute", [term])
        for origin in case.schema.origins(term)
    )
    for metrics in case.named("metric") if case.hints.periods and filtered and not named else ():
        dates = [_dates_of(case, metric) for metric in metrics]
        if all(each and filtered.isdisjoint(each) for each in dates):
            yield finding("wrong_date", label=case.label(metrics[0]), columns=sorted(map(str, dates[0])))


def missing_segment(case: Case) -> Iterator[Finding]:
    """A segment means its own condition, and no other."""
    for segments in case.named("segment"):
        if not any(_states(case, segment, either_way=case.hints.negated) for segment in segments):
            where = case.ontology.bindings.segments[segments[0]].where
            yield finding("missing_segment", label=case.label(segments[0]), segment=segments[0], where=where)


def _dates_of(case: Case, metric: str) -> set[Origin]:
    """The columns that the compiler would apply a period to."""
    measure = exp.Anonymous(this="MEASURE", expressions=[exp.column(metric, quoted=True)])
    asked = exp.select(measure).from_("semantic").where(exp.column("period") >= str(case.question.today))
    try:
        compiled = Query(asked.sql(case.schema.dialect), case.ontology)
    except Refusal:
        return set()
    dated = {origin for each in filters_in(compiled.tree) for origin in compiled.origins(each.subject)}
    return {origin for origin in dated if case.schema.type(origin) == "date" and not case.conceals(origin)}


def _disagreement(case: Case, name: str) -> Message | None:
    bindings = case.ontology.bindings
    if name in case.query.compiled_terms:
        wholes = (each for each in case.query.measured if each == name or each in case.terms)
        stands_alone = any(name in (each, *dependencies(bindings, each)) for each in wholes)
        return None if stands_alone else Message("checks.metric_part")
    parts = {part: bindings.metrics[part] for part in (name, *dependencies(bindings, name))}
    for part, metric in parts.items():
        for segment in metric.only:
            if not _states(case, segment):
                return Message("checks.metric_only", {"where": bindings.segments[segment].where})
        if metric.over_time in ("last", "first") and not _pins_a_date(case):
            return Message("checks.metric_snapshot")
        if metric.sql and not _reads_like(case, part):
            return Message("checks.metric_formula", {"formula": metric.sql})
    if _computes(case, name):
        return None
    return Message("checks.metric_formula", {"formula": parts[name].formula or parts[name].sql})


def _reads_like(case: Case, metric: str) -> bool:
    """A count can be written in too many ways to hold it to its columns."""
    if isinstance(case.schema.parsed.metric(metric), exp.Count):
        return True
    return case.schema.origins(metric) <= case.query.used


def _computes(case: Case, metric: str) -> bool:
    """Both are worked out for one made-up row, on which only equal formulas agree, however they are arranged."""
    wanted = _defined_value(case, metric)
    if math.isnan(wanted) or wanted in (0, 1) or case.query.recursive:
        return True

    def stored(column: exp.Column) -> float:
        if definitions := case.query.definitions(column):
            return sum(_value(each, stored) for each in definitions if each.key != "null")
        return _made_up(origin) if (origin := case.query.origin(column)) else math.nan

    figures = (node for node in case.query.tree.walk() if _is_a_figure(node) or case.hints.says("arithmetic", "gap"))
    equal = (node for node in figures if any(math.isclose(_value(node, stored), wanted * scale) for scale in (1, 100)))
    combines = len(case.named("metric")) > 1 or case.hints.says("arithmetic")
    return any(combines or not _adjusted(node, stored) for node in equal)


def _is_a_figure(node: exp.Expr) -> bool:
    """Not a mere step in the arithmetic on one row."""
    step = isinstance(node.parent, exp.Paren | exp.Binary) and not isinstance(node.parent, exp.Predicate)
    return not step or bool(node.find(exp.AggFunc))


def _adjusted(node: exp.Expr, stored: Callable[[exp.Column], float]) -> bool:
    """Whether another total is added to it or taken off, as discounts are off gross sales."""
    total = node.find_ancestor(exp.AggFunc) or node
    sides = total.parent.iter_expressions() if isinstance(total.parent, exp.Add | exp.Sub) else ()
    values = [_value(each, stored) for each in sides if each.find(exp.AggFunc)]
    return len(values) == 2 and abs(values[0] - values[1]) > 1e-9


def _defined_value(case: Case, name: str) -> float:
    metric = case.ontology.bindings.metrics[name]
    if metric.formula:
        return _value(parse_formula(metric.formula), lambda part: _defined_value(case, part.name))

    def stored(column: exp.Column) -> float:
        return math.nan if column.table else _made_up(case.schema.origin(metric.entity or "", column.name))

    return _value(case.schema.parsed.metric(name), stored)


def _value(node: exp.Expr, stored: Callable[[exp.Column], float]) -> float:
    """Over a single row that meets every condition. NaN for anything but arithmetic."""
    if type(node) in _ARITHMETIC:
        return _ARITHMETIC[type(node)](_value(node.this, stored), _value(node.expression, stored))
    if isinstance(node, _TRANSPARENT):
        return _value(node.this, stored)
    match node:
        case exp.Column():
            return stored(node)
        case exp.Literal() if node.is_number:
            return float(node.name)
        case exp.Neg():
            return -_value(node.this, stored)
        case exp.Count() | exp.CountIf() | exp.Predicate() | exp.Connector():
            return 1
        case exp.Case() | exp.If():
            branches = [each.args["true"] for each in node.args.get("ifs", [node])] + [node.args.get("default")]
            return next(filter(None, (_value(each, stored) for each in branches if each and each.key != "null")), 0)
        case exp.Subquery() if arms(node):
            return _value(arms(node)[0].selects[0], stored)
    return math.nan


def _made_up(origin: Origin) -> float:
    return 1.5 + crc32(f"{origin.table.name}.{origin.column}".encode()) / 2**32


def _pins_a_date(case: Case) -> bool:
    tests = (test.this for test in case.query.tree.find_all(exp.EQ, exp.In))
    groups = (group for _, select in case.query.selects for group in groups_of(select))
    ordered = (each.this for each in case.query.tree.find_all(exp.Ordered))
    origins = [case.query.origin(each, exp.Max, exp.Min, exp.Cast, exp.Date) for each in (*tests, *groups, *ordered)]
    # A date may be respelt in any way where it is held to its own latest.
    for test in case.query.tree.find_all(exp.EQ, exp.In):
        extreme = test.find(exp.Max, exp.Min)
        origins += (
            case.query.origins(extreme) if extreme and _unqualified(extreme.this) == _unqualified(test.this) else ()
        )
    return any(origin and case.schema.type(origin) == "date" for origin in origins)


def _unqualified(node: exp.Expr) -> exp.Expr:
    return node.unnest().transform(lambda part: exp.column(part.name) if isinstance(part, exp.Column) else part)


def _states(case: Case, segment: str, *, either_way: bool = False) -> bool:
    origins = case.schema.origins(segment)
    if segment in case.query.compiled_terms:
        return True
    if not origins <= case.query.used:
        return False
    own = [each for each in case.filters if case.query.origins(each.subject) & origins]
    written = {_signature(each) for each in own}
    wanted = {_signature(each) for each in filters_in(case.schema.parsed.segment(segment))}
    if ("=", None) not in written:
        # Any use of a column passes over its nulls.
        wanted -= {("<>", None)}
    flag = not own and wanted == {("=", 1)}
    return either_way or flag or wanted <= written


def _signature(each: Filter) -> tuple[str, str | float | None]:
    number = number_in(each.text)
    return each.operator, each.text if number is None else number
