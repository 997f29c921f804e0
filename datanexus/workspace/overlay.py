"""Lays edits over the files' contents."""

from collections.abc import Iterable
from copy import deepcopy
from dataclasses import replace
from typing import Any

from datanexus.ontology.bindings import Relationship
from datanexus.ontology.edits import AmendTerm, Edit, PutBinding, PutTerm, PutVerified
from datanexus.ontology.term import Term
from datanexus.workspace.contents import Contents

STEWARDS = "stewards"
"""The source that holds what stewards add."""


def overlay(contents: Contents, edits: Iterable[Edit]) -> Contents:
    sources = {name: dict(terms) for name, terms in contents.sources.items()}
    bindings = deepcopy(contents.bindings.content)
    verified = {each["question"]: each for each in contents.verified.content or ()}
    for edit in edits:
        match edit:
            case PutTerm(source, iri, None):
                sources.get(source, {}).pop(iri, None)
            case PutTerm(source, iri, Term() as term):
                sources.setdefault(source, {})[iri] = term
            case AmendTerm():
                _amend(sources, edit)
            case PutBinding(path, body):
                put_binding(bindings, path, deepcopy(body))
            case PutVerified(question, None):
                verified.pop(question, None)
            case PutVerified(question, made) if made:
                verified[question] = made.model_dump(exclude_defaults=True)
    return Contents(
        sources, replace(contents.bindings, content=bindings), replace(contents.verified, content=[*verified.values()])
    )


def _amend(sources: dict[str, dict[str, Term]], edit: AmendTerm) -> None:
    for terms in sources.values():
        if edit.remove and edit.iri in terms:
            terms[edit.iri] = terms[edit.iri].without(edit.remove)
    if edit.add:
        own = sources.setdefault(STEWARDS, {})
        own[edit.iri] = own.get(edit.iri, edit.add).merged(edit.add)


def put_binding(bindings: Any, path: tuple[str, ...], body: Any) -> None:
    if path[0] == "relationships":
        listed = bindings.setdefault("relationships", [])
        at = next((i for i, each in enumerate(listed) if Relationship(**each).id == path[1]), len(listed))
        listed[at : at + 1] = [] if body is None else [body]
        return
    for key in path[:-1]:
        if isinstance(bindings.get(key), str):
            bindings[key] = {"sql": bindings[key]}
        if body is None and key not in bindings:
            return
        bindings = bindings.setdefault(key, {})
    if body is None:
        bindings.pop(path[-1], None)
    else:
        bindings[path[-1]] = body
