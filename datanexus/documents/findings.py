"""Searching for a question, and how far to trust what was found."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field, replace
from math import inf
from typing import Literal

from datanexus.answer import Citation
from datanexus.answer.question import Question
from datanexus.documents.exact import resolve
from datanexus.documents.library import Shelf
from datanexus.documents.quoting import Quote
from datanexus.documents.reading.cues import without_cues
from datanexus.documents.reading.intents import wanted_kind
from datanexus.documents.reading.matches import read
from datanexus.documents.reading.names import statutes_named
from datanexus.documents.search.queries import topics_of
from datanexus.documents.search.ranking import Focus, Hit, coverage_of, distinct, ranked
from datanexus.documents.search.widening import fused, restated, with_similar
from datanexus.documents.search.words import is_empty, stem, stems, word_list, words
from datanexus.errors import ServiceError
from datanexus.language.labels import find_labels, longest
from datanexus.language.spelling import nearest
from datanexus.messages import Message, say
from datanexus.ontology import Ontology
from datanexus.ontology.glossary import fold
from datanexus.settings import Settings
from datanexus.stores.model import Meter

STRONG_COVERAGE = 0.7
FAIR_COVERAGE = 0.25
LEAST_COVERAGE = 0.2
STORY_CHARACTERS = 100
_PERIOD = re.compile(r"(?<!\d)(?:(?:19|20)\d\d(?![\d원명개])|\d\d?월)|\bQ[1-4]\b")
_CODE = re.compile(r"\b[A-Za-z]+[-_][\w.-]*\d\b", re.ASCII)


@dataclass(frozen=True)
class Findings:
    hits: tuple[Hit, ...] = ()
    coverage: float = 0.0
    about_documents: bool = False
    needed: float = STRONG_COVERAGE
    """The coverage at which the hits are an answer, to a question so worded."""
    notes: tuple[str, ...] = ()
    meter: Meter | None = field(default=None, compare=False)
    asks_what_holds: bool = False
    """It asks what may or must be done, as "can I see" does not."""
    frame: str = ""
    """The question with `@` for each statute that it names, if it names one."""

    @property
    def citations(self) -> tuple[Citation, ...]:
        return tuple(Quote(hit.passage, hit.provision).citation for hit in self.hits)

    @property
    def strength(self) -> Literal["strong", "weak", "none"]:
        return "none" if not self.hits else "strong" if self.coverage >= STRONG_COVERAGE else "weak"

    @property
    def answers(self) -> bool:
        """Whether the hits may stand as the answer to a question that no other route took."""
        return self.coverage >= self.needed

    def to_json(self) -> dict[str, object]:
        return {"citations": [asdict(each) for each in self.citations], "strength": self.strength, "notes": self.notes}


def search(question: Question, ontology: Ontology, shelf: Shelf, limit: int, restate: bool) -> Findings:
    match = read(question, ontology, shelf)
    if not match and (code := _lone_code(question.text)):
        return _by_code(code, question, shelf, limit)
    exact, faults = resolve(match, shelf) if match else ([], [])
    notes = [fault.message for fault in faults]
    meter = Meter.of(question, "documents")
    frame, favoured = _pointed(question.text, ontology, shelf)
    text, frame = frame.replace("@", ""), frame if "@" in frame else ""
    focus = Focus(favoured, wanted_kind(text) if shelf.defined else None)
    only_names = match and match.references and not match.spare
    hits = [] if only_names else _hits(text, focus, ontology, shelf, limit)
    coverage = 1.0 if exact else coverage_of(hits)
    if (model := shelf.stores.model) and restate and not only_names:
        with _noting_failure(notes):
            hits = fused(hits, _hits(restated(question, model, shelf, meter), focus, ontology, shelf, limit))
        if model.settings.embedding:
            with _noting_failure(notes):
                hits = with_similar(hits, text, focus, shelf, meter)
    chosen = _chosen(exact, hits, limit)
    if not chosen and not faults and (keywords := _keywords(text, shelf)):
        notes.append(Message("documents.try_keywords", {"keywords": keywords}))
    elif chosen and coverage < STRONG_COVERAGE:
        notes.append(Message("documents.weak"))
    about = bool(match or favoured) or _worded_as("about_documents", question.text)
    said = tuple(dict.fromkeys(note.text(question.language) for note in notes))
    needed = LEAST_COVERAGE if about else _needed(question.text, shelf.stores.settings)
    titled = bool(chosen) and _holds_title(text, chosen[0].passage.title, ontology)
    like_rules = about or (needed < inf and (titled or _worded_as("about_rules", question.text)))
    what_holds = like_rules and not _worded_as("about_showing", question.text)
    return Findings(tuple(chosen), coverage, about, needed, said, meter, what_holds, frame)


def _holds_title(text: str, title: str, ontology: Ontology) -> bool:
    """The whole of a title that is more than one word, and no term's name."""
    return " " in stems(title) and f" {stems(title)} " in f" {stems(text)} " and not ontology.glossary.labelled(title)


