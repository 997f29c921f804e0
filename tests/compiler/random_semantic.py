"""Random semantic SQL on the shop, each query with the plan that means the same."""

from datetime import timedelta

from sqlglot import exp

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
    InSegment,
    IsNull,
    MetricOf,
    Not,
    OneOf,
    Period,
    Plan,
    Threshold,
    Within,
)
from tests.compiler.random_plans import MONTHLY, NUMBERS, OPERATORS, TEXTS, RandomPlans
from tests.compiler.shop_rows import SEGMENTS

OPPOSITE = dict(zip(OPERATORS, ["<>", "=", ">=", ">", "<=", "<"], strict=True))
MIRRORED = dict(zip(OPERATORS, ["=", "<>", ">", ">=", "<", "<="], strict=True))
AROUND = [
    "{}",
    "{}",
    "SELECT * FROM ({}) AS inside",
    "WITH first_step AS (SELECT 1 AS one), totals AS ({}) SELECT totals.* FROM totals CROSS JOIN first_step",
    "SELECT * FROM ({0}) AS a WHERE 1 = 0 UNION ALL SELECT * FROM ({0}) AS b",
]


class RandomQueries(RandomPlans):
    def query(self):
        groups = tuple(dict.fromkeys(self.group() for _ in range(self.pick(0, 1, 1, 2))))
        if self.chance(0.4):
            groups += (Field(PERIOD, grain=self.pick(*MONTHLY, *["day", "week"] * ("Quota" not in self.facts))),)
        where = [self.predicate() for _ in range(self.pick(0, 1, 1, 2))]
        measures = [self.total() for _ in range(self.pick(1, 1, 2))]
        columns = [*map(self.column, groups), *(sql for sql, _ in measures)]
        sql = f"SELECT {', '.join(f'{each} AS c{n}' for n, each in enumerate(columns, 1))} FROM semantic"
        sql += f" WHERE {' AND '.join(text for text, _, _ in where)}" * bool(where) + self.group_by(groups)
        thresholds = (Threshold(Count(self.facts[0]), self.pick(*OPERATORS), 2),) * self.chance(0.2)
        sql += "".join(f" HAVING MEASURE({quoted(self.facts[0])}) {each.operator} 2" for each in thresholds)
        plan = Plan(tuple(each for _, each in measures), groups, tuple(true for _, true, _ in where), thresholds)
        return self.pick(*AROUND).format(sql), plan

    def group_by(self, groups):
        keys = [self.pick(self.column(group), str(n), f"c{n}") for n, group in enumerate(groups, 1)]
        return f" GROUP BY {', '.join(keys)}" if groups and self.chance(0.8) else ""

    def column(self, field):
        name = ".".join([*field.via, self.pick(str, str.lower, str.upper)(quoted(field.term))])
        return f"DATE_TRUNC('{field.grain}', {name})" if field.grain else name

    def total(self, depth=0):
        if depth == 0 and self.chance(0.2):
            (left, first), (right, second) = self.total(1), self.total(1)
            symbol = self.pick(*"+-*/")
            return f"{left} {symbol} {right}", Arithmetic(symbol, first, second)
        text, true, _ = self.predicate()
        only, conditions = (f" FILTER (WHERE {text})", (true,)) if self.chance(0.2) else ("", ())
        match self.simple():
            case MetricOf(name):
                return f"MEASURE({name}){only}", MetricOf(name, conditions)
            case Aggregate(function, field, entity=None):
                return f"{function}({field.term}){only}", Aggregate(function, field, conditions)
            case Count(name):
                return f"MEASURE({quoted(name)}){only}", Count(name, conditions)
        return self.total(depth)

    def predicate(self, depth=0):
        """Its SQL, where it is true, and where it is false. In SQL it can be neither."""
        kind = self.pick("not", "and", "or", *["plain"] * (3 + 4 * depth))
        if kind == "plain":
            return self.plain(alone=depth == 0)
        (left, true, false), (right, also_true, also_false) = self.predicate(depth + 1), self.predicate(depth + 1)
        if kind == "not":
            return f"NOT ({left})", false, true
        both, either = (AllOf, AnyOf) if kind == "and" else (AnyOf, AllOf)
        return f"({left} {kind} {right})", both((true, also_true)), either((false, also_false))

    def plain(self, alone):
        dated = ["period", "days"] * (alone or "StockCount" not in self.facts)
        kind = self.pick("text", "list", "null", "number", "segment", "festival", *dated)
        if kind in ("number", "segment", "festival") and "Customer" in self.reached:
            return getattr(self, kind)()
        if kind == "period":
            return self.compared(Field(PERIOD), self.pick(">=", "<"), self.day())
        if kind == "days" and "Quota" not in self.facts:
            first, last = sorted([self.day(), self.day()])
            outside = AnyOf((Within(Period(None, first)), Within(Period(last + timedelta(1), None))))
            return f"period BETWEEN '{first}' AND '{last}'", Within(Period(first, last + timedelta(1))), outside
        field = self.field(TEXTS)
        if kind == "null":
            return f"{self.column(field)} IS NULL", IsNull(field), Not(IsNull(field))
        values = self.pick(*TEXTS[field.term]), self.pick(*TEXTS[field.term])
        if kind == "list":
            among = OneOf(field, values)
            sql = f"{self.column(field)} IN ({', '.join(map(literal, values))})"
            return sql, among, AllOf((Not(among), Not(IsNull(field))))
        return self.compared(field, self.pick("=", "<>"), values[0])

    def number(self):
        field = self.field(NUMBERS)
        return self.compared(field, self.pick(*OPERATORS), self.pick(*NUMBERS[field.term]))

    def segment(self):
        field = self.field(SEGMENTS)
        return self.column(field), InSegment(field.term, field.via), Not(InSegment(field.term, field.via))

    def festival(self):
        return "Festival", During("Festival"), Not(During("Festival"))

    def compared(self, field, operator, value):
        column, written = self.column(field), literal(value)
        sql = self.pick(f"{column} {operator} {written}", f"{written} {MIRRORED[operator]} {column}")
        return sql, Compare(field, operator, value), Compare(field, OPPOSITE[operator], value)


def quoted(term):
    return f'"{term}"' if term in ("Order", "Return") else term


def literal(value):
    return exp.convert(value if isinstance(value, int | float) else str(value)).sql()
