"""How entities that do not lead to each other are related."""

from collections.abc import Iterable

from datanexus.ontology.glossary import reachable
from datanexus.reader.doubts import Unreadable
from datanexus.reader.scene import Scene


def tying(entities: Iterable[str], scene: Scene) -> list[str]:
    """The nearest entities whose rows lead to all of those."""
    first, *others = dict.fromkeys(entities)
    below = [first, *reachable(first, lambda each: (step.child for step in scene.bindings.children.get(each, ())))]
    found = [each for each in dict.fromkeys(below) if all(scene.leads(each, other) for other in others)]
    return [each for each in found if not any(scene.leads(each, one) and not scene.leads(one, each) for one in found)]


def link(entities: Iterable[str], scene: Scene) -> str | None:
    """The one entity that ties them together. Of several, one that the question names or that is a bridge wins."""
    nearest = tying(entities, scene)
    meant = [each for each in nearest if scene.bindings.entities[each].bridge or each in scene.entities] or nearest
    if len(meant) > 1:
        raise Unreadable("several ways in which they are related")
    return next(iter(meant), None)
