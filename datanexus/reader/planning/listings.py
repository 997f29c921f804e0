"""A plan that lists rows, or the distinct values of attributes."""

from collections.abc import Sequence
from dataclasses import replace

from datanexus.ontology.plan import (
    PERIOD,
    Compare,
    Condition,
    Field,
    Has,
    IsNull,
    Limit,
    Measure,
    Not,
    OneOf,
    Order,
    Plan,
)
from datanexus.reader.doubts import Unreadable
from datanexus.reader.links import link
from datanexus.reader.parts import Figure, Filter, Group, Part, Rank, Sort, Thing, Trait, When
from datanexus.reader.planning.outline import Outline, Restriction
from datanexus.reader.planning.restrictions import conditions_of
from datanexus.reader.planning.subjects import is_asked, is_negated, is_pinned
from datanexus.reader.scene import Scene


def listing(outline: Outline, scene: Scene) -> Plan:
    head = outline.head
    opening = scene.before(scene.tokens[0])
    if not scene.korean and (
        "how" in opening or ("link" in opening and not opening & {"who", "request", "aux"} and "asking" in opening)
    ):
        raise Unreadable("a question that no list answers")
    show_beside(outline, scene)
    parts = [each for each in outline.parts if isinstance(each, Trait | Group) or each is head or each in outline.shown]
    fields = [each.field for each in parts if isinstance(each, Thing | Trait | Group)]
    stray = [
        each
        for each in outline.all(Trait)
        if each.field.term == PERIOD or (not scene.korean and {"any", "and"} <= scene.before(each))
    ]
    if not fields or stray or any(field.term == PERIOD for field in fields):
        raise Unreadable("nothing to list")
    nest_rank(outline, scene, fields)
    rank = outline.rank
    orders = orders_of(outline, scene, rank)
    keys = [each.by for each in orders if isinstance(each.by, Field)]
    rows = _rows(outline, scene, [*fields, *keys], ranked=rank is not None)
    conditions = restricted(outline, scene, [rows], outline.restrictions, named=[rows])
    _refuse_both(outline, scene, conditions)
    fields = _more_than_given(fields, rows, conditions, outline, scene)
    distinct = not rank and _is_distinct(outline, scene, rows, fields, keys)
    if not distinct:
        fields = _with_names(rows, [*fields, *keys], scene)
    plan = Plan(
        groups=tuple(dict.fromkeys(fields)), conditions=tuple(conditions), order=orders, entity=rows, distinct=distinct
    )
    within = tuple(each.field for each in outline.all(Group) if each.field.term != rows)
    return limited(plan, rank, Field(rows), within, scene) if rank else plan


def show_beside(outline: Outline, scene: Scene) -> None:
    """ "Teachers and their courses": a thing that is listed with another is shown too."""
    for thing in outline.all(Thing):
        if (
            thing.verbal
            or thing is outline.head
            or is_negated(outline, scene, thing)
            or is_pinned(outline, scene, thing)
        ):
            continue
        marks = scene.marks(thing)
        joined = ("and" in marks and not marks & {"link", "of", "place", "aux"}) or "their" in marks
        leads = not scene.korean and "and" in scene.after(thing) and is_asked(scene, thing)
        if (
            (joined and not _is_described(outline, thing))
            or leads
            or (
                scene.korean
                and "and" in scene.before(thing)
                and outline.head is not thing
                and _follows_noun(outline, thing)
            )
        ):
            outline.shown.append(thing)


def _is_described(outline: Outline, thing: Thing) -> bool:
    return any(each.noun is thing for each in outline.all(Filter))


def _follows_noun(outline: Outline, thing: Thing) -> bool:
    earlier = [each for each in outline.parts if each.end <= thing.start]
    return bool(earlier) and isinstance(earlier[-1], Thing | Trait)


def _rows(outline: Outline, scene: Scene, fields: Sequence[Field], *, ranked: bool) -> str:
    """The entity that has one row for each row of the answer."""
    homes = [home for home, _ in scene.routes(fields)]
    owners = [each.owner for each in outline.parts if isinstance(each, Thing | Trait | Group) and each.owner]
    pinned = [scene.home(each.condition) for each in outline.all(Filter) if scene.names_rows(each.condition)]
    roles = [
        scene.bindings.roles[via[0]].child for _, via in scene.routes(fields) if via and via[0] in scene.bindings.roles
    ]
    first = [outline.ranked.entity] if ranked and isinstance(outline.ranked, Thing) else []
    looked_up = pinned if not outline.words("not") and not outline.all(Rank) else []
    things = [each.entity for each in outline.all(Thing)]
    for entity in (*first, *(each.entity for each in owners), *roles, *looked_up, *homes, *things):
        if entity and scene.reaches(entity, *fields):
            return entity
    if tie := link(homes, scene):
        return tie
    raise Unreadable("attributes of things that are not related")


