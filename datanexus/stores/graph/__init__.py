"""The graph: a projection of the ontology and the ledger, brought up to date whenever it is read."""

from collections.abc import Collection, Iterable, Mapping
from threading import Event, RLock
from typing import TYPE_CHECKING, Any, Protocol

from datanexus.errors import InputError, ServiceError
from datanexus.ontology import Ontology
from datanexus.stores.graph.elements import Dialect, Node, Rows, Step, implied

if TYPE_CHECKING:
    from datanexus.settings.graph import GraphSettings
    from datanexus.stores import Stores
    from datanexus.stores.graph.picture import Picture
    from datanexus.stores.ledger import Ledger

MAX_TRIES = 5


class Engine(Protocol):
    dialect: Dialect

    def follow(self, picture: "Picture", ledger: "Ledger") -> object:
        """Makes the graph hold the picture and the ledger's facts, and gives its version."""

    def version(self) -> object:
        """Differs once anyone has begun to change the graph."""

    def read(self, cypher: str, parameters: Mapping[str, Any], limit: int, cancel: Event | None) -> Rows: ...

    def read_alone(self, cypher: str, parameters: Mapping[str, Any], limit: int, cancel: Event | None) -> Rows | None:
        """With other processes' updates held off. None if one of them has just drawn another picture."""

    def close(self) -> None: ...


class Graph:
    """One for each workspace: `stores.shared(Graph)`."""

    def __init__(self, stores: "Stores") -> None:
        from datanexus.stores.graph.picture import Picture

        self._ledger = stores.ledger
        self._engine = _engine(stores.settings.graph)
        self.dialect = self._engine.dialect
        self._lock = RLock()
        self._picture = Picture()
        # Processes that share a graph must agree on what it holds. Alone, documents wait until a query needs them.
        self._with_documents = stores.settings.graph is not None
        self._documents = 0
        self._followed: tuple[tuple[Ontology, int, int], object] | None = None

    def read(
        self, cypher: str, parameters: Mapping[str, Any], ontology: Ontology, limit: int, cancel: Event | None = None
    ) -> Rows:
        """Rows of one whole state of the graph: that of this ontology and of the ledger now."""
        version = self.catch_up(ontology)
        unsure = self._engine.read(cypher, parameters, limit, cancel)
        if self._engine.version() == version:
            return unsure
        with self._lock:
            for _ in range(MAX_TRIES):
                self._followed = None
                self.catch_up(ontology)
                if (rows := self._engine.read_alone(cypher, parameters, limit, cancel)) is not None:
                    return rows
        raise ServiceError("graph.graph_unsettled")

    def steps_among(self, nodes: Iterable[Node], start: Iterable[str], predicates: Collection[str]) -> list[Step]:
        """Every link between nodes that a query gave, and those that it started from.

        They are looked up where the graph is drawn from: Ladybug joins a walk to its links by scanning all of them.
        """
        from datanexus.stores.graph import facts

        parts = self._picture.parts
        known = {iri: next(iter(parts[iri].nodes if iri in parts else ()), implied(iri)) for iri in start}
        known |= {node.iri: node for node in nodes}
        with self._ledger.read() as tx:
            links = [*facts.links_from(tx, known, predicates, self._picture.turned)]
        links += [link for iri in known if iri in parts for link in parts[iri].links if link.predicate in predicates]
        inside = (link for link in links if link.source in known and link.target in known)
        return [Step(known[link.source], link, known[link.target]) for link in inside]

    def include_documents(self) -> None:
        self._with_documents = True

    def close(self) -> None:
        self._engine.close()

    def catch_up(self, ontology: Ontology) -> object:
        """Gives the graph's version."""
        from datanexus.stores.ledger import document_graph, documents, facts

        with self._lock:
            now = self._ledger.revisions()
            wanted = ontology, now.get(facts.TOPIC, 0), now.get(documents.TOPIC, 0) if self._with_documents else 0
            if self._followed is None or self._followed[0] != wanted:
                self._followed = None
                self._picture = self._picture.of(ontology)
                if wanted[2] != self._documents:
                    with self._ledger.read() as tx:
                        self._picture = self._picture.with_structure(document_graph.structure(tx))
                    self._documents = wanted[2]
                self._followed = wanted, self._engine.follow(self._picture, self._ledger)
            return self._followed[1]


def _engine(settings: "GraphSettings | None") -> Engine:
    if settings is None:
        from datanexus.stores.graph.embedded import Embedded

        return Embedded()
    try:
        from datanexus.stores.graph.bolt import Bolt
    except ModuleNotFoundError:
        raise InputError("graph.driver_missing") from None
    return Bolt(settings)
