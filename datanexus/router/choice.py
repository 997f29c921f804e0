"""The way that a question will be answered."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from datanexus.answer import Answer, Route, refused
from datanexus.answer.question import Question
from datanexus.errors import NexusError
from datanexus.ontology import Ontology
from datanexus.router.truth import settled
from datanexus.stores import Stores


@dataclass(frozen=True)
class Classification:
    route: Route
    template_id: str | None
    confidence: float


@dataclass(frozen=True)
class Choice:
    route: Route
    template_id: str | None
    confidence: float
    answer: Callable[[], Answer]
    """Nothing has run until this is called."""
    meaning: object = None
    """Equal for two wordings that ask the same."""

    def run(self, question: Question, ontology: Ontology, stores: Stores) -> Answer:
        """The answer, checked against the other sources; or why there is none."""
        try:
            question.progress("route", self.route)
            answer = settled(self.answer(), self.meaning, question, ontology, stores)
        except NexusError as error:
            answer = replace(refused(self.route, error, question.language), template_id=self.template_id)
        return replace(answer, language=question.language)
