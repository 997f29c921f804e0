"""A question as weighted search tokens."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import log

from datanexus.documents.search.index import TextIndex
from datanexus.documents.search.words import is_empty, is_korean, pairs, plainer_words, stem, whole, words
from datanexus.language.labels import find_labels, longest
from datanexus.ontology import Ontology

MAX_TOKENS = 90
"""A long case description is searched by its most telling tokens."""
P = dict(whole=0.6, syn=0.7, last=1.5, num=0.4, norm=0.5, verb=0.5)
_SENTENCE_END = re.compile(r"(?<=[가-힣a-z)][.?!])\s+")
_NATIVE_VERB = re.compile(r"(?:[다요까죠고데며서면게니]|[았었였겠렸했]\w+|[으려]는|던)$")


@dataclass(frozen=True)
class Topic:
    """One thing that the question speaks of."""

    said: str
    weight: float
    synonyms: tuple[str, ...] = ()
    """Stems, like `said`."""


def topics_of(text: str, ontology: Ontology, index: TextIndex) -> list[Topic]:
    sentences = _SENTENCE_END.split(text.strip())
    asked = set(words(sentences[-1])) if len(sentences) > 2 else set()
    counts: Counter[str] = Counter()
    emphasis: dict[str, float] = {}
    for word in words(text):
        if not is_empty(word):
            said = _stem(word, index)
            counts[said] += 1
            emphasis[said] = max(emphasis.get(said, 0), _emphasis(word, said) * (P["last"] if word in asked else 1))
    synonyms: dict[str, list[str]] = {said: [] for said in counts}
    for expression, others in (*plainer_words(text), *_glossary_synonyms(text, ontology)):
        first = next(iter(words(expression)), expression)
        said = next((each for each in counts if each.startswith(stem(first))), first)
        synonyms.setdefault(said, []).extend(stem(word) for word in words(others) if not is_empty(word))
    return [
        Topic(
            said,
            emphasis.get(said, 1.0) * (1 + log(counts[said] or 1)),
            tuple(dict.fromkeys(o for o in others if o != said)),
        )
        for said, others in synonyms.items()
    ]


def token_weights(topics: Sequence[Topic], index: TextIndex) -> dict[str, float]:
    weights: dict[str, float] = {}
    for topic in topics:
        share = P["syn"] * max(topic.weight, 1) / max(len(topic.synonyms), 1) ** 0.5
        for word, weight in ((topic.said, topic.weight), *((each, share) for each in topic.synonyms)):
            for token, part in spelt(word):
                weights[token] = max(weights.get(token, 0), weight * part)
    telling = {token: weight * index.rarity(token) for token, weight in weights.items()}
    return {
        token: weights[token] for token in sorted(filter(telling.get, telling), key=lambda t: -telling[t])[:MAX_TOKENS]
    }


def spelt(word: str) -> Iterator[tuple[str, float]]:
    """A stem's tokens, each with its share, so that a long compound does not outweigh several words."""
    parts = pairs(word) if is_korean(word) else []
    yield whole(word), P["whole"] if is_korean(word) else 1.0
    yield from ((pair, len(parts) ** -P["norm"]) for pair in parts)


def _stem(word: str, index: TextIndex) -> str:
    """The documents decide whether a last syllable is a particle: 건축허가 keeps its 가, and 근로자가 does not."""
    if not is_korean(word):
        return stem(word)
    return word if index.rarity(whole(word)) or (len(word) > 3 and index.rarity(whole(word[-2:]))) else stem(word)


def _emphasis(word: str, said: str) -> float:
    if word[0].isdigit():
        return P["num"]
    return P["verb"] if said == word and len(word) > 2 and _NATIVE_VERB.search(word) else 1.0


def _glossary_synonyms(text: str, ontology: Ontology) -> Iterator[tuple[str, str]]:
    for span in longest(find_labels(text, ontology)) if len(ontology.glossary) else ():
        yield (
            text[span.start : span.end],
            " ".join(label.text for iri in span.iris for label in ontology.term(iri).labels),
        )
