"""Tells whether the queue was last judged against the glossary that is now in force."""

from itertools import chain
from threading import Lock
from zlib import crc32

from datanexus.ontology import Ontology
from datanexus.stores import Stores
from datanexus.stores.ledger import revisions
from datanexus.stores.ledger.schema import Transaction

JUDGED_AGAINST = "judged against"
"""Holds the checksum of the glossary against which the queue was last judged.

While it is being judged again, it holds the complement of the new checksum, which is no glossary's.
"""


class LastInStep:
    """The ontology against which this process last knew the queue to be judged."""

    def __init__(self, _: Stores) -> None:
        self.ontology: Ontology | None = None
        self.catching_up = Lock()


def checksum(ontology: Ontology) -> int:
    """The same in every process, whatever the order of the terms."""
    terms = ("\0".join((t.iri, *chain.from_iterable(t.labels + t.links + t.notes))) for t in ontology.glossary)
    formulas = (f"{name}={metric.formula}" for name, metric in ontology.bindings.metrics.items())
    return sum(crc32(text.encode()) for text in chain(terms, formulas)) % 2**31


def is_in_step(tx: Transaction, ontology: Ontology) -> bool:
    return revisions.current(tx).get(JUDGED_AGAINST) == ontology.derived(checksum)


def mark_in_step(tx: Transaction, ontology: Ontology) -> None:
    revisions.put(tx, JUDGED_AGAINST, ontology.derived(checksum))


def is_under_way(tx: Transaction, ontology: Ontology) -> bool:
    return revisions.current(tx).get(JUDGED_AGAINST) == ~ontology.derived(checksum)


def mark_under_way(tx: Transaction, ontology: Ontology) -> None:
    revisions.put(tx, JUDGED_AGAINST, ~ontology.derived(checksum))
