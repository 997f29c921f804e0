"""What a user does on the chat page."""

from playwright.sync_api import expect

from tests.serving import eventually


def send(page, question):
    """Gives the question's turn, without waiting for its answer."""
    box = page.locator(".composer textarea")
    box.fill(question)
    count = page.locator(".turn").count()
    box.press("Enter")
    return page.locator(".turn").nth(count)


def ask(page, question, status="answered"):
    """Waits also for what follows an answer, which would move or replace things under a click: its terms and its entry."""
    turn = send(page, question)
    expect(turn.locator(".answer")).to_have_attribute("data-status", status)
    expect(turn.locator(".terms:empty")).to_have_count(0)
    expect(page.locator(".sidebar a[aria-current]")).to_have_count(1)
    return turn


def button(within, name):
    return within.get_by_role("button", name=name, exact=True)


def downloaded(turn, label):
    with turn.page.expect_download() as saving:
        turn.locator(".tools button", has_text=label).click()
    return saving.value


def tip_of(mark):
    """Points again until the tip shows, as the page may scroll or the chart be redrawn under the pointer."""
    tip = mark.page.locator(".tip")
    eventually(lambda: mark.page.mouse.move(0, 0) or mark.hover() or tip.is_visible())
    return tip.text_content()
