"""Commands, endpoints and tools on a workspace of usual size, and on one ten times that: python -m benchmarks.growth

Terms, tables, values, facts, documents, users, past questions and the review queue all grow. So does the input of a
job that takes many items. Times are CPU times. Commands run in this process, so they leave out Python's start.
"""

import gc
import json
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from fastapi.testclient import TestClient
from typer.testing import CliRunner

from benchmarks.demo_questions import ABOUT_DATA
from benchmarks.large_workspace import Size, grow, topic, word
from benchmarks.timing import report, timed
from datanexus import Nexus, cli
from datanexus.nexus.tenants import Tenants
from datanexus.server.app import SOLE_TENANT, create_app
from datanexus.stores.ledger import questions
from tests.serving import bearer

POLICY = "\npolicies:\n  - {groups: [field], hide: [Salary], rows: [{segment: CapitalArea}]}\n"
SQL = "SELECT Region, MEASURE(NetSales) FROM semantic GROUP BY Region"
PLAIN_SQL = "SELECT STORE_CD, COUNT(*) FROM TB_ORDER GROUP BY STORE_CD"
UNDER = f"What is under {topic(100)}?"
QUICK_MS = 50
"""Below this, the machine's noise is larger than any growth."""
ALLOWED = {"flat": 3, "linear": 15}
PAGES = (
    "me", "starters", "completions?text=net", "conversations", "conversations?search=sales", "pins", "verified",
    "terms?name=NetSales", "facts?name=T5", "audit", "audit?actor=admin", "tokens?name=admin", "syncs",
    "glossary/term?name=NetSales", "glossary/tree", "glossary/neighbourhood?name=T5", "glossary/predicates",
    "glossary/history?name=NetSales", "glossary/edits", "review?limit=50", "review/trail", "triples/rejections",
)  # fmt: skip
LISTS = (
    "users", "words", "documents", "overview", "review/backlog", "triples/candidate-terms", "glossary/search?q=sales",
    "glossary/search?q=slaes", "glossary/bound?kind=metric", "glossary/export", "glossary/export?format=xlsx",
)  # fmt: skip
COMMANDS = (
    ["ask", ABOUT_DATA[0]], ["ask", UNDER], ["sql", SQL], ["validate"], ["coverage"], ["doctor"],
    ["import", "match"], ["templates", "check"], ["glossary", "search", "sales"], ["triples", "facts", "T5"],
    ["review", "list"], ["review", "words"], ["docs", "search", "refund"], ["user", "list"], ["audit"], ["save"],
)  # fmt: skip


class Job(NamedTuple):
    name: str
    growth: str
    """Whether the job itself stays the same, or is ten times the work."""
    work: Callable[[], object]
    warmed: bool = True


