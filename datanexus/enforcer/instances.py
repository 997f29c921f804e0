"""Names that are no term but still name one thing: a row of a bound entity, or an identifier in a document."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from urllib.parse import quote

from datanexus import documents
from datanexus.answer.caller import Caller
from datanexus.enforcer.lexicon import Meaning
from datanexus.ontology import Ontology
from datanexus.ontology.fact import IDENTIFIER, row_iri
from datanexus.ontology.glossary import fold
from datanexus.ontology.triple import Candidate
from datanexus.stores import Stores
from datanexus.stores.named_rows import rows_named


def instances(names: Collection[str], ontology: Ontology, stores: Stores, caller: Caller) -> dict[str, Meaning]:
    found: dict[str, dict[Candidate, int]] = defaultdict(dict)
    if names:
        for name, candidate, count in (*_identifiers(names, stores), *_rows(names, ontology, stores, caller)):
            found[name][candidate] = count
    return {name: _meaning(name, counts) for name, counts in found.items()}


def _meaning(name: str, counts: dict[Candidate, int]) -> Meaning:
    candidates = tuple(counts)
    if len(candidates) > 1:
        return Meaning(name, "shared", candidates)
    if counts[candidates[0]] > 1:
        return Meaning(name, "namesakes", candidates)
    return Meaning(name, "exact" if candidates[0].label == name else "synonym", candidates)


def _identifiers(names: Collection[str], stores: Stores) -> Iterator[tuple[str, Candidate, int]]:
    defined = {fold(identifier): identifier for identifier in documents.identifiers(stores)}
    for name in names:
        if identifier := defined.get(fold(name)):
            yield name, Candidate(IDENTIFIER + quote(identifier), identifier, 1.0), 1


def _rows(
    names: Collection[str], ontology: Ontology, stores: Stores, caller: Caller
) -> Iterator[tuple[str, Candidate, int]]:
    typed = defaultdict(list)
    for name in names:
        typed[fold(name)].append(name)
    spellings = sorted({each for name in names for each in (name, fold(name), name.upper(), name.title())})
    for entity in ontology.bindings.entities:
        for stored, count in rows_named(entity, spellings, ontology, stores, caller):
            candidate = Candidate(row_iri(entity, stored), stored, 1.0)
            yield from ((name, candidate, count) for name in typed.get(fold(stored), ()))
