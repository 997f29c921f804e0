"""Finding the records of a specification: the stretches of text that each define one identifier."""

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field

from datanexus.documents.formats.lines import Line
from datanexus.documents.structure.identifiers import is_distinctive
from datanexus.documents.structure.sections import Headed

_ID_WORDS = (
    r"(?:[a-z.]+[ _]){0,2}(?:id|identifier|key)"
    r"|(?:\S+ ?){0,2}?(?:아이디|식별자|고유 ?번호|ID)|(?:요구사항|시험|테스트) ?번호"
)
_ID_LABEL = re.compile(rf"(?:\| )?(?:{_ID_WORDS}) ?[:|]? ", re.IGNORECASE)
_LEAD = re.compile(r"(?:\| |[-*•] |\d+(?:\.\d+)*\.? )?\[?")
_TITLE_LABEL = re.compile(r"title|name|summary|제목|이름|\S* ?(?:(?<!설)명|명칭|항목)", re.IGNORECASE)
FIELD = re.compile(
    r"(?:cover\w*|verifi\w+|procedure|purpose|expected|steps?|inputs?|outputs?|pre-?\w+|configuration|comments?|notes?"
    r"|rationale|description|statement|responsible|절차|목적|기대|비고|설명|사전|검증|관련|상위)\b|[^:|]{1,30}:",
    re.IGNORECASE,
)
"""The start of a line or heading that names one of a record's fields."""
_STEP = re.compile(r"\| (\w+)[-.]\d+ \|")
_CLASS = re.compile(r"\| 요구 ?사항 ?(?:분류|구분|유형) \|")
_STATEMENT = re.compile(r"\| (?:statement|description|정의|세부 ?내용) \|", re.IGNORECASE)
"""A field that a card has once."""


@dataclass
class Record:
    identifier: str
    headings: tuple[str, ...]
    start: int
    end: int
    title: str
    texts: list[str] = field(default_factory=list)
    label: str = ""
    """What the document calls the identifier, such as `Test ID`."""
    in_list: bool = False
    """One row of a table with a header, as against a card or section of its own."""


def find_records(
    lines: Sequence[Headed], pattern: re.Pattern[str], accepts: Callable[[str], object] = bool
) -> list[Record]:
    records: list[Record] = []
    header: list[str] = []
    growing: Record | None = None
    stepped = {found[1] for _, line in lines if (found := _STEP.match(line.text))}
    for index, (headings, line) in enumerate(lines):
        cells = line.cells
        if records and records[-1].end == index and (more := _continuation(records[-1], cells, header)):
            records[-1].texts += more
            records[-1].end += 1
            continue
        listed = _row_record(cells, header, pattern) if header and not _labelled(line, pattern) else None
        opened = listed or _opened(line, pattern, stepped, labelled_only=bool(growing and growing.label))
        if opened and accepts(opened.identifier):
            opened.headings, opened.start, opened.end = headings, index, index + 1
            _take_top_row(opened, growing, lines)
            if not (growing and cells and _is_step(opened, growing, lines)):
                growing = None if listed or _is_one_of_rows(opened, records, lines) else opened
            records.append(opened)
        elif growing and not _closes(line, lines[growing.start][1], growing.texts):
            growing.texts.append(_flat(line))
            growing.end = index + 1
        else:
            growing = None
        if not listed:
            header = cells if _is_header(cells, pattern) else header if cells and not opened else []
    return records


def _continuation(record: Record, cells: Sequence[str], header: Sequence[str]) -> list[str]:
    """The fields of a row under a merged cell, which has the identifier only in its first row."""
    fields = dict(zip(header, cells, strict=False))
    is_merged = record.in_list and len(cells) == len(header) and fields.get(record.label) == ""
    return [f"{name}: {cell}" for name, cell in fields.items() if cell and is_merged]


def _is_one_of_rows(record: Record, earlier: Sequence[Record], lines: Sequence[Headed]) -> bool:
    """What follows a table of records is not about the last of them."""
    rows = [each.start for each in (*earlier[-1:], record) if lines[each.start][1].cells]
    return not record.label and rows == [record.start - 1, record.start]


def _is_step(row: Record, section: Record, lines: Sequence[Headed]) -> bool:
    """What follows the rows `T1-1` and `T1-2` under the heading `T1` is still about `T1`."""
    return bool(lines[section.start][1].level) and row.identifier.startswith(
        tuple(section.identifier + c for c in "-._")
    )


