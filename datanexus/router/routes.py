"""Each way of answering a single question, in the order in which they are tried."""

from functools import partial
from typing import TYPE_CHECKING

from propcache import cached_property

from datanexus import cypher, documents
from datanexus.answer import Answer
from datanexus.answer.question import Question
from datanexus.nl2sql import verified
from datanexus.ontology import Ontology
from datanexus.reader.reading import Declined, Understood, Unread
from datanexus.router import governed, unanswered
from datanexus.router.choice import Choice
from datanexus.router.figures import asks_for_a_figure
from datanexus.router.readings import read_once
from datanexus.stores import Stores

if TYPE_CHECKING:
    from datanexus.documents.findings import Findings
    from datanexus.documents.reading.matches import Match

GUESS = 0.5
"""The confidence of a route that was chosen without the whole question being understood."""


class Case:
    """A question, and what each source makes of it. A source is consulted once, and only when a route asks."""

    def __init__(self, question: Question, ontology: Ontology, stores: Stores) -> None:
        self.given = self.question, self.ontology, self.stores = question, ontology, stores
        self.sources = ontology.settings.sources

    @cached_property
    def reading(self) -> Understood | Declined | Unread:
        return read_once(*self.given) if "ontology" in self.sources else Unread((), (), about_data=False)

    @cached_property
    def template(self) -> "cypher.Match | None":
        return cypher.match(*self.given) if "graph" in self.sources else None

    @cached_property
    def reference(self) -> "Match | None":
        return documents.match(*self.given) if "documents" in self.sources else None

    @cached_property
    def findings(self) -> "Findings | None":
        return documents.search(*self.given, restate=False) if "documents" in self.sources else None

    @cached_property
    def wants_figure(self) -> bool:
        """Though it names a passage or a document, none would answer it."""
        if self.reference:
            frame = self.reference.frame if self.reference.spare else ""
        else:
            frame = self.findings.frame if self.findings else ""
        if not frame or "ontology" not in self.sources:
            return False
        # An identifier may also be a stored value, such as a product's code.
        return isinstance(self.reading, Understood) or asks_for_a_figure(frame, *self.given)

    @property
    def about_data(self) -> bool:
        return not isinstance(self.reading, Unread) or self.reading.about_data


def verified_question(case: Case) -> Choice | None:
    """First, so that a steward's correction overrules every other reading."""
    if "ontology" not in case.sources or not (match := verified.match(*case.given)):
        return None
    return Choice("GOVERNED_SQL", "VERIFIED_QUESTION", 1.0, partial(verified.answer, match, *case.given), match)


def exact_reference(case: Case) -> Choice | None:
    return loose_reference(case) if case.reference and case.reference.confidence == 1 else None


def exact_template(case: Case) -> Choice | None:
    return loose_template(case) if case.template and case.template.confidence == 1 else None


def governed_plan(case: Case) -> Choice | None:
    if not isinstance(reading := case.reading, Understood):
        return None
    return Choice(
        "GOVERNED_SQL", reading.template_id, 1.0, partial(governed.answer, reading, *case.given), reading.plan
    )


def loose_reference(case: Case) -> Choice | None:
    if not (match := case.reference) or case.wants_figure:
        return None
    return Choice("DOCUMENT_SEARCH", match.template_id, match.confidence, partial(documents.answer, match, *case.given))


def strong_passages(case: Case) -> Choice | None:
    return passages(case) if case.findings and case.findings.strength == "strong" else None


def declined_plan(case: Case) -> Choice | None:
    """The reader asks back, or knows why there is no answer. A model would only guess."""
    if not isinstance(reading := case.reading, Declined):
        return None
    is_absent = reading.answer.reason and reading.answer.reason.code == "absent_value"
    if is_absent and case.template and case.template.options:
        # The name is a slip away from a term, which the template will offer.
        return None
    return Choice("GOVERNED_SQL", reading.answer.template_id, GUESS, lambda: reading.answer)


def near_miss(case: Case) -> Choice | None:
    if not isinstance(reading := case.reading, Unread) or not reading.options:
        return None
    return Choice("GOVERNED_SQL", None, GUESS, partial(unanswered.did_you_mean, reading, case.question))


def loose_template(case: Case) -> Choice | None:
    if not (match := case.template):
        return None
    return Choice(
        "CYPHER_TEMPLATE", match.template_id, match.confidence, partial(cypher.answer_match, match, *case.given)
    )


def passages(case: Case) -> Choice | None:
    """A data question that was not understood is never passed off as answered by a passage that shares its words."""
    found = case.findings
    if not found or case.wants_figure or not (found.answers or (found.about_documents and not case.about_data)):
        return None
    if case.about_data and not found.about_documents and not (found.asks_what_holds and found.strength == "strong"):
        return None

    def answer() -> Answer:
        return documents.present(documents.search(*case.given) if case.stores.model else found, *case.given)

    return Choice("DOCUMENT_SEARCH", None, min(found.coverage, 0.99), answer)


def fallback(case: Case) -> Choice:
    words = case.reading.unknown_words if isinstance(case.reading, Unread) else ()
    return Choice("LLM_FALLBACK", None, 0.0, partial(unanswered.by_model, words, *case.given))


LOOSE = (loose_reference, strong_passages, declined_plan, loose_template, near_miss, passages)
