"""The cells of a workbook. A small file can span billions, so its extent is measured before it is laid out."""

import io
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from python_calamine import CalamineError, CalamineWorkbook

from datanexus.errors import InputError
from datanexus.workspace.archives import ZIP_FAULTS

MAX_CELLS = 20_000_000

_FILLED_CELL = re.compile(rb'<c r="([A-Z]{1,3})(\d{1,9})"[^<>/]*>')


def grids(raw: bytes, path: Path) -> Iterator[tuple[str, list[list[Any]]]]:
    """Each sheet's name and rows. Each cell of a merged range holds the range's value."""
    # Calamine allocates a sheet's whole rectangle as it opens it, and ends the process if it cannot.
    _refuse_past_limit(sum(_stated_extents(raw)), path)
    cells = 0
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(raw))
        for name in book.sheet_names:
            sheet = book.get_sheet_by_name(name, load_merged_cells=path.suffix.lower() != ".ods")
            last_row, last_column = sheet.end or (0, 0)
            _refuse_past_limit(cells := cells + (last_row + 1) * (last_column + 1), path)
            rows = sheet.to_python(skip_empty_area=False)
            for (top, left), (bottom, right) in sheet.merged_cell_ranges or ():
                for row in rows[top : bottom + 1]:
                    row[left : right + 1] = [rows[top][left] for _ in row[left : right + 1]]
            yield name, rows
    except CalamineError as error:
        raise InputError("files.unreadable", file=path, cause=error) from None


def _stated_extents(raw: bytes) -> Iterator[int]:
    """Of an xlsx file's sheets. What is wrong with a damaged one is for Calamine to say."""
    with suppress(*ZIP_FAULTS), ZipFile(io.BytesIO(raw)) as book:
        for name in book.namelist():
            if "/worksheets/" in name:
                columns, last_row = {b"A"}, 0
                for cell in _FILLED_CELL.finditer(book.read(name)):
                    columns.add(cell[1])
                    last_row = max(last_row, int(cell[2]))
                yield last_row * max(map(_column_number, columns))


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters)))


def _refuse_past_limit(cells: int, path: Path) -> None:
    if cells > MAX_CELLS:
        raise InputError("files.too_many_cells", file=path, limit=f"{MAX_CELLS:,}")
