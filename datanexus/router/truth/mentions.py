"""The sentences in which documents speak of a term."""

from collections.abc import Hashable

from datanexus import documents
from datanexus.answer import Claim
from datanexus.answer.caller import Caller
from datanexus.enforcer.extraction.sentences import sentences
from datanexus.language.labels import find_labels, longest
from datanexus.ontology import Ontology
from datanexus.stores import Stores
from datanexus.stores.warehouse.visibility import visibility

PASSAGES = 50
REMEMBERED = 2000


def mentions(iri: str, ontology: Ontology, stores: Stores, caller: Caller) -> tuple[Claim, ...]:
    revision = stores.ledger.revisions().get("documents") if "documents" in ontology.settings.sources else None
    if not revision:
        return ()
    remembered = ontology.derived(_remembered)
    key = iri, revision, visibility(ontology, caller).key
    if len(remembered) > REMEMBERED:
        remembered.clear()
    if (found := remembered.get(key)) is None:
        found = remembered[key] = tuple(
            Claim("document", sentence, f"{passage.document} {passage.locator}", passage.document)
            for passage in documents.mentioning(ontology.term(iri), caller, stores, PASSAGES)
            if not passage.deleted
            for sentence in sentences(passage.text)
            if any(iri in span.iris for span in longest(find_labels(sentence, ontology)))
        )
    return found


def _remembered(ontology: Ontology) -> dict[Hashable, tuple[Claim, ...]]:
    return {}
