"""The stewards' queue."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime

from datanexus import documents
from datanexus.answer.caller import OPERATOR
from datanexus.catalog.impact import vet
from datanexus.enforcer import upkeep
from datanexus.enforcer.meanings import Meanings
from datanexus.enforcer.staleness import is_in_step, mark_in_step
from datanexus.errors import InputError, NotFoundError
from datanexus.nexus.asking import AskingDesk
from datanexus.nexus.desk import Desk
from datanexus.ontology import Ontology
from datanexus.ontology.edits import Edit
from datanexus.ontology.proposal import ProposalKind
from datanexus.ontology.term import Term
from datanexus.review import recording
from datanexus.review.rulings import Decision, rule
from datanexus.stores.ledger import audit, queue
from datanexus.stores.ledger.queue import Item, State
from datanexus.stores.warehouse.loosening import require_no_looser
from datanexus.workspace.live import LiveOntology


@dataclass(frozen=True)
class Decided:
    items: tuple[int, ...]
    released: int
    """Waiting triples that are now stored."""


@dataclass(frozen=True)
class Backlog:
    waiting: dict[ProposalKind, int]
    oldest: datetime | None
    drafts_decided: int
    drafts_unchanged: float | None
    """The share of decided drafts that were accepted as the model wrote them."""


class ReviewDesk(Desk):
    def items(
        self, kind: ProposalKind | None = None, state: State = "open", limit: int | None = 50, offset: int = 0
    ) -> list[Item]:
        """Open items come heaviest first, decided ones latest first."""
        self._follow_glossary()
        with self.stores.ledger.read() as tx:
            return [item for item in queue.listed(tx, kind, state, limit, offset) if self._may_see(item)]

    def item(self, item_id: int) -> Item:
        self.caller.require("steward")
        with self.stores.ledger.read() as tx:
            return self._visible(recording.find(tx, item_id))

    def approve(self, ids: int | Iterable[int]) -> Decided:
        return self.decide([Decision(each, "approve") for each in _many(ids)])

    def remap(self, item_id: int, term: str) -> Decided:
        return self.decide([Decision(item_id, "remap", term)])

    def reject(self, ids: int | Iterable[int]) -> Decided:
        return self.decide([Decision(each, "reject") for each in _many(ids)])

    def decide(self, decisions: Sequence[Decision]) -> Decided:
        """All of them, in order, or none."""
        self.caller.require("steward")
        ledger, before, steward = self.stores.ledger, self.ontology, self.caller.name
        with ledger.read() as tx:
            items = [self._visible(recording.undecided(tx, decision.item)) for decision in decisions]
        rulings = [rule(*pair, before, self.stores, self.caller) for pair in zip(decisions, items, strict=True)]
        made = [edit for ruling in rulings for edit in ruling.edits]
        after = self.vetted(made) if made else before
        with ledger.write() as tx:
            for ruling in rulings:
                recording.record(tx, ruling, steward)
            released = upkeep.follow_rulings(tx, rulings, self._meanings(after), steward)
            # A decision on a name bears only on its own triples, so the rest of the queue need not be judged again.
            if all(item.proposal.kind == "name" for item in items) and is_in_step(tx, before):
                mark_in_step(tx, after)
        return Decided(tuple(item.id for item in items), released)

    def undo(self, item_id: int) -> None:
        """Opens the item again, and takes back its edits and the facts that it let in."""
        item = self.item(item_id)
        after = self.stores.shared(LiveOntology).without(recording.origin(item_id))
        require_no_looser(self.ontology, after, self.caller)
        with self.stores.ledger.write() as tx:
            recording.take_back(tx, item, self.caller.name)
            upkeep.follow_undo(tx, item, self._meanings(after), self.caller.name)

    def trail(self, item_id: int | None = None, limit: int = 100, offset: int = 0) -> list[audit.Entry]:
        self.caller.require("steward")
        with self.stores.ledger.read() as tx:
            return audit.entries(tx, recording.origin(item_id) if item_id else "review:%", limit, offset)

    def backlog(self) -> Backlog:
        self._follow_glossary()
        with self.stores.ledger.read() as tx:
            counts, oldest = Counter(queue.counts(tx)), queue.oldest_open(tx)
        unchanged = counts["draft", "approved"]
        decided = unchanged + counts["draft", "corrected"] + counts["draft", "rejected"]
        waiting = {kind: count for (kind, state), count in counts.items() if state == "open"}
        return Backlog(waiting, oldest, decided, unchanged / decided if decided else None)

    def draft(self, limit: int = 50, track: Callable[[list[Term]], Iterable[Term]] = iter) -> int:
        """Has the model draft entries for bare terms that have no draft yet. Gives the number of drafts queued."""
        from datanexus.review import drafts
        from datanexus.stores.model import Meter

        self.caller.require("steward")
        ontology, model, count = self.ontology, self.stores.model, 0
        if model is None:
            raise InputError("review.needs_model")
        with self.stores.ledger.read() as tx:
            drafted = {key.partition(" ")[0] for key in queue.keys(tx, "draft")}
        bare = [term for term in ontology.glossary if term.iri not in drafted and drafts.is_bare(term)]
        for term in track(sorted(bare, key=lambda term: term.id not in ontology.bindings.kinds)[:limit]):
            proposals = list(drafts.draft(term, ontology, model, Meter("drafts", self.caller.name)))
            with self.stores.ledger.write() as tx:
                count += len(queue.propose(tx, proposals))
        return count

    def vetted(self, edits: Sequence[Edit]) -> Ontology:
        """The ontology after the edits, unless they would break it or show the caller more than now."""
        require_no_looser(self.ontology, self.stores.shared(LiveOntology).trial(edits), self.caller)
        return vet(edits, self.stores, AskingDesk(self.stores, self.caller).under, self.caller)

    def _may_see(self, item: Item) -> bool:
        quoted = item.proposal.detail.get("documents")
        return not quoted or documents.hidden(self.caller, self.stores).isdisjoint(quoted)

    def _visible(self, item: Item) -> Item:
        if not self._may_see(item):
            raise NotFoundError("review.no_such_item", id=item.id)
        return item

    def _follow_glossary(self) -> None:
        self.caller.require("steward")
        upkeep.follow_glossary(self._meanings(self.ontology), self.stores.ledger)

    def _meanings(self, ontology: Ontology) -> Meanings:
        # What becomes of a queued triple must not depend on which rows its steward may see.
        return Meanings(ontology, self.stores, OPERATOR)


def _many(ids: int | Iterable[int]) -> list[int]:
    return [ids] if isinstance(ids, int) else list(dict.fromkeys(ids))
