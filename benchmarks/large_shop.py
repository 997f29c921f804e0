"""The demo's workspace over as many order lines as a benchmark wants, made inside the database."""

from collections.abc import Iterator
from datetime import date
from importlib.resources import files
from pathlib import Path

import sqlglot
from sqlglot import exp

from datanexus import demo
from tests.engines import execute

TODAY = date(2026, 1, 15)
_SERIES = "FROM generate_series(CAST(0 AS BIGINT), {} - 1) AS s(n)"
_GENERATED = {
    "TB_CUST": "n, 'c' || n, SUBSTR('VNRRRRRRRR', CAST(n % 10 + 1 AS INT), 1), 'F', 20 + n % 50, '20', '', "
    "DATE '2020-01-01' + CAST(n % 1000 AS INT), '11'",
    "TB_ORDER": "n, DATE '2023-01-01' + CAST(n * 1096 / {orders} AS INT), CASE WHEN n % 29 = 0 THEN 'C' ELSE 'D' END, "
    "CASE n % 3 WHEN 0 THEN 'WEB' WHEN 1 THEN 'APP' ELSE 'POS' END, 'CARD', n % 4 * 1000, n * 7919 % {customers}, "
    "n * 31 % 1009 % 12 + 1",
    "TB_ORDER_LINE": "(n - n % 4) / 4, n % 4, n * 17 % 997 % 30 + 1, n % 5 + 1, 1000 + n % 97 * 100, "
    "n % 7 * 10, n % 11, 500",
    "TB_RETURN": "n, DATE '2023-01-08' + CAST(n * 10960 / {orders} AS INT), 'R1', 1000 + n % 89, n * 10, n % 4",
}
_KEYS = {"TB_CUST": "CUST_NO", "TB_ORDER": "ORD_NO", "TB_ORDER_LINE": "ORD_NO, LINE_NO"}


def build(root: Path, url: str, lines: int) -> None:
    demo.create(root, TODAY)
    (root / "datanexus.yaml").write_text(f"language: ko\ndatabase: {url}\nwarehouse: {{deadline_seconds: 600}}\n")
    execute(url, *_small_tables(), *_large_tables(lines), *(_indexes() if url.startswith("postgres") else ()))


def _small_tables() -> Iterator[str]:
    """The demo's schema and fixed rows. Constraints would make loading ten times slower."""
    script = files(demo).joinpath("shop.sql").read_text("utf-8").replace(" WITHOUT ROWID", "")
    for statement in filter(None, sqlglot.parse(script, "sqlite")):
        for constraint in list(statement.find_all(exp.ColumnConstraint, exp.PrimaryKey, exp.ForeignKey)):
            constraint.pop()
        if statement.args.get("kind") != "INDEX":
            yield statement.sql("postgres", comments=False)


def _large_tables(lines: int) -> Iterator[str]:
    orders, customers = -(-lines // 4), lines // 100 + 1
    for (table, columns), count in zip(_GENERATED.items(), (customers, orders, lines, orders // 10), strict=True):
        yield f"INSERT INTO {table} SELECT {columns.format(orders=orders, customers=customers)} {_SERIES.format(count)}"


def _indexes() -> Iterator[str]:
    yield from (f"ALTER TABLE {table} ADD PRIMARY KEY ({key})" for table, key in _KEYS.items())
    yield from ("CREATE INDEX ON TB_ORDER (ORD_DT)", "CREATE INDEX ON TB_RETURN (RTN_DT)", "VACUUM ANALYZE")
