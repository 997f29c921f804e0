"""Discarding is the way out when edits no longer fit the files."""

from datanexus import Nexus
from datanexus.ontology.edits import PutBinding
from datanexus.ontology.proposal import Proposal
from tests.stewarded import propose

GLOSSARY = "".join(
    f':{each} a skos:Concept ; skos:prefLabel "{each}"@en .' for each in ("Order", "Sales", "Twice", "Thrice")
)
ENTITIES = "entities: {Order: {table: orders, key: [id]}}\n"


def test_decisions_that_all_rest_on_a_removed_metric_can_go_one_by_one(open_workspace):
    nexus = open_workspace(
        glossary=GLOSSARY,
        bindings=ENTITIES + "metrics: {Sales: {entity: Order, sql: SUM(amount)}}",
        data="CREATE TABLE orders (id INT, amount INT)",
    )
    edits = {
        name: PutBinding(("metrics", name), {"formula": f"Sales * {n}"}) for name, n in (("Twice", 2), ("Thrice", 3))
    }
    items = propose(nexus, *(Proposal("binding", name, name, (), (edit,)) for name, edit in edits.items()))
    nexus.review.approve(items)
    (nexus.stores.root / "ontology/bindings.yaml").write_text(ENTITIES, "utf-8")
    with Nexus.open(nexus.stores.root) as restarted:
        assert [restarted.glossary.discard(f"review:{each}") for each in items] == [1, 1]
        assert restarted.glossary.unsaved() == []
