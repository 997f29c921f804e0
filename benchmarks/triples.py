"""Judges and stores triples made from a SKOS thesaurus: `python -m benchmarks.triples THESAURUS.ttl [COUNT]`.

Each triple is one of the thesaurus's own links. Its subject is written as the preferred label, a synonym, a label in
other case and spacing, a label with a one-letter typo, or a word that is foreign to the thesaurus.
"""

import json
import random
import resource
import shutil
import string
import subprocess
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

from benchmarks.timing import report
from datanexus.ontology import vocabulary as v
from datanexus.ontology.glossary import Glossary
from datanexus.ontology.term import Term
from datanexus.workspace.assembly import load_ontology

dice = random.Random(7)


def any_label(term: Term) -> str:
    return dice.choice(term.labels).text


def typo(term: Term) -> str:
    label = any_label(term)
    at = dice.randrange(len(label))
    return label[:at] + dice.choice(["", "x", "q" + label[at]]) + label[at + 1 :] or "x"


SPELLINGS: dict[str, tuple[int, Callable[[Term], str]]] = {
    "preferred": (35, lambda term: term.label("en")),
    "synonym": (30, any_label),
    "case and spacing": (15, lambda term: dice.choice([str.upper, str.lower])(any_label(term)).replace(" ", "  ")),
    "typo": (10, typo),
    "foreign": (10, lambda _: "".join(dice.choices(string.ascii_lowercase, k=dice.randint(6, 18)))),
}


def cases(glossary: Glossary, count: int) -> Iterator[tuple[str, str, dict[str, str]]]:
    """The kind of spelling, the term that is meant, and the triple."""
    named = [term for term in glossary if term.labels and not term.deprecated]
    links = [(term, link) for term in named for link in term.links if link.predicate in (v.IS_A, v.RELATED_TO)]
    kinds = dice.choices(list(SPELLINGS), [share for share, _ in SPELLINGS.values()], k=count)
    for number, (kind, (term, link)) in enumerate(zip(kinds, dice.choices(links, k=count), strict=True)):
        verb = "IsA" if link.predicate == v.IS_A else "RelatedTo"
        name = SPELLINGS[kind][1](term)
        if kind == "typo" and glossary.labelled(name):
            # It spells a real label, of this term or of another, so nothing could tell that it was a slip.
            kind, name = "synonym", any_label(term)
        yield kind, term.iri, {"subject": name, "predicate": verb, "object": link.target, "passage": str(number)}


def main(thesaurus: Path, count: int) -> None:
    with TemporaryDirectory() as scratch:
        root = Path(scratch)
        (root / "ontology").mkdir()
        (root / "datanexus.yaml").write_text("language: en\n")
        shutil.copyfile(thesaurus, root / "ontology/thesaurus.ttl")
        made = list(cases(load_ontology(root).glossary, count))
        (root / "triples.jsonl").write_text("".join(json.dumps(triple) + "\n" for _, _, triple in made))
        command = [sys.executable, "-m", "datanexus", "triples", "submit", "triples.jsonl", "--json"]
        started = perf_counter()
        printed = subprocess.run(command, cwd=root, capture_output=True, check=True).stdout
        seconds = perf_counter() - started
    tally: Counter[tuple[str, str]] = Counter()
    for (kind, meant, _), verdict in zip(made, map(json.loads, printed.splitlines()), strict=True):
        wrong = verdict["action"] == "STORE" and verdict["subject_uri"] != meant
        tally[kind, "wrong term" if wrong else verdict["action"]] += 1
    outcomes = ("STORE", "QUEUE", "DISCARD", "wrong term")
    report(("subject", *outcomes), ([kind, *(tally[kind, each] for each in outcomes)] for kind in SPELLINGS))
    megabytes = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024
    report(("triples", "seconds", "peak MB"), [(count, seconds, megabytes)])


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]) if len(sys.argv) > 2 else 100_000)
