"""Markup in a question, value, label or document stays text."""

import pytest
from playwright.sync_api import expect

from tests.browser.asking import ask, button, tip_of

pytestmark = pytest.mark.browser

MARKUP = "<img src=x onerror=alert(1)><b>bold</b>"
EXPRESSION = "'];alert(1)//{{datum.x}}"
SHOP = {
    "glossary": f"""
        :Product a skos:Concept ; skos:prefLabel "product"@en .
        :Odd a skos:Concept ; skos:prefLabel "<b>odd</b>"@en ; skos:broader :Product .
        :ProductName a skos:Concept ; skos:prefLabel "product name"@en .
        :Stock a skos:Concept ; skos:prefLabel "{MARKUP}"@en ; skos:altLabel "stock"@en ; skos:definition "So: {MARKUP}"@en .
    """,
    "bindings": """
        entities: {Product: {table: products, key: [id], name: ProductName, attributes: {ProductName: name}}}
        metrics: {Stock: {entity: Product, sql: SUM(stock)}}
    """,
    "data": f"""
        CREATE TABLE products (id INTEGER PRIMARY KEY, name TEXT, stock INTEGER);
        INSERT INTO products VALUES (9007199254740993, '{MARKUP}', 7), (2, '{EXPRESSION.replace("'", "''")}', 0);
        INSERT INTO products VALUES (3, 'twin', 5), (4, 'twin', 4);
    """,
    "settings": "language: en",
}


@pytest.fixture(scope="module")
def site(serve_site):
    return serve_site(**SHOP)


@pytest.fixture
def page(site, open_page):
    page = open_page(site)
    yield page
    expect(page.locator("body :is(b, script, img:not(.brand img))")).to_have_count(0)


def test_in_a_question(page):
    question = f"<script>alert(2)</script> {MARKUP} why"
    expect(ask(page, question, "refused").locator(".question")).to_have_text(question)
    expect(page.locator(".sidebar li a")).to_have_text(question)


def test_in_values_and_labels(page):
    turn = ask(page, "stock by product")
    expect(turn.locator("th").last).to_have_text(MARKUP)
    expect(turn.locator("tbody")).to_contain_text(MARKUP)
    expect(turn.locator(".chart svg")).to_contain_text(EXPRESSION)
    expect(turn.locator(".chart .mark-rect path")).to_have_count(4)
    assert MARKUP in tip_of(turn.locator(".chart .mark-rect path").first)
    expect(ask(page, "What is under product?").locator(".graph svg")).to_contain_text("<b>odd</b>")
    button(turn.locator(".terms"), MARKUP).click()
    expect(page.get_by_role("dialog")).to_contain_text(f"So: {MARKUP}")


def test_in_a_completion(page):
    page.get_by_role("combobox").fill("total <im")
    expect(page.get_by_role("option").first).to_contain_text(MARKUP)


def test_in_a_document(site, page):
    site.nexus.docs.upload("<b>policy.txt", f"Parcels are wrapped in {MARKUP} before shipping.".encode())
    turn = ask(page, "What does the document say about how parcels are wrapped?")
    expect(turn.locator(".text")).to_contain_text(MARKUP)
    turn.get_by_role("button", name="<b>policy").first.click()
    expect(page.locator("dialog .cited")).to_contain_text(MARKUP)


def test_a_long_key_keeps_its_digits(site, page):
    site.verify("the keys", "SELECT id, name FROM products", force=True)
    expect(ask(page, "the keys").locator("tbody")).to_contain_text("9007199254740993")
