"""Reads triples from JSON Lines, a JSON array, CSV or a workbook."""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Any

from datanexus.errors import InputError
from datanexus.ontology.triple import Triple
from datanexus.workspace.days import read_day
from datanexus.workspace.json_lines import json_records
from datanexus.workspace.sheets import WORKBOOKS, heading_key, read_sheets
from datanexus.workspace.text import read_text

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


def read_triples(path: Path) -> Iterator[Triple | BadLine]:
    for line, record in _records(path):
        try:
            yield BadLine(line, record) if isinstance(record, InputError) else triple_of(record)
        except InputError as error:
            yield BadLine(line, error)


def triple_of(record: object) -> Triple:
    if not isinstance(record, Mapping):
        raise InputError("enforcer.not_a_triple", missing=REQUIRED)
    named = {key if key in COLUMNS else _FIELDS.get(heading_key(str(key))): value for key, value in record.items()}
    given: dict[str, Any] = {name: text for name, value in named.items() if name and (text := _text(name, value))}
    if missing := [name for name in REQUIRED if name not in given]:
        raise InputError("enforcer.not_a_triple", missing=missing)
    if typed := _TYPED.fullmatch(given["object"]):
        given["object"], given["datatype"] = typed.groups()
    given.setdefault("datatype", _JSON_TYPES.get(type(named["object"])))
    given |= {name: _day(name, given[name]) for name in ("valid_from", "valid_to") if name in given}
    if given.get("valid_from", date.min) >= given.get("valid_to", date.max):
        raise InputError("enforcer.ends_before_start")
    return Triple(**given)


def _records(path: Path) -> Iterator[tuple[int, object]]:
    if path.suffix.lower() not in (".csv", ".tsv", *WORKBOOKS):
        text = read_text(path)
        if path.suffix.lower() in (".jsonl", ".ndjson", ".json") or re.match(r"\s*(\[?\s*[{\]]|$)", text):
            yield from json_records(text)
            return
    sheets = read_sheets(path)
    for sheet in [each for each in sheets if each.header(COLUMNS, REQUIRED)] or sheets[:1]:
        yield from sheet.records(COLUMNS, REQUIRED)


def _text(field: str, value: object) -> str:
    text = "" if value is None else str(value).strip()
    limit = MAX_EVIDENCE_CHARACTERS if field == "evidence" else MAX_NAME_CHARACTERS
    if isinstance(value, list | dict) or len(text) > limit or _UNSTORABLE.search(text):
        raise InputError("enforcer.bad_field", field=field, limit=limit)
    return unicodedata.normalize("NFC", text)


def _day(field: str, text: str) -> date:
    try:
        return read_day(text)
    except ValueError:
        raise InputError("enforcer.bad_day", field=field, given=text) from None
