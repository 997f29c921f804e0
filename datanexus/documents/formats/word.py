"""DOCX files."""

import io
import re
from pathlib import Path

import docx
from docx.document import Document
from docx.exceptions import PythonDocxError
from docx.oxml.exceptions import XmlchemyError
from docx.oxml.table import CT_Tc
from docx.table import Table
from docx.text.paragraph import Paragraph
from lxml.etree import LxmlError

from datanexus.documents.formats.lines import Content, Line, paragraphs, row
from datanexus.documents.formats.word_numbering import Numbering
from datanexus.errors import InputError
from datanexus.workspace.archives import ZIP_FAULTS, refuse_zip_bomb

_HEADING_STYLE = re.compile(r"Title|(?:Heading|제목) ?(\d)", re.IGNORECASE)
_PAGE_TURNS = ".//w:lastRenderedPageBreak", './/w:br[@w:type="page"]'
"""Word records where each page began when it last laid the file out; other programs leave only the forced breaks."""


def read_docx(raw: bytes, path: Path) -> Content:
    refuse_zip_bomb(raw, path)
    try:
        return _content(docx.Document(io.BytesIO(raw)))
    except (*ZIP_FAULTS, LxmlError, PythonDocxError, XmlchemyError, AttributeError, TypeError):
        # python-docx checks nothing on opening: a missing part or attribute fails wherever it is first used.
        raise InputError("documents.damaged", file=path) from None


def _content(document: Document) -> Content:
    headings = ((style.style_id, _HEADING_STYLE.fullmatch(style.name or "")) for style in document.styles)
    levels = {style: int(heading[1] or 1) for style, heading in headings if heading}
    turn = next((mark for mark in _PAGE_TURNS if document.element.xpath(mark)), None)
    numbering = Numbering(document)
    lines: list[Line] = []
    page = 1 if turn else None
    for block in document.iter_inner_content():
        if page and turn:
            page += len(block._element.xpath(turn))
        lines += _rows(block, page) if isinstance(block, Table) else _paragraph(block, levels, numbering, page)
    return Content(lines)


def _paragraph(paragraph: Paragraph, levels: dict[str, int], numbering: Numbering, page: int | None) -> list[Line]:
    # `paragraph.text` leaves out tracked insertions, which are part of the text as it now reads.
    text = "".join(run.text for run in paragraph._p.xpath(".//w:r[not(ancestor::w:del or ancestor::w:moveFrom)]"))
    label = numbering.label(paragraph._p)
    return paragraphs(text and label + text, levels.get(paragraph._p.style or "", 0), page)


def _rows(table: Table, page: int | None) -> list[Line]:
    cells = ([" ".join(_texts(cell)) for cell in each.tc_lst] for each in table._tbl.tr_lst)
    return [line for texts in cells for line in row(texts, page)]


def _texts(cell: CT_Tc) -> list[str]:
    return [paragraph.text for paragraph in cell.xpath(".//w:p")]
