"""What each of the shop's terms means on one row, in plain Python. It shares no code with the compiler."""

import operator
import statistics
from datetime import date, datetime, timedelta
from fractions import Fraction
from itertools import product

from dateutil.relativedelta import relativedelta

from datanexus.ontology.plan import (
    PERIOD,
    AllOf,
    AnyOf,
    Arithmetic,
    MetricOf,
    Not,
)
from tests.compiler.shop import FISCAL_START

OPERATORS = {"=": operator.eq, "<>": operator.ne, "<": operator.lt, "<=": operator.le, ">": operator.gt}
OPERATORS |= {">=": operator.ge, "+": operator.add, "-": operator.sub, "*": operator.mul}
OPERATORS["/"] = lambda a, b: Fraction(a) / b if b else None
MONTHS = {"month": 1, "quarter": 3, "half": 6, "year": 12}
FESTIVALS = [(date(2023, 12, 20), date(2024, 1, 10)), (date(2024, 12, 15), date(2025, 1, 5))]


def calculate(symbol, a, b):
    return None if a is None or b is None else OPERATORS[symbol](a, b)


def apply(function, values):
    known = [value for value in values if value is not None]
    if function.startswith("count"):
        return len(set(known) if function == "count_distinct" else known)
    if function in ("avg", "median"):
        known = [Fraction(value) for value in known]
    functions = {"sum": sum, "min": min, "max": max, "avg": statistics.mean, "median": statistics.median}
    return functions[function](known) if known else None


def day_of(moment):
    return moment.date() if isinstance(moment, datetime) else moment


