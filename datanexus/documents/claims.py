"""Whether the passages that a sentence cites bear it out. In doubt they do not: the reader still has the passages."""

import re
from collections.abc import Iterator, Sequence

from datanexus.answer import Citation
from datanexus.documents.search.words import is_empty, pieces_of, stem, words
from datanexus.documents.structure.statutes import NOTE
from datanexus.messages import language_of
from datanexus.ontology.glossary import fold

_MARK = re.compile(r"\[(\d{1,3}(?:, ?\d{1,3})*)\]")
_UNITS = {
    "year": "년",
    "month": "개월",
    "week": "주",
    "day": "일",
    "hour": "시간",
    "minute": "분",
    "percent": "%",
    "퍼센트": "%",
}
_FIGURE = re.compile(rf"(\d+(?:[.,]\d+)*)[ -]?([십백천만억]+|월|{'|'.join([*_UNITS, *_UNITS.values()])})?")
_NUMERALS = ["two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"]
_SPELT = {word: str(n) for n, word in enumerate(_NUMERALS, 2)} | {chr(ord("①") + n): f" {n + 1}항 " for n in range(20)}
_SPELLING = re.compile(rf"[①-⑳]|\b(?:{'|'.join(_NUMERALS)})\b")
_QUOTATION = re.compile(r"[\"“「『]([^\"“”「」『』]+)[\"”」』]|(?<![A-Za-z])['‘]([^'‘’]+)['’](?![A-Za-z])")
_ADDRESS = re.compile(r"\w+://[^\s)\]]*\w|www\.[^\s)\]]*\w|[\w.]+@[\w.]*\w|[A-Za-z]+[-_][\w.-]*\d", re.ASCII)
_CLAUSE_END = re.compile(
    r"(?<=[^\d\s][.!?;]) |,? (?:but|unless|except|whereas|if|when) |(?<=[있없않]고|으며|하며|으나|지만|하되),? "
)
_DENIAL = re.compile(r"\b(?:no|not|never|none|neither|cannot|prohibit\w*|forbid\w*)\b|n['’]t\b", re.IGNORECASE)
_KOREAN_DENIAL = re.compile(r"않|아니|아닙|없|못|(?<![가-힣])안 ?[되된됩돼]|금지|불가")
PREDICATE_WORDS = 2
"""A Korean clause is denied in its last words. An earlier 없는 or 아니한 only sets a condition."""


def borne_out(sentence: str, citations: Sequence[Citation]) -> bool:
    numbers = {int(number) for mark in _MARK.findall(sentence) for number in mark.split(",")}
    if not numbers or not all(1 <= number <= len(citations) for number in numbers):
        return False
    cited = [citations[number - 1] for number in sorted(numbers)]
    source = " ".join(f"{each.document} {each.locator} {each.text}" for each in cited)
    claim = _MARK.sub("", sentence)
    literal = [*(a or b for a, b in _QUOTATION.findall(claim)), *_ADDRESS.findall(claim)]
    stated = _figures(source)
    return (
        _figures(claim) <= stated | {(digits, "") for digits, _ in stated}
        and all(fold(each).strip(".,") in fold(source) for each in literal)
        and _shares_words(claim, source)
        and _agrees(claim, [clause for each in cited for clause in _clauses(each.text)])
    )


def _figures(text: str) -> set[tuple[str, str]]:
    """With the multiplier or unit that follows, since 30일 does not bear out 30개월 or 30 months."""
    spelt = _SPELLING.sub(lambda found: _SPELT[found[0]], text.casefold())
    return {(digits.replace(",", ""), _UNITS.get(unit, unit)) for digits, unit in _FIGURE.findall(spelt)}


def _shares_words(claim: str, source: str) -> bool:
    """A sentence in the passage's own language must have some of its words. A translation cannot be held to that."""
    stems = _stems(claim)
    return bool(stems) and (language_of(claim) != language_of(source) or _shared(stems, source) * 3 >= len(stems))


def _agrees(claim: str, source: Sequence[tuple[str, bool]]) -> bool:
    """Each clause must affirm or deny as does a clause of the source that has the most of its words."""
    for clause, denies in _clauses(claim):
        stems = _stems(clause)
        shares = [(_shared(stems, text), each_denies) for text, each_denies in source]
        if (max(shares, default=(0,))[0], denies) not in shares:
            return False
    return True


def _clauses(text: str) -> Iterator[tuple[str, bool]]:
    """Each with whether it denies. The items of a list follow the sentence that leads into them."""
    lead = False
    for line in NOTE.sub("", text).splitlines():
        is_item = not line.rstrip().endswith((".", ":", "!", "?"))
        for clause in filter(_stems, _CLAUSE_END.split(line)):
            predicate = " ".join(words(clause)[-PREDICATE_WORDS:])
            denies = bool(_DENIAL.search(clause) or _KOREAN_DENIAL.search(predicate))
            yield clause, denies or (is_item and lead)
            lead = lead if is_item else denies


def _stems(text: str) -> list[str]:
    return [stem(word) for word in words(text) if not is_empty(word)]


def _shared(stems: Sequence[str], text: str) -> int:
    folded = text.casefold()
    return sum(any(piece in folded for piece in pieces_of(each)) for each in stems)
