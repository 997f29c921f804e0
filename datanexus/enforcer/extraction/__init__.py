"""Triples from passages. Whatever is extracted still has to pass the enforcer."""

from collections.abc import Iterator
from dataclasses import replace

from datanexus.enforcer.extraction.sentences import from_sentences
from datanexus.enforcer.extraction.tables import from_tables
from datanexus.ontology import Ontology
from datanexus.ontology.triple import Triple


def without_model(text: str, ontology: Ontology) -> Iterator[Triple]:
    yield from (replace(triple, extractor="table") for triple in from_tables(text, ontology))
    yield from (replace(triple, extractor="sentence") for triple in from_sentences(text, ontology))
