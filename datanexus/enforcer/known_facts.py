"""The stored facts that one caller may see."""

from datanexus import documents
from datanexus.answer.caller import Caller
from datanexus.ontology import Ontology
from datanexus.ontology.fact import Fact
from datanexus.stores import Stores
from datanexus.stores.ledger import facts
from datanexus.stores.named_rows import hidden_among


def visible_facts(
    iri: str, ontology: Ontology, stores: Stores, caller: Caller, limit: int, *, ended: bool
) -> list[Fact]:
    """None that came from a hidden document, or that names a hidden term or row."""
    fetched = limit
    while True:
        with stores.ledger.read() as tx:
            found = facts.about(tx, iri, ended=ended, limit=fetched)
        seen = only_visible(found, ontology, stores, caller)
        if len(seen) >= limit or len(found) < fetched:
            return seen[:limit]
        fetched *= 4


def only_visible(found: list[Fact], ontology: Ontology, stores: Stores, caller: Caller) -> list[Fact]:
    if not found or caller.unrestricted:
        return found
    hidden = hidden_among({end for fact in found for end in (fact.subject, fact.object)}, ontology, stores, caller)
    closed = documents.hidden(caller, stores)
    return [fact for fact in found if fact.document not in closed and hidden.isdisjoint((fact.subject, fact.object))]
