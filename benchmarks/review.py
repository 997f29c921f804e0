"""Works a long queue through HTTP, as the console does: `python -m benchmarks.review [ITEMS]`.

The workspace is the demo, with 2,000 more terms. Each item is a misspelt name on which one triple waits.
"""

import random
import string
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import Any

from fastapi.testclient import TestClient

from benchmarks.timing import milliseconds, percentile, report
from datanexus import Nexus
from datanexus.demo import create
from datanexus.nexus.tenants import Tenants
from datanexus.ontology.vocabulary import OWL, SKOS
from datanexus.server.app import SOLE_TENANT, create_app

TERMS = 2000
DECISIONS = 100
POLICY = "\npolicies:\n  - {groups: [field], hide_collections: [board]}\n"
dice = random.Random(7)


def fill(root: Path, items: int) -> None:
    create(root)
    labels = ["".join(dice.choices(string.ascii_lowercase, k=14)) for _ in range(TERMS)]
    terms = (f'<urn:li:glossaryTerm:{x}> a <{SKOS}Concept> ; <{SKOS}prefLabel> "{x}"@en .\n' for x in labels)
    (root / "ontology/more.ttl").write_text("".join(terms))
    with (root / "datanexus.yaml").open("a") as settings:
        settings.write(POLICY)
    names = (f"{labels[number % TERMS]}{number // TERMS}" for number in range(items))
    with Nexus.open(root) as nexus:
        nexus.triples.submit({"subject": name, "predicate": "RelatedTo", "object": "매출"} for name in names)


def timings(client: TestClient, root: Path) -> Iterator[tuple[str, list[float]]]:
    def get(path: str, **query: Any) -> Any:
        return client.get(f"/api/{path}", params=query).raise_for_status().json()

    def post(path: str, **body: Any) -> None:
        client.post(f"/api/{path}", json=body).raise_for_status()

    def page(**query: Any) -> Any:
        return get("review", kind=["name", "triple", "orphan"], limit=DECISIONS, **query)

    def then_list(change: Callable[[], object], repeats: int) -> list[float]:
        return milliseconds(lambda: (change(), page()), repeats)

    def approve(*ids: int) -> None:
        post("review/decisions", decisions=[{"item": each, "action": "approve"} for each in ids])

    total = page()["total"]
    yield "the first page", milliseconds(page, 10)
    yield "the last page", milliseconds(lambda: page(offset=total - DECISIONS), 10)
    yield "a search", milliseconds(lambda: page(q="ab"), 10)
    yield "the counts", milliseconds(lambda: get("review/backlog"), 10)
    waiting = [item["id"] for item in page()["items"]]
    decided = waiting.copy()
    yield "approve one, and list", then_list(lambda: approve(waiting.pop()), DECISIONS)
    yield "undo one, and list", then_list(lambda: post("review/undo", items=[decided.pop()]), 5)
    many = [item["id"] for item in page()["items"]]
    yield "approve 100, and list", then_list(lambda: approve(*many), 1)
    yield "undo 100, and list", then_list(lambda: post("review/undo", items=many), 1)
    words = iter(range(5))
    yield "teach a word, and list", then_list(lambda: post("words/synonyms", word=f"w{next(words)}", term="매출"), 5)
    redefined = [{"term": "NetSales", "definitions": {"en": "What is left of sales."}}]
    yield "edit a definition, and list", then_list(lambda: post("glossary/edits", terms=redefined), 1)
    renamed = [{"term": "Fresh", "labels": [{"text": "fresh term"}]}]
    yield "add a term, and list", then_list(lambda: post("glossary/edits", terms=renamed), 1)
    predicate = f"<urn:li:glossaryTerm:Likes> a <{OWL}ObjectProperty> ; <{SKOS}prefLabel> 'likes'@en ."
    (root / "ontology/likes.ttl").write_text(predicate)
    yield "add a predicate, and list", milliseconds(page, 1)
    yield "the overview", milliseconds(lambda: get("overview"), 3)


def main(items: int) -> None:
    with TemporaryDirectory() as scratch:
        started = perf_counter()
        fill(root := Path(scratch), items)
        with Tenants({SOLE_TENANT: root}) as tenants, TestClient(create_app(tenants)) as client:
            nexus = tenants[SOLE_TENANT]
            waiting = sum(nexus.review.backlog().waiting.values())
            print(f"{waiting:,} items, made in {perf_counter() - started:.0f} s. The steward is under a data policy.")
            client.headers["Authorization"] = f"Bearer {nexus.users.add('steward', 'steward', ['field']).token}"
            rows = [
                (name, len(ms), percentile(ms, 50), percentile(ms, 95), sum(ms) / 1000)
                for name, ms in timings(client, root)
            ]
    report(("step", "times", "median ms", "P95 ms", "total s"), rows)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 50_000)
