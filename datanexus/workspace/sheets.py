"""Tables as people keep them, in CSV or a workbook."""

import csv
import io
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from datanexus.errors import InputError
from datanexus.ontology.glossary import fold
from datanexus.workspace.archives import refuse_zip_bomb
from datanexus.workspace.text import decode, read_bytes
from datanexus.workspace.workbooks import grids

WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
HEADER_ROWS = 50
"""How far down a header is looked for."""


@dataclass(frozen=True)
class Sheet:
    name: str
    rows: Sequence[Sequence[str]]
    """Trimmed text. Each cell of a merged range holds the range's value."""

    def header(
        self, columns: Mapping[str, Collection[str]], required: Collection[str]
    ) -> tuple[int, dict[str, int]] | None:
        """The first row that has the required columns, under any of their headings, and where each column stands."""
        known = {heading_key(heading): name for name, headings in columns.items() for heading in (name, *headings)}
        for index, row in enumerate(self.rows[:HEADER_ROWS]):
            found = {
                known[key]: at for at, cell in reversed(list(enumerate(row))) if (key := heading_key(cell)) in known
            }
            if set(required) <= found.keys():
                return index, found
        return None

    def records(
        self, columns: Mapping[str, Collection[str]], required: Collection[str]
    ) -> Iterator[tuple[int, dict[str, str]]]:
        """Each row below the header, with its line number, but for empty rows and repeats of the header."""
        header = self.header(columns, required)
        if header is None:
            raise InputError("files.no_header", sheet=self.name, columns=list(required))
        start, places = header
        for line, row in enumerate(self.rows[start + 1 :], start + 2):
            if any(row) and row != self.rows[start]:
                yield line, {name: row[at] if at < len(row) else "" for name, at in places.items()}


def plain_text(cell: str) -> str:
    """Composed, as macOS does not save Hangul, and without the no-break spaces and padding that pasting brings."""
    return unicodedata.normalize("NFC", cell).replace("\xa0", " ").replace("\0", "").strip()


def heading_key(cell: str) -> str:
    return "".join(filter(str.isalnum, fold(cell)))


def read_sheets(path: Path) -> list[Sheet]:
    return parse_sheets(read_bytes(path), path)


def parse_sheets(raw: bytes, path: Path) -> list[Sheet]:
    if path.suffix.lower() in WORKBOOKS:
        return _workbook(raw, path)
    return [Sheet(path.name, _delimited(decode(raw, path), path))]


def _delimited(text: str, path: Path) -> list[list[str]]:
    # `csv.Sniffer` is misled by a title above the header, so take the separator that gives the steadiest table.
    def steadiness(separator: str) -> int:
        rows = csv.reader(io.StringIO(text[:65536], newline=""), delimiter=separator)
        widths = Counter(len(row) for row in rows if len(row) > 1)
        return max((count * count * width for width, count in widths.items()), default=0)

    try:
        separator = max(",;\t|", key=steadiness)
        return [[plain_text(cell) for cell in row] for row in _rows(text, separator, path)]
    except csv.Error as error:
        raise InputError("files.unreadable", file=path, cause=error) from None


def _rows(text: str, separator: str, path: Path) -> Iterator[list[str]]:
    """A stray quotation mark is let pass, unless it takes the rows below into its cell."""
    lines, start = io.StringIO(text, newline="").readlines(), 0
    read = partial(csv.reader, delimiter=separator, skipinitialspace=True)
    for row in (rows := read(lines)):
        if rows.line_num > start + 1:
            try:
                next(read(lines[start : rows.line_num], strict=True))
            except csv.Error:
                raise InputError("files.open_quote", file=path, line=start + 1) from None
        start = rows.line_num
        yield row


def _workbook(raw: bytes, path: Path) -> list[Sheet]:
    refuse_zip_bomb(raw, path)
    return [
        Sheet(name, [[cell and plain_text(cell) for cell in row] for row in rows]) for name, rows in grids(raw, path)
    ]
