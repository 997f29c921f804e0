"""What every format is read into: lines of plain text, with headings marked and tables as Markdown rows."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

MARGIN_LINES = 8
"""How far into a page its header or footer may reach."""
_DINGBATS = {chr(ord(first) + at): chr(ord("①") + at) for first in "❶➀➊" for at in range(10)}
"""Circled figures that word processors offer beside the plain ones."""
_ODD = re.compile(r"[\x00-\x08\x0e-\x1b\xad\u200b\ufeff\ufffe\ud800-\udfff❶-➓]")
"""Those, and what prints nothing."""
_CELL_BORDER = re.compile(r"(?<!\\)\|")
_DIGITS = re.compile(r"\d+")


class Line(NamedTuple):
    text: str
    level: int = 0
    """A heading's depth, from 1."""
    page: int | None = None

    @property
    def cells(self) -> list[str]:
        """Empty unless the line is a table's row."""
        if not self.text.startswith("|"):
            return []
        return [cell.strip() for cell in _CELL_BORDER.split(self.text.removesuffix("|"))[1:]]


@dataclass(frozen=True)
class Content:
    lines: Sequence[Line]
    title: str = ""
    """The name that the file states for a statute."""
    short_name: str = ""
    field: str = ""
    """The field of law, where the file states one."""
    wrapped: bool = False
    """A line ends at the page's edge, not at the end of a paragraph."""
    scanned_pages: tuple[int, ...] = ()


def tidy(text: str) -> str:
    composed = unicodedata.normalize("NFC", text)
    return " ".join(_ODD.sub(lambda found: _DINGBATS.get(found[0], ""), composed).split())


def paragraphs(text: str, level: int = 0, page: int | None = None) -> list[Line]:
    return [Line(tidied, level, page) for line in text.splitlines() if (tidied := tidy(line))]


def row(cells: Iterable[str], page: int | None = None) -> list[Line]:
    """One line, or none for an empty row. A lone cell of several lines is only a frame around them."""
    cells = list(cells)
    if len(cells) == 1 and len(framed := paragraphs(cells[0], page=page)) > 1:
        return framed
    texts = [tidy(cell).replace("|", r"\|") for cell in cells]
    return [Line(f"| {' | '.join(texts)} |", 0, page)] if any(texts) else []


def without_furniture(lines: Sequence[Line]) -> list[Line]:
    """Drops running headers and footers: lines that, but for their numbers, stand at the edge of most pages."""
    pages = [list(page) for _, page in groupby(lines, lambda line: line.page)]
    for _ in ("top", "bottom"):
        seen = Counter(pattern for page in pages for pattern in {_pattern(line) for line in page[:MARGIN_LINES]})
        furniture = {pattern for pattern, count in seen.items() if count > max(len(pages) / 2, 1)}
        pages = [_trimmed(page, set(furniture))[::-1] for page in pages]
    return [line for page in pages for line in page]


def _trimmed(page: list[Line], furniture: set[str]) -> list[Line]:
    for index, line in enumerate(page):
        if _pattern(line) not in furniture:
            return page[index:]
        furniture.remove(_pattern(line))
    return []


def _pattern(line: Line) -> str:
    # A page number ends or begins a short line, or stands alone; a number inside a word tells real lines apart.
    return " ".join(word if any(c.isalpha() for c in word) else _DIGITS.sub("0", word) for word in line.text.split())
