"""Keeps the queue and the facts in step with the glossary and with stewards' decisions."""

from collections.abc import Sequence
from dataclasses import replace
from typing import get_args

from datanexus.answer.caller import OPERATOR
from datanexus.enforcer.affected import affected
from datanexus.enforcer.judgment import review_key
from datanexus.enforcer.meanings import Meanings
from datanexus.enforcer.staleness import LastInStep, is_in_step, is_under_way, mark_in_step, mark_under_way
from datanexus.enforcer.submitting import MANY, judge_again
from datanexus.messages import Language, say
from datanexus.ontology import Ontology
from datanexus.ontology import vocabulary as v
from datanexus.ontology.fact import Fact
from datanexus.ontology.proposal import Proposal
from datanexus.ontology.triple import Triple
from datanexus.review.recording import origin
from datanexus.review.rulings import Ruling
from datanexus.stores import Stores
from datanexus.stores.batching import batches
from datanexus.stores.ledger import edits, facts, queue, revisions, triples
from datanexus.stores.ledger.queue import Item
from datanexus.stores.ledger.schema import Transaction
from datanexus.workspace.live import LiveOntology, Snapshot


def follow_glossary(stores: Stores) -> None:
    """If the glossary has changed, judges again the triples that it bears on, and flags facts that lost a term."""
    last = stores.shared(LastInStep)
    with last.catching_up:
        state = stores.shared(LiveOntology).snapshot()
        with stores.ledger.read() as tx:
            behind = triples.any_submitted(tx) and not is_in_step(tx, state.ontology)
        if not behind or _caught_up(state, stores, last.ontology):
            last.ontology = state.ontology


def _caught_up(state: Snapshot, stores: Stores, known: Ontology | None) -> bool:
    """In short transactions, since every question waits to be recorded. It gives way to a newer glossary."""
    ontology, ledger = state.ontology, stores.ledger
    with ledger.write() as tx:
        if revisions.current(tx).get(edits.TOPIC, 0) != state.revision:
            return False
        before = known if known and is_in_step(tx, known) else None
        mark_under_way(tx, ontology)
        _flag_orphans(tx, ontology)
    with ledger.read() as tx:
        stale = [each.triple for each in affected(tx, before, ontology)]
    meanings = Meanings(ontology, stores, OPERATOR)
    for batch in batches(stale, MANY):
        meanings.look_up(batch)
        with ledger.write() as tx:
            if not is_under_way(tx, ontology):
                return False
            judge_again(tx, triples.still_queued(tx, [triple.key for triple in batch]), meanings)
    with ledger.write() as tx:
        if finished := is_under_way(tx, ontology):
            mark_in_step(tx, ontology)
    return finished


def follow_rulings(tx: Transaction, rulings: Sequence[Ruling], meanings: Meanings, steward: str) -> int:
    """Judges the triples that waited on these items. Gives the number that are now stored."""
    waiting: dict[str, triples.Submission] = {}
    for ruling in rulings:
        proposal = ruling.item.proposal
        if proposal.kind == "orphan":
            _settle_orphans(tx, ruling, meanings.ontology, steward)
        for each in triples.waiting_on(tx, ruling.item.id) if proposal.kind in ("name", "triple") else ():
            each = waiting.get(each.triple.key, each)
            waiting[each.triple.key] = (
                replace(each, pins={**each.pins, proposal.key: ruling.pin}) if ruling.pin else each
            )
    vouched = {r.item.proposal.key for r in rulings if (r.item.proposal.kind, r.state) == ("triple", "approved")}
    verdicts = judge_again(tx, list(waiting.values()), meanings, approver=steward, vouched=vouched)
    return sum(verdict.action == "STORE" for verdict in verdicts)


def follow_undo(tx: Transaction, item: Item, meanings: Meanings, steward: str) -> None:
    """Takes back all that the decision let in or kept out, including triples that were submitted after it."""
    key = item.proposal.key
    if item.proposal.kind == "orphan":
        facts.undo_supersession(tx, origin(item.id), steward)
    if item.proposal.kind not in ("name", "triple") or item.decided_at is None:
        return
    touched = [each for each in triples.judged_since(tx, item.decided_at) if key in _keys(each.triple)]
    facts.retract_triples(tx, (each.triple.key for each in touched), steward)
    if item.proposal.kind == "triple":
        facts.undo_supersession(tx, key, steward)
    unpinned = [replace(each, pins={k: iri for k, iri in each.pins.items() if k != key}) for each in touched]
    judge_again(tx, unpinned, meanings)


def _keys(triple: Triple) -> tuple[str, ...]:
    names = review_key(triple.subject, "subject"), review_key(triple.object, "object")
    return triple.key, review_key(triple.predicate, "predicate"), *names


def _flag_orphans(tx: Transaction, ontology: Ontology) -> None:
    known = ontology.glossary.terms.keys() | ontology.glossary.predicates.keys()
    lost = {
        iri: facts.using(tx, iri) for iri in facts.iris_in_use(tx) if iri not in known and not iri.startswith(v.NEXUS)
    }
    for item in queue.listed(tx, "orphan", "open"):
        if item.proposal.key not in lost:
            queue.move(tx, item.id, "open", "settled", "")
    proposals = (_orphans(iri, held, ontology) for iri, held in lost.items())
    queue.propose(tx, proposals, reopen=("settled", "remapped", "rejected"))


def _orphans(iri: str, held: Sequence[Fact], ontology: Ontology) -> Proposal:
    name = {held[0].subject: held[0].subject_label, held[0].object: held[0].object_label}.get(iri, iri)
    reasons = {each: say("enforcer.lost_term", each) for each in get_args(Language)}
    detail = {
        "reason": reasons[ontology.settings.language],
        "reasons": reasons,
        "about": sorted({fact.subject for fact in held} | {fact.object for fact in held if not fact.datatype}),
        "documents": sorted({fact.document for fact in held if fact.document}),
    }
    return Proposal("orphan", iri, name, _examples(held, ontology), detail=detail, weight=len(held))


def _examples(held: Sequence[Fact], ontology: Ontology) -> tuple[str, ...]:
    predicates, language = ontology.glossary.predicates, ontology.settings.language
    verbs = (predicates.get(fact.predicate, ontology.term(fact.predicate)).label(language) for fact in held)
    return tuple(
        str(Triple(fact.subject_label, verb, fact.object_label)) for fact, verb in zip(held[:3], verbs, strict=False)
    )


def _settle_orphans(tx: Transaction, ruling: Ruling, ontology: Ontology, steward: str) -> None:
    """Approving keeps the facts as they are; rejecting ends them; remapping states them anew of another term."""
    lost = ruling.item.proposal.key
    for fact in facts.using(tx, lost) if ruling.state != "approved" else ():
        changes: dict[str, str] = {"approved_by": steward}
        if ruling.pin:
            label = ontology.label(ruling.pin, ontology.settings.language)
            changes |= {end: ruling.pin for end in ("subject", "predicate", "object") if getattr(fact, end) == lost}
            changes |= {f"{end}_label": label for end in ("subject", "object") if end in changes}
        facts.supersede(tx, fact.id, origin(ruling.item.id), [changes] if ruling.pin else [])
