"""One term from what several sources say about it."""

from collections.abc import Mapping
from dataclasses import replace

from datanexus.ontology import vocabulary as v
from datanexus.ontology.term import Term
from datanexus.workspace.contents import Source

STEWARDS = "stewards"
"""The source that holds what stewards add."""
DATAHUB = "datahub"
_OVERRULING = (STEWARDS, DATAHUB)


def merged(sources: Mapping[str, Source], iri: str) -> Term | None:
    """Statements add up. In any one language, stewards overrule the other files, and DataHub overrules both."""
    term = None
    for name in (*sorted(sources.keys() - _OVERRULING), *_OVERRULING):
        if said := sources.get(name, {}).get(iri):
            term = said if term is None else overruled(term, said) if name in _OVERRULING else term.merged(said)
    return term


def all_merged(sources: Mapping[str, Source]) -> dict[str, Term]:
    terms: dict[str, Term] = {}
    shared: set[str] = set()
    for name in sorted(sources):
        shared |= terms.keys() & sources[name].keys()
        terms.update(sources[name])
    return terms | {iri: term for iri in shared if (term := merged(sources, iri))}


def overruled(term: Term, by: Term) -> Term:
    """A definition gives way; a preferred label stays on as a synonym."""
    named = {label.language for label in by.labels if label.kind == "pref"}
    defined = {note.language for note in by.notes if note.predicate == v.DEFINITION}
    spoken_for = {(label.text, label.language) for label in by.labels}
    labels = tuple(
        label._replace(kind="alt") if label.kind == "pref" and label.language in named else label
        for label in term.labels
        if (label.text, label.language) not in spoken_for
    )
    outdated = {*defined, ""} if defined else ()
    notes = tuple(note for note in term.notes if note.predicate != v.DEFINITION or note.language not in outdated)
    return replace(term, labels=labels, notes=notes).merged(by)
