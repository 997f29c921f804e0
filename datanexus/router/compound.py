"""Questions in several parts, each of which goes to its own route."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from datanexus.cypher import gives
from datanexus.language.labels import LabelSpan, find_labels, longest
from datanexus.language.periods import find_periods
from datanexus.ontology.plan import Plan
from datanexus.router.choice import Choice
from datanexus.router.joining import Parts, ask_back, joined
from datanexus.router.routes import (
    GUESS,
    Case,
    exact_reference,
    exact_template,
    governed_plan,
    strong_passages,
    verified_question,
)

MAX_JOINTS = 5
_JOINT = re.compile(
    r"(?P<sentence>(?<=[?？])\s*(?:그리고\s|and\s)?|(?<=\D\.)\s+(?:그리고\s|and\s)?|;\s*|\s그리고\s"
    r"|(?:알려|보여|말해|찾아|해)\s?주고,?\s|(?<=뭐)고,?\s)"
    r"|(?<=[가-힣])(?:과|와|이랑|랑|하고|이고|이며),?\s|,?\s(?:and|및)\s(?:also\s)?|,\s",
    re.IGNORECASE,
)
_LISTING = re.compile(r"\s*(?:,|,?\s(?:and|및)\s|과|와|이랑|랑|하고),?\s*(?:(?:an?|the)\s)?", re.IGNORECASE)
_PRONOUN = re.compile(
    r"\b(?:its|their|it|they|them)\b|(?<!\S)(?:그것|그거|그건|그게|그걸|그)(?=\s|의|은|는|이\s)", re.IGNORECASE
)
_PLURAL = re.compile(r"\b(?:their|they|them)\b|그것?들", re.IGNORECASE)
_AMOUNT = re.compile(r"금액|몇|값|얼마|합계|총액|수치|amount|value|total|figure|much|many", re.IGNORECASE)


def in_unlike_parts(case: Case) -> Choice | None:
    """A route that passes over words would drop a part: the reader a preamble, a look-up a few spare words."""
    if not (any(joint["sentence"] is not None for joint in _joints(case)) or (case.reference and case.reference.spare)):
        return None
    readings = _readings(case)
    routes = {choice.route for parts in readings for _, choice in parts}
    return None if routes in ({"GOVERNED_SQL"}, {"DOCUMENT_SEARCH"}) else _chosen(readings, case)


def for_each_name(case: Case) -> Choice | None:
    """A template's question once for each name, as in "A와 B의 정의"."""
    text = case.question.text
    if not (_joints(case) and (names := _listed_names(case))):
        return None
    wordings = dict.fromkeys(
        text[: names[0].start] + text[each.start : each.end] + text[names[-1].end :] for each in names
    )
    parts = [(each, found) for each in wordings if (found := exact_template(_part(case, each, ())))]
    # In "the definition of A and B last month" the date is B's alone.
    if len(parts) < len(names) or find_periods(text, case.question.today, case.ontology.settings.fiscal_year_start):
        return None
    return _chosen([parts], case)


def in_parts(case: Case) -> Choice | None:
    """Only if every part has a sure route: a part that is guessed at would borrow the others' credit."""
    return _chosen(_readings(case), case)


def about_the_last(case: Case) -> Choice | None:
    """A follow-up that takes the last question's subject to another route: "how is it calculated?", "얼마였어?"."""
    text, previous = case.question.text, case.question.previous
    if not previous or find_labels(text, case.ontology) or not (_PRONOUN.search(text) or _AMOUNT.search(text)):
        return None
    before = _sure(case, previous[-1], previous[:-1])
    if not before or _means_the_results(text, before, case):
        return None
    if before.route != "GOVERNED_SQL" and gives(before.template_id, case.stores) == "findings":
        return None
    subjects = [previous[-1][each.start : each.end] for each in longest(find_labels(previous[-1], case.ontology))]
    wordings = [_with_subject(text, subject, case) for subject in subjects]
    # Between two data questions only the reader knows which filters carry over.
    readings = [
        [(each, found)] for each in wordings if (found := _sure(case, each, ())) and found.route != before.route
    ]
    return readings[0][0][1] if len(readings) == 1 else _chosen(readings, case)


def _readings(case: Case) -> list[Parts]:
    return next(filter(None, (_split(case, joint) for joint in _joints(case))), [])


def _joints(case: Case) -> list[re.Match[str]]:
    text = case.question.text
    joints = [joint for joint in _JOINT.finditer(text) if joint.end() < len(text)]
    return joints if "joining" in case.sources and len(joints) <= MAX_JOINTS else []


