"""How Korean statutes number their articles and provisions."""

import re
import unicodedata
from collections.abc import Iterator, Sequence

ITEM_LETTERS = "가나다라마바사아자차카타파하거너더러머버서어저처커터퍼허고노도로모보소오조초코토포호"
CIRCLED = "①-⑳㉑-㉟㊱-㊿"
_PARAGRAPH = re.compile(rf"([{CIRCLED}])|<(\d{{2}})>")
_DOTTED = re.compile(r"(\d{1,3})(?:의(\d{1,2}))?\.(?![\d>,\]]| \d{1,2}\.)")
_BRACKETED, _HALF_BRACKETED = re.compile(r"\((\d{1,2})()\)"), re.compile(r"(\d{1,2})()\)")
_FIGURES = _DOTTED, _BRACKETED, _HALF_BRACKETED
_ITEM = re.compile(rf"([{ITEM_LETTERS}])\.")
_SUBORDINATE = re.compile(r" ?(시행령|시행규칙|시행세칙)$")


def article_key(number: str | int, branch: str | int | None = None) -> str:
    return f"{int(number):05}{int(branch or 0):03}"


def article_name(key: str) -> str:
    return f"제{int(key[:5])}조" + (f"의{int(key[5:])}" if int(key[5:]) else "")


def annex_name(word: str, number: str | None, branch: str | None) -> str:
    """`별표 1의2`, which is also the annex's key."""
    return f"{word} {int(number or 1)}" + (f"의{int(branch)}" if branch else "")


def address(paragraph: str | None, point: str | None = None, branch: str | None = None, item: str | None = None) -> str:
    """`제1항 제2호의3 가목`, from whichever of its numbers are given."""
    parts = (
        paragraph and f"제{int(unicodedata.normalize('NFKC', paragraph))}항",
        point and f"제{int(point)}호" + (f"의{int(branch)}" if branch else ""),
        item and f"{item}목",
    )
    return " ".join(filter(None, parts))


def provisions_between(first: str, last: str) -> list[str]:
    """Those that a range of one article's paragraphs, or of one paragraph's points, passes over."""
    low, high = (re.fullmatch(r"(.*제)(\d+)([항호])", each) for each in (first, last))
    if not (low and high) or low.group(1, 3) != high.group(1, 3):
        return []
    return [f"{low[1]}{number}{low[3]}" for number in range(int(low[2]) + 1, int(high[2]))]


def outline(lines: Sequence[str]) -> Iterator[tuple[str, bool]]:
    """For each line of an article: the provision that it lies in, and whether it opens that provision.

    A 호 always follows a sentence, so figures that open an article are its 항, as company rules often write them.
    """
    paragraphs = (lines and _first_of_list(lines[0])) or _PARAGRAPH
    paragraph = point = branch = item = points = None
    for line in lines:
        opens = True
        if found := paragraphs.match(line):
            paragraph, point, branch, item, points = found[1] or found[2], None, None, None, None
        elif found := (marks := points or (not item and _first_of_list(line)) or _DOTTED).match(line):
            point, branch, item, points = found[1], found[2], None, marks
        elif (found := _ITEM.match(line)) and ITEM_LETTERS.index(found[1]) == _next_item(item):
            item = found[1]
        else:
            opens = False
        yield address(paragraph, point, branch, item), opens


def _first_of_list(line: str) -> re.Pattern[str] | None:
    return next((marks for marks in _FIGURES if (found := marks.match(line)) and found[1] == "1"), None)


def _next_item(item: str | None) -> int:
    return ITEM_LETTERS.index(item) + 1 if item else 0


def parent_act(name: str) -> str:
    """The act that a 시행령 or 시행규칙 serves; any other statute is its own."""
    return _SUBORDINATE.sub("", name)
