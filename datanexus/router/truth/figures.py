"""Figures that a document states for the very thing that the warehouse just computed."""

import re
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal

from datanexus.answer import Answer, Claim, Conflict
from datanexus.answer.numbers import spell
from datanexus.answer.question import Question
from datanexus.enforcer.extraction.sentences import undecorated
from datanexus.language.numbers import find_numbers
from datanexus.messages import say
from datanexus.ontology import Ontology
from datanexus.ontology.plan import MetricOf, Plan
from datanexus.reader.reading import Understood, read
from datanexus.router.truth.mentions import mentions
from datanexus.stores import Stores
from datanexus.stores.warehouse.visibility import visibility

_YEAR = re.compile(r"(?<!\d)\d{4}(?!\d)")
"""A document's 'last month' is not the reader's, so only a sentence with a year is compared."""
_VERB = re.compile(r"\s(?:약|(?:was|were|is|are|totall?ed|reached|came to|amounted to)(?: about)?)\s*$")
_ENDING = re.compile(
    r"\s*(?:원|달러|건|개|명|won|dollars|%)?\s*(?:이었|였|이|입|[을를] 기록[했하였]+)?(?:다|니다|습니다)?"
)


def disputed_figures(
    answer: Answer, plan: Plan, question: Question, ontology: Ontology, stores: Stores
) -> Iterator[Conflict]:
    match plan, answer.rows:
        case Plan(measures=(MetricOf(metric),), groups=(), conditions=(_, *_)), [[int() | float() as value]]:
            pass
        case _:
            return
    # A total over only the caller's rows is not the total that a document states.
    if visibility(ontology, question.caller).row_filters:
        return
    for claim in mentions(ontology.term(metric).iri, ontology, stores, question.caller):
        subject, stated = _figure(undecorated(claim.text))
        if stated is None or _agrees(stated, value):
            continue
        reading = read(replace(question, text=subject, previous=()), ontology, stores)
        if isinstance(reading, Understood) and _same_total(reading.plan, plan):
            language = question.language
            computed = Claim(
                "warehouse", spell(value, answer.columns[0].unit, language), say("router.warehouse", language)
            )
            yield Conflict(subject, computed, claim)


def _figure(sentence: str) -> tuple[str, Decimal | None]:
    """What the sentence is about, and the figure with which it ends."""
    last = max(find_numbers(sentence), key=lambda number: number.end, default=None)
    if last is None or not _YEAR.search(sentence, 0, last.start) or not _ENDING.fullmatch(sentence, last.end):
        return sentence, None
    stated = Decimal(str(last.value)) / (100 if last.unit == "%" else 1)
    return _VERB.sub("", sentence[: last.start]).strip(), stated


def _agrees(stated: Decimal, value: float) -> bool:
    """To the last digit that the document gives, whether it rounded or cut."""
    last_digit = 10.0 ** int(stated.normalize().as_tuple().exponent)
    return stated * Decimal(value) >= 0 and -0.5 <= (abs(value) - abs(float(stated))) / last_digit < 1


def _same_total(one: Plan, other: Plan) -> bool:
    return replace(one, conditions=()) == replace(other, conditions=()) and {*one.conditions} == {*other.conditions}
