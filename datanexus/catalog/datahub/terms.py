"""A DataHub term or node as a `Term`. A node becomes a concept scheme: a folder, and no part of the hierarchy."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from hashlib import sha256
from typing import Any

from datanexus.catalog.datahub import properties as p
from datanexus.catalog.spelling import unpacked
from datanexus.ontology import vocabulary as v
from datanexus.ontology.term import Label, Link, Note, Term, concept, iri_safe
from datanexus.stores.datahub import NODE_INFO, TERM_INFO, Aspects
from datanexus.workspace.merging import overruled

URN = v.NEXUS + "datahubUrn"
ORIGIN = v.NEXUS + "datahubOrigin"
"""The server or file from which it was last read."""
VERSION = v.NEXUS + "datahubVersion"
"""A digest of what DataHub said. While that stays the same, a sync leaves a steward's local edits alone."""
BOOKKEEPING = (URN, ORIGIN, VERSION)

RELATIONS = {
    "isRelatedTerms": v.IS_A,
    "hasRelatedTerms": v.HAS_PART,
    "values": v.HAS_VALUE,
    "relatedTerms": v.RELATED_TO,
}
PARENT_NODE = v.DCTERMS + "isPartOf"
_DEPRECATION_NOTE = v.SKOS + "changeNote"
_ASPECT_OF = {
    **dict.fromkeys(RELATIONS.values(), "glossaryRelatedTerms"),
    **dict.fromkeys((v.DEPRECATED, v.REPLACED_BY, _DEPRECATION_NOTE), "deprecation"),
    v.OWNER: "ownership",
}

IriOf = Callable[[str], str]


def info_name(urn: str) -> str:
    return NODE_INFO if urn.startswith(v.NODE) else TERM_INFO


def info_of(urn: str, aspects: Aspects) -> dict[str, Any]:
    return aspects.get(info_name(urn)) or {}


def name_of(urn: str, aspects: Aspects) -> str:
    """With no name of its own, DataHub shows the last dotted part of the URN."""
    name = info_of(urn, aspects).get("name") or ""
    return name if name.strip() else urn.split(":", 3)[-1].rpartition(".")[2]


def is_gone(urn: str, aspects: Aspects) -> bool:
    return bool((aspects.get("status") or {}).get("removed")) or aspects.get(info_name(urn), {}) is None


def urn_of(term: Term) -> str:
    return next(iter(term.texts(URN)), term.iri)


def parent_node(term: Term) -> str | None:
    parents = term.targets(PARENT_NODE if term.iri.startswith(v.NODE) else v.IN_SCHEME)
    return next((each for each in parents if each.startswith(v.NODE)), None)


def as_term(urn: str, aspects: Aspects, iri_of: IriOf, known: Term | None = None) -> Term:
    """Aspects that are not given stay as they are in `known`."""
    iri = iri_of(urn)
    term = _unspoken(known, urn, aspects) if known else Term(iri)
    if info_of(urn, aspects):
        term = _from_info(iri, urn, aspects).merged(term)
    related, deprecation = aspects.get("glossaryRelatedTerms") or {}, aspects.get("deprecation") or {}
    links = [Link(predicate, iri_of(to)) for field, predicate in RELATIONS.items() for to in related.get(field) or ()]
    owners = (aspects.get("ownership") or {}).get("owners") or ()
    notes = [Note(v.OWNER, each["owner"].split(":", 3)[-1]) for each in owners]
    if deprecation.get("deprecated"):
        notes.append(Note(v.DEPRECATED, "true", "", v.XSD + "boolean"))
        notes += [Note(_DEPRECATION_NOTE, deprecation["note"])] if deprecation.get("note") else []
        links += [Link(v.REPLACED_BY, iri_of(deprecation["replacement"]))] if deprecation.get("replacement") else []
    return replace(term.merged(Term(iri, (), tuple(links), tuple(notes))), iri=iri)


def stamped(term: Term, urn: str, origin: str) -> Term:
    version = sha256(repr((term.iri, sorted(term.statements))).encode()).hexdigest()[:16]
    notes = [Note(ORIGIN, origin), Note(VERSION, version), *([Note(URN, urn)] if urn != term.iri else [])]
    return replace(term, notes=(*term.notes, *notes))


def unstamped(term: Term) -> Term:
    return replace(term, notes=tuple(note for note in term.notes if note.predicate not in BOOKKEEPING))


def _unspoken(known: Term, urn: str, aspects: Aspects) -> Term:
    def stays(predicate: str) -> bool:
        return _ASPECT_OF.get(predicate, info_name(urn)) not in aspects

    return Term(
        known.iri,
        () if info_name(urn) in aspects else known.labels,
        tuple(link for link in known.links if stays(link.predicate)),
        tuple(note for note in unstamped(known).notes if stays(note.predicate)),
    )


def _from_info(iri: str, urn: str, aspects: Aspects) -> Term:
    info, name, is_node = info_of(urn, aspects), name_of(urn, aspects), urn.startswith(v.NODE)
    properties: Mapping[str, str] = info.get("customProperties") or {}
    links = [Link(v.TYPE, v.SCHEME if is_node else v.CONCEPT)]
    if parent := info.get("parentNode"):
        links.append(Link(PARENT_NODE if is_node else v.IN_SCHEME, iri_safe(parent)))
    notes = [Note(v.DCTERMS + "source", info[field]) for field in ("sourceRef", "sourceUrl") if info.get(field)]
    if (definition := info.get("definition", "")).strip():
        notes.append(Note(v.DEFINITION, definition, p.language(definition, properties.get(p.DEFINITION_LANGUAGE))))
    label = Label(name, p.language(name, properties.get(p.NAME_LANGUAGE)))
    shown = Term(iri, () if name == properties.get(p.PLACEHOLDER) else (label,), tuple(links), tuple(notes))
    rest = unpacked(iri, properties.get(p.STATEMENTS, "")) or Term(iri)
    term = overruled(p.read_properties(iri, properties), shown)
    # A predicate is a term in DataHub, and its own types say whether it is a concept too.
    return (term.without(concept("")) if rest.is_predicate else term).merged(rest)
