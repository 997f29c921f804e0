"""Which links a pattern follows, and the words by which a question names them."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from datanexus.errors import InputError
from datanexus.language.phrases import Phrases
from datanexus.language.text import is_hangul, key
from datanexus.messages import Language, say
from datanexus.ontology import Ontology
from datanexus.ontology import vocabulary as v
from datanexus.ontology.glossary import fold
from datanexus.ontology.predicates import BUILT_IN
from datanexus.ontology.signature import signatures
from datanexus.ontology.term import Term, id_of
from datanexus.stores.graph.elements import JOINS, STRUCTURAL, USES
from datanexus.stores.graph.influence import influences, turned_round

_AUXILIARY = re.compile(r"^(?:is|are|has|have) (?:an? )?(?=\w)", re.IGNORECASE)
_PLACE = re.compile(r"(?<=ed) (?:in|at)$")
_FINAL_N, _FINAL_L = "\u11ab", "\u11af"


class Relation(NamedTuple):
    iris: tuple[str, ...]
    direction: int = 1
    """-1 if it reads against the stored links, as an inverse does; 0 for either way."""


def relation_of(names: Iterable[str], ontology: Ontology) -> Relation:
    """Each name is a predicate's id, IRI or label, or one of `any`, `own` and `influence`. No name means `any`.

    A `~` before a name turns it round.
    """
    known = ontology.derived(_by_name)
    names = list(names) or ["any"]
    if unknown := [name for name in names if fold(name.removeprefix("~")) not in known]:
        raise InputError("cypher.unknown_relation", found=unknown, known=list(relation_ids(ontology)))
    listed = ((known[fold(name.removeprefix("~"))], -1 if name.startswith("~") else 1) for name in names)
    each = [Relation(one.iris, one.direction * turn) for one, turn in listed]
    if len({one.direction for one in each} - {0}) > 1:
        raise InputError("cypher.opposed_relations", found=names)
    direction = next((one.direction for one in each if one.direction), 0)
    return Relation(tuple(dict.fromkeys(iri for one in each for iri in one.iris)), direction)


def relation_ids(ontology: Ontology) -> dict[str, Term]:
    built_in = {term.iri: name for name, term in BUILT_IN.items()}
    return {built_in.get(iri, term.id): term for iri, term in ontology.glossary.predicates.items()}


def relation_label(iri: str, ontology: Ontology, language: Language) -> str:
    if iri in (USES, JOINS):
        return say(f"templates.link_{id_of(iri).lower()}", language)
    return (ontology.glossary.predicates.get(iri) or ontology.term(iri)).label(language)


def link_label(iri: str, ontology: Ontology, language: Language) -> str:
    return relation_label(drawn_as(iri, ontology) or iri, ontology, language)


def drawn_as(iri: str, ontology: Ontology) -> str | None:
    """The predicate that reads along a link as the graph holds it. None if it is turned round and has no inverse."""
    if iri not in ontology.derived(turned_round):
        return iri
    return next((other for other, each in ontology.derived(signatures).items() if each.iri == iri != other), None)


def relation_phrases(ontology: Ontology) -> Phrases[frozenset[Relation]]:
    """The glossary's own predicates. The built-in ones have templates of their own."""
    index: dict[str, set[Relation]] = defaultdict(set)
    for term in _own(ontology):
        for label in term.labels:
            for form in _forms(label.text):
                index[key(form)].add(_relation(term, ontology))
    return Phrases({spelt: frozenset(relations) for spelt, relations in index.items()})


def _own(ontology: Ontology) -> list[Term]:
    built_in = {term.iri for term in BUILT_IN.values()}
    return [term for iri, term in ontology.glossary.predicates.items() if iri not in built_in]


def _relation(term: Term, ontology: Ontology) -> Relation:
    signature = ontology.derived(signatures)[term.iri]
    symmetric = term.iri == v.RELATED_TO or term.is_a(v.OWL + "SymmetricProperty")
    backwards = signature.turned != (signature.iri in ontology.derived(turned_round))
    return Relation((signature.iri,), 0 if symmetric else -1 if backwards else 1)


def _by_name(ontology: Ontology) -> Mapping[str, Relation]:
    named = {fold(id_of(iri)): Relation((iri,)) for iri in (USES, JOINS, *STRUCTURAL)}
    predicates = relation_ids(ontology)
    named |= {fold(each.text): _relation(term, ontology) for term in predicates.values() for each in term.labels}
    named |= {fold(each): _relation(term, ontology) for name, term in predicates.items() for each in (name, term.iri)}
    stored = [term for term in _own(ontology) if not ontology.derived(signatures)[term.iri].turned]
    return named | {
        "any": Relation((*(term.iri for term in (*BUILT_IN.values(), *stored)), USES, JOINS)),
        "own": Relation(tuple(term.iri for term in stored)),
        "influence": Relation(tuple(ontology.derived(influences))),
    }


def _forms(label: str) -> Iterator[str]:
    """The stems that endings attach to: 공급한다 gives 공급, 공급하, 공급한 and 공급해."""
    bare = _AUXILIARY.sub("", label)
    yield from (label, bare, _PLACE.sub("", bare))
    if not label or not is_hangul(label[-1]):
        return
    stem = re.sub("는?다$", "", label) or label
    stem = unicodedata.normalize("NFC", unicodedata.normalize("NFD", stem).removesuffix(_FINAL_N * (stem != label)))
    yield from (unicodedata.normalize("NFC", stem + final) for final in ("", _FINAL_N, _FINAL_L))
    if stem == label or stem.endswith("하"):
        yield from (stem.removesuffix("하") + ending for ending in ("", "하", "한", "해", "했", "합니까", "중인"))
