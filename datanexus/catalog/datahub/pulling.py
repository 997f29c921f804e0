"""The edits that bring the glossary to what a listing says."""

from collections.abc import Iterator
from dataclasses import dataclass

from datanexus.catalog.datahub.listing import Listing, known_in
from datanexus.catalog.datahub.matching import match_terms
from datanexus.catalog.datahub.terms import ORIGIN, RELATIONS, VERSION, IriOf, as_term, info_of, is_gone, stamped
from datanexus.ontology import vocabulary as v
from datanexus.ontology.edits import AmendTerm, Edit, PutTerm
from datanexus.ontology.term import Term
from datanexus.workspace.assembly import Assembled
from datanexus.workspace.merging import DATAHUB


@dataclass(frozen=True)
class Pulled:
    """What has become of one term or node."""

    urn: str
    old: Term | None
    new: Term | None

    @property
    def edits(self) -> tuple[Edit, ...]:
        return tuple(self._edits())

    def _edits(self) -> Iterator[Edit]:
        old, new = self.old, self.new
        if old and not (new and new.iri == old.iri):
            yield PutTerm(DATAHUB, old.iri, None)
        elif old and new and (cut := [x for x in old.without(new).links if x.predicate in RELATIONS.values()]):
            # A local file may state the same link, and the term would then stay where it was moved from.
            yield AmendTerm(old.iri, remove=Term(old.iri, links=tuple(cut)))
        if new:
            yield PutTerm(DATAHUB, new.iri, new)


def pull(listing: Listing, state: Assembled) -> tuple[list[Pulled], IriOf]:
    known, entities = known_in(state.contents), listing.glossary
    iri_of = match_terms(entities, known, state.ontology.glossary)
    pulled = []
    for urn, aspects in sorted(entities.items()):
        old = known.get(urn)
        if is_gone(urn, aspects):
            pulled += [Pulled(urn, old, None)] if old else []
        elif old or info_of(urn, aspects):
            new = stamped(as_term(urn, aspects, iri_of, old), urn, listing.origin)
            if not old or any(old.texts(each) != new.texts(each) for each in (VERSION, ORIGIN)):
                pulled.append(Pulled(urn, old, new))
    return _successions_joined(pulled), iri_of


def _successions_joined(pulled: list[Pulled]) -> list[Pulled]:
    """Moving a term in a YAML file changes its URN. Its removal and its successor's arrival are one change."""
    arrived = {each.new.iri for each in pulled if each.new and not each.old}
    left = {each.old.iri: each for each in pulled if each.old and not each.new and each.old.iri in arrived}
    replaced = {each.urn for each in left.values()}
    return [
        Pulled(each.urn, left[each.new.iri].old, each.new) if each.new and each.new.iri in left else each
        for each in pulled
        if each.urn not in replaced
    ]


def counted(pulled: list[Pulled]) -> dict[str, int]:
    terms = [each for each in pulled if each.urn.startswith(v.TERM)]
    added, removed = sum(not each.old for each in terms), sum(not each.new for each in terms)
    return {"added": added, "changed": len(terms) - added - removed, "removed": removed}
