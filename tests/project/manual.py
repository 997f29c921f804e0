"""The README and the pages under docs/, taken apart into their examples."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
_BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.DOTALL | re.MULTILINE)
_COMMAND = re.compile(r"^(?:\$ )?(.*<<'EOF'\n(?:.*\n)*?EOF|(?:.*\\\n)*.+)$", re.MULTILINE)


def blocks(page):
    """Each fenced block as its language and its text."""
    return _BLOCK.findall(page.read_text("utf-8"))


def examples(language):
    return [(page, text) for page in PAGES for written_in, text in blocks(page) if written_in == language]


def steps(page):
    """Each shell command and each Python block, in the page's order, as its language and its text."""
    for language, text in blocks(page):
        if language == "python":
            yield language, text
        elif language in ("sh", "console"):
            yield from (("sh", command) for command in _COMMAND.findall(text))


def spans(page):
    """What stands between backticks in the prose."""
    return re.findall(r"`([^`]+)`", _BLOCK.sub("", page.read_text("utf-8")))