def _take_top_row(card: Record, previous: Record | None, lines: Sequence[Headed]) -> None:
    """A card may state its class in a row above its identifier."""
    above = lines[card.start - 1][1]
    if card.start and card.label and not card.in_list and _CLASS.match(above.text):
        card.start -= 1
        card.texts.insert(0, _flat(above))
        if previous and previous.end > card.start > previous.start:
            previous.end -= 1
            previous.texts.pop()


def _is_header(cells: Sequence[str], pattern: re.Pattern[str]) -> bool:
    names = [cell for cell in cells if cell]
    naming = (
        rf"{_ID_WORDS}|no\.?|번호|req(?:uirement)?s?|tests?(?: cases?)?|components?|요구사항|시험|테스트(?: ?케이스)?"
    )
    plain = len(set(names)) > 1 and all(len(name) < 40 and not pattern.search(name) for name in names)
    return plain and any(re.fullmatch(naming, name, re.IGNORECASE) for name in names)


def _row_record(cells: Sequence[str], header: Sequence[str], pattern: re.Pattern[str]) -> Record | None:
    fields = [(name, cell) for name, cell in zip(header, cells, strict=False) if cell]
    found = [(name, cell) for name, cell in fields if pattern.fullmatch(cell)]
    named = [each for each in found if re.fullmatch(_ID_WORDS, each[0], re.IGNORECASE) and not FIELD.match(each[0])]
    if (not named and found[:1] != fields[:1]) or not found:
        return None
    own = [each for each in named if named[0][1] in each[1]]
    label, identifier = max(own, key=lambda each: len(each[1])) if own else found[0]
    title = next((cell for name, cell in fields if _TITLE_LABEL.fullmatch(name)), "")
    texts = [f"{name}: {cell}" for name, cell in fields if cell != identifier]
    return Record(identifier, (), 0, 0, title, texts, label, in_list=True)


def _labelled(line: Line, pattern: re.Pattern[str]) -> re.Match[str] | None:
    label = _ID_LABEL.match(line.text[:60])
    return (
        pattern.match(line.text, label.end())
        if label and not FIELD.match(line.text.partition(" ")[0].rstrip(":"))
        else None
    )


def _opened(line: Line, pattern: re.Pattern[str], stepped: Collection[str], labelled_only: bool) -> Record | None:
    if found := _labelled(line, pattern):
        rest = line.text[found.end() :]
        titled = re.search(r"(?:Title|제목|명칭)[ :|]+([^|]{1,80})(?:\||$)", rest)
        label = line.text[: found.start()].strip("|: ")
        return Record(found[0], (), 0, 0, titled[1].strip() if titled else "", [_flat(line)], label)
    lead = _LEAD.match(line.text)
    found = pattern.match(line.text, lead.end() if lead else 0)
    if (
        not found
        or not (line.cells or found["declared"] or is_distinctive(found[0]) or (line.level and found[0] in stepped))
        or (labelled_only and not line.level)
    ):
        return None
    rest = line.text[found.end() :]
    title = rest.lstrip("]:.–—-| ").partition("|")[0].strip()
    next_one = pattern.match(title)
    stands_alone = rest.startswith(" |") if line.cells else not rest[:1].isalpha()
    described = (
        title[:1].isalnum()
        and (line.cells or not title[0].islower())
        and not (next_one and is_distinctive(next_one[0]))
    )
    if stands_alone and (described or line.level):
        return Record(found[0], (), 0, 0, title if len(title) < 100 else "", [_flat(line)])
    return None


def _closes(line: Line, opening: Line, texts: Sequence[str]) -> bool:
    if (stated := _STATEMENT.match(line.text)) and any(text.startswith(stated[0]) for text in texts):
        # The next card has lost the row with its identifier, as at the top of a page.
        return True
    if opening.level:
        return 0 < line.level <= opening.level and not FIELD.match(line.text)
    return bool(line.level) and not (FIELD.match(line.text) and len(line.text) < 32 and not line.text[0].isdigit())


def _flat(line: Line) -> str:
    """A card's row without the empty cells that merging left."""
    return f"| {' | '.join(filter(None, line.cells))} |" if line.cells else line.text
