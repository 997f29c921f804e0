"""One SELECT whose columns are still being chosen."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from sqlglot import exp

from datanexus.compiler import aggregates, trees
from datanexus.compiler.draft import Draft
from datanexus.compiler.names import Names
from datanexus.ontology.plan import Function


@dataclass
class Stage:
    """It becomes a step of the WITH clause only when SQL cannot say more in the same SELECT."""

    draft: Draft
    title: str
    select: exp.Select
    names: Names
    values: dict[str, exp.Expr] = field(default_factory=dict)
    aggregated: bool = False
    windowed: bool = False

    def __getitem__(self, name: str) -> exp.Expr:
        return self.values[name].copy()

    def add(self, wanted: str, value: exp.Expr) -> str:
        name = self.names.new(wanted)
        self.values[name] = value
        return name

    def group(self, names: Sequence[str]) -> None:
        self.aggregated = True
        if names:
            self.select.set("group", exp.Group(expressions=list(dict.fromkeys(self[name] for name in names))))

    def selecting(self, names: Iterable[str]) -> exp.Select:
        self.select.set("expressions", [_named(self[name], name) for name in names])
        return self.select

    def close(self, names: Iterable[str] | None = None) -> None:
        """Makes the SELECT so far a step, and starts another that reads it."""
        kept = list(self.values if names is None else names)
        table = self.draft.step(self.selecting(kept), self.title)
        self.select = exp.Select(from_=exp.From(this=table))
        self.values = {name: trees.derived(table.alias, name) for name in kept}
        self.aggregated = self.windowed = False

    def settle(self) -> None:
        """SQL lets neither a filter nor another window see a window's value."""
        if self.windowed:
            self.close()

    def restrict(self, condition: exp.Expr) -> None:
        trees.restrict(self.select, "having" if self.aggregated else "where", condition)

    def regroup(self, function: Function, name: str, groups: Sequence[str]) -> None:
        """Leaves one row for each of `groups`, where `name` is the function of the values that it had."""
        engine = self.draft.engine
        if self.aggregated or self.windowed:
            self.close([*groups, name])
        if function == "median" and not engine.median:
            total = aggregates.aggregate("avg", self._middle(name, groups), engine)
        else:
            total = aggregates.aggregate(function, self[name], engine)
        self.values = {group: self.values[group] for group in groups} | {name: total}
        self.group(groups)

    def _middle(self, name: str, groups: Sequence[str]) -> exp.Expr:
        """The value in the one or two middle rows of each group, and null in the others."""
        place = self.add(
            "place", trees.window(exp.RowNumber(), [self[group] for group in groups], [trees.ordered(self[name])])
        )
        count = self.add("count", trees.window(exp.Count(this=self[name]), [self[group] for group in groups]))
        self.close([*groups, name, place, count])
        twice = exp.Mul(this=trees.number(2), expression=self[place])
        middle = exp.Between(this=twice, low=self[count], high=exp.Add(this=self[count], expression=trees.number(2)))
        return trees.when(middle, self[name])


def _named(value: exp.Expr, name: str) -> exp.Expr:
    if isinstance(value, exp.Column) and value.name == name and value.this.quoted:
        return value
    return exp.Alias(this=value, alias=trees.quoted(name))
