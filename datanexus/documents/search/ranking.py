"""Ranking passages: BM25, then a closer look at the best, then the graph."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from datanexus.documents.library import Shelf
from datanexus.documents.links import onward
from datanexus.documents.search.index import TextIndex
from datanexus.documents.search.queries import Topic, spelt, token_weights
from datanexus.documents.search.words import is_korean, pairs
from datanexus.ontology.passage import Passage

CANDIDATES = 50
R = dict(
    line=0.5, all=0.3, title=0.2, named=1.0, doc=0.2, link=0.15, aside=0.5, syn=0.8, section=0.8, near=0.0, decree=1.0
)


@dataclass(frozen=True)
class Hit:
    passage: Passage
    score: float
    coverage: float = 1.0
    """How much of what the question speaks of the passage holds, from 0 to 1."""
    provision: str = ""
    """The part of the article that the question names."""


def ranked(topics: Sequence[Topic], shelf: Shelf, favoured: Collection[str], limit: int) -> list[Hit]:
    """`favoured` are the documents that the question points at."""
    index = shelf.edition.index
    weights = token_weights(topics, index)
    if not weights:
        return []
    depth = max(CANDIDATES, limit)
    scores = index.best(weights, shelf.limited_to, depth)
    if favoured:
        scores |= index.best(weights, favoured, depth // 2)
    scores |= {
        id_: score * R["aside"] for id_, score in index.best(weights, shelf.limited_to, limit, asides=True).items()
    }
    passages = shelf.with_ids(scores)
    top = max(scores.values(), default=1.0)
    needs = _needs(topics, index)
    hits = [_weighed(passage, scores[id_] / top, needs, favoured) for id_, passage in passages.items()]
    return _widened(_by_agreement(hits), shelf)


Need = tuple[float, list[tuple[float, list[str]]]]
"""What a topic is worth, and for each way to say it a share and the pieces of text to look for."""


def _needs(topics: Sequence[Topic], index: TextIndex) -> list[Need]:
    needs = []
    for topic in topics:
        sayings = [(1.0, topic.said), *((R["syn"], each) for each in topic.synonyms)]
        rarities = [max(index.rarity(token) for token, _ in spelt(word)) for _, word in sayings]
        worth = topic.weight * (rarities[0] or max(rarities) or index.greatest_rarity * 0.7)
        needs.append(
            (worth, [(share, (is_korean(word) and pairs(word)) or [word.removesuffix("i")]) for share, word in sayings])
        )
    return sorted(needs, key=lambda need: -need[0])[:30]


def _coverage(text: str, needs: Sequence[Need]) -> float:
    held = sum(
        worth * max(share * (sum(piece in text for piece in pieces) / len(pieces)) ** 2 for share, pieces in sayings)
        for worth, sayings in needs
    )
    return held / sum(worth for worth, _ in needs)


def _weighed(passage: Passage, score: float, needs: Sequence[Need], favoured: Collection[str]) -> Hit:
    """Words that meet in one paragraph count for more than the same words spread over a long article."""
    title, text = passage.title.casefold(), passage.text.casefold()
    coverage = _coverage(f"{passage.document.casefold()} {title} {text}", needs)
    present = [
        need for need in needs if any(piece in text or piece in title for _, pieces in need[1] for piece in pieces)
    ]
    closest = max(_coverage(f"{title} {part}", present) for part in _paragraphs(passage)) if present else 0
    closest *= sum(w for w, _ in present) / sum(w for w, _ in needs)
    score *= 1 + R["line"] * closest * 2 + R["all"] * coverage * 2
    score *= 1 + R["title"] * (
        sum(any(p in pieces for _, ss in needs for _, pieces in ss) for p in pairs(title)) / max(len(title) - 1, 1)
    )
    score *= 1 + R["named"] * (passage.document in favoured)
    score *= R["section"] if passage.kind in ("section", "component") else 1
    score *= R["decree"] if passage.document.endswith(("시행령", "시행규칙")) else 1
    return Hit(passage, score, coverage)


def _paragraphs(passage: Passage) -> list[str]:
    if not passage.outline:
        return [passage.text.casefold()]
    paragraphs: dict[str, str] = {}
    for line, place in zip(passage.text.split("\n"), passage.outline, strict=False):
        paragraphs[place.partition(" ")[0]] = paragraphs.get(place.partition(" ")[0], "") + line
    return list(paragraphs.values())


def _by_agreement(hits: Sequence[Hit]) -> list[Hit]:
    """The best hits show which document, and which chapter of it, the question is about."""
    best = sorted(hits, key=lambda hit: -hit.score)[:10]
    votes: Counter[object] = Counter()
    for hit in best:
        share = hit.score**2 / sum(each.score**2 for each in best)
        votes[hit.passage.document] += share
        votes[hit.passage.document, hit.passage.headings] += share
    return [
        Hit(
            hit.passage,
            hit.score
            * (
                1
                + R["doc"] * votes[hit.passage.document]
                + R["near"] * votes[hit.passage.document, hit.passage.headings]
            ),
            hit.coverage,
        )
        for hit in hits
    ]


def _widened(hits: Sequence[Hit], shelf: Shelf) -> list[Hit]:
    """An article that the best hits cite gains part of their score, whichever collection it is in."""
    by_id = {hit.passage.id: hit for hit in hits}
    gains: dict[str, float] = {}
    for hit in sorted(hits, key=lambda hit: -hit.score)[:5]:
        cited = {
            s.reached.id: s.reached
            for s in onward(hit.passage, ("refers_to", "implements"), shelf)
            if s.reached and not s.reached.deleted
        }
        for id_, passage in cited.items():
            by_id.setdefault(id_, Hit(passage, 0.0, 0.0))
            gains[id_] = max(gains.get(id_, 0), R["link"] * hit.score / len(cited) ** 0.5)
    widened = (Hit(hit.passage, hit.score + gains.get(id_, 0), hit.coverage) for id_, hit in by_id.items())
    return sorted(widened, key=lambda hit: (-hit.score, hit.passage.id))
