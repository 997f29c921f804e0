"""What a plan means on the shop's data, worked out row by row in plain Python. It shares no code with the compiler."""

import operator
import statistics
from dataclasses import replace
from datetime import date, datetime, timedelta
from fractions import Fraction
from itertools import product

from dateutil.relativedelta import relativedelta

from datanexus.ontology.plan import (
    PERIOD,
    Aggregate,
    AllOf,
    AnyOf,
    Arithmetic,
    Compare,
    Count,
    During,
    Field,
    Growth,
    Has,
    InSegment,
    IsNull,
    Matches,
    MetricOf,
    Not,
    OneOf,
    Over,
    Period,
    Plan,
    RunningTotal,
    Share,
    Within,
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


class Evaluation:
    def __init__(self, data):
        self.rows = linked(data)
        self._remembered = {}

    def answer(self, plan):
        """Each row's group values and measures, after thresholds and a limit by rank. A plain limit is not applied."""
        if not plan.measures:
            rows = [
                key
                for row in self.rows[home(plan.entity)]
                for key in self._keys(
                    row, plan.groups, self._of(plan), TIMES.get(plan.entity) or TIMES.get(home(plan.entity))
                )
            ]
            return list(set(rows)) if plan.distinct else rows
        measures = [*plan.measures, *(each.measure for each in plan.thresholds)]
        keys = self.groups(measures, plan.groups, plan.conditions)

        def measured(measure, key, zero=False):
            return self.measure(measure, dict(zip(plan.groups, key, strict=True)), plan.conditions, zero)

        kept = set(keys)
        for threshold in plan.thresholds:
            bound = threshold.value
            if bound == "average":
                bound = apply("avg", [measured(threshold.measure, key, True) for key in keys])
            kept = {key for key in kept if calculate(threshold.operator, measured(threshold.measure, key, True), bound)}
        rows = [(*key, *(measured(measure, key) for measure in plan.measures)) for key in kept]
        return self._ranked(rows, plan) if plan.limit and plan.limit.ties else rows

    @staticmethod
    def _of(plan):
        return (*plan.conditions, *([InSegment(plan.entity)] if plan.entity in SEGMENTS else []))

    @staticmethod
    def _ranked(rows, plan):
        within = [plan.groups.index(field) for field in plan.limit.within]
        place = sort_key(plan)
        ahead = [
            sum(place(other) < place(row) for other in rows if all(other[i] == row[i] for i in within)) for row in rows
        ]
        return [row for row, count in zip(rows, ahead, strict=True) if count < plan.limit.count]

    def holds(self, row, condition, time):
        match condition:
            case Not():
                return not self.holds(row, condition.condition, time)
            case AnyOf() | AllOf():
                met = (self.holds(row, each, time) for each in condition.conditions)
                return any(met) if isinstance(condition, AnyOf) else all(met)
            case InSegment():
                owner = reach(row, home(condition.segment), condition.via)
                return owner is not None and SEGMENTS[condition.segment][1](owner)
            case Has():
                return self._has(reach(row, condition.parent.term, condition.parent.via), condition)
        if row and is_tag(condition.field) and row["is"] != "Tag":
            met = [self.holds(tag, condition, time) for tag in tags(row)]
            return all(met) if isinstance(condition, IsNull) else any(met)
        found = value(row, condition.field, time)
        if isinstance(condition, IsNull) or found is None:
            return isinstance(condition, IsNull) and found is None
        return self._meets(found, condition, row)

    def _meets(self, found, condition, row):
        match condition:
            case Within(period):
                return (period.start or date.min) <= day_of(found) < (period.end or date.max)
            case During():
                return any(first <= day_of(found) <= last for first, last in FESTIVALS)
            case Matches(_, text, where):
                tests = {"anywhere": str.__contains__, "start": str.startswith, "end": str.endswith}
                return tests[where](found.lower(), text.lower())
            case OneOf(_, Plan() as plan):
                return found in [each[0] for each in self._answered(plan)]
            case OneOf(_, values):
                return found in values
            case Compare(_, symbol, Plan() as plan):
                return calculate(symbol, found, self._answered(plan)[0][0])
            case Compare(_, symbol, Field() as other):
                return calculate(symbol, found, value(row, other))
        return calculate(condition.operator, day_of(found), condition.value)

    def _answered(self, plan):
        if plan not in self._remembered:
            self._remembered[plan] = self.answer(plan)
        return self._remembered[plan]

    def _has(self, parent, condition):
        if parent is None:
            return False
        key = {Field(parent["is"]): value(parent, Field(parent["is"]))}
        if not condition.thresholds:
            return self.measure(Count(condition.child), key, condition.conditions) > 0
        totals = [self.measure(each.measure, key, condition.conditions, True) for each in condition.thresholds]
        return all(
            calculate(each.operator, found, each.value)
            for each, found in zip(condition.thresholds, totals, strict=True)
        )

    def _keys(self, row, groups, conditions, time):
        """The groups that a row stands in. Beside a grouping by tag, a condition on tags picks among its tags."""
        by_tag = any(map(is_tag, groups))
        if not all(self.holds(row, each, time) for each in conditions if not (by_tag and on_tag(each))):
            return set()
        partners = (
            [
                tag
                for tag in tags(row) or [None]
                if all(self.holds(tag, each, time) for each in conditions if on_tag(each))
            ]
            if by_tag
            else [None]
        )
        return {tuple(value(tag if is_tag(group) else row, group, time) for group in groups) for tag in partners}

    def facts(self, measure, groups, conditions):
        """The rows of a simple measure, by group."""
        if (measure, groups, conditions) not in self._remembered:
            self._remembered[measure, groups, conditions] = self._facts(measure, groups, conditions)
        return self._remembered[measure, groups, conditions]

    def _facts(self, measure, groups, conditions):
        term = (
            getattr(measure, "metric", None) or getattr(measure, "term", None) or measure.entity or measure.field.term
        )
        only = METRICS[term][2] if term in METRICS else [term] * (term in SEGMENTS)
        conditions = (*conditions, *measure.conditions, *map(InSegment, only))
        rows, time, found = self.rows[home(term)], TIMES.get(term) or TIMES.get(home(term)), {}
        if term in ("Closing", "Opening"):
            days = [
                apply("max" if term == "Closing" else "min", each)
                for each in self._stored_days(groups, conditions).values()
            ]
            rows = [row for row in rows if row["counted"] and row["counted"] in days]
        for row in rows:
            for key in (
                self._keys(row, groups, conditions, time)
                if term not in ("MeanStock", "MeanPeak") or row["counted"]
                else ()
            ):
                found.setdefault(key, []).append(row)
        return found

    def _stored_days(self, groups, conditions):
        buckets = tuple(group for group in groups if group.term == PERIOD)
        periods = tuple(each for each in conditions if on_period(each))
        return {
            key: {row["counted"] for row in rows}
            for key, rows in self.facts(Count("StockCount"), buckets, periods).items()
        }

    def groups(self, measures, groups, conditions):
        return {key for measure in measures for key in self._groups(measure, groups, conditions)} if groups else {()}

    def _groups(self, measure, groups, conditions):
        match measure:
            case int():
                return set()
            case MetricOf(name, own) if name in FORMULAS:
                return self._groups(FORMULAS[name], groups, conditions + own)
            case Arithmetic():
                return self.groups([measure.left, measure.right], groups, conditions)
            case Share() | RunningTotal():
                return self._groups(measure.measure, groups, conditions)
            case Over():
                finer = self._groups(measure.measure, groups + measure.per, conditions)
                return {key[: len(groups)] for key in finer if None not in key[len(groups) :]}
            case Growth():
                now, base = sides(measure, groups, conditions)
                bucketed = any(map(is_bucket, groups))
                return self._groups(measure.measure, groups, now) | (
                    set() if bucketed else self._groups(measure.measure, groups, base)
                )
        return set(self.facts(measure, groups, conditions))

    def measure(self, measure, key, conditions, zero=False, so_far=False):
        """`key` gives each group's value; `zero` is whether a sum of no rows is 0."""
        match measure:
            case int():
                return measure
            case MetricOf(name, own) if name in FORMULAS:
                return self.measure(FORMULAS[name], key, conditions + own, zero, so_far)
            case Arithmetic(symbol, left, right):
                return calculate(symbol, *(self.measure(side, key, conditions, True, so_far) for side in (left, right)))
            case Share(inner, part, within):
                whole = key if part else {field: key[field] for field in key if field in within}
                return calculate(
                    "/", self.measure(inner, key, conditions + part, True), self.measure(inner, whole, conditions, True)
                )
            case RunningTotal(inner):
                return self.measure(inner, key, conditions, zero, True)
            case Over(function, inner, per):
                keys = self._groups(inner, (*key, *per), conditions)
                own = [
                    each for each in keys if each[: len(key)] == tuple(key.values()) and None not in each[len(key) :]
                ]
                found = apply(
                    function,
                    [self.measure(inner, dict(zip((*key, *per), each, strict=True)), conditions) for each in own],
                )
                return found or 0 if zero and function == "sum" else found
            case Growth():
                return self._growth(measure, key, conditions, zero)
        return self._simple(measure, key, conditions, zero, so_far)

    def _simple(self, measure, key, conditions, zero, so_far):
        def counts(other):
            pairs = zip(key.items(), other, strict=True)
            return all(
                (that or date.max) <= (this or date.max) if so_far and is_bucket(field) else this == that
                for (field, this), that in pairs
            )

        rows = [
            row for other, some in self.facts(measure, tuple(key), conditions).items() if counts(other) for row in some
        ]
        if isinstance(measure, Count):
            return len(rows)
        if isinstance(measure, Aggregate):
            found, sums = (
                apply(measure.function, [value(row, measure.field) for row in rows]),
                measure.function == "sum",
            )
            return found or 0 if zero and sums else found
        _, compute, _, sums = METRICS[measure.metric]
        found = compute(rows)
        if measure.metric == "MeanPeak":
            days = {row["counted"] for row in rows}
            return apply("avg", [compute([row for row in rows if row["counted"] == day]) for day in days])
        found = found or 0 if zero and sums else found
        if measure.metric == "MeanStock":
            bucket = tuple(key[field] for field in key if field.term == PERIOD)
            return calculate(
                "/",
                found,
                apply("count", self._stored_days(tuple(key), conditions + measure.conditions).get(bucket, ())),
            )
        return found

    def _growth(self, growth, key, conditions, zero):
        back, earlier = step(growth, key), dict(key)
        for field in filter(is_bucket, key):
            exists = key[field] and key[field] - back + back == key[field]
            earlier[field] = key[field] - back if exists else key[field] and date.min
        now, base = sides(growth, key, conditions)
        before = self.measure(growth.measure, earlier, base, zero or growth.kind != "base")
        change = calculate("-", self.measure(growth.measure, key, now, True), before)
        return {"base": before, "difference": change, "rate": calculate("/", change, before and abs(before))}[
            growth.kind
        ]


def is_bucket(field):
    return field.grain in ("day", "week") or (field.grain or "").removeprefix("fiscal_") in MONTHS


def step(growth, groups):
    if growth.grain == "year" and any(group.grain == "week" for group in groups):
        return relativedelta(weeks=52 * growth.steps)
    unit = (
        relativedelta(months=MONTHS[growth.grain])
        if growth.grain in MONTHS
        else relativedelta(**{f"{growth.grain}s": 1})
    )
    return unit * growth.steps


def sides(growth, groups, conditions):
    """The conditions of what is compared, and those of its base."""
    now = (*conditions, Within(Period(None, growth.elapsed_until))) if growth.elapsed_until else conditions
    back = step(growth, groups)

    def earlier(period):
        return growth.base or Period(period.start and period.start - back, period.end and period.end - back)

    return now, tuple(replace(each, period=earlier(each.period)) if isinstance(each, Within) else each for each in now)


def sort_key(plan):
    """For a plan that is ordered by its first measure."""
    sign = -1 if plan.order[0].descending else 1
    return lambda row: (row[len(plan.groups)] is None, sign * (row[len(plan.groups)] or 0))
