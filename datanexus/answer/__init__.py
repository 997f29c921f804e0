"""What every door gives back for a question."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from datanexus.errors import InputError, NexusError
from datanexus.messages import Language

Status = Literal["answered", "clarify", "refused"]
Route = Literal["CYPHER_TEMPLATE", "GOVERNED_SQL", "DOCUMENT_SEARCH", "LLM_FALLBACK"]
Trust = Literal["governed", "verified", "model"]
Authority = Literal["glossary", "warehouse", "approved_fact", "extracted_fact", "document", "model"]
"""The Hierarchy of Truth, from the top."""
Cell = str | int | float | bool | None


@dataclass(frozen=True)
class Column:
    name: str
    unit: str | None = None
    labels: Mapping[str, str] | None = None
    """The label of each stored code."""
    kind: Literal["group", "time", "measure"] | None = None
    grain: str | None = None


@dataclass(frozen=True)
class Citation:
    document: str
    locator: str
    text: str
    passage: str | None = None
    """The id by which the passage opens in context."""


@dataclass(frozen=True)
class Reason:
    code: str
    message: str


class BadInput(Reason):
    """The settings or the input are at fault, so no other wording would get an answer."""


@dataclass(frozen=True)
class Edge:
    """One step of a hierarchy or path, by label, for drawing."""

    source: str
    predicate: str
    target: str


@dataclass(frozen=True)
class Claim:
    authority: Authority
    text: str
    source: str
    document: str | None = None


@dataclass(frozen=True)
class Conflict:
    """Two sources disagree; the Hierarchy of Truth chose the winner."""

    subject: str
    winner: Claim
    loser: Claim
    about: tuple[str, ...] = ()
    """The IRIs of all that the claims name, where that is known."""


@dataclass(frozen=True)
class Usage:
    prompt_tokens: int = 0
    cached_tokens: int = 0
    completion_tokens: int = 0
    cost: float = 0.0

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(*(mine + theirs for mine, theirs in zip(vars(self).values(), vars(other).values(), strict=True)))


@dataclass(frozen=True)
class Answer:
    status: Status
    route: Route
    text: str
    template_id: str | None = None
    confidence: float = 0.0
    trust: Trust | None = None
    reading: str | None = None
    query: str | None = None
    terms: tuple[str, ...] = ()
    columns: tuple[Column, ...] = ()
    rows: Sequence[Sequence[Cell]] = ()
    truncated: bool = False
    citations: tuple[Citation, ...] = ()
    edges: tuple[Edge, ...] = ()
    options: tuple[str, ...] = ()
    """When asking back: whole questions, each of which can be asked as it stands."""
    suggestions: tuple[str, ...] = ()
    """Answerable questions to try next."""
    notes: tuple[str, ...] = ()
    """What to know before relying on it, such as the date at which the data ends."""
    unknown_words: tuple[str, ...] = ()
    findings: tuple[str, ...] = ()
    """The rules that a model's queries failed, over all attempts."""
    conflicts: tuple[Conflict, ...] = ()
    parts: tuple["Answer", ...] = ()
    reason: Reason | None = None
    cache_age: float | None = None
    model_calls: int = 0
    usage: Usage = field(default_factory=Usage)
    elapsed_ms: float = 0.0
    language: Language = "en"
    id: str | None = None
    conversation: str | None = None

    def __post_init__(self) -> None:
        # Lists through every door, and never the very rows that a cache holds.
        if not isinstance(self.rows, list) or not all(isinstance(row, list) for row in self.rows[:1]):
            object.__setattr__(self, "rows", [list(row) for row in self.rows])

    def to_json(self) -> dict[str, Any]:
        # `asdict` would deep-copy every cell and name.
        plain = {name: _plain(value) for name, value in vars(self).items() if name != "rows"}
        plain["columns"] = [{k: v for k, v in column.items() if v is not None} for column in plain["columns"]]
        return plain | {"rows": self.rows}


def _plain(value: Any) -> Any:
    if isinstance(value, tuple):
        return [_plain(item) for item in value]
    if isinstance(value, Answer):
        return value.to_json()
    if hasattr(value, "__dataclass_fields__"):
        return {name: _plain(part) for name, part in vars(value).items()}
    return dict(value) if isinstance(value, dict) else value


def refused(route: Route, error: NexusError, language: Language) -> Answer:
    message = error.text(language)
    reason = (BadInput if isinstance(error, InputError) else Reason)(error.code, message)
    return Answer("refused", route, message, reason=reason, language=language)
