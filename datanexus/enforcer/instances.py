"""Names that are no term but still name one thing: a row of a bound entity, or an identifier in a document."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from urllib.parse import quote

from datanexus import documents
from datanexus.answer.caller import Caller
from datanexus.enforcer.lexicon import MAX_CANDIDATES, Meaning
from datanexus.enforcer.near import NearLabels
from datanexus.ontology import Ontology
from datanexus.ontology.fact import IDENTIFIER, row_iri
from datanexus.ontology.glossary import fold
from datanexus.ontology.plan import Field, Plan
from datanexus.ontology.triple import Candidate
from datanexus.reader.values import Values
from datanexus.stores import Stores
from datanexus.stores.named_rows import name_seen, rows_named

MAX_COMPARED_NAMES = 20_000
"""The rows of an entity with more names than this are found only as they are spelt."""


def instances(names: Collection[str], ontology: Ontology, stores: Stores, caller: Caller) -> dict[str, Meaning]:
    found: dict[str, dict[Candidate, int]] = defaultdict(dict)
    if names:
        for name, candidate, count in (*_identifiers(names, stores, caller), *_rows(names, ontology, stores, caller)):
            found[name][candidate] = count
    return {name: _meaning(name, counts) for name, counts in found.items()}


class NearRows:
    def __init__(self, ontology: Ontology, stores: Stores, caller: Caller) -> None:
        self._rows = _row_names(ontology, stores, caller)
        self._labels = NearLabels(self._rows)

    def added_to(self, doubtful: Collection[Meaning]) -> Iterator[Meaning]:
        """Those of the names that are spelt nearly like a row's, with the rows ranked among their candidates."""
        near = self._labels.of({fold(each.name) for each in doubtful}) if self._rows else {}
        for meaning in doubtful:
            labels = near.get(fold(meaning.name), {})
            if rows := sorted((*row, score) for label, score in labels.items() for row in self._rows[label]):
                more = (Candidate(row_iri(entity, name), name, score) for entity, name, score in rows)
                ranked = sorted((*meaning.candidates, *more), key=lambda each: -each.similarity)
                yield Meaning(meaning.name, "near", tuple(ranked[:MAX_CANDIDATES]))


def _row_names(ontology: Ontology, stores: Stores, caller: Caller) -> dict[str, list[tuple[str, str]]]:
    """Each entity and name that the caller sees, by the folded name."""
    values, found = Values(ontology, stores, caller), defaultdict(list)
    values.refresh()
    for entity in ontology.bindings.entities:
        if attribute := name_seen(entity, ontology, caller):
            rows = values.rows(Plan(groups=(Field(attribute),)), MAX_COMPARED_NAMES + 1)
            for (name,) in rows if len(rows) <= MAX_COMPARED_NAMES else ():
                if name:
                    found[fold(str(name))].append((entity, str(name)))
    return found


def _meaning(name: str, counts: dict[Candidate, int]) -> Meaning:
    candidates = tuple(counts)
    if len(candidates) > 1:
        return Meaning(name, "shared", candidates)
    if counts[candidates[0]] > 1:
        return Meaning(name, "namesakes", candidates)
    return Meaning(name, "exact" if candidates[0].label == name else "synonym", candidates)


def _identifiers(names: Collection[str], stores: Stores, caller: Caller) -> Iterator[tuple[str, Candidate, int]]:
    defined = {fold(identifier): identifier for identifier in documents.identifiers(caller, stores)}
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
