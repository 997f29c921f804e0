"""Governed answers over dates as they are really stored, and how their numbers are worded."""

from datetime import date, timedelta
from threading import Event

import pytest

from datanexus.answer.numbers import spell
from datanexus.stores.warehouse import Warehouse

TODAY = date(2025, 3, 1)
LABELS = {
    "Order": "order",
    "Placed": "order date",
    "Shipped": "ship date",
    "Paid": "payment date",
    "Sales": "sales",
    "Tally": "tally",
    "Counted": "tally date",
    "Opening": "opening stock",
    "Price": "price list",
    "Tier": "tier",
    "Since": "first day",
    "Until": "last day",
}
BINDINGS = """
entities:
  Order:
    table: sale
    key: [id]
    time: Placed
    attributes:
      Placed: {sql: placed, type: date}
      Shipped: {sql: shipped, type: date, format: "%Y%m%d"}
      Paid: {sql: paid, type: date}
  Tally: {table: tally, time: Counted, attributes: {Counted: {sql: counted, type: date}}}
  Price:
    table: price
    key: [item, since]
    attributes: {Tier: tier, Since: {sql: since, type: date}, Until: {sql: till, type: date}}
relationships:
  - {from: Order, to: Price, columns: [item], valid: {at: Placed, start: Since, end: Until}}
metrics:
  Sales: {entity: Order, sql: SUM(amount), unit: USD}
  Opening: {entity: Tally, sql: SUM(quantity), over_time: first}
"""
DAYS = [date(2024, 1, 1) + timedelta(each) for each in range(425)]
SALES = ", ".join(f"({at}, '{day}T05:00:00+09:00', '{day:%Y%m%d}', '{day}', 1, 10)" for at, day in enumerate(DAYS))
DATA = f"""
CREATE TABLE sale (id INT, placed TEXT, shipped TEXT, paid TEXT, item INT, amount INT);
INSERT INTO sale VALUES {SALES};
UPDATE sale SET shipped = '', paid = '' WHERE id = 100;
UPDATE sale SET shipped = '00000000', paid = NULL WHERE id = 101;
CREATE TABLE tally (counted TEXT, quantity INT);
INSERT INTO tally VALUES ('', 1), ('2024-01-31', 5), ('2024-02-29', 7);
CREATE TABLE price (item INT, since TEXT, till TEXT, tier TEXT);
INSERT INTO price VALUES (1, '2023-01-01', '', 'current');
"""


@pytest.fixture
def shop(open_workspace):
    glossary = "\n".join(f':{term} a skos:Concept; skos:prefLabel "{label}"@en .' for term, label in LABELS.items())
    return open_workspace(glossary=glossary, bindings=BINDINGS, data=DATA, settings="language: en")


def rows_of(shop, questions):
    return {question: shop.ask(question, today=TODAY).rows for question in questions}


def test_days_at_the_end_of_a_short_month_are_compared_with_as_many_days(shop):
    expected = {
        "sales growth on 2025-02-28 month over month": [[10, 10, 0]],
        "sales growth on 2025-02-28 year over year": [[10, 10, 0]],
        "sales growth month over month in the last 7 days": [[70, 70, 0]],
        "sales growth in February 2025 month over month": [[280, 310, -30 / 310]],
    }
    assert rows_of(shop, expected) == expected


def test_a_blank_date_is_no_date(shop):
    expected = {
        "how many orders with ship date before 2024-01-03": [[2]],
        "how many orders with payment date before 2024-01-03": [[2]],
        "how many orders with no ship date": [[2]],
        "how many orders with no payment date": [[2]],
        "earliest ship date": [["20240101"]],
        "order with the earliest payment date": [[0, "2024-01-01"]],
        "opening stock": [[5]],
        "sales by tier": [["current", 4250]],
    }
    assert rows_of(shop, expected) == expected
    for column in ("Shipped", "Paid"):
        sql = f"SELECT MEASURE(Sales) FROM semantic WHERE {column} < '2024-01-03'"
        assert shop.queries.check(f"sales with {LABELS[column]} before 2024-01-03", sql, TODAY).findings == ()


def test_a_time_with_an_offset_is_grouped_in_the_period_that_finds_it(shop):
    assert shop.ask("sales in February 2025 by month", today=TODAY).rows == [["2025-02-01", 280]]


def test_a_weekday_is_named(shop):
    assert shop.ask("sales on 2025-02-28 by weekday", today=TODAY).text == "weekday: Friday, sales: $10"


def test_a_stopped_question_does_not_make_later_ones_forget_where_the_data_ends(shop, monkeypatch):
    stop, run = Event(), Warehouse.run

    def run_then_stop(*given, **options):
        result = run(*given, **options)
        if options.get("cancel"):
            stop.set()
        return result

    with monkeypatch.context() as patch:
        patch.setattr(Warehouse, "run", run_then_stop)
        shop.ask("sales last month", today=TODAY, cancel=stop)
    assert shop.ask("sales next month", today=TODAY).reason.code == "no_data_then"


@pytest.mark.parametrize(
    ("value", "unit", "language", "spelled"),
    [
        (0.004, "USD", "en", "$0.004"),
        (-0.3, "KRW", "ko", "-0.3원"),
        (0.5, "JPY", "en", "¥0.5"),
        (0.00004, None, "en", "0.00004"),
        (-0.000000123, "%", "en", "-0.000012%"),
        (0.00996, "kg", "en", "0.01 kg"),
        (-0.0, "USD", "en", "$0"),
        (0.0, None, "en", "0"),
        (1200.0, None, "en", "1,200"),
        (99_999.5, "KRW", "ko", "10만 원"),
    ],
)
def test_only_zero_is_spelled_as_zero(value, unit, language, spelled):
    assert spell(value, unit, language) == spelled
