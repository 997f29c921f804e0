import re
import subprocess
import sys
from types import SimpleNamespace

import httpx
import pytest
from oidc_provider_mock import run_server_in_thread
from playwright.sync_api import expect

from tests.browser.asking import ask, button, send
from tests.engines import free_port
from tests.serving import PATIENCE, server_process
from tests.stores.warehouse.chain import CHAIN
from tests.workspaces import write_workspace

pytestmark = pytest.mark.browser


@pytest.fixture(scope="module")
def site(serve_site):
    return serve_site(**CHAIN)


def sign_in(page, token):
    page.get_by_label("Access token").fill(token)
    page.keyboard.press("Enter")


def test_a_token_signs_in_until_one_signs_out(site, open_page):
    page = open_page(site, role=None)
    sign_in(page, "틀린 토큰")
    expect(page.get_by_role("alert")).to_contain_text("not valid")
    sign_in(page, f" {site.token('steward')} ")
    expect(page.get_by_role("link", name="Console")).to_be_visible()
    page.get_by_role("button", name="Account").click()
    button(page, "Sign out").click()
    sign_in(page, site.token())
    expect(page.get_by_role("combobox")).to_be_focused()
    expect(page.get_by_role("link", name="Console")).to_have_count(0)


def test_a_session_that_ends_leaves_nothing_for_the_next_user(site, open_page):
    page = open_page(site, token=site.nexus.users.add("leaver").token)
    # Any request would find that the session has ended: the terms' must be over, and a question mark asks no completion.
    expect(ask(page, "payroll?").locator(".terms button").first).to_be_visible()
    page.wait_for_url("**/#/c/*")
    site.nexus.users.revoke("leaver")
    send(page, "revenue?")
    expect(page.locator("main")).to_contain_text("Your session has ended")
    sign_in(page, site.token())
    expect(page.locator(".greeting")).to_be_visible()
    expect(page.locator(".turn, .sidebar li")).to_have_count(0)


def test_the_demos_link_signs_in_and_its_token_is_in_no_address(tmp_path, open_page):
    command = [sys.executable, "-m", "datanexus", "demo", tmp_path / "demo", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as process:
        try:
            url, token = next(line for line in process.stdout if "#token=" in line).strip().split("/#token=")
            page = open_page(SimpleNamespace(url=url), f"#token={token}", role=None)
            expect(page.locator(".starters li")).to_have_count(6)
            fetched = page.evaluate("performance.getEntriesByType('resource').map((each) => each.name)")
            assert token not in " ".join([page.url, *fetched])
        finally:
            process.terminate()


def test_oidc_returns_to_the_link_that_was_opened_under_a_tenant(tmp_path, chromium):
    port = free_port()
    with run_server_in_thread() as provider, chromium.new_context(locale="en") as context:
        issuer = f"http://localhost:{provider.server_port}"
        httpx.put(f"{issuer}/users/olive", json={"groups": ["staff"]}, timeout=PATIENCE).raise_for_status()
        oidc = f"{{issuer: '{issuer}', client_id: a, client_secret: b, roles: {{viewer: [staff]}}}}"
        settings = f"language: en\nserver: {{public_url: 'http://127.0.0.1:{port}', oidc: {oidc}}}"
        root = write_workspace(tmp_path, **CHAIN | {"settings": settings})
        with server_process(root, "--tenant", f"shop={root}", port=port):
            context.set_default_timeout(PATIENCE * 1000)
            page = context.new_page()
            # The mock provider's own page names a style sheet on another host.
            context.route(re.compile("^https:"), lambda route: route.abort())
            page.goto(f"http://127.0.0.1:{port}/t/shop/#/ask?q=revenue+by+region")
            page.get_by_role("link", name="company account").click()
            page.locator("input[name=sub]").fill("olive")
            page.keyboard.press("Enter")
            expect(page.locator(".chart svg")).to_contain_text("south")
