"""Questions in several parts, each of which goes to its own route."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from datanexus.answer import Answer, Reason, Usage
from datanexus.language.labels import find_labels, longest
from datanexus.messages import Language, say
from datanexus.router.choice import Choice
from datanexus.router.routes import EXACT, GUESS, Case, strong_passages

MAX_JOINTS = 5
_JOINT = re.compile(
    r"(?P<sentence>(?<=[?？])\s*(?:그리고\s|and\s)?|(?<=\D\.)\s+(?:그리고\s|and\s)?|;\s*|\s그리고\s)"
    r"|(?<=[가-힣])(?:과|와|이랑|랑|하고|이고|이며),?\s|,?\s(?:and|및)\s(?:also\s)?|,\s",
    re.IGNORECASE,
)
_PRONOUN = re.compile(r"\b(?:its|their|it|they|them)\b|(?<!\S)(?:그것|그거|그)(?=\s|의|은|는|이\s)", re.IGNORECASE)
_AMOUNT = re.compile(r"금액|값|얼마|합계|총액|수치|amount|value|total|figure|much|many", re.IGNORECASE)


def in_sentences(case: Case) -> Choice | None:
    """The reader would take "What is X?" for a mere preamble to the data question that follows it."""
    first, mark, rest = case.question.text.partition("?")
    opening = _sure(case, first + mark, case.question.previous) if rest.strip() else None
    return in_parts(case) if opening and opening.route != "GOVERNED_SQL" else None


def beside_a_reference(case: Case) -> Choice | None:
    """A look-up passes over a few spare words, which may be a data question of their own."""
    parts = in_parts(case) if case.reference and case.reference.spare else None
    return parts if parts and parts.route == "GOVERNED_SQL" else None


def in_parts(case: Case) -> Choice | None:
    """Only if every part has a sure route: a part that is guessed at would borrow the others' credit."""
    if "joining" not in case.sources:
        return None
    joints = [joint for joint in _JOINT.finditer(case.question.text) if joint.end() < len(case.question.text)]
    readings = (
        next(filter(None, (_split(case, joint) for joint in joints)), None) if len(joints) <= MAX_JOINTS else None
    )
    if not readings:
        return None
    if len(readings) > 1:
        options = tuple(" ".join(f"{text.rstrip('?')}?" for text, _ in parts) for parts in readings)
        return Choice("GOVERNED_SQL", None, GUESS, partial(_ask_back, options, case.question.language))
    choices = [choice for _, choice in readings[0]]
    lead = next((choice for choice in choices if choice.route == "GOVERNED_SQL"), choices[0])
    confidence = min(choice.confidence for choice in choices)
    return Choice(lead.route, "COMPOUND", confidence, partial(_joined, readings[0], case))


Parts = list[tuple[str, Choice]]


def _split(case: Case, joint: re.Match[str]) -> list[Parts]:
    """The readings of the question as two parts that meet at this joint."""
    first_text, rest = joint.string[: joint.start()].strip(), joint.string[joint.end() :].strip()
    first = _sure(case, first_text, case.question.previous)
    if first is None:
        return []
    is_sentence = joint["sentence"] is not None
    previous = (*case.question.previous, first_text) if is_sentence else ()
    readings: dict[tuple[object, ...], Parts] = {}
    for text in _wordings(rest, first_text, case, carry=not is_sentence):
        second = _sure(case, text, previous)
        # Two data phrases joined by a mere "and" may share a period or a filter, which only the reader can tell.
        if second and (is_sentence or not first.route == second.route == "GOVERNED_SQL"):
            readings.setdefault(
                (second.route, second.template_id, second.meaning), [(first_text, first), (text, second)]
            )
    return list(readings.values())


def _wordings(rest: str, first: str, case: Case, *, carry: bool) -> Iterator[str]:
    """The second part as it stands, and with the first part's subject put in."""
    spans = longest(find_labels(first, case.ontology))
    subject = first[spans[0].start : spans[0].end] if len(spans) == 1 else None
    if subject and _PRONOUN.search(rest):
        yield _PRONOUN.sub(lambda _: subject, rest, count=1)
        return
    yield rest
    if subject and carry and subject.casefold() not in rest.casefold() and _asks_something(rest, subject, case):
        yield f"{subject}의 {rest}" if case.question.language == "ko" else f"{rest.rstrip('?')} of {subject}"


def _asks_something(rest: str, subject: str, case: Case) -> bool:
    """A mere ending, which was split off by mistake, reads as the subject's total once the subject is put in."""
    alone, with_rest = (_sure(case, text, ()) for text in (subject, f"{subject} {rest}"))
    return bool(_AMOUNT.search(rest)) or not (alone and with_rest and alone.meaning == with_rest.meaning)


def _sure(case: Case, text: str, previous: tuple[str, ...]) -> Choice | None:
    part = Case(replace(case.question, text=text, previous=previous), case.ontology, case.stores)
    return next(filter(None, (route(part) for route in (*EXACT, _documents_asked_for, in_parts))), None)


def _documents_asked_for(case: Case) -> Choice | None:
    return strong_passages(case) if case.findings and case.findings.about_documents else None


def _ask_back(options: tuple[str, ...], language: Language) -> Answer:
    text = say("router.which_reading", language)
    return Answer("clarify", "GOVERNED_SQL", text, options=options, reason=Reason("ambiguous", text))


def _joined(parts: Parts, case: Case) -> Answer:
    """The rows are those of the first part that has data. A part that fails is named, and the rest still answer."""
    language = case.question.language
    answers = [(text, each.run(replace(case.question, text=text), case.ontology, case.stores)) for text, each in parts]
    good = [answer for _, answer in answers if answer.status == "answered"]
    if not good:
        return answers[0][1]
    missing = [say("router.part_missing", language, part=text, cause=a.text) for text, a in answers if a not in good]
    lead = next((answer for answer in good if answer.route == "GOVERNED_SQL"), good[0])
    gathered: dict[str, Any] = {
        name: tuple(dict.fromkeys(item for answer in good for item in getattr(answer, name)))
        for name in ("terms", "citations", "conflicts", "notes")
    }
    return replace(
        lead,
        template_id="COMPOUND",
        text="\n\n".join([*(answer.text for answer in good), *missing]),
        reading="\n".join(answer.reading for answer in good if answer.reading),
        confidence=min(answer.confidence for answer in good),
        parts=tuple(part for _, answer in answers for part in answer.parts or (answer,)),
        model_calls=sum(answer.model_calls for _, answer in answers),
        usage=sum((answer.usage for _, answer in answers), Usage()),
        **gathered,
    )
