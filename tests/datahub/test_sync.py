import os
import subprocess
import sys
from threading import Event

import pytest

from datanexus import Nexus
from datanexus.errors import InputError, NotFoundError, ServiceError
from datanexus.ontology import vocabulary as v
from tests.datahub.double import NODE, TERM, info, models
from tests.glossary.shop import BINDINGS, GLOSSARY, SHOP, said

STAMP = models.AuditStampClass(1, "urn:li:corpuser:kim")


def fill(hub, count=7):
    for number in range(count):
        hub.put(f"{TERM}t{number}", info(f"term {number}"))


def test_every_page_relation_node_and_deprecation_is_pulled(hub, linked):
    fill(hub)
    a, b, c, d, e = (f"{TERM}t{n}" for n in range(5))
    hub.put(NODE + "n", models.GlossaryNodeInfoClass("A folder", name="회계"))
    hub.put(
        a,
        info(
            "미수금", "받을 돈", NODE + "n", **{"skos:altLabel": "외상, receivable", "skos:prefLabel@de": "Forderung"}
        ),
        models.GlossaryRelatedTermsClass(isRelatedTerms=[b], hasRelatedTerms=[c], values=[d], relatedTerms=[e]),
        models.DeprecationClass(True, "Use the other", STAMP.actor, replacement=b),
        models.OwnershipClass([models.OwnerClass(STAMP.actor, "BUSINESS_OWNER")]),
    )
    nexus = linked()
    job = nexus.glossary.sync()
    term = nexus.ontology.term(a)
    assert (job.status, job.added) == ("succeeded", 7)
    assert [term.targets(each) for each in (v.IS_A, v.HAS_PART, v.HAS_VALUE, v.RELATED_TO, v.REPLACED_BY)] == [
        (each,) for each in (b, c, d, e, b)
    ]
    assert {*term.labels} == {
        ("미수금", "ko", "pref"),
        ("Forderung", "de", "pref"),
        ("외상", "ko", "alt"),
        ("receivable", "en", "alt"),
    }
    assert (term.deprecated, term.texts(v.OWNER), term.targets(v.IN_SCHEME)) == (True, ("kim",), (NODE + "n",))
    assert nexus.glossary.sync().changed == 0
    assert [each.id for each in nexus.glossary.jobs()] == [job.id + 1, job.id]


def test_a_hashed_urn_is_matched_to_the_local_term_whose_labels_survive(hub, linked):
    hub.put(TERM + "056bd25f", info("순매출", "새 정의"))
    nexus = linked()
    nexus.glossary.sync()
    hub.put(TERM + "056bd25f", info("순수매출", "더 새 정의"))
    nexus.glossary.sync()
    term = nexus.ontology.term("NetSales")
    assert (term.label("ko"), term.texts(v.DEFINITION)) == ("순수매출", ("더 새 정의",))
    assert {label.text for label in term.labels} == {"순수매출", "순매출", "실매출", "net sales"}
    assert TERM + "056bd25f" not in nexus.ontology.glossary.terms


def test_save_writes_a_file_of_its_own_in_which_one_edit_is_a_small_diff(hub, linked):
    fill(hub)
    nexus = linked()
    nexus.glossary.sync()
    assert nexus.glossary.save() == ["ontology/datahub.ttl", "ontology/saves.txt"]
    file = nexus.stores.root / "ontology/datahub.ttl"
    before = file.read_text("utf-8").splitlines()
    nexus.glossary.sync()
    assert nexus.glossary.save() == []
    hub.put(TERM + "t3", info("third"))
    nexus.glossary.sync()
    nexus.glossary.save()
    assert sum(old != new for old, new in zip(before, file.read_text("utf-8").splitlines(), strict=True)) == 2


def test_soft_and_hard_deletions_are_followed_and_a_gap_in_the_index_is_not_one(hub, linked):
    fill(hub)
    nexus = linked()
    nexus.glossary.sync()
    hub.delete(TERM + "t0")
    hub.put(TERM + "t1", models.StatusClass(removed=True))
    hub.unindexed = {TERM + "t2", TERM + "t3"}
    assert nexus.glossary.sync().removed == 2
    assert [bool(nexus.ontology.glossary.get(f"t{n}")) for n in range(4)] == [False, False, True, True]


