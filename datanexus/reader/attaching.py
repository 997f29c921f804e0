"""The rules, in the order in which they are applied."""

from dataclasses import replace
from itertools import pairwise

from datanexus.reader.doubts import Unreadable
from datanexus.reader.parts import Base, Filter, Part, Range, Thing, Verb, When, Word
from datanexus.reader.rules import (
    Rule,
    aggregates,
    bounds,
    comparisons,
    counts,
    filters,
    groups,
    nouns,
    periods,
    ranges,
    ranks,
    texts,
    thresholds,
    verb_measures,
    verbs,
)
from datanexus.reader.scene import Scene

CONDITIONS = (
    comparisons.comparison_around,
    comparisons.comparison_split,
    comparisons.same_as_a_row,
    verb_measures.best_selling,
    periods.than_before,
    ranges.once_or_twice,
    ranges.signed,
    ranges.more_than_one,
    ranges.between,
    ranges.decade,
    ranges.listed_numbers,
    ranges.compared_after,
    ranges.compared_around,
    ranges.compared,
    ranges.compared_across,
    ranges.compared_with_average,
    ranges.not_in_range,
    ranges.both_ends,
    nouns.unit_of_time,
    nouns.day_of_week,
    groups.average_per_period,
    aggregates.several_functions,
    ranks.superlative,
    ranks.place,
    ranks.top_n,
    periods.period_against_period,
    periods.base_period,
    periods.base_alone,
    periods.listed_periods,
    periods.unit_of_the_period,
    verbs.verb_with_unit_of_time,
    verb_measures.verb_with_measure,
    verb_measures.verb_as_number,
    nouns.direct_role,
    nouns.new_in_period,
    nouns.numbered_row,
    nouns.compound,
    nouns.owned_thing,
    nouns.owned_trait,
    nouns.trait_of_role,
    aggregates.measure_said_twice,
    aggregates.aggregated,
    aggregates.totalled,
    texts.text_to_match,
    texts.match_said_twice,
    texts.matched_text,
    texts.text_in_trait,
    texts.absent_value,
    thresholds.range_before_trait,
    thresholds.trait_in_range,
    thresholds.trait_above_its_kind,
    thresholds.average_named_again,
    periods.trait_in_period,
    comparisons.trait_against_trait,
    comparisons.than_a_row,
    filters.alternatives,
    filters.is_not,
    nouns.trait_with_value,
    verbs.verb_with_value,
    verb_measures.verb_as_measure,
    verb_measures.used_up,
    verbs.verb_with_date,
    verbs.verb_as_state,
    thresholds.range_of_its_own,
    nouns.role_with_value,
    nouns.origin_or_destination,
    nouns.described_thing,
    filters.alternatives,
    filters.both_excluded,
    filters.excluded,
    periods.excluded_period,
    filters.except_those_who,
    nouns.trait_with_value,
    filters.missing_value,
    filters.no_value,
    filters.some_value,
    nouns.value_as_noun,
)
"""While conditions still stand between their neighbours."""

NOUNS = (
    groups.every_period,
    groups.each_one,
    groups.per_person,
    groups.grouped_twice,
    counts.count_said_twice,
    counts.kinds_of,
    counts.counted,
    counts.counted_alike,
    aggregates.measure_said_twice,
    aggregates.aggregated,
    aggregates.totalled,
    aggregates.aggregated_alike,
    aggregates.function_of_figure,
    aggregates.function_of_rows,
    aggregates.summed_beside_a_metric,
    aggregates.calculated,
    aggregates.ratio_of,
    aggregates.share_of_another,
    aggregates.difference_of,
    aggregates.ratio_against,
    aggregates.side_by_side,
    bounds.total_against_total,
    bounds.above_its_kind,
    bounds.bounded_rows,
    bounds.bounded,
    bounds.bound_named_again,
    counts.counted_from_afar,
    counts.bare_count,
    ranks.top_n,
    ranks.latest_balance,
    ranks.ranked_by,
    ranks.ranked_by_count,
    ranks.rank_said_twice,
    ranks.sorting,
    ranks.sorted_which_way,
    ranks.sorted_by,
    ranks.sorted_which_way,
    ranks.then_by,
    ranks.sorted_which_way,
    groups.by_what,
    groups.and_by,
    groups.by_and,
    counts.total_of_rows,
    aggregates.function_from_afar,
)
"""Once they are set aside, so that "average 2025 VIP sales" reads as "average sales"."""


def attach(parts: list[Part], scene: Scene) -> list[Part]:
    _refuse_loose_verb(scene)
    if "rest" in scene.said and not any({"not", "except", "except_after"} & {*each.kinds} for each in parts):
        raise Unreadable("the rest, but not of what")
    scene.parts, scene.aside = parts, []
    _apply(CONDITIONS, scene)
    _refuse_loose_or(scene)
    _set_aside(scene)
    _apply(NOUNS, scene)
    return sorted([*scene.parts, *scene.aside], key=lambda part: part.start)


def _apply(rules: tuple[Rule, ...], scene: Scene) -> None:
    present = {kind for part in scene.parts for kind in part.kinds}
    for each in rules:
        if not each.cues.isdisjoint(present) and each.apply(scene, present):
            present = {kind for part in scene.parts for kind in part.kinds}


def _refuse_loose_or(scene: Scene) -> None:
    """An "or" that no rule has used would be read as "and"."""
    for left, right in pairwise(scene.parts):
        joins = not scene.korean or isinstance(left, Filter | When | Range | Verb | Thing)
        if joins and "or" in scene.between(left, right):
            raise Unreadable("alternatives of different kinds")


def _set_aside(scene: Scene) -> None:
    kept: list[Part] = []
    for part in scene.parts:
        if isinstance(part, Filter) and part.noun:
            part = replace(part, noun=replace(part.noun, start=min(part.start, part.noun.start), end=part.end))
            kept += filter(None, [part.noun])
        is_clausal = isinstance(part, Word) and not part.tags.keys().isdisjoint({"not", "but", "running"})
        (scene.aside if is_clausal or isinstance(part, Filter | When | Base) else kept).append(part)
    scene.parts = kept


def _refuse_loose_verb(scene: Scene) -> None:
    """ "Used" ties a coupon to an order. In "how many coupons were used" it would have to mean more."""
    if "joins" not in scene.said or scene.said & {"who", "aux"}:
        return
    terms = [each for each in scene.tokens if each.kind == "term"]
    if len({scene.bindings.home(each.meaning[0].term) for each in terms}) > 1:
        return
    at = scene.filler("joins").start
    before, after = ([each for each in terms if (each.start < at) == side] for side in (True, False))
    if not (len(before) > 1 or (before and after)):
        raise Unreadable("a verb that joins nothing")
