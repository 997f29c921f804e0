"""Reads a sheet of table definitions: a list of tables, a list of columns, or one table under a block of titles."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import pairwise

from datanexus.stores.warehouse.described import Table
from datanexus.workspace.sheets import Sheet, heading_key

_TABLE = "(테이블|table|tab|tbl|엔터티|엔티티|entity)"
_COLUMN = "(컬럼|칼럼|필드|속성|항목|column|col|field|attribute)"
_FORM = (
    "(id|명칭|명|이름|names?|nm|한글|국문|영문|영어|논리|물리|용어|"
    "physical|logical|business|korean|english|display|label|term)"
)
_ABOUT = "(설명|정의|내용|개요|주석|코멘트|description|desc|definition|meaning|의미|comments?)"
_HEADINGS = {
    "table": f"{_FORM}*{_TABLE}{_FORM}*",
    "table_about": f"{_TABLE}{_ABOUT}",
    "column": f"{_FORM}*{_COLUMN}{_FORM}*|{_FORM}+",
    "about": f"{_COLUMN}?{_ABOUT}",
    "synonyms": "(이음)?동의어|유사어|별칭|synonyms?|alias(es)?",
    "index": "인덱스(명|id|정보|정의)?|index(es)?(name|id|info)",
    "remark": "비고|remarks?|notes?",
    "key": "(is)?(pk|기본키|주키|식별자|primarykey|keys?|키|pkfk|keytype|키구분|제약조건|constraints?)(여부|yn|순서)?",
    "reference": f"(fk|외래키|참조|foreignkey|references?|referenced|ref)({_TABLE}|{_COLUMN}|{_FORM}|여부|참조)*",
    "codes": "(공통|참조)?(코드|그룹코드|코드그룹|codegroup|codelist|codeset)(id|명)?|도메인명?|domain",
}
_NAME = re.compile(r"[\w$#]+")
_IN_KEY = re.compile(r"(?i)pk|pri|^[^\w-]$|^(y|yes|o|v|true|[1-9])$")
_REFERS = re.compile("(?i)fk|참조")
_TITLE_NOISE = r"^\W*\d+[.)]|테이블\s*(정의서|명세서|명)?|\btable\b|[()\[\]:]"
_BILINGUAL = re.compile(r"([^(/]+)[(/] ?([A-Za-z][a-z]{2}[A-Za-z -]*)\)?")
MAX_HEADING = 30

Cells = Mapping[str, list[str]]
"""A row's cells that are not empty, by the role of their heading."""


@dataclass
class Entry:
    """What the dictionary says of a table or a column."""

    place: str
    name: str = ""
    about: str = ""
    also: tuple[str, ...] = ()
    """Its name in another language, and its synonyms."""
    in_key: bool = False
    reference: str = ""
    codes: str = ""

    def complete(self, other: "Entry") -> None:
        also = dict.fromkeys(filter(None, (*self.also, other.name, *other.also)))
        vars(self).update({name: value for name, value in vars(other).items() if not vars(self)[name]})
        self.also = tuple(each for each in also if each != self.name)


@dataclass
class Definitions:
    entries: dict[tuple[str, str], Entry] = field(default_factory=dict)
    """By the table's title and the column's name, which is empty for the table itself."""
    unknown: dict[str, None] = field(default_factory=dict)
    """The tables and columns that the database lacks."""

    def add(self, table: Table, column: str, entry: Entry) -> None:
        self.entries.setdefault((table.title, column), entry).complete(entry)


class Catalogue:
    def __init__(self, tables: Sequence[Table]) -> None:
        self._tables = {name.lower(): table for table in tables for name in (table.name, table.title)}
        self.columns = {table.title: {each.name.lower(): each.name for each in table.columns} for table in tables}

    def table(self, cell: str) -> Table | None:
        return self._tables.get(cell.lower()) or self._tables.get(cell.lower().rpartition(".")[2])

    def table_in(self, title: str) -> Table | None:
        """For the likes of "3. TB_CUST (고객)"."""
        return self.table(title) or next(filter(None, map(self.table, _NAME.findall(title))), None)


