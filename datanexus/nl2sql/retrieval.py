"""Ranks the tables for a question: by the words and terms that they, and the tables joined to them, account for."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, permutations
from typing import NamedTuple

import Stemmer

from datanexus.compiler.formulas import dependencies
from datanexus.language.text import plain
from datanexus.nl2sql.hints import Hints
from datanexus.ontology import Ontology, depends_on
from datanexus.ontology.paths import JoinPaths
from datanexus.stores.warehouse.tables import BoundTables

OWN_NAME = 1.0
COLUMN_NAME = 0.4
PER_JOIN = 0.6
"""How much of a clue carries over to a table one join away."""
JOINS = 3
FAINT = 0.15
"""A clue weaker than this carries no further."""
LEADING = 4

Clue = Mapping[str, float]
"""How strongly one word, term or value points at each entity."""

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[^\W\d_A-Za-z]+")


class _Name(NamedTuple):
    entity: str
    words: frozenset[str]
    strength: float


def ranked_entities(text: str, hints: Sequence[Hints], ontology: Ontology) -> list[str]:
    """Best first. The tables on the way between the leading ones follow those at once."""
    understood = (clue for each in hints for clue in _understood(each, ontology))
    ranked = _ranked([*_worded(text, ontology.derived(_labels)), *understood], ontology)
    joins = ontology.derived(JoinPaths)
    between = (
        link.parent for pair in permutations(ranked[:LEADING], 2) for way in joins.between(*pair) for link in way
    )
    return list(dict.fromkeys([*ranked[:LEADING], *between, *ranked]))


def ranked_tables(text: str, ontology: Ontology) -> list[str]:
    """By the database's own names alone."""
    return _ranked(_worded(text, ontology.derived(_stored_names)), ontology)


def stems(text: str) -> set[str]:
    return set(Stemmer.Stemmer("english").stemWords([plain(word) for word in _WORD.findall(text) if len(word) > 1]))


def homes(term: str, ontology: Ontology) -> list[str]:
    """The entities that a term is computed from."""
    bindings = ontology.bindings
    return list(filter(None, map(bindings.home, (term, *dependencies(bindings, term)))))


def _ranked(clues: Iterable[Clue], ontology: Ontology) -> list[str]:
    neighbours, scores = ontology.derived(_neighbours), defaultdict[str, float](float)
    for clue in clues:
        # What counts is how many tables the clue fits about as well as it fits the best.
        rivals = sum(strength**2 for strength in clue.values()) / max(clue.values()) ** 2
        for name, strength in _spread(clue, neighbours).items():
            scores[name] += strength * math.log(1 + len(neighbours) / rivals)
    return sorted(scores, key=lambda name: (-round(scores[name], 6), name))


def _worded(text: str, names: Mapping[str, Sequence[_Name]]) -> Iterator[Clue]:
    """A word points less at a name of which the rest goes unsaid: "order" means `orders`, not `order_audit_log`."""
    said = stems(text)
    for word in said & names.keys():
        clue: dict[str, float] = {}
        for entity, words, strength in names[word]:
            clue[entity] = max(clue.get(entity, 0), strength * len(words & said) / len(words))
        yield clue


def _understood(hints: Hints, ontology: Ontology) -> Iterable[Clue]:
    bindings = ontology.bindings
    senses: dict[str, dict[str, float]] = defaultdict(dict)
    for term in hints.terms:
        for home in homes(term, ontology):
            kind = bindings.kinds[term]
            senses[kind if kind == "attribute" else term][home] = COLUMN_NAME if kind == "attribute" else OWN_NAME
    for value in (*hints.values, *hints.near_values):
        senses[value.text][bindings.entity_of[value.attribute]] = OWN_NAME
    return senses.values()


def _spread(clue: Clue, neighbours: Mapping[str, set[str]]) -> dict[str, float]:
    reached = frontier = dict(clue)
    for _ in range(JOINS):
        passed = ((strength * PER_JOIN, name) for name, strength in frontier.items() if strength * PER_JOIN >= FAINT)
        stepped = sorted((strength, other) for strength, name in passed for other in neighbours[name])
        frontier = {name: strength for strength, name in stepped if strength > reached.get(name, 0)}
        reached = reached | frontier
    return reached


@depends_on("labels", "bindings")
def _labels(ontology: Ontology) -> dict[str, list[_Name]]:
    def labels(term: str) -> list[str]:
        return [label.text for label in ontology.term(term).labels] or [term]

    entities = ontology.bindings.entities.items()
    return _index((name, labels(name), chain(*map(labels, entity.attributes))) for name, entity in entities)


@depends_on("bindings")
def _stored_names(ontology: Ontology) -> dict[str, list[_Name]]:
    tables = ontology.derived(BoundTables).of.items()
    return _index((name, [table.name], (each.name for each in table.columns.values())) for name, table in tables)


def _index(named: Iterable[tuple[str, Iterable[str], Iterable[str]]]) -> dict[str, list[_Name]]:
    """Takes each entity with its own names and its columns'. A column's may repeat the table's, which adds nothing."""
    by_word: dict[str, list[_Name]] = defaultdict(list)
    for entity, names, columns in named:
        own = {frozenset(stems(each)) for each in names}
        held = {frozenset(stems(each).difference(*own)) for each in columns}
        for strength, spellings in ((OWN_NAME, own), (COLUMN_NAME, held)):
            for words in spellings:
                for word in words:
                    by_word[word].append(_Name(entity, words, strength))
    return dict(by_word)


@depends_on("bindings")
def _neighbours(ontology: Ontology) -> dict[str, set[str]]:
    bindings = ontology.bindings
    return {
        name: {each.parent for each in bindings.parents[name]} | {each.child for each in bindings.children[name]}
        for name in bindings.entities
    }
