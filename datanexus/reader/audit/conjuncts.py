"""What stands on each side of "and" must leave a trace of its own."""

from bisect import bisect
from collections import Counter
from itertools import pairwise

from datanexus.ontology.plan import Arithmetic
from datanexus.reader.audit.check import check
from datanexus.reader.decided import Decided
from datanexus.reader.parts import Bound, Figure, Filter, Group, Part, Rank, Sort, Thing, Trait, When
from datanexus.reader.scene import Scene


def _joints(decided: Decided) -> list[int]:
    """Where "and" stands between two parts, rather than inside a list of values or a range."""
    scene = decided.scene
    words = (
        each.start for each in (*scene.fillers, *scene.particles) if each.meaning.keys() & {"and", "with", "again"}
    )
    inside = [each for each in decided.parts if isinstance(each, Filter | When | Bound)]
    return sorted(at for at in words if at and not any(each.start < at < each.end for each in inside))


@check("and", "with", "again")
def fewer_figures(decided: Decided) -> bool:
    """ "How many orders and how many were late" and "sales by town with the total" ask for two figures."""
    scene, plan, joints = decided.scene, decided.plan, _joints(decided)
    tests = [each for each in decided.parts if isinstance(each, Filter | Bound | Rank | Sort)]
    asks = [
        *scene.spoken("word", "count", "count_after", "function", "share"),
        *(each for each in scene.fillers if each.meaning.keys() & {"total", "all_time"} and "all" not in each.meaning),
        *(each for each in scene.spoken("term") if each.meaning[0].term in scene.bindings.metrics),
    ]
    stops = [each.start for each in scene.tokens if "stop" in scene.before(each)]
    places = (each.start for each in asks if not any(e.start <= each.start < e.end for e in tests))
    # A later sentence may say again what to show.
    asked = Counter(sentence for sentence, _ in {(bisect(stops, at + 1), bisect(joints, at)) for at in places})
    numbers = [each for each in plan.groups if scene.type_of(each) == "number"]
    shown = len(plan.measures) + len(numbers) + len(decided.all(Arithmetic))
    return max(asked.values(), default=0) > max(1, shown)


@check("and")
def rows_named_twice(decided: Decided) -> bool:
    """ "Urgent tickets and all tickets" are two sets of rows."""
    scene, joints = decided.scene, _joints(decided)
    nouns = [(each, entity) for each in decided.parts if (entity := _rows(each, scene))]
    return len(decided.plan.measures) < 2 and any(
        entity == other
        and bisect(joints, one.start) < bisect(joints, last.end - 1)
        and "of" not in scene.before(one)
        and scene.between(one, last) & {"and", "of", "their", "link", "relative", "aux", "stop"} == {"and"}
        for (one, entity), (last, other) in pairwise(nouns)
    )


def _rows(part: Part, scene: Scene) -> str | None:
    if isinstance(part, Figure):
        return scene.meanings.counts(part.measure)
    return part.entity if isinstance(part, Thing) and not part.verbal and not part.role else None


@check("verb")
def verbs_in_a_row(decided: Decided) -> bool:
    """가입 탈퇴 회원 수 are two counts, not one of those who did both."""
    scene, segments = decided.scene, decided.scene.bindings.segments
    verbs = {each.end for each in scene.spoken("verb")} if scene.korean else ()
    later = (each for each in zip(scene.tokens, decided.choice, strict=True) if each[0].start in verbs)
    return len(decided.plan.measures) == 1 and any(
        token.kind == "verb" or (sense and sense.term in segments and segments[sense.term].time)
        for token, sense in later
    )


@check("and")
def and_the_whole(decided: Decided) -> bool:
    """ "Seoul sales and the total", 전체와 서울 매출 and "in 2025 and now" ask for two numbers."""
    scene, plan = decided.scene, decided.plan
    gaps = [
        scene.after(part)
        for part, later in pairwise(decided.parts)
        if isinstance(part, Filter | When) and (isinstance(later, Figure) or "all" in scene.after(part))
    ]
    gaps += [] if plan.groups else [scene.before(scene.tokens[0]), scene.after(scene.tokens[-1])]
    is_one_part = len(plan.measures) == 1 and bool(plan.conditions)
    listed = [each for each in gaps if is_one_part and each & {"all", "total", "all_time"}]
    listed += [
        gap for each in scene.spoken("period") for gap in (scene.before(each), scene.after(each)) if "now" in gap
    ]
    goes_on = any(each.start == 0 and "and" in each.meaning for each in scene.fillers)
    return any(each & {"and", "comma"} == {"and"} for each in listed) and not goes_on


@check("and")
def whole_and_part(decided: Decided) -> bool:
    """ "Overall and for seniors" asks for two numbers."""
    scene = decided.scene
    first = next((each for each in decided.parts if isinstance(each, Filter | When | Group)), None)
    is_second = isinstance(first, Filter | When) and scene.before(first) & {"and", "comma", "of"} == {"and", "of"}
    return is_second and not scene.korean and bool(decided.plan.measures) and first is not decided.parts[0]


@check("count")
def counted_by_its_neighbour(decided: Decided) -> bool:
    """ "How many genres and years" counts both. The second is no group of the first."""
    scene = decided.scene
    return not scene.korean and any(
        isinstance(figure, Figure)
        and getattr(figure.measure, "function", "") == "count_distinct"
        and isinstance(trait, Trait)
        and trait.field in decided.plan.groups
        and scene.before(trait) & {"and", "their", "article", "request", "stop"} == {"and"}
        for figure, trait in pairwise(decided.parts)
    )


@check("preposition")
def both_ways(decided: Decided) -> bool:
    """ "In and out of" and "to or from" go two ways, and a plan takes one."""
    words = decided.scene.fillers
    return any(
        one.end == joint.start
        and joint.end == other.start
        and joint.meaning.keys() & {"and", "or"}
        and "preposition" in one.meaning.keys() & other.meaning.keys()
        for one, joint, other in zip(words, words[1:], words[2:], strict=False)
    )
