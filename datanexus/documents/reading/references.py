"""The articles and identifiers that a question refers to."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from datanexus.documents.library import Shelf
from datanexus.documents.reading.names import Naming, ranked
from datanexus.documents.structure.identifiers import (
    declared_kind,
    family,
    identifier_key,
    identifier_pattern,
    is_distinctive,
)
from datanexus.documents.structure.numbering import (
    CIRCLED,
    ITEM_LETTERS,
    address,
    annex_name,
    article_key,
    article_name,
    parent_act,
)
from datanexus.ontology.glossary import fold

_PROVISION = (
    rf"(?:(?:의|,)? ?(?:제 ?)?(?P<paragraph>\d{{1,3}}(?= ?항)|[{CIRCLED}]) ?항?)?"
    r"(?:의? ?(?:제 ?)?(?P<point>\d{1,3})(?:의(?P<early>\d{1,2}))? ?호(?:의 ?(?P<late>\d{1,2})(?!\d))?)?"
    rf"(?: ?(?P<item>[{ITEM_LETTERS}])목)?"
)
_NUMBER = r"(?P<number>\d{1,5})(?!\d)"
_KOREAN = re.compile(
    rf"(?P<supplement>부칙 ?)?(?:제 ?)?(?<![\d.,]){_NUMBER}(?:[의-](?P<before>\d{{1,2}}))? ?조"
    r"(?! ?(?:원|달러|\d+천?억)|[건각합직사정치])"
    rf"(?:(?: ?의 ?|-)(?P<branch>\d{{1,3}})(?!\d| ?[항호]))?{_PROVISION}"
)
_ENGLISH = re.compile(
    rf"(?:\b(?:articles?|art\.?)|§) ?{_NUMBER}(?:-(?P<branch>\d{{1,3}}))?"
    r"(?:,? ?(?:\(|para(?:graph|\.)? ?\(?)(?P<paragraph>\d{1,3})\)?)?",
    re.IGNORECASE,
)
_BARE_NUMBER = re.compile(r"(?<![\d.,의-])(?:제 ?)?(?P<number>\d{1,4})(?=(?: ?[,ㆍ·~∼] ?(?:제 ?)?\d{1,4}){1,10} ?조)")
"""`750, 751조` and `750~752조` say 조 once."""
_ANNEX = re.compile(r"\[?(?P<annex>별[표지]) ?(?:제 ?)?(?P<number>\d{1,3}) ?호?(?:의(?P<branch>\d{1,2}))?\]?")
_DIVISION = re.compile(r"(?:제 ?\d{1,2} ?[편장절관](?:의\d)?(?![가-힣](?<![은는이가을를의에과와])) ?)+(?<! )")
_FURTHER = re.compile(rf"(?: ?(?:,|및|과|와|이랑|하고|ㆍ|·) ?)(?=(?:제 ?)?\d+ ?[항호]|[{CIRCLED}]){_PROVISION}")
_RANGE = re.compile(r" ?(?:부터|내지|[~∼-]|to|through) ?")
_BARE_RANK = re.compile(r"(?:(시행 ?(?:령|규칙|세칙))|(?<!같은 )(?<![이동본] )(?<![가-힣])모?법) ?$")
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


def articles_in(text: str, namings: Sequence[Naming]) -> list[Reference]:
    found: list[Reference] = []
    tokens = [token for form in (_KOREAN, _ENGLISH, _BARE_NUMBER) for token in form.finditer(text)]
    for token in sorted(tokens, key=re.Match.start):
        if found and token.start() < found[-1].end:
            continue
        parts = token.groupdict()
        key = article_key(token["number"], parts.get("branch") or parts.get("before"))
        if found and _RANGE.fullmatch(text, found[-1].end, token.start()) and key > found[-1].key:
            found[-1] = replace(found[-1], end=token.end(), last=key, provision="")
            continue
        statutes = _statutes_of(token, namings, found[-1] if found else None)
        prefix = "부칙" if parts.get("supplement") else ""
        said = f"{prefix} {article_name(key)}".strip()
        found.append(Reference(token.start(), token.end(), prefix + key, said, statutes, _address(token)))
        while further := _FURTHER.match(text, found[-1].end):
            paragraph = "" if further["paragraph"] or not parts.get("paragraph") else address(token["paragraph"])
            provision = f"{paragraph} {_address(further)}".strip()
            found.append(replace(found[-1], start=further.start(), end=further.end(), provision=provision))
    return found or list(_parts_in(text, namings))


def _parts_in(text: str, namings: Sequence[Naming]) -> Iterator[Reference]:
    """Annexes and chapters."""
    for token in _ANNEX.finditer(text):
        said = annex_name(token["annex"], token["number"], token["branch"])
        yield Reference(*token.span(), said, said, _statutes_of(token, namings, None))
    for token in _DIVISION.finditer(text):
        division = tuple(re.findall(r"제[^제]+", fold(token[0])))
        yield Reference(*token.span(), "", " ".join(division), _statutes_of(token, namings, None), division=division)


def identifiers_in(text: str, shelf: Shelf) -> Iterator[Reference]:
    """Those that are defined, and those that look like members of a defined series."""
    if not shelf.defined:
        return
    patterns = shelf.stores.settings.documents.identifiers
    for found in identifier_pattern(patterns).finditer(text):
        before = re.search(r"[A-Za-z]+(?:[-_ ][A-Za-z])? $", text[max(found.start() - 20, 0) : found.start()])
        start = (
            found.start() - len(before[0])
            if before and identifier_key(before[0] + found[0]) in shelf.defined
            else found.start()
        )
        said = text[start : found.end()]
        if (
            identifier_key(said) in shelf.defined
            or declared_kind(said, patterns)
            or (family(said) in shelf.families and is_distinctive(said))
        ):
            yield Reference(start, found.end(), identifier_key(said), said)


def _address(token: re.Match[str]) -> str:
    parts = token.groupdict()
    return address(
        parts.get("paragraph"), parts.get("point"), parts.get("early") or parts.get("late"), parts.get("item")
    )


def _statutes_of(token: re.Match[str], namings: Sequence[Naming], previous: Reference | None) -> tuple[str, ...]:
    """The statute named right before the article, or right after; else the last one spoken of."""
    text = token.string
    before = [each for each in namings if each.end <= token.start()]
    after = [each for each in namings if each.start >= token.end()]
    leads = bool(before) and _ADJACENT.fullmatch(text, before[-1].end, token.start())
    follows = bool(after) and _ADJACENT.fullmatch(text, token.end(), after[0].start)
    if leads and not (follows and "of" in text[token.end() : after[0].start]):
        return before[-1].names
    if follows and (not previous or token.re is _ENGLISH):
        return after[0].names
    names = (previous and previous.statutes) or next((each.names for each in [*before[::-1], *after]), ())
    rank = _BARE_RANK.search(text, max(token.start() - 8, 0), token.start())
    return tuple(ranked(name, rank[1]) if rank[1] else parent_act(name) for name in names) if rank else names
