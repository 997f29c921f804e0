"""A steward's work, in the console."""

import re

import pytest
from playwright.sync_api import expect

from datanexus.ontology.proposal import Proposal
from datanexus.server.routes.pages import PAGES
from tests.browser.asking import ask, button, send
from tests.browser.conftest import site_of
from tests.datahub import double
from tests.enforcer.shop import triple
from tests.serving import eventually
from tests.stewarded import FILES, SUITE, model_answer, propose, proposed_metric
from tests.workspaces import write_workspace

pytestmark = pytest.mark.browser

MARKUP = '<img src=x onerror="alert(1)"><b>bold</b>'
VIEWS = re.findall(r'"view_(\w+)"', (PAGES / "words/en/console.json").read_text("utf-8"))


@pytest.fixture
def site(tmp_path):
    (write_workspace(tmp_path, **FILES) / "competency_questions.yaml").write_text(SUITE)
    with site_of(tmp_path) as served:
        yield served


def decided(site):
    items = site.nexus.review.page(states=("approved", "remapped", "created", "rejected"), limit=None).items
    return {item.proposal.title: item.state for item in items}


def found(page, text):
    """Not the branches of the tree, which stays until the search's results replace it."""
    page.get_by_role("searchbox").fill(text)
    return page.locator(".finder .twig:has(> a:first-child)")


def test_a_question_fails_a_steward_adds_the_synonym_and_it_succeeds(site, open_page):
    chat = open_page(site)
    ask(chat, "kerching by store", "refused")
    console = open_page(site, "console#/words", role="steward")
    expect(console.locator(".words mark")).to_have_text("kerching")
    button(console, "Choose a term").click()
    console.keyboard.type("revenue")
    console.keyboard.press("Enter")
    expect(console.get_by_text("That fixes 1 of 1 question.")).to_be_visible()
    expect(ask(chat, "kerching by store")).to_contain_text("Zanzibar")


def test_a_triple_is_reviewed_and_then_shows_in_an_answer(site, open_page):
    console = open_page(site, "console#/triples", role="steward")
    for place, name in triple("logistics teem | PartOf | marketing team").items():
        console.get_by_label(place.title(), exact=True).fill(name)
    console.keyboard.press("Enter")
    expect(console.get_by_role("cell", name="In review")).to_be_visible()
    chat = open_page(site)
    question = "How is the logistics team related to the marketing team?"
    expect(send(chat, question).locator(".text")).not_to_contain_text("part of")
    console.get_by_role("link", name="Review queue").click()
    expect(console.locator("blockquote mark")).to_have_text("logistics teem")
    expect(console.locator(".candidate")).to_contain_text("Moves goods.")
    console.keyboard.press("a")
    expect(console.get_by_text("1 triple stored")).to_be_visible()
    expect(ask(chat, question).locator(".text")).to_contain_text("part of")


def test_each_decision_is_one_key_and_can_be_undone(site, open_page):
    names = ["logistics teem", "growth", "research teem", "marketing teem", "marketing tean"]
    site.nexus.triples.submit([triple(f"{name} | visits | Harbour") for name in names])
    page = open_page(site, "console#/review", role="steward")
    expect(page.locator(".item h2")).to_have_text("logistics teem")
    # The second "a" does nothing, as growth has two equal candidates. No key waits for the server.
    page.keyboard.type("aa2rn")
    page.get_by_role("dialog").get_by_label("Name").fill("brand studio")
    page.keyboard.press("Enter")
    expect(page.get_by_text("New term: marketing teem")).to_be_visible()
    expect(page.locator("dialog")).to_have_count(0)
    assert decided(site) == dict(zip(names, ("approved", "remapped", "rejected", "created"), strict=False))
    assert "Research" in {fact.subject.rpartition(":")[2] for fact in site.nexus.triples.facts("Harbour")}
    page.keyboard.type("uu")
    expect(page.locator(".item h2")).to_have_text("research teem")
    assert list(decided(site)) == ["growth", "logistics teem"]
    # As a Korean keyboard sends its R key.
    page.locator("body").dispatch_event("keydown", {"key": "ㄱ", "code": "KeyR"})
    page.locator("body").dispatch_event("keydown", {"key": "r", "code": "KeyR", "repeat": True})
    expect(page.get_by_text("Rejected: research teem")).to_be_visible()
    expect(page.locator(".rows li")).to_have_count(2)


def test_a_long_queue_is_decided_in_bulk_and_undone(site, open_page):
    site.nexus.triples.submit([triple(f"logistics team{number} | visits | Harbour") for number in range(130)])
    page = open_page(site, "console#/review", role="steward")
    expect(page.locator(".rows li")).to_have_count(100)
    page.keyboard.press("Shift+X")
    page.keyboard.press("a")
    expect(page.get_by_text("Approved: 100 items · 100 triples stored")).to_be_visible()
    expect(page.locator("[data-count=review]")).to_have_text("30")
    page.keyboard.press("u")
    expect(page.locator("[data-count=review]")).to_have_text("130")
    expect(page.locator(".rows li")).to_have_count(100)
    assert site.nexus.triples.facts("Harbour") == []
    page.keyboard.type("xxr")
    expect(page.get_by_text("Rejected: 2 items")).to_be_visible()
    button(page, "Decided").click()
    expect(page.locator(".rows li")).to_have_count(2)
    page.keyboard.press("u")
    expect(page.locator(".rows li")).to_have_count(1)


