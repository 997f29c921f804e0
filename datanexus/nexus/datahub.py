"""Keeping the glossary in step with DataHub."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from threading import Event
from typing import Any

from datanexus.catalog.datahub import following, pushing, syncing
from datanexus.catalog.datahub.pushing import PushChange
from datanexus.errors import ConflictError
from datanexus.nexus.desk import Desk, several
from datanexus.review.teaching import named_term
from datanexus.stores.datahub.changes import aspect_classes, changes_in
from datanexus.stores.datahub.server import DataHubServer
from datanexus.stores.ledger import audit, syncs
from datanexus.stores.ledger.syncs import SyncJob
from datanexus.workspace.live import LiveOntology, Snapshot


class DataHubDesk(Desk):
    def sync(self, path: str | Path | None = None, node: str | None = None, *, auto_id: bool = False) -> SyncJob:
        """From the server, or from a business-glossary YAML or an MCP or MCE JSON file; all of it, or one node."""
        self.caller.require("steward")
        if path is None:
            return syncing.sync_server(self.stores, "manual", node)
        return syncing.sync_file(self.stores, Path(path), node, auto_id=auto_id)

    def receive(self, events: Iterable[Any]) -> SyncJob | None:
        """None if no event concerns the glossary or a column."""
        self.caller.require("steward")
        changes = changes_in(events)
        return syncing.sync_changes(self.stores, "webhook", changes) if changes else None

    def follow(self, stop: Event) -> None:
        """Polls and syncs until `stop` is set. With no server named, only the webhook brings changes."""
        self.caller.require("admin")
        # Loaded now, or the webhook's first event would wait for it.
        aspect_classes()
        if (settings := self.stores.settings.datahub) and settings.url:
            following.follow(self.stores, settings, stop)

    def jobs(self, limit: int = 50, offset: int = 0) -> list[SyncJob]:
        """Latest first."""
        self.caller.require("steward")
        with self.stores.ledger.read() as tx:
            return syncs.listed(tx, limit, offset)

    def plan_push(self, names: Sequence[str] = ()) -> list[PushChange]:
        """What a push of those terms, or of all, would write."""
        state = self._state()
        iris = [named_term(name, state.ontology).iri for name in several(names)] or sorted(
            state.ontology.glossary.terms
        )
        return pushing.plan_push(self.stores.shared(DataHubServer), state, iris)

    def push(self, changes: Sequence[PushChange]) -> None:
        """Writes nothing if someone has edited one of those terms in DataHub since the plan was made."""
        self.caller.require("steward")
        server = self.stores.shared(DataHubServer)
        now = server.entities(each.urn for each in changes)
        if any(now[x.urn][name] != x.replaced.get(name) for x in changes for name in x.aspects):
            raise ConflictError("datahub.changed_there")
        server.write([(each.urn, name, value) for each in changes for name, value in each.aspects.items()])
        with self.stores.ledger.write() as tx:
            audit.record(tx, self.caller.name, "push", "datahub", urns=[each.urn for each in changes])

    def _state(self) -> Snapshot:
        self.caller.require("steward")
        return self.stores.shared(LiveOntology).snapshot()
