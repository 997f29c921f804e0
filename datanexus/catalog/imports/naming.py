"""Edits that bring a source's names to the terms that a workspace already has."""

from collections.abc import Collection
from dataclasses import replace

from datanexus.ontology import Ontology
from datanexus.ontology import vocabulary as v
from datanexus.ontology.edits import AmendTerm, Edit
from datanexus.ontology.glossary import fold
from datanexus.ontology.term import Label, Note, Term


def amendments(known: Term, drafted: Term, outdated: Collection[Label] = ()) -> list[Edit]:
    """Adds names and a missing definition. The labels that a term has stay as they are, unless they are outdated."""
    kept = [label for label in known.labels if label not in outdated]
    has = {fold(label.text) for label in kept}
    preferred = {label.language for label in kept if label.kind == "pref"}
    new = [label for label in drafted.labels if fold(label.text) not in has]
    new = [label._replace(kind="alt") if label.language in preferred else label for label in new]
    added = tuple(label for label in new if label not in known.labels)
    removed = tuple(label for label in outdated if label not in new)
    notes = () if known.texts(v.DEFINITION) else drafted.notes
    if not (added or removed or notes):
        return []
    return [AmendTerm(known.iri, Term(known.iri, added, notes=notes), Term(known.iri, removed) if removed else None)]


def is_free(term: Term, ontology: Ontology) -> bool:
    """Whether it is no more than names for a column, so that nothing is lost when another term takes its place."""
    linked = any(link.predicate != v.TYPE for link in term.links) or ontology.glossary.narrower(term.iri)
    return term.iri.startswith(v.TERM) and not term.alias and not linked


def takeover(term: Term, drafted: Term) -> list[Edit]:
    """Puts a glossary's term in the place of a drafted one. The bindings keep the id, so nothing in them changes."""
    synonyms = replace(drafted, labels=tuple(label._replace(kind="alt") for label in drafted.labels))
    bound_as = Term(term.iri, notes=(Note(v.BOUND_AS, drafted.id),))
    return [AmendTerm(drafted.iri, remove=drafted), *amendments(term, synonyms), AmendTerm(term.iri, bound_as)]
