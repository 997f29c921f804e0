"""Last checks on a plan: a word that no rule needed may still promise something that the plan does not do."""

from collections.abc import Iterator, Sequence
from itertools import combinations

from datanexus.compiler.compiled import Compiled
from datanexus.compiler.fields import fields_in
from datanexus.language.lexicon import keys
from datanexus.ontology.plan import AllOf, Compare, Condition, Count, Growth, Has, Not, OneOf, Plan
from datanexus.reader.doubts import Unmet
from datanexus.reader.parts import Part, Thing
from datanexus.reader.scene import NONE, Scene


def audit(plan: Plan, compiled: Compiled, parts: Sequence[Part], scene: Scene) -> None:
    things = [each for each in parts if isinstance(each, Thing)]
    for check in CHECKS:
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
    numbers = any(not isinstance(each, Count) for each in plan.measures) or "number" in map(scene.type_of, plan.groups)
    compares = scene.spoken("number")
    return "how_much" in scene.said and not compares and "how_many" not in scene.said and not counted and not numbers


def in_total(plan: Plan, compiled: Compiled, things: Sequence[Thing], scene: Scene) -> bool:
    """ "In total" asks for something to be added up."""
    adds_up = plan.measures or any(each.thresholds for each in _child_tests(plan.conditions))
    return "total" in scene.said and "all" not in scene.said and not adds_up


def every_child(plan: Plan, compiled: Compiled, things: Sequence[Thing], scene: Scene) -> bool:
    """ "Customers who cancelled all orders" is more than having cancelled one."""
    tested = [each for each in plan.conditions if isinstance(each, Has)]
    marked = [
        each
        for each in things
        if (scene.before(each) | (NONE if scene.korean else scene.after(each))) & {"all", "any"} == {"all"}
    ]
    return any(not scene.leads(str(scene.home(has.parent)), each.entity) for has in tested for each in marked)


def unused_role(plan: Plan, compiled: Compiled, things: Sequence[Thing], scene: Scene) -> bool:
    return any(each.role and not each.verbal and each.role not in compiled.terms for each in things)


def unshown_subject(plan: Plan, compiled: Compiled, things: Sequence[Thing], scene: Scene) -> bool:
    """ "Which customers ..." is answered with customers."""
    shown = {scene.home(each) for each in plan.groups} | {plan.entity}
    asked = [each for each in things if scene.is_which(each) and not scene.korean]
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


def including(plan: Plan, compiled: Compiled, things: Sequence[Thing], scene: Scene) -> bool:
    """ "Including Seoul" and "with and without Seoul" do not mean Seoul alone. Child rows may be included, though."""
    included = {
        sense.term for each in scene.spoken("term") if "including" in scene.marks(each) for sense in each.meaning
    }
    own = (each for each in plan.conditions if not isinstance(each, Has | Not))
    either_way = any({"with", "and"} <= scene.before(each) for each in scene.spoken("word", "not"))
    verbs = any("including" in scene.marks(each) for each in scene.spoken("verb"))
    return either_way or verbs or any(each.term in included for each in fields_in(own))


def every_time(plan: Plan, compiled: Compiled, things: Sequence[Thing], scene: Scene) -> bool:
    """ "Who ordered in every month" and "whose sales rose every month" hold for all groups, not for each."""
    every = [each for each in scene.spoken("word", "each") if scene.typed(each).lower().endswith("every")]
    in_clause = any("relative" in scene.after(thing) and thing.end <= word.start for thing in things for word in every)
    rises = any(isinstance(each.measure, Growth) for each in plan.thresholds)
    return in_clause or (rises and any(each.grain for each in plan.groups))


def yes_or_no(plan: Plan, compiled: Compiled, things: Sequence[Thing], scene: Scene) -> bool:
    """ "Do members pay a fee?" asks about a rule, which no total answers."""
    opening = scene.before(scene.tokens[0]) & {"aux", "asking", "how", "how_much", "request", "have", "who"}
    asks_later = scene.spoken("word", "count", "growth", "compare") or "asking" in scene.said
    return opening == {"aux"} and not asks_later


def procedure(plan: Plan, compiled: Compiled, things: Sequence[Thing], scene: Scene) -> bool:
    """ "환불은 어떤 수단으로 하나요?" asks how a thing is done, and the rows only tell how it was."""
    return scene.text.key.endswith(tuple(keys("closings", "procedure")))


def together(plan: Plan, compiled: Compiled, things: Sequence[Thing], scene: Scene) -> bool:
    """What sells "together" is pairs of rows, and a ranking of single ones does not tell."""
    asks_for_pairs = "combination" in scene.said or (bool(plan.limit) and "pairs" in scene.said)
    return asks_for_pairs and len(plan.groups) < 2


def other_average(plan: Plan, compiled: Compiled, things: Sequence[Thing], scene: Scene) -> bool:
    """부서 평균 is not the mean of all employees; nor are stores above the average if one of their orders is."""
    means = [each for each in plan.conditions if _is_against_mean(each)]
    owners = (each.entity for each in things for word in scene.spoken("word", "function") if scene.compound(each, word))
    of_children = any(_is_against_mean(each) for has in _child_tests(plan.conditions) for each in has.conditions)
    named = any(
        scene.home(each) == thing.entity
        for has in _child_tests(plan.conditions)
        for each in has.conditions
        for thing in things
    )
    return (of_children and not named) or any(owner != scene.home(each) for owner in owners for each in means)


def _is_against_mean(condition: Condition) -> bool:
    value = condition.value if isinstance(condition, Compare) else None
    return isinstance(value, Plan) and any(getattr(each, "function", "") == "avg" for each in value.measures)


def place_in_ranking(plan: Plan, compiled: Compiled, things: Sequence[Thing], scene: Scene) -> bool:
    """ "The rank of one store" and "ranked 4 to 6" ask for places, which a plan does not number."""
    words = scene.spoken("word", "ranking")
    numbered = any(
        scene.follows(word, each) and scene.close(word, each) for word in words for each in scene.spoken("number")
    )
    return bool(words) and (not plan.groups or (numbered and not scene.korean))


def length_of_time(plan: Plan, compiled: Compiled, things: Sequence[Thing], scene: Scene) -> bool:
    """In "within 30 days of", the days are no unit to group by."""
    units = scene.spoken("word", "grain")
    return not plan.limit and any(number.end == each.start for number in scene.spoken("number") for each in units)


CHECKS = (
    length_of_time,
    how_much,
    in_total,
    every_child,
    every_time,
    unused_role,
    unshown_subject,
    nothing_apart,
    own_child,
    two_values,
    including,
    yes_or_no,
    procedure,
    together,
    other_average,
    place_in_ranking,
)
