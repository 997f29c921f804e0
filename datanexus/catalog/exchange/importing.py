"""A vocabulary or spreadsheet as edits. What the glossary already says stays, unless the file is to overwrite it."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from datanexus.catalog.exchange.sheet_reading import read_glossary_sheets
from datanexus.errors import InputError, Problem
from datanexus.messages import Language, say
from datanexus.ontology.edits import AmendTerm, Edit, PutTerm
from datanexus.ontology.glossary import Glossary
from datanexus.ontology.proposal import Proposal
from datanexus.ontology.term import Term
from datanexus.skos.formats import SYNTAXES, read_vocabulary
from datanexus.skos.lifting import lifted
from datanexus.workspace.assembly import Assembled
from datanexus.workspace.merging import merged, overruled
from datanexus.workspace.sheets import WORKBOOKS, parse_sheets
from datanexus.workspace.text import decode

_SHEETS = (".csv", ".tsv", ".txt", *WORKBOOKS)


@dataclass(frozen=True)
class ImportConflict:
    kind: Literal["differs", "same_label", "same_id"]
    term: str
    existing: str
    """The IRI of the glossary's term."""
    text: str


@dataclass(frozen=True)
class Import:
    source: str
    terms: Mapping[str, Term]
    edits: list[Edit]
    conflicts: list[ImportConflict]
    proposals: list[Proposal]
    warnings: list[Problem]
    language: Language


def plan_import(raw: bytes, path: Path, state: Assembled, language: Language, *, overwrite: bool) -> Import:
    """The file becomes a source of its own. With `overwrite`, it replaces an earlier file of that name."""
    incoming, warnings = _read(raw, path, state.ontology.glossary)
    source = "import-" + re.sub(r"[^\w\-]+", "-", path.stem.lower())[:80]
    earlier = state.contents.sources.get(source, {})
    others = {name: terms for name, terms in state.contents.sources.items() if name != source}
    made = Import(source, {iri: term for iri, term in incoming.items() if term.is_term}, [], [], [], warnings, language)
    for iri, term in incoming.items():
        kept = earlier.get(iri) if not overwrite else None
        existing = merged(others | {source: {iri: kept}} if kept else others, iri)
        own = _reconciled(term, existing, made, overwrite=overwrite) if existing else term
        own = kept.merged(own) if kept else own
        if own.statements != (earlier[iri].statements if iri in earlier else frozenset()):
            made.edits.append(PutTerm(source, iri, own))
        if term.is_term and iri not in state.ontology.glossary.terms:
            made.conflicts.extend(_namesakes(term, state.ontology.glossary, language))
    made.edits.extend(PutTerm(source, iri, None) for iri in earlier if overwrite and iri not in incoming)
    return made


def _read(raw: bytes, path: Path, glossary: Glossary) -> tuple[dict[str, Term], list[Problem]]:
    suffix, warnings = path.suffix.lower(), list[Problem]()
    if suffix in SYNTAXES:
        terms = lifted(read_vocabulary(decode(raw, path), SYNTAXES[suffix], str(path)))
    elif suffix in _SHEETS:
        terms, warnings = read_glossary_sheets(parse_sheets(raw, path), glossary)
    else:
        raise InputError("glossary.unknown_format", suffix=suffix, known=[*SYNTAXES, *_SHEETS])
    if not any(term.is_term for term in terms.values()):
        raise InputError("glossary.no_terms", file=path)
    return terms, warnings


def _reconciled(term: Term, existing: Term, made: Import, *, overwrite: bool) -> Term:
    """What the import adds to a term that the glossary has. Where they disagree, a steward may take the file's side."""
    if overwrite:
        wanted = overruled(existing, term)
        if not (displaced := existing.without(wanted)).is_empty:
            made.edits.append(AmendTerm(term.iri, remove=displaced))
        return wanted.without(existing)
    kept, language = overruled(term, existing), made.language
    if not (refused := term.without(kept)).is_empty:
        taken = overruled(kept, term)
        ours, theirs = _quoted(kept.without(taken)), _quoted(refused)
        text = say("glossary.differs", language, term=existing.label(language), ours=ours, theirs=theirs)
        edit = AmendTerm(term.iri, add=taken.without(kept), remove=kept.without(taken))
        made.conflicts.append(ImportConflict("differs", term.iri, term.iri, text))
        detail = {"about": [term.iri]}
        made.proposals.append(Proposal("conflict", f"{term.iri} {theirs}", text, (made.source,), (edit,), detail))
    return kept.without(existing)


def _quoted(term: Term) -> list[str]:
    return [f'"{each.text}"' for each in term.labels] + [f'"{each.text}"' for each in term.notes]


def _namesakes(term: Term, glossary: Glossary, language: Language) -> Iterator[ImportConflict]:
    shared = {other.iri: label.text for label in reversed(term.labels) for other in glossary.labelled(label.text)}
    for iri, label in shared.items():
        text = say("glossary.same_label", language, term=term.iri, label=label, existing=glossary.terms[iri].id)
        yield ImportConflict("same_label", term.iri, iri, text)
    if (other := glossary.with_id(term.id)) and other.iri not in shared:
        yield ImportConflict(
            "same_id", term.iri, other.iri, say("glossary.same_id", language, term=term.iri, id=term.id)
        )
