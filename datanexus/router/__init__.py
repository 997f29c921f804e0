"""Sends each question to the surest route that takes it."""

import logging
from collections.abc import Iterator

from datanexus.answer import Answer, refused
from datanexus.answer.question import Question
from datanexus.errors import NexusError, ServiceError, disk_fault
from datanexus.ontology import Ontology
from datanexus.router.choice import Choice, Classification
from datanexus.router.compound import EXACT, about_the_last, in_parts, in_unlike_parts
from datanexus.router.routes import LOOSE, Case, fallback, verified_question
from datanexus.stores import Stores
from datanexus.stores.tracing import span

ROUTES = (verified_question, in_unlike_parts, *EXACT, in_parts, about_the_last, *LOOSE, fallback)
log = logging.getLogger(__name__)


def choices(question: Question, ontology: Ontology, stores: Stores) -> Iterator[Choice]:
    """Surest first, and ending with the fallback."""
    case = Case(question, ontology, stores)
    return filter(None, (route(case) for route in ROUTES))


def classify(question: Question, ontology: Ontology, stores: Stores) -> Classification:
    choice = next(choices(question, ontology, stores))
    return Classification(choice.route, choice.template_id, choice.confidence)


def answer(question: Question, ontology: Ontology, stores: Stores) -> Answer:
    try:
        return _answer(question, ontology, stores)
    except Exception as error:
        if named := disk_fault(error):
            return refused("LLM_FALLBACK", named, question.language)
        # A fault of ours on one question must not end a batch or a conversation.
        log.exception("A question met a fault in DataNexus")
        return refused("LLM_FALLBACK", ServiceError("router.own_fault"), question.language)


def _answer(question: Question, ontology: Ontology, stores: Stores) -> Answer:
    ways = choices(question, ontology, stores)
    first, confidence = _by_next(ways, question, ontology, stores)
    if confidence < 1 and first.reason and first.reason.code == "not_recorded":
        # The graph was only a guess, and holds nothing on it. The data or a document still may.
        second, _ = _by_next(ways, question, ontology, stores)
        return first if second.status == "refused" and not second.model_calls else second
    return first


def _by_next(ways: Iterator[Choice], question: Question, ontology: Ontology, stores: Stores) -> tuple[Answer, float]:
    try:
        with span("route") as traced:
            choice = next(ways)
            traced.update(output=choice.route, template=choice.template_id, confidence=choice.confidence)
    except NexusError as error:
        # Only the reader's look-up of stored values can fail before a route is chosen.
        return refused("GOVERNED_SQL", error, question.language), 1
    return choice.run(question, ontology, stores), choice.confidence
