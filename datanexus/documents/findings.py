"""Searching for a question, and how far to trust what was found."""

import json
import re
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Literal

from datanexus.answer import Citation
from datanexus.answer.question import Question
from datanexus.documents.exact import resolve
from datanexus.documents.library import Shelf
from datanexus.documents.quoting import Quote
from datanexus.documents.reading.intents import wanted_kind
from datanexus.documents.reading.matches import read
from datanexus.documents.reading.names import statutes_named
from datanexus.documents.search.queries import topics_of
from datanexus.documents.search.ranking import CANDIDATES, Focus, Hit, ranked
from datanexus.documents.search.words import is_empty, stem, stems, word_list, words
from datanexus.errors import ServiceError
from datanexus.language.labels import find_labels, longest
from datanexus.language.spelling import nearest
from datanexus.messages import Message
from datanexus.ontology import Ontology
from datanexus.ontology.glossary import fold
from datanexus.stores.model import Meter, Model, system, user

STRONG_COVERAGE = 0.7
LEAST_COVERAGE = 0.2
FUSION_OFFSET = 20
"""In reciprocal rank fusion, how little the first places stand out."""
_RESTATING = """\
Restate the user's question as search keywords, in the formal terms and the language that the listed documents use.
Reply with at most twelve keywords and nothing else. Do not answer the question."""


@dataclass(frozen=True)
class Findings:
    hits: tuple[Hit, ...] = ()
    citations: tuple[Citation, ...] = ()
    coverage: float = 0.0
    strength: Literal["strong", "weak", "none"] = "none"
    about_documents: bool = False
    notes: tuple[str, ...] = ()
    keywords: tuple[str, ...] = ()
    """What to try instead, when nothing was found."""
    meter: Meter | None = field(default=None, compare=False)

    @property
    def answers(self) -> bool:
        """Whether the hits may stand as the answer to a question that no other route took."""
        return self.strength == "strong" or (self.about_documents and self.coverage >= LEAST_COVERAGE)

    def to_json(self) -> dict[str, object]:
        return {"citations": [asdict(each) for each in self.citations], "strength": self.strength, "notes": self.notes}


def search(question: Question, ontology: Ontology, shelf: Shelf, limit: int, restate: bool) -> Findings:
    match = read(question, ontology, shelf)
    exact, faults = resolve(match, shelf) if match else ([], [])
    notes = [fault.message for fault in faults]
    meter = Meter.of(question, "documents")
    text, favoured = _pointed(question.text, ontology, shelf)
    focus = Focus(favoured, wanted_kind(text) if shelf.defined else None)
    only_names = match and match.references and not match.spare
    hits = [] if only_names else _hits(text, focus, ontology, shelf, limit)
    coverage = 1.0 if exact else max((hit.coverage for hit in hits[:3]), default=0.0)
    if (model := shelf.stores.model) and not only_names:
        try:
            if restate or model.settings.embedding:
                question.progress("model", model.settings.name)
            if restate:
                restated = _hits(_restated(question, model, shelf, meter), focus, ontology, shelf, limit)
                hits = _fused(hits, restated)
            hits = _fused(hits, _similar(text, shelf, meter)) if model.settings.embedding else hits
        except ServiceError as error:
            notes.append(Message("documents.without_model", {"cause": error.message}))
    chosen = _chosen(exact, hits, limit)
    strong = exact or (coverage >= STRONG_COVERAGE)
    strength: Literal["strong", "weak", "none"] = "strong" if strong else "weak" if chosen else "none"
    about = bool(match or favoured) or _worded_as_about_documents(question.text)
    citations = tuple(Quote(hit.passage, hit.provision).citation for hit in chosen)
    keywords = () if chosen or faults else _keywords(text, shelf)
    notes += [Message("documents.weak")] if strength == "weak" else []
    notes += [Message("documents.try_keywords", {"keywords": keywords})] if keywords else []
    said = tuple(note.text(question.language) for note in notes)
    return Findings(tuple(chosen), citations, coverage, strength, about, said, keywords, meter)


