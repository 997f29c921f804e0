"""Whether the stored facts still fit the glossary as it is now."""

from typing import NamedTuple

from datanexus.enforcer.conflicts import fits
from datanexus.enforcer.knowledge import Knowledge
from datanexus.ontology import Ontology
from datanexus.ontology import vocabulary as v
from datanexus.ontology.fact import Fact
from datanexus.ontology.signature import signatures
from datanexus.stores.ledger import facts
from datanexus.stores.ledger.schema import Transaction

SAMPLE = 5000


class Compliance(NamedTuple):
    conforming: int
    judged: int


def compliance(tx: Transaction, ontology: Ontology) -> Compliance:
    """Of the latest facts, those whose terms all exist and that keep to their predicate's domain and range."""
    knowledge, latest = Knowledge(ontology, tx, whole=False), facts.latest(tx, SAMPLE)
    return Compliance(sum(_conforms(fact, knowledge) for fact in latest), len(latest))


def _conforms(fact: Fact, knowledge: Knowledge) -> bool:
    ontology = knowledge.ontology
    signature = ontology.derived(signatures).get(fact.predicate)
    if signature is None:
        return False
    ends = [(fact.subject, signature.domain), *([] if fact.datatype else [(fact.object, signature.range)])]
    return all(
        (iri in ontology.glossary.terms or iri.startswith(v.NEXUS)) and fits(iri, kinds, knowledge)
        for iri, kinds in ends
    )
