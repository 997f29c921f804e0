"""Real Chromium against a real `datanexus serve`."""

import os
import shutil
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from uuid import uuid4

import httpx
import pytest
from playwright.sync_api import expect, sync_playwright

from datanexus import Nexus
from datanexus.demo import create
from datanexus.demo.opening import fill_ledger
from tests.serving import Served, bearer, server_process
from tests.workspaces import write_workspace

PATIENCE_MS = 60_000
TOASTS_STAY = "{ const set = setTimeout; window.setTimeout = (run, ms) => (ms >= 4000 ? 0 : set(run, ms)) }"
DESKTOP = {"viewport": {"width": 1280, "height": 860}}
PHONE = {"viewport": {"width": 390, "height": 800}, "is_mobile": True, "has_touch": True}


@dataclass
class Site:
    served: Served
    nexus: Nexus
    """The operator's, on the same ledger as the server's."""

    @property
    def url(self):
        return self.served.url

    def token(self, role="viewer", **more):
        return self.nexus.users.add(f"{role}-{uuid4().hex[:6]}", role, **more).token

    def verify(self, question, sql, **options):
        self.nexus.queries.verify(question, sql, **options)
        self.catch_up()

    def catch_up(self):
        """The server is another process, which looks at the ledger now and then, but always to say what is held."""
        steward = bearer(self.token("steward"))
        httpx.get(f"{self.url}/api/glossary/held", headers=steward, timeout=PATIENCE_MS / 1000).raise_for_status()


@contextmanager
def site_of(root):
    with Nexus.open(root) as nexus, server_process(root) as served:
        yield Site(served, nexus)


@pytest.fixture(scope="module")
def chromium():
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        program = os.environ.get("DATANEXUS_TEST_CHROMIUM") or shutil.which("chromium")
        assert program, "Chromium is not installed. Run: make browser"
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture(scope="module")
def demo_site(tmp_path_factory):
    """The demo with its documents and triples and data up to today, shared by a module's tests."""
    create(root := tmp_path_factory.mktemp("site"))
    with Nexus.open(root) as nexus:
        fill_ledger(nexus)
    with site_of(root) as site:
        yield site


@pytest.fixture(scope="module")
def serve_site(tmp_path_factory):
    """Takes `write_workspace`'s keywords and gives a Site."""
    with ExitStack() as stack:
        yield lambda **files: stack.enter_context(site_of(write_workspace(tmp_path_factory.mktemp("site"), **files)))


@pytest.fixture
def open_page(chromium):
    """Gives a page, signed in as a new user unless `role` is None.

    The test fails if a script throws, the content security policy is violated, or a request leaves the site.
    """
    faults, contexts = [], []

    def opened(site, path="", *, role="viewer", token=None, language="en", phone=False, dark=False):
        context = chromium.new_context(
            locale=language,
            color_scheme="dark" if dark else "light",
            reduced_motion="reduce",
            permissions=["clipboard-read", "clipboard-write"],
            **(PHONE if phone else DESKTOP),
        )
        contexts.append(context)
        context.set_default_timeout(PATIENCE_MS)
        context.add_init_script(TOASTS_STAY)
        own = (f"{site.url}/", f"blob:{site.url}/", "data:")
        context.on("request", lambda request: request.url.startswith(own) or faults.append(request.url))
        context.on("weberror", lambda thrown: faults.append(thrown.error.stack or thrown.error.message))
        context.on("console", lambda line: _is_fault(line) and faults.append(line.text))
        if role:
            assert context.request.post(f"{site.url}/auth/session", headers=bearer(token or site.token(role))).ok
        page = context.new_page()
        page.goto(f"{site.url}/{path}")
        return page

    yield opened
    for context in contexts:
        context.close()
    assert faults == []


def _is_fault(line):
    """Chromium logs each violation of the policy as an error. A refused request, which it also logs, is none."""
    return line.type == "error" and not line.text.startswith("Failed to load resource")