def read_definitions(sheet: Sheet, catalogue: Catalogue) -> Definitions:
    reading = _Reading(catalogue, catalogue.table_in(sheet.name.removesuffix(".csv")))
    rows = [(f"{sheet.name}:{line}", row) for line, row in enumerate(sheet.rows, 1) if any(row)]
    for (_, above), (place, row) in pairwise([("", ()), *rows]):
        reading.read(row, above, place)
    return reading.found


def listed(cells: Iterable[str]) -> list[str]:
    return [name for cell in cells for each in re.split(r"[,;|\n]", cell) if (name := each.strip(" -"))]


def bilingual(name: str) -> list[str]:
    """The two names in "고객 (Customer)", but not a unit, as in "중량(kg)"."""
    found = _BILINGUAL.fullmatch(name)
    return [found[1].strip(), found[2].strip()] if found and not found[1].isascii() else [name]


class _Reading:
    """Headings do not say whether 컬럼명 is the physical or the logical name, so the database's own names decide."""

    def __init__(self, catalogue: Catalogue, table: Table | None) -> None:
        self.found, self._catalogue, self._table = Definitions(), catalogue, table
        self._header: Mapping[str, list[int]] = {}
        self._headings: list[str] = []
        self._title: dict[str, list[str]] = defaultdict(list)

    def read(self, row: Sequence[str], above: Sequence[str], place: str) -> None:
        cells = {role: [row[at] for at in places if at < len(row) and row[at]] for role, places in self._header.items()}
        texts = set(filter(None, row))
        headings = sum(map(bool, map(_role, texts)))
        cells = self._undotted(cells)
        if _role(next(filter(None, row))) == "index":
            self._header = {}
        elif self._is_entry(cells, row):
            self._read_entry(cells, place)
        elif (pairs := _title_pairs(row)).keys() & {"table", "table_about"} or ("about" in pairs and self._title):
            self._read_title(pairs, place)
        elif headings >= 2 and (header := _header(row, above)).keys() & {"column", "table"}:
            self._header, self._headings = header, list(row)
        elif len(texts) == 1 and (table := self._catalogue.table_in(title := texts.pop())):
            rest = re.sub(rf"(?i){re.escape(table.name)}|{_TITLE_NOISE}", " ", title).strip(" -.")
            self._title.clear()
            self._name_table({"table": [table.name, rest]}, place)
        elif len(texts) > 1 and (cells.get("table") or cells.get("column")):
            self._read_entry(cells, place)

    def _undotted(self, cells: dict[str, list[str]]) -> dict[str, list[str]]:
        """A column may be written `TABLE.COLUMN`."""
        names = cells.get("column", [])
        for at, (table, _, column) in enumerate(name.rpartition(".") for name in names):
            if table and self._catalogue.table(table):
                return {
                    **cells,
                    "table": [table, *cells.get("table", ())],
                    "column": [*names[:at], column, *names[at + 1 :]],
                }
        return cells

    def _is_entry(self, cells: Cells, row: Sequence[str]) -> bool:
        """A column may itself be called "name" or "description"."""
        if cells.get("table"):
            return any(map(self._catalogue.table, cells["table"]))
        return bool(self._column(cells.get("column", []))) and list(row) != self._headings

    def _read_title(self, pairs: Cells, place: str) -> None:
        for role, values in pairs.items():
            self._title[role] += values
        self._header = {}
        about = [*self._title["table_about"], *self._title["about"]]
        self._name_table({**self._title, "table_about": about}, place)

    def _name_table(self, cells: Cells, place: str) -> None:
        names = cells.get("table", [])
        physical = min(filter(self._catalogue.table, names), key=str.istitle, default=None)
        self._table = self._catalogue.table(physical) if physical else None if names else self._table
        if self._table:
            self.found.add(self._table, "", _entry(place, names, physical, cells.get("table_about", []), cells))

    def _read_entry(self, cells: Cells, place: str) -> None:
        titled, names = self._title["table"], cells.get("column", [])
        self._title.clear()
        if tables := cells.get("table"):
            self._name_table({"table": tables, "table_about": cells.get("table_about", [])}, place)
            if not self._column(names) and self._lists_tables():
                about = [*cells.get("table_about", []), *cells.get("about", [])]
                self._name_table({**cells, "table": [*tables, *names], "table_about": about}, place)
                names = []
        if self._table and (physical := self._column(names)):
            column = self._catalogue.columns[self._table.title][physical.lower()]
            self.found.add(self._table, column, _column_entry(physical, cells, place))
        elif self._table and names:
            self.found.unknown[f"{self._table.title}.{max(names, key=str.isascii)}"] = None
        elif not self._table and (tables or titled):
            self.found.unknown[max(tables or titled, key=str.isascii)] = None

    def _lists_tables(self) -> bool:
        return "names_columns" not in self._header and not self._header.keys() & {"key", "reference"}

    def _column(self, names: Sequence[str]) -> str | None:
        known = self._catalogue.columns[self._table.title] if self._table else {}
        found = [name for name in names if name.lower() in known]
        return min(found, key=lambda name: known[name.lower()] != name, default=None)


