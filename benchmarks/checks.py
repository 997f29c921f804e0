"""Judges gold queries, and the same with one fault planted: `python -m benchmarks.checks [--show] SET...`.

Each set is a workspace on `data.sqlite`. A query gets one fault of each kind that it has a place for, chosen at random.
A change that leaves the result as it was is no fault, and is not counted.
"""

import random
import sqlite3
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from time import process_time

import sqlglot
from dateutil.relativedelta import relativedelta
from sqlglot import exp

from benchmarks.gold_sets import gold_cases, rows_of, writable
from benchmarks.timing import percentile, report
from datanexus import Nexus
from datanexus.answer.comparison import same_rows
from datanexus.nl2sql.days import days_in
from datanexus.nl2sql.query import aggregates_of, conjuncts
from datanexus.nl2sql.schema import Schema
from datanexus.stores.warehouse.tables import BoundTable

Change = list[tuple[exp.Expr, exp.Expr]]
"""Nodes, each with what takes its place."""
Fault = Callable[[exp.Expr, Schema], Iterator[Change]]


def dropped_filter(tree: exp.Expr, schema: Schema) -> Iterator[Change]:
    for clause in tree.find_all(exp.Where, exp.Having):
        yield from ([(each, exp.true())] for each in conjuncts(clause.this) if not _is_join(each))


def swapped_join_column(tree: exp.Expr, schema: Schema) -> Iterator[Change]:
    for column in (side for each in tree.find_all(exp.EQ) if _is_join(each) for side in each.iter_expressions()):
        for alias, table in _tables(column.parent_select, schema):
            others = [name for name in table.columns if name != column.name.lower() and alias == column.table]
            yield from ([(column, exp.column(name, alias))] for name in others)


def shifted_period(tree: exp.Expr, schema: Schema) -> Iterator[Change]:
    dates = [(each, days) for each in tree.find_all(exp.Literal) if each.is_string and (days := days_in(each.name))]
    for months in (-12, -1, 1) if dates else ():
        shift = relativedelta(months=months)
        yield [(each, exp.Literal.string(days.spell(days.start + shift))) for each, days in dates]


def fanning_join(tree: exp.Expr, schema: Schema) -> Iterator[Change]:
    for select in filter(aggregates_of, tree.find_all(exp.Select)):
        for alias, table in _tables(select, schema):
            for link in schema.bindings.children[table.entities[0]]:
                on = [
                    exp.column(own.column, "fan").eq(exp.column(key.column, alias)) for own, key in schema.pairs(link)
                ]
                yield [(select, select.join(schema.tables.of[link.child].source("fan"), on=exp.and_(*on)))]


FAULTS = (dropped_filter, swapped_join_column, shifted_period, fanning_join)


def _is_join(node: exp.Expr) -> bool:
    sides = list(node.iter_expressions())
    return isinstance(node, exp.EQ) and len({each.table for each in sides if isinstance(each, exp.Column)}) == 2


def _tables(select: exp.Select, schema: Schema) -> list[tuple[str, BoundTable]]:
    sources = (each.this for each in (select.args.get("from_"), *(select.args.get("joins") or ())) if each)
    named = (
        each.find(exp.Table) and (each.alias_or_name, schema.tables.find(each.find(exp.Table))) for each in sources
    )
    return [(alias, table) for alias, table in filter(None, named) if table]


def planted(sql: str, fault: Fault, schema: Schema, database: Path, dice: random.Random) -> str | None:
    tree, gold = sqlglot.parse_one(sql, dialect="sqlite").subquery(copy=False), rows_of(database, sql)
    changes = list(fault(tree, schema))
    for change in dice.sample(changes, len(changes)):
        for old, new in change:
            old.replace(new)
        faulty = tree.this.sql("sqlite")
        for old, new in change:
            new.replace(old)
        try:
            if not same_rows(rows_of(database, faulty), gold):
                return faulty
        except sqlite3.OperationalError:
            continue
    return None


def judged(folder: Path, show: bool) -> Iterator[tuple[str, bool, float]]:
    with writable(folder) as root, Nexus.open(root) as nexus:
        schema = nexus.ontology.derived(Schema)
        for case in gold_cases(folder):
            dice = random.Random(case["id"])
            faulty = {each.__name__: planted(case["sql"], each, schema, root / "data.sqlite", dice) for each in FAULTS}
            for kind, sql in {"gold": case["sql"], **faulty}.items():
                if sql:
                    started = process_time()
                    found = nexus.queries.check(case["question"], sql, case.get("today"), case.get("previous", ()))
                    yield kind, bool(found.findings), (process_time() - started) * 1000
                    if show and bool(found.findings) == (kind == "gold"):
                        print(kind, case["id"], case["question"], f"\n  {sql}", *found.findings)


def main(arguments: list[str]) -> None:
    folders = [Path(each) for each in arguments if each != "--show"]
    results = [each for folder in folders for each in judged(folder, "--show" in arguments)]
    results += [("all faults", failed, spent) for kind, failed, spent in results if kind != "gold"]
    tried, failed = Counter(kind for kind, *_ in results), Counter(kind for kind, fails, _ in results if fails)
    medians = {kind: percentile([spent for each, _, spent in results if each == kind], 50) for kind in tried}
    rows = [(kind, count, failed[kind], 100 * failed[kind] / count, medians[kind]) for kind, count in tried.items()]
    report(["Queries", "Judged", "Failed", "Failed, %", "Median CPU ms"], rows)


if __name__ == "__main__":
    main(sys.argv[1:])
