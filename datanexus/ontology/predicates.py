"""The predicates that every glossary has."""

from datanexus.ontology import vocabulary as v
from datanexus.ontology.term import Label, Link, Term


def _predicate(iri: str, english: str, korean: str, *synonyms: Label, transitive: bool = False) -> Term:
    kinds = (v.OBJECT_PROPERTY, v.TRANSITIVE) if transitive else (v.OBJECT_PROPERTY,)
    labels = (Label(english, "en"), Label(korean, "ko"), *synonyms)
    return Term(iri, labels, tuple(Link(v.TYPE, kind) for kind in kinds))


BUILT_IN = {
    "IsA": _predicate(v.IS_A, "is a", "상위 개념", Label("is a kind of", "en", "alt"), transitive=True),
    "PartOf": _predicate(v.PART_OF, "part of", "소속", Label("is part of", "en", "alt"), transitive=True),
    "RelatedTo": _predicate(v.RELATED_TO, "related to", "관련", Label("is related to", "en", "alt")),
    "CalculatedFrom": _predicate(
        v.CALCULATED_FROM, "calculated from", "산출 근거", Label("is calculated from", "en", "alt"), transitive=True
    ),
}
