"""The messages of a chat."""

from typing import Literal, TypedDict

BYTES_PER_TOKEN = 3
"""Errs towards more tokens than tokenizers give for English and SQL, and counts one for each Korean syllable."""


class Turn(TypedDict):
    role: Literal["system", "user", "assistant"]
    content: str


def system(content: str) -> Turn:
    return Turn(role="system", content=content)


def user(content: str) -> Turn:
    return Turn(role="user", content=content)


def assistant(content: str) -> Turn:
    return Turn(role="assistant", content=content)


def estimate_tokens(text: str) -> int:
    return -(-len(text.encode(errors="replace")) // BYTES_PER_TOKEN)
