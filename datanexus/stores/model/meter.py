"""The running total of one question's, or one job's, calls to the model."""

from dataclasses import dataclass, field, replace
from threading import Event
from typing import Self

from datanexus.answer import Answer, Usage
from datanexus.answer.question import Question
from datanexus.errors import Refusal


@dataclass
class Meter:
    purpose: str
    actor: str = ""
    cancel: Event | None = None
    calls: int = 0
    usage: Usage = field(default_factory=Usage)
    findings: list[str] = field(default_factory=list)
    """The rules that the model's attempts failed."""

    @classmethod
    def of(cls, question: Question, purpose: str) -> Self:
        return cls(purpose, question.caller.name, question.cancel)

    def add(self, usage: Usage) -> None:
        self.calls += 1
        self.usage += usage

    def stop_if_cancelled(self) -> None:
        if self.cancel and self.cancel.is_set():
            raise Refusal("model.cancelled")

    def stamp(self, answer: Answer) -> Answer:
        return replace(
            answer,
            model_calls=answer.model_calls + self.calls,
            usage=answer.usage + self.usage,
            findings=(*answer.findings, *self.findings),
        )
