"""A `Term` as DataHub's aspects: the reverse of `terms.as_term`, built on what DataHub already has."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from datanexus.catalog.datahub import properties as p
from datanexus.catalog.datahub.terms import RELATIONS, IriOf, as_term, info_name, info_of, parent_node
from datanexus.catalog.spelling import packed
from datanexus.messages import language_of
from datanexus.ontology import vocabulary as v
from datanexus.ontology.term import Term
from datanexus.stores.datahub import Aspects

ACTOR = "urn:li:corpuser:datanexus"


@dataclass(frozen=True)
class Names:
    urns: Mapping[str, str]
    """By IRI, for all that DataHub has or is about to get."""
    otherwise: IriOf

    @cached_property
    def _iris(self) -> dict[str, str]:
        return {urn: iri for iri, urn in self.urns.items()}

    def iri(self, urn: str) -> str:
        return self._iris.get(urn) or self.otherwise(urn)


def as_aspects(term: Term, urn: str, remote: Aspects, names: Names, language: str) -> Aspects:
    """Each step writes what the aspects do not yet say, and the last one takes any statement, so none is lost."""
    info = _info(term, urn, info_of(urn, remote), names, language)
    aspects = {info_name(urn): info}
    if urn.startswith(v.TERM):
        aspects |= _relations(term, remote, names) | _deprecation(term, remote, names)

    def unsaid() -> Term:
        return term.without(as_term(urn, remote | aspects, names.iri))

    info["customProperties"].update(p.written_properties(unsaid()))
    if not (rest := unsaid()).is_empty:
        types = Term(term.iri, links=tuple(link for link in term.links if link.predicate == v.TYPE))
        info["customProperties"][p.STATEMENTS] = packed(rest.merged(types) if rest.is_predicate else rest)
    return aspects


def _info(term: Term, urn: str, remote: Mapping[str, Any], names: Names, language: str) -> dict[str, Any]:
    properties = {key: value for key, value in (remote.get("customProperties") or {}).items() if not p.is_ours(key)}
    labels = [(label.text, label.language) for label in term.labels if label.kind == "pref"]
    definitions = [(note.text, note.language) for note in term.notes if note.predicate == v.DEFINITION]
    name, name_language = _chosen(labels, remote.get("name"), language) or (remote.get("name") or term.id, None)
    definition, definition_language = _chosen(definitions, remote.get("definition"), language) or ("", None)
    for key, text, tag in (
        (p.NAME_LANGUAGE, name, name_language),
        (p.DEFINITION_LANGUAGE, definition, definition_language),
    ):
        if tag not in (None, language_of(text)):
            properties[key] = tag or p.NO_LANGUAGE
    if not labels:
        properties[p.PLACEHOLDER] = name
    if term.iri != urn:
        properties.setdefault(p.ORIGINAL_IRI, term.iri)
    defaults = {"termSource": "INTERNAL"} if urn.startswith(v.TERM) else {}
    if parent := names.urns.get(parent_node(term) or ""):
        defaults["parentNode"] = parent
    return {**defaults, **remote, "name": name, "definition": definition, "customProperties": properties}


def _chosen(texts: list[tuple[str, str]], shown: str | None, language: str) -> tuple[str, str] | None:
    """What DataHub shows already, else the text in the same language as that, else in the workspace's."""
    wanted = language_of(shown) if shown else language
    return min(texts, key=lambda x: (x[0] != shown, x[1] != wanted, x[1] != "en", x), default=None)


def _relations(term: Term, remote: Aspects, names: Names) -> Aspects:
    related = dict(remote.get("glossaryRelatedTerms") or {})
    for field, predicate in RELATIONS.items():
        targets = term.targets(predicate)
        kept = [urn for urn in related.get(field) or () if names.iri(urn) in targets]
        urns = list(dict.fromkeys([*kept, *sorted(names.urns[iri] for iri in targets if iri in names.urns)]))
        if urns or related.get(field):
            related[field] = urns
    return {"glossaryRelatedTerms": related} if related else {}


def _deprecation(term: Term, remote: Aspects, names: Names) -> Aspects:
    if not term.deprecated or (remote.get("deprecation") or {}).get("deprecated"):
        return {}
    successors = [names.urns[iri] for iri in term.targets(v.REPLACED_BY) if iri in names.urns]
    replacement = {"replacement": min(successors)} if successors else {}
    return {"deprecation": {"deprecated": True, "note": "", "actor": ACTOR, **replacement}}
