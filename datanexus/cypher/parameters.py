"""A template's arguments, from values that a file or a program gives."""

from collections.abc import Hashable, Mapping
from datetime import date
from typing import Any

from pydantic import FiniteFloat, TypeAdapter, ValidationError

from datanexus.answer.caller import Caller
from datanexus.cypher.names import nodes_named, unshared_name
from datanexus.cypher.relations import relation_of
from datanexus.cypher.template import Template
from datanexus.errors import InputError, NotFoundError
from datanexus.ontology import Ontology
from datanexus.stores import Stores

Arguments = tuple[tuple[str, Hashable], ...]
"""A term is its IRI, a relation a `Relation`; None takes a default away."""
_PLAIN: Mapping[str, Any] = {"term": str, "text": str, "relation": str, "number": int | FiniteFloat, "date": date}


def frozen(values: Mapping[str, Hashable]) -> Arguments:
    return tuple(sorted(values.items()))


def typed(
    template: Template, given: Mapping[str, object], ontology: Ontology, stores: Stores, caller: Caller
) -> dict[str, Hashable]:
    if unknown := sorted(given.keys() - template.parameters.keys()):
        raise InputError("templates.unknown_parameter", found=unknown, known=list(template.parameters))
    values: dict[str, Hashable] = {}
    for name, written in given.items():
        kind = template.parameters[name].type
        value = None if written is None else _plain(name, kind, written)
        if value is not None and kind == "term":
            value = _node(value, ontology, stores, caller)
        elif value is not None and kind == "relation":
            value = relation_of([value] if isinstance(value, str) else value, ontology)
        values[name] = value
    return values


def completed(
    template: Template, values: Mapping[str, Hashable], ontology: Ontology, stores: Stores, caller: Caller
) -> dict[str, Hashable]:
    """With the defaults, and without what has no value."""
    defaults = {name: each.default for name, each in template.parameters.items() if name not in values}
    whole = typed(template, defaults, ontology, stores, caller) | dict(values)
    for name, each in template.parameters.items():
        if whole[name] is None and not each.optional and each.default is None:
            raise InputError("templates.parameter_missing", name=name, type=each.type, id=template.id)
    if (depth := whole["depth"]) is not None and not (isinstance(depth, int) and depth > 0):
        raise InputError("templates.bad_argument", name="depth", type="number", found=depth)
    return {name: value for name, value in whole.items() if value is not None}


def _plain(name: str, kind: str, written: object) -> Any:
    if isinstance(written, str) and kind in ("term", "text", "relation"):
        return written
    if kind == "relation" and isinstance(written, list) and all(isinstance(each, str) for each in written):
        return written
    try:
        return TypeAdapter(_PLAIN[kind]).validate_python(written)
    except ValidationError:
        raise InputError("templates.bad_argument", name=name, type=kind, found=written) from None


def _node(name: str, ontology: Ontology, stores: Stores, caller: Caller) -> str:
    labelled = () if ontology.glossary.get(name) else ontology.glossary.labelled(name)
    terms = [term for term in labelled if not term.deprecated] or labelled
    iris = [term.iri for term in terms] or nodes_named(name, ontology, stores, caller)
    if not iris:
        raise NotFoundError("templates.unknown_term", name=name)
    if len(iris) > 1:
        names = [unshared_name(iri, ontology, ontology.settings.language) for iri in iris]
        raise InputError("templates.shared_name", name=name, names=names)
    return iris[0]
