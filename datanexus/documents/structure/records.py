"""Finding the records of a specification: the stretches of text that each define one identifier."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from datanexus.documents.formats.lines import Line
from datanexus.documents.structure.identifiers import is_distinctive
from datanexus.documents.structure.sections import Headed

_ID_WORDS = (
    r"(?:[a-z.]+[ _]){0,2}(?:id|identifier)"
    r"|(?:\S+ ?){0,2}?(?:아이디|식별자|고유 ?번호|ID)|(?:요구사항|시험|테스트) ?번호"
)
_ID_LABEL = re.compile(rf"(?:\| )?(?:{_ID_WORDS}) ?[:|]? ", re.IGNORECASE)
_LEAD = re.compile(r"(?:\| |[-*•] |\d+(?:\.\d+)*\.? )?\[?")
_TITLE_LABEL = re.compile(r"(?:title|name|제목|명칭|이름|\S* ?(?:명|명칭))", re.IGNORECASE)
FIELD = re.compile(
    r"(?:cover\w*|verifi\w+|procedure|purpose|expected|steps?|inputs?|outputs?|pre-?\w+|configuration|comments?|notes?"
    r"|rationale|description|statement|responsible|절차|목적|기대|비고|설명|사전|검증|관련|상위)\b|[^:|]{1,30}:",
    re.IGNORECASE,
)
"""The start of a line or heading that names one of a record's fields."""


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
) -> Iterator[Record]:
    header: list[str] = []
    record: Record | None = None
    for index, (headings, line) in enumerate(lines):
        cells = line.cells
        listed = _row_record(cells, header, pattern) if header and not _labelled(line, pattern) else None
        opened = listed or _opened(line, pattern, labelled_only=bool(record and record.label))
        if opened and not accepts(opened.identifier):
            opened = None
        if opened or (record and _closes(line, lines[record.start][1])):
            yield from [record] if record else []
            record = None
        if opened:
            opened.headings, opened.start, opened.end = headings, index, index + 1
            record = None if listed else opened
            yield from [opened] if listed else []
        elif record:
            record.texts.append(_flat(line))
            record.end = index + 1
        if not listed:
            header = cells if _is_header(cells, pattern) else header if cells and not opened else []
    yield from [record] if record else []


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


def _opened(line: Line, pattern: re.Pattern[str], labelled_only: bool) -> Record | None:
    if found := _labelled(line, pattern):
        rest = line.text[found.end() :]
        titled = re.search(r"(?:Title|제목|명칭)[ :|]+([^|]{1,80})(?:\||$)", rest)
        label = line.text[: found.start()].strip("|: ")
        return Record(found[0], (), 0, 0, titled[1].strip() if titled else "", [_flat(line)], label)
    lead = _LEAD.match(line.text)
    found = pattern.match(line.text, lead.end() if lead else 0)
    if (
        not found
        or not (line.cells or found["declared"] or is_distinctive(found[0]))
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


def _closes(line: Line, opening: Line) -> bool:
    if opening.level:
        return 0 < line.level <= opening.level and not FIELD.match(line.text)
    return bool(line.level) and not (FIELD.match(line.text) and len(line.text) < 32 and not line.text[0].isdigit())


def _flat(line: Line) -> str:
    """A card's row without the empty cells that merging left."""
    return f"| {' | '.join(filter(None, line.cells))} |" if line.cells else line.text