def _pointed(text: str, ontology: Ontology, shelf: Shelf) -> tuple[str, set[str]]:
    """The question with `@` for the statutes' names, and the documents that it points at by name or by collection."""
    text, favoured = text.replace("@", " "), set[str]()
    for naming in reversed(statutes_named(text, ontology, shelf)):
        if held := {shelf.statutes[fold(name)].name for name in naming.names if fold(name) in shelf.statutes}:
            favoured |= held
            rest = re.sub(r"^상(?![가-힣])", "", text[naming.end :])
            if not all(map(is_empty, words(f"{text[: naming.start]} {rest}"))):
                text = f"{text[: naming.start]} @{rest}"
    said = f" {stems(text)} "
    for phrase, documents in shelf.pointers.items():
        if f" {phrase} " in said:
            favoured |= documents
    return text, favoured


def _lone_code(text: str) -> str:
    """A code that is all the question asks for. As words, it would find whatever holds its letters and its number."""
    said = _CODE.search(text)
    return said[0] if said and all(map(is_empty, words(without_cues(text.replace(said[0], " "))))) else ""


def _by_code(code: str, question: Question, shelf: Shelf, limit: int) -> Findings:
    hits = tuple(Hit(each, 1.0) for each in shelf.mentioning(code)[:limit])
    absent = say("documents.no_identifier", question.language, identifier=code, hint="")
    return Findings(hits, 1.0) if hits else Findings(notes=(absent,))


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


@contextmanager
def _noting_failure(notes: list[Message]) -> Iterator[None]:
    try:
        yield
    except ServiceError as error:
        notes.append(Message("documents.without_model", {"cause": error.message}))


def _chosen(exact: Sequence[Quote], hits: Sequence[Hit], limit: int) -> list[Hit]:
    """Exact references first."""
    named = [Hit(each.passage, hits[0].score if hits else 1.0, 1.0, each.provision) for each in exact]
    seen = {hit.identity for hit in named}
    return [*named, *(hit for hit in distinct(hits) if hit.identity not in seen)][:limit]


def _needed(text: str, settings: Settings) -> float:
    like_rules = _worded_as("about_rules", text)
    figures = {form for word in words(text) for form in (word, stem(word))}.intersection(word_list("about_figures"))
    if like_rules and len(text) > STORY_CHARACTERS:
        needed = LEAST_COVERAGE
    elif figures or _PERIOD.search(text):
        return STRONG_COVERAGE if like_rules and figures == {"many"} and not _PERIOD.search(text) else inf
    else:
        needed = FAIR_COVERAGE if like_rules else STRONG_COVERAGE
    # A model may find what the words did not, and with no database nothing else could answer.
    return 0.0 if like_rules and settings.model and not settings.database else needed


def _worded_as(cues: str, text: str) -> bool:
    said, squeezed = set(map(stem, words(text))), fold(text)
    return any(stem(cue) in said if cue.isascii() else cue in squeezed for cue in word_list(cues))


def _keywords(text: str, shelf: Shelf) -> tuple[str, ...]:
    """Words of the documents' titles that are a slip from the question's, or else the commonest of them."""
    known = shelf.title_words
    said = [word for word in dict.fromkeys(words(text)) if not is_empty(word)]
    near = [each for word in said[:5] for each in nearest(word, known)]
    return tuple(dict.fromkeys(near or known))[:5]
