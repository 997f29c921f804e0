"""A small shop that uses every kind of binding, and random data for it with nulls, orphans and namesakes."""

from datetime import date, datetime, timedelta
from fractions import Fraction
from random import Random

import yaml
from sqlglot import exp, transpile

from datanexus.ontology import Ontology
from datanexus.ontology.bindings import Bindings
from datanexus.settings import Settings

FISCAL_START = 3
BINDINGS = """
entities:
  Region: {table: region, key: [id], name: RegionName, attributes: {RegionName: name}}
  Grade: {table: code, key: [grp, code], name: GradeName, attributes: {GradeName: label}}
  Customer:
    table: customer
    key: [id]
    name: CustomerName
    time: Joined
    where: gone = 0
    attributes:
      CustomerName: name
      Age: {sql: age, type: number, aggregate: avg}
      AgeBand: CASE WHEN age >= 40 THEN 'older' ELSE 'younger' END
      Joined: {sql: joined, type: date}
  Order:
    table: order
    key: [id]
    time: Placed
    attributes:
      Placed: {sql: placed, type: date}
      Shipped: {sql: shipped, type: date, format: "%Y%m%d"}
      Status: status
      Postage: {sql: postage, type: number, unit: USD}
  Line:
    table: line
    key: [order_id, seq]
    attributes:
      Quantity: {sql: qty, type: number}
      Margin: {sql: price - Product.Cost, type: number}
  Product:
    query: SELECT id, name, cost FROM item WHERE kind = 'goods'
    key: [id]
    name: ProductName
    attributes: {ProductName: name, Cost: {sql: cost, type: number}}
  Tariff:
    table: tariff
    key: [product_id, since]
    attributes: {Tier: tier, Since: {sql: since, type: date}, Until: {sql: till, type: date}}
  Tag: {table: tag, key: [id], name: TagName, attributes: {TagName: name}}
  Tagging: {table: tagging, bridge: true}
  Return: {table: refund, key: [id], time: Returned, attributes: {Returned: {sql: returned, type: date}}}
  Claim: {table: claim}
  StockCount: {table: stock, time: Counted, attributes: {Counted: {sql: counted, type: date}}}
  Quota: {table: quota, time: QuotaMonth, attributes: {QuotaMonth: {sql: ym, type: date, format: "%Y%m"}}}
relationships:
  - {from: Customer, to: Region, columns: [region_id]}
  - {from: Customer, to: Grade, columns: [grade], constants: {grp: grade}}
  - {from: Customer, to: Customer, columns: [referrer_id], role: Referrer}
  - {from: Order, to: Customer, columns: [customer_id]}
  - {from: Line, to: Order, columns: [order_id]}
  - {from: Line, to: Product, columns: [product_id]}
  - {from: Line, to: Tariff, columns: [product_id], valid: {at: Placed, start: Since, end: Until}}
  - {from: Tagging, to: Product, columns: [product_id]}
  - {from: Tagging, to: Tag, columns: [tag_id]}
  - {from: Return, to: Order, columns: [order_id]}
  - {from: Claim, to: Line, columns: [order_id, seq]}
  - {from: StockCount, to: Product, columns: [product_id]}
  - {from: Quota, to: Region, columns: [region_id]}
segments:
  ValidOrder: {entity: Order, where: "status <> 'c'"}
  OpenOrder: {entity: Order, where: "shipped IS NULL OR status = 'h'"}
  ShippedOrder: {entity: Order, where: shipped IS NOT NULL, time: Shipped}
  Senior: {entity: Customer, where: age >= 40}
values:
  North: {attribute: RegionName, value: north}
periods:
  Festival: {ranges: [[2023-12-20, 2024-01-10], [2024-12-15, 2025-01-05]]}
metrics:
  Gross: {entity: Line, sql: SUM(qty * price), only: [ValidOrder], unit: USD}
  Units: {entity: Line, sql: SUM(qty)}
  Costs: {entity: Line, sql: SUM(qty * Product.Cost)}
  UnitsPerLine: {entity: Line, sql: SUM(qty) / COUNT(*), only: [ValidOrder]}
  Refunds: {entity: Return, sql: SUM(amount), unit: USD}
  Buyers: {entity: Order, sql: COUNT(DISTINCT customer_id)}
  MeanPostage: {entity: Order, sql: AVG(postage), only: [Senior]}
  Shipments: {entity: Order, sql: COUNT(*), only: [ShippedOrder], time: Shipped}
  Spread: {entity: Line, sql: SUM(qty) - SUM(price)}
  Goal: {entity: Quota, sql: SUM(amount)}
  Closing: {entity: StockCount, sql: SUM(qty), over_time: last}
  Opening: {entity: StockCount, sql: SUM(qty), over_time: first}
  MeanStock: {entity: StockCount, sql: SUM(qty), over_time: average}
  MeanPeak: {entity: StockCount, sql: MAX(qty), over_time: average}
  Net: {formula: Gross - Refunds, unit: USD}
  RefundRate: {formula: Refunds / Gross, unit: "%"}
  NetPerShipment: {formula: (Net + 1) / Shipments}
"""
TABLES = {
    "region": "id INT, name VARCHAR(20)",
    "code": "grp VARCHAR(20), code VARCHAR(20), label VARCHAR(20)",
    "customer": "id INT, name VARCHAR(20), age INT, joined DATE, gone INT, region_id INT, grade VARCHAR(20), "
    "referrer_id INT",
    "order": "id INT, customer_id INT, placed TIMESTAMP, shipped VARCHAR(8), status VARCHAR(1), postage INT",
    "line": "order_id INT, seq INT, product_id INT, qty INT, price DECIMAL(8, 2)",
    "item": "id INT, name VARCHAR(20), cost INT, kind VARCHAR(20)",
    "tariff": "product_id INT, since DATE, till DATE, tier VARCHAR(20)",
    "tag": "id INT, name VARCHAR(20)",
    "tagging": "product_id INT, tag_id INT",
    "refund": "id INT, order_id INT, returned DATE, amount INT",
    "claim": "order_id INT, seq INT",
    "stock": "counted DATE, product_id INT, qty INT",
    "quota": "ym INT, region_id INT, amount INT",
}
NAMES = ["ann", "bob", "o'hara", "50%_off!", "a\\b", "élan", "가나"]
DAYS = [
    date(year, month, 1) + timedelta(offset)
    for year, month in [(2023, 12), (2024, 1), (2024, 2), (2024, 3), (2024, 7), (2024, 12), (2025, 1), (2025, 3)]
    for offset in (-1, 0, 6)
]


