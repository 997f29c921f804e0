"""The manual's examples run as they are written, and what cannot run here names only things that exist."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import zipfile
from functools import reduce
from pathlib import Path

import pytest
import yaml

from datanexus import Nexus
from datanexus.catalog.competency.questions import read_suite
from datanexus.cypher.template import read_template
from datanexus.settings import Settings
from datanexus.skos.reading import read_turtle
from datanexus.workspace.contents import bindings_in
from datanexus.workspace.yaml_file import read_yaml
from scripts.reference import programs
from tests.project.manual import PAGES, ROOT, examples, spans, steps
from tests.serving import server_process

ADDRESS = "http://127.0.0.1:8000"
OURS = re.compile(r"datanexus |python |cat >>")
OUR_PART = re.compile(r"(?:(?:python -m )?datanexus(?! datanexus)[ .]|^make ).*", re.DOTALL)
NEEDS_A_SERVER = re.compile(r"(?<!sqlite)://|\$[A-Z{]|datanexus.* (serve|mcp|demo)\b")
WORKSPACE = re.compile(r'(?:-w |Nexus\.open\(")([^ "]+)')
RUN_BY_THE_GATES_TESTS = re.compile(r"datanexus\.benchmark (run -o|compare|ablate)")
MEANT_TO_FAIL = re.compile(r"datanexus check ")
PRINTED = {
    "README.md": [r"순매출: [\d,]+만"],
    "first-answer.md": [r"Seoul\W+150", r"2025-02\S*\W+70"],
    "checks.md": ["VIP"],
}
PROGRAMS = programs()


def runs_here(language, text):
    apart = (NEEDS_A_SERVER, RUN_BY_THE_GATES_TESTS)
    return (language == "python" or OURS.match(text)) and not any(each.search(text) for each in apart)


def page_name(value):
    return value.name if isinstance(value, Path) else ""


def printed_by(program, text, root, status=0, **variables):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = os.environ | variables | {"PATH": path}
    done = subprocess.run(
        [program, "-c", text], cwd=root, env=environment, capture_output=True, encoding="utf-8", check=False
    )
    assert (done.returncode, done.stderr) == (status, ""), f"{text}\n{done.stdout}"
    return done.stdout


@pytest.fixture
def root(stocked_root, tmp_path):
    return shutil.copytree(stocked_root, tmp_path / "demo")


@pytest.mark.parametrize(
    "page", [page for page in PAGES if any(runs_here(*each) for each in steps(page))], ids=page_name
)
def test_a_page_runs_on_the_demo(page, root):
    printed = "".join(
        printed_by(language, text, root, status=1 if MEANT_TO_FAIL.match(text) else 0)
        for language, text in steps(page)
        # A workspace that no earlier step has made is the user's own.
        if runs_here(language, text) and all((root / each).is_dir() for each in WORKSPACE.findall(text))
    )
    assert [each for each in PRINTED.get(page.name, ()) if not re.search(each, printed)] == []


@pytest.mark.skipif(not (shutil.which("curl") and shutil.which("jq")), reason="needs curl and jq")
def test_the_requests_run_on_a_served_demo(root):
    """The test's own server and token stand in for the lines that start a server and make a token."""
    with Nexus.open(root) as nexus:
        token = nexus.users.add("reader", "steward").token
    with server_process(root) as served:
        for page in (
            page for page in PAGES if any(language == "sh" and ADDRESS in text for language, text in steps(page))
        ):
            requests = [text for _, text in steps(page) if ADDRESS in text or re.match(r"(\w+=\$\()?api |echo ", text)]
            script = "\n".join(requests).replace(ADDRESS, served.url)
            printed = printed_by("bash", script, root, TOKEN=token)
            assert '"error"' not in printed, printed
            saved = re.findall(r"> (\S+\.xlsx)", script)
            assert all(zipfile.is_zipfile(root / name) for name in saved) if saved else "순매출" in printed, page.name


def unknown_words(line):
    """The commands and options that a line names and its program lacks. Prose may leave out the word `datanexus`."""
    name = next((name for name in PROGRAMS if line.startswith(f"{name} ")), None)
    if not name and line.partition(" ")[0] not in PROGRAMS["datanexus"].commands:
        return
    commands = [PROGRAMS[name or "datanexus"]]
    words = iter(shlex.split(re.sub(r"\\\n|[\[\]]", " ", line.removeprefix(name or "")), comments=True))
    for word in words:
        options = {opt for each in commands for given in each.params for opt in given.opts + given.secondary_opts}
        below = {key: command for each in commands for key, command in getattr(each, "commands", {}).items()}
        if word in ("|", "&", "&&"):
            return
        if word in ("-w", "--workspace") and word in options:
            next(words)
        elif word.startswith("-"):
            yield from {word} - options - {"--help"}
        elif word in below or (below and word == "…"):
            commands = [below[word]] if word in below else list(below.values())
        elif below:
            yield word


def test_a_wrong_command_or_option_would_be_noticed():
    lines = ["datanexus -w shop glossary lift", "review list --kin name", "datanexus ask -w shop 'a --question'"]
    assert [list(unknown_words(line)) for line in lines] == [["lift"], ["--kin"], ["-w"]]


@pytest.mark.parametrize("page", PAGES, ids=page_name)
def test_a_page_names_only_commands_targets_and_methods_that_exist(page, demo):
    ours = (OUR_PART.search(text) for language, text in steps(page) if language == "sh")
    lines = [*spans(page), *(found[0] for found in ours if found)]
    assert [(line, word) for line in lines for word in unknown_words(line)] == []

    makefiles = "".join(path.read_text("utf-8") for path in (ROOT / "Makefile", *ROOT.glob("make/*.mk")))
    targets = {found[1] for line in lines if (found := re.match(r"make ([a-z-]+)", line))}
    assert targets - set(" ".join(re.findall(r"^([a-z -]+):", makefiles, re.MULTILINE)).split()) == set()

    for path in re.findall(r"(?<![\w/])nexus\.([a-z_]+(?:\.[a-z_]+)?)(?![\w.])", page.read_text("utf-8")):
        reduce(getattr, path.split("."), demo)


@pytest.mark.parametrize(("page", "text"), examples("yaml"), ids=page_name)
def test_a_yaml_example_is_a_valid_file(page, text, tmp_path):
    path, content = tmp_path / "example.yaml", yaml.safe_load(text)
    path.write_text(text, "utf-8")
    if "action" in content:
        assert content["action"]["type"] == "datanexus_action:PostChanges"
    elif "cypher" in content:
        assert read_template(path, path.name)
    elif "questions" in content:
        assert read_suite(path).questions
    elif content.keys() & Settings.model_fields.keys():
        assert Settings.model_validate({"language": "en"} | content)
    else:
        assert bindings_in(read_yaml(path))


@pytest.mark.parametrize(
    ("language", "parse"),
    [("json", json.loads), ("turtle", read_turtle), ("python", lambda text: compile(text, "example", "exec"))],
)
def test_the_other_examples_parse(language, parse):
    assert all([parse(text) for _, text in examples(language)] or [False])
