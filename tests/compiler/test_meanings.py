"""Worked examples of what random plans do not reach, on every engine."""

from datetime import date, datetime

from datanexus.compiler.names import identifier, written
from datanexus.compiler.plans import compile_plan
from datanexus.ontology.plan import (
    PERIOD,
    Aggregate,
    Compare,
    Count,
    Field,
    Growth,
    Has,
    IsNull,
    Limit,
    Matches,
    MetricOf,
    Not,
    OneOf,
    Order,
    Period,
    Plan,
    Threshold,
    Within,
)
from tests.compiler.shop import shop

UNITS, CUSTOMER, NAME = MetricOf("Units"), Field("Customer"), Field("CustomerName")
HOSTILE = "x'); DROP line; --\\"
ROWS = {
    "region": [(1, "north"), (2, "south")],
    "customer": [
        (n, name, age, None, 0, n, None, None) for n, name, age in [(1, "ann", 50), (2, "bob", 20), (3, HOSTILE, None)]
    ],
    "order": [
        (1, 1, datetime(2024, 1, 9, 23), None, "o", 1),
        (2, 1, datetime(2024, 1, 10), None, "o", 2),
        (3, 2, datetime(2024, 3, 5), None, "o", 3),
        (4, 1, datetime(2024, 3, 20), None, "o", 4),
    ],
    "line": [(1, 1, 1, 2, 1), (2, 1, 2, 10, 1), (3, 1, 1, 3, 1), (4, 1, 2, 20, 1)],
    "item": [(1, "tea", 1, "goods"), (2, "rice", 1, "goods")],
    "tag": [(1, "new")],
    "tagging": [(1, 1)],
    "quota": [(202402, 1, 7), (202403, 1, 9)],
}
JANUARY, MARCH = Period(date(2024, 1, 1), date(2024, 2, 1)), Period(date(2024, 3, 1), date(2024, 4, 1))
MARCH_SO_FAR = Period(date(2024, 3, 1), date(2024, 3, 10), to_date=True)
TOP = {"order": (Order(UNITS, True),), "limit": Limit(1)}


def having(*thresholds):
    return Plan(groups=(NAME,), conditions=(Has(CUSTOMER, "Order", thresholds=thresholds),), entity="Customer")


EXAMPLES = {
    "an unfinished period is compared with the same span of a named base": (
        Plan((Growth(UNITS, base=JANUARY),), conditions=(Within(MARCH_SO_FAR),)),
        [(0.5,)],
    ),
    "so is one that today cuts": (
        Plan((Growth(UNITS, base=JANUARY, elapsed_until=date(2024, 3, 10)),), conditions=(Within(MARCH),)),
        [(0.5,)],
    ),
    "a month so far holds its monthly rows": (Plan((MetricOf("Goal"),), conditions=(Within(MARCH_SO_FAR),)), [(9,)]),
    "a day holds its last hour": (
        Plan((UNITS,), conditions=(Compare(Field("Placed"), "=", date(2024, 1, 9)),)),
        [(2,)],
    ),
    "counting a value counts the rows that hold it": (Plan((Count("North"),)), [(1,)]),
    "an entity is listed by name": (Plan(entity="Senior"), [("ann",)]),
    "a list is sorted by what it does not show, nulls last": (
        Plan(groups=(NAME,), order=(Order(Field("Age"), True),), entity="Customer"),
        [("ann",), ("bob",), (HOSTILE,)],
    ),
    "a list is cut by a total that it does not show": (Plan(entity="Customer", **TOP), [("ann",)]),
    "groups are sorted by an attribute of theirs": (
        Plan((UNITS,), (CUSTOMER,), order=(Order(Field("Age")),)),
        [("bob", 3), ("ann", 32)],
    ),
    "the top one in each group": (
        Plan((UNITS,), (CUSTOMER, Field("Product")), order=TOP["order"], limit=Limit(1, within=(CUSTOMER,))),
        [("ann", "rice", 30), ("bob", "tea", 3)],
    ),
    "a filter by another plan's top rows": (
        Plan((Count("Order"),), conditions=(OneOf(CUSTOMER, Plan((UNITS,), (CUSTOMER,), **TOP)),)),
        [(3,)],
    ),
    "a threshold from another plan": (
        Plan((UNITS,), (CUSTOMER,), thresholds=(Threshold(UNITS, ">", Plan((Aggregate("max", Field("Postage")),))),)),
        [("ann", 32)],
    ),
    "a threshold on two totals": (
        Plan((UNITS,), (CUSTOMER,), thresholds=(Threshold(UNITS, "=", Aggregate("sum", Field("Postage"))),)),
        [("bob", 3)],
    ),
    "parents above the average of their children": (having(Threshold(Count("Order"), ">", "average")), [("ann",)]),
    "parents by two totals of their children": (
        having(Threshold(Aggregate("sum", Field("Postage")), "=", UNITS), Threshold(UNITS, ">", 0)),
        [("bob",)],
    ),
    "children beyond a bridge": (Plan((Count("Tag"),), conditions=(Has(Field("Tag"), "Line"),)), [(1,)]),
    "never": (Plan(entity="Customer", conditions=(Not(Has(CUSTOMER, "Order")),)), [(HOSTILE,)]),
    "a value stays a value": (Plan(entity="Customer", conditions=(Compare(NAME, "=", HOSTILE),)), [(HOSTILE,)]),
    "so does a part of one": (Plan(entity="Customer", conditions=(Matches(NAME, HOSTILE[1:], "end"),)), [(HOSTILE,)]),
    "a column can be asked for twice": (Plan((UNITS, UNITS)), [(35, 35)]),
}


