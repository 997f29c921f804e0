from pathlib import Path

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from datanexus.nl2sql.checks import RULES, WARNINGS
from datanexus.stores.model.repair import Unsound
from tests.engines import execute
from tests.nl2sql.shop import BINDINGS, DATA, GLOSSARY, TODAY

CASES = yaml.safe_load(Path(__file__).with_name("checks.yaml").read_text("utf-8"))


def listed(kind):
    return [(rule, case["ask"], sql) for rule, cases in CASES.items() for case in cases for sql in case[kind]]


@pytest.mark.parametrize(("rule", "question", "sql"), listed("wrong"))
def test_a_fault_is_found_by_its_rule(shop, rule, question, sql):
    assert rule in [each.rule for each in shop.queries.check(question, sql, TODAY).findings]


@pytest.mark.parametrize(("rule", "question", "sql"), listed("right"))
def test_its_repair_passes_every_rule(shop, rule, question, sql):
    assert shop.queries.check(question, sql, TODAY).findings == ()


@pytest.mark.parametrize("engine", ["duckdb", pytest.param("postgresql", marks=pytest.mark.engines)])
def test_the_rules_that_ask_the_data_work_on_other_engines(engine, open_workspace, tmp_path, request):
    url = f"duckdb:///{tmp_path}/shop.duckdb" if engine == "duckdb" else request.getfixturevalue("postgres_url")
    execute(url, *DATA.split(";"))
    nexus = open_workspace(glossary=GLOSSARY, bindings=BINDINGS, settings=f"language: en\ndatabase: {url}")
    asking = {"unknown_value", "not_in_nulls", "cut_off_day", "counted_gap", "missing_distinct", "merged_namesakes"}
    asking |= {"repeated_rows", "arbitrary_row"} | ({"integer_division"} if engine == "postgresql" else set())
    for rule, question, sql in (each for each in listed("wrong") if each[0] in asking):
        assert rule in [each.rule for each in nexus.queries.check(question, sql, TODAY).findings], sql
    for _, question, sql in (each for each in listed("right") if each[0] in asking and "LIKE" not in each[2]):
        assert nexus.queries.check(question, sql, TODAY).findings == (), sql


def test_every_rule_has_a_case_and_a_line_in_the_manual():
    manual = (Path(__file__).parents[2] / "docs/checks.md").read_text("utf-8")
    assert [rule.__name__ for rule in RULES if rule.__name__ not in CASES or f"`{rule.__name__}`" not in manual] == []


@pytest.mark.parametrize(
    ("sql", "advice"),
    [
        ("SELECT name FROM custmers", "Did you mean customers"),
        ("SELECT income FROM customers", "yearly_income (customers)"),
        ("SELECT net_sales FROM orders", "MEASURE(NetSales)"),
        ("SELECT 고객명 FROM semantic", "Did you mean CustomerName"),
        ("SELECT zzz FROM products", "Choose from: id, name, weight, speed"),
        ("SELECT name FROM customers WHERE city = 'Seuol'", "Did you mean 'Seoul'"),
        ("SELECT name FROM customers WHERE grade = 'gold'", "Did you mean 'G'"),
        ("SELECT name FROM customers WHERE name = 'Seoul'", "value of customers.city"),
        ("SELECT c.name FROM orders o JOIN customers c ON c.id = o.id", "orders.customer_id = customers.id"),
    ],
)
def test_a_finding_says_how_to_repair(shop, sql, advice):
    assert advice in " ".join(each.message for each in shop.queries.check("", sql).findings)


def test_a_warning_is_listed_without_failing_and_keeps_a_query_from_being_verified(shop):
    sql = "SELECT MAX(volts) FROM products"
    check = shop.queries.check("highest voltage", sql)
    assert (check.verdict, [each.rule for each in check.findings]) == ("pass", ["ordered_as_text"])
    with pytest.raises(Unsound):
        shop.queries.verify("highest voltage", sql)


def test_findings_follow_the_questions_language(shop):
    [found] = shop.queries.check("VIP 고객 목록", "SELECT name FROM customers").findings
    assert "VIP 고객" in found.message
    assert "question" not in found.message


def test_an_earlier_question_explains_a_filter(shop):
    sql = "SELECT MEASURE(Shipping) FROM semantic WHERE Channel = 'online'"
    assert shop.queries.check("and mailing cost?", sql).verdict == "fail"
    assert shop.queries.check("and mailing cost?", sql, previous=["online orders"]).verdict == "pass"


def test_a_query_whose_work_doubles_with_each_step_is_refused(shop):
    steps = ", ".join(f"t{n + 1} AS (SELECT a + a AS a FROM t{n})" for n in range(40))
    sql = f"WITH t0 AS (SELECT id AS a FROM orders), {steps} SELECT SUM(a) / COUNT(*) FROM t40"
    assert [each.rule for each in shop.queries.check("", sql).findings] == ["too_intricate"]


@given(st.sampled_from(listed("right")), st.sampled_from(listed("wrong")), st.integers(0, 200), st.integers(0, 200))
def test_any_splice_of_two_queries_gets_a_verdict(shop, first, second, cut, resume):
    head, tail = first[2].split(), second[2].split()
    sql = " ".join(head[: cut % len(head) + 1] + tail[resume % (len(tail) + 1) :])
    check = shop.queries.check(second[1], sql, TODAY)
    assert (check.verdict == "fail") == any(each.message and each.rule not in WARNINGS for each in check.findings)
