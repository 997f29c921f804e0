"""Sends each question to the surest route that takes it."""

from datanexus.answer import Answer, refused
from datanexus.answer.question import Question
from datanexus.errors import NexusError
from datanexus.ontology import Ontology
from datanexus.router.choice import Choice, Classification
from datanexus.router.compound import in_parts
from datanexus.router.routes import EXACT, LOOSE, Case, fallback
from datanexus.stores import Stores
from datanexus.stores.tracing import span


def choose(question: Question, ontology: Ontology, stores: Stores) -> Choice:
    case = Case(question, ontology, stores)
    return next(filter(None, (route(case) for route in (*EXACT, in_parts, *LOOSE))), None) or fallback(case)


def classify(question: Question, ontology: Ontology, stores: Stores) -> Classification:
    choice = choose(question, ontology, stores)
    return Classification(choice.route, choice.template_id, choice.confidence)


def answer(question: Question, ontology: Ontology, stores: Stores) -> Answer:
    try:
        with span("route") as traced:
            choice = choose(question, ontology, stores)
            traced.update(output=choice.route, template=choice.template_id, confidence=choice.confidence)
    except NexusError as error:
        # Only the reader's look-up of stored values can fail before a route is chosen.
        return refused("GOVERNED_SQL", error, question.language)
    return choice.run(question, ontology, stores)
