"""The rows that are ranked, and how many of them are kept."""

from collections.abc import Sequence
from dataclasses import replace

from datanexus.ontology.plan import Field, IsNull, Limit, Measure, Not, OneOf, Order, Plan
from datanexus.reader.doubts import Unreadable
from datanexus.reader.parts import Figure, Filter, Group, Part, Rank, Sort, Thing, Trait, When
from datanexus.reader.planning.orders import extreme
from datanexus.reader.planning.outline import Outline
from datanexus.reader.scene import Scene

Noun = Thing | Trait


def choose_ranked(outline: Outline) -> None:
    """Where nothing is ranked, "the highest price" is itself the answer."""
    rank, scene = outline.rank, outline.scene
    if rank is None:
        return
    is_of_date = (
        isinstance(rank.by, Trait)
        and scene.is_time(rank.by.field)
        and (scene.type_of(rank.by.field) == "date" or " " not in scene.typed(rank.by))
    )
    if is_of_date and "many" in rank.tags and "dimension" not in rank.tags:
        raise Unreadable("the most of a date")
    asks_how_many = scene.korean and scene.tokens[-1] in scene.spoken("word", "count")
    if asks_how_many and not (rank.count or is_single(rank, scene)):
        raise Unreadable("how many are high, but not how high")
    if _is_a_column(outline, rank):
        outline.swap(rank, extreme(rank))
        outline.head = outline.head if isinstance(outline.head, Trait) else None
        return
    outline.ranked = _ranked_noun(outline, rank) or _ranked_group(outline, rank)
    if outline.ranked:
        return
    if not isinstance(rank.by, Trait):
        raise Unreadable("a ranking of nothing")
    asks_whose = any(scene.type_of(each.field) != "number" for each in outline.all(Trait))
    if not rank.tags or rank.place > 1 or rank.count or (asks_whose and not outline.has(Figure, Group)):
        outline.ranked = Thing(str(scene.home(rank.by.field))).at(rank)
        outline.add_head(outline.ranked)
    elif scene.korean and not is_single(rank, scene):
        raise Unreadable("high, but not the highest")
    else:
        outline.swap(rank, extreme(rank))
        outline.head = outline.head if isinstance(outline.head, Trait) else None


def _is_a_column(outline: Outline, rank: Rank) -> bool:
    """ "For each store, its name and its lowest price"."""
    scene, groups = outline.scene, [each for each in outline.all(Group) if each.each and each.start < rank.start]
    if not groups or not isinstance(rank.by, Trait) or rank.count or rank.place > 1 or "and" not in scene.before(rank):
        return False
    is_shared = (scene.reaches(str(scene.home(groups[0].field)), each.field) for each in outline.all(Trait))
    return (
        scene.type_of(groups[0].field) == "rows"
        and all(is_shared)
        and not any(scene.compound(rank, e) for e in outline.nouns)
    )


def _ranked_noun(outline: Outline, rank: Rank) -> Noun | None:
    scene = outline.scene
    nouns = [each for each in outline.nouns if not outline.is_pinned(each)]
    before = [each for each in nouns if each.start < rank.start]
    after = [each for each in nouns if each.start >= rank.end]
    found = (_in_korean if scene.korean else _in_english)(outline, rank, before, after)
    if not found:
        return None
    first = found[0]
    stands_for_owner = scene.korean or (isinstance(first, Trait) and scene.identifies(first.field))
    return first.owner if first.owner and stands_for_owner else first


def _in_korean(outline: Outline, rank: Rank, before: list[Noun], after: list[Noun]) -> list[Noun]:
    """The one that is asked for, else the first after the superlative, else the last before it."""
    is_of_values = isinstance(rank.by, Trait) and "function" in rank.tags
    return [*filter(outline.scene.is_asked, before + after)] or after or ([] if is_of_values else before[-1:])


def _in_english(outline: Outline, rank: Rank, before: list[Noun], after: list[Noun]) -> list[Noun]:
    """ "The top customers", "which customer", "the region of the store with the most", "the country with the most"."""
    scene, head = outline.scene, outline.head
    touching = [
        each
        for each in after[:1]
        if scene.between(rank, each) == {"dash", "link"}
        or (
            scene.close(rank, each, "plain", "filler")
            and not scene.between(rank, each) & {"of", "place", "among", "by", "link"}
        )
    ]
    things = [
        each for each in before[::-1] if isinstance(each, Thing) and (each is head or not outline.is_described(each))
    ]
    asked = [each for each in things if each is head and scene.before(each) & {"asking", "who"}]
    asked = [each for each in asked if "copula" not in scene.before(each)]
    found = [each for each in (*touching, *asked, *things, *before) if not scene.is_framing(each)]
    return found or (after if rank.count and after and rank.by and rank.by.start > after[0].start else [])


