"""What differs between databases. Each text is an expression in the engine's own dialect, over `x` and `n`."""

from dataclasses import dataclass, replace
from functools import cache

from sqlglot import exp

from datanexus.compiler import trees
from datanexus.compiler.expressions import parse_expression
from datanexus.ontology.bindings import Scalar


@dataclass(frozen=True)
class Engine:
    dialect: str = ""
    day: str = "CAST(x AS DATE)"
    week: str | None = "CAST(DATE_TRUNC('week', x) AS DATE)"
    """None where a session setting decides the week's first day; it is then counted back by `weekday`."""
    month: str = "CAST(DATE_TRUNC('month', x) AS DATE)"
    quarter: str | None = "CAST(DATE_TRUNC('quarter', x) AS DATE)"
    year: str = "CAST(DATE_TRUNC('year', x) AS DATE)"
    add_days: str = "x + n"
    add_months: str = "CAST(x + n * INTERVAL '1' MONTH AS DATE)"
    weekday: str = "EXTRACT(ISODOW FROM x)"
    """From 1 for Monday to 7."""
    day_of_month: str = "EXTRACT(DAY FROM x)"
    month_of_year: str = "EXTRACT(MONTH FROM x)"
    hour: str = "EXTRACT(HOUR FROM CAST(x AS TIMESTAMP))"
    instant: str = "x"
    """For comparing two stored dates, of which one may have a time of day."""
    from_digits: str = "TO_DATE(NULLIF(x, ''), 'YYYYMMDD')"
    as_text: str = "CAST(x AS VARCHAR)"
    lowered: str = "LOWER(CAST(x AS VARCHAR))"
    """For matching part of a text, where a collation must not take é for e."""
    date_literal: str = "CAST(x AS DATE)"
    dividend: str = "CAST(x AS DOUBLE PRECISION)"
    """Integers divide to a whole number on some engines, and decimals to a few places."""
    averaged: str = "x"
    median: str | None = None
    not_true: str = "CASE WHEN x THEN 1 ELSE 0 END = 0"
    coerces_literals: bool = True
    """Whether a number column can be compared with digits in quotes."""
    orders_nulls: bool = True
    """Whether it has NULLS LAST."""

    def literal(self, value: Scalar) -> exp.Expr:
        if isinstance(value, bool):
            return exp.Boolean(this=value)
        if not isinstance(value, str):
            return trees.number(value)
        # Without the N, SQL Server turns what its code page lacks into question marks.
        return exp.National(this=value) if self.dialect == "tsql" and not value.isascii() else trees.text(value)

    def apply(self, template: str, x: exp.Expr, n: exp.Expr | None = None) -> exp.Expr:
        if template == "x":
            return x
        tree = _parsed(template, self.dialect).copy()
        for slot in list(tree.find_all(exp.Column)):
            value = (x if slot.name == "x" or n is None else n).copy()
            slot.replace(trees.operand(value) if isinstance(slot.parent, exp.Binary | exp.Interval) else value)
        return tree


@cache
def _parsed(template: str, dialect: str) -> exp.Expr:
    return parse_expression(template, dialect)


