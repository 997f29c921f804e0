"""The articles and identifiers that a question refers to."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile

from datanexus.documents.library import Shelf
from datanexus.documents.reading.names import Naming, ranked
from datanexus.documents.structure.identifiers import (
    THROUGH,
    declared_kind,
    family,
    identifier_key,
    identifier_pattern,
    is_distinctive,
    series,
)
from datanexus.documents.structure.numbering import (
    CIRCLED,
    ITEM_LETTERS,
    address,
    annex_name,
    article_key,
    article_name,
    parent_act,
    provisions_between,
)
from datanexus.ontology.glossary import fold

_UNIT = "(?:항(?![소고변공해목])|호(?![적송주]))"
"""항 or 호, and not the first syllable of 항소 or 호적."""
_PROVISION = (
    r"(?:(?:의|,)? ?(?:제 ?)?"
    rf"(?P<paragraph>\d{{1,3}}(?=(?: ?[,ㆍ·~∼] ?(?:제 ?)?\d{{1,2}}){{0,9}} ?(?=항){_UNIT})|[{CIRCLED}]) ?항?)?"
    r"(?:의? ?(?:제 ?)?(?P<point>\d{1,3})(?:의(?P<early>\d{1,2}))? ?"
    rf"(?=호){_UNIT}(?:의 ?(?P<late>\d{{1,2}})(?!\d))?)?"
    rf"(?: ?(?P<item>[{ITEM_LETTERS}])목)?"
)
_NUMBER = r"(?P<number>\d{1,5})(?!\d)"
_KOREAN = re.compile(
    rf"(?P<supplement>부칙 ?)?(?:제 ?)?(?<![\d.,]){_NUMBER}(?:[의-](?P<before>\d{{1,2}}))? ?조"
    r"(?! ?(?:원(?![문칙본래고인리상심])|달러|\d+천?억)|[건각합직사정치])"
    rf"(?:(?: ?의 ?|-)(?P<branch>\d{{1,3}})(?!\d| ?{_UNIT}|조(?![가-힣])|조[까의을를은는]))?{_PROVISION}"
)
_ENGLISH = re.compile(
    rf"(?:\b(?:articles?|art\.?)|§) ?{_NUMBER}(?:-(?P<branch>\d{{1,3}}))?"
    r"(?:,? ?(?:\(|para(?:graph|\.)? ?\(?)(?P<paragraph>\d{1,3})\)?)?",
    re.IGNORECASE,
)
_BARE_NUMBER = re.compile(r"(?<![\d.,의-])(?:제 ?)?(?P<number>\d{1,4})(?=(?: ?[,ㆍ·~∼] ?(?:제 ?)?\d{1,4}){1,10} ?조)")
"""`750, 751조` and `750~752조` say 조 once."""
_LONE_NUMBER = re.compile(r" ?(?:제 ?)?(?P<number>\d{1,4})(?:[의-](?P<branch>\d{1,2}))?\??$")
"""After a statute's name, with no 조."""
_ANNEX = re.compile(r"\[?(?P<annex>별[표지]) ?(?:제 ?)?(?P<number>\d{1,3}) ?호?(?:의(?P<branch>\d{1,2}))?\]?")
_DIVISION = re.compile(r"(?:제 ?\d{1,2} ?[편장절관](?:의\d)?(?![가-힣](?<![은는이가을를의에과와])) ?)+(?<! )")
_FURTHER = re.compile(
    rf"(?: ?(?:,|및|과|와|이?랑|하고|ㆍ|·|(?P<through>부터|내지|[~∼-])) ?)"
    rf"(?=(?:제 ?)?\d+(?: ?, ?\d+){{0,9}} ?[항호]|[{CIRCLED}]|[{ITEM_LETTERS}]목){_PROVISION}"
)
_RANGE = re.compile(r" ?(?:부터|내지|[~∼-]|to|through) ?")
_BARE_RANK = re.compile(
    r"(?:(?:(?:같은|동) ?법 ?)?(시행 ?(?:령|규칙|세칙))|(?<!같은 )(?<![이동본] )(?<![가-힣])모?법) ?$"
)
_SECTION = re.compile(
    r"(?:\b(?:section|clause|article|chapter|paragraph) |§ ?|제 ?|(?<![\w.])(?=\d+\.\d|\d+ ?[장절조항]))"
    r"(?P<number>\d{1,3}(?:\.\d{1,3})*)(?!\d)(?: ?[장절조항])?",
    re.IGNORECASE,
)
_ADJACENT = re.compile(r"(?:[ 」』\"'”(,]|의|상|중|에서|of|the|in)*")


@dataclass(frozen=True)
class Reference:
    start: int
    end: int
    key: str
    said: str
    statutes: tuple[str, ...] | None = None
    """None for an identifier; empty for an article whose statute is not named."""
    provision: str = ""
    last: str = ""
    """The key that ends a range."""
    division: tuple[str, ...] = ()
    """In place of a key, such as `제3편`, `제2장`."""
    section: str = ""
    """In place of a key, in a document that is no statute: `2.1`."""


