"""A plan that measures: totals, groups, rankings, shares and growth."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial, reduce
from itertools import product

from datanexus.compiler.outputs import unit_of
from datanexus.ontology.plan import (
    Aggregate,
    Arithmetic,
    Condition,
    Count,
    Field,
    IsNull,
    Measure,
    MetricOf,
    Not,
    OneOf,
    Order,
    Plan,
    RunningTotal,
    Share,
    Threshold,
)
from datanexus.reader.doubts import Unreadable
from datanexus.reader.parts import Bound, Figure, Filter, Group, Rank, Sort, Thing, Trait, When, Word
from datanexus.reader.planning.averages import average_over_groups
from datanexus.reader.planning.groupings import as_group, bounds_are_of_groups, groups_of
from datanexus.reader.planning.measures import counted_per_group, refuse_run_together, timed, with_own_conditions
from datanexus.reader.planning.outline import Outline, Restriction, at_most_one
from datanexus.reader.planning.rankings import limited, nest_rank, orders_of
from datanexus.reader.planning.restrictions import restricted
from datanexus.reader.planning.shares import part_of
from datanexus.reader.planning.top_rows import combined, is_as_one

Keys = Mapping[Measure, Measure]
"""For each measure as the question names it, the column that stands for it in an order or a bound."""


def totals(outline: Outline) -> Plan:
    scene = outline.scene
    _settle_rows(outline)
    groups = groups_of(outline)
    bounds = outline.all(Bound) if groups and bounds_are_of_groups(outline) else []
    _take_thresholds(outline, bounds)
    stated = [*outline.figures, *outline.ordering_figures, *(Figure(each.measure).at(each) for each in bounds)]
    if not stated:
        raise Unreadable("nothing is measured")
    counted = [replace(each, measure=counted_per_group(each.measure, groups, outline)) for each in stated]
    figures = with_own_conditions(counted, outline)
    conditions, part = _conditions(outline, figures, grouped=bool(groups))
    columns = [_columns(timed(each.measure, conditions, groups, scene), outline, groups, part) for each in figures]
    keys = {each.measure: found[-1] for each, found in zip(stated, columns, strict=False)}
    measures = _with_their_sum(tuple(dict.fromkeys(each for found in columns for each in found)), outline)
    # "For each store" is about stores, so facts with no store get no row.
    each = [group.field for group in outline.all(Group) if group.each and scene.type_of(group.field) == "rows"]
    conditions += tuple(Not(IsNull(field)) for field in each if not outline.words("share"))
    plan = _ordered(Plan(measures, tuple(groups), conditions, _thresholds(bounds, keys, outline)), keys, outline)
    return combined(plan, outline) if is_as_one(outline) else plan


def _settle_rows(outline: Outline) -> None:
    refuse_run_together(outline)
    ranked = outline.ranked
    is_nested = outline.figures and outline.rank and isinstance(outline.rank.by, Trait)
    as_one = is_nested and is_as_one(outline)
    if outline.figures:
        nest_rank(outline, [])
    of_them = isinstance(ranked, Thing) and all(
        isinstance(e.measure, Aggregate) and outline.scene.home(e.measure.field) == ranked.entity
        for e in outline.figures
    )
    if isinstance(ranked, Thing) and not (outline.rank or of_them or as_one or outline.words("share")):
        outline.shown.append(ranked)
    average_over_groups(outline)


def _take_thresholds(outline: Outline, bounds: list[Bound]) -> None:
    """In "with over three late orders", the condition is on what is counted. It may not narrow anything else."""
    scene = outline.scene
    measures = {each.measure for each in (*outline.figures, *outline.ordering_figures)} | {e.measure for e in bounds}
    for bound, value in product(bounds, outline.all(Filter)):
        homes = scene.meanings.homes(bound.measure)
        is_inside = bound.start <= value.start < bound.end
        is_next = not scene.korean and value.start >= bound.end and "and" in scene.between(bound, value)
        if (is_inside and len(measures) > 1) or (is_next and value.noun and value.noun.entity in homes):
            raise Unreadable("a condition on what is bounded, or on all")
    outline.drop(*bounds)
    outline.thresholds = bounds


def _conditions(
    outline: Outline, figures: Sequence[Figure], *, grouped: bool
) -> tuple[tuple[Condition, ...], tuple[Condition, ...]]:
    """Those of the plan, and those of a share's part."""
    meanings = outline.scene.meanings
    named = [*filter(None, (meanings.counts(each.measure) for each in (*outline.figures, *figures)))]
    roots = list(dict.fromkeys(home for each in figures for home in meanings.homes(each.measure)))
    share = at_most_one(outline.words("share"))
    part = part_of(share, outline, figures[0], grouped=grouped) if share else []
    items = [each for each in outline.restrictions if each not in part]
    undated = [each for each in items if isinstance(each, When) and not outline.scene.home(each.field)]
    if len(undated) > 1 and not any(isinstance(each, Word | Thing) for each in items):
        raise Unreadable("two periods")
    conditions = _values_with_totals(outline, items) or restricted(outline, roots, items, named)
    return tuple(dict.fromkeys(conditions)), tuple(restricted(outline, roots, part, named) if part else ())