@pytest.mark.parametrize(
    ("fault", "code"),
    [
        (lambda hub: hub.entities.clear(), "suddenly_empty"),
        (lambda hub: setattr(hub, "before_reply", lambda *_: 403), "denied"),
        (lambda hub: setattr(hub, "before_reply", lambda path, _: 400 * ("batchGet" in path)), "failed"),
        (lambda hub: setattr(hub, "before_reply", lambda _, body: 400 * ("t2" in str(body))), "failed"),
        (lambda hub: setattr(hub, "reply", lambda *_: {"errors": [{"message": "shard down"}]}), "bad_reply"),
        (lambda hub: setattr(hub, "before_reply", lambda *_: 1 / 0), "unreachable"),
    ],
)
def test_a_failed_partial_or_empty_listing_deletes_nothing(hub, linked, fault, code):
    fill(hub)
    nexus = linked()
    nexus.glossary.sync()
    before = said(nexus.ontology.glossary)
    fault(hub)
    with pytest.raises(ServiceError) as raised:
        nexus.glossary.sync()
    assert raised.value.code == code
    assert said(nexus.ontology.glossary) == before
    assert (nexus.glossary.jobs()[0].status, nexus.glossary.jobs()[0].error) == ("failed", raised.value.text("ko"))


def test_losing_most_terms_at_once_waits_for_a_steward(hub, linked):
    fill(hub)
    nexus = linked()
    nexus.glossary.sync()
    for number in range(6):
        hub.delete(f"{TERM}t{number}")
    assert nexus.glossary.sync().status == "held"
    assert nexus.ontology.glossary.get("t0")
    nexus.review.approve(nexus.review.items("held")[0].id)
    assert not nexus.ontology.glossary.get("t0")


def test_a_move_in_datahub_also_cuts_the_link_that_a_local_file_states_and_shows_in_the_history(hub, linked):
    nexus = linked()
    for parent in ("Finance", "Growth"):
        hub.put(TERM + "Sales", info("매출"), models.GlossaryRelatedTermsClass(isRelatedTerms=[TERM + parent]))
        nexus.glossary.sync()
    latest = nexus.glossary.history("Sales")[0]
    assert nexus.ontology.term("Sales").broader == (TERM + "Growth",)
    assert (latest.actor, latest.added, latest.removed) == ("datahub", ("broader: Growth",), ("broader: Finance",))


def test_one_node(hub, linked):
    hub.put(NODE + "a", models.GlossaryNodeInfoClass("", name="회계"))
    hub.put(NODE + "b", models.GlossaryNodeInfoClass("", name="채권", parentNode=NODE + "a"))
    hub.put(TERM + "in", info("미수금", node=NODE + "b"))
    hub.put(TERM + "out", info("휴가"))
    nexus = linked()
    assert nexus.glossary.sync(node="회계").added == 1
    assert nexus.ontology.glossary.get("in")
    with pytest.raises(NotFoundError):
        nexus.glossary.sync(node="인사")


@pytest.fixture
def bound_by_label(hub, linked):
    hub.put(TERM + "9f2c", info("환불액"))
    glossary = GLOSSARY.replace(":Returns a", ":Unused a")
    nexus = linked(**SHOP | {"glossary": glossary, "bindings": BINDINGS.replace("Returns", "환불액")})
    nexus.glossary.sync()
    assert nexus.ontology.term("환불액").iri == TERM + "9f2c"
    return nexus


@pytest.mark.parametrize("change", [lambda hub, urn: hub.put(urn, info("환급액")), lambda hub, urn: hub.delete(urn)])
def test_a_change_that_would_break_a_binding_is_held_while_the_rest_goes_through(hub, bound_by_label, change):
    nexus = bound_by_label
    change(hub, TERM + "9f2c")
    hub.put(TERM + "new", info("미수금"))
    job = nexus.glossary.sync()
    assert (job.status, job.held, job.added) == ("held", 1, 1)
    assert nexus.ontology.label("환불액", "ko") == "환불액"
    nexus.glossary.sync()
    (item,) = nexus.review.items("held")
    assert "환불액" in item.proposal.evidence[0]
    nexus.review.approve(item.id)
    assert nexus.ontology.glossary.get("환불액").iri == TERM + "9f2c"
    assert nexus.glossary.sync().status == "succeeded"


def test_a_held_change_that_datahub_takes_back_leaves_the_queue(hub, bound_by_label):
    for name, waiting in (("환급액", 1), ("환불액", 0)):
        hub.put(TERM + "9f2c", info(name))
        bound_by_label.glossary.sync()
        assert len(bound_by_label.review.items("held")) == waiting


def links(*urns):
    return models.GlossaryTermsClass([models.GlossaryTermAssociationClass(urn) for urn in urns], STAMP)