def articles_in(text: str, namings: Sequence[Naming]) -> list[Reference]:
    found: list[Reference] = []
    tokens = [token for form in (_KOREAN, _ENGLISH, _BARE_NUMBER) for token in form.finditer(text)]
    tokens += filter(None, (_LONE_NUMBER.match(text, each.end) for each in namings))
    for token in sorted(tokens, key=re.Match.start):
        if found and token.start() < found[-1].end:
            continue
        parts = token.groupdict()
        key = article_key(token["number"], parts.get("branch") or parts.get("before"))
        if found and _RANGE.fullmatch(text, found[-1].end, token.start()) and key > found[-1].key:
            found[-1] = replace(found[-1], end=token.end(), last=key, provision="")
            continue
        start, statutes = _statutes_of(token, namings, found[-1] if found else None)
        prefix = "부칙" if parts.get("supplement") else ""
        said = f"{prefix} {article_name(key)}".strip()
        found.append(Reference(start, token.end(), prefix + key, said, statutes, _address(token)))
        while further := _FURTHER.match(text, found[-1].end):
            found += _further(found[-1], further)
    return found or list(_parts_in(text, namings))


def sections_in(text: str, namings: Sequence[Naming]) -> Iterator[Reference]:
    """Numbers that stand right beside the name of a document."""
    for token in _SECTION.finditer(text):
        for each in namings:
            gap = (each.end, token.start()) if each.end <= token.start() else (token.end(), each.start)
            if gap[0] <= gap[1] and _ADJACENT.fullmatch(text, *gap):
                yield Reference(*token.span(), "", token[0], each.names, section=token["number"])


def _further(previous: Reference, token: re.Match[str]) -> list[Reference]:
    """`제2항 제1호 및 제3호` stays in the paragraph, and `제1항부터 제3항` takes in the second."""
    said = _address(token)
    above = takewhile(lambda part: _unit(part) < _unit(said.partition(" ")[0]), previous.provision.split())
    provision = " ".join([*above, said])
    between = provisions_between(previous.provision, provision) if token["through"] else []
    return [replace(previous, start=token.start(), end=token.end(), provision=each) for each in (*between, provision)]


def _unit(part: str) -> int:
    return 0 if "항" in part else 2 if "목" in part else 1


def _parts_in(text: str, namings: Sequence[Naming]) -> Iterator[Reference]:
    """Annexes and chapters."""
    for token in _ANNEX.finditer(text):
        said = annex_name(token["annex"], token["number"], token["branch"])
        yield Reference(*token.span(), said, said, _statutes_of(token, namings, None)[1])
    for token in _DIVISION.finditer(text):
        division = tuple(re.findall(r"제[^제]+", fold(token[0])))
        statutes = _statutes_of(token, namings, None)[1]
        yield Reference(*token.span(), "", " ".join(division), statutes, division=division)


def identifiers_in(text: str, shelf: Shelf, strangers: bool = False) -> Iterator[Reference]:
    """Those that are defined, and those that look like members of a defined series, or with `strangers` of any."""
    patterns = shelf.stores.settings.documents.identifiers
    previous: Reference | None = None
    for found in identifier_pattern(patterns).finditer(text) if shelf.defined else ():
        start, said = _in_full(found, previous, shelf)
        if (
            identifier_key(said) in shelf.defined
            or declared_kind(said, patterns)
            or ((strangers or family(said) in shelf.families) and is_distinctive(said))
        ):
            inner = series(previous.said, said) if previous and THROUGH.fullmatch(text, previous.end, start) else []
            held = [each for each in inner if identifier_key(each) in shelf.defined]
            yield from (Reference(start, found.end(), identifier_key(each), each) for each in held)
            yield (previous := Reference(start, found.end(), identifier_key(said), said))


def _in_full(found: re.Match[str], previous: Reference | None, shelf: Shelf) -> tuple[int, str]:
    """People type a space for a separator, and say the series once for a list: `SYS A1`, `SYS_A1, A2`."""
    before = re.search(r"[A-Za-z]+(?:[-_ ][A-Za-z])? $", found.string[max(found.start() - 20, 0) : found.start()])
    if before and identifier_key(before[0] + found[0]) in shelf.defined:
        return found.start() - len(before[0]), before[0] + found[0]
    listed = f"{family(previous.said)}_{found[0]}" if previous and identifier_key(found[0]) not in shelf.defined else ""
    return found.start(), listed if identifier_key(listed) in shelf.defined else found[0]


def _address(token: re.Match[str]) -> str:
    parts = token.groupdict()
    return address(
        parts.get("paragraph"), parts.get("point"), parts.get("early") or parts.get("late"), parts.get("item")
    )


def _statutes_of(
    token: re.Match[str], namings: Sequence[Naming], previous: Reference | None
) -> tuple[int, tuple[str, ...]]:
    """The statute named right before the article, or right after; else the last one spoken of.

    With it comes the start of the reference, which takes in a bare `시행령`.
    """
    text, start = token.string, token.start()
    before = [each for each in namings if each.end <= start]
    after = [each for each in namings if each.start >= token.end()]
    leads = bool(before) and _ADJACENT.fullmatch(text, before[-1].end, start)
    follows = bool(after) and _ADJACENT.fullmatch(text, token.end(), after[0].start)
    names_trail = bool(namings) and namings[0].start > (previous.start if previous else start)
    if follows and (names_trail or "of" in text[token.end() : after[0].start]):
        return start, after[0].names
    if leads:
        return start, before[-1].names
    latest = before[-1].names if before and previous and before[-1].start >= previous.end else None
    names = latest or (previous and previous.statutes) or next((each.names for each in [*before[::-1], *after]), ())
    if rank := _BARE_RANK.search(text, max(start - 12, 0), start):
        return rank.start(), tuple(ranked(name, rank[1]) if rank[1] else parent_act(name) for name in names)
    return start, names
