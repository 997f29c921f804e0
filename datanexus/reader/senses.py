"""Which of its senses a phrase has here. Its neighbours rule senses out; the rest are ranked, and a tie stays a tie."""

from collections.abc import Collection, Iterator, Sequence
from itertools import product
from math import prod

from datanexus.language.lexicon import keys, phrases
from datanexus.language.roots import is_verb
from datanexus.language.text import key
from datanexus.ontology.bindings import Area
from datanexus.ontology.plan import Compare, Condition, Field, InSegment, MetricOf, OneOf
from datanexus.reader.doubts import Unreadable
from datanexus.reader.links import tying
from datanexus.reader.neighbours import beside_neighbours, entities_named
from datanexus.reader.parts import Figure, Filter, Number, Part, Quote, Thing, Trait, Verb, When, Word
from datanexus.reader.scene import Scene
from datanexus.reader.tokens import Token
from datanexus.reader.vocabulary import Sense

MAX_READINGS = 48
Choice = tuple[Sense | None, ...]
"""A sense for each of the scene's tokens that is a term."""
_FIT = {"label": 0, "short": 10, "head": 30}
_KIND = {"entity": 0, "role": 2, "metric": 0, "segment": 0, "period": 0, "attribute": 5}
_UNNAMED = 50


def choices(scene: Scene, area: Area | None) -> list[tuple[int, Choice]]:
    """Each way to pick the senses, after how far-fetched it is."""
    senses = [_in_area(scene, token, area) if token.kind == "term" else [] for token in scene.tokens]
    for at in range(len(senses)):
        if senses[at]:
            senses[at] = beside_neighbours(scene, senses, at)
    named = list(_named(scene, senses))
    spoken = {
        each.term
        for token in scene.tokens
        if token.kind == "verb"
        for each in token.meaning
        if each.aspect == "attribute"
    }
    senses = [[each for each in found if each.term in spoken] or found for found in senses]
    stated = {found[0].term for found in senses if len(found) == 1 and not found[0].values}
    senses = [[each for each in found if each.values and each.term in stated] or found for found in senses]
    measured = [home for found in senses if len(found) == 1 for home in _measured(scene, found[0])]
    scene.entities = list(dict.fromkeys([*named, *measured]))
    ranked: list[Sequence[tuple[int, Sense | None]]] = [
        _ranked(scene, token, found, named) if token.kind == "term" else [(0, None)]
        for token, found in zip(scene.tokens, senses, strict=True)
    ]
    if prod(map(len, ranked)) > MAX_READINGS:
        ranked = [[each for each in found if each[0] == found[0][0]] for found in ranked]
    if prod(map(len, ranked)) > MAX_READINGS:
        raise Unreadable("too many senses")
    readings = [(sum(cost for cost, _ in each), tuple(sense for _, sense in each)) for each in product(*ranked)]
    return sorted(readings, key=lambda reading: reading[0])


def _in_area(scene: Scene, token: Token, area: Area | None) -> list[Sense]:
    senses: list[Sense] = list(token.meaning)
    if area is None or len(senses) == 1:
        return senses
    typed = scene.text.key[token.start : token.end]
    defaults = [term for label, term in area.defaults.items() if key(label) == typed]
    own = [each for each in senses if {*_measured(scene, each), scene.bindings.home(each.term)} & {*area.entities}]
    return [each for each in senses if each.term in defaults] or own or senses


def _measured(scene: Scene, sense: Sense) -> Sequence[str]:
    if sense.term in scene.bindings.attributes:
        return [scene.bindings.entity_of[sense.term]] if sense.fit == "label" else []
    return scene.meanings.homes(MetricOf(sense.term)) if sense.term in scene.bindings.metrics else ()


def _named(scene: Scene, senses: Sequence[Sequence[Sense]]) -> Iterator[str]:
    """The entities that are counted, listed or named by a row."""
    bindings, meanings = scene.bindings, scene.meanings
    for token, found in zip(scene.tokens, senses, strict=True):
        yield from filter(None, entities_named(scene, found))
        if token.kind == "verb":
            yield from (str(bindings.home(each.term)) for each in token.meaning if each.aspect == "entity")
        if len(found) != 1:
            continue
        if found[0].term in bindings.metrics and (counted := meanings.counted_by(found[0].term)):
            yield counted
        elif found[0].term in bindings.attributes and meanings.identifies(found[0].term):
            yield bindings.entity_of[found[0].term]


def _ranked(scene: Scene, token: Token, senses: list[Sense], named: Collection[str]) -> list[tuple[int, Sense | None]]:
    kept = [each for each in senses if each.fit == "label" or _is_in_play(scene, token, each)]
    if not kept:
        raise Unreadable("a short form of a label, away from its entity")
    costs = [(_cost(scene, token, each, kept, named) if len(kept) > 1 else 0, each) for each in kept]
    return sorted(costs, key=lambda pair: pair[0])


