"""Tells a data dictionary's sheets apart: table definitions, standard words and common codes."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from datanexus.catalog.drafting.codes import CodeList
from datanexus.catalog.imports.definition_sheets import Catalogue, Entry, bilingual, listed, read_definitions
from datanexus.messages import Message
from datanexus.stores.warehouse.described import Table
from datanexus.workspace.sheets import Sheet, heading_key, plain_text

MAX_NAMED = 50
_INLINE_CODE = re.compile(
    r"(?<!\w)([A-Z0-9]{1,10}) ?(?:[:=]|[-.](?= ?[가-힣])) ?([^,;/\n():=]{1,40}?)"
    r"(?=[,;/\n().]| [A-Z0-9]{1,10} ?[-:=.]|$)"
)


def _headings(**columns: str) -> dict[str, list[str]]:
    return {name: headings.split(", ") for name, headings in columns.items()}


_SYNONYMS = "동의어, 이음동의어, 이음동의어목록, 유사어, synonym, aliases"
_WORDS = _headings(
    abbreviation="약어, 영문약어, 영문약어명, 단어영문약어, 공통표준단어영문약어명, 약어명, 물리명, 영문, "
    "abbr, short name",
    word="단어, 단어명, 표준단어, 표준단어명, 공통표준단어명, 한글명, 한글, 논리명, standard word, full name",
    synonyms=_SYNONYMS,
)
_CODES = _headings(
    code="코드, 코드값, 상세코드, 세부코드, 공통코드, 소분류코드, 하위코드, cd, dtl_cd, cd_val, code value, value",
    name="코드명, 코드값명, 코드값의미, 코드한글명, 상세코드명, 세부코드명, 공통코드명, 코드이름, 소분류명, "
    "소분류코드명, 하위코드명, 명칭, cd_nm, dtl_cd_nm, code name, label, meaning",
    english="영문명, 코드영문명, 영문코드명, 영문, eng_nm, cd_eng_nm, english name",
    synonyms=_SYNONYMS,
    group="그룹, 그룹코드, 코드그룹, 그룹id, 코드그룹id, 코드id, 코드구분, 분류코드, 대분류코드, 상위코드, "
    "grp_cd, cd_grp, code group, group code, group id, code type",
    group_name="그룹명, 그룹코드명, 코드그룹명, 코드구분명, 분류명, 대분류명, 대분류코드명, 상위코드명, grp_nm, "
    "group name",
    column="컬럼, 컬럼명, 컬럼id, 적용컬럼, 사용컬럼, column name",
    table="테이블, 테이블명, 테이블id, table name",
)


@dataclass
class Dictionary:
    entries: dict[tuple[str, str], Entry] = field(default_factory=dict)
    """By the table's title and the column's name, which is empty for the table itself."""
    words: dict[str, list[str]] = field(default_factory=dict)
    """By abbreviation in lower case: the word, then its synonyms."""
    codes: list[CodeList] = field(default_factory=list)
    notes: list[Message] = field(default_factory=list)


def read_dictionary(sheets: Iterable[Sheet], tables: Sequence[Table]) -> Dictionary:
    dictionary, catalogue = Dictionary(), Catalogue(tables)
    unknown: dict[str, None] = {}
    # macOS saves the Hangul of a file's name as separate letters.
    for sheet in (Sheet(plain_text(each.name), each.rows) for each in sheets):
        definitions = read_definitions(sheet, catalogue)
        # A table's own sheet may list columns called "code" and "name"; and a sheet of codes may name its columns.
        header = sheet.header(_CODES, ("code", "name"))
        if header and not any(entry.name for (_, column), entry in definitions.entries.items() if column):
            dictionary.codes += _code_lists(sheet)
        elif not definitions.entries and sheet.header(_WORDS, ("abbreviation", "word")):
            _read_words(sheet, dictionary)
        elif definitions.entries or definitions.unknown:
            unknown |= definitions.unknown
            for key, entry in definitions.entries.items():
                dictionary.entries.setdefault(key, entry).complete(entry)
        elif any(map(any, sheet.rows)):
            dictionary.notes.append(Message("imports.unread_sheet", {"sheet": sheet.name}))
    dictionary.codes += _codes_in_descriptions(dictionary)
    if unknown:
        dictionary.notes.append(
            Message("imports.not_in_database", {"count": len(unknown), "names": [*unknown][:MAX_NAMED]})
        )
    return dictionary


def _read_words(sheet: Sheet, dictionary: Dictionary) -> None:
    for _, row in sheet.records(_WORDS, ("abbreviation", "word")):
        if row["abbreviation"] and row["word"]:
            names = [row["word"], *listed([row.get("synonyms", "")])]
            dictionary.words.setdefault(row["abbreviation"].lower(), []).extend(names)


def _codes_in_descriptions(dictionary: Dictionary) -> Iterator[CodeList]:
    """As in "성별 (1: 남성, 2: 여성)". Yes and no name nothing in particular, and a sheet of codes knows better."""
    titles = {title.lower() for each in dictionary.codes for title in each.titles}
    for (table, column), entry in dictionary.entries.items():
        names = {code: name.strip() for code, name in _INLINE_CODE.findall(f"{entry.about}, {entry.reference}")}
        if column and len(names) > 1 and names.keys() != {"Y", "N"} and column.lower() not in titles:
            yield CodeList((column,), entry.place, table.rpartition(".")[2], names)


def _code_lists(sheet: Sheet) -> list[CodeList]:
    lists: dict[tuple[str, ...], CodeList] = {}
    owner: tuple[str, ...] = ("", Path(sheet.name).stem)
    for _, row in sheet.records(_CODES, ("code", "name")):
        given = tuple(row.get(part, "") for part in ("table", "group", "column", "group_name"))
        # A group is often written, or written in full, only on its first row.
        if any(given[1:]) and any(new and new != old for new, old in zip(given, (*owner, "", ""), strict=False)):
            owner = given
        if row["code"] and row["name"]:
            codes = lists.setdefault(
                tuple(map(heading_key, owner)), CodeList(tuple(filter(None, owner[1:])), sheet.name, owner[0])
            )
            codes.names[row["code"]], *others = bilingual(row["name"])
            others += listed(row.get(part, "") for part in ("english", "synonyms"))
            codes.other_names[row["code"]] = [each for each in others if each.lower() != row["name"].lower()]
    return list(lists.values())
