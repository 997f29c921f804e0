"""A question, with all that bears on its answer."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import date
from threading import Event

from datanexus.answer.caller import OPERATOR, Caller
from datanexus.messages import Language

Progress = Callable[[str, str], None]
"""Told each stage ("route", "query", "model", "check", "text") and its detail, as the work goes on."""


def unwatched(stage: str, detail: str) -> None:
    """The progress of a question that nobody watches."""


@dataclass(frozen=True)
class Question:
    text: str
    today: date
    language: Language
    caller: Caller = OPERATOR
    previous: tuple[str, ...] = ()
    """The conversation's earlier questions, oldest first."""
    area: str | None = None
    cancel: Event | None = field(default=None, compare=False)
    progress: Progress = field(default=unwatched, compare=False)
