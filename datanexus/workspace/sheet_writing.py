"""Rows as CSV or a workbook that opens right in Korean Excel, and in which no cell is a formula."""

import csv
import io
import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from itertools import zip_longest
from typing import Any

from datanexus.errors import InputError

Value = str | int | float | bool | date | None
Rows = Sequence[Sequence[Value]]

SHEET_SUFFIXES = (".csv", ".xlsx")
MAX_CELL_CHARACTERS = 32_767
"""Excel's own limit."""
_FORMULA = re.compile(r"'*[=+\-@\t\r]")
_NOT_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_MEASURED_ROWS = 200
_WIDEST = 60


@dataclass(frozen=True)
class Page:
    rows: Rows
    """The first is the heading."""
    title: str | None = None
    formats: Sequence[str | None] = ()
    """Excel's number format for each column."""


def sheet_bytes(rows: Sequence[Sequence[str]], suffix: str) -> bytes:
    """Text that `unescaped` gives back, whichever of the two formats it is saved in afterwards."""
    return workbook_bytes([Page(_escaped(rows))]) if suffix == ".xlsx" else csv_bytes(rows)


def unescaped(cell: str) -> str:
    return cell.removeprefix("'") if _FORMULA.match(cell) else cell


def csv_bytes(rows: Rows) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(_escaped(rows))
    return text.getvalue().encode("utf-8-sig", errors="replace")


def workbook_bytes(pages: Sequence[Page]) -> bytes:
    from openpyxl import Workbook

    for page in pages:
        for line, row in enumerate(page.rows, 1):
            if any(isinstance(cell, str) and len(cell) > MAX_CELL_CHARACTERS for cell in row):
                raise InputError("glossary.cell_too_long", line=line, limit=MAX_CELL_CHARACTERS)
    book, file = Workbook(write_only=True), io.BytesIO()
    for page in pages:
        _fill(book.create_sheet(page.title), page)
    book.save(file)
    return file.getvalue()


def _escaped(rows: Rows) -> Rows:
    return [["'" + cell if isinstance(cell, str) and _FORMULA.match(cell) else cell for cell in row] for row in rows]


def _fill(sheet: Any, page: Page) -> None:
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Font
    from openpyxl.utils import get_column_letter

    def written(value: Value, form: str | None) -> Any:
        cell = WriteOnlyCell(sheet)
        cell.value = (_NOT_XML.sub(" ", value) or None) if isinstance(value, str) else value
        if isinstance(cell.value, str):
            cell.data_type = "s"
            if _FORMULA.match(cell.value):
                # Or Excel would take it for a formula once the cell is edited.
                cell.quotePrefix = True
        elif form and not isinstance(value, bool):
            cell.number_format = form
        return cell

    # In too narrow a column, Excel shows a number as ####.
    for at, values in enumerate(zip_longest(*page.rows[:_MEASURED_ROWS]), 1):
        sheet.column_dimensions[get_column_letter(at)].width = min(_WIDEST, 6 + max(map(_width, values)))
    sheet.freeze_panes = "A2"
    for line, row in enumerate(page.rows):
        cells = [written(*pair) for pair in zip_longest(row, page.formats)]
        for cell in cells if line == 0 else ():
            cell.font = Font(name="Calibri", size=11, bold=True)
        sheet.append(cells)


def _width(value: Value) -> int:
    text = f"{value:.2f}" if isinstance(value, float) else str(value)[:_WIDEST]
    return sum(1 if letter.isascii() else 2 for letter in text)
