"""Compiled SQL beside hand-written SQL on a large table: python -m benchmarks.compiled_sql duckdb|postgres [LINES]"""

import statistics
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from datetime import date
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from sqlalchemy import Connection

from benchmarks.large_shop import build
from benchmarks.timing import milliseconds, report
from datanexus import Nexus
from datanexus.answer.comparison import same_rows
from datanexus.compiler.plans import compile_plan
from datanexus.ontology.plan import (
    PERIOD,
    Count,
    Field,
    Growth,
    Has,
    InSegment,
    Limit,
    MetricOf,
    Not,
    Order,
    Period,
    Plan,
    Share,
    Threshold,
    Within,
)
from tests.engines import running_postgres

GROSS, NET, CUSTOMER = MetricOf("GrossSales"), MetricOf("NetSales"), Field("Customer")
DECEMBER, YEAR = (Within(Period(date(2025, month, 1), date(2026, 1, 1))) for month in (12, 1))
LINES = "TB_ORDER_LINE d JOIN TB_ORDER o ON o.ORD_NO = d.ORD_NO"
RETURNS = "TB_RETURN r JOIN TB_ORDER o ON o.ORD_NO = r.ORD_NO"
VIP = "JOIN TB_CUST c ON c.CUST_NO = o.CUST_NO WHERE c.GRADE_CD = 'V'"
VALID, AMOUNT, NET_AMOUNT = "o.STAT_CD <> 'C'", "d.UNIT_PRC * d.QTY", "d.UNIT_PRC * d.QTY - d.DC_AMT - d.ALW_AMT"
IN_YEAR, IN_DECEMBER = (f"BETWEEN '2025-{month}-01' AND '2025-12-31'" for month in ("01", "12"))
WORK = {
    "total": (Plan((GROSS,)), f"SELECT SUM({AMOUNT}) FROM {LINES} WHERE {VALID}"),
    "formula, segment, month": (
        Plan((NET,), conditions=(InSegment("VipCustomer"), DECEMBER)),
        f"SELECT (SELECT SUM({NET_AMOUNT}) FROM {LINES} {VIP} AND {VALID} AND o.ORD_DT {IN_DECEMBER})"
        f" - (SELECT SUM(r.RTN_AMT) FROM {RETURNS} {VIP} AND r.RTN_DT {IN_DECEMBER})",
    ),
    "formula by store": (
        Plan((NET,), (Field("Store"),), (YEAR,)),
        f"SELECT s.STORE_NM, a.n - COALESCE(b.n, 0) FROM TB_STORE s JOIN (SELECT o.STORE_CD, SUM({NET_AMOUNT}) n"
        f" FROM {LINES} WHERE {VALID} AND o.ORD_DT {IN_YEAR} GROUP BY 1) a USING (STORE_CD) LEFT JOIN"
        f" (SELECT o.STORE_CD, SUM(r.RTN_AMT) n FROM {RETURNS} WHERE r.RTN_DT {IN_YEAR} GROUP BY 1) b"
        " USING (STORE_CD)",
    ),
    "by month": (
        Plan((GROSS,), (Field(PERIOD, grain="month"),), (YEAR,)),
        f"SELECT CAST(DATE_TRUNC('month', o.ORD_DT) AS DATE), SUM({AMOUNT}) FROM {LINES}"
        f" WHERE {VALID} AND o.ORD_DT {IN_YEAR} GROUP BY 1 ORDER BY 1",
    ),
    "share by category": (
        Plan((Share(GROSS),), (Field("Category"),), (YEAR,)),
        f"SELECT g.CTG_NM, 1.0 * SUM({AMOUNT}) / SUM(SUM({AMOUNT})) OVER () FROM {LINES}"
        " JOIN TB_PRODUCT p USING (PRD_CD) JOIN TB_CATEGORY g USING (CTG_CD)"
        f" WHERE {VALID} AND o.ORD_DT {IN_YEAR} GROUP BY 1",
    ),
    "top customers": (
        Plan((GROSS,), (CUSTOMER,), (YEAR,), order=(Order(GROSS, True),), limit=Limit(10)),
        f"SELECT c.CUST_NM, SUM({AMOUNT}) FROM {LINES} JOIN TB_CUST c ON c.CUST_NO = o.CUST_NO"
        f" WHERE {VALID} AND o.ORD_DT {IN_YEAR} GROUP BY c.CUST_NO, c.CUST_NM ORDER BY 2 DESC, 1 LIMIT 10",
    ),
    "growth on the month before": (
        Plan((Growth(GROSS, "month"),), conditions=(DECEMBER,)),
        f"SELECT 1.0 * SUM({AMOUNT}) FILTER (WHERE o.ORD_DT >= '2025-12-01') / SUM({AMOUNT}) FILTER (WHERE o.ORD_DT <"
        f" '2025-12-01') - 1 FROM {LINES} WHERE {VALID} AND o.ORD_DT BETWEEN '2025-11-01' AND '2025-12-31'",
    ),
    "distinct by channel": (
        Plan((MetricOf("Buyers"),), (Field("Channel"),), (YEAR,)),
        f"SELECT CHNL_CD, COUNT(DISTINCT CUST_NO) FROM TB_ORDER o WHERE {VALID} AND ORD_DT {IN_YEAR} GROUP BY 1",
    ),
    "never ordered": (
        Plan((Count("Customer"),), conditions=(Not(Has(CUSTOMER, "Order", (DECEMBER,))),)),
        "SELECT COUNT(*) FROM TB_CUST c WHERE NOT EXISTS"
        f" (SELECT 1 FROM TB_ORDER o WHERE o.CUST_NO = c.CUST_NO AND o.ORD_DT {IN_DECEMBER})",
    ),
    "more than 8 orders": (
        Plan(
            (Count("Customer"),),
            conditions=(Has(CUSTOMER, "Order", (YEAR,), thresholds=(Threshold(Count("Order"), ">", 8),)),),
        ),
        f"SELECT COUNT(*) FROM (SELECT 1 FROM TB_ORDER WHERE ORD_DT {IN_YEAR} GROUP BY CUST_NO HAVING COUNT(*) > 8) t",
    ),
}


