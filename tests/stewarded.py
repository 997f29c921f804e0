"""The chain of stores, with teams for triples to speak of and a Critical question, for the console's tests."""

from datanexus.ontology.edits import PutBinding
from datanexus.ontology.proposal import Proposal
from datanexus.stores.ledger import queue
from tests.stores.warehouse.chain import CHAIN

TEAMS = """
:Team a skos:Concept ; skos:prefLabel "team"@en .
:Logistics a skos:Concept ; skos:prefLabel "logistics team"@en ; skos:broader :Team ; skos:definition "Moves goods."@en .
:Marketing a skos:Concept ; skos:prefLabel "marketing team"@en ; skos:altLabel "growth"@en ; skos:broader :Team .
:Research a skos:Concept ; skos:prefLabel "research team"@en ; skos:altLabel "growth"@en ; skos:broader :Team .
:Refunded a skos:Concept ; skos:prefLabel "refunded"@en .
:RefundCount a skos:Concept ; skos:prefLabel "refund count"@en .
:Visits a owl:ObjectProperty ; skos:prefLabel "visits"@en .
:BasedAt a owl:ObjectProperty, owl:FunctionalProperty ; skos:prefLabel "based at"@en .
"""
FILES = CHAIN | {"glossary": CHAIN["glossary"] + TEAMS}
SUITE = "questions:\n  - {id: CQ-1, type: validating, priority: Critical, question: revenue, rows: [[740.5]]}\n"
NORTHERN = {"groups": ["field"], "attributes": {"region": ["north"]}}
SOUTHERN = {"groups": ["field"], "attributes": {"region": ["south"]}}


def propose(nexus, *proposals):
    with nexus.stores.ledger.write() as tx:
        return queue.propose(tx, proposals)


def proposed_metric(name, sql):
    edit = PutBinding(("metrics", name), {"entity": "Refund", "sql": sql})
    return Proposal("binding", name, f"Metric {name}", ("From dbt",), (edit,))


def model_answer(question, sql, asker):
    return Proposal("answer", question, question, (sql,), detail={"question": question, "sql": sql, "asker": asker})