def test_examples(shop_with):
    opened = shop_with(**ROWS)
    assert {name: list(opened.rows(plan)) for name, (plan, _) in EXAMPLES.items()} == {
        name: rows for name, (_, rows) in EXAMPLES.items()
    }


def test_semantic_sql_that_engines_would_differ_on(shop_with):
    opened = shop_with(**ROWS)
    assert list(opened.sql("SELECT ROUND(MEASURE(UnitsPerLine), 1) AS mean FROM semantic")) == [(8.8,)]
    assert list(opened.sql("SELECT MEASURE(Units) FROM semantic WHERE Placed IN ('2024-01-09', '2024-03-05')")) == [
        (5,)
    ]


def test_a_date_is_its_own_midnight(shop_with):
    midnight = (1, 1, datetime(2024, 1, 10), "20240110", "o", 1)
    same = Compare(Field("Placed"), "=", Field("Shipped"))
    assert list(shop_with(order=[midnight]).rows(Plan((Count("Order"),), conditions=(same,)))) == [(1,)]


def test_a_result_says_what_it_rests_on():
    net = MetricOf("Net")
    compiled = compile_plan(Plan((net, Growth(net)), (Field(PERIOD, grain="month"), CUSTOMER)), shop())
    assert [(each.name, each.kind, each.unit) for each in compiled.columns] == [
        ("month", "time", None),
        ("Customer", "group", None),
        ("Net", "measure", "USD"),
        ("Net_growth", "measure", "%"),
    ]
    assert compiled.times == ("Placed", "Returned")
    assert {"Gross", "Refunds", "ValidOrder"} <= set(compiled.terms)
    assert not compiled.overlapping
    assert compile_plan(Plan((UNITS,), (Field("Tag"),)), shop()).overlapping


def test_a_period_leaves_its_column_bare_for_an_index():
    assert "o.placed >= '2024-03-01'" in compile_plan(Plan((UNITS,), conditions=(Within(MARCH),)), shop()).sql


def test_a_name_is_quoted_only_where_it_must_be():
    assert [written(name, "postgres") for name in ("qty", "Qty", "unit price")] == ["qty", '"Qty"', '"unit price"']
    assert identifier(written('q"t', "postgres")).name == 'q"t'


def test_blank_digits_are_no_date(shop_with):
    stored = enumerate(["", "        ", "00000000", None, "20240105"])
    filled = shop_with(order=[(n, None, None, day, "o", 1) for n, day in stored], quota=[(0, 1, 7), (202402, 1, 9)])
    shipped, before_march = Field("Shipped"), Period(None, MARCH.start)
    counts = (Count("Order", (each,)) for each in (Within(before_march, shipped), IsNull(shipped)))
    plan = Plan((*counts, Aggregate("min", shipped), MetricOf("Goal", (Within(before_march),))))
    assert [list(row) for row in filled.rows(plan)] == [[1, 4, "20240105", 9]]
