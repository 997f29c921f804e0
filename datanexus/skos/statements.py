"""Turtle as text: where each statement stands, and how deeply it nests."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from datanexus.errors import InputError

MAX_DEPTH = 64

_STRINGS = (
    r'"""(?:[^"\\]++|\\.|"(?!""))*+(?:""")?',
    r"'''(?:[^'\\]++|\\.|'(?!''))*+(?:''')?",
    r'"(?:[^"\\\n]++|\\.)*+"?',
    r"'(?:[^'\\\n]++|\\.)*+'?",
)
_OPAQUE = "|".join((*_STRINGS, r"<[^<>\0- ]*+>", r"#[^\r\n]*+", r"\\."))
_BRACKET = re.compile(rf"(<<|[\[({{])|{_OPAQUE}|(>>|[\])}}])", re.DOTALL)
_COMMENT = re.compile(rf"(#[^\r\n]*+)|{_OPAQUE}", re.DOTALL)
_STATEMENT = re.compile(
    r"(?:\s++|#[^\r\n]*+)*+"
    rf"((?i:PREFIX\s[^>]*+>|BASE\s[^>]*+>)|(?:[^\"'<#\\.]++|{_OPAQUE}|<|\.(?![\s#]|\Z))++\.?)?",
    re.DOTALL,
)
_DIRECTIVE = re.compile(r"@|(?i:PREFIX|BASE)\s")


@dataclass(frozen=True)
class Statement:
    text: str
    start: int
    line: int

    @property
    def is_directive(self) -> bool:
        return bool(_DIRECTIVE.match(self.text))

    @property
    def comments(self) -> list[str]:
        return [comment for comment in _COMMENT.findall(self.text) if comment]


def statements(text: str) -> Iterator[Statement]:
    line, counted = 1, 0
    for match in _STATEMENT.finditer(text):
        if match[1]:
            line += text.count("\n", counted, match.start(1))
            counted = match.start(1)
            yield Statement(match[1], counted, line)


def refuse_deep_nesting(text: str, name: str) -> None:
    """For Turtle and JSON alike. It comes before parsing, because the parser's stack and time grow with the depth."""
    if sum(map(text.count, ("<<", "[", "(", "{"))) <= MAX_DEPTH:
        return
    depth = 0
    for opening, closing in _BRACKET.findall(text):
        if opening or closing:
            depth = depth + 1 if opening else max(0, depth - 1)
            if depth > MAX_DEPTH:
                raise InputError("glossary.too_deep", file=name, limit=MAX_DEPTH)