_PERCENTILE = "PERCENTILE_CONT(0.5) WITHIN GROUP (ORDER BY x)"
_POSTGRES = Engine(add_days="x + CAST(n AS INT)", median=_PERCENTILE, not_true="x IS NOT TRUE")
_TRINO = Engine(
    add_days="DATE_ADD('day', n, x)",
    add_months="DATE_ADD('month', n, x)",
    weekday="DAY_OF_WEEK(x)",
    from_digits="CAST(TRY(DATE_PARSE(x, '%Y%m%d')) AS DATE)",
    averaged="CAST(x AS DOUBLE)",
    coerces_literals=False,
)
ENGINES = {
    "sqlite": Engine(
        day="DATE(x)",
        week="DATE(x, '-6 days', 'weekday 1')",
        month="DATE(x, 'start of month')",
        instant="DATETIME(x)",
        quarter=None,
        year="DATE(x, 'start of year')",
        add_days="DATE(x, n || ' days')",
        add_months="DATE(x, n || ' months')",
        weekday="(CAST(STRFTIME('%w', x) AS INTEGER) + 6) % 7 + 1",
        day_of_month="CAST(STRFTIME('%d', x) AS INTEGER)",
        month_of_year="CAST(STRFTIME('%m', x) AS INTEGER)",
        hour="CAST(STRFTIME('%H', x) AS INTEGER)",
        from_digits="DATE(SUBSTR(x, 1, 4) || '-' || SUBSTR(x, 5, 2) || '-' || SUBSTR(x, 7, 2))",
        as_text="x",
        lowered="LOWER(x)",
        date_literal="x",
        not_true="x IS NOT TRUE",
    ),
    "duckdb": replace(
        _POSTGRES,
        from_digits="CAST(TRY_STRPTIME(x, '%Y%m%d') AS DATE)",
        dividend="x",
        median="MEDIAN(CAST(x AS DOUBLE))",
    ),
    # PostgreSQL can round a decimal to some places, but not a double.
    "postgres": replace(_POSTGRES, dividend="CAST(x AS DECIMAL)"),
    "redshift": replace(_POSTGRES, add_months="CAST(ADD_MONTHS(x, n) AS DATE)", averaged="CAST(x AS DOUBLE PRECISION)"),
    "mysql": Engine(
        week=None,
        month="DATE_SUB(CAST(x AS DATE), INTERVAL (DAYOFMONTH(x) - 1) DAY)",
        quarter=None,
        year="MAKEDATE(YEAR(x), 1)",
        add_days="DATE_ADD(x, INTERVAL n DAY)",
        add_months="DATE_ADD(x, INTERVAL n MONTH)",
        weekday="WEEKDAY(x) + 1",
        hour="EXTRACT(HOUR FROM CAST(x AS DATETIME))",
        from_digits="CAST(NULLIF(x, '') AS DATE)",
        as_text="x",
        lowered="LOWER(CAST(x AS CHAR)) COLLATE utf8mb4_bin",
        averaged="CAST(x AS DOUBLE)",
        not_true="x IS NOT TRUE",
        orders_nulls=False,
    ),
    "trino": _TRINO,
    "athena": _TRINO,
    "snowflake": Engine(
        week=None,
        add_days="DATEADD(DAY, n, x)",
        add_months="DATEADD(MONTH, n, x)",
        weekday="DAYOFWEEKISO(x)",
        averaged="CAST(x AS DOUBLE)",
        median="MEDIAN(x)",
    ),
    "bigquery": Engine(
        week="DATE_TRUNC(CAST(x AS DATE), ISOWEEK)",
        month="DATE_TRUNC(CAST(x AS DATE), MONTH)",
        quarter="DATE_TRUNC(CAST(x AS DATE), QUARTER)",
        year="DATE_TRUNC(CAST(x AS DATE), YEAR)",
        add_days="DATE_ADD(x, INTERVAL n DAY)",
        add_months="DATE_ADD(x, INTERVAL n MONTH)",
        weekday="MOD(EXTRACT(DAYOFWEEK FROM x) + 5, 7) + 1",
        hour="EXTRACT(HOUR FROM CAST(x AS DATETIME))",
        from_digits="SAFE.PARSE_DATE('%Y%m%d', x)",
        date_literal="x",
        dividend="x",
        not_true="x IS NOT TRUE",
        coerces_literals=False,
    ),
    "tsql": Engine(
        week=None,
        month="DATEFROMPARTS(YEAR(x), MONTH(x), 1)",
        quarter=None,
        year="DATEFROMPARTS(YEAR(x), 1, 1)",
        add_days="DATEADD(DAY, n, x)",
        add_months="DATEADD(MONTH, n, x)",
        weekday="(DATEPART(WEEKDAY, x) - DATEPART(WEEKDAY, '19000101') + 7) % 7 + 1",
        day_of_month="DAY(x)",
        month_of_year="MONTH(x)",
        hour="DATEPART(HOUR, CAST(x AS DATETIME2))",
        from_digits="TRY_CAST(NULLIF(x, '') AS DATE)",
        as_text="CAST(x AS NVARCHAR(4000))",
        lowered="LOWER(x)",
        averaged="CAST(x AS FLOAT)",
        orders_nulls=False,
    ),
    "oracle": Engine(
        day="TRUNC(x, 'DD')",
        week="TRUNC(x, 'IW')",
        month="TRUNC(x, 'MM')",
        quarter="TRUNC(x, 'Q')",
        year="TRUNC(x, 'YYYY')",
        add_months="ADD_MONTHS(x, n)",
        weekday="TRUNC(x, 'DD') - TRUNC(x, 'IW') + 1",
        from_digits="TO_DATE(x, 'YYYYMMDD')",
        as_text="TO_CHAR(x)",
        lowered="LOWER(x)",
        date_literal="TO_DATE(x, 'YYYY-MM-DD')",
        dividend="x",
        median="MEDIAN(x)",
    ),
    "databricks": Engine(
        add_days="DATE_ADD(x, n)",
        add_months="ADD_MONTHS(x, n)",
        weekday="WEEKDAY(x) + 1",
        from_digits="TO_DATE(NULLIF(x, ''), 'yyyyMMdd')",
        as_text="CAST(x AS STRING)",
        lowered="LOWER(x)",
        averaged="CAST(x AS DOUBLE)",
        median="MEDIAN(x)",
    ),
}


@cache
def engine_for(dialect: str) -> Engine:
    return replace(ENGINES.get(dialect, Engine()), dialect=dialect)
