"""A large workspace beside the demo: python -m benchmarks.scale [TERMS TABLES VALUES FACTS]

The large one is the demo with generated terms, tables, values and facts added, so both take the same questions.
They are asked as a viewer, from whom personal data is masked.
It is made by another process, so that the peak memory is that of answering.
"""

import sys
from collections.abc import Iterator, Sequence
from functools import partial
from multiprocessing import Process
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.demo_questions import ABOUT_DATA
from benchmarks.large_workspace import BRANCHES, Size, fact, grow, parent_of, topic, value, word
from benchmarks.timing import Timed, peak_megabytes, report, timed
from datanexus import Nexus
from datanexus.answer.caller import Caller
from datanexus.compiler.plans import remembered_plans
from datanexus.demo import create
from datanexus.ontology import vocabulary as v
from datanexus.ontology.edits import AmendTerm
from datanexus.ontology.term import Label, Term
from datanexus.router.readings import remembered_readings
from datanexus.stores.ledger import edits, facts

REPEATS = 20
NO_CACHE = {"warehouse": {"cache_seconds": 0}}


def ask(nexus: Nexus, question: str) -> None:
    nexus.ontology.derived(remembered_plans).cache_clear()
    nexus.ontology.derived(remembered_readings).cache_clear()
    answer = nexus.ask(question)
    assert answer.status == "answered", f"{question}: {answer.text}"


def each_once(work: str, nexus: Nexus, questions: Sequence[str]) -> Timed:
    rows = [timed(work, partial(ask, nexus, question)) for question in questions]
    return Timed(work, median(row.ms for row in rows), median(row.cpu_ms for row in rows))


def about_data(demo: Nexus, large: Nexus, size: Size) -> Iterator[Timed]:
    for question in ABOUT_DATA:
        assert demo.ask(question).rows == large.ask(question).rows, question
    yield each_once("the demo's questions, on the demo", demo, ABOUT_DATA)
    yield each_once("the demo's questions", large, ABOUT_DATA)
    spread = [f"{word(each)} revenue of {value(parent_of(each), 7)} in 2022" for each in range(1, size.tables, 10)]
    yield each_once("a stored value, first time at its table", large, spread)
    yield each_once("a stored value", large, spread)
    for work, nexus in (("a refusal, on the demo", demo), ("a refusal", large)):
        yield timed(work, partial(nexus.ask, "net sales by happiness"), REPEATS)


def about_terms(nexus: Nexus, size: Size) -> Iterator[Timed]:
    middle, leaf = size.topics // BRANCHES**2 // 2, size.topics - 1
    questions = {
        "hierarchy: below a term": f"What is under {topic(middle)}?",
        "hierarchy: above a term": f"What is above {topic(leaf)}?",
        "hierarchy: below the root, 2,000 rows": f"What is under {topic(0)}?",
        "definition": f"What does {topic(middle)} mean?",
        "related terms": f"What is related to {topic(middle)}?",
        "path between two terms": f"How is {topic(middle)} connected to {topic(leaf)}?",
    }
    first = partial(ask, nexus, f"What is under {topic(middle)}?")
    yield timed("first question to the graph", first)
    yield from (timed(work, partial(ask, nexus, question), REPEATS) for work, question in questions.items())
    with nexus.stores.ledger.write() as tx:
        facts.add(tx, [fact(leaf, v.PART_OF, middle)])
    yield timed("first question after a new fact", first)


def after_edits(nexus: Nexus) -> Iterator[Timed]:
    def relabel(name: str, labels: Iterator[str]) -> None:
        iri, label = v.TERM + name, next(labels)
        with nexus.stores.ledger.write() as tx:
            edits.record(tx, [AmendTerm(iri, Term(iri, (Label(label, "en", "alt"),)))], "benchmark", "benchmark")
        ask(nexus, f"{label} last month" if name == "NetSales" else ABOUT_DATA[0])

    for work, name in (("a topic's", "T9"), ("a metric's", "NetSales")):
        labels = (f"{word(number)} {name.lower()}" for number in range(REPEATS))
        yield timed(f"{work} new label, and the next question", partial(relabel, name, labels), 5)


def rebuild(root: Path) -> None:
    with Nexus.open(root) as nexus:
        ask(nexus, ABOUT_DATA[0])


def main(size: Size) -> None:
    with TemporaryDirectory() as folder:
        small, large = Path(folder, "demo"), Path(folder, "large")
        create(small)
        (maker := Process(target=grow, args=(large, size))).start()
        maker.join()
        rebuild(small)
        rows = [timed(f"open and answer, {how}", partial(rebuild, large)) for how in ("first time", "parse cached")]
        with Nexus.open(small, **NO_CACHE) as owner, Nexus.open(large, **NO_CACHE) as operator:
            demo, nexus = (each.acting_as(Caller("viewer")) for each in (owner, operator))
            rows += [*about_data(demo, nexus, size), *about_terms(nexus, size), *after_edits(nexus)]
    report((f"{size}, no SQL or result cached", "median ms", "CPU ms"), rows)
    print(f"Peak memory: {peak_megabytes():,.0f} MB")


if __name__ == "__main__":
    main(Size(*map(int, sys.argv[1:])))
