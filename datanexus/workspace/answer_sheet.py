"""An answer's rows for a spreadsheet: labels in place of codes, and numbers and dates as such."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import date
from typing import Literal

from datanexus.answer import Cell, Column
from datanexus.errors import InputError
from datanexus.messages import Language, say
from datanexus.workspace.sheet_writing import Page, Value, csv_bytes, workbook_bytes

MAX_CELLS = 500_000
_EXACT_BELOW = 10**15
"""Excel keeps 15 digits."""
_DATE_FORMATS = {"month": "yyyy-mm"}


def answer_sheet(
    columns: Sequence[Column],
    rows: Sequence[Sequence[Cell]],
    kind: Literal["csv", "xlsx"],
    about: Sequence[str],
    language: Language,
) -> bytes:
    if len(rows) * len(columns) > MAX_CELLS:
        raise InputError("chat.sheet_too_large", limit=f"{MAX_CELLS:,}")
    if line := next((at for at, row in enumerate(rows, 1) if len(row) != len(columns)), None):
        raise InputError("chat.sheet_uneven", line=line)
    table = [[*map(_heading, columns)], *([*map(_value, row, columns)] for row in rows)]
    if kind == "csv":
        return csv_bytes(table)
    formats = [_format(column, [row[at] for row in rows]) for at, column in enumerate(columns)]
    result = Page(table, say("chat.sheet_result", language), formats)
    return workbook_bytes(
        [result, *([Page([[each] for each in about], say("chat.sheet_about", language))] if about else [])]
    )


def _heading(column: Column) -> Value:
    return f"{column.name} ({column.unit})" if column.unit and column.unit != "%" else column.name


def _value(cell: Cell, column: Column) -> Value:
    if cell is not None and column.labels and str(cell) in column.labels:
        return column.labels[str(cell)]
    if isinstance(cell, str) and column.kind == "time" and len(cell) == len("2000-01-31"):
        with suppress(ValueError):
            return date.fromisoformat(cell)
    return str(cell) if isinstance(cell, int) and abs(cell) >= _EXACT_BELOW else cell


def _format(column: Column, cells: Sequence[Cell]) -> str | None:
    if column.kind == "time" and any(isinstance(cell, str) for cell in cells):
        return _DATE_FORMATS.get(column.grain or "", "yyyy-mm-dd")
    fractions = [abs(cell) for cell in cells if isinstance(cell, float) and not cell.is_integer()]
    if column.unit == "%":
        return "0.0%" if min(fractions, default=1) >= 0.001 else "0.0#########%"
    if not fractions:
        return "#,##0" if column.kind == "measure" or column.unit else "0"
    return "#,##0.00" if min(fractions) >= 0.01 else None
