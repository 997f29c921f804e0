"""A stretch of a question with one kind of meaning, and what it costs to read it so."""

from typing import Any, Literal, NamedTuple

Kind = Literal["light", "ending", "word", "term", "unbound", "verb", "period", "number", "quote", "unknown"]
Span = tuple[int, int]

# A reading with fewer, and so longer, phrases costs less. The fractions settle what one and the same phrase is.
LIGHT, LABEL, STORED, WORD, NUMBER, UNBOUND, VERB, SHORT, LAST_RESORT = 0.7, 1.0, 1.02, 1.05, 1.1, 1.15, 1.2, 1.25, 1.6


class Token(NamedTuple):
    """A span of the question's key, with one kind of meaning."""

    start: int
    end: int
    kind: Kind
    meaning: Any
    cost: float
