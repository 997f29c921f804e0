"""Superlatives that a plan would take of other rows than the question does."""

from itertools import pairwise

from datanexus.ontology.plan import Aggregate, Count, Field, Has, Limit, Order, Plan, Share
from datanexus.reader.audit.check import check
from datanexus.reader.decided import Decided
from datanexus.reader.parts import Filter, Group, Rank, Trait, When


def _ranks(decided: Decided) -> list[Rank]:
    return [each for each in decided.parts if isinstance(each, Rank)]


@check("extreme")
def one_for_each(decided: Decided) -> bool:
    """ "For each store ... the highest price" and "members and their first order" keep a row for each."""
    scene, limit = decided.scene, decided.plan.limit
    if not limit or limit.within:
        return False
    is_each = any(isinstance(each, Group) and each.each for each in decided.parts)
    is_theirs = any(scene.before(each) & {"their", "whose"} for each in scene.spoken("word", "extreme"))
    return is_each or is_theirs


@check("extreme")
def one_more_column(decided: Decided) -> bool:
    """In "the name and the highest price" and 부서별 최고 연봉, the word picks a value. It ranks no sums or means."""
    scene = decided.scene
    totals = [each.by for each in decided.all(Order) if isinstance(each.by, Aggregate)]
    return decided.has(Limit) and any(
        isinstance(rank.by, Trait)
        and rank.start < rank.by.start
        and not rank.count
        and ("function" in rank.tags or scene.before(rank) & {"and", "comma", "relative", "link"} == {"and"})
        and any(each.field == rank.by.field for each in totals)
        for rank in _ranks(decided)
    )


@check("extreme")
def first_of_a_clause(decided: Decided) -> bool:
    """첫 주문이 온라인인 회원 each have a first order of their own."""
    scene = decided.scene
    if not scene.korean or not decided.has(Limit):
        return False
    return any(
        word.kind == "word"
        and word.meaning.get("dimension") == "time"
        and noun.start == word.end
        and "subject" in scene.after(noun)
        and any(isinstance(each, Filter | When) and each.end > noun.end for each in decided.parts)
        for word, noun in pairwise(scene.tokens)
    )


@check("extreme", "direction", "sort_after")
def ranked_people(decided: Decided) -> bool:
    """상위 10명 are people, whatever else the question shows."""
    scene = decided.scene
    people = {each.meaning.value for each in scene.spoken("number") if each.meaning.unit == "people"}
    rows = (
        [plan.entity] if plan.entity else map(scene.home, plan.groups)
        for plan in decided.all(Plan)
        if plan.limit and plan.limit.count in people
    )
    staffed = any(map(scene.meanings.is_person, scene.entities))
    return staffed and any(not any(map(scene.meanings.is_person, filter(None, each))) for each in rows)


@check("ranking")
def place_in_ranking(decided: Decided) -> bool:
    """ "The rank of one store" and "ranked 4 to 6" ask for places, which a plan does not number."""
    scene, plan = decided.scene, decided.plan
    words = scene.spoken("word", "ranking")
    numbered = any(
        scene.follows(word, each) and scene.close(word, each) for word in words for each in scene.spoken("number")
    )
    pinned = {scene.home(each) for each in plan.conditions if scene.names_rows(each) and hasattr(each, "value")}
    return (decided.shown <= pinned and not any(each.grain for each in plan.groups)) or (numbered and not scene.korean)


@check("share")
def share_of_the_first(decided: Decided) -> bool:
    """ "The top store in each town and its share" may be of the town, or of all."""
    limit = decided.plan.limit
    return bool(limit and limit.within) and any(not each.part and not each.within for each in decided.all(Share))


@check("extreme")
def first_by_another_date(decided: Decided) -> bool:
    """ "The first film that Kim rented" goes by the renting, and "the first floor" by no date."""
    scene = decided.scene
    words = {each.end for each in scene.spoken("word", "extreme") if each.meaning.get("dimension") == "time"}
    dates = {scene.home(each.by) for each in decided.all(Order) if isinstance(each.by, Field)} if words else set()
    children = {scene.bindings.home(each.child) for each in decided.all(Has) if scene.home(each.parent) in dates}
    is_done = bool(scene.spoken("verb")) or "with" not in scene.said
    traits = (each for each in decided.parts if isinstance(each, Trait) and each.start in words)
    return (is_done and any(scene.meanings.changes(str(each)) for each in children)) or any(
        dates and scene.is_number(each) and not scene.is_time(each.field) and scene.home(each.field) not in dates
        for each in traits
    )


@check("alphabetical")
def not_by_letter(decided: Decided) -> bool:
    """ "The three youngest, alphabetically" are picked by one thing and sorted by another."""
    keys = (each.by for each in decided.plan.order)
    return not any(isinstance(each, Field) and decided.scene.type_of(each) in ("text", "rows") for each in keys)


@check("common")
def popular_with_whom(decided: Decided) -> bool:
    """The genre that is "most popular among seniors" has most of their orders, not the most books."""
    counted = {each.by.term for each in decided.plan.order if isinstance(each.by, Count)}
    return any(each.parent.term in counted - decided.named for each in decided.child_tests)


@check("many")
def counts_them_all(decided: Decided) -> bool:
    """In "the store that sold the most tea", the tea is what is counted. It does not just pick the stores."""
    scene, plan = decided.scene, decided.plan
    counted = {home for each in plan.order if not isinstance(each.by, Field) for home in scene.meanings.homes(each.by)}
    tests = (each for each in plan.conditions if isinstance(each, Has) and each.conditions and not each.thresholds)
    return "among" not in scene.said and any(
        each.child in counted and each.conditions[0] not in plan.conditions for each in tests
    )
