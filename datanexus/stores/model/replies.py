"""Reads the endpoint's replies. The client does not validate them, so any field may be missing or mistyped."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from time import monotonic
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from datanexus.errors import Refusal, ServiceError

Shape = TypeVar("Shape", bound=BaseModel)


class _Said(BaseModel):
    content: str | None = None
    refusal: str | None = None


class _Choice(BaseModel):
    message: _Said | None = None
    delta: _Said | None = None
    finish_reason: str | None = None


class _Cached(BaseModel):
    cached_tokens: int | None = None


class Tokens(BaseModel):
    prompt_tokens: int = 0
    completion_tokens: int = 0
    prompt_tokens_details: _Cached | None = None


class _Piece(BaseModel):
    choices: list[_Choice]
    usage: Tokens | None = None


class _Vector(BaseModel):
    index: int
    embedding: list[float]


class _Vectors(BaseModel):
    data: list[_Vector]
    usage: Tokens | None = None


@dataclass
class Reply:
    pieces: list[str] = field(default_factory=list)
    finish: str | None = None
    refused: bool = False
    tokens: Tokens | None = None

    def take(self, completion: Any) -> str:
        """Adds a whole completion or one chunk, and gives its text."""
        piece = _shaped(_Piece, completion)
        self.tokens = piece.usage or self.tokens
        choice = piece.choices[0] if piece.choices else _Choice()
        said = choice.message or choice.delta or _Said()
        self.finish = choice.finish_reason or self.finish or ("stop" if choice.message else None)
        self.refused |= bool(said.refusal)
        self.pieces.append(said.content or "")
        return self.pieces[-1]

    def follow(self, chunks: Iterable[Any], seconds: float, on_text: Callable[[str], None]) -> None:
        """The client's time-out is between two chunks; this one is for them all."""
        deadline = monotonic() + seconds
        for chunk in chunks:
            on_text(self.take(chunk))
            if monotonic() > deadline:
                raise ServiceError("model.model_timeout", seconds=seconds)

    def text(self) -> str:
        """Only a finished reply: half a query may well run, and be wrong."""
        if self.refused or self.finish == "content_filter":
            raise Refusal("model.model_filtered")
        if self.finish == "length":
            raise ServiceError("model.model_cut_off")
        if self.finish is None or not any(self.pieces):
            raise ServiceError("model.model_malformed")
        return "".join(self.pieces)


def vectors_of(response: Any, wanted: int) -> tuple[list[list[float]], int]:
    """The embeddings in the order of their texts, and the tokens that the server counted."""
    given = _shaped(_Vectors, response)
    if len(given.data) != wanted:
        raise ServiceError("model.model_malformed")
    ordered = sorted(given.data, key=lambda each: each.index)
    return [each.embedding for each in ordered], given.usage.prompt_tokens if given.usage else 0


def _shaped(shape: type[Shape], response: Any) -> Shape:
    try:
        return shape.model_validate(response, from_attributes=True)
    except ValidationError:
        raise ServiceError("model.model_malformed") from None