def test_a_steward_who_comes_second_is_told(site, open_page):
    [verdict] = site.nexus.triples.submit([triple("logistics teem | visits | Harbour")])
    page = open_page(site, "console#/review", role="steward")
    expect(page.locator(".item")).to_be_visible()
    site.nexus.review.reject(verdict.review_ids)
    page.keyboard.press("a")
    expect(page.locator(".toast")).to_contain_text("already rejected by operator")


def test_an_edit_is_previewed_and_a_critical_question_stops_one(site, open_page):
    page = open_page(site, "console#/glossary?term=Revenue", role="steward")
    button(page, "Edit").click()
    page.get_by_label("Aggregate (SQL)").fill("SUM(amount) * 2")
    expect(page.locator(".numbers li").first).to_contain_text("740.5 → 1,481")
    expect(page.get_by_role("alert")).to_contain_text("CQ-1")
    expect(button(page, "Save")).to_be_disabled()
    page.keyboard.press("Escape")
    found(page, "payroll").get_by_role("link", name="payroll Metric", exact=True).click()
    expect(page.locator(".term h2")).to_have_text("payroll")
    button(page, "Edit").click()
    page.get_by_label("Aggregate (SQL)").fill("SUM(salary) * 12")
    page.get_by_label("Synonyms").fill("wage bill")
    expect(page.locator(".numbers li").first).to_contain_text("300 → 3,600")
    assert site.nexus.ask("payroll").rows == [[300]]
    button(page, "Save").click()
    expect(page.locator(".term")).to_contain_text("wage bill")
    eventually(lambda: site.nexus.ask("wage bill").rows == [[3600]])
    page.get_by_role("link", name="Unsaved edits").click()
    button(page, "Discard").click()
    button(page.get_by_role("dialog"), "Discard").click()
    expect(page.get_by_text("The files hold every edit.")).to_be_visible()


def test_a_segment_is_made_and_a_relationship_removed_and_added(site, open_page):
    page = open_page(site, "console#/glossary", role="steward")
    button(page, "New term").click()
    page.get_by_label("Name (English)").fill("big refund")
    page.get_by_label("Binding").select_option("segment")
    page.get_by_role("combobox", name="Entity", exact=True).select_option("Refund")
    page.get_by_label("Condition (SQL)").fill("amount > 10")
    page.get_by_role("combobox", name="Broader").fill("Refund")
    page.keyboard.press("Enter")
    expect(page.locator(".impact")).to_contain_text("BroaderRefund")
    expect(page.locator(".numbers")).to_contain_text("no answer → 1")
    button(page, "Save").click()
    page.locator(".term").get_by_role("link", name="refund", exact=True).click()
    button(page, "Remove Refund(sale_id)>Sale").click()
    button(page, "Remove").click()
    expect(page.get_by_role("cell", name="sale_id")).to_have_count(0)
    button(page, "Add a relationship").click()
    page.get_by_label("To (one)").select_option("Sale")
    page.get_by_label("Joining columns").fill("sale_id")
    button(page, "Save").click()
    expect(page.get_by_role("cell", name="sale_id", exact=True)).to_be_visible()
    button(page, "Graph").click()
    button(page.locator(".graph"), "sale").click()
    expect(page.locator(".term h2")).to_have_text("sale")


def test_an_answer_is_corrected_and_bindings_are_accepted(site, open_page):
    answer = model_answer("what came back", "SELECT MAX(amount) FROM refunds", "operator")
    propose(site.nexus, answer, proposed_metric("Refunded", "SUM(amount)"), proposed_metric("RefundCount", "COUNT(*)"))
    page = open_page(site, "console#/answers", role="steward")
    button(page, "Run it").click()
    expect(page.locator(".answer")).to_contain_text("20")
    page.keyboard.press("e")
    page.get_by_role("textbox", name="SQL").fill("SELECT SUM(nothing) FROM refunds")
    button(page.get_by_role("dialog"), "Verify").click()
    expect(page.get_by_role("alert")).to_contain_text("nothing")
    page.get_by_role("textbox", name="SQL").fill("SELECT SUM(amount) FROM refunds")
    button(page.get_by_role("dialog"), "Verify").click()
    expect(page.get_by_text("Nothing waits here.")).to_be_visible()
    page.get_by_role("link", name="Proposed bindings").click()
    button(page, "Accept all").click()
    button(page.get_by_role("dialog"), "Accept all").click()
    expect(page.get_by_text("Approved: 2 items")).to_be_visible()
    eventually(lambda: [site.nexus.ask(text).rows for text in ("what came back", "refund count")] == [[[21]], [[2]]])


