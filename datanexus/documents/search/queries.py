"""A question as weighted search tokens."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import log, sqrt

from datanexus.documents.search.index import TextIndex
from datanexus.documents.search.words import formal_words, is_empty, is_korean, pairs, stem, whole, words
from datanexus.language.labels import find_labels, longest
from datanexus.ontology import Ontology

MAX_TOKENS = 90
"""A long case description is searched by its most telling tokens."""
ASKED = 1.5
"""The weight of words in the sentences that ask, as against those that tell the story."""
NUMBER = 0.4
SYNONYM = 0.7
WHOLE_WORD = 0.6
_COUNTER = re.compile(r"(?<![가-힣])몇 (?:살|시|번|개|명|일|년|달|주)[이인야예입]\S*")
"""`몇 살이야` only asks."""
_SENTENCE_END = re.compile(r"(?<=[가-힣a-z)][.?!])\s+")


@dataclass(frozen=True)
class Topic:
    """One thing that the question speaks of."""

    said: str
    weight: float
    synonyms: tuple[str, ...] = ()
    """Stems, like `said`."""


def topics_of(text: str, ontology: Ontology, index: TextIndex) -> list[Topic]:
    asked = _asked_words(text)
    counts: Counter[str] = Counter()
    emphasis: dict[str, float] = {}
    synonyms: dict[str, list[str]] = {}
    for word in words(_COUNTER.sub(" ", text)):
        if not is_empty(word):
            said = _stem(word, index)
            counts[said] += 1
            weight = (NUMBER if word[0].isdigit() else 1) * (ASKED if word in asked else 1)
            emphasis[said] = max(emphasis.get(said, 0), weight)
            synonyms.setdefault(said, []).extend(formal_words(word))
    for label, others in _glossary_synonyms(text, ontology):
        first = stem(next(iter(words(label)), label))
        said = next((each for each in counts if each.startswith(first)), first)
        synonyms.setdefault(said, []).extend(stem(word) for word in words(others) if not is_empty(word))
    return [
        Topic(said, emphasis.get(said, 1.0) * (1 + log(counts[said] or 1)), tuple(sorted(set(others) - {said})))
        for said, others in synonyms.items()
    ]


def token_weights(topics: Sequence[Topic], index: TextIndex) -> dict[str, float]:
    """Everyday words are rare in formal documents without being telling, so rarity counts less than in plain BM25."""
    shares: dict[str, float] = {}
    for topic in topics:
        other = SYNONYM * max(topic.weight, 1) / sqrt(len(topic.synonyms) or 1)
        for word, weight in ((topic.said, topic.weight), *((each, other) for each in topic.synonyms)):
            for token, part in spelt(word):
                shares[token] = max(shares.get(token, 0), weight * part)
    rarities = {token: rarity for token in shares if (rarity := index.rarity(token))}
    weights = {
        token: shares[token] * index.topicality(token) ** 0.25 / sqrt(rarity) for token, rarity in rarities.items()
    }
    telling = sorted(weights, key=lambda token: -weights[token] * rarities[token])
    return {token: weights[token] for token in telling[:MAX_TOKENS]}


def spelt(word: str) -> Iterator[tuple[str, float]]:
    """A stem's tokens, each with its share, so that a long compound does not outweigh several words."""
    parts = pairs(word) if is_korean(word) else []
    yield whole(word), WHOLE_WORD if is_korean(word) else 1.0
    yield from ((pair, 1 / sqrt(len(parts))) for pair in parts)


def _asked_words(text: str) -> set[str]:
    sentences = _SENTENCE_END.split(text.strip())
    asking = [each for each in sentences if each.endswith("?")] or sentences[-1:]
    return set(words(" ".join(asking))) if len(sentences) > 2 else set()


def _stem(word: str, index: TextIndex) -> str:
    """The documents decide whether a last syllable is a particle: 영업허가 keeps its 가, and 사용자가 does not."""
    if not is_korean(word):
        return stem(word)
    return word if index.rarity(whole(word)) or (len(word) > 3 and index.rarity(whole(word[-2:]))) else stem(word)


def _glossary_synonyms(text: str, ontology: Ontology) -> Iterator[tuple[str, str]]:
    for span in longest(find_labels(text, ontology)) if len(ontology.glossary) else ():
        labels = (label.text for iri in span.iris for label in ontology.term(iri).labels)
        yield text[span.start : span.end], " ".join(labels)
