"""RDF to terms."""

from collections import defaultdict

from pyoxigraph import Literal, RdfFormat, parse

from datanexus.ontology import vocabulary as v
from datanexus.ontology.term import Label, LabelKind, Link, Note, Term

LABELS: dict[str, LabelKind] = {
    v.SKOS + "prefLabel": "pref",
    v.SKOS + "altLabel": "alt",
    v.SKOS + "hiddenLabel": "hidden",
}


def read_turtle(text: str) -> dict[str, Term]:
    labels, links, notes = defaultdict(list), defaultdict(list), defaultdict(list)
    for quad in parse(text, RdfFormat.TURTLE):
        subject, predicate, value = quad.subject.value, quad.predicate.value, quad.object
        if not isinstance(value, Literal):
            links[subject].append(Link(v.IS_A if predicate == v.TERM + "IsA" else predicate, value.value))
        elif predicate in LABELS:
            labels[subject].append(Label(value.value, value.language or "", LABELS[predicate]))
        else:
            plain = value.language or value.datatype.value == v.XSD + "string"
            notes[subject].append(
                Note(predicate, value.value, value.language or "", "" if plain else value.datatype.value)
            )
    return {
        iri: Term(iri, tuple(labels[iri]), tuple(links[iri]), tuple(notes[iri])) for iri in {**links, **labels, **notes}
    }
