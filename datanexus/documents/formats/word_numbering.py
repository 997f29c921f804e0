"""Word's automatic numbering, which is in no paragraph's text though articles and provisions are cited by it."""

import re
from collections import defaultdict
from collections.abc import Callable
from typing import Any

from docx.document import Document
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml.ns import nsmap
from lxml import etree

_FORMATS: dict[str, Callable[[int], str]] = {
    "decimalEnclosedCircle": lambda n: chr(ord("①") + n - 1) if 0 < n <= 20 else f"<{n}>",
    "ganada": lambda n: "가나다라마바사아자차카타파하"[(n - 1) % 14],
    "lowerLetter": lambda n: chr(ord("a") + (n - 1) % 26),
    "upperLetter": lambda n: chr(ord("A") + (n - 1) % 26),
    "decimalZero": "{:02}".format,
    "none": lambda _: "",
}
LEVELS = 9


class Numbering:
    """Counts as Word does, when it is shown each paragraph in turn."""

    def __init__(self, document: Document) -> None:
        parts = (
            each.target_part for each in document.part.rels.values() if each.reltype == RELATIONSHIP_TYPE.NUMBERING
        )
        root = next((getattr(part, "element", None) for part in parts), None)
        shapes = {_first(each, "@w:abstractNumId"): each for each in _all(root, "w:abstractNum")}
        self._lists = {_first(each, "@w:numId"): each for each in _all(root, "w:num")}
        self._shapes = {id_: shapes.get(_first(each, "w:abstractNumId/@w:val")) for id_, each in self._lists.items()}
        self._styles = {style.style_id: style.element for style in document.styles}
        self._counts: dict[Any, dict[int, int]] = defaultdict(dict)
        self._begun: set[str] = set()

    def label(self, paragraph: Any) -> str:
        """Such as `제3조 `; empty for a paragraph that has none."""
        holders = (
            each for each in (paragraph.pPr, self._styled(paragraph)) if each is not None and each.numPr is not None
        )
        if (holder := next(holders, None)) is None:
            return ""
        list_id, depth = _first(holder, "w:numPr/w:numId/@w:val"), _number(holder, "w:numPr/w:ilvl/@w:val", 0) % LEVELS
        if (shape := self._shapes.get(list_id)) is None:
            return ""
        levels = {_number(each, "@w:ilvl", 0): each for each in _all(shape, "w:lvl")}
        if _first(levels.get(depth), "w:numFmt/@w:val") == "bullet":
            return "- "
        counts = self._counted(list_id, depth, _number(levels.get(depth), "w:start/@w:val", 1))

        def shown(mark: re.Match[str]) -> str:
            level = int(mark[1]) - 1
            return _FORMATS.get(_first(levels.get(level), "w:numFmt/@w:val"), str)(counts.get(level, 1))

        return re.sub(r"%(\d)", shown, _first(levels.get(depth), "w:lvlText/@w:val")) + " "

    def _styled(self, paragraph: Any) -> Any:
        return getattr(self._styles.get(paragraph.style), "pPr", None)

    def _counted(self, list_id: str, depth: int, start: int) -> dict[int, int]:
        """Lists of one shape count on from each other, unless one says where it starts."""
        counts = self._counts[self._shapes[list_id]]
        if list_id not in self._begun:
            self._begun.add(list_id)
            for override in _all(self._lists[list_id], "w:lvlOverride[w:startOverride]"):
                counts[_number(override, "@w:ilvl", 0)] = _number(override, "w:startOverride/@w:val", 1) - 1
        counts[depth] = counts.get(depth, start - 1) + 1
        for deeper in range(depth + 1, LEVELS):
            counts.pop(deeper, None)
        return counts


def _all(element: Any, path: str) -> list[Any]:
    return [] if element is None else list(etree.ElementBase.xpath(element, path, namespaces=nsmap))


def _first(element: Any, path: str) -> str:
    return str(next(iter(_all(element, path)), ""))


def _number(element: Any, path: str, otherwise: int) -> int:
    return int(value) if (value := _first(element, path)).isdecimal() else otherwise
