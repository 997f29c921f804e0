"""From a question to its SQL, warm, with no remembered plan.

python -m benchmarks.reader WORKSPACE...

Each workspace holds a `questions.jsonl` of `{"question", "today"?, "previous"?}` lines.
"""

import json
import shutil
import statistics
import sys
import tempfile
from functools import partial
from pathlib import Path

from benchmarks.timing import milliseconds, percentile, report
from datanexus import Nexus
from datanexus.answer.question import Question
from datanexus.compiler.plans import remembered_plans
from datanexus.reader.reading import Understood, read

REPEATS = 3


def to_sql(nexus: Nexus, question: Question, *, remembering: bool) -> str | None:
    if not remembering:
        nexus.ontology.derived(remembered_plans).cache_clear()
    reading = read(question, nexus.ontology, nexus.stores)
    return reading.compiled.sql if isinstance(reading, Understood) else None


def measure(folder: Path) -> list[object]:
    lines = [json.loads(line) for line in (folder / "questions.jsonl").read_text("utf-8").splitlines()]
    with tempfile.TemporaryDirectory() as scratch:
        shutil.copytree(folder, scratch, copy_function=shutil.copyfile, dirs_exist_ok=True)
        Path(scratch).chmod(0o700)
        with Nexus.open(scratch) as nexus:
            asked = [
                nexus.question(line["question"], line.get("today"), previous=tuple(line.get("previous", ())))
                for line in lines
            ]
            taken = [each for each in asked if to_sql(nexus, each, remembering=True)]

            def times(questions: list[Question], *, remembering: bool) -> list[float]:
                runs = (partial(to_sql, nexus, each, remembering=remembering) for each in questions)
                return [min(milliseconds(run, REPEATS)) for run in runs]

            reading, whole = times(taken, remembering=True), times(taken, remembering=False)
            declined = times([each for each in asked if each not in taken], remembering=False)
    medians = [statistics.median(each) for each in (reading, whole, declined or [0.0])]
    return [folder.name, len(taken), *medians, percentile(whole, 95)]


def main() -> None:
    header = ["workspace", "read", "plan remembered, ms", "to SQL, ms", "declined, ms", "to SQL, p95"]
    report(header, [measure(Path(each)) for each in sys.argv[1:]])


if __name__ == "__main__":
    main()
