"""The relations along which trouble spreads, told by their labels.

A walk goes one way along its links, so all of these are drawn from cause to effect, however their facts are stored.
"""

import re
from collections.abc import Mapping

from datanexus.ontology import Ontology
from datanexus.ontology.signature import signatures
from datanexus.ontology.term import Term

_SPREADS = re.compile(
    "영향|타격|유발|초래|야기|파급|공급|납품|지연|일으|의존"
    "|impact|affect|influenc|caus|trigger|suppl[yi]|feed|leads? ?to|delay|disrupt|deliver|depend|rel(y|ies) ?on",
    re.IGNORECASE,
)
_RECEIVES = re.compile(
    r"받|의존|(처|업체|사|자|된다|되다)$|(by|from|supplier)$|^(depend|rel[yi])|is ?dependent", re.IGNORECASE
)


def influences(ontology: Ontology) -> Mapping[str, bool]:
    """For each such predicate under which facts are stored, whether it reads from effect to cause."""
    known = ontology.derived(signatures)
    found = {}
    for iri, term in ontology.glossary.predicates.items():
        if not known[iri].turned and not known[iri].datatype and (names := _spreading_names(term)):
            found[iri] = any(_RECEIVES.search(name) for name in names)
    return found


def turned_round(ontology: Ontology) -> frozenset[str]:
    return frozenset(iri for iri, receives in ontology.derived(influences).items() if receives)


def _spreading_names(term: Term) -> list[str]:
    names = [label.text for label in term.labels if label.kind == "pref"] or [term.id]
    return [name for name in names if _SPREADS.search(name)]
