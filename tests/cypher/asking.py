from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import Event

from datanexus import cypher
from datanexus.workspace.live import LiveOntology
from tests.serving import eventually
from tests.workspaces import PREFIXES

BATCHES = [[f"N{batch}x{n}" for n in range(40)] for batch in range(8)]


def wordings():
    """Each question of wordings.txt, with its template and terms."""
    for line in Path(__file__).with_name("wordings.txt").read_text("utf-8").splitlines():
        if line.startswith("["):
            template, *terms = line.strip("[]").split()
        elif not line.startswith("#"):
            yield line, template, dict(term.split("=") for term in terms)


def matched(nexus, text, **context):
    return cypher.match(nexus.question(text, "2026-06-17", **context), nexus.ontology, nexus.stores)


def names(answer):
    assert answer.status == "answered", answer.text
    return [row[0] for row in answer.rows]


def concepts(*lines):
    """`Name Parent…` as Turtle."""
    return "\n".join(
        f':{name} a skos:Concept ; skos:prefLabel "{name}"@en {"".join(f"; skos:broader :{p} " for p in parents)}.'
        for name, *parents in map(str.split, lines)
    )


def write_template(root, text, name="own.yaml"):
    (root / "templates").mkdir(exist_ok=True)
    (root / "templates" / name).write_text(text, "utf-8")


def add_template(nexus, text, name="own.yaml"):
    """Runs its example too."""
    write_template(nexus.stores.root, text, name)
    return nexus.templates.check()


def rewrite_glossary(nexus, turtle):
    (nexus.stores.root / "ontology/glossary.ttl").write_text(PREFIXES + turtle, "utf-8")
    nexus.stores.shared(LiveOntology).snapshot()


def counts_seen_while_writing(reader, writer):
    """How many terms readers find under Top while BATCHES are put there, one at a time."""
    done, seen = Event(), set()

    def read():
        while not done.is_set():
            seen.add(len(names(reader.ask("What is under Top?"))))

    with ThreadPoolExecutor() as pool:
        readers = [pool.submit(read) for _ in range(2)]
        try:
            for number, batch in enumerate(BATCHES, 1):
                writer.triples.submit({"subject": name, "predicate": "PartOf", "object": "Top"} for name in batch)
                writer.ask("What is under Top?")
                total = number * len(batch)
                eventually(lambda whole=total: whole in seen or any(each.done() for each in readers))
        finally:
            done.set()
    for each in readers:
        each.result()
    return seen
