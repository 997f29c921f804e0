"""The chat page in Chromium, from a key press to what is then on the screen: `python -m benchmarks.chat_page`."""

import shutil
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from playwright.sync_api import Page, sync_playwright

from benchmarks.timing import milliseconds, report
from datanexus import Nexus
from datanexus.demo import create
from tests.serving import bearer, server_process

REPEATS = 5
LARGE = "every order line"
LARGE_SQL = "SELECT * FROM TB_ORDER_LINE"
# Playwright's own waiting polls at intervals longer than what is measured.
_UNTIL = """(selector) => new Promise(function look(found) {
    document.querySelector(selector) ? found() : requestAnimationFrame(() => look(found));
})"""


def steps(page: Page, url: str) -> Iterator[tuple[str, Callable[[], object]]]:
    def load() -> None:
        page.goto(url, wait_until="commit")
        page.evaluate(_UNTIL, ".starters li")

    def complete() -> None:
        page.keyboard.insert_text("순")
        page.evaluate(_UNTIL, "[role=option]")

    def ask(question: str, shown: str) -> Callable[[], object]:
        page.get_by_role("combobox").fill(question)
        return lambda: (page.keyboard.press("Enter"), page.evaluate(_UNTIL, f".turn:last-child {shown}"))

    def download(label: str) -> None:
        with page.expect_download():
            page.locator(".turn:last-child .tools button", has_text=label).dispatch_event("click")

    yield "Open the page", load
    yield "Completions", complete
    yield "A figure", ask("지난 달 VIP 고객의 순매출", "dd")
    yield "The first chart, loading Vega", ask("작년 매장별 순매출", ".chart svg")
    yield "A line of 365 days", ask("작년 일별 순매출", ".chart svg")
    yield "A hierarchy", ask("영업본부의 하위 조직은?", ".graph svg")
    yield "10,000 rows", ask(LARGE, "tbody")
    yield "Sorting them", lambda: page.locator(".turn:last-child th button").last.dispatch_event("click")
    yield "Them as CSV", lambda: download("CSV")
    yield "Them as a workbook", lambda: download("Excel")


def main() -> None:
    times: dict[str, list[float]] = {}
    with TemporaryDirectory() as folder, sync_playwright() as playwright:
        create(Path(folder))
        with Nexus.open(folder) as nexus:
            nexus.queries.verify(LARGE, LARGE_SQL, force=True)
            token = nexus.users.add("timer").token
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        with server_process(folder) as served:
            for _ in range(REPEATS):
                with browser.new_context(locale="ko") as context:
                    context.request.post(f"{served.url}/auth/session", headers=bearer(token))
                    for name, step in steps(context.new_page(), served.url):
                        times.setdefault(name, []).extend(milliseconds(step))
    report(
        ["Step, with an empty browser cache", "First ms", "Median ms"],
        [(name, each[0], median(each)) for name, each in times.items()],
    )


if __name__ == "__main__":
    main()
