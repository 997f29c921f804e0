"""Specifications: requirements, test cases and components, and the links between them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from datanexus.documents.structure.identifiers import (
    THROUGH,
    declared_kind,
    family,
    identifier_key,
    identifier_pattern,
    series,
)
from datanexus.documents.structure.records import FIELD, Record, find_records
from datanexus.documents.structure.sections import Headed, sections
from datanexus.ontology.passage import Link, Passage, PassageKind, Relation
from datanexus.settings.documents import IdentifierPatterns

_KIND_WORDS: dict[PassageKind, re.Pattern[str]] = {
    "test": re.compile(r"\btest|시험|테스트", re.IGNORECASE),
    "requirement": re.compile(r"\breq|요구 ?사항|요건|^기능 ?ID", re.IGNORECASE),
    "component": re.compile(r"\bcomponent|\bsub-?system|\bmodule|구성 ?(?:요소|품)|컴포넌트|부품|모듈", re.IGNORECASE),
}
_TEST_FIELD = re.compile(
    r"expected result|test (?:step|procedure)|pass criteri|(?:기대|예상) ?결과|시험 ?절차", re.IGNORECASE
)
_TYPE_FIELD = re.compile(r"(?:\btype|유형|구분): (\S+)", re.IGNORECASE)
_OBLIGES = re.compile(r"\b(?:shall|must|should)\b|야 ?(?:한다|함|합니다)")
_UPWARD = (
    r"covers|covered req\w+|verifies|satisfies|refines|derive[ds][ _]from|traces?(?:[ _](?:to|from))?|parents?"
    r"|(?:related |linked |source )?req(?:uirement)?(?:s|\(s\))?"
    r"|(?:상위|관련|대상|검증|출처)? ?요구 ?사항|검증 ?대상|상위"
)
_TESTED_BY = (
    r"(?:verified|tested|covered)[ _]by|test(?:[ _]?case)?s?|(?:검증|관련)? ?(?:시험|테스트)(?: ?(?:케이스|항목))?"
)
_LINK_FIELD = re.compile(
    rf"(?:^|\| |(?<=[.(])(?= ?[\w ]+:) ?)"
    rf"(?i:(?:(?P<tested>{_TESTED_BY})|{_UPWARD})(?:[ _]?ids?)?)(?= ?[:|]|$| ?[A-Z]\w*[-_]\w)"
    r"|\b(?:COVERS|VERIFIES|SATISFIES|REFINES|(?:Covered|Verified|Related|Parent) Requirements)\b"
)
_ABBREVIATIONS = re.compile(r"acronym|abbreviation|약어", re.IGNORECASE)


def specification(lines: Sequence[Headed], patterns: IdentifierPatterns) -> tuple[list[Passage], list[Link]]:
    """The document's passages in order, and their links. What lies in no record is cut into sections."""
    pattern = identifier_pattern(patterns)
    kinds = _kinds(find_records(lines, pattern))

    def kind_of(identifier: str) -> PassageKind | None:
        return declared_kind(identifier, patterns) or kinds.get(family(identifier))

    passages: list[Passage] = []
    links: list[Link] = []
    done = 0
    for record in find_records(lines, pattern, kind_of):
        kind = kind_of(record.identifier) or "section"
        links += _links(record, kind, pattern)
        if not _only_traces(record, pattern):
            passages += [*sections(_without_header(lines[done : record.start], record)), _passage(record, kind, lines)]
            done = max(done, record.end)
    passages += sections(lines[done:])
    components, mentions = _abbreviated_components(lines, passages)
    return passages + components, list(dict.fromkeys(links + mentions))


def _kinds(records: Sequence[Record]) -> dict[str, PassageKind]:
    """Each series is of the kind that most of its records look like. A lone, unlabelled record makes no series."""
    votes: dict[str, Counter[PassageKind | None]] = defaultdict(Counter)
    for record in records:
        votes[family(record.identifier)][_looks_like(record)] += 1
    chosen = {name: count.most_common(1)[0][0] for name, count in votes.items()}
    sizes = Counter(chosen[family(record.identifier)] for record in records for _ in range(2 if record.label else 1))
    return {name: kind for name, kind in chosen.items() if kind and sizes[kind] > 1}


