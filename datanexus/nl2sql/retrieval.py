"""Ranks the tables for a question: by the words and terms that they, and the tables joined to them, account for."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, permutations

import Stemmer

from datanexus.compiler.formulas import dependencies
from datanexus.language.text import plain
from datanexus.ontology import Ontology, depends_on
from datanexus.ontology.paths import JoinPaths
from datanexus.reader.hints import Hints
from datanexus.stores.warehouse.tables import BoundTables

OWN_NAME = 1.0
COLUMN_NAME = 0.7
PER_JOIN = 0.65
"""How much of a clue carries over to a table one join away."""
JOINS = 3
LEADING = 4

Clue = Mapping[str, float]
"""How strongly one word, term or value points at each entity."""

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[^\W\d_A-Za-z]+")


def ranked_entities(text: str, hints: Sequence[Hints], ontology: Ontology) -> list[str]:
    """Best first. The tables on the way between the leading ones follow those at once."""
    words = filter(None, map(ontology.derived(_by_label).get, stems(text)))
    ranked = _ranked([*words, *(clue for each in hints for clue in _clues(each, ontology))], ontology)
    joins = ontology.derived(JoinPaths)
    pairs = permutations(ranked[:LEADING], 2)
    between = (link.parent for pair in pairs for path in joins.between(*pair) for link in path)
    return list(dict.fromkeys([*ranked[:LEADING], *between, *ranked]))


def ranked_tables(text: str, ontology: Ontology) -> list[str]:
    """By the database's own names alone."""
    return _ranked(filter(None, map(ontology.derived(_by_name).get, stems(text))), ontology)


def _ranked(clues: Iterable[Clue], ontology: Ontology) -> list[str]:
    neighbours, scores = ontology.derived(_neighbours), defaultdict[str, float](float)
    for clue in clues:
        rarity = math.log(1 + len(neighbours) / len(clue))
        for name, strength in _spread(clue, neighbours).items():
            scores[name] += rarity * strength
    return sorted(scores, key=lambda name: (-round(scores[name], 6), name))


@depends_on("labels", "bindings")
def _by_label(ontology: Ontology) -> dict[str, Clue]:
    def labels(term: str) -> list[str]:
        return [label.text for label in ontology.term(term).labels] or [term]

    entities = ontology.bindings.entities.items()
    return _index((name, labels(name), chain(*map(labels, entity.attributes))) for name, entity in entities)


@depends_on("bindings")
def _by_name(ontology: Ontology) -> dict[str, Clue]:
    tables = ontology.derived(BoundTables).of.items()
    return _index((name, [table.name], (each.name for each in table.columns.values())) for name, table in tables)


def _index(named: Iterable[tuple[str, Iterable[str], Iterable[str]]]) -> dict[str, Clue]:
    """Takes each entity with its own names and its columns'."""
    by_word: dict[str, dict[str, float]] = defaultdict(dict)
    for entity, names, columns in named:
        for word in stems(" ".join(columns)):
            by_word[word][entity] = COLUMN_NAME
        for words in map(stems, names):
            for word in words:
                by_word[word][entity] = max(by_word[word].get(entity, 0), OWN_NAME)
    return dict(by_word)


@depends_on("bindings")
def _neighbours(ontology: Ontology) -> dict[str, set[str]]:
    bindings = ontology.bindings
    return {
        name: {each.parent for each in bindings.parents[name]} | {each.child for each in bindings.children[name]}
        for name in bindings.entities
    }


def stems(text: str) -> set[str]:
    return set(Stemmer.Stemmer("english").stemWords([plain(word) for word in _WORD.findall(text) if len(word) > 1]))


def _clues(hints: Hints, ontology: Ontology) -> Iterable[Clue]:
    bindings = ontology.bindings
    senses: dict[str, dict[str, float]] = defaultdict(dict)
    for term in hints.terms:
        for home in homes(term, ontology):
            senses[bindings.kinds[term] if term in bindings.attributes else term][home] = OWN_NAME
    for value in (*hints.values, *hints.near_values):
        senses[value.text][bindings.entity_of[value.attribute]] = OWN_NAME
    return senses.values()


def homes(term: str, ontology: Ontology) -> list[str]:
    """The entities that a term is computed from."""
    bindings = ontology.bindings
    return list(filter(None, map(bindings.home, (term, *dependencies(bindings, term)))))


def _spread(clue: Clue, neighbours: Mapping[str, set[str]]) -> dict[str, float]:
    reached = frontier = dict(clue)
    for _ in range(JOINS):
        stepped = sorted(
            (strength * PER_JOIN, other) for name, strength in frontier.items() for other in neighbours[name]
        )
        frontier = {name: strength for strength, name in stepped if strength > reached.get(name, 0)}
        reached = reached | frontier
    return reached