def _pointed(text: str, ontology: Ontology, shelf: Shelf) -> tuple[str, set[str]]:
    """The question without the statutes' names, and the documents that it points at by name or by collection."""
    favoured: set[str] = set()
    for naming in reversed(statutes_named(text, ontology, shelf)):
        if held := {shelf.statutes[fold(name)].name for name in naming.names if fold(name) in shelf.statutes}:
            favoured |= held
            rest = re.sub(r"^상(?![가-힣])", "", text[naming.end :])
            if not all(map(is_empty, words(f"{text[: naming.start]} {rest}"))):
                text = f"{text[: naming.start]} {rest}"
    said = f" {stems(text)} "
    for phrase, documents in shelf.pointers.items():
        if f" {phrase} " in said:
            favoured |= documents
    return text, favoured


def _hits(text: str, focus: Focus, ontology: Ontology, shelf: Shelf, limit: int) -> list[Hit]:
    """With no hits, tries again with the glossary's broader, narrower and related terms."""
    index = shelf.index
    if hits := ranked(topics_of(text, ontology, index), shelf, focus, limit):
        return hits
    terms = [ontology.term(iri) for span in longest(find_labels(text, ontology)) for iri in span.iris]
    kin = (
        iri
        for term in terms
        for iri in (*(link.target for link in term.links), *ontology.glossary.narrower(term.iri)[:20])
    )
    labels = " ".join(label.text for iri in kin for label in ontology.term(iri).labels)
    return [
        replace(hit, coverage=min(hit.coverage, LEAST_COVERAGE))
        for hit in ranked(topics_of(labels, ontology, index), shelf, focus, limit)
    ]


def _restated(question: Question, model: Model, shelf: Shelf, meter: Meter) -> str:
    names = list(shelf.documents)[:40]
    return model.chat(
        [system(_RESTATING), user(json.dumps({"documents": names, "question": question.text}, ensure_ascii=False))],
        meter,
    )[:500]


def _similar(text: str, shelf: Shelf, meter: Meter) -> list[Hit]:
    from datanexus.documents.search.embeddings import Embeddings

    ids = shelf.stores.shared(Embeddings).nearest(text, shelf, meter, CANDIDATES)
    passages = shelf.with_ids(ids)
    return [Hit(passages[each], 0.0, 0.0) for each in ids if each in passages]


def _fused(*rankings: Sequence[Hit]) -> list[Hit]:
    fused: dict[str, Hit] = {}
    for rank, hit in (each for ranking in rankings for each in enumerate(ranking)):
        first = fused.get(hit.passage.id, replace(hit, score=0.0))
        fused[hit.passage.id] = replace(first, score=first.score + 1 / (FUSION_OFFSET + rank))
    return sorted(fused.values(), key=lambda hit: -hit.score)


def _chosen(exact: Sequence[Quote], hits: Sequence[Hit], limit: int) -> list[Hit]:
    """Exact references first, and an identifier once however many documents restate it."""
    top = hits[0].score if hits else 1.0
    chosen = [Hit(each.passage, top, 1.0, each.provision) for each in exact]
    seen = {hit.passage.name for hit in chosen}
    for hit in hits:
        if hit.passage.name not in seen:
            chosen.append(hit)
            seen.add(hit.passage.name if hit.passage.key else "")
    return chosen[:limit]


def _worded_as_about_documents(text: str) -> bool:
    said, squeezed = set(map(stem, words(text))), fold(text)
    return any(stem(cue) in said if cue.isascii() else cue in squeezed for cue in word_list("about_documents"))


def _keywords(text: str, shelf: Shelf) -> tuple[str, ...]:
    """Words of the documents' titles that are a slip from the question's, or else the commonest of them."""
    known = shelf.title_words
    near = [each for word in words(text) if not is_empty(word) for each in nearest(word, known)]
    return tuple(dict.fromkeys(near or known))[:5]
