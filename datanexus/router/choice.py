"""The way that a question will be answered."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from datanexus.answer import Answer, Route, refused
from datanexus.errors import NexusError
from datanexus.messages import Language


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

    def run(self, language: Language) -> Answer:
        try:
            return self.answer()
        except NexusError as error:
            return replace(refused(self.route, error, language), template_id=self.template_id)
