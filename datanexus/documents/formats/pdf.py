"""PDF files that hold text."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from threading import Lock

import pypdfium2

from datanexus.documents.formats.lines import Content, Line, tidy, without_furniture
from datanexus.errors import InputError

MAX_PAGES = 10_000
HEADING_SCALE = 1.12
"""How much taller than the body a heading's letters are."""
_NUMBERED = re.compile(r"(\d{1,2}(?:\.\d{1,2})*)\.? +[A-Z가-힣].{0,80}[^.,]")
_SWAPPED = re.compile(r"「 ?\((?![^()「」]*\))")
"""Where brackets are set tight, PDFium gives the second first."""
_PDFIUM = Lock()
"""PDFium must not be called from two threads at once."""


def read_pdf(raw: bytes, path: Path) -> Content:
    try:
        with _PDFIUM, closing(pypdfium2.PdfDocument(raw)) as pdf:
            if len(pdf) > MAX_PAGES:
                raise InputError("documents.too_many_pages", file=path, limit=MAX_PAGES)
            sized = [line for number, page in enumerate(pdf, 1) for line in _sized_lines(page, number)]
            blank = sorted(set(range(1, len(pdf) + 1)) - {line.page for line, _ in sized})
            scanned = tuple(number for number in blank if _has_picture(pdf[number - 1]))
    except pypdfium2.PdfiumError as error:
        raise InputError("files.unreadable", file=path, cause=str(error).rstrip(".")) from None
    usage: Counter[int] = Counter()
    for line, height in sized:
        usage[height] += len(line.text)
    body = max(usage, key=usage.__getitem__, default=0)
    lines = without_furniture([line._replace(level=_level(line.text, height, body)) for line, height in sized])
    if not lines:
        raise InputError("documents.scanned", file=path)
    return Content(lines, wrapped=True, scanned_pages=scanned)


def _has_picture(page: pypdfium2.PdfPage) -> bool:
    with closing(page):
        return any(True for _ in page.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE]))


def _sized_lines(page: pypdfium2.PdfPage, number: int) -> Iterator[tuple[Line, int]]:
    with closing(page), closing(page.get_textpage()) as letters:
        for found in re.finditer(r"\S[^\r\n]*", letters.get_text_range()):
            index = pypdfium2.raw.FPDFText_GetCharIndexFromTextIndex(letters, found.start())
            _, bottom, _, top = letters.get_charbox(max(index, 0), loose=True)
            if text := tidy(_SWAPPED.sub("(「", found[0].replace("\ufffe", "-"))):
                yield Line(text, 0, number), round((top - bottom) * 2)


def _level(text: str, height: int, body: int) -> int:
    numbered = _NUMBERED.fullmatch(text)
    depth = numbered[1].count(".") + 1 if numbered else 1
    tall = height > body * HEADING_SCALE and len(text) < 70 and text[0].isalnum() and text[-1] not in ".,"
    return depth if tall or depth > 1 else 0
