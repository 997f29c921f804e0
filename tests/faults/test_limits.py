"""The table of limits is true, and input past a limit is refused before it costs much."""

import json
import os
import re
import sys
from importlib import import_module
from pathlib import Path
from typing import get_args
from zipfile import ZIP_DEFLATED, ZipFile

import httpx
import pytest
from openpyxl import Workbook

from datanexus.settings import Settings
from tests.faults.load import outcome, workspace
from tests.serving import PATIENCE, bearer, server_process
from tests.workspaces import PREFIXES

resource = pytest.importorskip("resource")
TABLE = (Path(__file__).parents[2] / "docs/limits.md").read_text("utf-8")
CAPS = {resource.RLIMIT_DATA: 600 * 2**20, resource.RLIMIT_CPU: 10}
DEEP = 200_000
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="Only Linux holds a process to these caps.")


def value_of(name):
    place, _, key = name.rpartition(".")
    if key.isupper():
        return getattr(import_module(f"datanexus.{place}"), key)
    section = Settings.model_fields[place].annotation
    return next(iter(get_args(section)), section).model_fields[key].default


def test_the_table_states_the_constants_and_the_settings_defaults():
    rows = re.findall(r"\| ([\d,]+) ?(\w*) \|[^|]+\| `([\w.]+)` \|$", TABLE, re.MULTILINE)
    assert len(rows) == len(re.findall(r"^\| [^*]", TABLE, re.MULTILINE)) - 1
    scaled = {
        name: int(n.replace(",", "")) * (2**20 if unit == "MB" and name.endswith("BYTES") else 1)
        for n, unit, name in rows
    }
    assert scaled == {name: value_of(name) for name in scaled}


def nested(opening, core, closing, depth=DEEP):
    return opening * depth + core + closing * depth


def sparse(path):
    with path.open("wb") as file:
        file.truncate(2**34)


def zip_bomb(path):
    with ZipFile(path, "w", ZIP_DEFLATED, compresslevel=1) as bomb, bomb.open("word/document.xml", "w") as member:
        for _ in range(501):
            member.write(bytes(2**20))


def far_cell(path):
    book = Workbook()
    book.active["A1"], book.active["CA1048576"] = "subject", "stray"
    book.save(path)


LAUGHS = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(38))
ENTITIES = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(12))
RDF = '<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="urn:x:">{}</rdf:RDF>'
PAST_A_LIMIT = {
    "question": ("ask --batch", "q.jsonl", json.dumps({"question": "revenue " * 10**6}), "4,?000"),
    "sql length": ("check --batch", "q.jsonl", json.dumps({"question": "", "sql": "SELECT 1" + "+1" * 10**6}), "100,?000"),
    "sql nesting": ("check --batch", "q.jsonl", json.dumps({"question": "", "sql": nested("(", "SELECT 1", ")", 40_000)}), "40"),
    "batch nesting": ("ask --batch", "q.jsonl", nested("[", "", "]"), "JSON"),
    "triples nesting": ("triples submit", "t.json", nested('[{"a":', "1", "}]"), "JSON"),
    "document json nesting": ("docs add", "d.json", nested('{"a":', "1", "}"), "d.json"),
    "document xml nesting": ("docs add", "d.xml", nested("<a>", "", "</a>"), "depth"),
    "file size": ("docs add", "d.txt", sparse, "200 MB"),
    "unpacked document": ("docs add", "d.docx", zip_bomb, "500 MB"),
    "workbook cells": ("triples submit", "t.xlsx", far_cell, "5,000,000"),
    "yaml nesting": ("import osi", "m.yaml", nested("[", "", "]"), "40 levels|nesting depth"),
    "yaml aliases": ("import osi", "m.yaml", LAUGHS, "aliases"),
    "turtle nesting": ("glossary import", "g.ttl", f"{PREFIXES}:a :b {nested('[ :b ', '1', ']')} .", "64"),
    "json-ld nesting": ("glossary import", "g.jsonld", nested('{"urn:b":', "1", "}"), "64"),
    "rdf/xml nesting": ("glossary import", "g.rdf", RDF.format(nested("<A><b>", "", "</b></A>")), "depth"),
    "rdf/xml entities": ("glossary import", "g.rdf", f'<!DOCTYPE r [<!ENTITY e0 "x">{ENTITIES}]>' + RDF.format("<A><b>&e12;</b></A>"), "(?i)entit"),
}  # fmt: skip


@pytest.fixture(scope="module")
def chain(tmp_path_factory):
    root = tmp_path_factory.mktemp("chain")
    return root, workspace(root)


def cap():
    for kind, most in CAPS.items():
        resource.setrlimit(kind, (most, most))


def cap_from_now(process):
    """A server reserves gigabytes of address space for the graph as it starts, and touches little of it."""
    reserved = int(re.search(r"VmData:\s*(\d+)", Path(f"/proc/{process}/status").read_text())[1]) * 1024
    ticks = sum(map(int, Path(f"/proc/{process}/stat").read_text().rpartition(")")[2].split()[11:13]))
    used = {resource.RLIMIT_DATA: reserved, resource.RLIMIT_CPU: ticks // os.sysconf("SC_CLK_TCK")}
    for kind, most in CAPS.items():
        resource.prlimit(process, kind, (used[kind] + most,) * 2)


@on_linux
@pytest.mark.parametrize("limit", PAST_A_LIMIT)
def test_a_file_past_a_limit_is_refused_within_the_caps(cli, chain, tmp_path, limit):
    command, name, content, said = PAST_A_LIMIT[limit]
    content(tmp_path / name) if callable(content) else (tmp_path / name).write_text(content)
    done = cli("-w", chain[0], *command.split(), name, cwd=tmp_path, preexec_fn=cap)
    told = " ".join((done.stdout + done.stderr).split())
    assert done.returncode in (0, 1, 2) and "Traceback" not in told, told[-1000:]
    assert re.search(said, told) and (done.returncode or '"fail"' in told), told[-1000:]


@on_linux
def test_rows_past_the_limit_are_never_fetched(cli, chain):
    billions = "SELECT a0.id FROM " + ", ".join(f"sales a{n}" for n in range(20))
    answer = json.loads(cli("-w", chain[0], "sql", billions, "--json", preexec_fn=cap).stdout)
    assert (len(answer["rows"]), answer["truncated"]) == (10_000, True)


@on_linux
def test_a_request_past_a_limit_is_refused_within_the_caps(chain):
    def endless():
        yield b'--b\r\nContent-Disposition: form-data; name="file"; filename="a.md"\r\n\r\n'
        yield from [bytes(2**20)] * 101

    with (
        server_process(chain[0]) as served,
        httpx.Client(base_url=served.url, headers=bearer(chain[1]), timeout=PATIENCE) as http,
    ):
        http.get("/healthz")
        cap_from_now(served.process.pid)

        def post(path, content, kind="application/json"):
            return outcome(http.post(path, content=content, headers={"Content-Type": kind}))

        assert post("/api/documents", endless(), "multipart/form-data; boundary=b") == "too_large"
        assert post("/api/chat", " " * 2**21) == "too_large"
        assert post("/api/chat", nested("[", "", "]")) == "bad_request"
        for depth in (300, 900):
            body = nested('{"a":', "1", "}", depth)
            edit = f'{{"bindings": [{{"section": "metrics", "key": "Revenue", "body": {body}}}]}}'
            assert post("/api/glossary/preview", edit) != "internal"
            assert post("/api/datahub/events", f"[{body}]") != "internal"
