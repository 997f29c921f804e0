"""What of the graph the data policies hide from a caller."""

from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import NamedTuple

from datanexus import documents
from datanexus.answer.caller import Caller
from datanexus.ontology import Ontology
from datanexus.ontology.fact import row_of
from datanexus.stores import Stores
from datanexus.stores.graph import Graph, facts
from datanexus.stores.graph.elements import NODE, row_scope
from datanexus.stores.ledger.facts import TOPIC
from datanexus.stores.named_rows import hidden_among
from datanexus.stores.warehouse.visibility import Visibility, visibility

_ROWS = f"MATCH (n:{NODE}) WHERE n.kind = 'row' AND n.scope IN $scopes RETURN n.iri"
_ALL = 2**31
MAX_REMEMBERED = 64


class Hidden(NamedTuple):
    things: frozenset[str] = frozenset()
    """Bound terms and named rows."""
    documents: frozenset[str] = frozenset()

    @property
    def marks(self) -> list[str]:
        """The properties of a node that could hold one of these. Testing any other would only slow a walk."""
        held = {"scope": self.things, "named_row": any(map(row_of, self.things)), "document": self.documents}
        return [name for name, some in held.items() if some]


def hidden_from(caller: Caller, ontology: Ontology, stores: Stores) -> Hidden:
    seen = visibility(ontology, caller)
    if not seen.key:
        return Hidden()
    terms, rows = ontology.derived(_remembered)(seen, stores, stores.ledger.revisions().get(TOPIC, 0))
    unseen = hidden_among(rows, ontology, stores, caller)
    return Hidden(terms | unseen, frozenset(documents.hidden(caller, stores)))


def _remembered(_: Ontology) -> Callable[[Visibility, Stores, int], tuple[frozenset[str], list[str]]]:
    return lru_cache(MAX_REMEMBERED)(_restricted)


def _restricted(seen: Visibility, stores: Stores, _facts_revision: int) -> tuple[frozenset[str], list[str]]:
    """The hidden terms, and the rows of which only the warehouse can tell whether they are."""
    ontology = seen.ontology
    scopes = [
        row_scope(name)
        for name, entity in ontology.bindings.entities.items()
        if not entity.name or seen.hides(entity.name) or seen.filters(name)
    ]
    rows = stores.shared(Graph).read(_ROWS, {"scopes": scopes}, ontology, _ALL).rows if scopes else []
    terms = frozenset(ontology.term(name).iri for name in ontology.bindings.kinds if seen.hides(name))
    return terms, [iri for (iri,) in rows]


def spoken_of(iris: Iterable[str], ontology: Ontology, stores: Stores, caller: Caller) -> tuple[str, ...]:
    """Those of the IRIs that some fact names which the caller may see."""
    with stores.ledger.read() as tx:
        sources = facts.sources_naming(tx, iris)
    closed = documents.hidden(caller, stores) if sources and not caller.unrestricted else ()
    named = {iri for iri, document in sources if document not in closed}
    return tuple(sorted(named - hidden_among(named, ontology, stores, caller))) if named else ()
