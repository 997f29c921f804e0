import re

import pytest

from scripts.reference import pages
from tests.project.manual import PAGES


def test_the_references_are_up_to_date():
    assert [path.name for path, text in pages().items() if path.read_text("utf-8") != text] == [], "run: make reference"


@pytest.mark.parametrize("page", PAGES, ids=lambda path: path.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text("utf-8")
    assert [page.name for page in PAGES[1:] if f"docs/{page.name}" not in readme] == []
