"""A glossary kept in a spreadsheet, one term a row."""

import re
import tomllib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from datanexus.catalog.spelling import unpacked
from datanexus.errors import InputError, Problem, ProblemsError
from datanexus.messages import Message, language_of
from datanexus.ontology import vocabulary as v
from datanexus.ontology.glossary import Glossary, fold
from datanexus.ontology.term import Label, Link, Note, Term, concept, iri_safe
from datanexus.skos.reading import LABELS
from datanexus.skos.writing import is_iri
from datanexus.workspace.sheet_writing import unescaped
from datanexus.workspace.sheets import HEADER_ROWS, Sheet, heading_key

LINKS = {"broader": v.IS_A, "related": v.RELATED_TO}
FILLER = "-`"
"""A cell of only these is empty: a dash for "none", or the fence around a pasted table."""
_TAGGED = re.compile(r"(?:skos:)?(pref|alt|hidden|)(?:label|definition)\s*@([a-z]{2,3}(?:-[a-z0-9]{2,8})*)")
_SEPARATORS = (r"[|\n]", ";", ",")
Cells = Sequence[tuple[str, str]]
"""The filled cells of a row, each with the name of its column."""


@dataclass(frozen=True)
class _Row:
    sheet: str
    line: int
    cells: Cells

    def cell(self, column: str) -> str:
        return next((text for name, text in self.cells if name == column), "")

    def problem(self, key: str, **params: object) -> Problem:
        return Problem(Message(key, params), self.sheet, self.line)


def read_glossary_sheets(sheets: Sequence[Sheet], glossary: Glossary) -> tuple[dict[str, Term], list[Problem]]:
    """The terms, and warnings. A row with no id is the glossary's term of that name, or else a new one."""
    headers = [(sheet, found) for sheet in sheets if (found := _header(sheet))]
    if not headers:
        raise InputError("glossary.no_term_column", sheets=[sheet.name for sheet in sheets])
    names, problems = _Names(glossary), [each for sheet, found in headers for each in _unread(sheet, *found)]
    rows = [(row, names.add(row)) for sheet, found in headers for row in _rows(sheet, *found)]
    for row, iri in rows:
        if iri is None:
            problems.append(replace(row.problem("glossary.row_without_name"), severity="warning"))
        else:
            problems += names.link(row, iri)
    if errors := [each for each in problems if each.severity == "error"]:
        raise ProblemsError(errors)
    return names.terms, problems


def described(iri: str, cells: Cells) -> Term:
    """What the cells say, but for links by name. Of several names in one language, the first is the preferred one."""
    labels: dict[tuple[str, str], Label] = {}
    notes = []
    for column, cell in sorted(cells, key=lambda each: not each[0].startswith("prefLabel")):
        name, _, tag = column.partition("@")
        if kind := LABELS.get(v.SKOS + name):
            for text in [cell] if kind == "pref" else split(cell):
                language = tag or language_of(text)
                taken = any(each.kind == "pref" and each.language == language for each in labels.values())
                labels.setdefault((text, language), Label(text, language, "alt" if kind == "pref" and taken else kind))
        elif name == "definition":
            notes.append(Note(v.DEFINITION, cell, tag or language_of(cell)))
        elif name == "owner":
            notes.append(Note(v.OWNER, cell))
    return Term(iri, tuple(labels.values()), (), tuple(dict.fromkeys(notes)))


def split(cell: str) -> list[str]:
    """At the strongest separator that the cell holds, so that "a, b | c" is two names."""
    separator = next((each for each in _SEPARATORS if re.search(each, cell)), _SEPARATORS[0])
    return [text for part in re.split(separator, cell) if (text := part.strip())]


