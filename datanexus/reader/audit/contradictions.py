"""Conditions that no row can meet, and so cannot be what was meant."""

from datetime import date
from itertools import combinations, product

from datanexus.ontology.plan import (
    PERIOD,
    Aggregate,
    AnyOf,
    Compare,
    Count,
    Field,
    Has,
    Not,
    OneOf,
    Over,
    Plan,
    Share,
    Within,
)
from datanexus.reader.audit.check import check
from datanexus.reader.decided import Decided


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


@check("period")
def two_periods(decided: Decided) -> bool:
    """No row is in two periods by one date, so one of them was meant of another date."""
    times = decided.compiled.times
    dated = [each for each in decided.plan.conditions if isinstance(each, Within)]
    for one, other in combinations(dated, 2):
        dates = [
            {*times} if each.field.term == PERIOD and len(times) == 1 else {each.field.term} for each in (one, other)
        ]
        if dates[0] == dates[1] and _never_meet(one, other):
            return True
    return False


@check()
def some_and_none(decided: Decided) -> bool:
    """No row has child rows of a kind, and also none at all."""
    conditions = decided.plan.conditions
    some = [each for each in conditions if isinstance(each, Has) and not each.thresholds]
    none = [each.condition for each in conditions if isinstance(each, Not) and isinstance(each.condition, Has)]
    return any(
        (one.parent, one.child) == (other.parent, other.child)
        and not other.thresholds
        and {*other.conditions} <= {*one.conditions}
        for one in some
        for other in none
    )


@check()
def nothing_left_out(decided: Decided) -> bool:
    """In "gold sales minus silver" no gold row is silver, so a difference was meant."""
    conditions = decided.plan.conditions
    left_out = [each.condition for each in conditions if isinstance(each, Not)]
    left_out += [one for each in left_out if isinstance(each, AnyOf) for one in each.conditions]
    for kept, denied in product(conditions, left_out):
        match kept, denied:
            case Compare(_, "=") as one, Compare() | OneOf() as other if _are_alike(one, other, decided):
                return True
            case Within() as first, Within() as last if first.field == last.field and _never_meet(first, last):
                return True
    return False


def _never_meet(*dated: Within) -> bool:
    return max(each.period.start or date.min for each in dated) >= min(each.period.end or date.max for each in dated)


@check("per")
def one_per_itself(decided: Decided) -> bool:
    """There is one order per order, so "per order" was said of another measure."""
    means = (each for each in decided.plan.measures if isinstance(each, Over) and isinstance(each.measure, Count))
    return any(each.per == (Field(str(decided.scene.meanings.counts(each.measure))),) for each in means)


@check("extreme")
def mean_of_one_value(decided: Decided) -> bool:
    """The mean of a number, for each of its own values, is that value."""
    plan = decided.plan
    return any(
        isinstance(each, Aggregate) and each.function == "avg" and each.field in plan.groups for each in plan.measures
    )
