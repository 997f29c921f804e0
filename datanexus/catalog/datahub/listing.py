"""Reads DataHub's glossary from its server or from a file."""

import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from datanexus.catalog.datahub.terms import ORIGIN, info_of, is_gone, name_of, parent_node, urn_of
from datanexus.errors import InputError, NotFoundError, ServiceError
from datanexus.ontology import vocabulary as v
from datanexus.ontology.glossary import fold, reachable
from datanexus.ontology.term import Term, iri_safe
from datanexus.stores.datahub import ASPECTS, Entities, entity_type, require_sdk
from datanexus.stores.datahub.changes import changes_in, latest
from datanexus.stores.datahub.server import DataHubServer
from datanexus.workspace.contents import Contents
from datanexus.workspace.json_lines import json_values
from datanexus.workspace.merging import DATAHUB
from datanexus.workspace.yaml_file import read_yaml

SERVER = "server"
Known = Mapping[str, Term]
"""The terms and nodes synced before, by URN."""


@dataclass(frozen=True)
class Listing:
    """Says nothing of the entities that it leaves out: a deletion stands in it as one."""

    origin: str
    entities: Entities

    @property
    def glossary(self) -> Entities:
        return {urn: each for urn, each in self.entities.items() if urn.startswith((v.TERM, v.NODE))}


def known_in(contents: Contents) -> Known:
    return {urn_of(term): term for term in contents.sources.get(DATAHUB, {}).values()}


def server_listing(server: DataHubServer, known: Known) -> Listing:
    """A term that the search index leaves out is looked up by itself, and is gone only if that says so."""
    listed = server.urns("glossaryTerm", "glossaryNode")
    expected = _from(SERVER, known)
    entities = server.entities([*listed, *expected])
    if expected and all(is_gone(urn, entities[urn]) for urn in listed):
        raise ServiceError("datahub.suddenly_empty")
    # Listed, yet with no content: the two stores disagree, which proves no deletion.
    unsure = {urn for urn in listed if not any(entities[urn].values())}
    return Listing(SERVER, {urn: aspects for urn, aspects in entities.items() if urn not in unsure})


def file_listing(path: Path, root: Path, known: Known, *, auto_id: bool = False) -> Listing:
    """A YAML file is a whole glossary, so a term that it once had and now lacks is gone. JSON is a list of changes."""
    require_sdk()
    origin = Path(os.path.relpath(path.resolve(), root)).as_posix()
    if path.suffix.lower() in (".yml", ".yaml"):
        from datanexus.stores.datahub.business_glossary import BusinessGlossary, entities_in

        entities = entities_in(read_yaml(path).parsed(BusinessGlossary), auto_id=auto_id)
        gone = {urn: dict.fromkeys(ASPECTS[entity_type(urn)]) for urn in _from(origin, known)}
    else:
        entities, gone = latest(changes_in(json_values(path))), {}
    if not entities:
        raise InputError("datahub.empty_file", file=path)
    return Listing(origin, gone | entities)


def within(listing: Listing, node: str | None, known: Known) -> Listing:
    """Only that node and what is under it, or was until now."""
    if node is None:
        return listing
    earlier = {term.iri: parent_node(term) for term in known.values()}
    given = {iri_safe(urn): info_of(urn, each) for urn, each in listing.glossary.items()}
    parents = earlier | {iri: iri_safe(info.get("parentNode") or "") for iri, info in given.items() if info}
    root = _node_iri(node, listing, known)

    def under(iri: str, parent: Callable[[str], str | None]) -> bool:
        return root in (iri, *reachable(iri, lambda each: filter(None, [parent(each)])))

    def kept(urn: str) -> bool:
        return under(iri_safe(urn), parents.get) or (urn in known and under(known[urn].iri, earlier.get))

    outside = {urn for urn in listing.glossary if not kept(urn)}
    return replace(listing, entities={urn: each for urn, each in listing.entities.items() if urn not in outside})


def _node_iri(node: str, listing: Listing, known: Known) -> str:
    names = {urn: term.label("") for urn, term in known.items() if urn.startswith(v.NODE)}
    names |= {urn: name_of(urn, x) for urn, x in listing.glossary.items() if urn.startswith(v.NODE) and info_of(urn, x)}
    found = [urn for urn in (node, v.NODE + node) if urn in names]
    found = found or [urn for urn, name in names.items() if fold(name) == fold(node)]
    if len(found) != 1:
        raise NotFoundError("datahub.ambiguous_node" if found else "datahub.unknown_node", node=node, urns=found)
    return iri_safe(found[0])


def _from(origin: str, known: Known) -> list[str]:
    return [urn for urn, term in known.items() if origin in term.texts(ORIGIN)]
