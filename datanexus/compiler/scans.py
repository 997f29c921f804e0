"""One pass over an entity's rows, giving several totals for each group."""

from collections.abc import Mapping
from itertools import pairwise

from sqlglot import exp

from datanexus.compiler import aggregates, trees
from datanexus.compiler.conditions import keep, predicate, value_of
from datanexus.compiler.draft import Draft
from datanexus.compiler.fields import only_on
from datanexus.compiler.groups import Layout, read_groups
from datanexus.compiler.late_joins import group_and_name, named_later
from datanexus.compiler.names import Names
from datanexus.compiler.rows import Rows
from datanexus.compiler.stage import Stage
from datanexus.compiler.totals import Scan, Total
from datanexus.errors import Refusal
from datanexus.ontology.plan import (
    PERIOD,
    Aggregate,
    AllOf,
    AnyOf,
    Condition,
    Count,
    Field,
    IsNull,
    MetricOf,
    Not,
    Period,
    Within,
)


def scan_rows(scan: Scan, totals: Mapping[Total, str], layout: Layout, names: Names, draft: Draft) -> Stage:
    """Conditions that only some of the totals have stand inside their aggregates."""
    rows = Rows(scan.entity, draft, scan.time)
    conditions, own = _divided(scan, list(totals))
    shapes = ((name, shape_of(total.of, draft)) for total, name in totals.items())
    rollups = {
        name: way for name, shape in shapes if (way := aggregates.rollup(shape)) and not aggregates.is_difference(shape)
    }
    later = named_later(scan.groups, conditions, rows) if len(rollups) == len(totals) else []
    early = [group for group in scan.groups if group not in later]
    stage = Stage(draft, f"{scan.entity}_totals", rows.select, names, read_groups(early, conditions, layout, rows))
    if scan.snapshot:
        rows.restrict(_at_snapshot(scan, rows))
    _shift(scan, layout, rows, stage)
    groups, first = list(stage.values), next(iter(totals))
    if isinstance(first.of, Aggregate) and first.of.function == "median" and not draft.engine.median:
        stage.values[totals[first]] = value_of(first.of.field, rows)
        stage.regroup("median", totals[first], groups)
        return stage
    for total, name in totals.items():
        value = _aggregated(total.of, rows)
        stage.values[name] = aggregates.narrowed(value, predicate(AllOf(own[total]), rows)) if own[total] else value
    if later:
        group_and_name(stage, later, rollups, layout, rows)
    else:
        stage.group(groups)
    return stage


def shape_of(of: MetricOf | Count | Aggregate, draft: Draft) -> exp.Expr:
    """The total's SQL, or SQL that behaves like it."""
    if isinstance(of, MetricOf):
        return draft.parsed.metric(of.metric)
    if isinstance(of, Aggregate) and of.function == "median":
        return exp.Median(this=exp.Star())
    return aggregates.aggregate("count" if isinstance(of, Count) else of.function, exp.Star(), draft.engine)


def _divided(scan: Scan, totals: list[Total]) -> tuple[list[Condition], dict[Total, tuple[Condition, ...]]]:
    """The conditions on the scan's rows, and those that are left for each total."""
    shared = [each for each in totals[0].conditions if all(each in other.conditions for other in totals)]
    own = {total: tuple(each for each in total.conditions if each not in shared) for total in totals}
    either = _either(list(dict.fromkeys(own.values()))) if all(own.values()) else []
    return [*scan.conditions, *shared, *either], own


def _either(alternatives: list[tuple[Condition, ...]]) -> list[Condition]:
    """Planners make little of an OR, so periods that adjoin become one range, and others get one around them."""
    either = AnyOf(tuple(map(AllOf, alternatives)))
    ranges = [next((each for each in some if isinstance(each, Within)), None) for some in alternatives]
    periods = [each.period for each in ranges if each and each.field == ranges[0].field] if ranges[0] else []
    spans = sorted((each.start, each.end) for each in periods if each.start and each.end and not each.to_date)
    if len(spans) < len(alternatives) or not ranges[0]:
        return [either]
    around = Within(Period(spans[0][0], max(end for _, end in spans)), ranges[0].field)
    adjoin = all(len(some) == 1 for some in alternatives) and all(a[1] == b[0] for a, b in pairwise(spans))
    return [around] if adjoin else [around, either]


def _aggregated(of: MetricOf | Count | Aggregate, rows: Rows) -> exp.Expr:
    draft = rows.draft
    if isinstance(of, Count):
        return exp.Count(this=exp.Star())
    if isinstance(of, Aggregate):
        return aggregates.aggregate(of.function, value_of(of.field, rows), draft.engine)
    tree = draft.parsed.metric(of.metric)
    if not tree.find(exp.AggFunc, exp.Anonymous):
        raise Refusal("compiler.not_aggregated", term=of.metric)
    return aggregates.exact(rows.expression(tree, ()), draft.engine)


def _shift(scan: Scan, layout: Layout, rows: Rows, stage: Stage) -> None:
    for bucket in scan.shifted:
        if scan.shift and bucket.grain:
            dated = rows.dated(bucket)
            if bucket in scan.groups:
                stage.values[layout[bucket].keys[0]] = dated.later(bucket.grain, scan.shift)
            if bucket.grain == "day" and scan.shift.months:
                rows.restrict(dated.recurs(scan.shift))


def _at_snapshot(scan: Scan, rows: Rows) -> exp.Expr:
    """Whether a row has the table's latest, or earliest, date in its period. No other condition moves that date."""
    time = rows.concrete(Field(PERIOD))
    table = Rows(scan.entity, rows.draft, time)
    keep((*only_on(time, scan.conditions), Not(IsNull(time))), table)
    buckets = [value_of(group, table) for group in only_on(time, scan.groups)]
    own, stored = rows.dated(time, as_period=True).column, table.dated(time).column
    table.select.set("expressions", [(exp.Max if scan.snapshot == "last" else exp.Min)(this=stored)])
    if not buckets:
        return trees.compare(own, "=", exp.Subquery(this=table.select))
    table.select.set("group", exp.Group(expressions=buckets))
    return exp.In(this=trees.operand(own), query=exp.Subquery(this=table.select))