def restricted(
    outline: Outline, scene: Scene, roots: Sequence[str], items: Sequence[Restriction], named: Sequence[str]
) -> list[Condition]:
    things = [*outline.all(Thing), *(Thing(each) for each in named)]
    stops = [
        each.end - 1 if scene.korean else each.start
        for each in outline.parts
        if isinstance(each, Figure | Rank | Group | Sort)
    ]
    conditions = conditions_of(roots, things, items, stops, scene)
    return conditions


def _refuse_both(outline: Outline, scene: Scene, conditions: Sequence[Condition]) -> None:
    """ "Cities with both A and B" compares sets of rows, which a filter on each row cannot."""
    own = [each for each in outline.all(Filter) if each.condition in conditions and each.choices]
    by_value = isinstance(outline.head, Trait) and not scene.names_rows(own[0].condition) if own else False
    if (
        "both" in scene.said
        and not scene.korean
        and (own or not any(type(each).__name__ in ("Has", "Not") for each in conditions))
    ):
        raise Unreadable("both, of one row")
    if by_value and own[0].joint == "and" and outline.head and not scene.meanings.identifies(outline.head.field.term):
        raise Unreadable("both, or either")


def _is_distinct(outline: Outline, scene: Scene, rows: str, fields: Sequence[Field], keys: Sequence[Field]) -> bool:
    if not {*keys} <= {*fields}:
        return False
    if any(_shows_rows(rows, each, scene) for each in fields) or any(
        each.field.term == rows for each in outline.all(Group)
    ):
        return False
    if "distinct" in scene.said:
        return True
    if any(scene.names_rows(each.condition) and scene.home(each.condition) == rows for each in outline.all(Filter)):
        return False
    named = any(each.entity == rows for each in outline.all(Thing)) or any(each.owner for each in outline.all(Trait))
    return not named or (len(fields) == 1 and not keys and scene.type_of(fields[0]) in ("text", "rows"))


def _shows_rows(rows: str, field: Field, scene: Scene) -> bool:
    own = scene.home(field) == rows and not field.via and field.term not in scene.bindings.roles
    return own and (field.term == rows or scene.meanings.identifies(field.term))


def _with_names(rows: str, fields: list[Field], scene: Scene) -> list[Field]:
    """Values are shown beside the name of the row that they belong to."""
    entity = scene.bindings.entities[rows]
    if Field(rows) in fields and entity.name:
        return [each for each in fields if each != Field(entity.name)]
    if any(_shows_rows(rows, each, scene) for each in fields) or not (entity.name or len(entity.key) == 1):
        return fields
    return [Field(rows), *fields]


def orders_of(outline: Outline, scene: Scene, rank: Rank | None) -> tuple[Order, ...]:
    orders = [Order(_key(rank.by), rank.descending)] if rank else []
    for sort in outline.all(Sort):
        if sort.by is None and rank and sort.descending in (None, rank.descending):
            continue
        by = _key(sort.by)
        usual = scene.korean and (not isinstance(by, Field) or scene.type_of(by) == "number")
        order = Order(by, usual if sort.descending is None else sort.descending)
        if (rank and order.by != orders[0].by) or (rank and sort.descending not in (None, rank.descending)):
            raise Unreadable("ranked by one thing and sorted by another")
        orders += [] if rank else [order]
    return tuple(orders)


def _key(by: Part | None) -> Field | Measure:
    if isinstance(by, Figure):
        return by.measure
    if isinstance(by, Trait | Thing):
        return by.field
    raise Unreadable("a sorting by nothing")


