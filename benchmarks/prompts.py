"""Prompts on a warehouse of 1,000 tables: `python -m benchmarks.prompts [--show] SET...`.

The sets' databases are merged into one, among decoys that reuse their table and column words, and a workspace is
drafted from it. A prompt is complete if it describes every table of the question's gold SQL. Tokens are counted by
the tokenizer that `make model` fetches.
"""

import random
import re
import sqlite3
import sys
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time
from typing import Any

import sqlglot
from sqlglot import exp
from tokenizers import Tokenizer

from benchmarks.gold_sets import Case, gold_cases
from benchmarks.timing import percentile, report
from datanexus import Nexus
from datanexus.catalog.drafting.survey import Scope
from datanexus.catalog.founding import found
from datanexus.nl2sql.context import context_of
from datanexus.nl2sql.writer import Writer

TABLES = 1000
ROWS = 300
TOKENIZER = Path(__file__).parent.parent / ".tools/smollm/tokenizer.json"
NOUNS = re.findall(
    r"\w+",
    """invoice ledger shipment warehouse supplier contract policy claim asset ticket campaign lead budget payroll
    shift vendor voucher machine sensor batch permit tariff refund survey licence audit parcel route tenant lease""",
)
KINDS = re.findall(r"\w+", "history detail log summary archive request plan item note status rule snapshot")

Names = dict[tuple[str, str], str]
"""The merged name of each database's table."""


def merge(databases: list[Path], merged: sqlite3.Connection) -> Names:
    """A name that an earlier database has taken gets its own database's name in front."""
    names: Names = {}
    for database in databases:
        with closing(sqlite3.connect(f"file:{database}?mode=ro", uri=True)) as source:
            source.text_factory = lambda raw: raw.decode(errors="replace")
            tables = [name for (name,) in source.execute("SELECT name FROM sqlite_master WHERE type = 'table'")]
            tables = [name for name in tables if not name.startswith("sqlite_")]
            taken = set(names.values())
            own = {n.lower(): (f"{database.stem}_{n}" if n.lower() in taken else n).lower() for n in tables}
            for name in tables:
                _copy(name, own, source, merged)
            names |= {(database.stem, name): new for name, new in own.items()}
    return names


def _copy(table: str, own: dict[str, str], source: sqlite3.Connection, merged: sqlite3.Connection) -> None:
    columns = source.execute("SELECT name, type, pk FROM pragma_table_info(?)", [table]).fetchall()
    parts = [f'"{name}" {kind}' for name, kind, _ in columns]
    if key := [f'"{name}"' for name, _, is_key in columns if is_key]:
        parts.append(f"PRIMARY KEY ({', '.join(key)})")
    for parent, column, to in source.execute('SELECT "table", "from", "to" FROM pragma_foreign_key_list(?)', [table]):
        parts.append(f'FOREIGN KEY ("{column}") REFERENCES "{own[parent.lower()]}" ("{to}")')
    merged.execute(f'CREATE TABLE "{own[table.lower()]}" ({", ".join(parts)})')
    rows = source.execute(f'SELECT * FROM "{table}" LIMIT {ROWS}')
    merged.executemany(f'INSERT INTO "{own[table.lower()]}" VALUES ({", ".join("?" * len(columns))})', rows)


def add_decoys(merged: sqlite3.Connection, real: list[str], dice: random.Random) -> None:
    """Families of related tables. A third are named after a real table, and all take their columns from real ones."""
    columns = [name.lower() for t in real for (name,) in merged.execute("SELECT name FROM pragma_table_info(?)", [t])]
    made: list[str] = []
    while len(real) + len(made) < TABLES:
        first = dice.choice(real if dice.random() < 1 / 3 else NOUNS)
        name = f"{first}_{dice.choice(NOUNS)}_{dice.choice(KINDS)}"
        if name not in made:
            family = made[len(made) // 8 * 8 :]
            parts = [f'"{each}" TEXT' for each in sorted(set(dice.sample(columns, dice.randint(4, 12))))]
            parts += [f'parent_ref INTEGER REFERENCES "{dice.choice(family)}" (row_no)'] if family else []
            merged.execute(f'CREATE TABLE "{name}" (row_no INTEGER PRIMARY KEY, {", ".join(parts)})')
            made.append(name)


def measured(case: Case, names: Names, nexus: Nexus, tokenizer: Any) -> tuple[set[str], int, float]:
    """The needed tables that the prompt lacks, its tokens, and the CPU milliseconds spent on it."""
    started = process_time()
    context = context_of(nexus.question(case["question"], case.get("today")), nexus.ontology, nexus.stores)
    prompt = Writer(context, "sqlite", lambda turns: "\n".join(turn["content"] for turn in turns)).write()
    spent = (process_time() - started) * 1000
    gold = sqlglot.parse_one(case["sql"], dialect="sqlite", error_level=sqlglot.ErrorLevel.IGNORE)
    read = (each.name.lower() for each in gold.find_all(exp.Table))
    needed = {names[case["db"], name] for name in read if (case["db"], name) in names}
    given = {nexus.ontology.bindings.entities[name].table.strip('"') for name in context.entities}
    return needed - given, len(tokenizer.encode(prompt).ids), spent


def rows(folders: list[Path], root: Path, show: bool) -> Iterator[tuple[object, ...]]:
    with closing(sqlite3.connect(root / "merged.sqlite")) as merged, merged:
        names = merge([each for folder in folders for each in sorted(folder.glob("databases/*.sqlite"))], merged)
        add_decoys(merged, list(names.values()), random.Random(7))
    found(root / "workspace", f"sqlite:///{root}/merged.sqlite", "en", Scope())
    tokenizer = Tokenizer.from_file(str(TOKENIZER)).compile()
    with Nexus.open(root / "workspace", model={"url": "http://localhost/never-called", "name": "none"}) as nexus:
        for folder in folders:
            cases = gold_cases(folder)
            lacking, tokens, times = zip(*(measured(case, names, nexus, tokenizer) for case in cases), strict=True)
            for case, missed in zip(cases, lacking, strict=True):
                if show and missed:
                    print(case["id"], case["question"], missed)
            complete = sum(not each for each in lacking)
            yield folder.name, len(cases), complete, 100 * complete / len(cases), max(tokens), percentile(times, 50)


def main(arguments: list[str]) -> None:
    with TemporaryDirectory() as scratch:
        table = rows([Path(each) for each in arguments if each != "--show"], Path(scratch), "--show" in arguments)
        report(["Set", "Questions", "Complete", "Complete, %", "Most tokens", "Median CPU ms"], table)


if __name__ == "__main__":
    main(sys.argv[1:])
