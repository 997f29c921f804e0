"""Asks each question of a test set, and judges the answer."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

from opentelemetry.sdk.trace import ReadableSpan
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter

from datanexus.answer import Answer, Citation
from datanexus.answer.comparison import mentioned, same_rows
from datanexus.answer.question import Question
from datanexus.benchmark.cases import Case, Cited
from datanexus.catalog.reference import reference_rows
from datanexus.errors import InputError, NexusError
from datanexus.nexus import Nexus
from datanexus.ontology.glossary import fold
from datanexus.stores import Stores
from datanexus.stores.tracing import Tracing

Verdict = Literal["right", "wrong", "declined", "unjudged"]


@dataclass(frozen=True)
class Trial:
    case: Case
    answer: Answer
    verdict: Verdict
    spans: tuple[ReadableSpan, ...]

    @property
    def as_wanted(self) -> bool:
        return self.verdict in ("right", "unjudged") or (self.verdict == "declined" and self.case.tier != "governed")

    @property
    def query(self) -> str | None:
        """As a model wrote it, before the gate rewrote its tables; or else as it ran."""
        written = [str(each.attributes["input"]) for each in self.spans if each.name == "checks" and each.attributes]
        return written[-1] if written and self.answer.query else self.answer.query

    @property
    def counts(self) -> bool:
        """Whether it counts towards accuracy."""
        return self.case.tier == "governed" and self.case.has_expectation


def try_cases(cases: Iterable[Case], nexus: Nexus, ask: Callable[[Question], Answer] | None = None) -> Iterator[Trial]:
    """Nothing is recorded as asked, so the stewards' lists hold only what users asked."""
    ask, spans = ask or nexus.under(nexus.ontology), nexus.stores.shared(_spans)
    for case in cases:
        question = nexus.question(case.question, case.today, previous=case.previous)
        spans.clear()
        answer = ask(question)
        yield Trial(case, answer, _verdict(case, question, answer, nexus), spans.get_finished_spans())


def cites(citation: Citation, expected: Cited) -> bool:
    """A part of the expected passage will do; a neighbour whose number merely starts the same will not."""
    place, wanted = fold(citation.locator), fold(expected.locator)
    same_document = fold(expected.document or citation.document) == fold(citation.document)
    return same_document and place.startswith(wanted) and not re.match(r"의\d|[0-9a-z]", place[len(wanted) :])


def _verdict(case: Case, question: Question, answer: Answer, nexus: Nexus) -> Verdict:
    if answer.status != "answered":
        return "declined"
    if not case.has_expectation:
        return "unjudged"
    try:
        expected = [reference_rows(sql, question.today, nexus.ontology, nexus.stores) for sql in case.golds]
    except NexusError as error:
        raise InputError("gates.bad_gold", id=case.id, cause=error.message) from None
    expected += [] if case.rows is None else [case.rows]
    holds = (
        case.tier != "decline",
        not expected or any(same_rows(answer.rows, rows, ordered=case.ordered) for rows in expected),
        all(any(cites(citation, each) for citation in answer.citations) for each in case.citations),
        all(mentioned(text, answer) for text in case.mentions),
    )
    return "right" if all(holds) else "wrong"


def _spans(stores: Stores) -> InMemorySpanExporter:
    spans = InMemorySpanExporter()
    stores.shared(Tracing).listen(SimpleSpanProcessor(spans))
    return spans
