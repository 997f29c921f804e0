"""Questions to offer before and while a user types."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from heapq import nlargest

from datanexus import cypher
from datanexus.answer.question import Question
from datanexus.messages import Language, say
from datanexus.nexus.desk import Desk
from datanexus.ontology import Ontology
from datanexus.reader import suggestions
from datanexus.reader.deciding import area_of
from datanexus.stores.warehouse.visibility import visibility

_TRIED = 5


@dataclass(frozen=True)
class SubjectArea:
    id: str
    label: str
    is_own: bool
    """The caller's questions are asked in it unless they name another."""


class OfferDesk(Desk):
    def starters(self, language: Language | None = None, count: int = 6) -> list[str]:
        """Questions about the data and the glossary, each of which the caller can have answered without a model."""
        question, ontology = self.question(""), self.ontology
        question = replace(question, language=language or question.language)
        about_terms = list(self._about_terms(question, ontology))[: count // 3]
        return [*suggestions.starters(question, ontology, self.stores, count - len(about_terms)), *about_terms]

    def completions(self, text: str, count: int = 6) -> list[str]:
        """The text, with its last words completed to a term or to a value that the caller may see."""
        return suggestions.completions(self.question(text), self.ontology, self.stores, count)

    def areas(self, language: Language | None = None) -> list[SubjectArea]:
        question, ontology = self.question(""), self.ontology
        own, language = area_of(question, ontology), language or question.language
        return [SubjectArea(name, ontology.label(name, language), name == own) for name in ontology.bindings.areas]

    def _about_terms(self, question: Question, ontology: Ontology) -> Iterator[str]:
        if "graph" not in ontology.settings.sources:
            return
        hides, language = visibility(ontology, self.caller).hides, question.language
        for wording, terms in ontology.derived(_showcase).items():
            texts = (say(wording, language, term=ontology.label(each, language)) for each in terms if not hides(each))
            for text in texts:
                if (found := cypher.match(replace(question, text=text), ontology, self.stores)) and not found.options:
                    yield text
                    break


def _showcase(ontology: Ontology) -> dict[str, list[str]]:
    """For each wording, the terms that have most to show for it."""
    glossary = ontology.glossary
    calculated = [name for name, metric in ontology.bindings.metrics.items() if metric.formula]
    parents = (term for term in glossary if glossary.narrower(term.iri) and not term.deprecated)
    widest = nlargest(_TRIED, parents, key=lambda term: len(glossary.narrower(term.iri)))
    return {"chat.offer_formula": calculated[:_TRIED], "chat.offer_narrower": [term.id for term in widest]}
