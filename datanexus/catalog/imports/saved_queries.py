"""Finds the SELECTs in a folder of SQL files or in a query log."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, partial
from itertools import pairwise
from pathlib import Path
from unicodedata import normalize

from sqlglot import exp

from datanexus.catalog.imports.measures import parsed
from datanexus.errors import InputError, Refusal
from datanexus.messages import Message
from datanexus.workspace.json_lines import json_records
from datanexus.workspace.sheets import WORKBOOKS, heading_key, read_sheets
from datanexus.workspace.text import read_text

MAX_QUERY_CHARACTERS = 100_000
_TABLES = (".csv", ".tsv", *WORKBOOKS)
_SUFFIXES = (".sql", ".txt", ".log", ".json", ".jsonl", *_TABLES)
_COLUMNS = {
    "sql": ("query", "querytext", "sqltext", "statement", "statementtext", "digesttext", "쿼리", "쿼리문", "sql문"),
    "title": ("name", "question", "description", "comment", "제목", "이름", "설명", "질문"),
}
_COMMENT = r"--[^\n]*|/\*.*?\*/"
_PIECE = re.compile(
    rf"""{_COMMENT}|'[^']*'|"[^"]*"|(?P<end>;|^[ \t]*(?:GO|/)[ \t\r]*$)""", re.DOTALL | re.MULTILINE | re.IGNORECASE
)
_OPENING = re.compile(rf"(?:\s|{_COMMENT})*+", re.DOTALL)
_UNENDED = re.compile(r"^(?:--[^\n]*\n|/\*[^\n]*\*/\s*\n)*(?:select|with)\b", re.MULTILINE | re.IGNORECASE)
_READS = re.compile(r"\W*(?:select|with|(?:create|insert)\b.*?\bselect)\b", re.DOTALL | re.IGNORECASE)
_LOGGED = re.compile(r"(?:\b(?:statement|execute [^:\n]*): |\d Query\t)(.*(?:\n[ \t].*)*)")
_TEMPLATED = re.compile(r"'?(\{\{[^{}]*\}\}|[#$]\{[^{}]*\}|(?<![\w&])&&?[A-Za-z_]\w*\.?)'?|%\(\w+\)s")

Statement = tuple[int, str, str]
"""Its line, the comment above it, and its text."""


@dataclass(frozen=True)
class SavedQuery:
    place: str
    comment: str
    sql: str
    tree: exp.Query


def read_queries(path: Path, dialect: str, notes: list[Message]) -> list[SavedQuery]:
    files = (
        sorted(each for each in path.rglob("*") if each.suffix.lower() in _SUFFIXES and each.is_file())
        if path.is_dir()
        else [path]
    )
    queries, unread, tree_of = [], [], cache(partial(_tree, dialect=dialect))
    for file in files:
        for line, comment, sql in (part for each in _statements(file) for part in _parted(*each, tree_of)):
            place = f"{file.relative_to(path) if path.is_dir() else file.name}:{line}"
            tree = tree_of(sql)
            if isinstance(tree, exp.Query):
                queries.append(SavedQuery(place, comment, sql, tree))
            elif tree and isinstance(tree.expression, exp.Query):
                # The SELECT that fills a view or a table shows the same habits, but its comment asks nothing.
                queries.append(SavedQuery(place, "", sql, tree.expression))
            elif _READS.match(sql):
                unread.append(place)
    if not queries:
        raise InputError("imports.no_queries", path=path, dialect=dialect, count=len(unread))
    if unread:
        notes.append(Message("imports.unread_queries", {"count": len(unread), "places": unread[:20]}))
    return queries


def _tree(sql: str, dialect: str) -> exp.Expr | None:
    try:
        readable = len(sql) <= MAX_QUERY_CHARACTERS and _READS.match(sql)
        return parsed(_TEMPLATED.sub(":given", sql), dialect) if readable else None
    except Refusal:
        return None


def _parted(line: int, comment: str, sql: str, tree_of: Callable[[str], exp.Expr | None]) -> list[Statement]:
    """People who run one query at a time leave out the semicolons. Then each starts at the start of a line."""
    comment, sql = normalize("NFC", comment), normalize("NFC", sql)
    if tree_of(sql):
        return [(line, comment, sql)]
    edges = sorted({0, *(each.start() for each in _UNENDED.finditer(sql)), len(sql)})
    parts = []
    for start, end in pairwise(edges):
        below, own, text = next(_split(sql[start:end]))
        parts.append((line + below - 1, own if start else comment, text))
        line += sql.count("\n", start, end)
    # Half a query is not the answer to its comment.
    whole = all(tree_of(text) or not _READS.match(text) for _, _, text in parts)
    return [(at, own if whole else "", text) for at, own, text in parts]


def _statements(file: Path) -> Iterator[Statement]:
    suffix = file.suffix.lower()
    if suffix in _TABLES:
        sheets = read_sheets(file)
        logs = [sheet for sheet in sheets if sheet.header(_COLUMNS, ["sql"])] or sheets
        records = [record for sheet in logs for record in sheet.records(_COLUMNS, ["sql"])]
    elif suffix in (".json", ".jsonl"):
        records = list(_json_records(file))
    else:
        text = read_text(file).replace("\r\n", "\n").replace("\r", "\n")
        logged = [] if suffix == ".sql" else _LOGGED.findall(text)
        yield from _split("\n;".join(logged) or text)
        return
    for line, record in records:
        yield from ((line, record.get("title") or comment, sql) for _, comment, sql in _split(record.get("sql", "")))


def _json_records(file: Path) -> Iterator[tuple[int, dict[str, str]]]:
    roles = {heading: role for role, headings in _COLUMNS.items() for heading in (role, *headings)}
    for number, row in json_records(read_text(file)):
        if isinstance(row, InputError):
            raise InputError("files.unreadable", file=f"{file}:{number}", cause=row.message.params["cause"])
        pairs = row.items() if isinstance(row, dict) else [("sql", row)]
        yield (
            number,
            {
                roles[heading_key(key)]: value
                for key, value in pairs
                if heading_key(key) in roles and isinstance(value, str)
            },
        )


def _split(text: str) -> Iterator[Statement]:
    """Without a parser, so that one statement that cannot be read does not take the rest with it."""
    start, line = 0, 1
    ends = [piece.span() for piece in _PIECE.finditer(text) if piece["end"]]
    for end, after in (*ends, (len(text), len(text))):
        opening = _OPENING.match(text, start, end)
        above = opening[0] if opening else ""
        # A comment on the line of the last semicolon is about the statement before.
        comments = re.findall(
            _COMMENT, above.partition("\n")[2] if start and above.lstrip(" \t").startswith("--") else above, re.DOTALL
        )
        lines = [each.strip("-/*=# \t") for comment in comments for each in comment.splitlines()]
        yield line + above.count("\n"), next(filter(None, lines), ""), text[start + len(above) : end].strip()
        line += text.count("\n", start, after)
        start = after
