"""Text that an attribute holds in part, or does not hold at all."""

from dataclasses import replace
from typing import Literal, cast

from datanexus.ontology.plan import Field, Matches
from datanexus.reader.doubts import Absent
from datanexus.reader.parts import Filter, Quote, Thing, Trait, Verb, Word
from datanexus.reader.rules import Made, in_order, rule
from datanexus.reader.scene import Scene

_NO_ATTRIBUTE = Field("")


@rule("match quote|filter", mirrored="quote|filter match_after")
def text_to_match(scene: Scene, word: Word, text: Quote | Filter) -> Made:
    """ "Starting with 'A'" waits for its attribute. "Orders containing tea" have it as a row, not as text."""
    where = cast("Literal['anywhere', 'start', 'end']", word.tags.get("match") or word.tags["match_after"])
    if scene.apart(word, text):
        return None
    if isinstance(text, Quote):
        return Filter(Matches(_NO_ATTRIBUTE, text.text, where))
    is_text = where != "anywhere" or isinstance(scene.neighbour(in_order(word, text)[0], -1), Trait | Word)
    return (
        Filter(Matches(_NO_ATTRIBUTE, scene.typed(text), where)) if is_text and not (text.noun or text.joint) else None
    )


@rule("match filter")
def match_said_twice(scene: Scene, word: Word, value: Filter) -> Made:
    """ "Contains the word 'mini'"."""
    return value if isinstance(value.condition, Matches) and value.condition.field == _NO_ATTRIBUTE else None


@rule("trait|thing filter", mirrored="filter trait")
def matched_text(scene: Scene, noun: Trait | Thing, value: Filter) -> Made:
    """With no attribute named, it is the thing's name that is matched."""
    condition, later = value.condition, scene.neighbour(value, 1)
    if not isinstance(condition, Matches) or condition.field != _NO_ATTRIBUTE or scene.apart(noun, value):
        return None
    if isinstance(noun, Trait):
        return Filter(replace(condition, field=noun.field), noun.owner) if scene.type_of(noun.field) == "text" else None
    name = scene.bindings.entities[noun.entity].name
    if name is None or (isinstance(later, Trait) and "place" in scene.before(later)):
        return None
    return Filter(replace(condition, field=Field(name, noun.route)), noun)


@rule("quote trait")
def text_in_trait(scene: Scene, quote: Quote, trait: Trait) -> Made:
    """ "With 'mini' in the name"."""
    is_inside = "have" in scene.before(quote) and "place" in scene.between(quote, trait)
    fits = scene.type_of(trait.field) == "text" and not isinstance(scene.neighbour(quote, -1), Verb | Trait)
    return Filter(Matches(trait.field, quote.text), trait.owner) if is_inside and fits else None


@rule("trait|thing quote", "trait not|except quote", mirrored="quote trait|thing")
def absent_value(scene: Scene, noun: Trait | Thing, *rest: Word | Quote) -> Made:
    """Text that is given as an attribute's value, and is none."""
    name = noun.field.term if isinstance(noun, Trait) else scene.bindings.entities[noun.entity].name
    allowed = ("naming",) if isinstance(noun, Thing) else ("naming", "copula", "subject", "of")
    if name and name in scene.bindings.attributes and (len(rest) > 1 or scene.close(noun, rest[-1], *allowed)):
        raise Absent(rest[-1], name)
    return None
