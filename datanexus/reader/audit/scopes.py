"""Conditions that a plan would hold against other rows than the question means."""

from itertools import pairwise

from datanexus.ontology.plan import (
    PERIOD,
    Arithmetic,
    Compare,
    Condition,
    Count,
    Field,
    Growth,
    Has,
    MetricOf,
    Not,
    Plan,
    Share,
    Within,
)
from datanexus.reader.audit.check import check
from datanexus.reader.decided import Decided
from datanexus.reader.doubts import Unsaid
from datanexus.reader.parts import Figure, Filter, Group, Part, Rank, Thing, Trait, When, noun_of


@check("all")
def every_child(decided: Decided) -> bool:
    """ "All" is idle before the rows that are asked about. "Who cancelled all orders" and 주문이 다 취소된 say more."""
    scene = decided.scene
    parents = [str(scene.home(each.parent)) for each in decided.plan.conditions if isinstance(each, Has)]
    if not parents:
        return False
    if any({"all", "copula"} <= scene.before(each) for each in scene.tokens[1:]):
        return True
    for part in decided.parts:
        gap, noun = scene.before(part), noun_of(part)
        if gap & {"all", "any", "both"} != {"all"} and not (
            scene.korean and "all" in gap and not any(map(_is_listed, decided.parts))
        ):
            continue
        is_theirs = isinstance(noun, Thing | Trait) and all(scene.reaches(each, noun.field) for each in parents)
        if not (is_theirs or isinstance(part, Figure | Group | When)):
            return True
    return not scene.korean and scene.after(scene.tokens[-1]) & {"all", "any"} == {"all"}


def _is_listed(part: Part) -> bool:
    return isinstance(part, Filter | When) and part.joint is not None


@check("all", "total")
def part_of_all(decided: Decided) -> bool:
    """서울은 전체의 얼마 and "out of the total" set a part against the whole."""
    scene, plan = decided.scene, decided.plan
    if len(plan.measures) != 1 or plan.groups or decided.has(Share, Arithmetic):
        return False
    if not scene.korean:
        return {"among", "total"} <= scene.after(scene.tokens[-1])
    gaps = [scene.after(each) for each in scene.tokens]
    gaps += [scene.before(each) | scene.after(each) for each in scene.spoken("term") if "all" in scene.before(each)]
    is_whole = any(
        "all" in each and "total" not in each and each & {"owning", "from", "and"} and each & {"how_much", "and"}
        for each in gaps
    )
    return is_whole and any(isinstance(each, Filter) for each in decided.parts)


@check("each")
def every_one(decided: Decided) -> bool:
    """ "Who ordered in every month" and "how many played every genre" hold for all of them, not for each."""
    scene = decided.scene
    for word in (each for each in scene.spoken("word", "each") if scene.typed(each).lower().endswith("every")):
        in_clause = any("relative" in scene.after(each) and each.end <= word.start for each in decided.things)
        is_object = "link" in scene.before(word) or any(each.end == word.start for each in scene.spoken("verb"))
        is_tested = (
            not decided.plan.measures
            and word.start > scene.tokens[0].start
            and (
                scene.is_which(scene.tokens[0])
                or (scene.typed(word).lower() == "every" and not scene.before(word) & {"of", "request"})
            )
        )
        if in_clause or is_tested or (is_object and not any(each.grain for each in decided.plan.groups)):
            return True
    return False


@check("every", "per", "each", "each_after", "by", "trend")
def every_time(decided: Decided) -> bool:
    """ "With three orders per month", "rose every month" and 매달 주문한 고객 hold for all the months."""
    plan, scene = decided.plan, decided.scene
    doers = any(getattr(each, "entity", None) for each in plan.measures) and scene.korean
    if doers and any(
        scene.typed(each).startswith("매") and scene.follows(each, verb)
        for each in scene.spoken("word", "every")
        for verb in scene.spoken("verb")
    ):
        return True
    if not plan.thresholds or not any(each.grain for each in plan.groups):
        return False
    is_rate = any(isinstance(each, Group) and each.per and each.field.grain for each in decided.parts)
    return (is_rate and len(plan.groups) > 1) or any(isinstance(each.measure, Growth) for each in plan.thresholds)


@check("function")
def other_average(decided: Decided) -> bool:
    """부서 평균 and "the average of their department" are not the mean of all employees.

    Nor are stores above the average if one of their orders is.
    """
    scene, things = decided.scene, decided.things
    words = scene.spoken("word", "function")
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


@check("and")
def each_or_together(decided: Decided) -> bool:
    """ "The return rate of Seoul and Busan" is more often two rates than one, unlike their sales."""
    scene, plan = decided.scene, decided.plan
    listed = (each for each in decided.parts if isinstance(each, Filter) and each.joint == "and")
    value = next((each for each in listed if each.condition in plan.conditions), None)
    rates = [e for e in plan.measures if isinstance(e, MetricOf | Growth) or getattr(e, "function", "") == "avg"]
    if (
        value
        and not plan.limit
        and all(each.grain for each in plan.groups)
        and not scene.said & {"combined", "total"}
        and not all(map(scene.meanings.is_additive, rates))
    ):
        raise Unsaid(value, "for_each", "together")
    return False


@check()
def period_of_joining(decided: Decided) -> bool:
    """In "customers and sales last month" the period is the sales'. It does not pick the new customers."""
    scene, plan, meanings = decided.scene, decided.plan, decided.scene.meanings
    dated = [*plan.groups, *(each.field for each in plan.conditions if isinstance(each, Within))]
    if scene.spoken("word", "new") or all(each.term != PERIOD for each in dated):
        return False
    for measure in plan.measures:
        count = measure.measure if isinstance(measure, Share) else measure
        entity = scene.bindings.entities.get(count.term) if isinstance(count, Count) else None
        if not isinstance(count, Count) or not entity or not entity.time or meanings.is_event(count.term):
            continue
        by_children = isinstance(measure, Share) and any(isinstance(each, Has) for each in measure.part)
        if by_children or {*decided.subjects} != {count.term}:
            return True
    return False


@check("each")
def each_of_a_period(decided: Decided) -> bool:
    """ "For each of the last two years" needs a unit of time, whatever else is grouped by."""
    scene = decided.scene
    words = pairwise(scene.tokens)
    is_said = any(
        one.kind == "word"
        and "each" in one.meaning
        and later.kind == "period"
        and scene.before(later) & {"of", "link", "place"} == {"of"}
        for one, later in words
    )
    return is_said and not any(each.grain for each in decided.all(Field))


@check("not")
def other_denial(decided: Decided) -> bool:
    """ "With no orders" denies the orders. It does not list those of another time."""
    scene, plan = decided.scene, decided.plan
    senses = list(zip(scene.tokens, decided.choice, strict=True))
    pairs = pairwise(senses[::-1] if scene.korean else senses)
    denied = {noun.term for (word, _), (_, noun) in pairs if noun and word.kind == "word" and "not" in word.meaning}
    is_dated = any(isinstance(each, Not) and isinstance(each.condition, Within) for each in plan.conditions)
    return is_dated and not denied.isdisjoint(decided.subjects)


@check("not")
def not_exactly(decided: Decided) -> bool:
    """Who "has not ordered once" has no orders, and who "did not order twice" may have one."""
    denied = (each.condition for each in decided.all(Not) if isinstance(each.condition, Has))
    return any(each.operator == "=" for has in denied for each in has.thresholds)