def _chosen(readings: list[Parts], case: Case) -> Choice | None:
    if not readings:
        return None
    if len(readings) > 1:
        options = tuple(" ".join(f"{text.rstrip('?')}?" for text, _ in parts) for parts in readings)
        return Choice("GOVERNED_SQL", None, GUESS, partial(ask_back, options, case.question.language))
    choices = [choice for _, choice in readings[0]]
    lead = next((choice for choice in choices if choice.route == "GOVERNED_SQL"), choices[0])
    confidence = min(choice.confidence for choice in choices)
    return Choice(lead.route, "COMPOUND", confidence, partial(joined, readings[0], case))


def _listed_names(case: Case) -> list[LabelSpan]:
    """The first run of labels with only commas or "and" between them."""
    text, run = case.question.text, list[LabelSpan]()
    for span in longest(find_labels(text, case.ontology)):
        if run and _LISTING.fullmatch(text, run[-1].end, span.start):
            run.append(span)
        elif len(run) < 2:
            run = [span]
    return run if len(run) > 1 else []


def _split(case: Case, joint: re.Match[str]) -> list[Parts]:
    """The readings of the question as two parts that meet at this joint."""
    first_text, rest = joint.string[: joint.start()].strip(), joint.string[joint.end() :].strip()
    first = _sure(case, first_text, case.question.previous)
    if first is None or _means_the_results(rest, first, case):
        return []
    is_sentence = joint["sentence"] is not None
    previous = (*case.question.previous, first_text) if is_sentence else ()
    names = _listed_names(case)
    listed = names if names and names[0].end <= joint.start() < names[-1].start else []
    alone = [found.meaning for each in listed if (found := _sure(case, joint.string[each.start : each.end], ()))]
    readings: dict[tuple[object, ...], Parts] = {}
    for text in _wordings(rest, first_text, case, carry=not is_sentence):
        second = _sure(case, text, previous)
        # A name in a list is no question of its own.
        if not second or any(each.meaning and each.meaning in alone for each in (first, second)):
            continue
        if not _may_share_filters(first, second, is_sentence=is_sentence):
            readings.setdefault(
                (second.route, second.template_id, second.meaning), [(first_text, first), (text, second)]
            )
    return list(readings.values())


def _may_share_filters(first: Choice, second: Choice, *, is_sentence: bool) -> bool:
    """Only the reader can tell, of data phrases joined by a mere "and", or of sentences of which just one has any."""
    filtered = {isinstance(each.meaning, Plan) and bool(each.meaning.conditions) for each in (first, second)}
    return first.route == second.route == "GOVERNED_SQL" and (not is_sentence or len(filtered) > 1)


def _wordings(rest: str, first: str, case: Case, *, carry: bool) -> Iterator[str]:
    """The second part as it stands, and with the first part's subject put in."""
    spans = longest(find_labels(first, case.ontology))
    subject = first[spans[0].start : spans[0].end] if len(spans) == 1 else None
    if subject and _PRONOUN.search(rest):
        yield _with_subject(rest, subject, case)
        return
    yield rest
    if subject and carry and subject.casefold() not in rest.casefold() and _asks_something(rest, subject, case):
        yield _with_subject(rest, subject, case)


def _means_the_results(text: str, before: Choice, case: Case) -> bool:
    """After "what depends on X", "they" are the things that were found, and not X."""
    is_plural = before.route == "CYPHER_TEMPLATE" and bool(_PLURAL.search(text))
    return is_plural and gives(before.template_id, case.stores) != "meaning"


def _with_subject(text: str, subject: str, case: Case) -> str:
    if _PRONOUN.search(text):
        return _PRONOUN.sub(lambda _: subject, text, count=1)
    return f"{subject}의 {text}" if case.question.language == "ko" else f"{text.rstrip('?')} of {subject}"


def _asks_something(rest: str, subject: str, case: Case) -> bool:
    """A mere ending, which was split off by mistake, reads as the subject's total once the subject is put in."""
    alone, with_rest = (_sure(case, text, ()) for text in (subject, f"{subject} {rest}"))
    return bool(_AMOUNT.search(rest)) or not (alone and with_rest and alone.meaning == with_rest.meaning)


def _sure(case: Case, text: str, previous: tuple[str, ...]) -> Choice | None:
    part = _part(case, text, previous)
    return next(
        filter(None, (route(part) for route in (verified_question, *EXACT, _documents_asked_for, in_parts))), None
    )


def _part(case: Case, text: str, previous: tuple[str, ...]) -> Case:
    return Case(replace(case.question, text=text, previous=previous), case.ontology, case.stores)


def _documents_asked_for(case: Case) -> Choice | None:
    return strong_passages(case) if case.findings and case.findings.about_documents else None


EXACT = (exact_reference, exact_template, for_each_name, governed_plan)
