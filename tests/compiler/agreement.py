"""Holds a real database's answers to random plans against the plain evaluation."""

from collections import Counter
from contextlib import closing, contextmanager
from datetime import date

from datanexus.answer.caller import OPERATOR
from datanexus.answer.comparison import comparable
from datanexus.compiler.plans import compile_plan
from datanexus.stores import Stores
from tests.compiler.evaluation import Evaluation, sort_key
from tests.compiler.shop import shop, statements
from tests.engines import execute


class Shop:
    def __init__(self, ontology, stores, data):
        self.ontology, self.warehouse, self.expected = ontology, stores.warehouse, Evaluation(data)

    def rows(self, plan):
        return self.warehouse.run(compile_plan(plan, self.ontology).tree, self.ontology, OPERATOR, compiled=True).rows

    def sql(self, query):
        """Takes SQL with names in double quotes, whatever the engine."""
        if self.warehouse.dialect == "mysql":
            query = query.replace('"', "`").replace("\\", "\\\\")
        return self.warehouse.run(query, self.ontology, OPERATOR).rows

    def check(self, plan, query=None):
        """With `query`, it is that semantic SQL which must give what the plan means."""
        rows, expected = self.sql(query) if query else self.rows(plan), self.expected.answer(plan)
        report = query or plan
        found, wanted = Counter(map(_plain, rows)), Counter(map(_plain, expected))
        if plan.limit and not plan.limit.ties:
            first = sorted(expected, key=sort_key(plan))[: plan.limit.count]
            column = len(plan.groups)
            assert [_plain(row)[column] for row in rows] == [_plain(row)[column] for row in first], report
            assert found <= wanted, report
        else:
            assert found == wanted, report


def _plain(row):
    cells = (cell[1] if isinstance(cell, tuple) else cell for cell in row)
    return tuple(
        comparable(cell if cell is None or isinstance(cell, str | date) else round(float(cell), 9)) for cell in cells
    )


@contextmanager
def open_shop(url, data, folder):
    ontology = shop(url)
    with closing(Stores(folder, ontology.settings)) as stores:
        execute(url, *statements(data, stores.warehouse.dialect))
        yield Shop(ontology, stores, data)
