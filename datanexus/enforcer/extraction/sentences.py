"""Triples from definition sentences that use the glossary's labels."""

import re
import tomllib
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from datanexus.language.labels import find_labels, longest
from datanexus.ontology import Ontology
from datanexus.ontology.triple import Triple

TERM, PREDICATE = "\ue000", "\ue001"
"""Stand in for labels while a sentence is matched."""
MAX_SENTENCE_CHARACTERS = 400
_BETWEEN_SENTENCES = re.compile(r"(?<=[.!?])\s+|\n")
_DECORATION = re.compile(r"^[\s>*•·\-①-⑳]*|[\s.]*$|[*`\"'“”‘’\ue000\ue001]")
_SLOTS = {"S": TERM, "O": TERM, "P": PREDICATE, "OS": f"{TERM}(?:(?:,|·|와|과|및|,?and){TERM})*"}


def sentences(text: str) -> list[str]:
    found = (sentence.strip() for sentence in _BETWEEN_SENTENCES.split(text))
    return [sentence for sentence in found if 0 < len(sentence) <= MAX_SENTENCE_CHARACTERS]


def undecorated(sentence: str) -> str:
    return _DECORATION.sub("", sentence)


def from_sentences(text: str, ontology: Ontology) -> Iterator[Triple]:
    for sentence in sentences(text):
        plain = undecorated(sentence)
        for with_predicates in (False, True):
            shape, names, verbs = _shape(plain, ontology, with_predicates)
            if predicate := next((name for name, pattern in _patterns() if pattern.fullmatch(shape)), None):
                verb = verbs[0] if verbs else predicate
                yield from (Triple(names[0], verb, name, evidence=sentence) for name in names[1:])
                break


def _shape(sentence: str, ontology: Ontology, with_predicates: bool) -> tuple[str, list[str], list[str]]:
    """The sentence with a mark in place of each label; then its terms' names, and its predicates'."""
    predicates = ontology.glossary.predicates
    spans = [span for span in find_labels(sentence, ontology) if with_predicates or span.iris[0] not in predicates]
    shape, position = "", 0
    named: dict[str, list[str]] = {TERM: [], PREDICATE: []}
    for span in longest(spans):
        mark = PREDICATE if span.iris[0] in predicates else TERM
        shape, position = shape + sentence[position : span.start] + mark, span.end
        named[mark].append(span.iris[0] if len(span.iris) == 1 else sentence[span.start : span.end])
    return "".join((shape + sentence[position:]).lower().split()), named[TERM], named[PREDICATE]


@cache
def _patterns() -> list[tuple[str, re.Pattern[str]]]:
    table = tomllib.loads(Path(__file__).with_name("definitions.toml").read_text("utf-8"))
    return [
        (predicate, re.compile(re.sub("OS|[SOP]", lambda slot: _SLOTS[slot[0]], pattern.replace(" ", ""))))
        for predicate, patterns in table.items()
        for pattern in patterns
    ]
