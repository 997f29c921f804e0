"""Ranking passages: BM25, then a closer look at the best, then the graph."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from datanexus.documents.library import Shelf
from datanexus.documents.links import CITING, onward
from datanexus.documents.search.coverage import Needs
from datanexus.documents.search.queries import Topic, token_weights
from datanexus.ontology.glossary import fold
from datanexus.ontology.passage import Passage, PassageKind

CANDIDATES = 50
KIND_WEIGHTS: dict[PassageKind, float] = {
    "supplement": 0.4,
    "pending": 0.4,
    "section": 0.7,
    "component": 0.7,
    "requirement": 1.2,
}
IN_FOCUS = 2.0
AGREEING_DOCUMENT = 0.5
AGREEING_CHAPTER = 0.2
CITED = 0.25
VOTERS, LEADERS = 10, 3


@dataclass(frozen=True)
class Hit:
    passage: Passage
    score: float
    coverage: float = 1.0
    """How much of what the question speaks of the passage holds, from 0 to 1."""
    provision: str = ""
    """The part of the article that the question names."""

    @property
    def identity(self) -> str:
        """An identifier is one hit, however many documents restate it."""
        return self.passage.name if self.passage.key else self.passage.id


@dataclass(frozen=True)
class Focus:
    """What the question points at."""

    documents: Collection[str] = ()
    kind: PassageKind | None = None

    def weight(self, passage: Passage) -> float:
        by_kind = IN_FOCUS if passage.kind == self.kind else KIND_WEIGHTS.get(passage.kind, 1)
        return by_kind * (IN_FOCUS if passage.document in self.documents else 1)


def ranked(topics: Sequence[Topic], shelf: Shelf, focus: Focus, limit: int) -> list[Hit]:
    index = shelf.index
    if not (weights := token_weights(topics, index)):
        return []
    depth = max(CANDIDATES, limit)
    scores = index.best(weights, depth) | index.best(weights, limit, "aside")
    if focus.documents:
        scores |= index.within(focus.documents).best(weights, depth // 2)
    if focus.kind:
        scores |= index.best(weights, depth // 2, focus.kind)
    needs = Needs(topics, index)
    hits = [_weighed(passage, scores[id_], needs, focus) for id_, passage in shelf.with_ids(scores).items()]
    hits = _by_citation(_by_agreement(best_first(hits)), shelf)
    return hits if len(hits) >= limit else _with_cited(hits, shelf)


def coverage_of(hits: Sequence[Hit]) -> float:
    return max((hit.coverage for hit in hits[:LEADERS]), default=0.0)


def distinct(hits: Sequence[Hit]) -> list[Hit]:
    chosen: dict[str, Hit] = {}
    for hit in hits:
        chosen.setdefault(hit.identity, hit)
    return list(chosen.values())


def _weighed(passage: Passage, score: float, needs: Needs, focus: Focus) -> Hit:
    """Words that meet in one paragraph count for more than the same words spread over a long article."""
    titled, held = needs.pieces_in(passage.title.casefold()), needs.pieces_in(passage.text.casefold())
    coverage = needs.met_by(titled | held | needs.pieces_in(passage.document.casefold()))
    closest = max(needs.met_by(titled | needs.pieces_in(part, held)) for part in _paragraphs(passage))
    score *= 1 + closest + 1.5 * coverage
    score *= 1 + 0.2 * min(len(titled) / max(len(passage.title) - 1, 1), 1)
    # BM25 is too fond of one-line articles.
    score *= ((len(passage.text) + 100) / 400) ** 0.1 if passage.kind == "article" else 1
    return Hit(passage, score * focus.weight(passage), coverage)


def _paragraphs(passage: Passage) -> list[str]:
    lines = zip(passage.outline, passage.text.casefold().split("\n"), strict=False)
    grouped = groupby(lines, lambda each: each[0].partition(" ")[0])
    return [" ".join(line for _, line in group) for _, group in grouped] or [passage.text.casefold()]


def _by_agreement(hits: Sequence[Hit]) -> list[Hit]:
    """The best hits show which document, and which chapter of it, the question is about."""
    total = sum(hit.score**2 for hit in hits[:VOTERS])
    votes: dict[object, float] = defaultdict(float)
    for hit in hits[:VOTERS]:
        votes[hit.passage.document] += AGREEING_DOCUMENT * hit.score**2 / total
        votes[_chapter(hit)] += AGREEING_CHAPTER * hit.score**2 / total
    gains = (1 + votes[hit.passage.document] + votes[_chapter(hit)] for hit in hits)
    return best_first([replace(hit, score=hit.score * gain) for hit, gain in zip(hits, gains, strict=True)])


def _chapter(hit: Hit) -> tuple[str, ...]:
    return hit.passage.document, *hit.passage.headings


def _by_citation(hits: Sequence[Hit], shelf: Shelf) -> list[Hit]:
    """An article gains when one of the best hits cites it, and the more so the less else that one cites."""
    articles = [(fold(hit.passage.document), hit.passage) for hit in hits if hit.passage.kind == "article"]
    gains: dict[str, float] = {}
    for leader in (hit.passage for hit in hits[:LEADERS] if hit.passage.kind == "article"):
        links = [link for _, link in shelf.links_from(leader)]
        for statute, article in articles:
            if any(link.statute == statute and link.first <= article.key <= link.last for link in links):
                gains[article.id] = max(gains.get(article.id, 0), CITED / len(links) ** 0.25)
    return best_first([replace(hit, score=hit.score * (1 + gains.get(hit.passage.id, 0))) for hit in hits])


def _with_cited(hits: Sequence[Hit], shelf: Shelf) -> list[Hit]:
    """Few hits are followed by what the best of them cite, whichever collection that is in."""
    widened = {hit.passage.id: hit for hit in hits}
    for hit in hits[:LEADERS]:
        for step in onward(hit.passage, CITING, shelf):
            if step.reached and not step.reached.deleted:
                widened.setdefault(step.reached.id, Hit(step.reached, CITED * hits[-1].score, 0.0))
    return list(widened.values())


def best_first(hits: Sequence[Hit]) -> list[Hit]:
    return sorted(hits, key=lambda hit: (-hit.score, hit.passage.id))
