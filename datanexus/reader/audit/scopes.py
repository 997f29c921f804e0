"""Conditions that a plan would hold against other rows than the question means."""

from itertools import combinations

from datanexus.ontology.plan import Compare, Condition, Count, Growth, Has, Not, OneOf, Plan
from datanexus.reader.decided import Decided
from datanexus.reader.parts import Filter, Group, Thing
from datanexus.reader.scene import NONE


def every_child(decided: Decided) -> bool:
    """ "Customers who cancelled all orders" is more than having cancelled one."""
    scene = decided.scene
    tested = [each for each in decided.plan.conditions if isinstance(each, Has)]
    return any(
        (scene.before(each) | (NONE if scene.korean else scene.after(each))) & {"all", "any"} == {"all"}
        and not scene.leads(str(scene.home(has.parent)), each.entity)
        for has in tested
        for each in decided.things
    )


def every_time(decided: Decided) -> bool:
    """ "Who ordered in every month", "with three orders per month" and "rose every month" hold for all of them."""
    scene, plan = decided.scene, decided.plan
    every = [each for each in scene.spoken("word", "each") if scene.typed(each).lower().endswith("every")]
    in_clause = any(
        "relative" in scene.after(one) and one.end <= word.start for word in every for one in decided.things
    )
    if not plan.thresholds or not any(each.grain for each in plan.groups):
        return in_clause
    rises = any(isinstance(each.measure, Growth) for each in plan.thresholds)
    return (
        in_clause
        or rises
        or (
            any(each.per and each.field.grain for each in decided.parts if isinstance(each, Group))
            and len(plan.groups) > 1
        )
    )


def own_child(decided: Decided) -> bool:
    """No row is one of several of itself."""
    return any(
        isinstance(threshold.measure, Count) and threshold.measure.term == has.parent.term and not has.via
        for has in decided.child_tests
        for threshold in has.thresholds
    )


def two_values(decided: Decided) -> bool:
    """No row has two values of one attribute, so two rows were meant."""
    lists = [decided.plan.conditions, *(each.conditions for each in decided.child_tests)]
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


CHECKS = (every_child, every_time, own_child, two_values, other_average)
