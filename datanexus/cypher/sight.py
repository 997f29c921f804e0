"""What of the graph the data policies hide from a caller."""

from collections.abc import Iterable
from typing import NamedTuple

from datanexus import documents
from datanexus.answer.caller import Caller
from datanexus.ontology import Ontology
from datanexus.stores import Stores
from datanexus.stores.graph import Graph, facts
from datanexus.stores.graph.elements import NODE, row_scope
from datanexus.stores.named_rows import hidden_among
from datanexus.stores.warehouse.visibility import visibility

_ROWS = f"MATCH (n:{NODE}) WHERE n.kind = 'row' AND n.scope IN $scopes RETURN n.iri"
_ALL = 2**31


class Hidden(NamedTuple):
    things: frozenset[str] = frozenset()
    """Bound terms and named rows."""
    documents: frozenset[str] = frozenset()


def hidden_from(caller: Caller, ontology: Ontology, stores: Stores) -> Hidden:
    seen = visibility(ontology, caller)
    if not seen.key:
        return Hidden()
    bindings = ontology.bindings
    terms = {ontology.term(name).iri for name in bindings.kinds if seen.hides(name)}
    restricted = [
        row_scope(name)
        for name, entity in bindings.entities.items()
        if not entity.name or seen.hides(entity.name) or seen.filters(name)
    ]
    rows = stores.shared(Graph).read(_ROWS, {"scopes": restricted}, ontology, _ALL).rows if restricted else []
    unseen = hidden_among((iri for (iri,) in rows), ontology, stores, caller)
    return Hidden(frozenset(terms | unseen), frozenset(documents.hidden(caller, stores)))


def spoken_of(iris: Iterable[str], ontology: Ontology, stores: Stores, caller: Caller) -> tuple[str, ...]:
    """Those of the IRIs that some fact names which the caller may see."""
    with stores.ledger.read() as tx:
        sources = facts.sources_naming(tx, iris)
    closed = documents.hidden(caller, stores) if sources and not caller.unrestricted else ()
    named = {iri for iri, document in sources if document not in closed}
    return tuple(sorted(named - hidden_among(named, ontology, stores, caller))) if named else ()
