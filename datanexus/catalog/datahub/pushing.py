"""Writes the glossary to DataHub. What DataHub says is pulled in first, so that a push only adds to it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from hashlib import md5

from datanexus.catalog.datahub.aspects import Names, as_aspects
from datanexus.catalog.datahub.listing import SERVER, Listing, known_in
from datanexus.catalog.datahub.pulling import pull
from datanexus.catalog.datahub.terms import ORIGIN, as_term, is_gone, parent_node, unstamped
from datanexus.catalog.spelling import spelled
from datanexus.ontology import vocabulary as v
from datanexus.ontology.glossary import Glossary, reachable
from datanexus.ontology.term import Term, id_of
from datanexus.stores.datahub import Aspects
from datanexus.stores.datahub.server import DataHubServer
from datanexus.workspace.assembly import Assembled, redraft
from datanexus.workspace.overlay import overlay

_PLAIN_ID = re.compile(r"[\w.\-]{1,200}", re.ASCII)


@dataclass(frozen=True)
class PushChange:
    urn: str
    label: str
    is_new: bool
    added: tuple[str, ...]
    removed: tuple[str, ...]
    aspects: Aspects = field(repr=False)
    """What will be written."""
    replaced: Aspects = field(repr=False)
    """What DataHub had when the plan was made."""


def plan_push(server: DataHubServer, state: Assembled, iris: Sequence[str]) -> list[PushChange]:
    """For those terms and the nodes that they stand in. A term that was deleted in DataHub is not brought back."""
    known, language = known_in(state.contents), state.ontology.settings.language
    remote = server.entities([*server.urns("glossaryTerm", "glossaryNode"), *known, *map(_new_urn, iris)])
    present = {urn: aspects for urn, aspects in remote.items() if not is_gone(urn, aspects)}
    pulled, iri_of = pull(Listing(SERVER, present), state)
    glossary = redraft(state, overlay(state.contents, (edit for each in pulled for edit in each.edits)))[0].glossary
    urns = {term.iri: urn for urn, term in known.items()} | {iri_of(urn): urn for urn in present}
    terms = _with_nodes(iris, glossary)
    urns |= {term.iri: _new_urn(term.iri) for term in terms if term.iri not in urns}
    deleted = {urn for urn, aspects in remote.items() if (aspects["status"] or {}).get("removed")}
    deleted |= {urn for urn, term in known.items() if urn not in present and SERVER in term.texts(ORIGIN)}
    names = Names({iri: urn for iri, urn in urns.items() if urn not in deleted}, iri_of)
    changes = (
        _change(term, urn, present.get(urn, {}), names, language) for term in terms if (urn := names.urns.get(term.iri))
    )
    return [each for each in changes if each.aspects]


def _with_nodes(iris: Sequence[str], glossary: Glossary) -> list[Term]:
    def above(iri: str) -> list[str]:
        node = parent_node(term) if (term := glossary.described(iri)) else None
        return [node] if node else []

    nodes = sorted({node for iri in iris for node in reachable(iri, above)})
    return [term for iri in (*nodes, *iris) if (term := glossary.described(iri))]


def _new_urn(iri: str) -> str:
    if iri.startswith(v.NODE) or (iri.startswith(v.TERM) and _PLAIN_ID.fullmatch(id_of(iri))):
        return iri
    return v.TERM + md5(iri.encode(), usedforsecurity=False).hexdigest()


def _change(term: Term, urn: str, remote: Aspects, names: Names, language: str) -> PushChange:
    term = replace(unstamped(term), links=tuple(link for link in term.links if not link.target.startswith(v.BLANK)))
    theirs = as_term(urn, remote, names.iri)
    added, removed = term.without(theirs), theirs.without(term)
    aspects = {} if remote and added.is_empty and removed.is_empty else as_aspects(term, urn, remote, names, language)
    changed = {name: value for name, value in aspects.items() if value != remote.get(name)}
    if remote and changed:
        removed = theirs.without(as_term(urn, remote | changed, names.iri))
    return PushChange(urn, term.label(language), not remote, spelled(added), spelled(removed), changed, remote)