class _Names:
    """The sheets' terms, and the ways in which a cell can name one of them or of the glossary's."""

    def __init__(self, glossary: Glossary) -> None:
        self.terms: dict[str, Term] = {}
        self._glossary = glossary
        self._by_name: set[str] = set()
        """The terms of rows with no id, which a cell can mean only by a label."""
        self._named: dict[str, dict[str, None]] = defaultdict(dict)

    def add(self, row: _Row) -> str | None:
        term, given = described("", row.cells), row.cell("id")
        if not given and not any(label.kind == "pref" for label in term.labels):
            return None
        iri = self._given_iri(given) if given else self._iri_by_name(term)
        self._by_name.update([] if given else [iri])
        rest = unpacked(iri, row.cell("other")) or Term(iri)
        typed = rest if rest.targets(v.TYPE) else rest.merged(concept(""))
        self._put(replace(term, iri=iri).merged(typed))
        return iri

    def link(self, row: _Row, iri: str) -> Iterator[Problem]:
        for column, cell in row.cells:
            for name in () if column not in LINKS else [cell] if self._find(cell) and "|" not in cell else split(cell):
                found = self._find(name)
                if len(found) > 1:
                    yield row.problem("glossary.ambiguous_key", name=name, terms=found)
                    continue
                if not found:
                    term = concept("", Label(name, language_of(name)))
                    found = [self._put(replace(term, iri=self._new_iri(term)))]
                    yield replace(row.problem("glossary.made_for_link", name=name), severity="warning")
                self._put(Term(iri, links=(Link(LINKS[column], found[0]),)))

    def _put(self, term: Term) -> str:
        self.terms[term.iri] = self.terms.get(term.iri, term).merged(term)
        for label in term.labels:
            if label.kind == "pref":
                self._named[fold(label.text)][term.iri] = None
        return term.iri

    def _find(self, name: str) -> list[str]:
        iri = self._given_iri(name)
        found = [*self._named.get(fold(name), ())]
        if (iri in self.terms or iri in self._glossary.terms) and not (found and iri in self._by_name):
            return [iri]
        found = found or [term.iri for term in self._glossary.preferring(name)]
        return found or [term.iri for term in self._glossary.labelled(name)] or [name] * _is_address(name)

    def _given_iri(self, given: str) -> str:
        return given if _is_address(given) else v.TERM + iri_safe(given)

    def _iri_by_name(self, term: Term) -> str:
        """Rows with one name are one term, unless they define it differently."""
        name, definitions = fold(term.labels[0].text), {*term.texts(v.DEFINITION)}
        for iri in self._named.get(name, ()):
            if not definitions or {*self.terms[iri].texts(v.DEFINITION)} <= definitions:
                return iri
        existing = self._glossary.preferring(name)
        existing = [each for each in existing if definitions & {*each.texts(v.DEFINITION)}] or existing
        return existing[0].iri if len(existing) == 1 and existing[0].iri not in self.terms else self._new_iri(term)

    def _new_iri(self, term: Term) -> str:
        stem = v.TERM + iri_safe("".join(word[0].upper() + word[1:] for word in re.findall(r"\w+", term.label("en"))))
        iri, number = stem, len(self.terms)
        while iri == v.TERM or iri in self.terms or iri in self._glossary.terms:
            iri, number = f"{stem}_{number}", number + 1
        return iri


def _is_address(text: str) -> bool:
    return (text.startswith("urn:") or "://" in text) and is_iri(text)


def _header(sheet: Sheet) -> tuple[int, list[str | None]] | None:
    """The row with the most known headings, since a title can read like one."""
    rows = [(at, [_column(cell) for cell in row]) for at, row in enumerate(sheet.rows[:HEADER_ROWS])]
    named = [(at, columns) for at, columns in rows if any(each and each.startswith("prefLabel") for each in columns)]
    return max(named, key=lambda each: len({*each[1]} - {None}), default=None)


def _column(heading: str) -> str | None:
    if tagged := _TAGGED.fullmatch(heading.lower()):
        return f"{tagged[1]}Label@{tagged[2]}" if tagged[1] else f"definition@{tagged[2]}"
    return _headings().get(heading_key(heading))


@cache
def _headings() -> dict[str, str]:
    columns = tomllib.loads(Path(__file__).with_name("headings.toml").read_text("utf-8"))
    return {heading_key(heading): name for name, headings in columns.items() for heading in (name, *headings)}


def _unread(sheet: Sheet, start: int, columns: list[str | None]) -> Iterator[Problem]:
    if headings := [
        heading for heading, column in zip(sheet.rows[start], columns, strict=True) if heading and not column
    ]:
        yield Problem(Message("glossary.unread_columns", {"columns": headings}), sheet.name, start + 1, None, "warning")


def _rows(sheet: Sheet, start: int, columns: list[str | None]) -> Iterator[_Row]:
    for line, row in enumerate(sheet.rows[start + 1 :], start + 2):
        cells = [
            (column, unescaped(cell))
            for column, cell in zip(columns, row, strict=False)
            if column and cell.strip(FILLER)
        ]
        if cells and row != sheet.rows[start]:
            yield _Row(sheet.name, line, cells)
