"""Tries each cover and each choice of senses, and keeps the plans that the ontology allows."""

import logging
from collections.abc import Container, Iterator, Sequence
from itertools import groupby

from datanexus.answer.question import Question
from datanexus.compiler.plans import compile_once
from datanexus.errors import Refusal
from datanexus.ontology import Ontology
from datanexus.ontology.bindings import Area
from datanexus.ontology.paths import AmbiguousPath
from datanexus.ontology.plan import Count, MetricOf
from datanexus.reader.attaching import attach
from datanexus.reader.audit import audit
from datanexus.reader.cover import Cover
from datanexus.reader.decided import Decided
from datanexus.reader.doubts import Absent, Ambiguous, Unmet, Unreadable, Unsaid
from datanexus.reader.hearing import Heard
from datanexus.reader.parts import Group, Part, Thing, Trait
from datanexus.reader.planning import plan_of
from datanexus.reader.scene import Scene
from datanexus.reader.senses import Choice, choices, parts_of
from datanexus.reader.tokens import Token

Doubt = Ambiguous | Unsaid | Absent | Refusal
_DOUBTS = (Ambiguous, Unsaid, Absent, Unmet, Refusal)
_AS_GOOD = 0.1
"""After a doubt, only a cover that costs hardly more is still tried: any other would explain the doubt away."""
_AS_A_VALUE = 0.65
"""A number that seems absent from a column of text may yet be one of its values."""
_log = logging.getLogger(__name__)


Outcome = Decided | Doubt | Unmet | None


def area_of(question: Question, ontology: Ontology) -> str | None:
    areas = ontology.bindings.areas
    if question.area:
        named = [question.area, *(term.id for term in ontology.glossary.labelled(question.area))]
        if found := next((each for each in named if each in areas), None):
            return found
        raise Refusal("reader.unknown_area", area=question.area, known=list(areas))
    return next((name for name, area in areas.items() if not {*area.groups}.isdisjoint(question.caller.groups)), None)


def scenes(heard: Heard, question: Question, ontology: Ontology) -> Iterator[tuple[float, Scene]]:
    """A term that is not bound is never taken apart into words that are."""
    unbound = {(each.start, each.end) for each in heard.best if each.kind == "unbound"}
    operators = [each for each in heard.best if each.kind in ("word", "term", "period", "number")]
    for cover in heard.covers:
        if _keeps(operators, cover, ontology.bindings.metrics) and unbound <= {
            (each.start, each.end) for each in cover if each.kind not in ("unbound", "light")
        }:
            yield _cost(cover), Scene(heard.text, cover, ontology, question.today, korean=question.language == "ko")


def _cost(cover: Cover) -> float:
    return sum(token.cost for token in cover)


def decide(heard: Heard, question: Question, ontology: Ontology) -> Decided | Doubt | None:
    name = area_of(question, ontology)
    area = ontology.bindings.areas[name] if name else None
    doubt: Doubt | None = None
    limit = float("inf")
    for cost, scene in scenes(heard, question, ontology):
        if cost > limit:
            break
        outcome = _in_scene(scene, area)
        if isinstance(outcome, Decided):
            return outcome
        if isinstance(outcome, Unmet):
            _log.debug("%s: %s", outcome, "unmet")
            return doubt
        if isinstance(outcome, Ambiguous | Unsaid | AmbiguousPath):
            return doubt or outcome
        if outcome and not doubt:
            doubt, limit = outcome, cost + (_AS_A_VALUE if isinstance(outcome, Absent) else _AS_GOOD)
    return doubt


def _in_scene(scene: Scene, area: Area | None) -> Outcome:
    try:
        readings = choices(scene, area)
    except Unreadable as why:
        _log.debug("%s: %s", [scene.typed(each) for each in scene.tokens], why)
        return None
    except (Absent, Ambiguous) as doubtful:
        return doubtful
    doubt: Doubt | Unmet | None = None
    for _, level in groupby(readings, key=lambda reading: reading[0]):
        outcomes = [(choice, _planned(scene, choice)) for _, choice in level]
        valid = [(c, each) for c, each in outcomes if isinstance(each, Decided | Ambiguous | Unsaid | AmbiguousPath)]
        kinds = {tuple(each and scene.bindings.kinds[each.term] for each in choice) for choice, _ in valid}
        if len(kinds) == 1 and any(isinstance(each, Decided) for _, each in valid):
            valid = [(choice, each) for choice, each in valid if not isinstance(each, Unsaid)]
        unmet = next((each for _, each in outcomes if type(each) is Unmet), None)
        if unmet and len(valid) == 1:
            return unmet  # A sense does not win because its rival could not be answered.
        if valid:
            return _one_of(valid, scene)
        doubt = doubt or next((each for _, each in outcomes if not isinstance(each, Decided | None)), None)
        if isinstance(doubt, Unmet):
            break
    return doubt


