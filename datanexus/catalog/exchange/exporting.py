"""The glossary as a file, in the format that its suffix names."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from datanexus.catalog.datahub.terms import ORIGIN, VERSION
from datanexus.catalog.exchange.sheet_reading import FILLER, LINKS, described, split
from datanexus.catalog.spelling import packed
from datanexus.errors import InputError
from datanexus.ontology import vocabulary as v
from datanexus.ontology.glossary import Glossary
from datanexus.ontology.term import Link, Term, concept
from datanexus.skos.formats import SYNTAXES
from datanexus.skos.writing import write_rdf
from datanexus.workspace.sheet_writing import SHEET_SUFFIXES, sheet_bytes
from datanexus.workspace.sheets import plain_text

_COLUMN_ORDER = ("id", "prefLabel", "altLabel", "hiddenLabel", "definition", "broader", "related", "owner", "other")


def exported(glossary: Glossary, suffix: str) -> bytes:
    terms = [replace(x, notes=tuple(n for n in x.notes if n.predicate not in (ORIGIN, VERSION))) for x in glossary]
    if suffix in SHEET_SUFFIXES:
        return sheet_bytes(_table(sorted(terms, key=lambda term: term.iri), glossary), suffix)
    if suffix not in SYNTAXES:
        raise InputError("glossary.unknown_format", suffix=suffix, known=[*SYNTAXES, *SHEET_SUFFIXES])
    with_narrower = (
        term.merged(Term(term.iri, links=tuple(Link(v.NARROWER, iri) for iri in glossary.narrower(term.iri))))
        for term in terms
    )
    return write_rdf([*with_narrower, *glossary.resources.values()], SYNTAXES[suffix])


def _table(terms: list[Term], glossary: Glossary) -> list[list[str]]:
    rows = [_row(term, glossary) for term in terms]
    used = {"id", *(column for row in rows for column in row)}
    used |= set() if any(column.startswith("prefLabel") for column in used) else {"prefLabel"}
    header = sorted(used, key=lambda column: (_COLUMN_ORDER.index(column.partition("@")[0]), column))
    return [header, *([row.get(column, "") for column in header] for row in rows)]


def _row(term: Term, glossary: Glossary) -> dict[str, str]:
    """What no column can hold goes into `other`, so that importing the sheet gives the whole term back."""
    row = {"id": _name(term.iri), **dict(_text_cells(term))}
    linked = [link for link in term.links if link.predicate in LINKS.values() and link.target in glossary.terms]
    for column, predicate in LINKS.items():
        if names := sorted(_name(link.target) for link in linked if link.predicate == predicate):
            row[column] = _listed(names)
    rest = term.without(described(term.iri, list(row.items()))).without(Term(term.iri, links=tuple(linked)))
    rest = replace(rest, links=tuple(link for link in rest.links if not link.target.startswith(v.BLANK)))
    if rest.targets(v.TYPE) == (v.CONCEPT,):
        rest = rest.without(concept(""))
    return row if rest.is_empty else row | {"other": packed(rest)}


def _text_cells(term: Term) -> Iterator[tuple[str, str]]:
    texts = defaultdict(list)
    for text, language, kind in sorted(term.labels):
        if language and _fits(text) and "|" not in text and "\n" not in text:
            texts[f"{kind}Label@{language}"].append(text)
    for predicate, text, language, _ in sorted(term.notes):
        if _fits(text) and (predicate, bool(language)) in ((v.DEFINITION, True), (v.OWNER, False)):
            texts[f"definition@{language}" if language else "owner"].append(text)
    return (
        (column, _listed(each) if column.startswith(("alt", "hidden")) else each[0]) for column, each in texts.items()
    )


def _fits(text: str) -> bool:
    return bool(text.strip(FILLER)) and text == plain_text(text) and text.replace("\n", "").isprintable()


def _listed(names: list[str]) -> str:
    cell = " | ".join(names)
    return cell if split(cell) == names else cell + " |"


def _name(iri: str) -> str:
    name = iri.removeprefix(v.TERM)
    return iri if ":" in name else name
