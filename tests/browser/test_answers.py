"""Asking on the demo, and what each kind of answer shows."""

import io
import random

import pytest
from openpyxl import load_workbook
from playwright.sync_api import expect

from datanexus.answer.numbers import spell
from tests.browser.asking import ask, button, downloaded, tip_of

pytestmark = pytest.mark.browser


def test_ask_clarify_follow_up_and_download(demo_site, open_page):
    page = open_page(demo_site, language="ko")
    ask(page, "지난 달 순매츌", "clarify").locator(".answer .questions button").first.click()
    total = demo_site.nexus.ask("지난 달 순매출").rows[0][0]
    expect(page.locator(".figures dd")).to_have_text(spell(total, "KRW", "ko"))
    assert page.evaluate("typeof vega") == "undefined"
    turn = ask(page, "채널별로")
    expect(turn.locator(".chart .mark-rect path")).to_have_count(3)
    expect(turn.locator("tbody")).to_contain_text("모바일 앱")
    book = downloaded(turn, "Excel")
    _, *rows = load_workbook(io.BytesIO(book.path().read_bytes())).active.values
    assert ({name for name, _ in rows}, sum(amount for _, amount in rows)) == ({"오프라인", "웹", "모바일 앱"}, total)
    text = downloaded(turn, "CSV")
    assert text.suggested_filename == "채널별로.csv"
    assert text.path().read_text("utf-8").startswith("\ufeff판매 채널,순매출 (KRW)")


def test_starters_and_next_questions_are_one_click(demo_site, open_page):
    page = open_page(demo_site)
    page.locator(".starters button").first.click()
    page.locator(".next button").first.click()
    expect(page.locator(".answer[data-status=answered]")).to_have_count(2)


def test_time_is_a_line_and_the_table_sorts_by_value(demo_site, open_page):
    question = "monthly net sales last year"
    turn = ask(open_page(demo_site), question)
    expect(turn.locator(".chart .mark-line path")).to_have_count(1)
    assert "₩" in tip_of(turn.locator(".chart .canvas"))
    amounts = [amount for _, amount in demo_site.nexus.ask(question).rows]
    for order in (sorted(amounts, reverse=True), sorted(amounts), amounts):
        turn.locator("th button").last.click()
        expect(turn.locator("td.number")).to_have_text([spell(each, "KRW", "en") for each in order])


def test_a_figure_that_is_no_number_is_shown_beside_the_others(demo_site, open_page):
    question = "net sales and latest order date"
    ((total, day),) = demo_site.nexus.ask(question).rows
    expect(ask(open_page(demo_site), question).locator(".figures dd")).to_have_text([spell(total, "KRW", "en"), day])


def test_a_ranking_of_months_is_bars(demo_site, open_page):
    turn = ask(open_page(demo_site), "작년 순매출이 가장 높은 달 3개")
    expect(turn.locator(".chart .mark-rect path")).to_have_count(3)


def test_an_answer_shows_how_it_came_about(demo_site, open_page):
    page = open_page(demo_site, language="ko")
    turn = ask(page, "지난 달 VIP 고객의 순매출")
    expect(turn.locator(".reading")).to_contain_text("VIP고객")
    expect(turn.locator(".badge")).to_have_text("표준 정의")
    expect(turn.locator("pre")).to_be_hidden()
    button(turn, "SQL").click()
    shown, ran = turn.locator("pre").inner_text(), demo_site.nexus.ask("지난 달 VIP 고객의 순매출").query
    assert "\n  FROM " in shown
    assert "".join(shown.split()) == "".join(ran.split())
    button(turn.locator(".terms"), "순매출").click()
    expect(page.get_by_role("dialog")).to_contain_text("총매출에서")
    expect(page.get_by_role("dialog")).to_contain_text("재무팀")


