"""Plain Vanna beside DataNexus on one model: `python -m benchmarks.vanna SET... [--count 40] [--log FILE]`.

Each set is a workspace on `data.sqlite`. The model is the local one of `make model`, unless `--url` and `--name` give
another. With `--log`, results are kept as they come and a later run goes on from there.
"""

import argparse
import json
import random
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from pathlib import Path
from time import monotonic, perf_counter
from typing import Any

from benchmarks.gold_sets import Case, gold_cases, rows_of, writable
from benchmarks.timing import percentile, report
from datanexus import Nexus, nl2sql
from datanexus.answer import Answer
from datanexus.answer.comparison import same_rows
from tests.models import Endpoint, ollama

Result = dict[str, Any]


def whole(nexus: Nexus, case: Case) -> Answer:
    return nexus.ask(case["question"], case.get("today"))


def model_route(nexus: Nexus, case: Case) -> Answer:
    return nl2sql.answer(nexus.question(case["question"], case.get("today")), nexus.ontology, nexus.stores)


WAYS: dict[str, tuple[Callable[[Nexus, Case], Answer], dict[str, Any]]] = {
    "plain Vanna": (whole, {"sources": []}),
    "DataNexus": (whole, {}),
    "DataNexus, every question sent to the model": (model_route, {}),
}


def results(way: str, folder: Path, count: int, model: dict[str, Any], done: list[Result]) -> Iterator[Result]:
    cases = random.Random(7).sample([case for case in gold_cases(folder) if not case.get("previous")], count)
    (ask, settings), known = WAYS[way], {each["id"] for each in done if each["way"] == way}
    with writable(folder) as root, Nexus.open(root, model=model, **settings) as nexus:
        for case in (case for case in cases if case["id"] not in known):
            # Warm, as a server is. No query is run for an answer, so none is cached.
            nexus.classify(case["question"], case.get("today"))
            started = perf_counter()
            answer = ask(nexus, case)
            costs = {"ms": (perf_counter() - started) * 1000, "calls": answer.model_calls}
            gold = rows_of(root / "data.sqlite", case["sql"])
            right = same_rows(answer.rows, gold, ordered=bool(case.get("ordered")))
            outcome = "declined" if answer.status != "answered" else "right" if right else "wrong"
            said = answer.reason.code if answer.reason else answer.query
            yield {"way": way, "id": case["id"], "outcome": outcome, "said": said, **costs}


def summary(done: list[Result]) -> None:
    governed = {each["id"] for each in done if each["way"] == "DataNexus" and not each["calls"]}
    rows = []
    for way in WAYS:
        own = [each for each in done if each["way"] == way]
        counts, times = Counter(each["outcome"] for each in own), [e["ms"] for e in own if e["id"] in governed]
        calls = sum(each["calls"] for each in own)
        rows.append((way, counts["right"], counts["wrong"], counts["declined"], calls, percentile(times or [0], 50)))
    report(["", "Right", "Wrong", "Declined", "Model calls", f"Median ms of {len(governed)} governed"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="+", type=Path)
    parser.add_argument("--count", type=int, default=40)
    parser.add_argument("--max-tokens", type=int, default=256)
    parser.add_argument("--seconds", type=float, default=float("inf"), help="ask no new question after this long")
    parser.add_argument("--log", type=Path)
    parser.add_argument("--url")
    parser.add_argument("--name")
    given, started = parser.parse_args(), monotonic()
    done = [*map(json.loads, given.log.read_text().splitlines())] if given.log and given.log.exists() else []
    with nullcontext(Endpoint(given.url, given.name)) if given.url else ollama() as endpoint:
        model = endpoint.section(max_tokens=given.max_tokens, timeout=600, retries=0)
        count = given.count // len(given.sets)
        for result in (r for way in WAYS for each in given.sets for r in results(way, each, count, model, done)):
            done.append(result)
            if given.log:
                given.log.write_text("".join(json.dumps(each) + "\n" for each in done))
            if monotonic() - started > given.seconds:
                break
    summary(done)


if __name__ == "__main__":
    main()
