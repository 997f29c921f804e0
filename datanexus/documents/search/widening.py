"""What a model adds to a search: the question in the documents' terms, and passages of like meaning."""

import json
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from datanexus.answer.question import Question
from datanexus.documents.library import Shelf
from datanexus.documents.search.ranking import CANDIDATES, Focus, Hit, best_first, coverage_of, distinct
from datanexus.stores.model import Meter, Model, system, user

FUSION_OFFSET = 5
"""In reciprocal rank fusion, how little the first places stand out."""
LEAST_WEIGHT = 0.25
"""Of a search by words, beside one by meaning. Its coverage is added, so words lead only where they fit."""
_RESTATING = """\
Restate the user's question as search keywords, in the formal terms and the language that the listed documents use.
Reply with at most twelve keywords and nothing else. Do not answer the question."""


def restated(question: Question, model: Model, shelf: Shelf, meter: Meter) -> str:
    question.progress("model", model.settings.name)
    names = list(shelf.documents)[:40]
    return model.chat(
        [system(_RESTATING), user(json.dumps({"documents": names, "question": question.text}, ensure_ascii=False))],
        meter,
    )[:500]


def with_similar(hits: Sequence[Hit], text: str, focus: Focus, shelf: Shelf, meter: Meter) -> list[Hit]:
    from datanexus.documents.search.embeddings import Embeddings

    scores = shelf.stores.shared(Embeddings).nearest(text, shelf, meter, 3 * CANDIDATES)
    # Similarities lie closer together than BM25's scores, so the focus counts for less.
    similar = [Hit(each, scores[id_] * focus.weight(each) ** 0.5, 0.0) for id_, each in shelf.with_ids(scores).items()]
    return fused(hits, best_first(similar)[:CANDIDATES], LEAST_WEIGHT + coverage_of(hits))


def fused(first: Sequence[Hit], second: Sequence[Hit], weight_of_first: float = 1.0) -> list[Hit]:
    hits: dict[str, Hit] = {}
    scores: dict[str, float] = defaultdict(float)
    for ranking, weight in ((first, weight_of_first), (second, 1.0)):
        for rank, hit in enumerate(distinct(ranking)):
            held = hits.setdefault(hit.identity, hit)
            hits[hit.identity] = replace(held, coverage=max(held.coverage, hit.coverage))
            scores[hit.identity] += weight / (FUSION_OFFSET + rank)
    return sorted((replace(hit, score=scores[key]) for key, hit in hits.items()), key=lambda hit: -hit.score)