def shop(database=None, bindings=BINDINGS):
    settings = Settings(language="en", database=database, fiscal_year_start=FISCAL_START)
    return Ontology(settings, bindings=Bindings.model_validate(yaml.safe_load(bindings)))


def random_data(seed):
    """Each table's rows, as dictionaries."""
    random = Random(seed)

    def maybe(choices):
        return None if random.random() < 0.12 else random.choice(choices)

    def ids(most):
        return range(1, random.randint(most // 2, most) + 1)

    def moment():
        day = maybe(DAYS)
        return day and datetime(day.year, day.month, day.day, random.choice([0, 9, 23]))

    def customer(n):
        facts = maybe(NAMES), maybe([20, 35, 40, 61]), maybe(DAYS), int(random.random() < 0.15)
        return n, *facts, maybe(range(1, 5)), maybe("abx"), maybe(range(1, 8))

    def order(n):
        shipped = maybe(DAYS)
        return n, maybe(range(1, 8)), moment(), shipped and f"{shipped:%Y%m%d}", maybe("ooch"), maybe(range(9))

    def line(order, seq):
        return order, seq, maybe(range(1, 6)), maybe(range(5)), maybe([Fraction(n, 4) for n in (2, 5, 12, 40)])

    def tariffs(product):
        start, middle = sorted(random.sample(DAYS[:-1], 2))
        return [(product, start, middle, maybe("ab")), (product, middle + timedelta(1), maybe(DAYS[-1:]), "c")]

    rows = {
        "region": [(n, maybe(["north", "north", "south"])) for n in ids(4)],
        "code": [(group, code, group + code) for group in ("grade", "other") for code in "ab"],
        "customer": [customer(n) for n in ids(7)],
        "order": [order(n) for n in ids(20)],
        "line": [line(order, seq) for order in ids(20) for seq in range(random.randint(0, 3))],
        "item": [(n, maybe(NAMES), maybe(range(4)), random.choice(["goods"] * 4 + ["fee"])) for n in ids(5)],
        "tariff": [row for product in ids(4) for row in tariffs(product)],
        "tag": [(n, maybe(["new", "new", "sale"])) for n in ids(4)],
        "tagging": [(maybe(range(1, 6)), maybe(range(1, 5))) for _ in ids(9)],
        "refund": [(n, maybe(range(1, 20)), maybe(DAYS), maybe(range(12))) for n in ids(10)],
        "stock": [(maybe(DAYS[::2]), maybe(range(1, 6)), maybe(range(9))) for _ in ids(24)],
        "quota": [(int(f"{random.choice(DAYS):%Y%m}"), maybe(range(1, 5)), maybe(range(50))) for _ in ids(10)],
        "claim": [(maybe(range(1, 20)), maybe(range(3))) for _ in ids(20)],
    }
    return rows_of(**rows)


def rows_of(**rows):
    return {table: [dict(zip(_columns(table), row, strict=True)) for row in rows.get(table, ())] for table in TABLES}


def _columns(table):
    return [part.split()[0] for part in TABLES[table].replace("8, 2", "").split(", ")]


def statements(data, dialect):
    """The SQL that replaces the tables with this data."""
    for table, rows in data.items():
        columns = TABLES[table].replace("TIMESTAMP", "DATETIME") if dialect == "mysql" else TABLES[table]
        values = ", ".join(f"({', '.join(_literal(value, dialect) for value in row.values())})" for row in rows)
        for sql in f'DROP TABLE IF EXISTS "{table}"', f'CREATE TABLE "{table}" ({columns})':
            yield transpile(sql, write=dialect)[0]
        if rows:
            yield f"INSERT INTO {exp.to_identifier(table, quoted=True).sql(dialect)} VALUES {values}"


def _literal(value, dialect):
    if isinstance(value, date):
        return (
            f"'{value}'"
            if dialect == "sqlite"
            else f"{'TIMESTAMP' if isinstance(value, datetime) else 'DATE'} '{value}'"
        )
    return exp.convert(float(value) if isinstance(value, Fraction) else value).sql(dialect)
