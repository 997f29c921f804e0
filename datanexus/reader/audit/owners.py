"""Attributes that the named rows lack, and that a plan would borrow from other rows."""

from itertools import pairwise

from datanexus.compiler.fields import fields_in
from datanexus.language.text import key
from datanexus.reader.audit.check import check
from datanexus.reader.decided import Decided
from datanexus.reader.doubts import Misplaced
from datanexus.reader.parts import Filter, Group, Part, Thing, Trait
from datanexus.reader.scene import Scene


@check()
def place_of_another(decided: Decided) -> bool:
    """ "Guests from Jeju" live there. They are not those who stayed at a hotel there."""
    scene = decided.scene
    is_linked = scene.spoken("verb") or scene.said & {"link", "with"} or scene.spoken("word", "not")
    if not decided.child_tests or (is_linked and ("resides" not in scene.said or len(decided.things) > 1)):
        return False
    inner = (each for has in decided.child_tests for each in fields_in(has.conditions))
    places = {
        each.term
        for each in inner
        if each.term in scene.bindings.attributes and scene.meanings.says(each.term, "dimension", "place")
    }
    values = (each for each in decided.parts if isinstance(each, Filter) and not each.noun)
    if any(field.term in places for each in values for field in fields_in([each.condition])):
        raise Misplaced("the place of other rows")
    return False


@check()
def trait_of_another(decided: Decided) -> bool:
    """A store that has no phone number is not answered with those of its customers."""
    scene, named = decided.scene, {each.entity for each in decided.things}
    for trait, noun in pairwise(decided.parts[::-1] if scene.korean else decided.parts):
        if not isinstance(trait, Trait) or trait.owner:
            continue
        home, owner = scene.home(trait.field), _owner(trait, noun, scene)
        if not home or not owner or home in named or scene.leads(owner, home) or scene.leads(home, owner):
            continue
        if not any(key(" ".join(words)) in key(scene.typed(trait)) for words in scene.meanings.labels(home)):
            return True
    return False


def _owner(trait: Trait, noun: Part, scene: Scene) -> str | None:
    """The entity that the attribute is said to be of."""
    gap = scene.between(trait, noun) & {"of", "link", "and"}
    if not (scene.close(trait, noun, "owning") if scene.korean else gap == {"of"}):
        return None
    if isinstance(noun, Filter):
        return scene.home(noun.condition) if scene.names_rows(noun.condition) else None
    return scene.home(noun.field) if isinstance(noun, Thing | Group) else None
