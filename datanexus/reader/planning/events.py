"""Measures and superlatives that only ask whether something happened."""

from collections.abc import Sequence

from datanexus.ontology.plan import Aggregate, AllOf, Compare, Count, Has, Not, Period, Plan, Within
from datanexus.reader.doubts import Unreadable, Unsaid
from datanexus.reader.parts import Bound, Figure, Filter, Part, Rank, Test, Thing, When, Word
from datanexus.reader.planning.outline import Outline


def figure_as_event(outline: Outline) -> None:
    """ "Products with no sales" and "how many stores had sales" ask about rows, not for the sales."""
    scene = outline.scene
    counts = [each for each in outline.figures if isinstance(each.measure, Count)]
    if not (counts or outline.named_things or outline.has(Filter) or outline.figures[1:]):
        return
    for figure in outline.figures:
        if figure in counts or not scene.meanings.is_additive(figure.measure):
            continue
        marks = scene.marks(figure)
        subjects: Sequence[Part] = counts or (
            outline.named_things if outline.words("share") and not outline.has(Rank) else []
        )
        describes = bool(subjects) and (subjects[0].start > figure.start) == scene.korean
        if {"with", "any"} <= marks and len(outline.figures) > 1 and not counts:
            raise Unreadable("a measure of the rows that have another")
        is_bare = (
            marks & {"with", "total", "article"} == {"with"} and len(outline.parts) == 2 and "request" not in scene.said
        )
        describes = describes or {"have", "any"} <= marks or is_bare
        had = (
            describes
            and marks & {"have", "link", "does"}
            and not marks & {"and", "their"}
            and not {"topic", "does"} <= marks
        )
        if had or (outline.is_negated(figure) and not _follows_a_denied_value(figure, outline)):
            outline.swap(figure, Bound(figure.measure, (("<>", 0),)))
    had_too = (
        each for each in outline.figures if each not in counts and ("have" in scene.marks(each) or outline.words("but"))
    )
    if outline.words("not") and outline.has(Bound) and any(had_too):
        raise Unreadable("some of one measure, but none of another")


def _follows_a_denied_value(figure: Figure, outline: Outline) -> bool:
    """In "without Seoul, what are the sales" it is Seoul that is left out."""
    words, values = outline.words("not"), outline.all(Filter)
    between = any(word.start < each.start < figure.start for word in words for each in values)
    return between and "article" in outline.scene.before(figure)


def first_time(outline: Outline) -> None:
    """ "Customers who first ordered in 2025" have an order then, and none before."""
    scene = outline.scene
    marks = [each for each in outline.parts if isinstance(each, Rank | Word) and "first_time" in each.tags]
    whens = [each for each in outline.all(When) if len(each.periods) == 1 and each.periods[0].period.start]
    child = _done_first(marks[0], outline) if len(marks) == len(whens) == 1 and not outline.words("not") else None
    if child is None:
        return
    counted = [Thing(each.measure.term) for each in outline.figures if isinstance(each.measure, Count)]
    others = (each for each in (*counted, *outline.all(Thing)) if each.entity != child.entity)
    parents = [each for each in others if scene.leads(child.entity, each.entity)]
    if len(parents) != 1:
        return
    if outline.is_described(child) or not scene.reaches(parents[0].entity, *(f.condition for f in outline.all(Filter))):
        raise Unreadable("the first of some rows or of all")
    period, date = whens[0].periods[0].period, whens[0].field
    then, before = (
        Has(parents[0].field, child.entity, (*child.only, Within(each, date)))
        for each in (period, Period(None, period.start))
    )
    outline.drop(marks[0], child, whens[0])
    outline.add(Filter(AllOf((then, Not(before)))).at(child))


def _done_first(first: Rank | Word, outline: Outline) -> Thing | None:
    """ "First ordered", "their first order", 첫 주문을; but not "the first order", which is one row."""
    scene = outline.scene
    thing = next((each for each in outline.all(Thing) if each.start >= first.end), None)
    if thing is None or (isinstance(first, Rank) and first.count) or not scene.close(first, thing, "to", "filler"):
        return None
    return thing if thing.verbal or "their" in scene.before(first) or "object" in scene.after(thing) else None


def summed_child(outline: Outline) -> None:
    """ "Stores with over 100 units" have so many in all, where units add up and no single row of them is named.

    "Stores with a score under 3" may have one such review, or that mean.
    """
    scene, meanings = outline.scene, outline.scene.meanings
    counted = [meanings.counts(each.measure) for each in outline.figures]
    named = [*(each.entity for each in outline.all(Thing)), *filter(None, counted)]
    for value in outline.all(Filter) if named and all(counted) else ():
        match value.condition:
            case Compare(field, "<" | "<=" | ">" | ">=" as operator, int() | float() | Plan(conditions=()) as bound):
                is_childs = scene.type_of(field) == "number" and not any(scene.reaches(each, field) for each in named)
                if is_childs and meanings.is_summed(field.term):
                    test: Test = operator, "average" if isinstance(bound, Plan) else bound
                    outline.swap(value, Bound(Aggregate("sum", field), (test,)))
                elif (
                    is_childs
                    and meanings.usual_function(field.term) == "avg"
                    and meanings.changes(str(scene.home(field)))
                ):
                    raise Unsaid(value, "avg")
