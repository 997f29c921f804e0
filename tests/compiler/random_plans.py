"""Random plans on the shop that have a meaning, so that the compiler may refuse none of them."""

from dataclasses import replace
from datetime import date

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
    Limit,
    Matches,
    MetricOf,
    Not,
    OneOf,
    Order,
    Over,
    Period,
    Plan,
    RunningTotal,
    Share,
    Threshold,
    Within,
)
from tests.compiler.evaluation import is_bucket
from tests.compiler.shop import DAYS, NAMES
from tests.compiler.shop_rows import SEGMENTS, ancestors, home

OPERATORS = ["=", "<>", "<", "<=", ">", ">="]
TEXTS = {"RegionName": ["north", "south"], "GradeName": ["gradea", "othera"], "CustomerName": NAMES, "Status": "och"}
TEXTS |= {"AgeBand": ["older", "younger"], "ProductName": NAMES, "Tier": "abc"}
NUMBERS = {"Age": [35, 40], "Postage": [2, 5], "Quantity": [1, 3], "Margin": [-0.5, 2], "Cost": [1, 2]}
MONTHLY = ["month", "quarter", "half", "year", "fiscal_quarter", "fiscal_half", "fiscal_year"]
PARTS = ["month_of_year", "quarter_of_year"]
CUMULATIVE = {
    "Line": [MetricOf("Gross"), MetricOf("Units"), MetricOf("Costs"), Count("Line"), Aggregate("sum", Field("Margin"))],
    "Order": [MetricOf("Shipments"), Count("Order"), Count("ShippedOrder"), Aggregate("max", Field("Postage"))],
    "Return": [MetricOf("Refunds"), Count("Return")],
    "Customer": [Count("Customer"), Count("Senior"), Aggregate("min", Field("Age"))],
    "Claim": [Count("Claim")],
    "Quota": [MetricOf("Goal")],
    "StockCount": [Count("StockCount")],
}
OTHERS = {
    "Line": [
        MetricOf("UnitsPerLine"),
        MetricOf("Spread"),
        Aggregate("median", Field("Margin")),
        Aggregate("avg", Field("Quantity")),
    ],
    "Order": [
        *(MetricOf("Buyers"), MetricOf("MeanPostage"), Aggregate("median", Field("Postage"))),
        *(
            Aggregate("count_distinct", Field("Customer"), entity="Order"),
            Aggregate("sum", Field("Age"), entity="Order"),
        ),
    ],
    "StockCount": [MetricOf(name) for name in ("Closing", "Opening", "MeanStock", "MeanPeak")],
}
SALES = ("Line", "Return", "Order")
FAMILIES = [
    ["Line"],
    ["Line"],
    ["Order"],
    ["Customer"],
    ["Claim"],
    ["StockCount"],
    SALES,
    ["Line", "StockCount"],
    ["Line", "Quota"],
]


