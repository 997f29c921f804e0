"""Ingest time and search latency: `python -m benchmarks.documents DOCUMENTS QUESTIONS.jsonl`.

Each question is asked once, so no figure comes from a cache.
"""

import json
import sys
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time

from benchmarks.timing import milliseconds, peak_megabytes, percentile, report
from datanexus import Nexus

JOINED = 8
"""How many questions are joined to stand for a long case description."""
NOTES = 1000


def timed(name: str, calls: Sequence[Callable[[], object]]) -> tuple[object, ...]:
    before = process_time()
    times = [time for call in calls for time in milliseconds(call)]
    return name, len(times), percentile(times, 50), percentile(times, 95), (process_time() - before) * 1000 / len(times)


def measure(folder: Path, questions: Sequence[str], scratch: Path) -> Iterator[tuple[object, ...]]:
    (scratch / "datanexus.yaml").write_text("language: ko\n")
    long = [" ".join(questions[at : at + JOINED]) for at in range(len(questions))]
    with Nexus.open(scratch) as nexus:
        docs = nexus.docs
        yield timed("add the folder", [partial(docs.add, [folder])])
        yield timed("add it again, unchanged", [partial(docs.add, [folder])])
        yield timed("search", [partial(docs.search, each) for each in questions])
        yield timed("search, long", [partial(docs.search, each) for each in long])
        yield timed("ask, through the router", [partial(nexus.ask, each) for each in questions])
        (scratch / "notes").mkdir()
        for number in range(NOTES):
            (scratch / f"notes/{number}.txt").write_text(long[number % len(long)], "utf-8")
        yield timed(f"add {NOTES} short files", [partial(docs.add, [scratch / "notes"])])
        yield timed("upload one more", [partial(docs.upload, "one.txt", long[0].encode())])


def main(folder: str, questions: str) -> None:
    asked = [json.loads(line)["question"] for line in Path(questions).read_text("utf-8").splitlines()]
    with TemporaryDirectory() as scratch:
        report(
            ("Work", "Runs", "Median ms", "P95 ms", "Mean CPU ms"), list(measure(Path(folder), asked, Path(scratch)))
        )
    print(f"Peak memory: {peak_megabytes():.0f} MB")


if __name__ == "__main__":
    main(*sys.argv[1:])
