"""The edits by which a steward teaches the glossary a word."""

import re
from itertools import count

from datanexus.errors import InputError, NotFoundError
from datanexus.messages import language_of
from datanexus.ontology import Ontology
from datanexus.ontology import vocabulary as v
from datanexus.ontology.edits import AmendTerm
from datanexus.ontology.predicates import BUILT_IN
from datanexus.ontology.term import Label, LabelKind, Link, Note, Term


def named_term(name: str, ontology: Ontology) -> Term:
    """The one term that a steward means by an id, URN or label."""
    glossary = ontology.glossary
    found = glossary.get(name) or glossary.predicates.get(name) or BUILT_IN.get(name)
    labelled = (found,) if found else glossary.labelled(name)
    if len(labelled) > 1:
        raise InputError("review.several_terms", name=name, terms=[term.id for term in labelled])
    if not labelled:
        raise NotFoundError("review.no_such_term", name=name)
    return labelled[0]


def synonym(word: str, term: Term, kind: LabelKind = "alt") -> AmendTerm:
    return AmendTerm(term.iri, Term(term.iri, (Label(word, language_of(word), kind),)))


def new_term(
    name: str, ontology: Ontology, *, label: str | None, broader: str | None, definition: str | None, predicate: bool
) -> AmendTerm:
    """`name`, if it is not the label, becomes a synonym."""
    label = label or name
    if taken := ontology.glossary.labelled(label):
        raise InputError("review.label_taken", name=label, term=taken[0].id)
    stem = v.TERM + (re.sub(r"\W+", "_", label).strip("_") or "Term")
    iri = next(iri for n in count(1) if not ontology.glossary.get(iri := stem + (f"_{n}" if n > 1 else "")))
    labels = {name: Label(name, language_of(name), "alt"), label: Label(label, language_of(label))}
    links = [Link(v.TYPE, v.OBJECT_PROPERTY if predicate else v.CONCEPT)]
    links += [Link(v.IS_A, named_term(broader, ontology).iri)] if broader else []
    notes = (Note(v.DEFINITION, definition, language_of(definition)),) if definition else ()
    return AmendTerm(iri, Term(iri, tuple(labels.values()), tuple(links), notes))
