"""Changes made while running. The ledger keeps them, laid over the files, until `save` writes them there."""

from dataclasses import dataclass
from typing import Any

from datanexus.ontology.term import Term
from datanexus.ontology.verified import VerifiedQuestion


@dataclass(frozen=True)
class PutTerm:
    """Replaces all that one source, the file `ontology/<source>.ttl`, says about a term. Other sources keep theirs."""

    source: str
    iri: str
    term: Term | None


@dataclass(frozen=True)
class AmendTerm:
    """A steward's change to single statements, whichever source made them. Adding to an unknown IRI makes a term."""

    iri: str
    add: Term | None = None
    remove: Term | None = None


@dataclass(frozen=True)
class PutBinding:
    """Sets one place in `bindings.yaml`, or with no body removes it.

    Paths look like ("metrics", "NetSales"), ("entities", "Order", "attributes", "DeliveryFee", "unit")
    and ("relationships", Relationship.id).
    """

    path: tuple[str, ...]
    body: Any


@dataclass(frozen=True)
class PutVerified:
    question: str
    verified: VerifiedQuestion | None


Edit = PutTerm | AmendTerm | PutBinding | PutVerified
