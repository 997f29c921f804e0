"""Times `init`, `validate`, the imports and the coverage report on a generated warehouse.

Run as `python -m benchmarks.onboarding [TABLES]`.
"""

import csv
import sqlite3
import sys
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.timing import peak_megabytes, report, timed
from datanexus import Nexus
from datanexus.catalog.drafting.survey import Scope
from datanexus.catalog.founding import found

ROWS = 1500
QUERIES = 5000
COLUMNS = {
    "NM": ("명", "TEXT", "'name ' || n"),
    "ST_CD": ("상태코드", "TEXT", "char(65 + n % 3)"),
    "TP_CD": ("유형코드", "TEXT", "'0' || (n % 5)"),
    "SALE_AMT": ("판매금액", "INTEGER", "n * 7 % 1000"),
    "DC_AMT": ("할인금액", "INTEGER", "n % 50"),
    "ORD_QTY": ("주문수량", "INTEGER", "n % 9"),
    "UNIT_PRC": ("단가", "REAL", "n / 3.0"),
    "USE_YN": ("사용여부", "TEXT", "iif(n % 7, 'Y', 'N')"),
    "ORD_DT": ("주문일자", "TEXT", "strftime('%Y%m%d', '2024-01-01', (n % 700) || ' days')"),
    "REG_DTM": ("등록일시", "DATETIME", "datetime('2024-01-01', n || ' hours')"),
}


def stem(number: int) -> str:
    return "Z" + "".join("BCDFGHJKLM"[int(digit)] for digit in f"{number:04}")


def write_warehouse(folder: Path, tables: int) -> None:
    """Each table but the first refers to an earlier one, by name alone."""
    declared = ", ".join(f"{name} {kind}" for name, (_, kind, _) in COLUMNS.items())
    values = ", ".join(value for _, _, value in COLUMNS.values())
    numbers = f"WITH RECURSIVE s(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM s WHERE n < {ROWS})"
    with closing(sqlite3.connect(folder / "dw.sqlite")) as database, database:
        database.execute("BEGIN")
        for number in range(tables):
            own, parent = stem(number), stem(number // 3) if number else "SRC"
            database.execute(f"CREATE TABLE TB_{own}_MST ({own}_NO INTEGER PRIMARY KEY, {parent}_NO INT, {declared})")
            database.execute(f"{numbers} INSERT INTO TB_{own}_MST SELECT n, 1 + n * 13 % {ROWS}, {values} FROM s")


def write_sources(folder: Path, tables: int) -> None:
    with (folder / "dictionary.csv").open("w", encoding="utf-8", newline="") as file:
        rows = ((f"TB_{stem(n)}_MST", f"업무{n}", name, x[0]) for n in range(tables) for name, x in COLUMNS.items())
        csv.writer(file).writerows([("테이블ID", "테이블명", "컬럼ID", "컬럼명"), *rows])
    queries = (
        f"SELECT p.NM, SUM(c.SALE_AMT) AS 업무{n}매출 FROM TB_{stem(n)}_MST c JOIN TB_{stem(n // 3)}_MST p "
        f"USING ({stem(n // 3)}_NO) WHERE c.ST_CD <> 'C' AND c.ORD_DT >= '{20240000 + at}' GROUP BY 1;\n"
        for at in range(QUERIES)
        for n in [1 + at % (tables - 1)]
    )
    (folder / "log.sql").write_text("".join(queries), "utf-8")


def main(tables: int) -> None:
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        write_warehouse(folder, tables)
        write_sources(folder, tables)
        rows = [timed("init", lambda: found(folder, f"sqlite:///{folder}/dw.sqlite", "ko", Scope()))]
        with Nexus.open(folder) as nexus:
            desk = nexus.imports
            steps: dict[str, Callable[[], object]] = {
                "first load": lambda: nexus.ontology,
                "validate": desk.validate,
                "init again": desk.drift,
                "import dictionary": lambda: desk.accept(desk.dictionary([folder / "dictionary.csv"]).items),
                f"import {QUERIES} queries": lambda: desk.accept(desk.queries(folder / "log.sql").items),
                "coverage": desk.coverage,
            }
            rows += (timed(name, work) for name, work in steps.items())
            bindings = nexus.ontology.bindings
    report((f"{tables} tables of {ROWS} rows", "ms", "CPU ms"), rows)
    print(f"{len(bindings.relationships)} relationships, {len(bindings.metrics)} metrics, {peak_megabytes():.0f} MB")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 1000)
