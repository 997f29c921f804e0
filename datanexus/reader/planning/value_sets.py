"""Questions about a value, such as a region or a type, and all the rows that hold it."""

from datanexus.compiler.fields import fields_in
from datanexus.ontology.plan import Aggregate, AllOf, Condition, Field, IsNull, Not, OneOf, Plan
from datanexus.reader.doubts import Unreadable
from datanexus.reader.parts import Filter, Part, Rank, Thing, Trait, When
from datanexus.reader.planning.clauses import clauses, fields_of
from datanexus.reader.planning.outline import Outline, Restriction
from datanexus.reader.planning.restrictions import restricted


def of_all_its_rows(outline: Outline) -> None:
    """ "Genres with no book over $50" have none at all; "with both A and B" have a row of each."""
    scene, field = outline.scene, _asked_value(outline)
    if field is None:
        return
    items = [each for each in outline.restrictions if field not in fields_in(fields_of(each))]
    if any("only" in scene.marks(each) and scene.said & {"have", "link"} for each in items):
        raise Unreadable("only, of all the rows of a value")
    if outline.words("not"):
        _with_none(outline, field, items)
    elif both := next((each for each in items if isinstance(each, Filter) and each.joint == "both"), None):
        others = [each for each in items if each is not both]
        held = (_held_by(outline, field, [Filter(each).at(both), *others]) for each in both.choices)
        outline.drop(*items)
        outline.add(Filter(AllOf(tuple(held))).at(both))


def _asked_value(outline: Outline) -> Field | None:
    """The attribute that is listed or counted, unless it is said to be of some rows: "the genres of books that"."""
    scene, head = outline.scene, outline.head
    match [each.measure for each in outline.figures]:
        case [Aggregate("count_distinct", field)] if not outline.has(Trait):
            asked: Part = outline.figures[0]
        case [] if isinstance(head, Trait) and outline.all(Trait) == [head]:
            field, asked = head.field, head
        case _:
            return None
    if scene.type_of(field) != "text" or scene.identifies(field) or outline.has(Rank):
        return None
    return None if any(_owns(each, asked, outline) for each in outline.named_things) else field


def _owns(thing: Thing, asked: Part, outline: Outline) -> bool:
    scene = outline.scene
    if scene.korean:
        return thing.start < asked.start and scene.close(thing, asked, "owning")
    return thing.start < asked.start or (
        bool(scene.before(thing) & {"of", "among", "aux", "from"}) and not outline.is_negated(thing)
    )


def _with_none(outline: Outline, field: Field, items: list[Restriction]) -> None:
    found = clauses(items, [str(outline.scene.home(field))], outline.scene) if len(items) > 1 else []
    if not any(each.negated for each in found):
        return
    if any(isinstance(item, When) for each in found if not each.negated for item in each.items):
        raise Unreadable("a period for the values, or for the rows that they lack")
    outline.drop(*outline.words("not"))
    for clause in (each for each in found if each.negated):
        none = Not(_held_by(outline, field, clause.items))
        outline.drop(*clause.items)
        outline.add(Filter(AllOf((none, Not(IsNull(field))))).at(*clause.items))


def _held_by(outline: Outline, field: Field, items: list[Restriction]) -> Condition:
    rows = str(outline.scene.home(field))
    conditions = restricted(outline, [rows], items, [rows])
    if not conditions:
        raise Unreadable("a value with none of the rows that hold it")
    return OneOf(field, Plan(groups=(field,), conditions=tuple(conditions), entity=rows, distinct=True))
