"""SQL for engines that cannot run here passes the gate, and parses in their dialects to the same text."""

from contextlib import closing
from random import Random

import pytest
from sqlglot import exp, parse_one

from datanexus.answer.caller import OPERATOR
from datanexus.compiler.plans import compile_plan
from datanexus.ontology.plan import PERIOD, Compare, Count, Field, Limit, MetricOf, Order, Plan
from datanexus.stores import Stores
from tests.compiler.random_plans import RandomPlans
from tests.compiler.shop import shop

UNRUN = ["snowflake", "bigquery", "mssql", "oracle", "databricks", "redshift", "awsathena"]


@pytest.mark.parametrize("engine", UNRUN)
def test_random_plans_are_admitted_and_parse(engine, tmp_path):
    ontology = shop(f"{engine}://")
    with closing(Stores(tmp_path, ontology.settings)) as stores:
        dialect = stores.warehouse.dialect
        for number in range(25):
            compiled = compile_plan(RandomPlans(Random(f"{engine} {number}")).plan(), ontology)
            tree = parse_one(stores.warehouse.admit(compiled.tree, ontology, OPERATOR, compiled=True).sql, dialect)
            assert tree.named_selects == [column.name for column in compiled.columns]
            assert len(list(tree.find_all(exp.With))) <= 1
            if dialect in ("tsql", "oracle"):
                assert not tree.find(exp.Boolean, exp.Filter)


@pytest.mark.parametrize(
    ("dialect", "week", "top"),
    [
        ("snowflake", "DAYOFWEEKISO(", "LIMIT 3"),
        ("bigquery", "ISOWEEK)", "LIMIT 3"),
        ("tsql", "DATEPART(WEEKDAY, '19000101')", "TOP 3"),
        ("oracle", "'IW')", "FETCH FIRST 3 ROWS ONLY"),
        ("databricks", "DATE_TRUNC('WEEK'", "LIMIT 3"),
    ],
)
def test_weeks_start_on_monday_whatever_the_session_says(dialect, week, top):
    plan = Plan((Count("Order"),), (Field(PERIOD, grain="week"),), order=(Order(Count("Order"), True),), limit=Limit(3))
    sql = compile_plan(plan, shop(), dialect).sql
    assert week in sql
    assert top in sql


@pytest.mark.parametrize("dialect", ["tsql", "postgres", "redshift", "trino", "sqlite"])
def test_integers_are_not_divided_as_integers(dialect):
    division = parse_one(compile_plan(Plan((MetricOf("UnitsPerLine"),)), shop(), dialect).sql, dialect).find(exp.Div)
    assert division.this.is_type("double", "float", "decimal")


def test_sql_server_gets_korean_as_unicode():
    plan = Plan((Count("Region"),), conditions=(Compare(Field("RegionName"), "=", "서'울"),))
    assert "N'서''울'" in compile_plan(plan, shop(), "tsql").sql