class RandomPlans:
    def __init__(self, random, facts=None):
        self.random = random
        self.facts = facts or random.choice(FAMILIES)
        self.reached = [each for each in ancestors(self.facts[0]) if all(each in ancestors(f) for f in self.facts)]

    def pick(self, *choices):
        return self.random.choice(choices)

    def chance(self, probability):
        return self.random.random() < probability

    def plan(self):
        period = (self.period(),) if self.chance(0.5) else ()
        conditions = (*period, *(self.condition() for _ in range(self.pick(0, 0, 1, 1, 2))))
        groups = tuple(dict.fromkeys(self.group() for _ in range(self.pick(0, 1, 1, 2))))
        if self.chance(0.5):
            groups += (Field(PERIOD, grain=self.grain()),)
        if "Product" in self.reached and self.chance(0.3):
            tagged = self.pick(Compare(Field("TagName"), "=", "new"), IsNull(Field("TagName")))
            by_tag = self.chance(0.5) and isinstance(tagged, Compare)
            groups += (self.pick(Field("Tag"), Field("TagName")),) * by_tag
            conditions += self.pick((), (tagged,), (Not(tagged),))
        if groups and len(self.facts) == 1 and self.chance(0.12):
            entity = self.pick(self.facts[0], *(name for name in SEGMENTS if home(name) == self.facts[0]))
            return Plan(groups=groups, conditions=conditions, entity=entity, distinct=self.chance(0.5))
        plan = Plan(groups=groups, conditions=conditions)
        return self.cut(replace(plan, measures=tuple(self.measure(plan) for _ in range(self.pick(1, 1, 2, 3)))))

    def cut(self, plan):
        if self.chance(0.2):
            threshold = Threshold(self.cumulative(), self.pick(*OPERATORS), self.pick(0, 2, 6, "average"))
            plan = replace(plan, thresholds=(threshold,))
        if self.chance(0.3):
            ties = self.chance(0.6)
            limit = Limit(self.pick(1, 2, 3), ties, plan.groups[:1] if ties and self.chance(0.4) else ())
            plan = replace(plan, order=(Order(plan.measures[0], self.chance(0.6)),), limit=limit)
        return plan

    def grain(self):
        if "Quota" in self.facts:
            return self.pick(*MONTHLY, *PARTS)
        hour = ["hour"] * (self.facts == ["Line"])
        return self.pick("month", "month", "day", "week", "weekday", "day_of_month", *MONTHLY, *PARTS, *hour)

    def day(self):
        day = self.pick(*DAYS)
        return day.replace(day=1 if "Quota" in self.facts else min(day.day, 28))

    def period(self):
        start, end = sorted([self.day(), self.day()])
        return Within(
            self.pick(
                Period(start, end), Period(date(2024, 1, 1), date(2025, 4, 1)), Period(start, None), Period(None, end)
            )
        )

    def field(self, terms):
        term = self.pick(*(each for each in terms if home(each) in self.reached))
        referred = "Customer" in self.reached and home(term) in ancestors("Customer") and self.chance(0.15)
        return Field(term, ("Referrer",) * referred)

    def group(self):
        return self.field([*TEXTS, "Age", "Region", "Customer", "Product", "Order"])

    def condition(self, depth=0):
        kind = self.pick("text", "text", "number", "null", "segment", "date", "has", "plan", "not", "not", "any", "all")
        if kind in ("not", "any", "all") and depth < 2:
            parts = self.condition(depth + 1), self.condition(depth + 1)
            return Not(parts[0]) if kind == "not" else AnyOf(parts) if kind == "any" else AllOf(parts)
        if kind == "null":
            return IsNull(self.group())
        if kind == "has" and depth < 2:
            return self.has()
        if "Customer" in self.reached and kind in ("number", "segment", "date", "plan"):
            return getattr(self, f"on_{kind}")()
        field = self.field(TEXTS)
        first, second = self.pick(*TEXTS[field.term]), self.pick(*TEXTS[field.term])
        where = self.pick("anywhere", "start", "end")
        part = self.pick(first, first[:2].upper(), first[-3:], first[1:] or first)
        return self.pick(
            Compare(field, self.pick("=", "<>"), first), OneOf(field, (first, second)), Matches(field, part, where)
        )

    def on_number(self):
        field = self.field(NUMBERS)
        return Compare(field, self.pick(*OPERATORS), self.pick(*NUMBERS[field.term], self.field(NUMBERS)))

    def on_segment(self):
        field = self.field(SEGMENTS)
        return InSegment(field.term, field.via)

    def on_date(self):
        """On a date that no period applies to, since a growth would move a condition on that."""
        if self.facts == ["Customer"]:
            return During("Festival")
        joined = Field("Joined")
        return self.pick(
            Compare(joined, self.pick(*OPERATORS), self.day()),
            During("Festival"),
            Compare(replace(joined, grain="weekday"), "<", 4),
        )

    def on_plan(self):
        units = MetricOf("Units")
        best = Plan((units,), (Field("Customer"),), order=(Order(units, True),), limit=Limit(2, ties=True))
        return self.pick(
            OneOf(Field("Customer"), best), Compare(Field("Age"), ">", Plan((Aggregate("avg", Field("Age")),)))
        )

    def has(self):
        child = self.pick(*(each for each in (*SALES, "Claim") if set(ancestors(each)) & set(self.reached)))
        parent = self.field(each for each in ("Order", "Customer", "Region", "Product") if each in ancestors(child))
        inner = RandomPlans(self.random, [child])
        conditions = self.pick((), (inner.period(),), (inner.condition(depth=1),))
        total = self.pick(*CUMULATIVE[child])
        thresholds = (Threshold(total, self.pick(*OPERATORS), self.pick(0, 1, 3)),) * self.chance(0.4)
        return Has(parent, child, conditions, thresholds=thresholds)

    def cumulative(self):
        formulas = [MetricOf("Net")] * (self.facts == SALES)
        return self.own(self.pick(*formulas, *CUMULATIVE[self.pick(*self.facts)]))

    def simple(self):
        formulas = [MetricOf("RefundRate"), MetricOf("NetPerShipment")] * (self.facts == SALES)
        others = [*formulas, *OTHERS.get(self.pick(*self.facts), [])]
        return self.own(self.pick(*others)) if others and self.chance(0.55) else self.cumulative()

    def own(self, measure):
        return replace(measure, conditions=(self.condition(depth=1),)) if self.chance(0.2) else measure

    def measure(self, plan):
        kind = self.pick("simple", "simple", "arithmetic", "share", "growth", "growth", "running", "over")
        bucket = next(filter(is_bucket, plan.groups), None)
        if kind == "arithmetic":
            return Arithmetic(self.pick(*"+-*/"), self.simple(), self.simple())
        if kind == "share":
            return self.share(plan)
        if kind == "running" and bucket:
            return RunningTotal(self.pick(self.cumulative(), Arithmetic("/", self.cumulative(), self.cumulative())))
        if kind == "growth" and (bucket or any(isinstance(each, Within) for each in plan.conditions)):
            return self.growth(plan, bucket)
        return self.over(plan) if kind == "over" else self.simple()

    def share(self, plan):
        if self.chance(0.3):
            return Share(self.simple(), part=(self.condition(depth=1),))
        return Share(self.simple(), within=tuple(group for group in plan.groups if self.chance(0.3)))

    def over(self, plan):
        per = self.pick(Field(PERIOD, grain="month"), self.group())
        function = self.pick("avg", "max", "min", "sum", "median", "count")
        return self.simple() if per in plan.groups else Over(function, self.simple(), (per,))

    def growth(self, plan, bucket):
        grains = {
            "day": ["day", "week", "month", "year"],
            "week": ["week", "year"],
            "month": ["month", "quarter", "year"],
        }
        grain = self.pick(*grains.get(bucket.grain, ["year"])) if bucket else self.pick("month", "year")
        inner = self.pick(self.simple(), self.simple(), self.share(plan), self.simple() if bucket else self.over(plan))
        growth = Growth(inner, grain, self.pick(1, 1, 2), kind=self.pick("rate", "difference", "base"))
        if not bucket and self.chance(0.2):
            return replace(growth, base=self.period().period)
        return replace(growth, elapsed_until=self.day()) if self.chance(0.3) else growth
