"""The queued triples whose verdict a change to the glossary could alter."""

from collections.abc import Collection, Iterable

from datanexus.enforcer.lexicon import Meaning, predicate_lexicon
from datanexus.enforcer.near import NearLabels
from datanexus.ontology import Ontology
from datanexus.ontology import vocabulary as v
from datanexus.ontology.change import between
from datanexus.ontology.glossary import fold
from datanexus.ontology.signature import Signature, signatures
from datanexus.ontology.term import Term
from datanexus.stores.ledger import queue, triples
from datanexus.stores.ledger.schema import Transaction
from datanexus.stores.ledger.triples import Submission


def affected(tx: Transaction, before: Ontology | None, after: Ontology) -> list[Submission]:
    """All of them, if it is not known what they were last judged against."""
    if before is None:
        return triples.queued(tx)
    change, old = between(before, after), before.glossary.terms
    unsettled = [iri for iri, new in change.terms.items() if not _only_gained_words(old.get(iri), new)]
    items = queue.about(tx, [*unsettled, *change.subtree])
    items |= _spelt_like(tx, (x for iri, new in change.terms.items() for x in _names(new) - _names(old.get(iri))))
    if unsettled or change.rebinds:
        items.update(queue.open_keys(tx, "triple").values())
    if before.glossary.predicates != after.glossary.predicates:
        verbs = triples.queued_predicates(tx)
        was, now = _demands(verbs, before), _demands(verbs, after)
        items |= triples.items_with_predicates(tx, (verb for verb in verbs if was[verb] != now[verb]))
    return triples.waiting_on_any(tx, items)


def _demands(verbs: Collection[str], ontology: Ontology) -> dict[str, tuple[Meaning, list[Signature]]]:
    known, meanings = ontology.derived(signatures), ontology.derived(predicate_lexicon).meanings(verbs)
    return {verb: (meaning, [known[x.uri] for x in meaning.candidates]) for verb, meaning in meanings.items()}


def _only_gained_words(old: Term | None, new: Term | None) -> bool:
    if not (old and new):
        return False
    gained, lost = new.without(old), old.without(new)
    notes = (*gained.notes, *lost.notes)
    return not (lost.labels or lost.links or gained.links) and all(note.predicate == v.DEFINITION for note in notes)


def _names(term: Term | None) -> set[str]:
    if term is None or term.is_predicate:
        return set()
    return {fold(name) for name in (term.iri, term.id, *(label.text for label in term.labels))}


def _spelt_like(tx: Transaction, names: Iterable[str]) -> set[int]:
    """The open items whose doubtful name is one of these, or near one."""
    if not (labels := set(names)):
        return set()
    doubtful = {key.removeprefix("term:"): item for key, item in queue.open_keys(tx, "name").items()}
    return {doubtful[name] for name in NearLabels(labels).of(doubtful)}
