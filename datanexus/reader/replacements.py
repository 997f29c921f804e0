"""What a part of a follow-up takes the place of in the question before it."""

from collections.abc import Sequence

from datanexus.compiler.fields import fields_in
from datanexus.language.text import Spanning
from datanexus.ontology.plan import Not
from datanexus.reader.decided import Decided
from datanexus.reader.parts import Figure, Filter, Group, Part, Range, Thing, Trait, When, Word, nouns_in
from datanexus.reader.scene import Scene
from datanexus.reader.tokens import Token
from datanexus.reader.vocabulary import Sense


def replaces(scene: Scene) -> bool:
    return "replacing" in scene.said or bool(scene.spoken("word", "swap", "instead", "instead_after"))


def replaced_by(part: Part, earlier: Decided, scene: Scene) -> Sequence[Spanning]:
    old = earlier.parts
    if isinstance(part, Filter):
        if isinstance(part.condition, Not):
            return [each for each in old if isinstance(each, Filter) and each.condition == part.condition.condition]
        return _alike(part, earlier, scene) or _displaced(part, earlier, scene)
    if isinstance(part, When):
        return _inside([each for each in old if isinstance(each, When)][:1], earlier.scene.spoken("period"))
    if isinstance(part, Range) and scene.tokens == scene.spoken("number")[:1]:
        return [each for each in earlier.scene.spoken("number") if each.meaning.unit == scene.tokens[0].meaning.unit]
    if isinstance(part, Group):
        return _groups(part, earlier, scene)
    if scene.is_number(part):
        numbers = [each for each in nouns_in(old) if scene.is_number(each)]
        return [each for each in numbers if isinstance(each, Figure)] or numbers
    is_instead = "topic" in scene.after(part) or replaces(scene)
    if isinstance(part, Thing) or (isinstance(part, Trait) and is_instead and earlier.plan.measures):
        things = [each for each in old if isinstance(each, Thing) and not each.verbal]
        groups = [each for each in old if isinstance(each, Group) and not each.field.grain]
        grouped = _inside(groups, earlier.scene.spoken("term"))
        return things if len(things) == 1 else grouped if len(grouped) == 1 else []
    return [each for each in old if type(each) is type(part) and not isinstance(each, Word | Trait)]


def _inside(parts: Sequence[Part], tokens: Sequence[Token]) -> list[Token]:
    return [token for token in tokens if any(each.start <= token.start < each.end for each in parts)]


def _groups(new: Group, earlier: Decided, scene: Scene) -> list[Group]:
    """A unit of time replaces a unit of time, and any other group another, unless the follow-up says otherwise."""
    groups = [each for each in earlier.parts if isinstance(each, Group)]
    alike = [each for each in groups if bool(each.field.grain) == bool(new.field.grain)]
    if replaces(scene):
        return alike or groups
    return [] if "adding" in scene.said and not new.field.grain else alike


def _senses(earlier: Decided) -> list[tuple[Token, Sense]]:
    return [(token, sense) for token, sense in zip(earlier.scene.tokens, earlier.choice, strict=True) if sense]


def _alike(new: Filter, earlier: Decided, scene: Scene) -> list[Spanning]:
    """The earlier values and segments on the same columns; or the whole of an earlier condition on a number."""
    fields = [*fields_in([new.condition])]
    terms = [sense.term for each in _inside([new], scene.spoken("term")) for sense in each.meaning]
    columns = scene.meanings.columns(*terms, *(each.term for each in fields))
    picks = (
        (token, sense) for token, sense in _senses(earlier) if sense.values or sense.term in scene.bindings.segments
    )
    values = [token for token, sense in picks if scene.meanings.columns(sense.term) & columns]
    filters = [each for each in earlier.parts if isinstance(each, Filter)]
    if values:
        excluded = [each for each in filters if isinstance(each.condition, Not)]
        return [next((each for each in excluded if _inside([each], [token])), None) or token for token in values]
    numbers = {each.term for each in fields if scene.type_of(each) == "number"}
    return [each for each in filters if numbers & {field.term for field in fields_in([each.condition])}]


def _displaced(new: Filter, earlier: Decided, scene: Scene) -> list[Token]:
    """After one store, "and Seoul?" means all of Seoul; after a category, a product stands for itself."""
    home, meanings = scene.home(new.condition), scene.meanings
    if home is None or scene.said & {"only", "among", "again"}:
        return []

    def is_displaced(attribute: str) -> bool:
        theirs = scene.bindings.entity_of[attribute]
        is_coarser = scene.names_rows(new.condition) and scene.leads(home, theirs) and not meanings.is_person(theirs)
        return is_coarser or (meanings.identifies(attribute) and scene.leads(theirs, home))

    return [token for token, sense in _senses(earlier) if sense.values and is_displaced(sense.term)]
