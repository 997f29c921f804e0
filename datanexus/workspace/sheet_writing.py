"""Rows of text as CSV or a workbook that opens right in Korean Excel, and in which no cell is a formula."""

import csv
import io
import re
from collections.abc import Sequence

from datanexus.errors import InputError

SHEET_SUFFIXES = (".csv", ".xlsx")
MAX_CELL_CHARACTERS = 32_767
"""Excel's own limit."""
_FORMULA = re.compile(r"'*[=+\-@\t\r]")


def sheet_bytes(rows: Sequence[Sequence[str]], suffix: str) -> bytes:
    cells = [["'" + cell if _FORMULA.match(cell) else cell for cell in row] for row in rows]
    if suffix == ".xlsx":
        return _workbook(cells)
    text = io.StringIO()
    csv.writer(text).writerows(cells)
    return text.getvalue().encode("utf-8-sig")


def unescaped(cell: str) -> str:
    return cell.removeprefix("'") if _FORMULA.match(cell) else cell


def _workbook(rows: list[list[str]]) -> bytes:
    from openpyxl import Workbook

    if line := next((at for at, row in enumerate(rows, 1) if any(len(x) > MAX_CELL_CHARACTERS for x in row)), None):
        raise InputError("glossary.cell_too_long", line=line, limit=MAX_CELL_CHARACTERS)
    book, file = Workbook(write_only=True), io.BytesIO()
    sheet = book.create_sheet()
    for row in rows:
        sheet.append([cell or None for cell in row])
    book.save(file)
    return file.getvalue()
