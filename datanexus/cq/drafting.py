"""Drafts competency questions that hold the workspace to what it does today."""

from collections.abc import Iterator
from itertools import count
from pathlib import Path
from typing import Any

from datanexus.catalog.competency import run_suite
from datanexus.catalog.competency.questions import FILE, CompetencyQuestion, Suite, read_suite
from datanexus.messages import say
from datanexus.nexus import Nexus
from datanexus.ontology import Ontology
from datanexus.workspace.replacing import rewrite_file
from datanexus.workspace.yaml_file import YamlFile, read_yaml
from datanexus.workspace.yaml_rewriting import rewritten

Draft = dict[str, Any]


def draft(path: Path, nexus: Nexus, per_kind: int) -> int:
    """Adds to the file the drafts that pass now and that it lacks, and gives their number."""
    there = read_suite(path).questions if path.exists() else ()
    asked, taken = {each.question for each in there}, {each.id for each in there}
    ids = (name for number in count(1) if (name := f"CQ-{number:03}") not in taken)
    ontology, drafts = nexus.ontology, []
    for kind in (_entities, _relationships, _metrics, _segments, _verified):
        passing = (each for each in kind(ontology) if _passes(each, nexus))
        for _, each in zip(count() if kind is _verified else range(per_kind), passing, strict=False):
            if each["question"] not in asked:
                asked.add(each["question"])
                drafts.append({"id": next(ids), **each})
    if drafts:
        _append(path, drafts)
    return len(drafts)


def _passes(given: Draft, nexus: Nexus) -> bool:
    suite, ontology = Suite((CompetencyQuestion(id="draft", **given),), YamlFile(FILE)), nexus.ontology
    if nexus.classify(given["question"], given.get("today")).confidence < 1:
        return False
    return not any(each.failures for each in run_suite(suite, ontology, nexus.stores, nexus.under(ontology)))


def _asking(key: str, ontology: Ontology, **terms: str) -> Draft:
    language = ontology.settings.language
    labels = {name: ontology.label(term, language) for name, term in terms.items()}
    return {"question": say(f"gates.ask_{key}", language, **labels), "route": "GOVERNED_SQL"}


def _entities(ontology: Ontology) -> Iterator[Draft]:
    for name in ontology.bindings.entities:
        yield _asking("count", ontology, term=name) | {"type": "foundational", "concepts": [name]}


def _relationships(ontology: Ontology) -> Iterator[Draft]:
    for child, relationships in ontology.bindings.parents.items():
        for each in relationships:
            asking = _asking("count_by", ontology, term=child, group=each.role or each.parent)
            yield asking | {"type": "relationship", "relationships": [[child, each.parent]]}


def _metrics(ontology: Ontology) -> Iterator[Draft]:
    for name, metric in ontology.bindings.metrics.items():
        expected = {"term": name, "formula": metric.formula or metric.sql}
        yield _asking("total", ontology, term=name) | {"type": "validating", "priority": "critical", **expected}


def _segments(ontology: Ontology) -> Iterator[Draft]:
    for name, segment in ontology.bindings.segments.items():
        yield _asking("count", ontology, term=name) | {"type": "metaproperty", "term": name, "condition": segment.where}


def _verified(ontology: Ontology) -> Iterator[Draft]:
    for each in ontology.verified:
        dated = {"today": each.asked_on} if each.asked_on else {}
        yield {"question": each.question, "type": "validating", "priority": "critical", "sql": each.sql, **dated}


def _append(path: Path, drafts: list[Draft]) -> None:
    there = read_yaml(path).content["questions"] if path.exists() else []
    rewrite_file(path, lambda text: rewritten(text, {"questions": [*there, *drafts]}))
