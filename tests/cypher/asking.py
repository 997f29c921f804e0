from pathlib import Path

from datanexus import cypher
from datanexus.workspace.live import LiveOntology
from tests.workspaces import PREFIXES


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


def add_template(nexus, text, name="own.yaml"):
    (nexus.stores.root / "templates").mkdir(exist_ok=True)
    (nexus.stores.root / "templates" / name).write_text(text, "utf-8")
    return nexus.templates.check()


def rewrite_glossary(nexus, turtle):
    (nexus.stores.root / "ontology/glossary.ttl").write_text(PREFIXES + turtle, "utf-8")
    nexus.stores.shared(LiveOntology).snapshot()