def _entry(place: str, names: Sequence[str], physical: str | None, about: Sequence[str], cells: Cells) -> Entry:
    """A name in Korean comes first, since an English one is also what the physical name suggests."""
    given = (each for name in names if name and name != physical and not name.isdigit() for each in bilingual(name))
    logical = sorted(given, key=str.isascii)
    also = (*logical[1:], *listed(cells.get("synonyms", ())))
    return Entry(place, next(iter(logical), ""), next(iter(about), ""), also)


def _column_entry(physical: str, cells: Cells, place: str) -> Entry:
    keys, remarks = cells.get("key", []), cells.get("remark", [])
    entry = _entry(place, cells["column"], physical, [" ".join([*cells.get("about", ()), *remarks])], cells)
    entry.in_key = any(map(_IN_KEY.search, keys))
    entry.reference = " ".join([*cells.get("reference", ()), *filter(_REFERS.search, (*keys, *remarks))])
    entry.codes = " ".join(cells.get("codes", ()))
    return entry


@lru_cache(maxsize=4096)
def _role(heading: str) -> str | None:
    key = heading_key(heading[: 2 * MAX_HEADING])
    fitting = (role for role, pattern in _HEADINGS.items() if len(key) < MAX_HEADING and re.fullmatch(pattern, key))
    return next(fitting, None)


def _header(row: Sequence[str], above: Sequence[str]) -> dict[str, list[int]]:
    """Under a merged 테이블, a 논리명 is the table's."""
    places: dict[str, list[int]] = defaultdict(list)
    for at, cell in enumerate(row):
        over = above[at] if at < len(above) and above.count(above[at]) > 1 else ""
        heading = over + cell if re.fullmatch(f"{_TABLE}|{_COLUMN}", heading_key(over)) else cell
        if cell and (role := _role(heading) or _role(cell)):
            places[role].append(at)
            if role == "column" and re.search(_COLUMN, heading_key(heading)):
                places["names_columns"] = []
    return places


def _title_pairs(row: Sequence[str]) -> dict[str, list[str]]:
    """A row above the header reads label, value, label, value."""
    cells = [cell for before, cell in pairwise(["", *row]) if cell and cell != before]
    pairs: dict[str, list[str]] = defaultdict(list)
    if any(_role(one) and _role(other) for one, other in pairwise(cells)):
        return pairs
    for label, value in pairwise(cells):
        role = _role(label)
        if role in ("table", "table_about", "about"):
            pairs[role].append(value)
        elif role == "column" and re.fullmatch(f"{_FORM}+", heading_key(label)) and pairs:
            pairs["table"].append(value)
    return pairs
