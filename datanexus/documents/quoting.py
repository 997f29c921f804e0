"""Passages as an answer shows them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from datanexus.answer import Answer, Citation, Column, Edge
from datanexus.answer.question import Question
from datanexus.documents.links import Step
from datanexus.documents.terms import terms_in
from datanexus.messages import Language, say
from datanexus.ontology import Ontology
from datanexus.ontology.passage import Passage

MAX_CITATIONS = 500


@dataclass(frozen=True)
class Quote:
    passage: Passage
    provision: str = ""

    @property
    def citation(self) -> Citation:
        passage = self.passage
        locator = f"{passage.locator} {self.provision}".strip()
        return Citation(passage.document, locator, passage.provision(self.provision), passage.id)

    @property
    def heading(self) -> str:
        passage = self.passage
        title = f"({passage.title})" if passage.title not in passage.locator else ""
        page = f"p. {passage.page}" if passage.page and passage.kind not in ("section", "annex") else ""
        return " ".join(filter(None, (passage.document, passage.locator, self.provision, title, page)))


def quoted(quotes: Sequence[Quote], question: Question, ontology: Ontology, **fields: Any) -> Answer:
    """An answer that consists of the passages themselves, unless `fields` gives another text."""
    citations = tuple(quote.citation for quote in quotes[:MAX_CITATIONS])
    shown = (
        f"[{at}] {quote.heading}\n{each.text}"
        for at, (quote, each) in enumerate(zip(quotes, citations, strict=False), 1)
    )
    terms = dict.fromkeys(iri for each in citations[:10] for iri in terms_in(each.text, ontology))
    answer = Answer("answered", "DOCUMENT_SEARCH", "\n\n".join(shown), citations=citations, language=question.language)
    return replace(answer, terms=tuple(terms), truncated=len(quotes) > MAX_CITATIONS, **fields)


def with_steps(answer: Answer, steps: Iterable[Step]) -> Answer:
    """The links that were followed, as a table and as edges to draw."""
    rows: dict[tuple[str, str, str], str] = {}
    for step in steps:
        if step.reached:
            source, target = (step.origin, step.reached) if step.forward else (step.reached, step.origin)
            rows[source.name, step.link.relation.upper(), target.name] = step.reached.title
    table = [[*edge, title] for edge, title in rows.items()]
    columns = named_columns(answer.language, "source", "link", "target", "title")
    return replace(answer, columns=columns, rows=table, edges=tuple(Edge(*edge) for edge in rows)) if rows else answer


def named_columns(language: Language, *names: str) -> tuple[Column, ...]:
    return tuple(Column(say(f"documents.column_{name}", language)) for name in names)
