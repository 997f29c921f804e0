"""A question that names an article or identifier, or asks about a specification's structure."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from datanexus.answer.question import Question
from datanexus.documents.library import Shelf
from datanexus.documents.reading import intents
from datanexus.documents.reading.cues import cues_in, without_cues
from datanexus.documents.reading.intents import Template
from datanexus.documents.reading.names import Naming, in_full, statutes_named
from datanexus.documents.reading.references import Reference, articles_in, identifiers_in, sections_in
from datanexus.documents.search.words import is_empty, words
from datanexus.documents.structure.identifiers import identifier_key
from datanexus.documents.structure.numbering import parent_act
from datanexus.language.labels import find_labels, longest
from datanexus.ontology import Ontology
from datanexus.ontology.glossary import fold

SPARE_WORDS = 3
"""With more words than this unaccounted for, or twice as many beside a link, a question is about something else."""
DOUBTFUL = 0.5


@dataclass(frozen=True)
class Match:
    template_id: Template
    confidence: float
    references: tuple[Reference, ...] = ()
    frame: str = ""
    """The question with `@` for each reference, and without the statutes' names."""
    among: tuple[str, ...] = ()
    """Statutes named apart from the references: where to look for what is linked."""
    spare: tuple[str, ...] = ()
    """The words that neither a reference nor the template accounts for."""


def read(question: Question, ontology: Ontology, shelf: Shelf) -> Match | None:
    text = " ".join(question.text.replace("\\_", "_").replace("@", " ").split())
    return (
        _of_identifiers(text, shelf)
        or _of_sections(text, shelf)
        or _of_articles(text, question, ontology, shelf)
        or _of_structure(text, ontology, shelf)
    )


def _of_identifiers(text: str, shelf: Shelf) -> Match | None:
    references = tuple(identifiers_in(text, shelf)) or _strangers(text, shelf)
    if not references:
        return None
    frame = _frame(text, references)
    kinds = [shelf.defined[each.key][0] for each in references if each.key in shelf.defined]
    return _match(intents.identifier_template(frame, kinds[0] if kinds else "requirement"), references, frame)


def _strangers(text: str, shelf: Shelf) -> tuple[Reference, ...]:
    """An identifier of no defined series counts where the question calls it a requirement or test, and says no more."""
    if not cues_in(text).keys() & {"requirement", "test", "verify", "trace"}:
        return ()
    strangers = tuple(identifiers_in(text, shelf, strangers=True))
    mentioned = any(shelf.mentioning(each.said) for each in strangers)
    return () if mentioned or _spare(_frame(text, strangers)) else strangers


def _of_sections(text: str, shelf: Shelf) -> Match | None:
    namings = longest(list(in_full(text, shelf, statutes=False)))
    references = tuple(sections_in(text, namings))
    match = _match("DOCUMENT_LOOKUP", references, _frame(text, references, namings)) if references else None
    # Among other words, a bare 4.5 is more likely a quantity.
    return None if match and match.spare and all(each.said == each.section for each in references) else match


def _of_articles(text: str, question: Question, ontology: Ontology, shelf: Shelf) -> Match | None:
    namings = statutes_named(text, ontology, shelf) if re.search(r"\d", text) else []
    if not shelf.statutes or not (references := tuple(articles_in(text, namings))):
        return None
    if (untitled := _without_title(text, references[0], shelf)) != text:
        return _of_articles(untitled, question, ontology, shelf)
    frame = _frame(text, references, namings)
    if not any(each.statutes for each in references):
        if not _are_articles(references, text, frame):
            return None
        earlier = (each.names for said in reversed(question.previous) for each in statutes_named(said, ontology, shelf))
        statutes = next(earlier, ())
        references = tuple(replace(each, statutes=statutes) for each in references)
    own = references[0].statutes or ()
    among = [name for each in namings for name in each.names if fold(name) in shelf.statutes]
    for name in set(own) & set(among):
        among.remove(name)
    template = intents.article_template(frame, any(parent_act(name) != name for name in own))
    names_decree = len(references) == 1 and any(parent_act(name) in own for name in set(among) - {*own})
    if template == "DOCUMENT_LOOKUP" and names_decree and not _spare(frame):
        template = "ARTICLE_IMPLEMENTED_BY"
    match = replace(_match(template, references, frame), among=tuple(among))
    return match if any(fold(name) in shelf.statutes for name in own) else replace(match, confidence=DOUBTFUL)


def _without_title(text: str, reference: Reference, shelf: Shelf) -> str:
    """An article's own title asks for nothing, though it may speak of 준용 or 위임."""
    for article in shelf.keyed(reference.statutes[0], reference.key) if reference.statutes and cues_in(text) else ():
        said = article.title if _spare(article.title) else f"({article.title})"
        if cues_in(said) and said in text:
            return text.replace(said, " ")
    return text


def _are_articles(references: Sequence[Reference], text: str, frame: str) -> bool:
    """With no statute named: 3조 is also three trillion, and 2장 two sheets."""
    marked = any(re.match(r"제|부칙|별[표지]|[Aa§]|.*항", text[each.start : each.end]) for each in references)
    plain = marked or not _spare(frame) or bool(re.search("(?:규정|규칙|법) ?@", frame))
    return plain and not all(each.division for each in references)


def _of_structure(text: str, ontology: Ontology, shelf: Shelf) -> Match | None:
    if not shelf.defined or not cues_in(text).keys() & {"requirement", "test"}:
        return None
    component = _component(text, ontology, shelf)
    references = (component,) if component else ()
    frame = _frame(text, references)
    if _spare(frame):
        return None
    if unlinked := intents.unlinked_template(frame):
        return Match(unlinked, 1.0, references, frame)
    template = intents.identifier_template(frame, "component")
    return Match(template, 1.0, references, frame) if component and template != "DOCUMENT_LOOKUP" else None


def _component(text: str, ontology: Ontology, shelf: Shelf) -> Reference | None:
    """By its abbreviation or what that stands for, or by a glossary synonym of either."""
    spans = [found.span() for found in re.finditer(r"[^\W_가-힣]+(?:-[A-Za-z0-9]+)*|[가-힣]+", text)]
    for start, end in ((first[0], last[1]) for at, first in enumerate(spans) for last in spans[at : at + 6][::-1]):
        said = text[start:end]
        if (key := shelf.components.get(identifier_key(said))) and not is_empty(said):
            return Reference(start, end, key, said)
    for span in longest(find_labels(text, ontology)):
        labels = (identifier_key(label.text) for iri in span.iris for label in ontology.term(iri).labels)
        if key := next(filter(None, map(shelf.components.get, labels)), None):
            return Reference(span.start, span.end, key, text[span.start : span.end])
    return None


def _match(template: Template, references: tuple[Reference, ...], frame: str) -> Match:
    spare = _spare(frame)
    if len(spare) > SPARE_WORDS * (1 if template == "DOCUMENT_LOOKUP" else 2):
        return Match("DOCUMENT_LOOKUP", DOUBTFUL, references, frame, spare=spare)
    return Match(template, 1.0, references, frame, spare=spare)


def _frame(text: str, references: Sequence[Reference], namings: Sequence[Naming] = ()) -> str:
    marks = {(each.start, each.end, "@") for each in references} | {(each.start, each.end, "") for each in namings}
    for start, end, mark in sorted(marks, reverse=True):
        text = text[:start] + mark + text[end:]
    return re.sub(r"@(?:까지| of(?: the)? (?=\W|$| ))", "@", text)


def _spare(frame: str) -> tuple[str, ...]:
    return tuple(word for word in words(without_cues(frame)) if not is_empty(word) and len(word) > 1)
