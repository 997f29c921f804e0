"""The stewards' queue."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime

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
from datanexus.review.clearance import Clearance
from datanexus.review.rulings import Decision, rule
from datanexus.stores.ledger import audit, queue
from datanexus.stores.ledger.queue import DECIDED, Choice, Item, Mark, State
from datanexus.stores.warehouse.loosening import require_no_looser
from datanexus.workspace.live import LiveOntology


@dataclass(frozen=True)
class Decided:
    items: tuple[int, ...]
    released: int
    """Waiting triples that are now stored."""


@dataclass(frozen=True)
class Page:
    items: list[Item]
    total: int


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
        return self.page([kind] if kind else (), (state,), limit=limit, offset=offset).items

    def page(
        self,
        kinds: Collection[ProposalKind] = (),
        states: Sequence[State] = ("open",),
        text: str = "",
        limit: int | None = 50,
        offset: int = 0,
    ) -> Page:
        """Those whose title holds the text. Open items come heaviest first, decided ones latest first."""
        self.follow_glossary()
        choice = Choice(kinds, states, text, self._hidden_marks())
        with self.stores.ledger.read() as tx:
            return Page(queue.page(tx, choice, limit, offset), queue.total(tx, choice))

    def item(self, item_id: int) -> Item:
        return self._found([item_id])[0]

    def approve(self, ids: int | Iterable[int]) -> Decided:
        return self.decide([Decision(each, "approve") for each in _many(ids)])

    def remap(self, item_id: int, term: str) -> Decided:
        return self.decide([Decision(item_id, "remap", term)])

    def reject(self, ids: int | Iterable[int]) -> Decided:
        return self.decide([Decision(each, "reject") for each in _many(ids)])

    def decide(self, decisions: Sequence[Decision]) -> Decided:
        """All of them, in order, or none."""
        items, before = self._found([decision.item for decision in decisions]), self.ontology
        with self.stores.ledger.read() as tx:
            items = [recording.undecided(tx, item.id) for item in items]
        rulings = [rule(*pair, before, self.stores, self.caller) for pair in zip(decisions, items, strict=True)]
        made = [edit for ruling in rulings for edit in ruling.edits]
        after = self.vetted(made) if made else before
        steward = self.caller.name
        with self.stores.ledger.write() as tx:
            for ruling in rulings:
                recording.record(tx, ruling, steward)
            released = upkeep.follow_rulings(tx, rulings, self._meanings(after), steward)
            # A decision on a name bears only on its own triples, so the rest of the queue need not be looked through.
            if all(item.proposal.kind == "name" for item in items) and is_in_step(tx, before):
                mark_in_step(tx, after)
        self.follow_glossary()
        return Decided(tuple(item.id for item in items), released)

    def undo(self, ids: int | Iterable[int]) -> None:
        """Opens the items again, and takes back their edits and the facts that they let in. All of them or none."""
        items, before, steward = self._found(_many(ids)), self.ontology, self.caller.name
        after = self.stores.shared(LiveOntology).without(*(recording.origin(item.id) for item in items))
        require_no_looser(before, after, self.caller)
        meanings = self._meanings(after)
        with self.stores.ledger.write() as tx:
            for item in reversed(items):
                recording.take_back(tx, item, steward)
                upkeep.follow_undo(tx, item, meanings, steward)
                if item.proposal.kind == "word":
                    # It is missing again, and waits with the other missing words.
                    queue.move(tx, item.id, "open", "settled", steward)
            # The triples of a doubtful name's synonym were judged again above, and nothing else rested on it.
            if all(x.proposal.kind == "name" and x.state != "created" for x in items) and is_in_step(tx, before):
                mark_in_step(tx, after)
        self.follow_glossary()

    def trail(self, item_id: int | None = None, limit: int = 100, offset: int = 0) -> list[audit.Entry]:
        self.caller.require("steward")
        with self.stores.ledger.read() as tx:
            entries = audit.entries(tx, recording.origin(item_id) if item_id else "review:%", limit, offset)
        # A verified question's entry has its text as the subject, which could begin in the same way.
        entries = [entry for entry in entries if "title" in entry.detail]
        ids = [int(entry.subject.partition(":")[2]) for entry in entries]
        hidden = self._hidden_among(ids)
        return [entry for entry, each in zip(entries, ids, strict=True) if each not in hidden]

    def backlog(self) -> Backlog:
        self.follow_glossary()
        undecided = Choice(hidden=self._hidden_marks())
        with self.stores.ledger.read() as tx:
            waiting = {kind: count for (kind, _), count in queue.counts(tx, undecided).items()}
            drafts, oldest = Counter(queue.counts(tx, Choice(["draft"], DECIDED))), queue.oldest(tx, undecided)
        decided = drafts.total()
        return Backlog(waiting, oldest, decided, drafts["draft", "approved"] / decided if decided else None)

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
        return vet(edits, self.stores, AskingDesk(self.stores, self.caller).under, self.caller)

    def follow_glossary(self) -> None:
        """Brings the queue in step with the glossary, as listing it does."""
        self.caller.require("steward")
        upkeep.follow_glossary(self.stores)

    def _found(self, ids: Sequence[int]) -> list[Item]:
        """A hidden item is reported just as one that does not exist."""
        self.caller.require("steward")
        hidden = self._hidden_among(each for each in ids if 0 < each < recording.MAX_ID)
        found = []
        with self.stores.ledger.read() as tx:
            for each in ids:
                if each in hidden:
                    raise NotFoundError("review.no_such_item", id=each)
                found.append(recording.find(tx, each))
        return found

    def _hidden_among(self, ids: Iterable[int]) -> set[int]:
        clearance = Clearance(self.caller, self.ontology, self.stores)
        with self.stores.ledger.read() as tx:
            marked = [] if clearance.is_whole else queue.marks_of(tx, ids)
        hidden = clearance.hidden_marks({mark for _, mark in marked})
        return {item for item, mark in marked if mark in hidden}

    def _hidden_marks(self) -> set[Mark]:
        clearance = Clearance(self.caller, self.ontology, self.stores)
        with self.stores.ledger.read() as tx:
            marks = set() if clearance.is_whole else queue.marks_in_use(tx)
        return clearance.hidden_marks(marks)

    def _meanings(self, ontology: Ontology) -> Meanings:
        # What becomes of a queued triple must not depend on which rows its steward may see.
        return Meanings(ontology, self.stores, OPERATOR)


def _many(ids: int | Iterable[int]) -> list[int]:
    return [ids] if isinstance(ids, int) else list(dict.fromkeys(ids))
