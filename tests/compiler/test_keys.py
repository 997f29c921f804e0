"""A key that is not unique never yields a doubled sum."""

from datetime import date, datetime

import pytest

from datanexus.errors import Refusal
from datanexus.ontology.plan import Compare, Count, Field, MetricOf, Plan

UNITS = MetricOf("Units")
ROWS = {
    "region": [(1, "north")],
    "code": [("grade", "a", "gold"), ("other", "a", "else")],
    "customer": [(1, "ann", 50, None, 0, 1, "a", None), (1, "ann, deleted", 50, None, 1, 1, "a", None)],
    "order": [(1, 1, datetime(2024, 1, 31, 9), None, "o", 1)],
    "line": [(1, 1, 1, 5, 10)],
    "item": [(1, "tea", 2, "goods"), (1, "tea", 2, "fee")],
    "tariff": [(1, date(2024, 1, 1), date(2024, 1, 31), "a"), (1, date(2024, 2, 1), None, "b")],
    "tag": [(1, "new")],
    "tagging": [(1, 1), (1, 1)],
}
SECOND_ROWS = {
    "region": ("RegionName", "north", (1, "north")),
    "code": ("GradeName", "gold", ("grade", "a", "gold")),
    "customer": ("CustomerName", "ann", ROWS["customer"][0]),
    "item": ("ProductName", "tea", (1, "tea", 3, "goods")),
    "tariff": ("Tier", "a", (1, date(2024, 1, 31), date(2024, 1, 31), "a")),
}


def test_rows_that_a_binding_tells_apart_are_no_duplicates(shop_with):
    shop = shop_with(**ROWS)
    for attribute, value, _ in [*SECOND_ROWS.values(), ("TagName", "new", None)]:
        assert list(shop.rows(Plan((UNITS,), (Field(attribute),)))) == [(value, 5)]


@pytest.mark.parametrize("table", SECOND_ROWS)
def test_a_second_parent_is_refused_on_every_route(shop_with, table):
    attribute, value, row = SECOND_ROWS[table]
    shop = shop_with(**ROWS | {table: [*ROWS[table], row]})
    attempts = [
        lambda: shop.rows(Plan((UNITS,), (Field(attribute),))),
        lambda: shop.rows(Plan((UNITS,), conditions=(Compare(Field(attribute), "=", value),))),
        lambda: shop.sql(f"SELECT {attribute}, MEASURE(Units) FROM semantic"),
    ]
    for attempt in attempts:
        with pytest.raises(Refusal) as refused:
            attempt()
        assert refused.value.code == "key_not_unique"
    assert list(shop.rows(Plan((UNITS,)))) == [(5,)]


def test_a_row_expression_does_not_read_two_parents(shop_with):
    shop = shop_with(**ROWS | {"item": [*ROWS["item"], (1, "tea", 3, "goods")]})
    with pytest.raises(Refusal) as refused:
        shop.rows(Plan((MetricOf("Costs"),)))
    assert refused.value.code == "key_not_unique"


def test_a_key_that_is_reached_past_a_table(shop_with):
    """A claim holds its order's key, so its line is not joined."""
    shop = shop_with(**ROWS | {"claim": [(1, 1)], "order": ROWS["order"] * 2})
    with pytest.raises(Refusal) as refused:
        shop.rows(Plan((Count("Claim"),), (Field("Status"),)))
    assert refused.value.code == "key_not_unique"
