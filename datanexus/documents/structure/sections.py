"""Any text, cut into passages by heading."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from textwrap import wrap

from datanexus.documents.formats.lines import Line
from datanexus.ontology.passage import Passage, PassageKind

PASSAGE_CHARACTERS = 1500
_CONTENTS = re.compile(r"(table of )?contents|list of (figures|tables)|목 ?차|차 ?례", re.IGNORECASE)
_CONTENTS_ENTRY = re.compile(r"[.·…]{5} ?\d+$")
_NUMBERED = re.compile(r"(\d{1,2}(?:\.\d{1,2})*)\.? \S")
_TYPED = re.compile(
    r"(\d{1,2}(?:\.\d{1,2})+\.?|\d{1,2}\.|[Ⅰ-Ⅹ]\.|제 ?\d+ ?[장절]|(?:Article|Section|Chapter) \d+[.:]?)"
    r" [A-Z가-힣(][^.:]{0,50}(?<![,;다])"
)

Headed = tuple[tuple[str, ...], Line]


def headed(lines: Sequence[Line]) -> Iterator[Headed]:
    """Each line with the headings over it. A heading's own number tells its depth better than converted files do."""
    above: list[tuple[int, str]] = []
    headings: tuple[str, ...] = ()
    for line in lines if any(line.level for line in lines[1:]) else _with_typed_headings(lines):
        if line.level:
            numbered = _NUMBERED.match(line.text)
            depth = numbered[1].count(".") + 2 if numbered else line.level
            over = (each for each in above if each[0] < depth and not _CONTENTS.fullmatch(each[1]))
            above = [*over, (depth, line.text[:200])]
            headings = tuple(text for _, text in above)
        yield headings, line


def _with_typed_headings(lines: Sequence[Line]) -> Iterator[Line]:
    """Where no heading is marked as one, a short numbered line stands for it, unless it is an item of a list."""
    shapes = [found and re.sub(r"\d+", "0", found[1]) for found in (_TYPED.fullmatch(line.text) for line in lines)]
    for line, before, shape, after in zip(lines, [None, *shapes], shapes, [*shapes[1:], *shapes[-1:]], strict=False):
        yield line._replace(level=2) if shape and shape not in (before, after) else line


def sections(lines: Iterable[Headed]) -> Iterator[Passage]:
    for headings, group in groupby(lines, lambda each: each[0]):
        title = headings[-1] if headings else ""
        body = [line for _, line in group if not line.level and not _CONTENTS_ENTRY.search(line.text)]
        if not _CONTENTS.fullmatch(title):
            yield from pieces(title, "section", body, title, headings[:-1])


def pieces(
    locator: str, kind: PassageKind, lines: Sequence[Line], title: str, headings: tuple[str, ...] = ()
) -> Iterator[Passage]:
    for number, piece in enumerate(_cut(lines), 1):
        page = piece[-1].page
        place = f"p. {page}" if page else f"§{number}" if number > 1 or not locator else ""
        text = "\n".join(_with_table_rules(piece))
        yield Passage(", ".join(filter(None, (locator, place))), kind, text, title, headings, page=page)


def _cut(lines: Sequence[Line]) -> Iterator[list[Line]]:
    """Pieces of one page and about `PASSAGE_CHARACTERS`; a table that is cut repeats its header."""
    piece: list[Line] = []
    header, size = None, 0
    for line in (part for whole in lines for part in _wrapped(whole)):
        in_table = line.text.startswith("|")
        if piece and (size + len(line.text) > PASSAGE_CHARACTERS or line.page != piece[-1].page):
            yield piece
            piece, size = [header] if header and in_table and len(header.text) < PASSAGE_CHARACTERS else [], 0
        header = (header or line) if in_table else None
        piece.append(line)
        size += len(line.text)
    if piece:
        yield piece


def _wrapped(line: Line) -> list[Line]:
    if len(line.text) <= PASSAGE_CHARACTERS or line.text.startswith("|"):
        return [line]
    return [line._replace(text=text) for text in wrap(line.text, PASSAGE_CHARACTERS, break_on_hyphens=False)]


def _with_table_rules(lines: Sequence[Line]) -> Iterator[str]:
    for in_table, group in groupby(lines, lambda line: line.text.startswith("|")):
        first, *rest = group
        yield first.text
        if in_table:
            yield "|" + " --- |" * len(first.cells)
        yield from (line.text for line in rest)
