"""HTML pages."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from lxml import etree, html

from datanexus.documents.formats.counting import spelt, whole_number
from datanexus.documents.formats.lines import Content, Line, paragraphs, row, tidy
from datanexus.documents.formats.merged_cells import Cell, Table
from datanexus.errors import InputError
from datanexus.workspace.text import decode

_NOT_CONTENT = "//head|//script|//style|//nav|//body/footer|//noscript|//template|//*[@hidden]"
_END = re.compile(r"</(?:body|html)\s*>", re.IGNORECASE)
"""A browser shows what follows these, and the parser would drop it."""
_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_NUMBERED = re.compile(r"\s*(?:[①-⑳]|제 ?\d|\(?(?:\d+|\w)[.)])")
_INLINE = ("a", "abbr", "b", "cite", "code", "em", "font", "i", "ins", "label", "mark", "small", "span", "strong")


def read_html(raw: bytes, path: Path) -> Content:
    parser = html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    root = etree.fromstring(_END.sub("", decode(raw, path)).encode(), parser)
    if stopped := next((each for each in parser.error_log if each.level == etree.ErrorLevels.FATAL), None):
        raise InputError("files.unreadable", file=path, cause=stopped.message.partition(",")[0].strip())
    if root is None:
        return Content([])
    for element in root.xpath(_NOT_CONTENT):
        element.clear(keep_tail=True)
    etree.strip_elements(root, "del", "s", "strike", with_tail=False)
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


def _lines(root: etree._Element) -> Iterator[Line]:
    """Without recursion, since each tag that an old page leaves unclosed is one more level."""
    tables: dict[etree._Element | None, Table] = defaultdict(Table)
    for event, element in (walk := etree.iterwalk(root, events=("start", "end"))):
        if event == "end":
            yield from paragraphs(tidy(element.tail or ""))
        elif element.tag == "tr" and next(element.iterdescendants("table", *_HEADINGS), None) is None:
            yield from row(tables[element.getparent()].filled(map(_cell, element)))
            walk.skip_subtree()
        elif element.tag in _HEADINGS:
            yield from paragraphs(tidy(" ".join(element.itertext())), _HEADINGS[str(element.tag)])
            walk.skip_subtree()
        else:
            yield from paragraphs(element.text or "" if element.tag == "pre" else tidy(element.text or ""))


def _cell(cell: etree._Element) -> Cell:
    return Cell(" ".join(cell.itertext()), whole_number(cell.get("rowspan"), 1), whole_number(cell.get("colspan"), 1))
