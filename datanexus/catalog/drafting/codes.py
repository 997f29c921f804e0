"""Names for stored codes, from lists of common codes."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from datanexus.catalog.draft import Draft
from datanexus.catalog.drafting.attributes import column_of
from datanexus.catalog.drafting.labels import term_of
from datanexus.catalog.drafting.survey import Field, Surveyed, spelling
from datanexus.catalog.drafting.words import split
from datanexus.messages import Message
from datanexus.ontology.bindings import Attribute, Value

MAX_CODES = 100_000
MAX_CODES_A_COLUMN = 2000
MIN_COVERED = 0.7
"""The share of a column's rows whose code the list must hold."""
MIN_TELLING_CODES = 3
_WHOLE = re.compile(r"(\d{1,30})(\.0+)?")
_CODE_WORD = re.compile(r"(구분코드|코드|구분|code)$")


@dataclass(eq=False)
class CodeList:
    titles: tuple[str, ...]
    """Whatever says which columns it is for: its group's id and name, or a column's."""
    source: str
    table: str = ""
    names: dict[str, str] = field(default_factory=dict)
    other_names: dict[str, list[str]] = field(default_factory=dict)
    """By code: its name in another language, and its synonyms."""


def code_lists(tables: Iterable[Surveyed]) -> list[CodeList]:
    """From tables that hold many kinds of code, each row with its group, its code and a name."""
    lists: dict[tuple[str, str], CodeList] = {}
    for table in tables:
        if columns := _code_columns(table):
            for group, code, name, *titles in sorted(table.distinct(columns, MAX_CODES), key=str):
                fresh = CodeList(tuple(str(each) for each in (group, *titles) if each), table.table.title)
                if code is not None and name:
                    lists.setdefault((table.table.title, group), fresh).names[spelling(code)] = str(name).strip()
    return list(lists.values())


def label_codes(
    draft: Draft,
    tables: Iterable[Surveyed],
    lists: Sequence[CodeList],
    dialect: str,
    also_called: Callable[[Surveyed, str], Iterable[str]] = lambda table, column: (),
) -> set[CodeList]:
    """Gives a column the one list that is named like it and that holds its values. Returns the lists used."""
    by_title: dict[str, list[CodeList]] = defaultdict(list)
    by_code: dict[str, list[CodeList]] = defaultdict(list)
    for each in lists:
        for code in set(map(_unpadded, each.names)) if not each.table else ():
            by_code[code].append(each)
        for title in {_title_key(title) for title in each.titles} - {""}:
            by_title[title].append(each)
    surveyed, used = {table.table.title: table for table in tables}, set()
    for owner, entity in draft.entities.items():
        attributes = dict(entity.attributes)
        for term in (term for term in attributes if lists and term in draft.origins):
            title, column = draft.origins[term]
            table = surveyed[title]
            names = [*also_called(table, column), *_names(draft, term, table, table.fields[column])]
            stored = table.fields[column]
            if chosen := _choose(table, stored, names, by_title) or _by_values(table, stored, names, by_code):
                attributes[term] = _coded(draft, term, table.fields[column], chosen, dialect)
                evidence = {"column": f"{title}.{column}", "group": chosen.titles[0], "source": chosen.source}
                draft.evidence[term].append(Message("onboarding.from_codes", evidence))
                used.add(chosen)
        draft.entities[owner] = entity.model_copy(update={"attributes": attributes})
    return used


def _code_columns(table: Surveyed) -> tuple[str, ...]:
    """The group's, the code's and the name's, then any that names the group."""
    if "code" not in table.name.senses and "lookup" not in table.name.senses:
        return ()
    names = [name for name, each in table.fields.items() if each.name.head in ("name", "label", "meaning")]
    names = names or [name for name, each in table.fields.items() if each.name.head == "description"]
    key = table.spelt(table.table.primary_key)
    key = key if len(key) == 2 else tuple(name for name in table.fields if name not in (*names, *key))[:2]
    if len(key) < 2 or not table.is_unique(key):
        return ()
    of_group = [name for name in names if "group" in table.fields[name].name.senses]
    own = [name for name in names if name not in of_group]
    group, code = sorted(key, key=lambda name: "group" not in table.fields[name].name.senses)
    return (group, code, own[0], *of_group) if own else ()


