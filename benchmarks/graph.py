"""Templates on the embedded graph: python -m benchmarks.graph [TERMS FACTS]"""

import statistics
import sys
from collections.abc import Iterator
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from time import process_time

from benchmarks.timing import milliseconds, peak_megabytes, report
from datanexus import Nexus
from datanexus.ontology import vocabulary as v
from datanexus.stores.ledger import facts
from datanexus.stores.ledger.schema import batches

BRANCHES = 6
REPEATS = 20


def write_glossary(root: Path, terms: int) -> None:
    """A tree in which every tenth term has a second parent."""
    lines = [
        f"@prefix skos: <{v.SKOS}> . @prefix owl: <{v.OWL}> . @prefix : <{v.TERM}> .",
        ':Supplies a owl:ObjectProperty ; skos:prefLabel "supplies"@en .',
    ]
    for number in range(terms):
        first = (number - 1) // BRANCHES
        parents = [] if not number else [first, first - 1] if number % 10 == 0 and first > 1 else [first]
        broader = "".join(f" ; skos:broader :T{parent}" for parent in parents)
        lines.append(f':T{number} a skos:Concept ; skos:prefLabel "topic {number}"@en, "주제 {number}"@ko{broader} .')
    (root / "ontology").mkdir()
    (root / "ontology/glossary.ttl").write_text("\n".join(lines), "utf-8")
    (root / "datanexus.yaml").write_text("language: en\n")


def fact(subject: int, predicate: str, target: int) -> dict[str, str]:
    ends = {"subject": f"{v.TERM}T{subject}", "object": f"{v.TERM}T{target}", "subject_label": "", "object_label": ""}
    return {**ends, "predicate": predicate, "triple": ""}


def random_facts(terms: int, count: int) -> Iterator[dict[str, str]]:
    """One in a hundred adds to the hierarchy."""
    random = Random(0)
    for number in range(count):
        if number % 100:
            yield fact(number * terms // count, v.TERM + "Supplies", random.randrange(terms))
        else:
            yield fact(random.randrange(terms // 2, terms), v.PART_OF, random.randrange(terms // 2))


def main(terms: int = 50_000, count: int = 1_000_000) -> None:
    middle, leaf = terms // BRANCHES**2 // 2, terms - 1
    questions = [
        f"What is under topic {middle}?",
        f"What is above topic {leaf}?",
        f"What does topic {middle} mean?",
        f"What is related to topic {middle}?",
        f"How is topic {middle} connected to topic {leaf}?",
        "What is under topic 0?",
    ]
    with TemporaryDirectory() as folder:
        write_glossary(Path(folder), terms)
        with Nexus.open(folder) as nexus:
            for batch in batches(random_facts(terms, count), 50_000):
                with nexus.stores.ledger.write() as tx:
                    facts.add(tx, batch)
            rows = [timed(nexus, "first question: loads the glossary and the graph", questions[0], 1)]
            rows += [timed(nexus, question, question, REPEATS) for question in questions]
            with nexus.stores.ledger.write() as tx:
                facts.add(tx, [fact(leaf, v.PART_OF, middle)])
            rows.append(timed(nexus, "first question after a new fact", questions[0], 1))
    print(f"{terms:,} terms, {count:,} facts, peak {peak_megabytes():,.0f} MB")
    report(("work", "rows", "median ms", "mean CPU ms"), rows)


def timed(nexus: Nexus, work: str, question: str, repeats: int) -> tuple[str, int, float, float]:
    answers, started = [], process_time()
    times = milliseconds(lambda: answers.append(nexus.ask(question)), repeats)
    assert answers[0].status == "answered", answers[0].text
    return work, len(answers[0].rows), statistics.median(times), (process_time() - started) * 1000 / repeats


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
