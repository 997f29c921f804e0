"""The spelling on which phrases are matched: no case, accents, spaces, punctuation or English plurals."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from typing import Protocol, TypeVar

_SYLLABLES = "가-힣\u3040-\u30ff\u4e00-\u9fff"
_PIECE = re.compile(
    rf"([{_SYLLABLES}]+)|[\u1100-\u115f][\u1160-\u11ff]+|[^\W\d_{_SYLLABLES}\u1100-\u11ff]+|\d+"
    r"|!=|[%$~+<>=#&₩€£¥≥≤≠↑↓×÷℃℉\u3380-\u33ff]"
)
_UNACCENTED = re.compile(r"[\x00-\x7f가-힣]*")
_IRREGULAR = {
    "people": "person",
    "children": "child",
    "men": "man",
    "women": "woman",
    "ids": "id",
    "ins": "in",
    "ups": "up",
}
_PLURAL = re.compile(r"(?<=..u)ses?$|(?<=ss|ch|sh)es?$|(?<=[xz])es?$|(?<=..[^s])s$")


class Text:
    """A text and its key. A phrase may start and end only at the key offsets in `starts` and `ends`.

    Those are the edges of words, and of every Korean syllable, as a particle follows its noun with no space.
    """

    def __init__(self, raw: str) -> None:
        self.raw = raw
        self.starts: dict[int, int] = {}
        self.ends: dict[int, int] = {}
        pieces, at = [], 0
        for match in _PIECE.finditer(raw):
            start, end = match.span()
            piece = match[1] or _word_key(match[0])
            pieces.append(piece)
            if match[1]:
                for offset in range(start, end):
                    self.starts[at] = offset
                    at += 1
                    self.ends[at] = offset + 1
            else:
                self.starts[at] = start
                at += len(piece)
                self.ends[at] = end
        self.key = "".join(pieces)

    def typed(self, start: int, end: int) -> str:
        return self.raw[self.starts[start] : self.ends[end]]

    def gap(self, at: int) -> str:
        """The spaces and punctuation that the key leaves out at this offset."""
        return self.raw[self.ends.get(at, 0) : self.starts.get(at, len(self.raw))]

    def joined(self, at: int) -> bool:
        """Whether the offset falls between two syllables of one Korean word."""
        return 0 < at < len(self.key) and is_hangul(self.key[at - 1]) and is_hangul(self.key[at]) and not self.gap(at)


@lru_cache(maxsize=1 << 12)
def key(phrase: str) -> str:
    return "".join([match[1] or _word_key(match[0]) for match in _PIECE.finditer(phrase)])


def words_of(phrase: str) -> list[str]:
    return [match[0] for match in _PIECE.finditer(phrase)]


def is_hangul(character: str) -> bool:
    return "가" <= character <= "힣"


def plain(text: str) -> str:
    """Without case, width or accents."""
    if _UNACCENTED.fullmatch(text):
        return text.lower()
    letters = unicodedata.normalize("NFKD", text.casefold())
    return unicodedata.normalize("NFC", "".join(c for c in letters if not unicodedata.combining(c)))


def singular(word: str) -> str:
    """One spelling for a lower-case noun and its plural. A full stemmer would merge "active" with "activation"."""
    if word in _IRREGULAR:
        return _IRREGULAR[word]
    word = _PLURAL.sub("", word)
    if word.endswith("smen"):
        return word[:-2] + "an"
    if word.endswith("people"):
        return word.removesuffix("people") + "person"
    return word[:-2] + "y" if word.endswith("ie") else word


@lru_cache(maxsize=1 << 16)
def _word_key(word: str) -> str:
    is_initials = len(word) == 3 and word[:2].isupper() and word[2] == "s"  # "POs"
    stem = singular(plain(word[:2] if is_initials else word))
    # Long words run together, so "line item" finds "lineitem". Short ones may not, or "are a" would find "area".
    return f"·{stem}·" if stem.isdigit() or (len(stem) < 3 and stem.isascii()) else stem


class Spanning(Protocol):
    @property
    def start(self) -> int: ...
    @property
    def end(self) -> int: ...


S = TypeVar("S", bound=Spanning)


def longest(spans: Iterable[S]) -> list[S]:
    """The leftmost and then longest spans that do not overlap."""
    kept: list[S] = []
    for span in sorted(spans, key=lambda each: (each.start, -each.end)):
        if not kept or span.start >= kept[-1].end:
            kept.append(span)
    return kept


def plural(noun: str) -> str:
    """Of an English noun in lower case; anything else as it is."""
    if not noun.isascii() or not noun[-1:].islower() or singular(noun) != noun or noun.endswith(("data", "staff")):
        return noun
    if noun.endswith(("s", "x", "z", "ch", "sh")):
        return noun + "es"
    return noun[:-1] + "ies" if noun.endswith("y") and noun[-2:-1] not in "aeiou" else noun + "s"
