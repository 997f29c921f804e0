"""Glossary terms in passages."""

from itertools import islice

from datanexus.documents.library import Shelf
from datanexus.documents.search.words import is_korean, pairs, stem, whole, words
from datanexus.language.labels import find_labels, longest
from datanexus.ontology import Ontology
from datanexus.ontology.passage import Passage
from datanexus.ontology.term import Term


def terms_in(text: str, ontology: Ontology) -> tuple[str, ...]:
    """IRIs. A label counts only where it starts a word: 매출 is not mentioned by 순매출."""
    if not len(ontology.glossary):
        return ()
    spans = (span for span in find_labels(text, ontology) if not text[span.start - 1 : span.start].isalnum())
    return tuple(dict.fromkeys(iri for span in longest(list(spans)) if span.end - span.start > 1 for iri in span.iris))


def mentioning(term: Term, ontology: Ontology, shelf: Shelf, limit: int) -> list[Passage]:
    """By the glossary as it is now, best first."""
    scores: dict[str, float] = {}
    for label in term.labels:
        every = [
            token for word in words(label.text) for token in (is_korean(word) and pairs(word)) or [whole(stem(word))]
        ]
        scores |= shelf.index.holding(every, 3 * limit) if every else {}
    candidates = sorted(shelf.with_ids(scores).values(), key=lambda each: -scores[each.id])
    return list(
        islice((each for each in candidates if term.iri in terms_in(f"{each.title}\n{each.text}", ontology)), limit)
    )
