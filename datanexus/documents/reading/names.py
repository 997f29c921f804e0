"""The statutes that a question names: in full, by a short name, or not among the documents at all."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace

from datanexus.documents.library import Shelf
from datanexus.documents.structure.numbering import parent_act
from datanexus.language.labels import find_labels, longest
from datanexus.ontology import Ontology
from datanexus.ontology.glossary import fold

RANK = re.compile(r"[」』\"'”]? ?(?:의 )?(시행 ?령|시행 ?규칙|시행 ?세칙)")
_WORD_START = re.compile(r"(?<![^\W\d])[^\W\d]")
_KINDS = "법률|법|(?<!시행)규칙|규정|내규|조례|정관|약관|지침|요령|강령|고시|협약|계약서"
_NAME_END = re.compile(rf"(?:{_KINDS})(?![가-힣](?<![상중의에은는이가을를과와으로도만제시부별]))(?![가-힣]*법)")
_CLAUSE = re.compile(r"(?:[가-힣ㆍ·]+ ){0,8}[가-힣ㆍ·]+$")
_NO_NAME = re.compile(r"(?:같은|동|이|본|그|해당|다른|타|모|방|불|위|적|시행|관련|관한|하위|상위)?(?:법률?|규칙|규정)")
_CLIPPED = re.compile(r"(?<![가-힣])[가-힣]{2,3}(?= ?제? ?\d+ ?조)")
"""Lawyers leave the 법 off a short name: 형소 312조."""
_ANOTHER = re.compile(r"(?<![가-힣])(?:구|舊|옛|개정 ?전|일본|독일|프랑스|미국|영국|중국|대만|스위스|북한) ?[「『]?$")
"""Before a name, it makes that a former or a foreign statute."""
_ARTICLE_NEXT = re.compile(r"[」』]? ?(?:제 ?)?\d+ ?조")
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
    certain = [*in_full(text, shelf, statutes=True), *_from_glossary(text, ontology, shelf)]
    ends = {each.end for each in certain}
    spans = {(each.start, each.end) for each in certain}
    guessed = [each for each in _shortened(text, ends, shelf) if (each.start, each.end) not in spans]
    english = (Naming(*found.span(), (found[0],)) for found in _ENGLISH_NAME.finditer(text))
    others = [*english, *_clipped(text, shelf)]
    guessed += [each for each in others if not any(each.start < end and start < each.end for start, end in spans)]
    ordered = sorted(certain + guessed, key=lambda each: (each.start, -each.end))
    return longest([_qualified(_with_rank(each, text), text) for each in ordered])


def in_full(text: str, shelf: Shelf, statutes: bool) -> Iterator[Naming]:
    """The statutes, or else the other documents, that are named by a name of their own."""
    for start in map(re.Match.start, _WORD_START.finditer(text)):
        fitting, folded = shelf.by_initial.get(fold(text[start])[:1], {}), ""
        for end, letter in enumerate(text[start : start + MAX_NAME_CHARACTERS] if fitting else "", start + 1):
            folded += fold(letter)
            if not letter.isspace() and folded in fitting and (fitting[folded].kind == "statute") == statutes:
                yield Naming(start, end, (fitting[folded].name,))
            if len(folded) == 2 and not any(name.startswith(folded) for name in fitting):
                break


def _from_glossary(text: str, ontology: Ontology, shelf: Shelf) -> Iterator[Naming]:
    for span in find_labels(text, ontology) if len(ontology.glossary) else ():
        labels = (fold(label.text) for iri in span.iris for label in ontology.term(iri).labels)
        names = {shelf.statutes[label].name for label in labels if label in shelf.statutes}
        if names and not text[span.start - 1 : span.start].isalpha():
            yield Naming(span.start, span.end, tuple(sorted(names)))


def _shortened(text: str, certain: Collection[int], shelf: Shelf) -> Iterator[Naming]:
    """Whatever ends as a name does: the longest run of words that the documents know, or else a name they lack."""
    for end in map(re.Match.end, _NAME_END.finditer(text)):
        clause = _CLAUSE.search(text, max(end - 60, 0), end)
        assert clause
        starts = [clause.start() + word.start() for word in re.finditer(r"\S+", clause[0])]
        if known := next(filter(None, (_known(text, start, end, shelf) for start in starts)), None):
            yield known
        elif end not in certain and (start := _start_of_unknown(text, starts, end)) is not None:
            yield Naming(start, end, (text[start:end],))


def _known(text: str, start: int, end: int, shelf: Shelf) -> Naming | None:
    said = fold(text[start:end])
    if _NO_NAME.fullmatch(said):
        return None
    names = (text[start:end],) if said in shelf.cited_statutes else _abbreviated_by(said, shelf)
    return Naming(start, end, names) if names else None


def _start_of_unknown(text: str, starts: Sequence[int], end: int) -> int | None:
    *before, last = text[starts[0] : end].split()
    if before[-1:] == ["관한"] and (_ARTICLE_NEXT.match(text, end) or RANK.match(text, end)):
        return starts[0]
    if _NO_NAME.fullmatch(last):
        return None
    if re.fullmatch(_KINDS, last):
        return starts[0] if _ARTICLE_NEXT.match(text, end) else None
    return starts[-1]


def _clipped(text: str, shelf: Shelf) -> Iterator[Naming]:
    for found in _CLIPPED.finditer(text):
        short = f"{found[0]}법"
        names = () if short in shelf.cited_statutes else _abbreviated_by(short, shelf)
        if names and not any(found[0] in name for name in names):
            yield Naming(*found.span(), names)


def _abbreviated_by(short: str, shelf: Shelf) -> tuple[str, ...]:
    """An abbreviation keeps a name's syllables in order: from the first on, or else a run of them.

    One that ends the name of a cited act is more likely that act: 공무원법 for 국가공무원법.
    """
    run, acts = short.removesuffix("법"), shelf.acts
    if len(run) < 2:
        return ()
    in_order = re.compile(short[0] + "".join(f"[^{letter}]*{letter}" for letter in short[1:]))
    fitting = [act for folded, act in acts.items() if in_order.match(folded)] or [
        act for folded, act in acts.items() if (len(run) > 3 or run == short) and run in folded
    ]
    rivals = (name for name in shelf.cited_statutes if name.endswith(short) and name not in acts)
    is_rivalled = fitting and not any(fold(act).endswith(short) for act in fitting) and any(rivals)
    return () if is_rivalled else tuple(sorted(fitting))


def _qualified(naming: Naming, text: str) -> Naming:
    if another := _ANOTHER.search(text, max(naming.start - 8, 0), naming.start):
        return Naming(
            another.start(), naming.end, tuple(f"{another[0].strip('「『 ')} {name}" for name in naming.names)
        )
    return naming


def _with_rank(naming: Naming, text: str) -> Naming:
    rank = RANK.match(text, naming.end)
    if not rank:
        return naming
    return replace(naming, end=rank.end(), names=tuple(ranked(name, rank[1]) for name in naming.names))


def ranked(name: str, rank: str) -> str:
    return f"{parent_act(name)} {fold(rank)}"
