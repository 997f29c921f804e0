"""Word's automatic numbering and heading levels, which a paragraph may take from its style or that style's own."""

import re
from collections import defaultdict
from typing import Any

from docx.document import Document
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml.ns import nsmap
from lxml import etree

from datanexus.documents.formats.counting import LEVELS, Level, next_label, whole_number

_HEADING_STYLE = re.compile(r"Title|(?:Heading|제목) ?(\d)", re.IGNORECASE)
BODY_TEXT = 9
"""The outline level of what is no heading."""


class Numbering:
    """Counts as Word does, when it is shown each paragraph in turn."""

    def __init__(self, document: Document) -> None:
        parts = (
            each.target_part for each in document.part.rels.values() if each.reltype == RELATIONSHIP_TYPE.NUMBERING
        )
        root = next((getattr(part, "element", None) for part in parts), None)
        self._lists = {_first(each, "@w:numId"): each for each in _all(root, "w:num")}
        self._shapes = {
            _first(each, "@w:abstractNumId"): _levels(each, "w:lvl") for each in _all(root, "w:abstractNum")
        }
        self._styles = {style.style_id: style.element for style in document.styles}
        self._counts: dict[str, dict[int, int]] = defaultdict(dict)
        self._begun: set[str] = set()

    def level(self, paragraph: Any) -> int:
        """A heading's depth, from 1."""
        if named := _HEADING_STYLE.fullmatch(_first(self._styles.get(paragraph.style), "w:name/@w:val")):
            return int(named[1] or 1)
        return (whole_number(self._property(paragraph, "w:outlineLvl"), BODY_TEXT) + 1) % (BODY_TEXT + 1)

    def label(self, paragraph: Any) -> str:
        """Such as `제3조 `; empty for a paragraph that has none. Lists of one shape count on from each other."""
        list_id = self._property(paragraph, "w:numPr/w:numId")
        own = self._lists.get(list_id)
        if (shape := _first(own, "w:abstractNumId/@w:val")) not in self._shapes:
            return ""
        depth = whole_number(self._property(paragraph, "w:numPr/w:ilvl"), 0) % LEVELS
        levels = self._shapes[shape] | _levels(own, "w:lvlOverride/w:lvl")
        if levels.get(depth, Level()).form == "bullet":
            return "- "
        counts = self._counts[shape]
        if list_id not in self._begun:
            self._begun.add(list_id)
            for override in _all(own, "w:lvlOverride[w:startOverride]"):
                start = whole_number(_first(override, "w:startOverride/@w:val"), 1)
                counts[whole_number(_first(override, "@w:ilvl"), 0)] = start - 1
        return next_label(counts, levels, depth)

    def _property(self, paragraph: Any, path: str) -> str:
        holders = [paragraph, self._styles.get(paragraph.style)]
        while holders[-1] is not None and holders[-1] not in holders[:-1]:
            holders.append(self._styles.get(_first(holders[-1], "w:basedOn/@w:val")))
        return next(filter(None, (_first(each, f"w:pPr/{path}/@w:val") for each in holders)), "")


def _levels(element: Any, path: str) -> dict[int, Level]:
    return {
        whole_number(_first(each, "@w:ilvl"), 0): Level(
            _first(each, "w:numFmt/@w:val"),
            _first(each, "w:lvlText/@w:val"),
            whole_number(_first(each, "w:start/@w:val"), 1),
        )
        for each in _all(element, path)
    }


def _all(element: Any, path: str) -> list[Any]:
    return [] if element is None else list(etree.ElementBase.xpath(element, path, namespaces=nsmap))


def _first(element: Any, path: str) -> str:
    return str(next(iter(_all(element, path)), ""))