def _names(draft: Draft, term: str, table: Surveyed, column: Field) -> Iterator[str]:
    """From the surest to the loosest."""
    words = split(column.column.name)
    yield from (column.column.name, " ".join((*table.name.words, *words)))
    yield from (label.text for label in draft.terms[term].labels)
    yield from re.findall(r"[A-Za-z]\w{2,}", column.column.comment, re.ASCII)
    yield from (" ".join(words[start:]) for start in range(1, len(words)))


def _choose(
    table: Surveyed, column: Field, names: Iterable[str], lists: Mapping[str, list[CodeList]]
) -> CodeList | None:
    for name in names:
        named = [
            each for each in lists.get(_title_key(name), ()) if each.table.lower() in ("", table.table.name.lower())
        ]
        if fitting := [each for each in named if each.source != table.table.title and _holds(each.names, column)]:
            agreed = all(each.names.items() <= fitting[0].names.items() for each in fitting)
            return fitting[0] if agreed else None
    return None


def _by_values(
    table: Surveyed, column: Field, names: Sequence[str], lists: Mapping[str, list[CodeList]]
) -> CodeList | None:
    """The one list with all of a code column's values, if it is named much alike or they could not fit by chance."""
    if not column.name.is_a("code_like") or not 2 <= len(column.present) <= MAX_CODES_A_COLUMN:
        return None
    stored = {_unpadded(spelling(value)) for value in column.present} - {""}
    holding = set.intersection(*(set(lists.get(code, ())) for code in stored)) if stored else set()
    keys = [key for name in names if len(key := _title_key(name)) > 1]
    alike = [
        each
        for each in holding
        for title in {_title_key(title) for title in each.titles}
        if len(title) > 1 and any(title in key for key in keys)
    ]
    unlikely = sum(len(code) > 1 and not code.isdigit() for code in stored) >= MIN_TELLING_CODES
    fitting = {each for each in (alike or (holding if unlikely else ())) if each.source != table.table.title}
    is_own_key = table.spelt(table.table.primary_key) == (column.column.name,)
    return fitting.pop() if len(fitting) == 1 and not is_own_key else None


def _holds(codes: Collection[str], column: Field) -> bool:
    stored = [spelling(value) for value in column.values if value not in (None, "")]
    known = {_unpadded(code) for code in codes}
    covered = sum(_unpadded(value) in known for value in stored)
    return len(codes) <= MAX_CODES_A_COLUMN and covered >= MIN_COVERED * len(stored)


def _coded(draft: Draft, attribute: str, column: Field, chosen: CodeList, dialect: str) -> Attribute:
    """Codes are spelt as the column stores them: a spreadsheet turns 01 into 1. Only a term can hold several names."""
    exact = set(map(spelling, column.present))
    stored = {_unpadded(code): code for code in sorted(exact)}
    widths = {len(code) for code in stored.values()}
    width = widths.pop() if len(widths) == 1 and any(code.startswith("0") for code in stored.values()) else 0
    codes = {}
    for given, name in chosen.names.items():
        code = (
            given
            if given in exact
            else stored.get(
                _unpadded(given), _unpadded(given).zfill(width) if width and _WHOLE.fullmatch(given) else given
            )
        )
        if code != given and code in chosen.names:
            continue
        if others := chosen.other_names.get(given):
            term_id = draft.add(term_of(draft.new_id((attribute, code)), [name, *others]))
            is_number = column.column.storage == "number" and code.isdigit()
            draft.values[term_id] = Value(attribute=attribute, value=int(code) if is_number else code)
        else:
            codes[code] = name
    draft.coded.add(attribute)
    return Attribute(sql=column_of(column.column.name, dialect).sql(dialect), codes=codes)


def _unpadded(code: str) -> str:
    """One spelling for 01, 1 and 1.0."""
    number = _WHOLE.fullmatch(code)
    return str(int(number[1])) if number else code


def _title_key(title: str) -> str:
    return _CODE_WORD.sub("", "".join(split(title)))
