"""One figure for the top rows taken together: "the sum of the top ten", 상위 5개 매장의 평균 면적."""

from dataclasses import replace

from datanexus.ontology.plan import Aggregate, IsNull, Not, OneOf, Plan, Share
from datanexus.reader.doubts import Unreadable, Unsaid
from datanexus.reader.parts import Group, Part, Rank
from datanexus.reader.planning.outline import Outline


def is_as_one(outline: Outline) -> bool:
    """A total, a mean or a share "of the top five" may also be each one's own, so that is asked about."""
    scene, rank, ranked = outline.scene, outline.rank, outline.ranked
    if not rank or not ranked or "apart" in scene.said:
        return False
    said = _said_of_the_rows(outline, rank, ranked) | ({"total"} if _asks_for_a_sum(outline, rank) else set())
    if "combined" in scene.said:
        return bool(outline.figures or said)
    if isinstance(ranked, Group) and ranked.start > rank.start:  # 상위 5개 고객별
        return False
    if "sum" in said or ("share" in said and scene.before(rank) & {"from", "aux"}):
        return True
    if not said or not rank.count or rank.count == 1 or scene.spoken("word", "each"):
        return False
    own = (each.measure for each in outline.figures if isinstance(each.measure, Aggregate))
    if not isinstance(ranked, Group) and any(scene.home(each.field) == ranked.field.term for each in own):
        return True
    raise Unsaid(Part().at(rank, ranked), "for_each", "together")


def _said_of_the_rows(outline: Outline, rank: Rank, ranked: Part) -> set[str]:
    """The functions that stand on the outer side of the ranked rows, rather than in what ranks them."""
    scene, rows = outline.scene, Part().at(rank, ranked)
    words = [*scene.spoken("word", "function", "share"), *(each for each in scene.fillers if "total" in each.meaning)]
    words += scene.spoken("word", "count") if rank.count and not _is_beside(outline) else []
    if scene.korean:
        is_owner = not scene.after(rows) & {"and", "comma"} and "by" not in scene.after(scene.tokens[-1])
        outer = [each for each in words if each.start >= rows.end]
    elif "aux" in scene.before(rows) or "owning" in scene.after(rows) or scene.text.gap(rows.end).strip() in ("'", "’"):
        basis_end = rank.by.end if rank.by and "by" in scene.before(rank.by) else 0
        is_owner, outer = True, [each for each in words if not rows.end <= each.start < basis_end]
    else:
        is_owner = bool(scene.before(rows) & {"of", "from", "across", "by"}) and "and" not in scene.before(rows)
        outer = [each for each in words if each.end <= rows.start]
    said = {each.meaning.get("function", "share" if "share" in each.meaning else "total") for each in outer}
    return said - {"min", "max"} if is_owner else set()


def _asks_for_a_sum(outline: Outline, rank: Rank) -> bool:
    """ "How much do the top five make", "top five sales total"; but not "the top five by sales total"."""
    scene, last = outline.scene, outline.scene.tokens[-1]
    if scene.korean or not rank.count or _is_beside(outline):
        return False
    is_basis = "by" in scene.before(last) or rank.end == last.end
    return {"how_much", "aux"} <= scene.said or ("total" in scene.after(last) and not is_basis)


def _is_beside(outline: Outline) -> bool:
    """ "The top five and how many each has"."""
    return bool(outline.scene.said & {"and", "their", "who"})


def combined(plan: Plan, outline: Outline) -> Plan:
    homes = outline.scene.meanings.homes
    measures, order = [each for each in plan.measures if not isinstance(each, Share)], plan.order[0]
    if not measures:
        raise Unreadable("the share of the top rows, or of a part of them")
    if not plan.limit or plan.limit.within:
        raise Unreadable("the top rows together, but not how many in all")
    order = replace(order, by=order.by.measure) if isinstance(order.by, Share) else order
    picked = OneOf(plan.groups[0], replace(plan, measures=(), groups=plan.groups[:1], order=(order,)))
    shared = tuple(each for each in plan.conditions if each != Not(IsNull(plan.groups[0])))
    if outline.words("share"):
        return Plan((Share(measures[0], (picked,)),), conditions=shared)
    asked = tuple(measures[: len(outline.figures) or 1])
    is_of_their_own = all(homes(each) == (plan.groups[0].term,) for each in asked)
    return Plan(asked, conditions=(picked,) if is_of_their_own else (*shared, picked))
