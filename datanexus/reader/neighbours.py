"""The senses of a phrase that its neighbours leave: a value is of the attribute beside it, a name of its owner."""

from collections.abc import Iterator, Sequence
from itertools import islice

from datanexus.reader.doubts import Absent, Ambiguous, Unreadable
from datanexus.reader.scene import Scene
from datanexus.reader.tokens import LAST_RESORT, Token
from datanexus.reader.vocabulary import Sense


def entities_named(scene: Scene, senses: Sequence[Sense]) -> set[str | None]:
    """The entities whose rows a phrase names."""
    kinds = scene.bindings.kinds
    rows = (each for each in senses if kinds[each.term] in ("entity", "role", "segment") and each.fit == "label")
    return {scene.bindings.home(each.term) for each in rows}


def beside_neighbours(scene: Scene, senses: Sequence[list[Sense]], at: int) -> list[Sense]:
    found, bindings = senses[at], scene.bindings
    if any(each.values for each in found):
        rows = [each for each in found if entities_named(scene, [each])]
        return list(dict.fromkeys([*rows, *_value_beside(scene, senses, at)]))
    if entities_named(scene, found) or not any(each.term in bindings.attributes for each in found):
        return _modifier_beside(scene, senses, at)
    held = {each.term for other in _through_list(scene, senses, at) for each in senses[other] if each.values}
    if of_value := [each for each in found if each.term in held]:
        return of_value
    for owners, binding in _owners(scene, senses, at):
        if own := [each for each in found if bindings.home(each.term) in owners]:
            return own
        if owners and binding:
            labelled = [each for each in found if each.fit == "label"]
            reached = [
                each
                for each in found
                if any(scene.leads(str(owner), str(bindings.home(each.term))) for owner in owners)
            ]
            return [each for each in labelled if each in reached] or ([] if reached else labelled)
    return found


def _modifier_beside(scene: Scene, senses: Sequence[list[Sense]], at: int) -> list[Sense]:
    """ "Online" is short for "online order", but not in "online customers"."""
    tokens = scene.tokens
    touches = at + 1 < len(tokens) and scene.close(tokens[at], tokens[at + 1])
    owners = entities_named(scene, senses[at + 1]) if touches else set()
    return [
        each for each in senses[at] if each.fit == "label" or not owners or scene.bindings.home(each.term) in owners
    ]


def _owners(scene: Scene, senses: Sequence[list[Sense]], at: int) -> Iterator[tuple[set[str | None], bool]]:
    """The entities that an attribute is said of, and whether it can belong to no other."""
    tokens = scene.tokens
    if at and scene.close(tokens[at - 1], tokens[at], "owning"):
        yield entities_named(scene, senses[at - 1]) or _rows_named(scene, senses[at - 1]), True
    elif at and scene.between(tokens[at - 1], tokens[at]).isdisjoint({"and", "stop", "by", "request"}):
        yield entities_named(scene, senses[at - 1]), False
    said_of = False
    for later in range(at + 1, len(tokens)) if not scene.korean else ():
        gap = scene.before(tokens[later])
        if tokens[later].kind == "word" and {"count", "count_after"} & {*tokens[later].meaning}:
            return
        if "for" in gap and "by" in scene.before(tokens[at]):  # In "by channel for VIPs", the channel is not theirs.
            return
        said_of = said_of or "of" in gap
        if said_of and (owners := entities_named(scene, senses[later])):
            yield owners, "link" not in gap
        if entities_named(scene, senses[later]) or "stop" in gap or not (said_of or "and" in gap):
            return


def _rows_named(scene: Scene, senses: Sequence[Sense]) -> set[str | None]:
    return {scene.bindings.home(each.term) for each in senses if each.values and scene.meanings.identifies(each.term)}


def _through_list(scene: Scene, senses: Sequence[list[Sense]], at: int) -> Iterator[int]:
    """The neighbours on either side, looking past other values and past "not"."""
    tokens = scene.tokens
    for step in (1, -1):
        for other in islice(range(at + step, len(tokens) if step > 0 else -1, step), 12):
            if "stop" in scene.before(tokens[max(other, other - step)]):
                break
            yield other
            negates = tokens[other].kind == "word" and not tokens[other].meaning.keys().isdisjoint({"not", "except"})
            if not negates and not any(each.values for each in senses[other]):
                break


def _value_beside(scene: Scene, senses: Sequence[list[Sense]], at: int) -> list[Sense]:
    """A value is of the attribute or verb beside it, else of the entity that it describes."""
    found, tokens = senses[at], scene.tokens
    others = [each for each in _through_list(scene, senses, at) if not any(sense.values for sense in senses[each])]
    beside = (tokens[other].meaning if tokens[other].kind == "verb" else senses[other] for other in others)
    named = {sense.term for each in beside for sense in each}
    if of_trait := [each for each in found if each.term in named]:
        return of_trait
    if tokens[at].cost == LAST_RESORT and scene.is_word(tokens[at], "light", "grammar"):
        return []  # The "s" of "last year's members" is no tier.
    for other in (each for each in others if _describes(scene, at, each)):
        if own := _of_the_noun(scene, tokens[at], found, senses[other], leads=at < other):
            return own
    return [] if tokens[at].cost == LAST_RESORT else found


def _of_the_noun(scene: Scene, value: Token, found: list[Sense], noun: list[Sense], *, leads: bool) -> list[Sense]:
    """ "Customers in Japan" are none, if only suppliers are there; they are not the customers of those suppliers."""
    meanings, entity_of, owners = scene.meanings, scene.bindings.entity_of, entities_named(scene, noun)
    is_origin = "from" in scene.before(value) and not scene.korean
    if is_origin and len(found) > 1 and any(meanings.says(each.term, "destination") for each in found):
        raise Ambiguous(value, found)
    if (own := [each for each in found if scene.bindings.home(each.term) in owners]) or value.cost == LAST_RESORT:
        return own
    values = [each.term for each in found if each.values]
    reached = any(scene.leads(str(owner), entity_of[each]) for owner in owners for each in values)
    if owners and leads and not reached and len(values) == len(found) and any(map(meanings.is_state, values)):
        raise Unreadable("the state of something else")
    alike = (name for each in values for name in meanings.siblings(each) if not meanings.identifies(name))
    # One that names its own values is of another kind, though both may be a "type".
    alike = (name for name in alike if not (reached and meanings.code_labels(name, "en")))
    if meant := next((name for name in alike if entity_of[name] in owners or Sense(name) in noun), None):
        raise Absent(value, meant)
    return []


def _describes(scene: Scene, value: int, noun: int) -> bool:
    tokens = scene.tokens
    if noun > value:
        return scene.close(tokens[noun - 1], tokens[noun], "owning", "being", "place") or (
            scene.korean and "link" in scene.before(tokens[noun])
        )
    gap = scene.after(tokens[noun])
    return gap.isdisjoint({"and", "by", "to", "stop"}) and ("link" not in gap or "place" in gap) and not scene.korean
