"""A plan that lists rows, or the distinct values of attributes."""

from collections.abc import Sequence

from datanexus.ontology.plan import PERIOD, AllOf, Compare, Condition, Field, Has, IsNull, Not, OneOf, Plan
from datanexus.reader.doubts import Unreadable
from datanexus.reader.links import link
from datanexus.reader.parts import Filter, Group, Rank, Thing, Trait, When
from datanexus.reader.planning.outline import Outline
from datanexus.reader.planning.rankings import limited, nest_rank, orders_of
from datanexus.reader.planning.restrictions import restricted
from datanexus.reader.scene import Scene


def listing(outline: Outline) -> Plan:
    scene, fields = outline.scene, _fields(outline)
    nest_rank(outline, fields)
    rank, orders = outline.rank, orders_of(outline)
    keys = [each.by for each in orders if isinstance(each.by, Field)]
    rows = _rows(outline, [*fields, *keys])
    conditions = restricted(outline, [rows], outline.restrictions, [rows])
    _refuse_sets(outline, rows, fields, conditions)
    if "details" in scene.said and fields == [Field(rows)]:
        fields = [Field(name) for name, each in scene.bindings.entities[rows].attributes.items() if not each.personal]
    elif not rank:
        _refuse_echo(rows, fields, conditions, scene)
    distinct = not rank and {*keys} <= {*fields} and _is_distinct(outline, rows, fields, is_sorted=bool(keys))
    shown = dict.fromkeys(fields if distinct else _with_names(rows, [*fields, *keys], scene))
    plan = Plan(groups=tuple(shown), conditions=tuple(conditions), order=orders, entity=rows, distinct=distinct)
    within = tuple(each.field for each in outline.all(Group) if each.field.term != rows)
    return limited(plan, rank, Field(rows), within, scene) if rank else plan


def _fields(outline: Outline) -> list[Field]:
    scene, opening = outline.scene, outline.scene.before(outline.scene.tokens[0])
    if "how" in opening:
        raise Unreadable("how, which no list answers")
    outline.shown += [each for each in outline.named_things if _is_listed_beside(each, outline)]
    nouns = (each for each in outline.parts if isinstance(each, Thing | Trait | Group))
    fields = [each.field for each in nouns if not isinstance(each, Thing) or each in (outline.head, *outline.shown)]
    # In "that have a phone and an email", the email is one more condition.
    stray = any({"any", "and"} <= scene.before(each) for each in outline.all(Trait)) and not scene.korean
    if not fields or stray or any(each.term == PERIOD for each in fields) or all(each.grain for each in fields):
        raise Unreadable("nothing to list")
    return fields


def _is_listed_beside(thing: Thing, outline: Outline) -> bool:
    """ "Stores and their regions"."""
    scene, marks = outline.scene, outline.scene.marks(thing)
    if thing is outline.head or outline.is_negated(thing) or outline.is_pinned(thing):
        return False
    joined = marks & {"their", "all"} == {"their"} or marks & {"and", "link", "of", "place", "aux", "any"} == {"and"}
    if joined and not outline.is_described(thing):
        return True
    if not scene.korean:
        return "and" in scene.after(thing) and scene.is_asked(thing)
    earlier = [each for each in outline.parts if each.end <= thing.start]
    return "and" in scene.before(thing) and any(isinstance(each, Thing | Trait) for each in earlier[-1:])


def _rows(outline: Outline, fields: Sequence[Field]) -> str:
    """The entity that has one row for each row of the answer."""
    scene, routes = outline.scene, outline.scene.routes(fields)
    nouns = (each for each in outline.parts if isinstance(each, Thing | Trait | Group))
    candidates = [
        *([outline.ranked.entity] if isinstance(outline.ranked, Thing) else []),
        *(each.owner.entity for each in nouns if each.owner),
        *(scene.bindings.roles[via[0]].child for _, via in routes if via and via[0] in scene.bindings.roles),
        *([] if outline.words("not") or outline.has(Rank) else outline.pinned_entities()),
        *(home for home, _ in routes),
        *(each.entity for each in outline.all(Thing)),
    ]
    rows = next((each for each in candidates if scene.reaches(each, *fields)), None)
    if rows := rows or link([home for home, _ in routes], scene):
        return rows
    raise Unreadable("attributes of things that are not related")


def _refuse_sets(outline: Outline, rows: str, fields: Sequence[Field], conditions: Sequence[Condition]) -> None:
    """ "Cities with both A and B" and "types with no orders" are about all the rows of a value, not about each."""
    scene, head = outline.scene, outline.head
    listed = [each for each in outline.all(Filter) if each.choices and each.condition in conditions]
    of_children = any(isinstance(each, Has | Not | AllOf) for each in conditions)
    if "both" in scene.said and not scene.korean and (listed or not of_children):
        raise Unreadable("both, of one row")
    by_value = isinstance(head, Trait) and not scene.identifies(head.field)
    if by_value and any(each.joint == "and" and not scene.names_rows(each.condition) for each in listed[:1]):
        raise Unreadable("both, or either")
    if by_value and any(each.entity == rows and outline.is_negated(each) for each in outline.named_things):
        raise Unreadable("none for a row, or none for a value")
    rank = outline.rank
    if (
        rank
        and rank.tags.get("dimension") == "time"
        and outline.has(When)
        and isinstance(head, Thing)
        and head.entity != rows
    ):
        raise Unreadable("the last of all, or of each")
    denied = any(isinstance(each, Not) and isinstance(each.condition, Has) for each in conditions)
    named = any(_shows_rows(rows, each, scene) for each in fields) or any(e.entity == rows for e in outline.all(Thing))
    unpaired = scene.bindings.entities[rows].bridge and any(isinstance(each, IsNull) for each in conditions)
    if (denied and not named) or unpaired:
        raise Unreadable("none for a row, or none for a value")


def _refuse_echo(rows: str, fields: Sequence[Field], conditions: Sequence[Condition], scene: Scene) -> None:
    """A list that could only repeat the name that was typed is not what was asked."""
    picks = [each for each in conditions if isinstance(each, Compare | OneOf) and scene.names_rows(each)]
    if any(isinstance(each, OneOf) and isinstance(each.values, Plan) for each in picks):
        return
    named = [each.field for each in picks if scene.routes([each]) == [(rows, ())]]
    if named and all(each in (*named, Field(rows)) for each in fields):
        raise Unreadable("a list of what the question names")


def _is_distinct(outline: Outline, rows: str, fields: Sequence[Field], *, is_sorted: bool) -> bool:
    scene = outline.scene
    if any(_shows_rows(rows, each, scene) for each in fields):
        return False
    if "distinct" in scene.said:
        return True
    if rows in outline.pinned_entities():
        return False
    named = any(each.entity == rows for each in outline.all(Thing)) or any(each.owner for each in outline.all(Trait))
    return not named or (len(fields) == 1 and not is_sorted and scene.type_of(fields[0]) in ("text", "rows"))


def _shows_rows(rows: str, field: Field, scene: Scene) -> bool:
    return scene.routes([field]) == [(rows, ())] and scene.identifies(field)


def _with_names(rows: str, fields: list[Field], scene: Scene) -> list[Field]:
    """Values are shown beside the name of the row that they belong to."""
    entity = scene.bindings.entities[rows]
    if Field(rows) in fields and entity.name:
        return [each for each in fields if each != Field(entity.name)]
    if any(_shows_rows(rows, each, scene) for each in fields) or not (entity.name or len(entity.key) == 1):
        return fields
    return [Field(rows), *fields]
