"""A thesaurus in and out, beside rdflib and pySHACL; what one edit costs; and a glossary of 50,000 terms.

Run as `python -m benchmarks.glossary THESAURUS.ttl`. Plain pySHACL runs each SPARQL constraint once for each
concept, which takes minutes, so it is stopped early. It is also timed without those shapes.
"""

import os
import sys
from collections.abc import Iterator
from itertools import count
from multiprocessing import Process
from pathlib import Path
from tempfile import TemporaryDirectory

import pyshacl
from rdflib import SH, Graph

from benchmarks.timing import Timed, milliseconds, peak_megabytes, report, timed
from datanexus import Nexus
from datanexus.catalog.editing import TermDraft
from datanexus.ontology import vocabulary as v
from datanexus.ontology.edits import AmendTerm
from datanexus.ontology.term import Label, Link, Note, Term, concept
from datanexus.skos.integrity import SHAPES
from datanexus.skos.writing import turtle
from datanexus.stores.ledger import edits
from datanexus.workspace.assembly import load_ontology
from datanexus.workspace.live import LiveOntology

TERMS = 50_000
PEER_SECONDS = 20


def workspace(root: Path) -> Path:
    (root / "ontology").mkdir(parents=True)
    (root / "datanexus.yaml").write_text("language: en")
    return root


def plainly(file: Path, *, all_shapes: bool) -> None:
    shapes = Graph().parse(SHAPES)
    for shape in [] if all_shapes else list(shapes.subjects(SH.sparql)):
        shapes.remove((shape, None, None))
    pyshacl.validate(Graph().parse(file), shacl_graph=shapes)


def plainly_for_a_while(file: Path) -> Timed:
    peer, spent = Process(target=plainly, args=(file,), kwargs={"all_shapes": True}), os.times().children_user
    peer.start()
    (wall,) = milliseconds(lambda: peer.join(PEER_SECONDS))
    ending = ", stopped unfinished" if peer.is_alive() else ""
    peer.kill()
    peer.join()
    return Timed(f"rdflib and pySHACL, same shapes{ending}", wall, (os.times().children_user - spent) * 1000)


def thesaurus(file: Path, root: Path) -> Iterator[Timed]:
    yield plainly_for_a_while(file)
    with Nexus.open(workspace(root)) as nexus:
        desk = nexus.glossary
        yield timed("import and validate", lambda: (desk.import_file(file), desk.problems()))
        yield timed("rdflib and pySHACL, no SPARQL shapes", lambda: plainly(file, all_shapes=False))
        yield timed("export", desk.export)
        yield timed("save", desk.save)
        yield from updates(nexus)


def updates(nexus: Nexus) -> Iterator[Timed]:
    """Each ends with a look-up by label and in the hierarchy, so that a rebuilt index counts."""
    iri, number = min(nexus.ontology.glossary.terms), count()

    def rebuild() -> None:
        glossary = LiveOntology(nexus.stores).current().glossary
        glossary.labelled("edited"), glossary.narrower(iri)

    def update() -> None:
        added = Term(iri, (Label(f"edited {next(number)}", "en", "alt"),))
        with nexus.stores.ledger.write() as tx:
            edits.record(tx, [AmendTerm(iri, added)], "benchmark", "benchmark")
        glossary = nexus.ontology.glossary
        assert glossary.labelled(added.labels[0].text)
        glossary.narrower(iri)

    def edit() -> None:
        nexus.glossary.edit([TermDraft(iri, definitions={"en": f"edited {next(number)}"})])

    for work in (rebuild, update, edit):
        work()
    yield timed("full rebuild, parse cached", rebuild, 3)
    yield timed("one edited term", update, 20)
    yield timed("a steward's edit with its checks", edit, 5)
    yield timed("search", lambda: nexus.glossary.search("edited"), 5)


def generated(number: int) -> Term:
    labels = Label(f"용어 {number}", "ko"), Label(f"term {number}", "en"), Label(f"synonym {number}", "en", "alt")
    parent = (Link(v.IS_A, f"{v.TERM}T{number // 10}"),) if number else ()
    return concept(f"T{number}", *labels).merged(Term("", (), parent, (Note(v.DEFINITION, f"뜻 {number}", "ko"),)))


def large(root: Path) -> Iterator[Timed]:
    (workspace(root) / "ontology/glossary.ttl").write_text(turtle(map(generated, range(TERMS))), "utf-8")
    yield timed("first load", lambda: load_ontology(root))
    with Nexus.open(root) as nexus:
        yield from updates(nexus)
        yield timed("validate", nexus.glossary.problems)


def main(file: str) -> None:
    with TemporaryDirectory() as folder:
        rows = thesaurus(Path(file), Path(folder, "thesaurus"))
        report((Path(file).name, "ms", "CPU ms"), rows)
        report((f"{TERMS:,} terms", "ms", "CPU ms"), large(Path(folder, "large")))
    print(f"Peak memory, the peer's included: {peak_megabytes():,.0f} MB")


if __name__ == "__main__":
    main(*sys.argv[1:])
