"""Reads triples from JSON Lines, a JSON array, CSV or a workbook."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from datanexus.errors import InputError
from datanexus.ontology.term import id_of
from datanexus.ontology.triple import Triple
from datanexus.workspace.days import AmbiguousDayError, Order, order_of, read_day
from datanexus.workspace.json_lines import json_records
from datanexus.workspace.sheets import WORKBOOKS, heading_key, parse_sheets, plain_text
from datanexus.workspace.text import decode

T = TypeVar("T")

MAX_NAME_CHARACTERS = 1000
MAX_EVIDENCE_CHARACTERS = 20_000
REQUIRED = ("subject", "predicate", "object")
COLUMNS = {
    "subject": ("주어", "주체"),
    "predicate": ("relation", "술어", "서술어", "관계"),
    "object": ("목적어", "객체", "대상"),
    "subject_type": ("주어 유형",),
    "object_type": ("목적어 유형",),
    "datatype": ("object_datatype", "자료형"),
    "valid_from": ("시작일",),
    "valid_to": ("종료일",),
    "document": ("source", "문서", "출처"),
    "passage": ("locator", "위치"),
    "evidence": ("quote", "근거"),
    "extractor": ("추출기",),
}
_FIELDS = {heading_key(heading): name for name, headings in COLUMNS.items() for heading in (name, *headings)}
_JSON_TYPES = {bool: "boolean", int: "integer", float: "decimal"}
_TYPED = re.compile(r'"(.*)"\^\^<?([^>]+)>?', re.DOTALL)
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


@dataclass(frozen=True)
class BadLine:
    line: int
    error: InputError


class _Fields(NamedTuple):
    texts: dict[str, str]
    days: tuple[str, ...]
    """The fields that hold a day."""


def read_triples(
    raw: bytes, path: Path, takes_day: Callable[[str], bool] = lambda _: False
) -> Iterator[Triple | BadLine]:
    """`takes_day` tells the predicates whose objects are days."""
    lines = [(line, _attempt(_fields, record, takes_day)) for line, record in _records(raw, path)]
    order = order_of(each.texts[name] for _, each in lines if isinstance(each, _Fields) for name in each.days)
    for line, fields in lines:
        made = _attempt(_triple, fields, order)
        yield BadLine(line, made) if isinstance(made, InputError) else made


def triple_of(record: object) -> Triple:
    return _triple(_fields(record, lambda _: False), None)


def _attempt(step: Callable[..., T], given: object, option: object) -> T | InputError:
    try:
        return given if isinstance(given, InputError) else step(given, option)
    except InputError as error:
        return error


def _fields(record: object, takes_day: Callable[[str], bool]) -> _Fields:
    if not isinstance(record, Mapping):
        raise InputError("enforcer.not_a_triple", missing=REQUIRED)
    named = {key if key in COLUMNS else _FIELDS.get(heading_key(str(key))): value for key, value in record.items()}
    given = {name: text for name, value in named.items() if name and (text := _text(name, value))}
    if missing := [name for name in REQUIRED if name not in given]:
        raise InputError("enforcer.not_a_triple", missing=missing)
    if typed := _TYPED.fullmatch(given["object"]):
        given["object"], given["datatype"] = typed.groups()
    elif datatype := _JSON_TYPES.get(type(named["object"])):
        given.setdefault("datatype", datatype)
    days = tuple(name for name in ("valid_from", "valid_to") if name in given)
    is_day = id_of(given.get("datatype", "")) == "date" or takes_day(given["predicate"])
    return _Fields(given, (*days, "object") if is_day else days)


def _triple(fields: _Fields, order: Order | None) -> Triple:
    given: dict[str, Any] = fields.texts
    for name in fields.days:
        try:
            day = read_day(given[name], order)
            given[name] = day.isoformat() if name == "object" else day
        except AmbiguousDayError as error:
            one, other = error.days
            raise InputError("enforcer.ambiguous_day", field=name, given=given[name], one=one, other=other) from None
        except ValueError:
            # An object that is no day gets a verdict, as any other bad literal does.
            if name != "object":
                raise InputError("enforcer.bad_day", field=name, given=given[name]) from None
    if given.get("valid_from", date.min) >= given.get("valid_to", date.max):
        raise InputError("enforcer.ends_before_start")
    return Triple(**given)


def _records(raw: bytes, path: Path) -> Iterator[tuple[int, object]]:
    if path.suffix.lower() not in (".csv", ".tsv", *WORKBOOKS):
        text = decode(raw, path)
        if path.suffix.lower() in (".jsonl", ".ndjson", ".json") or re.match(r"\s*(\[?\s*[{\]]|$)", text):
            yield from json_records(text)
            return
    sheets = parse_sheets(raw, path)
    for sheet in [each for each in sheets if each.header(COLUMNS, REQUIRED)] or sheets[:1]:
        yield from sheet.records(COLUMNS, REQUIRED)


def _text(field: str, value: object) -> str:
    text = "" if value is None else str(value).strip()
    limit = MAX_EVIDENCE_CHARACTERS if field == "evidence" else MAX_NAME_CHARACTERS
    if isinstance(value, list | dict) or len(text) > limit or _UNSTORABLE.search(text):
        raise InputError("enforcer.bad_field", field=field, limit=limit)
    return plain_text(text)
