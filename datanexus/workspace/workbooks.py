"""The cells of a workbook.

A small file can span billions of cells, or repeat one long text in millions. Calamine lays all of that out as it
opens a sheet, and ends the process if it cannot, so it runs in a process of its own, with its memory capped.
"""

import io
import json
import re
import subprocess
import sys
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime, time
from pathlib import Path
from zipfile import BadZipFile, ZipFile

MAX_CELLS = 5_000_000
MAX_MEMORY_BYTES = 600 * 2**20

Grid = tuple[str, list[list[str]]]
"""A sheet's name and rows. Each cell of a merged range holds the range's value."""

_FILLED_CELL = re.compile(rb'<c r="([A-Z]{1,3})(\d{1,9})"[^<>/]*>')
_UNREADABLE, _TOO_MANY_CELLS = 3, 4


def grids(raw: bytes, path: Path) -> list[Grid]:
    from datanexus.errors import InputError

    done = subprocess.run(
        [sys.executable, "-P", __file__, path.suffix.lower()], input=raw, capture_output=True, check=False
    )
    if done.returncode == _UNREADABLE:
        raise InputError("files.unreadable", file=path, cause=json.loads(done.stdout))
    if done.returncode == _TOO_MANY_CELLS:
        raise InputError("files.too_many_cells", file=path, limit=f"{MAX_CELLS:,}")
    if done.returncode:
        raise InputError("files.takes_too_much_memory", file=path, limit=MAX_MEMORY_BYTES // 2**20)
    found: list[Grid] = json.loads(done.stdout)
    return found


def _main(suffix: str) -> None:
    if sys.platform == "linux":
        from resource import RLIMIT_AS, RLIMIT_CORE, setrlimit

        setrlimit(RLIMIT_CORE, (0, 0))
        with suppress(ValueError):
            setrlimit(RLIMIT_AS, (MAX_MEMORY_BYTES, MAX_MEMORY_BYTES))
    try:
        print(json.dumps(list(_read(sys.stdin.buffer.read(), suffix))))
    except (MemoryError, SystemExit):
        raise
    # A panic in Calamine is no `Exception`.
    except BaseException as error:  # noqa: BLE001
        print(json.dumps(str(error)))
        sys.exit(_UNREADABLE)


def _read(raw: bytes, suffix: str) -> Iterator[Grid]:
    from python_calamine import CalamineWorkbook

    _stop_past_limit(sum(_stated_extents(raw)))
    book, cells = CalamineWorkbook.from_filelike(io.BytesIO(raw)), 0
    for name in book.sheet_names:
        sheet = book.get_sheet_by_name(name, load_merged_cells=suffix != ".ods")
        last_row, last_column = sheet.end or (0, 0)
        _stop_past_limit(cells := cells + (last_row + 1) * (last_column + 1))
        rows = [[_text(cell) for cell in row] for row in sheet.to_python(skip_empty_area=False)]
        for (top, left), (bottom, right) in sheet.merged_cell_ranges or ():
            for row in rows[top : bottom + 1]:
                row[left : right + 1] = [rows[top][left] for _ in row[left : right + 1]]
        yield name, rows


def _text(cell: object) -> str:
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    if isinstance(cell, datetime) and cell.time() == time():
        return cell.date().isoformat()
    return str(cell)


def _stated_extents(raw: bytes) -> Iterator[int]:
    """Of an xlsx file's sheets, so that a stray value is named as the cause before it exhausts the memory."""
    with suppress(BadZipFile), ZipFile(io.BytesIO(raw)) as book:
        for name in book.namelist():
            if "/worksheets/" in name:
                columns, last_row = {b"A"}, 0
                for cell in _FILLED_CELL.finditer(book.read(name)):
                    columns.add(cell[1])
                    last_row = max(last_row, int(cell[2]))
                yield last_row * max(map(_column_number, columns))


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters)))


def _stop_past_limit(cells: int) -> None:
    if cells > MAX_CELLS:
        sys.exit(_TOO_MANY_CELLS)


if __name__ == "__main__":
    _main(sys.argv[1])
