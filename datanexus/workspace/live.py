"""The ontology in force: the files with the ledger's edits laid over them."""

from collections.abc import Iterable

from datanexus.ontology import Ontology
from datanexus.ontology.edits import Edit
from datanexus.stores import Stores
from datanexus.stores.ledger import edits
from datanexus.workspace.assembly import assemble
from datanexus.workspace.contents import read_contents
from datanexus.workspace.overlay import overlay


class LiveOntology:
    """One for each workspace: `stores.shared(LiveOntology)`."""

    def __init__(self, stores: Stores) -> None:
        self._stores = stores
        self._files = read_contents(stores.root)
        self._revision = -1

    def current(self) -> Ontology:
        revision = self._stores.ledger.revisions().get(edits.TOPIC, 0)
        if revision != self._revision:
            with self._stores.ledger.read() as tx:
                self._contents = overlay(self._files, (each.edit for each in edits.recorded(tx)))
            self._ontology = assemble(self._stores.settings, self._contents)
            self._revision = revision
        return self._ontology

    def trial(self, proposed: Iterable[Edit]) -> Ontology:
        """The ontology that these edits would give, with nothing stored. Raises if they would break it."""
        self.current()
        return assemble(self._stores.settings, overlay(self._contents, proposed))
