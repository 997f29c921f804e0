"""The demo, grown by generated terms, tables, stored values and facts."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from random import Random
from typing import Any

import yaml

from datanexus import Nexus
from datanexus.demo import DATABASE, create
from datanexus.ontology import vocabulary as v
from datanexus.stores.batching import batches
from datanexus.stores.ledger import facts

BRANCHES = 6
AREA_TABLES = 20
"""So many tables are joined to one another, as a tree."""
_SYLLABLES = ["".join(each) for each in product("bdgkmnprtvz", "aiou")]
_HANGUL = "".join(chr(ord("갂") + 28 * 7 * step) for step in range(len(_SYLLABLES)))
_PARTS = {
    "": ("", ""),
    "Name": (" name", "명"),
    "Day": (" date", " 일자"),
    "Fee": (" fee", " 요금"),
    "Total": (" revenue", " 수익"),
}


@dataclass(frozen=True)
class Size:
    terms: int = 50_000
    tables: int = 1_000
    values: int = 1_000_000
    facts: int = 1_000_000

    @property
    def topics(self) -> int:
        """The terms that are bound to nothing."""
        return self.terms - self.tables * len(_PARTS)


def word(number: int, syllables: str | list[str] = _SYLLABLES) -> str:
    """A made-up word that no other number has."""
    return "".join(syllables[(number + 1) * 1_000_003 // len(syllables) ** at % len(syllables)] for at in range(4))


def topic(number: int) -> str:
    return f"{word(number)} topic"


def value(table: int, row: int) -> str:
    return f"{word(table)[::-1]} {word(row)[::-1]}".title()


def grow(root: Path, size: Size) -> None:
    create(root)
    prefixes = f"@prefix skos: <{v.SKOS}> . @prefix owl: <{v.OWL}> . @prefix : <{v.TERM}> ."
    (root / "ontology/generated.ttl").write_text("\n".join([prefixes, *_terms(size)]), "utf-8")
    _bind(root / "ontology/bindings.yaml", size.tables)
    _fill(root / DATABASE, size)
    with Nexus.open(root) as nexus:
        for batch in batches(_facts(size), 50_000):
            with nexus.stores.ledger.write() as tx:
                facts.add(tx, batch)


def fact(subject: int, predicate: str, target: int) -> dict[str, str]:
    ends = {"subject": f"{v.TERM}T{subject}", "object": f"{v.TERM}T{target}", "subject_label": "", "object_label": ""}
    return {**ends, "predicate": predicate, "triple": ""}


def _terms(size: Size) -> Iterator[str]:
    """The topics make a tree in which every tenth has a second parent."""
    yield ':Informs a owl:ObjectProperty ; skos:prefLabel "informs"@en .'
    for number in range(size.topics):
        first = (number - 1) // BRANCHES
        parents = [] if not number else [first, first - 1] if number % 10 == 0 and first > 1 else [first]
        broader = "".join(f" ; skos:broader :T{parent}" for parent in parents)
        labels = f'"{topic(number)}"@en, "{word(number, _HANGUL)} 주제"@ko'
        yield f':T{number} a skos:Concept ; skos:prefLabel {labels} ; skos:definition "Topic {number}."@en{broader} .'
    for table, (part, (english, korean)) in product(range(size.tables), _PARTS.items()):
        labels = f'"{word(table)}{english}"@en, "{word(table, _HANGUL)}{korean}"@ko'
        yield f":E{table}{part} a skos:Concept ; skos:prefLabel {labels} ."


def parent_of(table: int) -> int:
    return table - table % AREA_TABLES + max(0, table % AREA_TABLES - 1) // 3


def _bind(file: Path, tables: int) -> None:
    bindings: dict[str, Any] = yaml.safe_load(file.read_text("utf-8"))
    for table in range(tables):
        name = f"E{table}"
        attributes = {
            f"{name}Name": "name",
            f"{name}Day": {"sql": "day", "type": "date"},
            f"{name}Fee": {"sql": "fee", "type": "number"},
        }
        named = {"name": f"{name}Name", "time": f"{name}Day", "attributes": attributes}
        bindings["entities"][name] = {"table": f"t{table}", "key": ["id"], **named}
        bindings["metrics"][f"{name}Total"] = {"entity": name, "sql": "SUM(fee)", "unit": "KRW"}
        if parent_of(table) != table:
            bindings["relationships"].append({"from": name, "to": f"E{parent_of(table)}", "columns": ["parent"]})
    file.write_text(yaml.dump(bindings, Dumper=yaml.CSafeDumper, allow_unicode=True, sort_keys=False), "utf-8")


def _fill(file: Path, size: Size) -> None:
    count = size.values // size.tables
    ends = [value(0, row).split()[1] for row in range(count)]
    with closing(sqlite3.connect(file)) as database, database:
        for table in range(size.tables):
            start = value(table, 0).split()[0]
            database.execute(f"CREATE TABLE t{table} (id INTEGER PRIMARY KEY, parent, name TEXT, day DATE, fee)")
            rows = ((row, row // 2, f"{start} {end}", f"{2020 + row % 6}-06-15", row) for row, end in enumerate(ends))
            database.executemany(f"INSERT INTO t{table} VALUES (?, ?, ?, ?, ?)", rows)


def _facts(size: Size) -> Iterator[dict[str, str]]:
    """One in a hundred adds to the hierarchy."""
    random, topics = Random(0), size.topics
    for number in range(size.facts):
        if number % 100:
            yield fact(number * topics // size.facts, v.TERM + "Informs", random.randrange(topics))
        else:
            yield fact(random.randrange(topics // 2, topics), v.PART_OF, random.randrange(topics // 2))
