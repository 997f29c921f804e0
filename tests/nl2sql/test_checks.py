from pathlib import Path

import pytest
import yaml

from datanexus.nl2sql.checks import RULES
from tests.nl2sql.shop import TODAY

CASES = yaml.safe_load(Path(__file__).with_name("checks.yaml").read_text("utf-8"))


def listed(kind):
    return [(rule, case["ask"], sql) for rule, cases in CASES.items() for case in cases for sql in case[kind]]


@pytest.mark.parametrize(("rule", "question", "sql"), listed("wrong"))
def test_a_fault_is_found_by_its_rule(shop, rule, question, sql):
    assert rule in [each.rule for each in shop.queries.check(question, sql, TODAY).findings]


@pytest.mark.parametrize(("rule", "question", "sql"), listed("right"))
def test_its_repair_passes_every_rule(shop, rule, question, sql):
    assert shop.queries.check(question, sql, TODAY).findings == ()


def test_every_rule_has_a_case_and_a_line_in_the_manual():
    manual = (Path(__file__).parents[2] / "docs/checks.md").read_text("utf-8")
    assert [rule.__name__ for rule in RULES if rule.__name__ not in CASES or f"`{rule.__name__}`" not in manual] == []


@pytest.mark.parametrize(
    ("sql", "advice"),
    [
        ("SELECT name FROM custmers", "Did you mean customers"),
        ("SELECT income FROM customers", "yearly_income (customers)"),
        ("SELECT net_sales FROM orders", "MEASURE(NetSales)"),
        ("SELECT zzz FROM products", "Choose from: id, name, weight, speed"),
        ("SELECT name FROM customers WHERE city = 'Seuol'", "Did you mean 'Seoul'"),
        ("SELECT name FROM customers WHERE grade = 'gold'", "Did you mean 'G'"),
        ("SELECT name FROM customers WHERE name = 'Seoul'", "value of customers.city"),
        ("SELECT c.name FROM orders o JOIN customers c ON c.id = o.id", "orders.customer_id = customers.id"),
    ],
)
def test_a_finding_says_how_to_repair(shop, sql, advice):
    assert advice in " ".join(each.message for each in shop.queries.check("", sql).findings)


def test_findings_follow_the_questions_language(shop):
    [found] = shop.queries.check("VIP 고객 목록", "SELECT name FROM customers").findings
    assert "VIP 고객" in found.message
    assert "question" not in found.message


def test_an_earlier_question_explains_a_filter(shop):
    sql = "SELECT MEASURE(Shipping) FROM semantic WHERE Channel = 'online'"
    assert shop.queries.check("and shipping cost?", sql).verdict == "fail"
    assert shop.queries.check("and shipping cost?", sql, previous=["online orders"]).verdict == "pass"
