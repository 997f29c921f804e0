"""Conditions that a plan would hold against other rows than the question means."""

from datetime import date
from itertools import combinations, pairwise

from datanexus.compiler.fields import fields_in
from datanexus.language.text import key
from datanexus.ontology.plan import (
    PERIOD,
    Compare,
    Condition,
    Count,
    Growth,
    Has,
    MetricOf,
    Not,
    OneOf,
    Plan,
    Share,
    Within,
)
from datanexus.reader.audit.check import check
from datanexus.reader.decided import Decided
from datanexus.reader.doubts import Unsaid
from datanexus.reader.parts import Filter, Group, Rank, Thing, Trait
from datanexus.reader.scene import NONE


@check("all")
def every_child(decided: Decided) -> bool:
    """ "Who cancelled all orders" and "whose orders are all late" is more than one of them."""
    scene = decided.scene
    parents = [str(scene.home(each.parent)) for each in decided.plan.conditions if isinstance(each, Has)]
    if parents and any({"all", "copula"} <= scene.before(each) for each in scene.tokens[1:]):
        return True
    marked = [
        each
        for each in decided.things
        if (scene.before(each) | (NONE if scene.korean else scene.after(each))) & {"all", "any"} == {"all"}
    ]
    return any(not scene.leads(parent, each.entity) for parent in parents for each in marked)


@check()
def every_one(decided: Decided) -> bool:
    """ "Who ordered in every month" and "how many played every genre" hold for all of them, not for each."""
    scene = decided.scene
    for word in (each for each in scene.spoken("word", "each") if scene.typed(each).lower().endswith("every")):
        in_clause = any("relative" in scene.after(each) and each.end <= word.start for each in decided.things)
        is_object = "link" in scene.before(word) or any(each.end == word.start for each in scene.spoken("verb"))
        is_tested = not decided.plan.measures and word.start > scene.tokens[0].start and scene.is_which(scene.tokens[0])
        if in_clause or is_tested or (is_object and not any(each.grain for each in decided.plan.groups)):
            return True
    return False


@check()
def every_time(decided: Decided) -> bool:
    """ "With three orders per month" and "rose every month" hold for all the months."""
    plan = decided.plan
    if not plan.thresholds or not any(each.grain for each in plan.groups):
        return False
    is_rate = any(isinstance(each, Group) and each.per and each.field.grain for each in decided.parts)
    return (is_rate and len(plan.groups) > 1) or any(isinstance(each.measure, Growth) for each in plan.thresholds)


@check()
def own_child(decided: Decided) -> bool:
    """No row is one of several of itself, nor has it several parents of one kind."""
    return any(
        (each.measure.term if isinstance(each.measure, Count) else getattr(each.measure, "entity", None))
        == has.parent.term
        for has in decided.child_tests
        for each in has.thresholds
        if not has.via
    )


@check()
def two_values(decided: Decided) -> bool:
    """No row has two values of one attribute, so two rows were meant."""
    lists = [decided.plan.conditions, *(each.conditions for each in decided.child_tests)]
    equal = [each for each in decided.plan.conditions if isinstance(each, Compare) and each.operator == "="]
    lists += [(*each.part, *equal) for each in decided.plan.measures if isinstance(each, Share)]
    pairs = (pair for each in lists for pair in combinations((c for c in each if isinstance(c, Compare | OneOf)), 2))
    denied = any(Not(each) in conditions for conditions in lists for each in conditions)
    return denied or any(_are_alike(one, other, decided) and not _are_ends(one, other) for one, other in pairs)


def _are_alike(one: Compare | OneOf, other: Compare | OneOf, decided: Decided) -> bool:
    """Whether they read one column of one row, though only one of them may spell out the way there."""
    if (one.field.term, one.field.grain) != (other.field.term, other.field.grain):
        return False
    scene = decided.scene
    ways = [
        {scene.joins.between(each, *route) for each in decided.subjects for route in scene.routes([side])}
        for side in (one, other)
    ]
    return one.field == other.field or (ways[0] == ways[1] and all(ways[0]))


def _are_ends(one: Compare | OneOf, other: Compare | OneOf) -> bool:
    if not isinstance(one, Compare) or not isinstance(other, Compare):
        return any(isinstance(getattr(each, "values", None), Plan) for each in (one, other))
    low, high = (one, other) if one.operator[0] == ">" else (other, one)
    numbers = [each.value for each in (low, high) if isinstance(each.value, int | float)]
    return low.operator[0] == ">" and high.operator[0] == "<" and numbers == sorted(numbers)


