"""The statutes that a question names: in full, by a short name, or not among the documents at all."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from datanexus.documents.library import Shelf
from datanexus.documents.structure.numbering import parent_act
from datanexus.language.labels import find_labels, longest
from datanexus.ontology import Ontology
from datanexus.ontology.glossary import fold

RANK = re.compile(r"[」』\"'”]? ?(?:의 )?(시행 ?령|시행 ?규칙|시행 ?세칙)")
_WORD_START = re.compile(r"(?<![^\W\d])[^\W\d]")
_LIKE_A_NAME = re.compile(
    r"(?:[가-힣]+ )?[가-힣]*?[가-힣] ?(?:법률|법|(?<!시행)규칙|규정|조례|정관|약관|지침)(?![가-힣]*법)"
)
_NO_NAME = re.compile(r"(?:같은|동|이|본|그|해당|다른|타|모|방|불|위|적|시행|관련|관한|하위|상위) ?(?:법률?|규칙|규정)")
_ENGLISH_NAME = re.compile(r"(?<=\bthe )(?:[A-Z][\w'-]* (?:(?:and|of|on) )?){1,8}(?:Act|Code|Decree|Law)\b")
MAX_NAME_CHARACTERS = 120


@dataclass(frozen=True)
class Naming:
    start: int
    end: int
    names: tuple[str, ...]
    """The full names that fit, or the name as said. The shelf may hold none of them."""


def statutes_named(text: str, ontology: Ontology, shelf: Shelf) -> list[Naming]:
    if not shelf.statutes:
        return []
    starts = [found.start() for found in _WORD_START.finditer(text)]
    certain = [
        *(each for start in starts for each in _in_full(text, start, shelf)),
        *_from_glossary(text, ontology, shelf),
    ]
    spans = {(each.start, each.end) for each in certain}
    guessed = [
        each for start in starts for each in _shortened(text, start, shelf) if (each.start, each.end) not in spans
    ]
    english = (Naming(*found.span(), (found[0],)) for found in _ENGLISH_NAME.finditer(text))
    guessed += [each for each in english if not any(each.start < end and start < each.end for start, end in spans)]
    ordered = sorted(certain + guessed, key=lambda each: (each.start, -each.end))
    return longest([_with_rank(each, text) for each in ordered])


def _in_full(text: str, start: int, shelf: Shelf) -> Iterator[Naming]:
    if not (fitting := shelf.statutes_by_initial.get(fold(text[start])[:1])):
        return
    folded = ""
    for end, letter in enumerate(text[start : start + MAX_NAME_CHARACTERS], start + 1):
        folded += fold(letter)
        if not letter.isspace() and folded in fitting:
            yield Naming(start, end, (fitting[folded],))
        if len(folded) == 2 and not any(name.startswith(folded) for name in fitting):
            return


def _from_glossary(text: str, ontology: Ontology, shelf: Shelf) -> Iterator[Naming]:
    for span in find_labels(text, ontology) if len(ontology.glossary) else ():
        labels = (fold(label.text) for iri in span.iris for label in ontology.term(iri).labels)
        names = {shelf.statutes[label].name for label in labels if label in shelf.statutes}
        if names and not text[span.start - 1 : span.start].isalpha():
            yield Naming(span.start, span.end, tuple(sorted(names)))


def _shortened(text: str, start: int, shelf: Shelf) -> Iterator[Naming]:
    word_end = text.find(" ", start) % (len(text) + 1)
    for found in filter(None, (_LIKE_A_NAME.match(text, start, end) for end in (word_end, start + 40))):
        said = fold(found[0])
        if _NO_NAME.fullmatch(found[0]):
            continue
        cited = said in shelf.cited_statutes
        fitting = () if cited else _abbreviated_by(said, shelf)
        if fitting or cited or " " not in found[0]:
            yield Naming(start, found.end(), fitting or (found[0],))


def _abbreviated_by(short: str, shelf: Shelf) -> tuple[str, ...]:
    """An abbreviation keeps a name's syllables in order: from the first on, or else a run of them."""
    if len(short) < 3:
        return ()
    in_order = re.compile(short[0] + "".join(f"[^{letter}]*{letter}" for letter in short[1:]))
    acts = {parent_act(each.name) for each in shelf.statutes.values()}
    run = short.removesuffix("법")
    fitting = [act for act in acts if in_order.match(fold(act))] or [
        act for act in acts if len(run) > 3 and run in fold(act)
    ]
    return tuple(sorted(fitting))


def _with_rank(naming: Naming, text: str) -> Naming:
    rank = RANK.match(text, naming.end)
    if not rank:
        return naming
    return replace(naming, end=rank.end(), names=tuple(ranked(name, rank[1]) for name in naming.names))


def ranked(name: str, rank: str) -> str:
    return f"{parent_act(name)} {fold(rank)}"
