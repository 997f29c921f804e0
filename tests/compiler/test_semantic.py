"""Semantic SQL gives what the same plan gives, and whatever it is handed ends in SQL or in a named refusal."""

from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sqlglot import exp, parse_one

from datanexus.errors import Refusal
from tests.compiler.agreement import open_shop
from tests.compiler.random_semantic import RandomQueries
from tests.compiler.shop import random_data, rows_of

PIECES = """
    period Gross Senior North Festival Customer Referrer Line Tagging Tag TagName Age Placed Shipped QuotaMonth c1 c2 * NULL
    MEASURE() MEASURE(Net) MEASURE(Age) MEASURE(*) MEASURE(1,2) MEASURE(North) MEASURE(Closing) COUNT(*) COUNT() MIN(Age,1)
    SUM(Age+1) MAX(period) MAX(Line) SUM(Senior) SUM(Customer) RANK()OVER() DATE_TRUNC('month',Age) DATE_TRUNC(period)
    DATE_TRUNC('day',Senior) DATE_TRUNC('week',QuotaMonth) Referrer.Festival Referrer.Referrer Referrer.period Line.Line
    0 1 -1 99 1e999 0x1F 'x' '' '2024-02-30' '2024-01-01' '9999-12-31' '0001-01-01' TRUE (SELECT(1)) (SELECT(Age))
    ({}) -({}) NOT({}) ({})+1 ({})=1 ({})>'2024-01-01' ({})IN(1,'a') ({})IN() SUM({}) SUM({})OVER() LOWER({}) MEASURE({})
    (SELECT({})FROM(semantic)) EXISTS(SELECT(1)WHERE({})) DATE_TRUNC('year',{}) IIF({},1,0) semantic.Age Tag=1 Line=1
""".split()  # noqa: SIM905


@pytest.mark.parametrize("seed", range(1))
def test_a_query_gives_what_its_plan_means(warehouse_url, seed, tmp_path):
    with open_shop(warehouse_url, random_data(seed), tmp_path) as shop:
        for number in range(50):
            query, plan = RandomQueries(Random(f"{seed} {number}")).query()
            shop.check(plan, query)


def mutated(seed):
    random = Random(seed)
    tree = parse_one(RandomQueries(random).query()[0], "sqlite")
    for _ in range(random.choice([1, 1, 2])):
        node = random.choice([*tree.find_all(exp.Condition), *tree.selects])
        node.replace(exp.Var(this=random.choice(PIECES).format(node)))
    return tree.sql("sqlite")


@settings(max_examples=250)
@given(st.integers().map(mutated))
def test_a_damaged_query_is_answered_or_refused_with_a_reason(small_shop, query):
    try:
        rows = small_shop.sql(query)
    except Refusal as refusal:
        assert refusal.text("en") != refusal.text("ko")
    else:
        assert all(isinstance(row, tuple) for row in rows)


CUSTOMERS = [
    (1, "ann", 50, None, 0, 1, "a", None),
    (2, "bob", 20, None, 0, 2, "a", 1),
    (3, "bob", None, None, 0, None, "a", 1),
    (4, "gone", 70, None, 1, 1, "a", None),
]
ORDERS = [
    (1, 1, "2024-01-31 23:00", None, "o", 1),
    (2, 2, "2024-02-01", None, "o", 2),
    (3, 3, "2024-02-09", None, "o", 4),
]
LINES = [(1, 1, 1, 1, 10), (1, 2, 1, 2, 10), (2, 1, 1, 1, 5), (3, 1, 1, 1, 4)]


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    folder = tmp_path_factory.mktemp("semantic")
    regions, refunds = [(1, "north"), (2, "south")], [(1, 1, "2024-03-01", 6)]
    data = rows_of(region=regions, customer=CUSTOMERS, order=ORDERS, line=LINES, refund=refunds)
    with open_shop(f"sqlite:///{folder}/shop.sqlite", data, folder) as opened:
        yield opened


