import json

import pyshacl
import pytest
from rdflib import SH, Graph
from typer.testing import CliRunner

from datanexus.catalog.browsing import Name
from datanexus.catalog.editing import TermDraft
from datanexus.errors import InputError, ProblemsError
from datanexus.ontology.vocabulary import TERM
from datanexus.skos import triple_shapes
from datanexus.skos.__main__ import app
from datanexus.skos.integrity import SHAPES
from tests.glossary.shop import GLOSSARY
from tests.workspaces import PREFIXES

A, B = ':A a skos:Concept ; skos:prefLabel "a"@en', ':B a skos:Concept ; skos:prefLabel "b"@en'
FAULTS = {
    "scheme_is_concept": (f"{A} ; a skos:ConceptScheme .", "error"),
    "preferred_and_synonym": (f'{A} ; skos:altLabel "a"@en .', "error"),
    "hidden_and_shown": (f'{A} ; skos:altLabel "x"@en ; skos:hiddenLabel "x"@en .', "error"),
    "two_preferred_labels": (f'{A}, "other"@en .', "error"),
    "collection_is_concept": (f"{A} ; a skos:Collection .", "error"),
    "exact_and_inexact_match": (f"{A} ; skos:exactMatch <urn:x:1> ; skos:broadMatch <urn:x:1> .", "error"),
    "text_for_term": (f'{A} ; skos:broader "b" .', "error"),
    "related_and_broader": (f"{A} ; skos:broader :B ; skos:related :B . {B} .", "warning"),
    "cycle": (f"{A} ; skos:broader :B . {B} ; skos:broader :A .", "warning"),
    "no_label": (":A a skos:Concept ; owl:deprecated true .", "warning"),
    "shared_label": (f'{A} . {B} ; skos:altLabel "a"@en .', "warning"),
    "unknown_broader": (f"{A} ; skos:broader :B .", "warning"),
}
OWN = """@prefix sh: <http://www.w3.org/ns/shacl#> .
<urn:x:defined> a sh:NodeShape ; sh:targetClass skos:Concept ;
    sh:property [ sh:path skos:definition ; sh:minCount 1 ; sh:message "needs a definition" ] .
"""


@pytest.mark.parametrize("shape", FAULTS)
def test_each_shape_finds_its_fault_on_its_line_as_plain_pyshacl_does(open_workspace, shape):
    text, severity = FAULTS[shape]
    problems = open_workspace(glossary=text).glossary.problems()
    found = {(each.message.key, each.severity, each.file, each.line) for each in problems}
    assert found == {(f"shapes.{shape}", severity, "ontology/glossary.ttl", 7)}
    assert all(each.text("ko") != each.text("en") for each in problems)
    _, report, _ = pyshacl.validate(Graph().parse(data=PREFIXES + text), shacl_graph=Graph().parse(SHAPES))
    assert [each.split(":")[-1] for each in report.objects(None, SH.sourceShape)] == [shape] * len(problems)


def test_a_workspaces_own_shape_is_checked_and_stops_only_new_faults(open_workspace):
    nexus = open_workspace(glossary=f"{OWN}{A} .")
    assert [each.message.text() for each in nexus.glossary.problems()] == ["a (A): needs a definition"]
    nexus.glossary.edit([TermDraft("A", (Name("renamed"),))])
    with pytest.raises(ProblemsError, match="needs a definition"):
        nexus.glossary.edit([TermDraft("B", (Name("b"),))])


@pytest.mark.parametrize(
    "constraint",
    [
        'sh:minCount "one"',
        'sh:pattern "("',
        'sh:sparql [ sh:select "SELECT $this WHERE { $this undeclared:name ?name }" ]',
        'sh:sparql [ sh:select "ASK { $this ?p ?o }" ]',
    ],
)
def test_a_shape_that_cannot_run_is_named(open_workspace, constraint):
    with pytest.raises(InputError, match="cannot be run"):
        open_workspace(
            glossary=OWN.replace("sh:minCount 1", constraint) + f"{A} ; skos:definition 'd' ."
        ).glossary.problems()


@pytest.mark.parametrize(
    ("glossary", "status", "said"),
    [
        (GLOSSARY, 0, "coverage: 100.0%"),
        (f'{A} ; <urn:x:number> "0915" .', 0, "coverage: 100.0%"),
        (FAULTS["cycle"][0], 0, "warning: ontology/glossary.ttl:7"),
        (FAULTS["two_preferred_labels"][0], 1, "error: ontology/glossary.ttl:7"),
        (f'{A} ; <urn:x:synonym> "first" .', 1, "No meaning in SKOS: urn:x:synonym"),
    ],
    ids=["sound", "numbered", "warning", "error", "unmapped"],
)
def test_the_gate(open_workspace, glossary, status, said):
    root = str(open_workspace(glossary=glossary).stores.root)
    result = CliRunner().invoke(app, ["-w", root, "validate", "--coverage-threshold", "0.95"])
    assert (result.exit_code, said in result.output) == (status, True)
    assert json.loads(CliRunner().invoke(app, ["validate", "-w", root, "--json"]).output)["passed"] == (not status)


def test_a_workspaces_own_shape_judges_candidate_triples(open_workspace):
    shape = """@prefix sh: <http://www.w3.org/ns/shacl#> .
    <urn:x:s> sh:targetSubjectsOf :Supplies ; sh:property [ sh:path :Supplies ; sh:class :B ; sh:message "only Bs" ] ."""
    glossary = open_workspace(glossary=f"{shape} {A} . {B} . :C skos:broader :B .").ontology.glossary
    candidates = [(f"{TERM}A", f"{TERM}{said}", f"{TERM}{to}", None) for said in ("Supplies", "Knows") for to in "CA"]
    assert triple_shapes.violations(glossary, candidates) == {1: "only Bs"}