def _ranked_group(outline: Outline, rank: Rank) -> Group | None:
    """지역별 매출 상위 3개; 강남점과 잠실점 중 매출이 높은 곳."""
    listed = [each for each in outline.all(Filter) if each.choices]
    if (
        len(listed) == 1
        and isinstance(listed[0].condition, OneOf)
        and isinstance(rank.by, Figure)
        and not outline.has(Group)
    ):
        outline.add(Group(listed[0].condition.field).at(listed[0]))
    groups = outline.all(Group)
    if outline.nouns and any(each.each for each in groups):
        return None
    is_one = len(groups) == 1 or (groups and outline.scene.korean)
    return groups[-1] if is_one and (isinstance(rank.by, Figure) or rank.count) else None


def orders_of(outline: Outline) -> tuple[Order, ...]:
    """Korean sorts numbers from the highest, unless told otherwise."""
    scene, rank = outline.scene, outline.rank
    if rank:
        first = Order(_key(rank.by), rank.descending)
        for sort in outline.all(Sort):
            if sort.descending not in (None, rank.descending) or (sort.by and _key(sort.by) != first.by):
                raise Unreadable("ranked by one thing and sorted by another")
        return (first,)
    orders = []
    for sort in outline.all(Sort):
        by = _key(sort.by)
        usual = scene.korean and (not isinstance(by, Field) or scene.type_of(by) == "number")
        orders.append(Order(by, usual if sort.descending is None else sort.descending))
    return tuple(orders)


def _key(by: Part | None) -> Field | Measure:
    if isinstance(by, Figure):
        return by.measure
    if isinstance(by, Trait | Thing):
        return by.field
    raise Unreadable("a sorting by nothing")


def limited(plan: Plan, rank: Rank, field: Field, within: tuple[Field, ...], scene: Scene) -> Plan:
    """The second best is the best of those that are left when the best is taken out."""
    by = plan.order[0].by
    if isinstance(by, Field):
        plan = replace(plan, conditions=(*plan.conditions, Not(IsNull(by))))
    if rank.place > 1:
        if within or rank.count:
            raise Unreadable("a place within groups")
        better = replace(plan, groups=(field,), limit=Limit(rank.place - 1))
        plan = replace(plan, conditions=(*plan.conditions, Not(OneOf(field, better))))
    if not rank.count and not is_single(rank, scene):
        return replace(plan, order=(*map(Order, within), *plan.order))
    return replace(plan, limit=Limit(rank.count or 1, ties=rank.count in (None, 1), within=within))


def is_single(rank: Rank, scene: Scene) -> bool:
    """ "Top customers" are all of them, best first; "the top customer" is whoever ties for first."""
    if scene.korean:
        of_two = any(isinstance(e, Filter) and len(e.choices) == 2 for e in scene.aside)
        return (
            "open_ended" not in rank.tags or "most" in scene.said or rank.place > 1 or (of_two and not scene.all(Thing))
        )
    noun = next((each for each in scene.parts if isinstance(each, Thing | Trait)), None)
    is_open = "open_ended" in rank.tags or any(isinstance(each, Sort) for each in scene.parts)
    if "article" in scene.before(rank) and "place" in scene.before(rank) and isinstance(rank.by, Trait):
        return True  # "On the top floor"
    return not (is_open and noun and scene.is_plural(noun))


def nest_rank(outline: Outline, shown: Sequence[Field]) -> None:
    """In "the products of the newest supplier", the ranking only picks the rows that the answer is about."""
    scene, rank, ranked = outline.scene, outline.rank, outline.ranked
    if not rank or not isinstance(ranked, Thing) or not isinstance(rank.by, Trait):
        return
    if not outline.figures and (scene.reaches(ranked.entity, *shown) or outline.has(Group)):
        return
    own = _conditions_of_the_ranking(outline, rank, ranked, rank.by.field)
    rows, order = Field(ranked.entity), Order(rank.by.field, rank.descending)
    inner = Plan(groups=(rows,), conditions=tuple(each.condition for each in own), order=(order,), entity=rows.term)
    picked = limited(inner, rank, rows, (), scene)
    if picked.limit is None:
        raise Unreadable("the top rows, but not how many")
    outline.drop(rank, *own)
    outline.ranked = None
    outline.add(Filter(OneOf(ranked.field, picked), ranked).at(rank))


def _conditions_of_the_ranking(outline: Outline, rank: Rank, ranked: Thing, by: Field) -> list[Filter]:
    scene, filters = outline.scene, outline.all(Filter)
    others = (each for each in outline.named_things if each.entity != ranked.entity and each is not outline.head)
    has_parent = any(scene.reaches(ranked.entity, each.field) and not outline.is_pinned(each) for each in others)
    if has_parent or (scene.is_plural(ranked) and not rank.count):
        raise Unreadable("the first of all, or of each")
    if not scene.reaches(ranked.entity, by):
        raise Unreadable("ranked by an attribute of its children")
    all_own = all(scene.home(each.condition) and scene.reaches(ranked.entity, each.condition) for each in filters)
    if not all_own or outline.words("not") or (outline.has(When) and scene.type_of(by) == "date"):
        raise Unreadable("a condition on the ranking or on the answer")
    return filters