@pytest.mark.parametrize(
    ("query", "rows"),
    [
        ("SELECT Customer, MEASURE(Net) net FROM semantic ORDER BY net", [("bob", 4), ("bob", 5), ("ann", 24)]),
        ("SELECT MEASURE(Gross) FROM semantic WHERE RegionName <> 'north'", [(5,)]),
        ("SELECT MEASURE(Gross) FROM semantic WHERE NOT Senior", [(9,)]),
        ("SELECT MEASURE(Gross) FROM semantic WHERE North", [(30,)]),
        ("SELECT MEASURE(Gross) FROM semantic WHERE Customer = 'bob'", [(9,)]),
        ("SELECT MEASURE(Gross) FROM semantic s WHERE s.Referrer.CustomerName LIKE 'a%'", [(9,)]),
        ("SELECT MEASURE(Gross) FROM semantic WHERE period <= '2024-01-31'", [(30,)]),
        ("SELECT MEASURE(Gross) FROM semantic WHERE period = DATE '2024-01-31'", [(30,)]),
        ("SELECT MEASURE(Gross) FROM semantic WHERE Placed > '2024-01-31 23:30:00'", [(9,)]),
        ("SELECT MEASURE(Gross) - MEASURE(Refunds) FROM semantic WHERE Age = 20", [(5,)]),
        ("SELECT MEASURE(Units) / MEASURE(Line) FROM semantic", [(1.25,)]),
        ("SELECT SUM(Postage), MEASURE(Units), COUNT(DISTINCT CustomerName) FROM semantic", [(7, 5, 2)]),
        ("SELECT Age FROM semantic GROUP BY Age HAVING MEASURE(Refunds) < 1 AND MEASURE(Gross) > 4", [(20,)]),
        ("SELECT Age / 20 * 20 AS band, MEASURE(Customer) FROM semantic WHERE Age > 1 ORDER BY 1", [(20, 1), (40, 1)]),
        ("SELECT Senior, MEASURE(Customer) FROM semantic ORDER BY 1", [(0, 2), (1, 1)]),
        ("SELECT CustomerName FROM semantic ORDER BY 1", [("ann",), ("bob",), ("bob",)]),
        ("SELECT COUNT(*) FROM (SELECT 1 FROM semantic WHERE Senior) s", [(1,)]),
        ("SELECT DISTINCT CustomerName FROM semantic ORDER BY 1", [("ann",), ("bob",)]),
        ("SELECT CustomerName FROM semantic WHERE Age > (SELECT AVG(Age) FROM semantic)", [("ann",)]),
        ("SELECT CustomerName FROM semantic ORDER BY MEASURE(Gross) DESC LIMIT 1", [("ann",)]),
        (
            "SELECT DATE_TRUNC('month', period) AS month, SUM(MEASURE(Gross)) OVER (ORDER BY DATE_TRUNC('month', period))"
            " FROM semantic GROUP BY month ORDER BY month",
            [("2024-01-01", 30), ("2024-02-01", 39)],
        ),
        (
            "SELECT r.id, s.Gross FROM (SELECT RegionName, MEASURE(Gross) FROM semantic) s"
            " JOIN region r ON r.name = s.RegionName ORDER BY 1",
            [(1, 30), (2, 5)],
        ),
    ],
)
def test_example(shop, query, rows):
    assert list(shop.sql(query)) == rows


@pytest.mark.parametrize(
    ("query", "code"),
    [
        ("SELECT * FROM semantic", "semantic_star"),
        ("SELECT COUNT(*) FROM semantic", "semantic_aggregate"),
        ("SELECT SUM(MEASURE(Gross)) FROM semantic", "semantic_aggregate"),
        ("SELECT Gross FROM semantic", "semantic_bare_metric"),
        ("SELECT MEASURE(Gros) FROM semantic", "semantic_misspelt"),
        ("SELECT Weather FROM semantic", "semantic_unknown"),
        ("SELECT Region.Age FROM semantic", "semantic_unknown"),
        ("SELECT MEASURE(Age) FROM semantic", "not_a_measure"),
        ("SELECT Age FROM semantic WHERE MEASURE(Gross) > 1", "semantic_misplaced"),
        ("SELECT Age, MEASURE(Gross) FROM semantic GROUP BY Status", "semantic_ungrouped"),
        ("SELECT MEASURE(Gross) FROM semantic WHERE period > 'March'", "semantic_date"),
        ("SELECT MEASURE(Gross) FROM semantic WHERE period > '2024-02-30'", "semantic_date"),
        ("SELECT Age FROM semantic JOIN region ON 1 = 1", "semantic_join"),
        ("SELECT Age, MEASURE(Gross) FROM semantic GROUP BY ROLLUP (Age)", "semantic_subtotals"),
        ("SELECT ProductName, SUM(Postage) FROM semantic", "fan_out"),
        ("SELECT Line, MEASURE(Units) FROM semantic", "composite_key"),
        ("SELECT MEASURE(Closing) FROM semantic WHERE period < '2024-01-01' OR Cost = 1", "mixed_balance"),
    ],
)
def test_refusal(shop, query, code):
    with pytest.raises(Refusal) as refused:
        shop.sql(query)
    assert refused.value.code == code