def at(moment, grain):
    day = day_of(moment)
    if grain.removeprefix("fiscal_") in MONTHS:
        first = FISCAL_START if grain.startswith("fiscal_") else 1
        day = day.replace(day=1)
        while (day.month - first) % MONTHS[grain.removeprefix("fiscal_")]:
            day -= relativedelta(months=1)
        return day
    parts = {"day": day, "week": day - timedelta(day.weekday()), "weekday": day.isoweekday(), "day_of_month": day.day}
    parts |= {"month_of_year": day.month, "quarter_of_year": (day.month + 2) // 3, "hour": getattr(moment, "hour", 0)}
    return parts[grain]


def cost(line):
    return line["Product"] and line["Product"]["cost"]


ATTRIBUTES = {
    "RegionName": ("Region", lambda row: row["name"]),
    "GradeName": ("Grade", lambda row: row["label"]),
    "CustomerName": ("Customer", lambda row: row["name"]),
    "Age": ("Customer", lambda row: row["age"]),
    "AgeBand": ("Customer", lambda row: "older" if (row["age"] or 0) >= 40 else "younger"),
    "Joined": ("Customer", lambda row: row["joined"]),
    "Placed": ("Order", lambda row: row["placed"]),
    "Shipped": ("Order", lambda row: row["shipped"] and date.fromisoformat(row["shipped"])),
    "Status": ("Order", lambda row: row["status"]),
    "Postage": ("Order", lambda row: row["postage"]),
    "Quantity": ("Line", lambda row: row["qty"]),
    "Margin": ("Line", lambda row: calculate("-", row["price"], cost(row))),
    "ProductName": ("Product", lambda row: row["name"]),
    "Cost": ("Product", lambda row: row["cost"]),
    "Tier": ("Tariff", lambda row: row["tier"]),
    "TagName": ("Tag", lambda row: row["name"]),
    "Returned": ("Return", lambda row: row["returned"]),
    "Counted": ("StockCount", lambda row: row["counted"]),
    "QuotaMonth": ("Quota", lambda row: date(row["ym"] // 100, row["ym"] % 100, 1)),
}
SEGMENTS = {
    "ValidOrder": ("Order", lambda row: row["status"] not in ("c", None)),
    "OpenOrder": ("Order", lambda row: row["shipped"] is None or row["status"] == "h"),
    "ShippedOrder": ("Order", lambda row: row["shipped"] is not None),
    "Senior": ("Customer", lambda row: (row["age"] or 0) >= 40),
}
PARENTS = {
    "Line": ["Order", "Product", "Tariff"],
    "Return": ["Order"],
    "Claim": ["Order", "Line"],
    "Order": ["Customer"],
    "Customer": ["Region", "Grade"],
    "StockCount": ["Product"],
    "Quota": ["Region"],
}
TIMES = {"Line": "Placed", "Order": "Placed", "Return": "Returned", "Customer": "Joined", "StockCount": "Counted"}
TIMES |= {"Quota": "QuotaMonth", "Claim": "Placed", "Shipments": "Shipped", "ShippedOrder": "Shipped"}


def total(function, value):
    return lambda rows: apply(function, map(value, rows))


UNITS = total("sum", lambda row: row["qty"])
METRICS = {  # entity, value, only, whether no rows are 0 in a formula
    "Gross": ("Line", total("sum", lambda row: calculate("*", row["qty"], row["price"])), ["ValidOrder"], True),
    "Units": ("Line", UNITS, [], True),
    "Costs": ("Line", total("sum", lambda row: calculate("*", row["qty"], cost(row))), [], True),
    "UnitsPerLine": ("Line", lambda rows: calculate("/", UNITS(rows), len(rows)), ["ValidOrder"], False),
    "Refunds": ("Return", total("sum", lambda row: row["amount"]), [], True),
    "Buyers": ("Order", total("count_distinct", lambda row: row["customer_id"]), [], True),
    "MeanPostage": ("Order", total("avg", lambda row: row["postage"]), ["Senior"], False),
    "Shipments": ("Order", len, ["ShippedOrder"], True),
    "Spread": (
        "Line",
        lambda rows: calculate("-", UNITS(rows), apply("sum", (row["price"] for row in rows))),
        [],
        True,
    ),
    "Goal": ("Quota", total("sum", lambda row: row["amount"]), [], True),
    "Closing": ("StockCount", UNITS, [], True),
    "Opening": ("StockCount", UNITS, [], True),
    "MeanStock": ("StockCount", UNITS, [], True),
    "MeanPeak": ("StockCount", total("max", lambda row: row["qty"]), [], False),
}
FORMULAS = {
    "Net": Arithmetic("-", MetricOf("Gross"), MetricOf("Refunds")),
    "RefundRate": Arithmetic("/", MetricOf("Refunds"), MetricOf("Gross")),
    "NetPerShipment": Arithmetic("/", Arithmetic("+", MetricOf("Net"), 1), MetricOf("Shipments")),
}


def home(term):
    return (ATTRIBUTES.get(term) or SEGMENTS.get(term) or METRICS.get(term) or [term])[0]


def ancestors(entity):
    return [entity, *(further for parent in PARENTS.get(entity, []) for further in ancestors(parent))]


def linked(data):
    """Each entity's rows, with their parents in them."""
    tables = {"Region": "region", "Grade": "code", "Customer": "customer", "Order": "order", "Line": "line"}
    tables |= {"Product": "item", "Tariff": "tariff", "Tag": "tag", "Return": "refund", "StockCount": "stock"}
    rows = {
        entity: [{**row, "is": entity} for row in data[table]]
        for entity, table in (tables | {"Quota": "quota", "Claim": "claim"}).items()
    }
    rows["Customer"] = [row for row in rows["Customer"] if not row["gone"]]
    rows["Product"] = [row for row in rows["Product"] if row["kind"] == "goods"]

    def find(entity, **wanted):
        return next((row for row in rows[entity] if wanted.items() <= row.items()), None)

    for entity, parents in PARENTS.items():
        for row, parent in product(rows[entity], set(parents) - {"Grade", "Tariff", "Line"}):
            row[parent] = find(parent, id=row[f"{parent.lower()}_id"])
    for row in rows["Customer"]:
        row.update(
            Grade=find("Grade", grp="grade", code=row["grade"]), Referrer=find("Customer", id=row["referrer_id"])
        )
    for row in rows["Claim"]:
        row["Line"] = find("Line", order_id=row["order_id"], seq=row["seq"])
    for row in rows["Product"]:
        row["tags"] = [find("Tag", id=pair["tag_id"]) for pair in data["tagging"] if pair["product_id"] == row["id"]]
    for row in rows["Line"]:
        day = row["Order"] and day_of(row["Order"]["placed"])
        own = [each for each in rows["Tariff"] if day and each["product_id"] == row["product_id"]]
        row["Tariff"] = next((each for each in own if each["since"] <= day <= (each["till"] or date.max)), None)
    return rows


def reach(row, entity, via=()):
    if via:
        customer = reach(row, "Customer")
        return reach(customer and customer["Referrer"], entity)
    if row is None or row["is"] == entity:
        return row
    return reach(row[next(parent for parent in PARENTS[row["is"]] if entity in ancestors(parent))], entity)


def value(row, field, time=None):
    """An entity's value is its key and its name."""
    term = time if field.term == PERIOD else field.term
    owner = reach(row, home(term), field.via)
    if owner is None:
        return None
    if term not in ATTRIBUTES:
        return owner["id"], owner.get("name", owner["id"])
    found = ATTRIBUTES[term][1](owner)
    return at(found, field.grain) if field.grain and found else found


def is_tag(field):
    return home(field.term) == "Tag"


def tags(row):
    item = reach(row, "Product")
    return item["tags"] if item else []


def on_period(condition):
    if isinstance(condition, AnyOf | AllOf):
        return all(map(on_period, condition.conditions))
    return hasattr(condition, "field") and condition.field.term == PERIOD


def on_tag(condition):
    inner = condition.condition if isinstance(condition, Not) else condition
    return hasattr(inner, "field") and is_tag(inner.field)
