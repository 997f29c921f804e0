"""What the glossary demands of each predicate's triples."""

from collections.abc import Mapping
from dataclasses import dataclass

from datanexus.ontology import Ontology
from datanexus.ontology import vocabulary as v
from datanexus.ontology.predicates import BUILT_IN
from datanexus.ontology.term import Term

SYMMETRIC = v.OWL + "SymmetricProperty"
INVERSE_FUNCTIONAL = v.OWL + "InverseFunctionalProperty"
ANYTHING = (v.OWL + "Thing", v.RDFS + "Resource", v.CONCEPT)


@dataclass(frozen=True)
class Signature:
    iri: str
    """Of a predicate and its inverse, the one under which facts are stored. The rest is said of that one."""
    turned: bool
    domain: tuple[str, ...]
    range: tuple[str, ...]
    datatype: str | None
    one_object: bool
    one_subject: bool
    acyclic: bool


def signatures(ontology: Ontology) -> Mapping[str, Signature]:
    predicates = ontology.glossary.predicates
    pairs = [(term.iri, other) for term in predicates.values() for other in term.targets(v.INVERSE_OF)]
    inverses = {a: predicates[b] for pair in pairs for a, b in (pair, pair[::-1]) if a != b and b in predicates}
    return {iri: _signature(term, inverses.get(iri, Term(""))) for iri, term in predicates.items()}


def _signature(term: Term, inverse: Term) -> Signature:
    forward, backward = sorted((term, inverse), key=_precedence)
    ranges = forward.targets(v.RANGE) + backward.targets(v.DOMAIN)
    datatype = next((each for each in ranges if each.startswith(v.XSD)), None)
    takes_literal = datatype or forward.is_a(v.DATATYPE_PROPERTY) or v.RDFS + "Literal" in ranges
    return Signature(
        forward.iri,
        turned=forward is not term,
        domain=_classes(forward.targets(v.DOMAIN) + backward.targets(v.RANGE)),
        range=() if takes_literal else _classes(ranges),
        datatype=(datatype or v.XSD + "string") if takes_literal else None,
        one_object=forward.is_a(v.FUNCTIONAL) or backward.is_a(INVERSE_FUNCTIONAL),
        one_subject=backward.is_a(v.FUNCTIONAL) or forward.is_a(INVERSE_FUNCTIONAL),
        acyclic=(forward.is_a(v.TRANSITIVE) or backward.is_a(v.TRANSITIVE)) and not forward.is_a(SYMMETRIC),
    )


def _precedence(term: Term) -> tuple[bool, bool, bool, str]:
    """A built-in predicate comes first, then the one that the other was declared the inverse of."""
    built_in = any(term.iri == each.iri for each in BUILT_IN.values())
    return not term.iri, not built_in, bool(term.targets(v.INVERSE_OF)), term.iri


def _classes(iris: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(iri for iri in iris if iri not in ANYTHING and not iri.startswith("_:")))
