"""HWPX files: the zipped OWPML of Hancom Office."""

import io
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from zipfile import ZipFile

from lxml.etree import _Element

from datanexus.documents.formats.lines import Content, Line, paragraphs, row
from datanexus.documents.formats.markup import parse_xml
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
    styles = ((style.get("id"), _OUTLINE_STYLE.fullmatch(style.get("name", ""))) for style in header.iter("{*}style"))
    levels = {style: int(outline[1]) for style, outline in styles if outline}
    return Content([line for section in sections for line in _lines(section, levels)])


def _lines(section: _Element, levels: Mapping[str | None, int]) -> Iterator[Line]:
    for paragraph in section.iterfind("{*}p"):
        yield from paragraphs(_text(paragraph), levels.get(paragraph.get("styleIDRef"), 0))
        for box in paragraph.iterfind("{*}run/*/{*}drawText/{*}subList"):
            yield from _lines(box, levels)
        for cells in paragraph.iterfind("{*}run/{*}tbl/{*}tr"):
            yield from row(" ".join(map(_text, cell.iter("{*}p"))) for cell in cells.iterfind("{*}tc"))


def _text(paragraph: _Element) -> str:
    pieces = []
    for run in paragraph.iterfind("{*}run/{*}t"):
        pieces.append(run.text or "")
        for mark in run:
            name = str(mark.tag).rpartition("}")[2]
            pieces += [{"lineBreak": "\n", "tab": " ", "nbSpace": " ", "fwSpace": " "}.get(name, ""), mark.tail or ""]
    return "".join(pieces)