def timings(nexus: Nexus, repeats: int) -> Iterator[tuple[str, float, float, float]]:
    """The fastest of alternating runs on one connection. Both must give the same rows."""
    warehouse, ontology = nexus.stores.warehouse, nexus.ontology
    found: dict[str, Sequence[Any]] = {}

    def fetch(connection: Connection, sql: str) -> None:
        found[sql] = connection.exec_driver_sql(sql).all()

    for name, (plan, written) in WORK.items():
        compiled = warehouse.admit(compile_plan(plan, ontology).tree, ontology, nexus.caller, compiled=True).sql
        with warehouse.connect() as connection:
            runs = [partial(fetch, connection, sql) for sql in (compiled, written)]
            ours, theirs = map(min, zip(*([milliseconds(run)[0] for run in runs] for _ in range(repeats)), strict=True))
        if not same_rows(found[compiled], found[written]):
            sys.exit(f"{name}: the two queries give different rows")
        yield name, ours, theirs, ours / theirs


def main(engine: str, lines: str = "10_000_000") -> None:
    with ExitStack() as stack:
        root = Path(stack.enter_context(TemporaryDirectory()))
        embedded = engine == "duckdb"
        url = f"duckdb:///{root}/large.duckdb" if embedded else stack.enter_context(running_postgres()).new_database()
        build(root / "shop", url, int(lines))
        rows = list(timings(stack.enter_context(Nexus.open(root / "shop")), 5 if embedded else 2))
    ratios = [row[3] for row in rows]
    summary = [("median", "", "", statistics.median(ratios)), ("worst", "", "", max(ratios))]
    report([f"{engine}, {int(lines):,} lines", "compiled ms", "hand-written ms", "ratio"], [*rows, *summary])


if __name__ == "__main__":
    main(*sys.argv[1:])
