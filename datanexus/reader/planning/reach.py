"""Wordings in which an operator reaches further than a plan would take it."""

from datanexus.reader.doubts import Unreadable
from datanexus.reader.parts import Thing
from datanexus.reader.planning.outline import Outline


def negation(outline: Outline) -> None:
    """A도 B도 없는 denies both, and A만 있고 B는 없는 only the second."""
    scene = outline.scene
    for word in scene.spoken("word", "not") if scene.korean else ():
        earlier = [scene.after(each) for each in scene.tokens if each.end <= word.start]
        things = [scene.after(each) for each in outline.all(Thing) if each.end < word.start]
        denies_both = sum("adding" in each for each in earlier) > 1 and any("adding" in each for each in things)
        if denies_both or any({"only", "have"} <= each for each in things):
            raise Unreadable("a negation beside another clause")


def plural_number(outline: Outline) -> None:
    """ "The 700s" and "the 2010s" are bands, whose last letter is no possessive."""
    scene = outline.scene
    for each in (
        (*scene.spoken("number"), *scene.spoken("period")) if "owning" in scene.said and not scene.korean else ()
    ):
        if "owning" in scene.after(each) and (each.kind == "number" or not scene.text.gap(each.end)):
            raise Unreadable("a band of numbers")


def nested_negation(outline: Outline) -> None:
    """In "members with an order with no lines", it is the order that has none."""
    scene, things = outline.scene, outline.named_things
    for word in () if scene.korean else outline.words("not"):
        inner = next((each for each in things[1:] if scene.follows(each, word)), None)
        later = next((each for each in outline.all(Thing) if each.start >= word.end), None)
        is_its_clause = inner and scene.between(inner, word) & {"relative", "and", "comma"} in ({"relative"}, set())
        if (
            inner
            and later
            and is_its_clause
            and scene.leads(later.entity, inner.entity)
            and scene.leads(inner.entity, things[0].entity)
            and inner.entity != things[0].entity
        ):
            raise Unreadable("none for the rows, or for one of their children")
