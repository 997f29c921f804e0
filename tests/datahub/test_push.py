import os
from uuid import uuid4

import pytest
from typer.testing import CliRunner

from datanexus.catalog.browsing import Name
from datanexus.catalog.editing import TermDraft
from datanexus.cli import app
from datanexus.errors import ConflictError
from tests.datahub.double import NODE, TERM, change_log, info, models
from tests.glossary.shop import SHOP, said
from tests.glossary.vocabulary import AWKWARD


def push(nexus, *names):
    changes = nexus.glossary.plan_push(names)
    nexus.glossary.push(changes)
    return changes


@pytest.mark.parametrize("files", [SHOP, {"glossary": AWKWARD}], ids=["shop", "awkward"])
def test_a_trip_through_datahub_loses_nothing(linked, files):
    here, there = linked(**files), linked(glossary="")
    push(here)
    there.glossary.sync()
    assert said(here.ontology.glossary) == said(there.ontology.glossary)
    assert here.ontology.glossary.terms.keys() == there.ontology.glossary.terms.keys()
    assert here.glossary.plan_push() == []


def test_a_push_erases_nothing_that_it_does_not_own(hub, linked):
    urn, owners = TERM + "056b", models.OwnershipClass([models.OwnerClass("urn:li:corpuser:kim", "BUSINESS_OWNER")])
    hub.put(NODE + "n", models.GlossaryNodeInfoClass("", name="회계"))
    hub.put(TERM + "theirs", info("결산"))
    related = models.GlossaryRelatedTermsClass(relatedTerms=[TERM + "theirs"])
    hub.put(urn, info("순매출", "그쪽 정의", NODE + "n", audited="2026"), related, owners)
    nexus = linked()
    (change,) = [each for each in push(nexus, "NetSales", "Sales") if each.urn == urn]
    assert (change.is_new, change.removed) == (False, ())
    assert "altLabel@ko: 실매출" in change.added
    written, relations = (hub.entities[urn][name] for name in ("glossaryTermInfo", "glossaryRelatedTerms"))
    assert (written.definition, written.parentNode, written.customProperties["audited"]) == (
        "그쪽 정의",
        NODE + "n",
        "2026",
    )
    assert (relations.relatedTerms, relations.isRelatedTerms) == ([TERM + "theirs"], [TERM + "Sales"])
    assert hub.entities[urn]["ownership"] == owners


def test_a_stewards_synonym_and_definition_are_written_back(hub, linked):
    hub.put(TERM + "due", info("미수금", "받을 돈"))
    nexus = linked()
    nexus.glossary.sync()
    nexus.glossary.edit([TermDraft("due", (Name("미수금"), Name("외상", kind="alt")), {"ko": "아직 못 받은 돈"})])
    (change,) = push(nexus, "due")
    written = hub.entities[TERM + "due"]["glossaryTermInfo"]
    assert change.removed == ("definition@ko: 받을 돈",)
    assert (written.definition, written.customProperties) == ("아직 못 받은 돈", {"skos:altLabel@ko": "외상"})


def test_a_term_deleted_in_datahub_is_not_brought_back(hub, linked):
    hub.put(TERM + "Growth", info("성장"), models.StatusClass(removed=True))
    assert push(linked(), "Growth") == []


def test_an_edit_made_in_datahub_after_the_plan_stops_the_push(hub, linked):
    hub.put(TERM + "NetSales", info("순매출"))
    nexus = linked()
    changes = nexus.glossary.plan_push()
    hub.put(TERM + "NetSales", info("순매출", "방금 고침"))
    with pytest.raises(ConflictError):
        nexus.glossary.push(changes)
    assert len(hub.log) == 2


def test_the_command_shows_its_changes_and_asks(hub, linked):
    root = str(linked().stores.root)
    declined = CliRunner().invoke(app, ["-w", root, "glossary", "push"], input="n\n")
    assert ("+ altLabel@ko: 실매출" in declined.output, hub.log) == (True, [])
    assert "Written to DataHub: 11" in CliRunner().invoke(app, ["-w", root, "glossary", "push", "--yes"]).output
    assert "succeeded" in CliRunner().invoke(app, ["-w", root, "glossary", "sync"]).output
    assert "manual" in CliRunner().invoke(app, ["-w", root, "glossary", "jobs"]).output


@pytest.mark.skipif("DATANEXUS_TEST_DATAHUB_URL" not in os.environ, reason="needs a DataHub server to write to")
def test_against_a_real_server(open_workspace):
    from datahub.ingestion.graph.client import DataHubGraph
    from datahub.ingestion.graph.config import DatahubClientConfig

    url, token = os.environ["DATANEXUS_TEST_DATAHUB_URL"], os.environ.get("DATANEXUS_TEST_DATAHUB_TOKEN")
    settings, name = f"language: ko\ndatahub: {{url: '{url}', token: {token or 'null'}}}", f"test{uuid4().hex}"
    term = f':{name} a skos:Concept ; skos:prefLabel "시험 {name}"@ko ; skos:altLabel "a, b"@en .'
    here, there = open_workspace(glossary=term, settings=settings), open_workspace(settings=settings)
    event = change_log(TERM + name, info(name), 1)
    with DataHubGraph(DatahubClientConfig(server=url, token=token)) as graph:
        try:
            push(here)
            there.glossary.receive([event])
            assert said(here.ontology.glossary) == said(there.ontology.glossary)
            assert open_workspace(settings=settings).glossary.sync().status in ("succeeded", "held")
        finally:
            graph.hard_delete_entity(TERM + name)
    assert there.glossary.receive([event]).removed == 1