def _planned(scene: Scene, choice: Choice) -> Outcome:
    parts: list[Part] = []
    try:
        parts = attach(parts_of(scene, choice), scene)
        plan = plan_of(list(parts), scene)
        audit(decided := Decided(plan, compile_once(plan, scene.ontology), scene, choice, parts))
        return decided
    except Unreadable as why:
        _log.debug("%s: %s", why, parts or scene.parts)
        return None
    except _DOUBTS as doubt:
        return doubt


def _one_of(valid: Sequence[tuple[Choice, Decided | Doubt]], scene: Scene) -> Decided | Doubt:
    """Of senses that tie, those of the very entity that is counted or listed win."""
    distinct = list({each.plan if isinstance(each, Decided) else id(each): (c, each) for c, each in valid}.values())
    for at, token in enumerate(scene.tokens):
        senses = [choice[at] for choice, _ in distinct]
        if len(set(senses)) > 1:
            own = [
                (choice, each)
                for (choice, each), sense in zip(distinct, senses, strict=True)
                if sense and isinstance(each, Decided) and scene.bindings.home(sense.term) in _subjects(each, at)
            ]
            if len({choice[at] for choice, _ in own}) != 1:
                return Ambiguous(token, filter(None, senses))
            distinct = [*own]
    return distinct[0][1]


def _subjects(decided: Decided, at: int) -> set[str | None]:
    """The entity that a value or a group is first taken to be of is the counted one; for a column, the listed one."""
    scene, sense, token = decided.scene, decided.choice[at], decided.scene.tokens[at]
    others = [each for each in decided.parts if not each.start <= token.start < each.end]
    measures = (each for each in decided.plan.measures if isinstance(each, Count | MetricOf))
    terms = (each.term if isinstance(each, Count) else scene.meanings.counted_by(each.metric) for each in measures)
    counted = {scene.bindings.home(each) for each in terms if each}
    rows = [each for each in others if isinstance(each, Group) and scene.type_of(each.field) == "rows"]
    nouns = [
        each
        for each in others
        if (isinstance(each, Thing) and not each.verbal) or (isinstance(each, Trait) and scene.home(each.field))
    ]
    nouns.sort(key=lambda each: (isinstance(each, Trait), -each.start if scene.korean else each.start))
    listed = {scene.home(each.field) for each in rows or nouns[:1]}
    is_column = (
        sense and not sense.values and not any(isinstance(each, Group) for each in decided.parts if each not in others)
    )
    return (listed or counted) if is_column else (counted or listed)


def _keeps(meant: Sequence[Token], cover: Cover, metrics: Container[str]) -> bool:
    whole = {(each.start, each.end) for each in cover}
    return all(
        _may_split(token, [each for each in cover if token.start < each.end and each.start < token.end], metrics)
        for token in meant
        if (token.start, token.end) not in whole
    )


def _may_split(token: Token, pieces: Sequence[Token], metrics: Container[str]) -> bool:
    """Only a name may take an operator or a period apart: "last month" is never "last" and "month".

    Nor does a value or a number lose a word to the fillers, or a metric to the verbs.
    """
    kinds = {each.kind for each in pieces}
    if token.kind == "term":
        loses_word = "light" in kinds and any(each.values for each in token.meaning)
        is_reworded = len(pieces) > 1 and "verb" in kinds and all(each.term in metrics for each in token.meaning)
        return not (kinds <= {"light", "ending"} or loses_word or is_reworded)
    if (token.kind == "word" and "unread" in token.meaning) or (token.kind == "period" and token.meaning.closing):
        return False
    if token.kind == "number":
        return not {"number", "light"} <= kinds
    outgrown = any(e.kind in ("word", "period") and (e.start < token.start or e.end > token.end) for e in pieces)
    if token.kind == "period":
        return outgrown or kinds > {"period"} or bool(kinds & {"term", "verb"})
    return outgrown or ("number" in kinds and kinds.isdisjoint({"light", "ending"})) or bool(kinds & {"term", "verb"})