def _looks_like(record: Record) -> PassageKind | None:
    text = " ".join(record.texts)
    typed = _TYPE_FIELD.search(text)
    if labelled := _named_kind(record.label) or (typed and _named_kind(typed[1])):
        return labelled
    if _TEST_FIELD.search(text):
        return "test"
    if _OBLIGES.search(text[:400]):
        return "requirement"
    return next(filter(None, map(_named_kind, reversed(record.headings[-2:]))), None) or _named_kind(record.identifier)


def _named_kind(text: str) -> PassageKind | None:
    return next((kind for kind, words in _KIND_WORDS.items() if words.search(text.replace("_", " "))), None)


def _only_traces(record: Record, pattern: re.Pattern[str]) -> bool:
    """A row of a traceability matrix links identifiers and defines none."""
    values = " ".join(text.partition(": ")[2] for text in record.texts)
    return record.in_list and not any(c.isalpha() for c in pattern.sub("", values))


def _without_header(lines: Sequence[Headed], record: Record) -> Sequence[Headed]:
    return lines[:-1] if record.in_list and lines and record.label in lines[-1][1].cells else lines


def _passage(record: Record, kind: PassageKind, lines: Sequence[Headed]) -> Passage:
    opening = lines[record.start][1]
    headings = record.headings[:-1] if opening.level else record.headings
    text = "\n".join(record.texts)
    titled = re.search(r"^\| (?:Title|제목|\S* ?명칭) \| ([^|]+) \|", text, re.MULTILINE)
    title = record.title or (titled[1] if titled else "")
    return Passage(record.identifier, kind, text, title, headings, identifier_key(record.identifier), page=opening.page)


def _links(record: Record, kind: PassageKind, pattern: re.Pattern[str]) -> Iterator[Link]:
    own = identifier_key(record.identifier)
    upward: Relation = "verifies" if kind == "test" else "covers"
    for identifier, field in _identifiers_by_field(record.texts, pattern):
        key = identifier_key(identifier)
        if key == own:
            continue
        if field and field["tested"] and kind == "requirement":
            yield Link(key, "verifies", own, own, label=record.identifier)
        else:
            sideways = kind == "requirement" and field and re.search("관련|related|linked", field[0], re.IGNORECASE)
            traced = field and not field["tested"] and kind != "component" and not sideways
            yield Link(own, upward if traced else "mentions", key, key, label=identifier)


def _identifiers_by_field(texts: Sequence[str], pattern: re.Pattern[str]) -> Iterator[tuple[str, re.Match[str] | None]]:
    """Each identifier with the linking field that it stands in, which runs on until a line opens another field."""
    field = None
    for text in texts:
        start = text.lstrip("|-• ")
        if not pattern.match(start) and (FIELD.match(start) or re.match(r"[A-Z]{5,}\b", start) or len(start) > 150):
            field = None
        marks = [*_LINK_FIELD.finditer(text), *pattern.finditer(text)]
        marks.sort(key=re.Match.start)
        for at, mark in enumerate(marks):
            if mark.re is _LINK_FIELD:
                field = mark
                continue
            if at and THROUGH.fullmatch(text, marks[at - 1].end(), mark.start()):
                yield from ((each, field) for each in series(marks[at - 1][0], mark[0]))
            yield mark[0], field


def _abbreviated_components(lines: Sequence[Headed], passages: Sequence[Passage]) -> tuple[list[Passage], list[Link]]:
    """The abbreviations that the document lists and its requirements or tests speak of."""
    listed: dict[str, Passage] = {}
    for headings, line in lines:
        if headings and not line.level and _ABBREVIATIONS.search(headings[-1]):
            name, _, meaning = " ".join(line.cells or [line.text]).strip().partition(" ")
            if meaning and sum(map(str.isupper, name)) > 1:
                text, key = f"{name}: {meaning.strip()}", identifier_key(name)
                listed[name] = Passage(name, "component", text, meaning.strip(), headings, key, page=line.page)
    mentions = [
        Link(passage.key, "mentions", listed[word].key, listed[word].key, label=word)
        for passage in passages
        if passage.key
        for word in re.findall(r"[A-Za-z0-9]+(?:-[A-Za-z0-9]+)*", passage.text)
        if word in listed
    ]
    return [listed[name] for name in dict.fromkeys(link.label for link in mentions)], mentions
