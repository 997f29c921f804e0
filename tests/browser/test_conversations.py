"""Saved conversations, pins, links, reports, stopping and the model's answers, on a small chain of stores."""

import pytest
from playwright.sync_api import expect

from tests.browser.asking import ask, button, downloaded, send
from tests.engines import execute
from tests.models import scripted
from tests.server.test_chat import COUNTDOWN
from tests.serving import eventually
from tests.stores.warehouse.chain import CHAIN

pytestmark = pytest.mark.browser


@pytest.fixture(scope="module")
def model():
    with scripted() as model:
        yield model


@pytest.fixture(scope="module")
def site(serve_site, model):
    return serve_site(**CHAIN | {"settings": CHAIN["settings"] + model.settings() + "warehouse: {max_rows: 2}"})


def test_a_reopened_conversation_is_asked_again_under_the_access_of_today(site, open_page):
    page = open_page(site, token=site.nexus.users.add("mover").token)
    ask(page, "revenue in south")
    expect(ask(page, "what about north?").locator("dd")).to_have_text("10.5")
    expect(ask(page, "how many stores").locator("dd")).to_have_text("2")
    page.get_by_role("link", name="New conversation").click()
    expect(page.locator(".turn")).to_have_count(0)
    site.nexus.users.change("mover", groups=["field"], attributes={"region": "north"})
    page.get_by_role("link", name="revenue in south").click()
    expect(page.locator(".turn").last.locator("dd")).to_have_text("1")
    expect(page.locator(".outcome[aria-busy=false]")).to_have_count(3)
    expect(page.locator("main")).not_to_contain_text("700")
    ask(page, "revenue")
    page.reload()
    expect(page.locator(".turn")).to_have_count(4)


def test_a_conversation_is_renamed_deleted_and_brought_back(site, open_page):
    page = open_page(site)
    ask(page, "revenue")
    button(page, "Rename: revenue").press("Enter")
    page.get_by_role("textbox", name="Name").fill("Weekly")
    page.keyboard.press("Enter")
    button(page, "Delete: Weekly").press("Enter")
    expect(page.locator(".turn, .sidebar li")).to_have_count(0)
    button(page, "Undo").click()
    page.get_by_role("link", name="Weekly").click()
    expect(page.locator("dd")).to_have_text("740.5")


def test_a_pinned_follow_up_runs_with_what_it_builds_on(site, open_page):
    page = open_page(site)
    for question in ("how many clerks", "revenue in north", "what about south?"):
        turn = ask(page, question)
    button(turn, "Pin").click()
    expect(button(turn, "Pin")).to_have_attribute("aria-pressed", "true")
    page.get_by_role("link", name="revenue in north › what about south?").click()
    expect(page.locator("dd")).to_have_text(["10.5", "700"])
    expect(page.locator(".sidebar li")).to_have_count(3)
    page.get_by_role("button", name="Unpin").press("Enter")
    expect(page.get_by_role("heading", name="Pinned")).to_be_hidden()


def test_a_link_waits_for_sign_in_and_answers_under_its_readers_access(site, open_page):
    sender = open_page(site)
    button(ask(sender, "revenue"), "Link").click()
    expect(sender.locator(".toast")).to_be_visible()
    link = sender.evaluate("navigator.clipboard.readText()")
    reader = open_page(site, link.removeprefix(f"{site.url}/"), role=None)
    reader.get_by_label("Access token").fill(site.token(groups=["field"], attributes={"region": "north"}))
    reader.keyboard.press("Enter")
    expect(reader.locator("dd")).to_have_text("10.5")


def test_this_is_wrong_reaches_the_stewards(site, open_page):
    page = open_page(site)
    button(ask(page, "payroll"), "This is wrong").click()
    page.keyboard.type("Bonuses are missing")
    button(page, "Send").click()
    expect(page.locator(".toast")).to_contain_text("Sent to the stewards")
    assert [each.proposal.evidence for each in site.nexus.review.items("report")] == [("Bonuses are missing",)]


def test_stop_cancels_the_query(site, open_page):
    site.verify("the countdown", COUNTDOWN, force=True)
    execute(f"sqlite:///{site.nexus.stores.root}/data.sqlite", "UPDATE refunds SET amount = 1e15")
    page = open_page(site, token=site.nexus.users.add("hasty").token)
    turn = send(page, "the countdown")
    expect(turn).to_contain_text("Running the query")
    button(page, "Stop").click()
    expect(turn).to_contain_text("Stopped.")
    eventually(lambda: any(each.detail.get("reason") == "cancelled" for each in site.nexus.operations.audit("hasty")))
    ask(page, "revenue")


def test_a_verified_and_a_models_answer_say_so(site, model, open_page):
    site.verify("the takings", "SELECT MEASURE(Revenue) FROM semantic")
    page = open_page(site)
    expect(ask(page, "the takings").locator(".badge")).to_have_text("Verified")
    model.otherwise = lambda _: "```sql\nSELECT MAX(amount) - MIN(amount) AS spread FROM sales WHERE deleted = 0\n```"
    expect(ask(page, "what is the spread of sale amount").locator(".badge")).to_have_text("Model-written")
    calls = len(model.requests)
    page.wait_for_url("**/#/c/*")
    page.reload()
    expect(page.locator(".badge")).to_have_text(["Verified"])
    expect(button(page, "Ask again")).to_be_visible()
    assert len(model.requests) == calls


def test_truncation_is_stated_on_the_page_and_in_the_file(site, open_page):
    turn = ask(open_page(site), "daily revenue")
    expect(turn.locator(".notice.caution")).to_contain_text("cut off after 2 rows")
    assert downloaded(turn, "CSV").suggested_filename == "daily revenue (first 2 rows).csv"


def test_a_question_that_could_not_be_sent_is_kept(site, open_page):
    page = open_page(site)
    expect(page.locator(".starters li").first).to_be_visible()
    page.context.set_offline(True)
    expect(send(page, "revenue").get_by_role("alert")).to_contain_text("cannot be reached")
    page.context.set_offline(False)
    button(page, "Try again").click()
    expect(page.locator(".turn dd")).to_have_text(["740.5"])


def test_a_reply_that_breaks_off_is_told_as_a_lost_connection(site, open_page):
    page = open_page(site)
    turn = ask(page, "revenue")
    page.evaluate("() => { Response.prototype.text = () => Promise.reject(new TypeError('network error')) }")
    button(turn, "Link").click()
    expect(page.locator(".toast")).to_contain_text("cannot be reached")


def test_the_subject_area_stays_with_a_pin_and_a_reopened_conversation(serve_site, open_page):
    shared = ':Revenue skos:altLabel "total"@en . :Payroll skos:altLabel "total"@en .'
    areas = "\nareas: {Shops: {defaults: {total: Revenue}}, Staff: {defaults: {total: Payroll}}}"
    page = open_page(
        serve_site(**CHAIN | {"glossary": CHAIN["glossary"] + shared, "bindings": CHAIN["bindings"] + areas})
    )
    page.get_by_label("Subject area").select_option("Staff")
    button(ask(page, "total"), "Pin").click()
    expect(page.locator(".sidebar li")).to_have_count(2)
    page.wait_for_url("**/#/c/*")
    page.reload()
    expect(page.locator("dd")).to_have_text(["300"])
    expect(page.get_by_label("Subject area")).to_have_value("Staff")
    page.get_by_label("Subject area").select_option("Shops")
    expect(ask(page, "total").locator("dd")).to_have_text("740.5")
    page.locator(".sidebar a[href^='#/ask']").click()
    expect(page.locator("dd")).to_have_text(["300"])
