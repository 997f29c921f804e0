from contextlib import ExitStack
from dataclasses import replace

import pytest

from datanexus import Nexus, cypher
from datanexus.answer import refused
from datanexus.errors import Refusal
from tests import neo4j_server
from tests.cypher import guarded
from tests.cypher.asking import (
    BATCHES,
    add_template,
    concepts,
    counts_seen_while_writing,
    names,
    rewrite_glossary,
    wordings,
)
from tests.cypher.test_own_templates import template
from tests.serving import eventually
from tests.workspaces import write_workspace

pytestmark = pytest.mark.engines
UNDER = "What is under Top?"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with ExitStack() as stack:
        yield neo4j_server.given() or stack.enter_context(neo4j_server.Launched(tmp_path_factory.mktemp("neo4j")))


@pytest.fixture
def on_neo4j(server, tmp_path_factory):
    """Opens a workspace, given as a folder or as `write_workspace`'s keywords, on an emptied database."""
    server.run("MATCH (n) DETACH DELETE n")
    with ExitStack() as stack:

        def opened(root=None, graph=(), **files):
            root = root or write_workspace(tmp_path_factory.mktemp("w"), **files)
            return stack.enter_context(Nexus.open(root, graph=server.section(**dict(graph))))

        yield opened


def by_template(nexus, text):
    asked, given = nexus.question(text), (nexus.ontology, nexus.stores)
    try:
        return replace(cypher.answer_match(cypher.match(asked, *given), asked, *given), query=None)
    except Refusal as error:
        return refused("CYPHER_TEMPLATE", error, "en")


def test_every_template_gives_the_embedded_result(filled_demo, on_neo4j):
    nexus = on_neo4j(filled_demo.stores.root)
    examples = [each.example for each in nexus.templates.list()]
    for question in (*examples, *(text for text, wanted, _ in wordings() if wanted != "NONE")):
        assert by_template(nexus, question) == by_template(filled_demo, question), question


def test_cycles_depth_and_subqueries_too(open_workspace, on_neo4j):
    chain = [f"N{n + 1} N{n}" for n in range(55)]
    embedded = open_workspace(
        glossary=concepts("Top Ring", "Ring Top Middle", "Middle Top", "Low Middle", "N0 Top", *chain)
    )
    add_template(embedded, template())
    nexus = on_neo4j(embedded.stores.root)
    for question in (UNDER, "What is above Low?", "leaves of Top", "path from Low to N3", "path from N3 to N3"):
        assert by_template(nexus, question) == by_template(embedded, question), question


def test_policies_hold(on_neo4j):
    guest = guarded.add_facts(on_neo4j(settings=guarded.SETTINGS, **guarded.FILES)).acting_as(guarded.GUEST)
    assert names(guest.ask("What is under Company?")) == ["Gangnam", "Bakery"]


def test_updates_are_incremental_and_leave_foreign_nodes_alone(server, on_neo4j):
    nexus = on_neo4j(glossary=concepts("Top", "Kept Top", "Gone Top", "Loose"))
    assert names(nexus.ask(UNDER)) == ["Gone", "Kept"]
    server.run("MATCH (n {name_en: 'Gone'}) CREATE (:Term {name_en: 'Foreign', iri: n.iri})-[:NOTES]->(n)")
    kept = "MATCH (n {name_en: 'Kept'})-[e]->() "
    server.run(kept + "SET e.untouched = true")
    rewrite_glossary(nexus, concepts("Top", "Kept Top", "New Top", "Loose"))
    nexus.triples.submit([{"subject": "Loose", "predicate": "PartOf", "object": "Top"}])
    assert names(nexus.ask(UNDER)) == names(on_neo4j(nexus.stores.root).ask(UNDER)) == ["Kept", "Loose", "New"]
    nexus.triples.retract(nexus.triples.facts("Loose")[0].id)
    assert names(nexus.ask(UNDER)) == ["Kept", "New"]
    assert server.run(kept + "RETURN e.untouched") == [[True]]
    assert server.run("MATCH (n:Term)-[:NOTES]->() RETURN n.name_en") == [["Foreign"]]


def test_readers_never_see_half_an_update(on_neo4j):
    writer = on_neo4j(glossary=concepts("Top", *(name for batch in BATCHES for name in batch)))
    seen = counts_seen_while_writing(on_neo4j(writer.stores.root), writer)
    assert len(seen) > 1 and {count % len(BATCHES[0]) for count in seen} == {0}


def test_the_deadline_cancels_the_query(server, on_neo4j):
    nexus = on_neo4j(glossary=concepts("Top", *(f"N{n} Top" for n in range(400))), graph={"timeout": 1})
    add_template(nexus, template("MATCH (a), (b), (c), (d) WHERE a.iri + b.iri + c.iri + d.iri = $top RETURN a"))
    assert nexus.ask("leaves of Top").reason.code == "timed_out"
    eventually(lambda: not server.run("SHOW TRANSACTIONS YIELD currentQuery AS q WHERE q STARTS WITH 'MATCH' RETURN q"))


def test_a_wrong_password_or_database_is_named(on_neo4j):
    denied = on_neo4j(glossary=concepts("Top"), graph={"password": "not-the-password"}).ask(UNDER)
    assert denied.reason.code == "graph_denied" and "not-the-password" not in denied.text
    assert "absent" in on_neo4j(glossary=concepts("Top"), graph={"database": "absent"}).ask(UNDER).text


def test_a_restarted_server_is_reconnected_to(server, on_neo4j):
    if not isinstance(server, neo4j_server.Launched):
        pytest.skip("The server is not ours to stop.")
    nexus = on_neo4j(glossary=concepts("Top", "Low Top"))
    assert names(nexus.ask(UNDER)) == ["Low"]
    server.stop()
    try:
        assert nexus.ask(UNDER).reason.code == "graph_unreachable"
    finally:
        server.start()
    assert names(nexus.ask(UNDER)) == ["Low"]
    server.run("MATCH (n) DETACH DELETE n")
    assert names(nexus.ask(UNDER)) == ["Low"]


def test_tenants_that_each_have_the_same_product_each_count_one(server, on_neo4j, tmp_path):
    """Neo4j Community holds one database, so there the second tenant gets an instance of its own."""
    with ExitStack() as stack:
        if isinstance(server, neo4j_server.Launched):
            second = stack.enter_context(neo4j_server.Launched(tmp_path)).section()
        else:
            server.run("CREATE DATABASE second IF NOT EXISTS WAIT", "system")
            second = {"database": "second"}
        label = ':{0} skos:prefLabel "A제품"@ko ; skos:broader :Top .'
        tenants = [on_neo4j(glossary=concepts("Top") + label.format(n), graph=g) for n, g in (("X", {}), ("Y", second))]
        answers = [tenant.ask(UNDER) for tenant in tenants * 2]
    assert [(names(each), each.terms[-1][-1]) for each in answers] == [(["A제품"], "X"), (["A제품"], "Y")] * 2


@pytest.mark.parametrize(
    ("changed", "said"),
    [({}, None), ({"password": "an-old-password"}, "graph.password"), ({"database": "absent"}, "absent")],
)
def test_doctor_tries_the_graph(on_neo4j, changed, said):
    fault = {each.part: each.fault for each in on_neo4j(graph=changed).doctor.examine()}["graph"]
    assert (said in fault and "an-old-password" not in fault) if said else fault is None