def _cost(scene: Scene, token: Token, sense: Sense, rivals: Sequence[Sense], named: Collection[str]) -> int:
    kinds, home = scene.bindings.kinds, scene.bindings.home(sense.term)
    kind, mixed = kinds[sense.term], len({kinds[each.term] for each in rivals}) > 1
    if sense.values and any(kinds[each.term] in ("entity", "segment") and each.fit == "label" for each in rivals):
        return _UNNAMED + 1
    cost = _FIT[sense.fit]
    if mixed and _is_own_label(scene, token, sense):
        if kind in ("entity", "metric"):
            return int((kind == "entity") != _wants_rows(scene, token))
        cost += _KIND[kind]
    elif mixed and not (cost or sense.values or any(_is_own_label(scene, token, each) for each in rivals)):
        # The terms under an unbound one are all as likely.
        return 0
    if home not in named:
        cost += _UNNAMED * (kind == "attribute" or (kind == "entity" and sense.fit == "short"))
        # A key and the column that refers to it hold the same, so the one that needs no join is taken.
        attributes = [each.term for each in rivals if kinds[each.term] == "attribute"]
        cost += (
            kind == "attribute"
            and scene.meanings.is_key(sense.term)
            and home in map(scene.meanings.referred, attributes)
        )
    return cost


def _is_own_label(scene: Scene, token: Token, sense: Sense) -> bool:
    phrase = scene.text.key[token.start : token.end]
    return any(key(" ".join(words)) == phrase for words in scene.meanings.labels(sense.term))


def _wants_rows(scene: Scene, token: Token) -> bool:
    """Whether "returns" are the rows, rather than their amount."""
    words = scene.spoken("word", "count", "count_after", "each", "each_after")
    numbers = [each for each in scene.spoken("number") if not each.meaning.unit and not scene.korean]
    counted = any(each.end == token.start for each in (*words, *numbers)) or any(e.start == token.end for e in words)
    return counted or "listing" in scene.said or scene.before(token) & {"asking", "copula"} == {"asking"}


def _is_in_play(scene: Scene, token: Token, sense: Sense) -> bool:
    home = scene.bindings.home(sense.term)
    if scene.is_word(token, "operators", "extreme") and "and" not in scene.after(token):
        return False  # "First" is short for "first name" only in "first and last name".
    if scene.is_word(token, "light", "total") and any(
        e.meaning[0].term in scene.bindings.metrics for e in scene.spoken("term")
    ):
        return False
    if home is None or home in scene.entities or sense.term in scene.bindings.metrics:
        return True
    if sense.term == home:
        return (
            not scene.entities
            or any(scene.leads(each, home) or scene.leads(home, each) for each in scene.entities)
            or bool(tying([home, scene.entities[0]], scene))
        )
    if sense.fit == "head" or scene.is_word(token, "labels", "loose"):
        return False
    return any(scene.leads(entity, home) for entity in scene.entities)


def parts_of(scene: Scene, choice: Choice) -> list[Part]:
    return [
        _term(scene, sense, token) if sense else _other(scene, token)
        for token, sense in zip(scene.tokens, choice, strict=True)
    ]


def _term(scene: Scene, sense: Sense, token: Token) -> Part:
    start, end, term = token.start, token.end, sense.term
    home = str(scene.bindings.home(term))
    if sense.values:
        values = sense.values
        held: Condition = Compare(Field(term), "=", values[0]) if len(values) == 1 else OneOf(Field(term), values)
        return Filter(held, start=start, end=end)
    match scene.bindings.kinds[term]:
        case "entity" | "role":
            return Thing(home, role=None if term == home else term, start=start, end=end)
        case "segment":
            noun = (
                Thing(home, start=start, end=end) if sense.fit == "label" and not is_verb(scene.typed(token)) else None
            )
            return Filter(InSegment(term), noun, start=start, end=end)
        case "metric":
            return Figure(MetricOf(term), start=start, end=end)
        case "period":
            return When(named=term, start=start, end=end)
    return Trait(Field(term), start=start, end=end)


def _other(scene: Scene, token: Token) -> Part:
    start, end, meaning = token.start, token.end, token.meaning
    match token.kind:
        case "word":
            return Word(meaning, start=start, end=end)
        case "number":
            return Number(meaning.value, meaning.unit, start=start, end=end)
        case "period":
            phrase = scene.text.key[start:end]
            earlier = phrases("operators").by_key[phrase]["base"] if phrase in keys("operators", "base") else None
            return When((meaning,), earlier=earlier, start=start, end=end)
        case "verb":
            return Verb(meaning, start=start, end=end)
        case "quote":
            return Quote(meaning, start=start, end=end)
    raise Unreadable("a term that is not bound")