def limited(plan: Plan, rank: Rank, field: Field, within: tuple[Field, ...], scene: Scene) -> Plan:
    """ "Top customers" are all of them, best first; "the top customer" is whoever ties for first."""
    by = plan.order[0].by
    if isinstance(by, Field):
        plan = replace(plan, conditions=(*plan.conditions, Not(IsNull(by))))
    count = rank.count or (1 if is_single(rank, scene) else None)
    if rank.place > 1:
        if within or rank.count:
            raise Unreadable("a place within groups")
        better = replace(plan, groups=(field,), limit=Limit(rank.place - 1))
        plan = replace(plan, conditions=(*plan.conditions, Not(OneOf(field, better))))
    if count is None:
        return replace(plan, order=(*map(Order, within), *plan.order))
    return replace(plan, limit=Limit(count, ties=count == 1, within=within))


def is_single(rank: Rank, scene: Scene) -> bool:
    nouns = [each for each in scene.parts if isinstance(each, Thing | Trait)]
    plural = not scene.korean and any(scene.is_plural(each) for each in nouns[:1] if each.end > each.start)
    if scene.korean:
        return "open_ended" not in rank.tags or "most" in scene.said or rank.place > 1
    is_sorted = any(isinstance(each, Sort) for each in scene.parts)
    return not (plural and ("open_ended" in rank.tags or is_sorted))


def nest_rank(outline: Outline, scene: Scene, fields: Sequence[Field]) -> None:
    """ "The products of the top supplier": the ranking only picks the rows that the answer is about."""
    rank, ranked = outline.rank, outline.ranked
    if not rank or not isinstance(ranked, Thing) or not isinstance(rank.by, Trait):
        return
    if not outline.figures and (scene.reaches(ranked.entity, *fields) or (outline.all(Group) and not outline.figures)):
        return
    others = [
        each
        for each in outline.all(Thing)
        if each is not ranked and each is not outline.head and not is_pinned(outline, scene, each)
    ]
    if any(
        not each.verbal and scene.reaches(ranked.entity, each.field) and each.entity != ranked.entity for each in others
    ) or (scene.is_plural(ranked) and not rank.count):
        raise Unreadable("the first of all, or of each")
    if not scene.reaches(ranked.entity, rank.by.field):
        raise Unreadable("ranked by an attribute of its children")
    own = [
        each
        for each in outline.restrictions
        if isinstance(each, Filter) and scene.home(each.condition) and scene.reaches(ranked.entity, each.condition)
    ]
    if (
        outline.words("not")
        or len(outline.all(Filter)) > len(own)
        or (outline.all(When) and scene.type_of(rank.by.field) == "date")
    ):
        raise Unreadable("a condition on the ranking or on the answer")
    inner = Plan(
        groups=(Field(ranked.entity),),
        conditions=tuple(each.condition for each in own),
        order=(Order(rank.by.field, rank.descending),),
        entity=ranked.entity,
    )
    picked = limited(inner, rank, Field(ranked.entity), (), scene)
    if picked.limit is None:
        raise Unreadable("the top rows, but not how many")
    outline.drop(rank, *own)
    outline.ranked = None
    outline.add(Filter(OneOf(ranked.field, picked), ranked, start=rank.start, end=rank.end))


def _more_than_given(
    fields: list[Field], rows: str, conditions: Sequence[Condition], outline: Outline, scene: Scene
) -> list[Field]:
    """A list that could only repeat the name that was typed is not what was asked, unless its details are."""
    entity = scene.bindings.entities[rows]
    if "details" in scene.said and fields == [Field(rows)]:
        return [Field(each) for each in entity.attributes if not entity.attributes[each].personal]
    named = [
        each.field
        for each in conditions
        if isinstance(each, Compare | OneOf)
        and scene.names_rows(each)
        and scene.home(each) == rows
        and not each.field.via
    ]
    is_ranked = any(isinstance(each, OneOf) and isinstance(each.values, Plan) for each in conditions) or outline.rank
    if named and not is_ranked and all(each in named or each == Field(rows) for each in fields):
        raise Unreadable("a list of what the question names")
    denied = any(isinstance(each, Not) and isinstance(each.condition, Has) for each in conditions)
    of_values = not any(_shows_rows(rows, each, scene) for each in fields) and not any(
        each.entity == rows for each in outline.all(Thing)
    )
    if (denied and of_values) or (entity.bridge and any(isinstance(each, IsNull) for each in conditions)):
        raise Unreadable("none for a row, or none for a value")
    if any(isinstance(each, Not) and each.condition in conditions for each in conditions):
        raise Unreadable("with and without the same")
    return fields
