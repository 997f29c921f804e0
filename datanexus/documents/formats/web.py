"""HTML pages."""

import re
from collections.abc import Iterator
from pathlib import Path

from lxml import etree, html

from datanexus.documents.formats.counting import spelt, whole_number
from datanexus.documents.formats.lines import Content, Line, paragraphs, row, tidy
from datanexus.workspace.text import decode

_NOT_CONTENT = "//head|//script|//style|//nav|//body/footer|//noscript|//template|//*[@hidden]"
_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_NUMBERED = re.compile(r"\s*(?:[①-⑳]|제 ?\d|\(?(?:\d+|\w)[.)])")
_INLINE = ("a", "abbr", "b", "cite", "code", "em", "font", "i", "ins", "label", "mark", "small", "span", "strong")


def read_html(raw: bytes, path: Path) -> Content:
    parser = html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True)
    root = etree.fromstring(decode(raw, path).encode(), parser)
    if root is None:
        return Content([])
    for element in root.xpath(_NOT_CONTENT):
        element.clear(keep_tail=True)
    etree.strip_tags(root, *_INLINE, "sub", "sup", "time", "u")
    for listed in root.iter("ol"):
        _number(listed)
    return Content(list(_lines(root)))


def _number(listed: etree._Element) -> None:
    """As a browser does, unless the items carry numbers of their own. An inner list is told apart by its bracket."""
    mark = ")" if next(listed.iterancestors("ol"), None) is not None else "."
    for number, item in enumerate(listed.iterfind("li"), whole_number(listed.get("start"), 1)):
        first = next((each for each in item.iter() if (each.text or "").strip()), None)
        if first is not None and not _NUMBERED.match(first.text or ""):
            first.text = f"{spelt(number, listed.get('type', ''))}{mark} {first.text}"


def _lines(element: etree._Element) -> Iterator[Line]:
    lays_out = element.tag == "tr" and any(True for _ in element.iterdescendants("table", *_HEADINGS))
    if element.tag == "tr" and not lays_out:
        yield from row(" ".join(cell.itertext()) for cell in element)
    elif element.tag in _HEADINGS:
        yield from paragraphs(tidy(" ".join(element.itertext())), _HEADINGS[str(element.tag)])
    else:
        yield from paragraphs(element.text or "" if element.tag == "pre" else tidy(element.text or ""))
        for child in element:
            yield from _lines(child)
            yield from paragraphs(tidy(child.tail or ""))
