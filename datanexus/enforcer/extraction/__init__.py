"""Triples from passages. Whatever is extracted still has to pass the enforcer."""

from collections.abc import Iterator
from dataclasses import replace

from datanexus.enforcer.extraction.sentences import from_sentences
from datanexus.enforcer.extraction.tables import from_tables
from datanexus.enforcer.lexicon import term_lexicon
from datanexus.ontology import Ontology
from datanexus.ontology.triple import Triple


def without_model(text: str, ontology: Ontology) -> Iterator[Triple]:
    yield from (replace(triple, extractor="table") for triple in from_tables(text, ontology))
    for triple in from_sentences(text, ontology):
        subject, target = _name(triple.subject, ontology), _name(triple.object, ontology)
        yield replace(triple, subject=subject, object=target, extractor="sentence")


def _name(iri: str, ontology: Ontology) -> str:
    """The term's label, which a steward can read, if that means no other term."""
    label = ontology.label(iri, ontology.settings.language)
    meaning = ontology.derived(term_lexicon).known(label)
    return label if meaning and meaning.uri == iri else iri
