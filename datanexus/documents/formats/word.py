"""DOCX files."""

import io
from pathlib import Path

import docx
from docx.document import Document
from docx.exceptions import PythonDocxError
from docx.oxml.exceptions import XmlchemyError
from docx.oxml.ns import qn
from docx.oxml.text.paragraph import CT_P
from lxml.etree import LxmlError

from datanexus.documents.formats.lines import Content, Line, paragraphs, row
from datanexus.documents.formats.word_numbering import Numbering
from datanexus.errors import InputError
from datanexus.workspace.archives import ZIP_FAULTS, refuse_zip_bomb

_BLOCKS = (
    "./w:body//*[self::w:p or self::w:tr][not(ancestor::w:p or ancestor::w:tr)]"
    "[not(ancestor::w:sdt[w:sdtPr//w:docPartGallery/@w:val='Table of Contents'])]"
)
"""Paragraphs and rows, those in content controls too."""
_RUNS = ".//w:r[not(ancestor::w:del or ancestor::w:moveFrom or ancestor::*[local-name()='Fallback'])]"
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
    turn = next((mark for mark in _PAGE_TURNS if document.element.xpath(mark)), None)
    numbering = Numbering(document)
    lines: list[Line] = []
    page = 1 if turn else None
    for block in document.element.xpath(_BLOCKS):
        if page and turn:
            page += len(block.xpath(turn))
        if isinstance(block, CT_P):
            lines += paragraphs(_text(block, numbering), numbering.level(block), page)
        else:
            lines += row(
                ("\n".join(_text(each, numbering) for each in tc.iter(qn("w:p"))) for tc in block.tc_lst), page
            )
    return Content(lines)


def _text(paragraph: CT_P, numbering: Numbering) -> str:
    # `paragraph.text` leaves out tracked insertions, which are part of the text as it now reads.
    text = "".join(run.text for run in paragraph.xpath(_RUNS))
    label = numbering.label(paragraph)
    return text and label + text
