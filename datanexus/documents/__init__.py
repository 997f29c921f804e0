"""Answers from documents. Each engine is imported once there is a document for it to work on."""

import re
from typing import TYPE_CHECKING

from datanexus.answer import Answer
from datanexus.answer.caller import Caller
from datanexus.answer.question import Question
from datanexus.documents.library import shelf_for
from datanexus.ontology import Ontology
from datanexus.ontology.passage import Passage
from datanexus.ontology.term import Term
from datanexus.stores import Stores
from datanexus.stores.tracing import span
from datanexus.workspace.live import LiveOntology

if TYPE_CHECKING:
    from datanexus.documents.findings import Findings
    from datanexus.documents.reading.matches import Match

_MAY_NAME = re.compile(
    r"\d ?[조편장절관항]|\d\.\d|별[표지]|[A-Za-z§법령칙][-_. ]?\d|요구|요건|시험|테스트|req|test", re.IGNORECASE
)


def match(question: Question, ontology: Ontology, stores: Stores) -> "Match | None":
    """The exact reference or structure template that the question asks for. Nothing is looked up yet."""
    if not _MAY_NAME.search(question.text) and not stores.settings.documents.identifiers.model_fields_set:
        return None
    shelf = shelf_for(question.caller, stores)
    if not shelf.documents:
        return None
    from datanexus.documents.reading.matches import read

    return read(question, ontology, shelf)


def answer(match: "Match", question: Question, ontology: Ontology, stores: Stores) -> Answer:
    from datanexus.documents import presenting

    return presenting.answer(match, question, ontology, shelf_for(question.caller, stores))


def search(question: Question, ontology: Ontology, stores: Stores, limit: int = 5, restate: bool = True) -> "Findings":
    """Without `restate` no model is called, for embeddings either: that is how the router looks before it chooses."""
    from datanexus.documents import findings

    shelf = shelf_for(question.caller, stores)
    with span("retrieval") as noted:
        found = findings.search(question, ontology, shelf, limit, restate) if shelf.documents else findings.Findings()
        noted["passages"] = len(found.hits)
    return found


def present(findings: "Findings", question: Question, ontology: Ontology, stores: Stores) -> Answer:
    from datanexus.documents import presenting

    return presenting.present(findings, question, ontology, shelf_for(question.caller, stores))


def mentioning(term: Term, caller: Caller, stores: Stores, limit: int = 20) -> list[Passage]:
    shelf = shelf_for(caller, stores)
    if not shelf.documents:
        return []
    from datanexus.documents import terms

    return terms.mentioning(term, stores.shared(LiveOntology).current(), shelf, limit)


def passages(document: str, caller: Caller, stores: Stores) -> list[Passage]:
    return shelf_for(caller, stores).of_document(document)


def names(caller: Caller, stores: Stores) -> list[str]:
    return list(shelf_for(caller, stores).documents)


def hidden(caller: Caller, stores: Stores) -> frozenset[str]:
    shelf = shelf_for(caller, stores)
    return frozenset(shelf.edition.documents.keys() - shelf.documents.keys())


def identifiers(caller: Caller, stores: Stores) -> list[str]:
    shelf = shelf_for(caller, stores)
    return [each.locator for each in shelf.edition.defined if each.document in shelf.documents]