def test_documents_are_uploaded_and_removed(site, open_page):
    page = open_page(site, "console#/documents", role="steward")
    files = {"반품 규정.txt": "반품은 14일 안에 한다.".encode("cp949"), "setup.exe": b"MZ"}
    given = [{"name": name, "mimeType": "application/octet-stream", "buffer": raw} for name, raw in files.items()]
    page.locator("input[type=file]").set_input_files(given)
    expect(page.get_by_role("alert")).to_contain_text("setup.exe was not added.")
    expect(page.get_by_role("row")).to_have_count(2)
    assert "14일" in site.nexus.docs.search("반품").citations[0].text
    button(page, "Remove 반품 규정").click()
    button(page.get_by_role("dialog"), "Remove").click()
    expect(page.get_by_text("No documents to show.")).to_be_visible()


def test_a_glossary_is_imported_and_one_of_its_terms_deleted(site, open_page):
    page = open_page(site, "console#/glossary", role="steward")
    button(page, "Import").click()
    sheet = "용어,정의,상위어\n미수금,못 받은 돈,team\n".encode("cp949")
    page.locator("input[type=file]").set_input_files({"name": "용어.csv", "mimeType": "text/csv", "buffer": sheet})
    expect(page.get_by_role("dialog")).to_contain_text("Terms in 용어.csv: 1.")
    assert site.nexus.glossary.unsaved() == []
    button(page.get_by_role("dialog"), "Import").click()
    expect(page.locator("dialog")).to_have_count(0)
    found(page, "미수금").get_by_role("link", name="미수금").click()
    button(page, "Delete 미수금").click()
    button(page, "Delete").click()
    expect(page.get_by_text("No term matches.")).to_be_visible()


def test_a_sync_is_started_and_a_synonym_pushed(serve_site, open_page):
    with double.running() as hub:
        hub.put(f"{double.TERM}margin", double.info("margin"))
        site = serve_site(settings=f"language: en\ndatahub: {{url: '{hub.url}', token: {double.TOKEN}}}")
        eventually(lambda: site.nexus.ontology.glossary.labelled("margin"))
        page = open_page(site, "console#/syncs", role="steward")
        button(page, "Sync now").click()
        expect(page.get_by_role("row").filter(has_text="on request")).to_contain_text("Succeeded")
        expect(page.get_by_text("1 added")).to_be_visible()
        site.nexus.words.teach("markup", "margin")
        button(page, "Push to DataHub").click()
        expect(page.locator("dialog ins")).to_contain_text("markup")
        button(page.get_by_role("dialog"), "Push to DataHub").click()
        expect(page.locator(".toast")).to_contain_text("written to DataHub: 1")
        assert site.nexus.glossary.plan_push() == []


def test_an_admin_adds_a_user_who_is_kept_out_of_the_console(site, open_page):
    page = open_page(site, "console#/users", role="admin")
    button(page, "Add a user").click()
    page.get_by_label("Name").fill("noor")
    page.get_by_label("Groups").fill("field")
    page.get_by_label("Attributes").fill("region: north")
    button(page, "Save").click()
    theirs = open_page(site, "console", token=page.locator(".secret").inner_text())
    expect(theirs.get_by_text("The console is for stewards.")).to_be_visible()
    assert site.nexus.acting_as("noor").ask("revenue").rows == [[10.5]]


def test_markup_stays_text(site, open_page):
    nexus = site.nexus
    nexus.words.teach(MARKUP, "Logistics")
    nexus.docs.upload("memo.txt", f"Notes {MARKUP}".encode(), MARKUP)
    nexus.triples.submit([triple("research teem | visits | Harbour", evidence=f"research teem {MARKUP}")])
    propose(nexus, model_answer(MARKUP, f"SELECT '{MARKUP}'", "operator"), Proposal("conflict", "k", MARKUP, (MARKUP,)))
    site.catch_up()
    page = open_page(site, "console", role="admin")
    for place in ("review", "answers", "conflicts", "glossary?term=Logistics", "unsaved", "documents", "audit"):
        page.goto(f"{site.url}/console#/{place}")
        expect(page.locator(f"main[data-view={place.partition('?')[0]}]")).to_contain_text(MARKUP)
        expect(page.locator("main img, main b")).to_have_count(0)


@pytest.mark.parametrize(("language", "phone"), [("ko", True), ("en", False)])
def test_every_view_opens_and_fits(demo_site, open_page, language, phone):
    page = open_page(demo_site, "console", role="admin", language=language, phone=phone, dark=phone)
    for view in VIEWS:
        page.locator(f".views a[href='#/{view}']").click()
        expect(page.locator(f"main[data-view={view}] h1")).to_have_text(re.compile("[가-힣]" if phone else "^[A-Z]"))
        expect(page.locator(".spinner, [role=alert]")).to_have_count(0)
        assert page.locator("html").evaluate("root => root.scrollWidth <= root.clientWidth"), view