@pytest.mark.parametrize("place", ["ingested", "edited", "field"])
def test_column_links_become_proposals_and_personal_terms_mark_their_columns(hub, linked, place):
    dataset = "urn:li:dataset:(urn:li:dataPlatform:sqlite,shop.customers,PROD)"
    linking = {"[version=2.0].[type=string].grade": links(TERM + "tier"), "phone": links(TERM + "contact")}
    kind = models.SchemaFieldDataTypeClass(models.StringTypeClass())
    fields = [
        models.SchemaFieldClass(path, kind, "TEXT", glossaryTerms=terms if place == "ingested" else None)
        for path, terms in linking.items()
    ]
    hub.put(
        dataset, models.SchemaMetadataClass("s", "urn:li:dataPlatform:sqlite", 0, "", models.SchemalessClass(), fields)
    )
    if place == "edited":
        edited = [models.EditableSchemaFieldInfoClass(path, glossaryTerms=terms) for path, terms in linking.items()]
        hub.put(dataset, models.EditableSchemaMetadataClass(edited))
    for path, terms in linking.items() if place == "field" else ():
        hub.put(f"urn:li:schemaField:({dataset},{path})", terms)
    hub.put(TERM + "tier", info("회원 단계"))
    hub.put(TERM + "pii", info("개인정보"))
    hub.put(TERM + "contact", info("연락처"), models.GlossaryRelatedTermsClass(isRelatedTerms=[TERM + "pii"]))
    nexus = linked()
    assert nexus.glossary.sync().personal == 1
    assert {name for name, each in nexus.ontology.bindings.attributes.items() if each.personal} == {"Phone"}
    (item,) = [each for each in nexus.review.items("binding") if "회원 단계" in each.proposal.title]
    nexus.review.approve(item.id)
    (term,) = nexus.ontology.glossary.labelled("회원 단계")
    assert nexus.ontology.bindings.attributes[term.id].sql == "grade"
    assert linked("environment: DEV").glossary.sync().personal == 0


@pytest.mark.engines
def test_a_sync_and_events_on_a_postgresql_ledger(hub, open_workspace, postgres_url):
    nexus = open_workspace(**SHOP, settings=f"language: ko\nledger: {postgres_url}")
    for name in ("첫 이름", "둘째 이름"):
        assert nexus.glossary.receive([hub.put(TERM + "a", info(name))]).status == "succeeded"
    assert nexus.glossary.save() == ["ontology/datahub.ttl", "ontology/saves.txt"]
    assert nexus.ontology.label("a", "ko") == "둘째 이름"


def test_with_no_server_set_sync_says_what_to_set(open_workspace):
    with pytest.raises(InputError, match=r"datahub\.url"):
        open_workspace().glossary.sync()


def test_the_sdks_telemetry_is_off_whatever_the_environment_says():
    script = "import datanexus.stores.datahub.business_glossary, datahub.telemetry.telemetry as t; print(t.ENV_ENABLED)"
    environment = os.environ | {"DATAHUB_TELEMETRY_ENABLED": "true", "CI": ""}
    assert subprocess.check_output([sys.executable, "-c", script], env=environment, text=True).strip() == "False"


KILLED_IN_THE_TRANSACTION = """
import os, signal, sys
from datanexus import Nexus
from datanexus.stores.ledger import syncs
syncs.finish = lambda *_, **__: os.kill(os.getpid(), signal.SIGKILL)
Nexus.open(sys.argv[1]).glossary.sync()
"""


@pytest.mark.parametrize("moment", ["reading", "writing"])
def test_killing_a_sync_leaves_the_old_glossary_whole(hub, linked, moment):
    fill(hub)
    nexus, reading, killed = linked(), Event(), Event()
    nexus.glossary.sync()
    before = said(nexus.ontology.glossary)
    for number in range(7):
        hub.put(f"{TERM}t{number}", info(f"renamed {number}"))

    def stall(path, _):
        if moment == "reading" and "batchGet" in path:
            reading.set()
            killed.wait(60)

    hub.before_reply = stall
    with subprocess.Popen([sys.executable, "-c", KILLED_IN_THE_TRANSACTION, nexus.stores.root]) as process:
        if moment == "reading":
            assert reading.wait(60)
            process.kill()
    killed.set()
    assert process.returncode == -9
    with Nexus.open(nexus.stores.root) as reopened:
        assert said(reopened.ontology.glossary) == before
        assert reopened.glossary.sync().changed == 7
        assert [job.status for job in reopened.glossary.jobs()] == ["succeeded", "interrupted", "succeeded"]