def fill(root: Path, times: int) -> None:
    grow(root, Size(1_000 * times, 20 * times, 4_000 * times, 5_000 * times))
    with (root / "datanexus.yaml").open("a", encoding="utf-8") as settings:
        settings.write(POLICY)
    for number in range(20 * times):
        (root / f"documents/note{number}.md").write_text(note(number, 10), "utf-8")
    with Nexus.open(root) as nexus:
        nexus.docs.add([root / "documents"])
        nexus.triples.submit(triples(f"{topic(number)}x" for number in range(100 * times)))
        for number in range(10 * times):
            nexus.users.add(f"user{number}")
        admin = nexus.acting_as(nexus.users.add("admin", "admin").name)
        asked, answer = admin.question(ABOUT_DATA[0]), admin.ask(ABOUT_DATA[0])
        with nexus.stores.ledger.write() as tx:
            for number in range(2_000 * times):
                unknown = () if number % 10 else (word(number % (500 * times)),)
                past = replace(answer, id=str(number), conversation=str(number // 4), unknown_words=unknown)
                questions.record(tx, asked, past)


def note(number: int, sections: int) -> str:
    return "".join(f"# Part {at}\n\nA refund for {topic(number + at)} takes {at} days.\n\n" for at in range(sections))


def triples(subjects: Iterator[str]) -> list[dict[str, str]]:
    return [{"subject": subject, "predicate": "informs", "object": topic(0)} for subject in subjects]


def over_http(client: TestClient, nexus: Nexus, times: int) -> Iterator[Job]:
    restricted, numbers = bearer(nexus.users.add("field", "steward", ["field"]).token), count()

    def get(path: str) -> None:
        client.get(f"/api/{path}").raise_for_status()

    def post(path: str, headers: dict[str, str] | None = None, **body: Any) -> None:
        client.post(f"/api/{path}", json=body, headers=headers).raise_for_status()

    def edit(path: str) -> None:
        post(path, terms=[{"term": "T7", "definitions": {"en": f"Edit {next(numbers)}."}}])

    def upload() -> None:
        client.post(
            "/api/documents", files={"file": (f"new{next(numbers)}.md", note(0, 20 * times))}
        ).raise_for_status()

    yield from (Job(f"GET {path}", "flat", partial(get, path)) for path in PAGES)
    yield from (Job(f"GET {path}", "linear", partial(get, path)) for path in LISTS)
    for kind, text in (
        ("data", ABOUT_DATA[0]),
        ("terms", UNDER),
        ("unknown", "net sales of qwzx"),
        ("slip", "nte sales"),
    ):
        yield Job(f"POST chat, {kind}", "flat", partial(post, "chat", question=text))
        yield Job(f"POST chat, {kind}, under a policy", "flat", partial(post, "chat", restricted, question=text))
    yield Job("POST chat, follow-up", "flat", partial(post, "chat", question="지역별로", conversation="5"))
    yield Job("POST sql", "flat", partial(post, "sql", sql=PLAIN_SQL))
    yield Job("POST sql/check", "flat", partial(post, "sql/check", sql=PLAIN_SQL, question="orders by store"))
    for suffix in ("csv", "xlsx"):
        sheet = {"format": suffix, "columns": [{"name": "a"}, {"name": "b"}], "rows": [["a", 1]] * 1_000 * times}
        yield Job(f"POST sheets, {suffix}", "linear", partial(post, "sheets", None, **sheet))
    yield Job("POST triples", "linear", lambda: post("triples", triples=triples(map(topic, range(100 * times)))), False)
    yield Job("GET facts, of a term that many name", "flat", partial(get, "facts?name=T0&limit=100"))
    yield Job("POST documents", "linear", upload)
    yield Job("POST users", "flat", lambda: post("users", name=f"new{next(numbers)}"))
    yield Job("POST glossary/preview", "linear", partial(edit, "glossary/preview"))
    yield Job("POST glossary/edits", "linear", partial(edit, "glossary/edits"))
    yield Job("POST words/synonyms", "linear", lambda: post("words/synonyms", word=word(next(numbers)) * 2, term="T7"))


def over_mcp(client: TestClient) -> Iterator[Job]:
    def call(tool: str, **arguments: Any) -> None:
        request = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": tool, "arguments": arguments}}
        result = client.post("/mcp", json=request, headers={"Accept": "application/json"}).json()["result"]
        assert not result.get("isError"), json.dumps(result)

    yield Job("MCP ask", "flat", partial(call, "ask", question=ABOUT_DATA[0]))
    yield Job("MCP search_terms", "linear", partial(call, "search_terms", text="sales"))
    yield Job("MCP describe_metrics", "linear", partial(call, "describe_metrics"))
    yield Job("MCP semantic_sql", "flat", partial(call, "semantic_sql", sql=SQL))
    yield Job("MCP check_sql", "flat", partial(call, "check_sql", sql=SQL))
    yield Job("MCP search_documents", "flat", partial(call, "search_documents", query=f"refund for {topic(3)}"))
    yield Job("MCP submit_triples", "flat", partial(call, "submit_triples", triples=triples(iter([topic(9)]))))


def in_python(nexus: Nexus, root: Path) -> Iterator[Job]:
    yield Job("nexus.classify", "flat", partial(nexus.classify, UNDER))
    yield Job("nexus.execute_template", "flat", partial(nexus.execute_template, "HIERARCHY_ANCESTORS", {"term": "T99"}))
    yield Job("nexus.queries.verify", "linear", partial(nexus.queries.verify, "till counts", PLAIN_SQL, force=True))
    yield Job("nexus.triples.extract", "linear", nexus.triples.extract, False)
    yield Job("nexus.imports.export_osi", "linear", nexus.imports.export_osi, False)
    yield Job("nexus.imports.drift", "linear", nexus.imports.drift, False)
    yield Job("nexus.operations.expire", "flat", nexus.operations.expire)
    yield Job("nexus.operations.backup", "linear", partial(nexus.operations.backup, root / "backup.sqlite"), False)


def on_the_command_line(root: Path) -> Iterator[Job]:
    def run(command: list[str]) -> None:
        result = CliRunner().invoke(cli.app, ["-w", str(root), *command], catch_exceptions=False)
        assert result.exit_code < 2, result.output

    yield from (Job(" ".join(["datanexus", *each])[:40], "linear", partial(run, each), False) for each in COMMANDS)


def jobs(root: Path, times: int) -> Iterator[Job]:
    with Tenants({SOLE_TENANT: root}) as tenants, TestClient(create_app(tenants)) as client:
        nexus = tenants[SOLE_TENANT]
        nexus.operations.warm_up()
        client.headers.update(bearer(nexus.users.issue("admin").token))
        yield from over_mcp(client)
        yield from over_http(client, nexus, times)
        yield from in_python(nexus, root)
    yield from on_the_command_line(root)


def measured(times: int) -> Iterator[tuple[Job, float]]:
    """A job that can be repeated counts with its quickest run."""
    with TemporaryDirectory() as folder:
        fill(Path(folder), times)
        for job in jobs(Path(folder), times):
            # As in a server. Otherwise a collection that walks both workspaces is charged to whichever job it hits.
            gc.freeze()
            runs = [timed(job.name, job.work).cpu_ms]
            while job.warmed and len(runs) < 3 and sum(runs[1:]) < QUICK_MS:
                runs.append(timed(job.name, job.work).cpu_ms)
            yield job, min(runs)


def main() -> None:
    rows = []
    for (job, usual), (_, large) in zip(list(measured(1)), measured(10), strict=True):
        too_fast = large > max(QUICK_MS, usual * ALLOWED[job.growth])
        rows.append((job.name, job.growth, usual, large, large / usual, "grows too fast" if too_fast else ""))
    report(("work", "job", "usual ms", "10x ms", "ratio", ""), rows)


if __name__ == "__main__":
    main()
