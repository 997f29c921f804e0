"""Time buckets, date parts and ranges, over dates however they are stored."""

from dataclasses import dataclass, replace
from datetime import date, timedelta
from typing import get_args

from sqlglot import exp

from datanexus.compiler import trees
from datanexus.compiler.engines import Engine
from datanexus.errors import Refusal
from datanexus.ontology.plan import DatePart, Grain, Period

GRAINS: frozenset[str] = frozenset(get_args(Grain))
DAYS = {"day": 1, "week": 7}
MONTHS = {"month": 1, "quarter": 3, "half": 6, "year": 12, "fiscal_quarter": 3, "fiscal_half": 6, "fiscal_year": 12}
_BLANKS = ("", "0", "000000", "00000000")


@dataclass(frozen=True)
class Shift:
    """How far a base lies before what is compared with it."""

    months: int = 0
    days: int = 0

    def back(self, day: date) -> date:
        """A day that the earlier month lacks, such as 30 February, becomes the first of the next."""
        year, month = divmod(day.year * 12 + day.month - 1 - self.months, 12)
        moved = date(year, month + 1, 1) + timedelta(day.day - 1)
        return (moved if moved.day == day.day else moved.replace(day=1)) - timedelta(self.days)


@dataclass(frozen=True)
class Dated:
    """A date attribute as one query reads it."""

    name: str
    column: exp.Expr
    format: str | None
    engine: Engine
    fiscal_start: int

    def stored(self) -> exp.Expr:
        """Null also for the blank, or the zeros, with which text and digits say that there is no date."""
        column = self.column.copy()
        if self.format is None:
            return exp.Nullif(this=column, expression=trees.text("")) if self._is_text else column
        digits = exp.Trim(this=self.engine.apply(self.engine.as_text, self.column.copy()))
        blank = exp.In(this=digits, expressions=[trees.text(each) for each in _BLANKS])
        return trees.when(blank, exp.Null(), column)

    @property
    def _is_text(self) -> bool:
        return self.format is not None or self.engine.dialect == "sqlite"

    def as_date(self) -> exp.Expr:
        if self.format is None:
            return self.stored()
        digits = self.engine.apply(self.engine.as_text, self.column.copy())
        if self.format == "%Y%m":
            digits = exp.DPipe(this=trees.operand(digits), expression=trees.text("01"))
        return self.engine.apply(self.engine.from_digits, digits)

    def instant(self) -> exp.Expr:
        return self.engine.apply(self.engine.instant, self.as_date())

    def at(self, grain: Grain | DatePart) -> exp.Expr:
        """The first day of the bucket that the date is in, or that part of the date."""
        if (self.format == "%Y%m" and grain in (*DAYS, "weekday", "day_of_month")) or (self.format and grain == "hour"):
            raise Refusal("compiler.too_fine", attribute=self.name)
        engine = self.engine
        if grain == "quarter_of_year":
            month = self.at("month_of_year")
            quarters = [
                exp.If(this=trees.compare(month.copy(), "<=", trees.number(3 * n)), true=trees.number(n))
                for n in (1, 2, 3, 4)
            ]
            return exp.Case(ifs=quarters)
        if grain.startswith("fiscal_") and (self.fiscal_start - 1) % MONTHS[grain] == 0:
            return self.at(_CALENDAR[grain])
        if template := getattr(engine, grain, None):
            return engine.apply(template, self._on_the_clock())
        if grain == "week":
            return engine.apply(
                engine.add_days,
                self.at("day"),
                exp.Sub(this=trees.number(1), expression=trees.operand(self.at("weekday"))),
            )
        return self._months_back(MONTHS[grain], self.fiscal_start if grain.startswith("fiscal_") else 1)

    def _on_the_clock(self) -> exp.Expr:
        """SQLite's functions move a time with an offset to UTC, while a range reads it as it is written."""
        if self.format or not self._is_text:
            return self.as_date()
        return self.engine.apply("SUBSTR(x, 1, 16)", self.column)

    def _months_back(self, length: int, first_month: int) -> exp.Expr:
        counted = exp.Add(this=self.at("month_of_year"), expression=trees.number(12 - first_month))
        into = exp.Mod(this=exp.Paren(this=counted), expression=trees.number(length))
        return self.engine.apply(self.engine.add_months, self.at("month"), exp.Neg(this=exp.Paren(this=into)))

    def later(self, grain: Grain | DatePart, shift: Shift) -> exp.Expr:
        """The bucket that this row's bucket is the base of."""
        engine = self.engine
        if shift.days:
            return engine.apply(engine.add_days, self.at(grain), trees.number(shift.days))
        if grain != "day":
            return engine.apply(engine.add_months, self.at(grain), trees.number(shift.months))
        # Engines disagree on 31 January plus a month, so months are only ever added to a month's first day.
        days = exp.Sub(this=self.at("day_of_month"), expression=trees.number(1))
        return engine.apply(engine.add_days, self.later("month", shift), days)

    def recurs(self, shift: Shift) -> exp.Expr:
        """Whether the later month has this day too. Facts with no date stay, as they do in any other time unit."""
        later = self.engine.apply(self.engine.day_of_month, self.later("day", shift))
        return trees.any_of([trees.compare(later, "=", self.at("day_of_month")), trees.is_null(self.column.copy())])

    def within(self, period: Period) -> exp.Expr:
        """The column stays bare, so that an index or a partition on it is used."""
        start, end = period.start, period.end
        if self.format == "%Y%m" and end and end.day > 1 and period.to_date:
            end = Shift(months=-1).back(end.replace(day=1))
        bounds = [trees.compare(self._comparable(), ">=", self._literal(start))] if start else []
        if end:
            bounds.append(trees.compare(self._comparable(), "<", self._literal(end)))
        if end and not start and self._is_text:
            # A blank sorts before every date.
            bounds.append(trees.compare(replace(self, column=self.stored())._comparable(), "<", self._literal(end)))
        return trees.all_of(bounds or [trees.not_null(self.stored())])

    def _comparable(self) -> exp.Expr:
        # SQLite compares digits with text only where the column's declared type says how.
        coerces = self.engine.coerces_literals and (
            self.engine.dialect != "sqlite" or isinstance(self.column, exp.Column)
        )
        return trees.cast(self.column.copy(), exp.DType.VARCHAR) if self.format and not coerces else self.column.copy()

    def _literal(self, day: date) -> exp.Expr:
        if self.format is None:
            return date_literal(day, self.engine)
        if self.format == "%Y%m" and day.day != 1:
            raise Refusal("compiler.too_fine", attribute=self.name)
        return trees.text(day.strftime(self.format))


_CALENDAR: dict[str, Grain] = {"fiscal_quarter": "quarter", "fiscal_half": "half", "fiscal_year": "year"}


def date_literal(day: date, engine: Engine) -> exp.Expr:
    return engine.apply(engine.date_literal, trees.text(day.isoformat()))
