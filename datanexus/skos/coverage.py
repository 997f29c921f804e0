"""How much of what a glossary says about its terms maps to SKOS."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

from datanexus.ontology import vocabulary as v
from datanexus.ontology.glossary import Glossary

_STANDARD = (v.SKOS, v.SKOS_XL, v.RDF, v.RDFS, v.OWL, v.DCTERMS, "http://purl.org/dc/elements/1.1/")
"""SKOS, and the vocabularies to which SKOS leaves types, deprecation and provenance."""
_WORD = re.compile(r"[^\W\d_]{2}")


@dataclass(frozen=True)
class Coverage:
    statements: int
    unmapped: Mapping[str, int]
    """How many statements use each predicate that has no meaning in SKOS, most used first."""

    @property
    def share(self) -> float:
        return 1 - sum(self.unmapped.values()) / self.statements if self.statements else 1.0


def coverage(glossary: Glossary) -> Coverage:
    """Content is labels, links and wording; numbers, dates and DataNexus's bookkeeping are not.

    A predicate of the glossary's own maps too, as a named kind of relation.
    """
    used = Counter(link.predicate for term in glossary for link in term.links)
    used.update(note.predicate for term in glossary for note in term.notes if _WORD.search(note.text))
    content = {predicate: count for predicate, count in used.most_common() if not predicate.startswith(v.NEXUS)}
    unmapped = {predicate: count for predicate, count in content.items() if not _maps(predicate, glossary)}
    return Coverage(sum(content.values()) + sum(len(term.labels) for term in glossary), unmapped)


def _maps(predicate: str, glossary: Glossary) -> bool:
    declared = glossary.described(predicate)
    parents = declared.targets(v.RDFS + "subPropertyOf") if declared else ()
    return predicate in glossary.predicates or any(each.startswith(_STANDARD) for each in (predicate, *parents))
