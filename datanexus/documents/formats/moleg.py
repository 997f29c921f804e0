"""Statutes as 법제처's open API gives them, in XML or JSON. The two use the same names."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path

from datanexus.documents.formats.lines import Content, Line, paragraphs, tidy
from datanexus.documents.formats.markup import parse_xml
from datanexus.errors import InputError
from datanexus.workspace.text import decode

_BODY = ("조문내용", "항내용", "호내용", "목내용", "조문참고자료")
_ORDER = ("조문", "조문내용", "항내용", "항", "호내용", "호", "목내용", "목", "조문참고자료", "부칙", "별표")
"""JSON objects come in no order, so their members are put in the order in which they are read."""
_NAMES = ("법령명_한글", "행정규칙명", "자치법규명")


def read_xml(raw: bytes, path: Path) -> Content:
    return _content(((str(element.tag), element.text or "") for element in parse_xml(raw, path).iter()), path)


def read_json(raw: bytes, path: Path) -> Content:
    text = decode(raw, path)
    try:
        fields = list(_fields("", json.loads(text)))
    except (ValueError, RecursionError) as error:
        raise InputError("files.unreadable", file=path, cause=error) from None
    return _content(fields, path)


def _fields(name: str, value: object) -> Iterator[tuple[str, str]]:
    if isinstance(value, dict):
        for key in sorted(value, key=lambda key: _ORDER.index(key) if key in _ORDER else -1):
            yield from _fields(key, value[key])
    elif isinstance(value, list):
        for item in value:
            yield from _fields(name, item)
    elif isinstance(value, str):
        yield name, value


def _content(fields: Iterable[tuple[str, str]], path: Path) -> Content:
    lines: list[Line] = []
    stated: dict[str, str] = {}
    for name, text in fields:
        if name in (*_BODY, "조내용", "부칙내용", "별표내용"):
            lines += paragraphs(text)
        else:
            stated.setdefault(name, tidy(text))
    title = next(filter(None, map(stated.get, _NAMES)), None)
    if not title:
        raise InputError("documents.not_a_statute", file=path)
    return Content(lines, title, stated.get("법령명약칭", ""))