@check()
def other_average(decided: Decided) -> bool:
    """부서 평균 and "the average of their department" are not the mean of all employees.

    Nor are stores above the average if one of their orders is.
    """
    scene, things = decided.scene, decided.things
    words = scene.spoken("word", "function")
    if not words:
        return False
    named = {each.entity for each in things}
    if any(
        is_against_mean(each) and scene.home(each) not in named
        for has in decided.child_tests
        for each in has.conditions
    ):
        return True
    owners = {each.entity for each in things for word in words if scene.compound(each, word)}
    for mean in (each for each in decided.parts if isinstance(each, Filter) and is_against_mean(each.condition)):
        home = scene.home(mean.condition)
        later = next((each for each in decided.parts if each.start >= mean.end and not scene.korean), None)
        narrows = isinstance(later, Filter | Group) or (isinstance(later, Thing) and later.entity != home)
        if owners - {home} or (later and narrows and not scene.before(later) & {"and", "comma", "stop", "by", "link"}):
            return True
    return False


def is_against_mean(condition: Condition) -> bool:
    value = condition.value if isinstance(condition, Compare) else None
    return isinstance(value, Plan) and any(getattr(each, "function", "") == "avg" for each in value.measures)


@check()
def place_of_another(decided: Decided) -> bool:
    """ "Guests from Jeju" live there. They are not those who stayed at a hotel there."""
    scene = decided.scene
    is_linked = scene.spoken("verb") or scene.said & {"link", "with"} or scene.spoken("word", "not")
    if not decided.child_tests or (is_linked and ("resides" not in scene.said or len(decided.things) > 1)):
        return False
    inner = (each for has in decided.child_tests for each in fields_in(has.conditions))
    places = {
        each.term
        for each in inner
        if each.term in scene.bindings.attributes and scene.meanings.says(each.term, "dimension", "place")
    }
    values = (each for each in decided.parts if isinstance(each, Filter) and not each.noun)
    return any(field.term in places for each in values for field in fields_in([each.condition]))


@check("among", "of")
def among_the_top(decided: Decided) -> bool:
    """ "Women among the top ten" are some of the ten, not the top ten women."""
    scene = decided.scene
    rank = next((each for each in decided.parts if isinstance(each, Rank) and each.count), None)
    values = [each for each in decided.parts if isinstance(each, Filter)]
    if rank is None:
        return False
    if scene.korean:
        edges = [each.end for each in decided.parts if each.end >= rank.end and "among" in scene.after(each)]
        return any(each.start >= edge for each in values for edge in edges)
    return "among" in scene.before(rank) and any(each.end <= rank.start for each in values)


@check()
def two_periods(decided: Decided) -> bool:
    """No row is in two periods by one date, so one of them was meant of another date."""
    times = decided.compiled.times
    dated = [each for each in decided.plan.conditions if isinstance(each, Within)]
    for one, other in combinations(dated, 2):
        dates = [
            {*times} if each.field.term == PERIOD and len(times) == 1 else {each.field.term} for each in (one, other)
        ]
        ends = [each.period.end or date.max for each in (one, other)]
        if dates[0] == dates[1] and max(each.period.start or date.min for each in (one, other)) >= min(ends):
            return True
    return False


@check()
def trait_of_another(decided: Decided) -> bool:
    """A store that has no phone number is not answered with those of its customers."""
    scene, named = decided.scene, {each.entity for each in decided.things}
    for trait, owner in pairwise(decided.parts[::-1] if scene.korean else decided.parts):
        if not isinstance(trait, Trait) or trait.owner or (home := scene.home(trait.field)) in (None, *named):
            continue
        is_row = isinstance(owner, Filter) and scene.names_rows(owner.condition)
        entity = (
            scene.home(owner.condition)
            if isinstance(owner, Filter)
            else scene.home(owner.field)
            if isinstance(owner, Thing | Group)
            else None
        )
        is_said = (
            scene.close(trait, owner, "owning")
            if scene.korean
            else scene.between(trait, owner) & {"of", "link", "and"} == {"of"}
        )
        if entity and home and is_said and (is_row or not isinstance(owner, Filter)):
            is_spelt = any(key(" ".join(words)) in key(scene.typed(trait)) for words in scene.meanings.labels(home))
            if not (is_spelt or scene.leads(entity, home) or scene.leads(home, entity)):
                return True
    return False


@check("and")
def each_or_together(decided: Decided) -> bool:
    """ "The return rate of Seoul and Busan" is more often two rates than one, unlike their sales."""
    scene, plan = decided.scene, decided.plan
    listed = (each for each in decided.parts if isinstance(each, Filter) and each.joint == "and")
    value = next((each for each in listed if each.condition in plan.conditions), None)
    rates = [each for each in plan.measures if isinstance(each, MetricOf) or getattr(each, "function", "") == "avg"]
    if (
        value
        and not plan.groups
        and not scene.said & {"combined", "total"}
        and not all(map(scene.meanings.is_additive, rates))
    ):
        raise Unsaid(value, "for_each", "together")
    return False
