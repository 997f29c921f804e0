"""Lays edits over the files' contents, copying only what they touch."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from pydantic import ValidationError

from datanexus.errors import InputError
from datanexus.ontology.bindings import Relationship
from datanexus.ontology.edits import AmendTerm, Edit, PutBinding, PutTerm, PutVerified
from datanexus.ontology.term import Term
from datanexus.workspace.contents import Contents, Source, verified_in
from datanexus.workspace.merging import STEWARDS
from datanexus.workspace.yaml_file import MAX_DEPTH, YamlFile

_SOURCE_NAME = re.compile(r"\w[\w\-. ]{0,100}")


def overlay(contents: Contents, edits: Iterable[Edit]) -> Contents:
    """Laying the same edits over the result changes nothing, so a `save` that was cut short does no harm."""
    made = list(edits)
    return replace(
        contents,
        sources=_sources(contents.sources, [each for each in made if isinstance(each, PutTerm | AmendTerm)]),
        bindings=_bindings(contents.bindings, [each for each in made if isinstance(each, PutBinding)]),
        verified=_verified(contents.verified, [each for each in made if isinstance(each, PutVerified)]),
    )


def _sources(given: Mapping[str, Source], edits: Sequence[PutTerm | AmendTerm]) -> Mapping[str, Source]:
    sources = dict(given)
    copies: dict[str, dict[str, Term]] = {}

    def put(source: str, iri: str, term: Term | None) -> None:
        if source not in copies:
            if source not in sources and not _SOURCE_NAME.fullmatch(source):
                raise InputError("glossary.bad_source", name=source)
            sources[source] = copies[source] = dict(sources.get(source, {}))
        if term is None or term.is_empty:
            copies[source].pop(iri, None)
        else:
            copies[source][iri] = term if term.iri == iri and not term.alias else replace(term, iri=iri, alias="")

    for edit in edits:
        if isinstance(edit, PutTerm):
            put(edit.source, edit.iri, edit.term)
            continue
        for source, terms in list(sources.items()):
            if edit.remove and edit.iri in terms:
                put(source, edit.iri, terms[edit.iri].without(edit.remove))
        if edit.add:
            put(STEWARDS, edit.iri, sources.get(STEWARDS, {}).get(edit.iri, edit.add).merged(edit.add))
    return sources


def _verified(file: YamlFile, edits: Sequence[PutVerified]) -> YamlFile:
    if not edits:
        return file
    verified_in(file)
    edited = {edit.question: edit.verified and edit.verified.model_dump(exclude_defaults=True) for edit in edits}
    entries, waiting = [], dict(edited)
    for each in file.content or ():
        entries.append(waiting.pop(each["question"], None) if each["question"] in edited else each)
    return replace(file, content=[each for each in (*entries, *waiting.values()) if each])


def _bindings(file: YamlFile, edits: Sequence[PutBinding]) -> YamlFile:
    if not edits or not isinstance(file.content, dict):
        return file
    content = file.content
    relates = any(edit.path[:1] == ("relationships",) for edit in edits)
    if relates:
        content = content | {"relationships": _by_id(content.get("relationships") or ())}
    for edit in edits:
        if not 2 <= len(edit.path) <= MAX_DEPTH:
            raise InputError("glossary.bad_path", path=".".join(edit.path))
        content = _put(content, edit.path, edit.body)
    if relates:
        content = content | {"relationships": list(content["relationships"].values())}
    return replace(file, content=content)


def _by_id(relationships: Iterable[Any]) -> dict[object, Any]:
    """One that is malformed or repeated stays in, under its position, for the checks to report."""
    keyed: dict[object, Any] = {}
    for position, each in enumerate(relationships):
        try:
            key = Relationship.model_validate(each).id
        except ValidationError:
            key = None
        keyed[position if key is None or key in keyed else key] = each
    return keyed


def _put(place: Any, path: Sequence[str], body: Any) -> Any:
    if not path:
        return body
    entries = dict(place) if isinstance(place, dict) else {"sql": place} if isinstance(place, str) else {}
    if body is None and path[0] not in entries:
        return place
    if (value := _put(entries.get(path[0]), path[1:], body)) is None:
        del entries[path[0]]
    else:
        entries[path[0]] = value
    return entries
