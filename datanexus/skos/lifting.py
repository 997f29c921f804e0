"""Says in plain SKOS what a vocabulary says in SKOS-XL or OWL. The original statements stay."""

from collections.abc import Iterable, Mapping

from datanexus.ontology import vocabulary as v
from datanexus.ontology.term import Label, Link, Note, Term, id_of
from datanexus.skos.reading import LABELS

_XL_LABELS = {predicate.replace(v.SKOS, v.SKOS_XL): kind for predicate, kind in LABELS.items()}
_CLASSES = (v.OWL + "Class", v.RDFS + "Class")
_SYNONYMS = {"synonym", "abbreviation", "acronym", "hasExactSynonym"}
"""The names that FIBO's and OBO's annotation properties end in."""
_DEFINITIONS = ("http://purl.obolibrary.org/obo/IAO_0000115", v.RDFS + "comment", v.DCTERMS + "description")


def lifted(described: Mapping[str, Term]) -> dict[str, Term]:
    """A thesaurus often carries the classes and properties of its own schema, which are no terms of its field."""
    terms = {iri: _with_xl_labels(term, described) for iri, term in described.items()}
    schema = [term for term in terms.values() if _is_schema(term)]
    if sum(term.is_a(v.CONCEPT) for term in terms.values()) > len(schema):
        return terms
    return terms | {term.iri: _from_owl(term) for term in schema if not term.is_a(v.CONCEPT)}


def _is_schema(term: Term) -> bool:
    return (term.is_predicate or _is_class(term)) and not term.iri.startswith((v.BLANK, v.SKOS, v.OWL, v.RDFS))


def _is_class(term: Term) -> bool:
    return any(map(term.is_a, _CLASSES))


def _with_xl_labels(term: Term, described: Mapping[str, Term]) -> Term:
    labels = tuple(
        Label(note.text, note.language, _XL_LABELS[predicate])
        for predicate, target in term.links
        if predicate in _XL_LABELS and target in described
        for note in described[target].notes
        if note.predicate == v.SKOS_XL + "literalForm"
    )
    return term.merged(Term(term.iri, labels)) if labels else term


def _from_owl(term: Term) -> Term:
    names = [note for note in term.notes if note.predicate == v.RDFS + "label"]
    synonyms = [note for note in term.notes if id_of(note.predicate) in _SYNONYMS]
    if not names and not term.labels:
        names = [Note("", term.id)]
    links: list[Link] = []
    if _is_class(term):
        parents = (each for each in term.targets(v.RDFS + "subClassOf") if not each.startswith((v.BLANK, v.OWL)))
        links = [Link(v.TYPE, v.CONCEPT), *(Link(v.IS_A, each) for each in parents if each != term.iri)]
    return term.merged(Term(term.iri, _labels(term, names, synonyms), tuple(links), _definitions(term)))


def _labels(term: Term, names: Iterable[Note], synonyms: Iterable[Note]) -> tuple[Label, ...]:
    labels = {(label.text, label.language): label for label in term.labels}
    named = {label.language for label in term.labels if label.kind == "pref"}
    for _, text, language, _ in names:
        labels.setdefault((text, language), Label(text, language, "alt" if language in named else "pref"))
        named.add(language)
    for _, text, language, _ in synonyms:
        labels.setdefault((text, language), Label(text, language, "alt"))
    return tuple(labels.values())


def _definitions(term: Term) -> tuple[Note, ...]:
    said = next((predicate for predicate in (v.DEFINITION, *_DEFINITIONS) if term.texts(predicate)), None)
    return tuple(note._replace(predicate=v.DEFINITION) for note in term.notes if note.predicate == said)