def _values_with_totals(outline: Outline, items: Sequence[Restriction]) -> list[Condition]:
    """ "How many countries have over five customers": the bound is on the totals of each value."""
    bounds = [each for each in items if isinstance(each, Bound)]
    match [each.measure for each in outline.figures]:
        case [Aggregate("count_distinct", field), *_] if bounds and outline.scene.type_of(field) != "rows":
            homes = outline.scene.meanings.homes(bounds[0].measure)
            inner = restricted(outline, homes, [each for each in items if each not in bounds])
            thresholds = tuple(Threshold(each.measure, *test) for each in bounds for test in each.tests)
            return [OneOf(field, Plan((bounds[0].measure,), (field,), tuple(inner), thresholds))]
    return []


def _columns(measure: Measure, outline: Outline, groups: Sequence[Field], part: tuple[Condition, ...]) -> list[Measure]:
    """What is shown of a measure. The last is what the question asks for, and so what it ranks by."""
    by_time = tuple(each for each in groups if each.grain)
    if outline.words("share"):
        within = by_time if len(by_time) < len(groups) else ()
        if not outline.scene.meanings.is_additive(measure) or outline.words("running"):
            raise Unreadable("a share of what does not add up")
        if outline.growth:
            raise Unreadable("the change of a share, or the share of a change")
        if part:
            return [*_spread_of_part(measure, part, outline, within), Share(measure, part)]
        if sum(not each.field.grain for each in outline.all(Group)) > 1:
            raise Unreadable("a share of which whole")
        return [measure, Share(measure, within=within)]
    if outline.words("running") and (outline.growth or outline.scene.meanings.has_balance(measure)):
        raise Unreadable("a running total of a balance or a change")
    if outline.growth is None:
        return [measure, RunningTotal(measure)] if outline.words("running") and by_time else [measure]
    rate, word = replace(outline.growth, measure=measure), outline.growth_word
    base, difference = replace(rate, kind="base"), replace(rate, kind="difference")
    if _picks_by_growth(outline):
        return [measure, base, difference]
    if len(outline.figures) > 1:
        return [measure, rate]
    if word and word.tags["growth"] == "rate":
        return [measure, base, rate]
    return [measure, base, rate, difference] if word else [measure, base, difference, rate]


def _spread_of_part(
    measure: Measure, part: tuple[Condition, ...], outline: Outline, within: tuple[Field, ...]
) -> list[Measure]:
    """ "The share of online sales by store" is of each store's sales, or of all online sales. Both are shown."""
    scene, word = outline.scene, outline.words("share")[0]
    if not isinstance(measure, MetricOf | Count | Aggregate):
        return []
    of_part = replace(measure, conditions=(*measure.conditions, *part))
    if any(scene.follows(each, word) and scene.before(word) & {"and", "comma"} == {"and"} for each in outline.figures):
        return [of_part]  # "Count and percentage"
    is_open = not scene.korean and any(
        scene.follows(word, each) and "of" in scene.before(each) for each in outline.all(Filter)
    )
    is_open = is_open and not any("copula" in scene.before(each) for each in scene.tokens[1:])
    has_groups = any(not each.field.grain for each in outline.all(Group)) and not outline.has(Rank, Sort)
    return [Share(of_part, within=within)] if is_open and has_groups else []


