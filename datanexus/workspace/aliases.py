"""Finds the terms that the bindings name by something other than their id."""

from collections import defaultdict

from datanexus.errors import Problem
from datanexus.messages import Message
from datanexus.ontology import Ontology
from datanexus.ontology import vocabulary as v
from datanexus.ontology.bindings import Bindings
from datanexus.ontology.glossary import Glossary
from datanexus.ontology.term import id_of
from datanexus.workspace.yaml_file import YamlFile


def find_aliases(glossary: Glossary, bindings: Bindings, file: YamlFile) -> tuple[dict[str, str], list[Problem]]:
    """The IRI for each key that is an IRI, a preferred label, or a name that a term keeps for its bindings."""
    names = [name for name in bindings.kinds if not glossary.with_id(name)]
    kept = _kept_names(glossary) if names else {}
    found: dict[str, str] = {}
    problems = []
    for name in names:
        iris = [name] if name in glossary.terms else kept.get(name) or [x.iri for x in glossary.preferring(name)]
        if len(iris) > 1:
            problems.append(_problem(file, name, "glossary.ambiguous_key", terms=iris))
        elif iris and (other := found.get(iris[0]) or _bound_id(glossary, bindings, iris[0])):
            problems.append(_problem(file, name, "glossary.bound_twice", other=other))
        elif iris:
            found[iris[0]] = name
    return {name: iri for iri, name in found.items()}, problems


def lost_terms(before: Ontology, after: Ontology, file: YamlFile) -> list[Problem]:
    """The bindings that had a term and now have none."""
    lost = [name for name in after.bindings.kinds if not after.glossary.get(name) and before.glossary.get(name)]
    return [_problem(file, name, "glossary.binding_lost") for name in lost]


def _bound_id(glossary: Glossary, bindings: Bindings, iri: str) -> str | None:
    name = id_of(iri)
    return name if name in bindings.kinds and glossary.with_id(name) is glossary.terms[iri] else None


def _kept_names(glossary: Glossary) -> dict[str, list[str]]:
    kept = defaultdict(list)
    for term in glossary:
        for note in term.notes:
            if note.predicate == v.BOUND_AS:
                kept[note.text].append(term.iri)
    return kept


def _problem(file: YamlFile, name: str, key: str, **params: object) -> Problem:
    path = next((path for path in file.lines if path[-1] == name), ())
    return file.problem(path, Message(key, {"name": name, **params}))
