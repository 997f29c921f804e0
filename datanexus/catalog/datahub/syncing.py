"""One sync: a job that reads a listing and records what follows from it in a single transaction."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import count
from pathlib import Path
from threading import Lock

from datanexus.catalog.datahub.columns import dataset_entities, read_columns
from datanexus.catalog.datahub.holding import sift
from datanexus.catalog.datahub.listing import SERVER, Known, Listing, file_listing, known_in, server_listing, within
from datanexus.catalog.datahub.pulling import counted, pull
from datanexus.errors import ConflictError, NexusError
from datanexus.ontology.change import between
from datanexus.ontology.edits import Edit
from datanexus.ontology.proposal import Proposal
from datanexus.settings.datahub import DataHubSettings
from datanexus.stores import Stores
from datanexus.stores.datahub.changes import AspectChange, latest
from datanexus.stores.datahub.server import DataHubServer
from datanexus.stores.ledger import edits, queue, syncs
from datanexus.stores.ledger.schema import Transaction
from datanexus.stores.ledger.syncs import SyncJob, Trigger
from datanexus.workspace.live import LiveOntology, Snapshot

ATTEMPTS = 5
ACTOR = "datahub"


def sync_server(stores: Stores, trigger: Trigger, node: str | None = None) -> SyncJob:
    server = stores.shared(DataHubServer)

    def read(state: Snapshot) -> Listing:
        listing = server_listing(server, known_in(state.contents))
        datasets = server.urns("dataset") if state.ontology.bindings.entities else []
        return Listing(SERVER, listing.entities | dataset_entities(server, datasets, state.ontology))

    return _run(stores, trigger, SERVER, node, read)


def sync_file(stores: Stores, path: Path, node: str | None = None, *, auto_id: bool = False) -> SyncJob:
    def read(state: Snapshot) -> Listing:
        return file_listing(path, stores.root, known_in(state.contents), auto_id=auto_id)

    return _run(stores, "manual", path.name, node, read)


def sync_changes(stores: Stores, trigger: Trigger, changes: Sequence[AspectChange]) -> SyncJob:
    believed = [] if _settings(stores).url else [each for each in changes if each.aspect]
    with stores.shared(_event_turn):
        read = partial(_event_listing, stores, changes)
        return _run(stores, trigger, "events", None, read, partial(syncs.keep_newest, changes=believed))


def edits_for(stores: Stores, changes: Sequence[AspectChange], state: Snapshot) -> list[Edit]:
    """What those events would do, held changes included."""
    listing = within(_event_listing(stores, changes, state), _settings(stores).node, known_in(state.contents))
    return [edit for each in pull(listing, state)[0] for edit in each.edits]


def _event_listing(stores: Stores, changes: Sequence[AspectChange], state: Snapshot) -> Listing:
    """With a server, events only tell what to read again, so their order and number do not matter."""
    if not _settings(stores).url:
        return _payload_listing(stores, [each for each in changes if each.aspect], known_in(state.contents))
    server, urns = stores.shared(DataHubServer), {each.urn for each in changes}
    terms = server.entities(urn for urn in urns if urn.startswith("urn:li:glossary"))
    return Listing(SERVER, terms | dataset_entities(server, urns, state.ontology))


def _payload_listing(stores: Stores, changes: Sequence[AspectChange], known: Known) -> Listing:
    """With no server to ask, the newest event for each aspect is believed. Those not yet in force are read again."""
    with stores.ledger.read() as tx:
        earlier = syncs.received(tx, {each.urn for each in changes})
        held = {urn for item in queue.listed(tx, "held", "open") for urn in item.proposal.detail.get("urns", ())}
    seen = {(each.urn, each.aspect): each for each in earlier}
    fresh = [x for x in changes if not (old := seen.get((x.urn, x.aspect))) or (x != old and x.time >= old.time)]
    return Listing(SERVER, latest([*(each for each in earlier if each.urn not in known or each.urn in held), *fresh]))


def _event_turn(_: Stores) -> Lock:
    """A burst of events takes turns, where each would otherwise make the others start again."""
    return Lock()


def _run(
    stores: Stores,
    trigger: Trigger,
    source: str,
    node: str | None,
    read: Callable[[Snapshot], Listing],
    also: Callable[[Transaction], None] = lambda tx: None,
) -> SyncJob:
    """Reads again if an edit came in meanwhile, since that edit may rest on something newer than the listing."""
    with stores.ledger.write() as tx:
        job = syncs.start(tx, trigger, source)
    attempts = count(1)
    while True:
        try:
            state = stores.shared(LiveOntology).snapshot()
            listing = within(read(state), node or _settings(stores).node, known_in(state.contents))
            return _record(stores, job, listing, state, also)
        except NexusError as error:
            if not isinstance(error, ConflictError) or next(attempts) == ATTEMPTS:
                with stores.ledger.write() as tx:
                    syncs.finish(tx, job, "failed", error=error.text(stores.settings.language))
                raise


def _record(
    stores: Stores, job: int, listing: Listing, state: Snapshot, also: Callable[[Transaction], None]
) -> SyncJob:
    pulled, iri_of = pull(listing, state)
    passed, held, after = sift(pulled, state, listing.origin)
    personal, proposals = read_columns(listing.entities, after.ontology, iri_of)
    made = [*(edit for each in passed for edit in each.edits), *personal]
    strategy = between(state.ontology, after.ontology).strategy if passed else None
    with stores.ledger.write() as tx:
        edits.record(tx, made, ACTOR, f"sync:{job}", after=state.revision)
        _settle(tx, listing, held)
        ids = queue.propose(tx, [*held, *proposals])
        waiting = [bool((item := queue.get(tx, each)) and item.state == "open") for each in ids]
        also(tx)
        counts = {"held": sum(waiting[: len(held)]), "proposed": sum(waiting[len(held) :]), "personal": len(personal)}
        status: syncs.Status = "held" if counts["held"] else "succeeded"
        return syncs.finish(tx, job, status, **counted(passed), **counts, strategy=strategy)


def _settle(tx: Transaction, listing: Listing, held: Sequence[Proposal]) -> None:
    """A held change that DataHub has since taken back or changed again is no longer there to approve."""
    still = {each.key for each in held}
    for item in queue.listed(tx, "held", "open"):
        if item.proposal.key not in still and listing.entities.keys() & set(item.proposal.detail.get("urns", ())):
            queue.move(tx, item.id, "open", "settled", ACTOR)


def _settings(stores: Stores) -> DataHubSettings:
    return stores.settings.datahub or DataHubSettings()
