"""Decides which term of the glossary each of DataHub's terms is."""

from collections import Counter
from collections.abc import Mapping

from datanexus.catalog.datahub.properties import ORIGINAL_IRI
from datanexus.catalog.datahub.terms import URN, IriOf, info_of, is_gone, name_of
from datanexus.ontology import vocabulary as v
from datanexus.ontology.glossary import Glossary, fold
from datanexus.ontology.term import Term, iri_safe
from datanexus.skos.writing import is_iri
from datanexus.stores.datahub import Entities


def match_terms(entities: Entities, known: Mapping[str, Term], glossary: Glossary) -> IriOf:
    """`known` holds the terms synced before, by URN. No two of DataHub's terms become the same one."""
    present = {urn: each for urn, each in entities.items() if urn.startswith(v.TERM) and not is_gone(urn, each)}
    iris = {urn: term.iri for urn, term in known.items() if urn not in entities or urn in present}
    taken = set(iris.values())

    def claim(urn: str, iri: str | None) -> None:
        if iri and iri not in taken:
            taken.discard(iris.get(urn, ""))
            taken.add(iri)
            iris[urn] = iri

    declared = _declared(glossary)
    for urn, aspects in present.items():
        original = (info_of(urn, aspects).get("customProperties") or {}).get(ORIGINAL_IRI, "")
        claim(urn, declared.get(urn) or (original if is_iri(original) and original not in present else None))
    for urn in present.keys() - iris.keys():
        claim(urn, urn if urn in glossary.terms else None)
    names = {urn: fold(name_of(urn, aspects)) for urn, aspects in present.items() if urn not in iris}
    uses = Counter(names.values())
    for urn, name in names.items():
        free = [term.iri for term in glossary.preferring(name) if term.iri not in taken]
        claim(urn, free[0] if len(free) == 1 and uses[name] == 1 else None)
    return lambda urn: iris.get(urn) or iri_safe(urn)


def _declared(glossary: Glossary) -> dict[str, str]:
    """Matches that the glossary states itself, with skos:exactMatch or from an export."""
    exported = {urn: term.iri for term in glossary for urn in term.texts(URN)}
    return exported | {urn: term.iri for term in glossary for urn in term.targets(v.EXACT_MATCH)}