def _with_their_sum(measures: tuple[Measure, ...], outline: Outline) -> tuple[Measure, ...]:
    """ "The sum of fees and postage" may be of each or of both, so all three are shown."""
    scene = outline.scene
    is_said = "combined" in scene.said or any(
        each.meaning["function"] == "sum" for each in scene.spoken("word", "function")
    )
    if not is_said or outline.rank or len(measures) < 2 or len(measures) != len(outline.figures):
        return measures
    units = {unit_of(each, scene.bindings) for each in measures}
    adds_up = len(units) == 1 and None not in units and all(map(scene.meanings.is_additive, measures))
    return (*measures, reduce(partial(Arithmetic, "+"), measures)) if adds_up else measures


def _falls(outline: Outline) -> bool:
    return outline.growth_word is not None and outline.growth_word.tags["growth"] == "fall"


def _picks_by_growth(outline: Outline) -> bool:
    """ "Stores whose sales fell"."""
    word, things = outline.growth_word, [*outline.shown, *filter(None, [outline.head])]
    if not word or not things or outline.has(Rank, Sort) or "how_much" in outline.scene.said:
        return False
    return (_falls(outline) or "rising" in word.tags) and (outline.scene.korean or word.start > things[0].start)


def _thresholds(bounds: Sequence[Bound], keys: Keys, outline: Outline) -> tuple[Threshold, ...]:
    if bounds and (outline.growth or outline.words("share", "running")):
        raise Unreadable("a bound on a measure or on what is made of it")
    if _picks_by_growth(outline):
        return (Threshold(next(iter(keys.values())), "<" if _falls(outline) else ">", 0),)
    return tuple(Threshold(keys.get(each.measure, each.measure), *test) for each in bounds for test in each.tests)


def _ordered(plan: Plan, keys: Keys, outline: Outline) -> Plan:
    """Unless told otherwise, the largest comes first; but times and numbers keep their own order."""
    orders = [
        Order(_group_for(each.by, plan, outline), each.descending)
        if isinstance(each.by, Field)
        else Order(keys.get(each.by, each.by), each.descending != _falls(outline))
        for each in orders_of(outline)
    ]
    if not orders and plan.groups and all(outline.scene.type_of(each) in ("text", "rows") for each in plan.groups):
        outer = plan.groups[:-1] if len(outline.all(Group)) > 1 else ()
        orders = [*map(Order, outer), Order(plan.measures[0], descending=True)]
    plan = replace(plan, order=tuple(orders))
    return _ranked(plan, outline.rank, outline) if outline.rank else plan


def _group_for(field: Field, plan: Plan, outline: Outline) -> Field:
    """The group that an order by this field means."""
    entities = outline.scene.bindings.entities
    named = (each for each in plan.groups if each.term in entities and entities[each.term].name == field.term)
    same = (each for each in plan.groups if each.term == field.term and not field.grain)
    return next(named, next(same, field))


def _ranked(plan: Plan, rank: Rank, outline: Outline) -> Plan:
    scene, ranked = outline.scene, outline.ranked
    assert ranked
    field = as_group(ranked, outline)
    within = tuple(each.field for each in outline.all(Group) if each is not ranked and each.field != field)
    paired = [each.field for each in outline.shown] if ranked in outline.shown else []
    rest = [each for each in plan.groups if each not in (field, *within, *paired)]
    if isinstance(ranked, Thing) and not scene.reaches(ranked.entity, *rest):
        raise Unreadable("a ranking within a ranking")
    is_of_ranked = "owning" in scene.after(ranked) or (not scene.korean and "of" in scene.before(rank))
    follows = outline.figures and any(each.start < rank.start for each in outline.figures) != scene.korean
    if within and (
        follows or (is_of_ranked and any((each.start > ranked.start) == scene.korean for each in outline.all(Group)))
    ):
        raise Unreadable("groups of the ranking or of the answer")
    if scene.type_of(field) in ("rows", "date"):
        plan = replace(plan, conditions=(*plan.conditions, Not(IsNull(field))))
    return limited(plan, rank, field, within, scene)