def test_a_hierarchy_is_drawn_and_a_citation_opens_in_context(demo_site, open_page):
    page = open_page(demo_site, language="ko")
    expect(ask(page, "영업본부의 하위 조직은?").locator(".graph .node.focus")).to_have_text("영업본부")
    ask(page, "반품규정 제4조").get_by_role("button", name="반품규정 제4조").first.click()
    expect(page.locator("dialog .cited")).to_contain_text("배송비")
    expect(page.locator("dialog .passage:not(.cited)", has_text="제3조 반품 기간")).to_be_visible()


def test_typing_completes_and_enter_in_a_composition_does_not_send(demo_site, open_page):
    page = open_page(demo_site, language="ko")
    box, keyboard = page.get_by_role("combobox"), page.context.new_cdp_session(page)
    box.fill("지난 달 순")
    expect(page.get_by_role("option").first).to_have_text("지난 달 순매출")
    box.press("ArrowDown")
    box.press("Enter")
    expect(box).to_have_value("지난 달 순매출 ")
    page.keyboard.insert_text("합")
    keyboard.send("Input.imeSetComposition", {"text": "계", "selectionStart": 1, "selectionEnd": 1})
    keyboard.send("Input.dispatchKeyEvent", {"type": "rawKeyDown", "key": "Enter", "windowsVirtualKeyCode": 13})
    keyboard.send("Input.insertText", {"text": "계"})
    # As Safari sends it: after the composition has ended.
    keyboard.send("Input.dispatchKeyEvent", {"type": "rawKeyDown", "key": "Enter", "windowsVirtualKeyCode": 229})
    expect(box).to_have_value("지난 달 순매출 합계")
    expect(page.locator(".turn")).to_have_count(0)
    box.press("Enter")
    expect(page.locator(".question")).to_have_text(["지난 달 순매출 합계"])
    expect(box).to_have_value("")


def test_language_and_theme_switch_in_place_and_are_remembered(demo_site, open_page):
    page = open_page(demo_site)
    ask(page, "net sales last month")
    page.get_by_role("combobox").fill("half a thought")
    button(page, "한국어").click()
    button(page, "어두운 화면").click()
    expect(page.locator(".badge")).to_have_text("표준 정의")
    expect(page.get_by_role("combobox")).to_have_value("half a thought")
    page.reload()
    expect(button(page, "밝은 화면")).to_be_visible()
    expect(page.locator("html")).to_have_css("color-scheme", "dark")


def test_nothing_is_wider_than_a_phone(demo_site, open_page):
    page = open_page(demo_site, role="steward", language="ko", phone=True)
    expect(ask(page, "작년 월별 순매출 전년 대비 증가율").locator(".chart svg")).to_be_visible()
    expect(ask(page, "영업본부의 하위 조직은?").locator(".graph svg")).to_be_visible()
    ask(page, "x" * 300, "refused")
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    button(page, "대화와 고정한 질문").tap()
    page.get_by_role("link", name="새 대화").tap()
    expect(page.locator(".greeting")).to_be_visible()
    expect(page.locator(".sidebar")).to_be_hidden()


def test_the_page_spells_numbers_as_the_server_does(demo_site, open_page):
    chance = random.Random(1)
    values = [0, 0.5, 2.5, 0.125, 1.005, 99_999.5, 100_000, 10**8, 123_450_000, 0.0004, None]
    values += [0.004, -0.3, 0.00004, 0.0000125, 0.00996, 0.01, 0.001, 0.996, 5e-17]
    values += [round(chance.uniform(-1, 1) * 10 ** chance.randint(0, 13), chance.randint(0, 4)) for _ in range(300)]
    cases = [
        (each, unit, language)
        for each in values
        for unit in (None, "KRW", "USD", "%", "kg")
        for language in ("ko", "en")
    ]
    spelled = open_page(demo_site).evaluate(
        "async (cases) => { const { spell } = await import('./static/answer/numbers.js'); return cases.map((c) => spell(...c)) }",
        cases,
    )
    assert spelled == [spell(*case) for case in cases]
