"""HWPX files: the zipped OWPML of Hancom Office."""

import io
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from zipfile import ZipFile

from lxml.etree import _Element

from datanexus.documents.formats.counting import Level, next_label, whole_number
from datanexus.documents.formats.lines import Content, Line, paragraphs, row
from datanexus.documents.formats.markup import parse_xml
from datanexus.documents.formats.merged_cells import Cell, Table
from datanexus.errors import InputError
from datanexus.workspace.archives import ZIP_FAULTS, refuse_zip_bomb

_SECTION = re.compile(r"Contents/section(\d+)\.xml")
_OUTLINE_STYLE = re.compile(r"(?:개요|제목|Outline|Heading) ?(\d)")


def read_hwpx(raw: bytes, path: Path) -> Content:
    refuse_zip_bomb(raw, path)
    try:
        archive = ZipFile(io.BytesIO(raw))
        names = sorted((int(found[1]), name) for name in archive.namelist() if (found := _SECTION.fullmatch(name)))
        parts = [archive.read(name) for name in ("Contents/header.xml", *(name for _, name in names))]
    except ZIP_FAULTS:
        raise InputError("documents.damaged", file=path) from None
    header, *sections = (parse_xml(part, path) for part in parts)
    numbering = _Numbering(header)
    return Content([line for section in sections for line in _lines(section, numbering)])


class _Numbering:
    """Automatic numbers and heading levels, when it is shown each paragraph in turn."""

    def __init__(self, header: _Element) -> None:
        styles = ((each.get("id"), _OUTLINE_STYLE.fullmatch(each.get("name", ""))) for each in header.iter("{*}style"))
        self.levels = {style: int(outline[1]) for style, outline in styles if outline}
        self._marks = {each.get("id"): each.find(".//{*}heading") for each in header.iter("{*}paraPr")}
        self._shapes = {each.get("id"): _levels(each) for each in header.iter("{*}numbering")}
        self._counts: dict[str | None, dict[int, int]] = defaultdict(dict)
        self._outline: str | None = None

    def label(self, paragraph: _Element) -> str:
        if (section := paragraph.find("{*}run/{*}secPr")) is not None:
            self._outline = section.get("outlineShapeIDRef")
        mark = self._marks.get(paragraph.get("paraPrIDRef"))
        if mark is None or mark.get("type") not in ("OUTLINE", "NUMBER"):
            return ""
        shape = self._outline if mark.get("type") == "OUTLINE" else mark.get("idRef")
        return next_label(self._counts[shape], self._shapes.get(shape, {}), whole_number(mark.get("level"), 0))


def _levels(numbering: _Element) -> dict[int, Level]:
    return {
        whole_number(each.get("level"), 1) - 1: Level(
            each.get("numFormat", ""), each.text or "", whole_number(each.get("start"), 1)
        )
        for each in numbering.iter("{*}paraHead")
    }


def _lines(section: _Element, numbering: _Numbering) -> Iterator[Line]:
    for paragraph in section.iterfind("{*}p"):
        yield from paragraphs(_text(paragraph, numbering), numbering.levels.get(paragraph.get("styleIDRef"), 0))
        for box in paragraph.iterfind("{*}run/*/{*}drawText/{*}subList"):
            yield from _lines(box, numbering)
        for element in paragraph.iterfind("{*}run/{*}tbl"):
            table = Table()
            for cells in element.iterfind("{*}tr"):
                yield from row(table.filled(_cell(each, numbering) for each in cells.iterfind("{*}tc")))


def _cell(cell: _Element, numbering: _Numbering) -> Cell:
    span = next(cell.iterfind("{*}cellSpan"), cell)
    text = "\n".join(_text(each, numbering) for each in cell.iter("{*}p"))
    return Cell(text, whole_number(span.get("rowSpan"), 1), whole_number(span.get("colSpan"), 1))


def _text(paragraph: _Element, numbering: _Numbering) -> str:
    pieces = []
    for run in paragraph.iterfind("{*}run/{*}t"):
        pieces.append(run.text or "")
        for mark in run:
            name = str(mark.tag).rpartition("}")[2]
            pieces += [{"lineBreak": "\n", "tab": " ", "nbSpace": " ", "fwSpace": " "}.get(name, ""), mark.tail or ""]
    label = numbering.label(paragraph)
    return label + text if (text := "".join(pieces)).strip() else ""
