"""Last checks on a plan: a word that no rule needed may still promise something that the plan does not do."""

from collections.abc import Iterator, Sequence
from itertools import combinations

from datanexus.compiler.compiled import Compiled
from datanexus.ontology.plan import AllOf, Compare, Condition, Count, Has, Not, OneOf, Plan
from datanexus.reader.doubts import Unmet
from datanexus.reader.parts import Part, Thing
from datanexus.reader.scene import Scene


def audit(plan: Plan, compiled: Compiled, parts: Sequence[Part], scene: Scene) -> None:
    things = [each for each in parts if isinstance(each, Thing)]
    for check in (how_much, in_total, every_child, unused_role, unshown_subject, nothing_apart, own_child, two_values):
        if check(plan, compiled, things, scene):
            raise Unmet(check.__name__.replace("_", " "))


def _child_tests(conditions: Sequence[Condition]) -> Iterator[Has]:
    for condition in conditions:
        if isinstance(condition, Has):
            yield condition
        elif isinstance(condition, Not | AllOf):
            yield from _child_tests([condition.condition] if isinstance(condition, Not) else condition.conditions)


def how_much(plan: Plan, compiled: Compiled, things: Sequence[Thing], scene: Scene) -> bool:
    """ "How much" is not answered by a count of rows, nor by a list of names."""
    counted = any(each.kind == "word" and {"count", "count_after"} & {*each.meaning} for each in scene.tokens)
    numbers = [each for each in plan.measures if not isinstance(each, Count)]
    numbers += [each for each in plan.groups if scene.type_of(each) == "number"]
    return "how_much" in scene.said and "how_many" not in scene.said and not counted and not numbers


def in_total(plan: Plan, compiled: Compiled, things: Sequence[Thing], scene: Scene) -> bool:
    """ "In total" asks for something to be added up."""
    adds_up = plan.measures or any(each.thresholds for each in _child_tests(plan.conditions))
    return "total" in scene.said and "all" not in scene.said and not adds_up


def every_child(plan: Plan, compiled: Compiled, things: Sequence[Thing], scene: Scene) -> bool:
    """ "Customers who cancelled all subscriptions" is more than having cancelled one."""
    tested = [each for each in plan.conditions if isinstance(each, Has)]
    marked = [each for each in things if "all" in scene.before(each) and "any" not in scene.before(each)]
    return any(not scene.leads(str(scene.home(has.parent)), each.entity) for has in tested for each in marked)


def unused_role(plan: Plan, compiled: Compiled, things: Sequence[Thing], scene: Scene) -> bool:
    return any(each.role and not each.verbal and each.role not in compiled.terms for each in things)


def unshown_subject(plan: Plan, compiled: Compiled, things: Sequence[Thing], scene: Scene) -> bool:
    """ "Which customers ..." is answered with customers."""
    shown = {scene.home(each) for each in plan.groups} | {plan.entity}
    asked = [each for each in things if scene.before(each) & {"asking", "copula", "aux", "link", "of"} == {"asking"}]
    if (
        scene.korean
        and things
        and things[-1].end == scene.tokens[-1].end
        and scene.before(things[-1]) & {"does", "link"}
    ):
        asked.append(things[-1])
    return any(not each.verbal and each.entity not in shown for each in asked)


def nothing_apart(plan: Plan, compiled: Compiled, things: Sequence[Thing], scene: Scene) -> bool:
    """ "Compare" and "respectively" ask for more than one number."""
    return "apart" in scene.said and len(plan.measures) == 1 and not plan.groups


def own_child(plan: Plan, compiled: Compiled, things: Sequence[Thing], scene: Scene) -> bool:
    """No row is one of several of itself."""
    return any(
        isinstance(threshold.measure, Count) and threshold.measure.term == has.parent.term and not has.via
        for has in _child_tests(plan.conditions)
        for threshold in has.thresholds
    )


def two_values(plan: Plan, compiled: Compiled, things: Sequence[Thing], scene: Scene) -> bool:
    """No row has two values of one attribute, so two rows were meant."""
    lists = [plan.conditions, *(each.conditions for each in _child_tests(plan.conditions))]
    pairs = (pair for each in lists for pair in combinations((c for c in each if isinstance(c, Compare | OneOf)), 2))
    denied = any(Not(each) in conditions for conditions in lists for each in conditions)
    return denied or any(one.field == other.field and not _are_ends(one, other) for one, other in pairs)


def _are_ends(one: Compare | OneOf, other: Compare | OneOf) -> bool:
    if not isinstance(one, Compare) or not isinstance(other, Compare):
        return any(isinstance(getattr(each, "values", None), Plan) for each in (one, other))
    low, high = (one, other) if one.operator[0] == ">" else (other, one)
    numbers = [each.value for each in (low, high) if isinstance(each.value, int | float)]
    return low.operator[0] == ">" and high.operator[0] == "<" and numbers == sorted(numbers)
