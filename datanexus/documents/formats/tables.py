"""CSV files and workbooks."""

from pathlib import Path

from datanexus.documents.formats.lines import Content, Line, paragraphs, row
from datanexus.workspace.sheets import parse_sheets


def read_table(raw: bytes, path: Path) -> Content:
    lines: list[Line] = []
    for sheet in parse_sheets(raw, path):
        if rows := [line for cells in sheet.rows for line in row(cells)]:
            lines += [*paragraphs(sheet.name, 1), *rows]
    return Content(lines)
