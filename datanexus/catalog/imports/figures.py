"""The aggregates that recur in saved queries, as metrics named by their aliases."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from sqlglot import exp

from datanexus.catalog.draft import Draft
from datanexus.catalog.drafting.words import CLASSES, Name, in_singular, split, tokens
from datanexus.catalog.imports.bound import Bound, normal, plain
from datanexus.catalog.imports.filters import HABIT, MAX_PLACES, MIN_USES, Filters, seen_in
from datanexus.catalog.imports.measures import add_metric, essence, has_fixed_date, metric_of, printed, readable
from datanexus.catalog.imports.sources import carrying
from datanexus.catalog.imports.usage import Condition, Usage, unqualified
from datanexus.compiler.expressions import expressions_of
from datanexus.errors import Refusal
from datanexus.language.periods import find_periods
from datanexus.messages import Message
from datanexus.ontology import Ontology
from datanexus.ontology.bindings import Metric
from datanexus.ontology.glossary import fold

_COUNTED = re.compile(r"(?i)^(?:number of |num |n )?(.+?)\s*(?:건수|수|\bcount|\bcnt)?$")
_OF_A_SPAN = re.compile(r"^(?:[일주월연][간별]|[월연](?=매출|평균|합계)|일평균|누[적계])")
_Use = tuple[Usage, exp.Expr]


@dataclass(frozen=True)
class _Meaning:
    key: str
    grain: str
    conditions: frozenset[Condition]


class Figures:
    def __init__(self, draft: Draft, filters: Filters, ontology: Ontology) -> None:
        self._draft, self._filters, self._ontology = draft, filters, ontology
        self._bound = ontology.derived(Bound)
        self._computing: dict[str, list[Usage]] = defaultdict(list)
        """The uses of each aggregate, under whatever alias."""

    def add_all(self, uses: Sequence[Usage]) -> None:
        by_alias: dict[str, list[_Use]] = defaultdict(list)
        for use in uses:
            for alias, comment, tree in use.figures:
                self._computing[_key(tree)].append(use)
                for name in dict.fromkeys(filter(None, (Name((), comment).title, readable(alias)))):
                    by_alias[name].append((use, _unrounded(tree)))
        meanings: dict[_Meaning, dict[str, list[_Use]]] = defaultdict(dict)
        for alias in filter(_says_something, by_alias):
            with carrying(self._draft.notes, alias):
                meaning, agreeing = self._meaning(alias, by_alias[alias])
                meanings[meaning][alias] = agreeing
        # Parts come before the formulas that use them, so that a formula finds them under their own names.
        for meaning, aliases in sorted(meanings.items(), key=lambda each: each[0].key.count("(")):
            names = sorted(aliases, key=lambda alias: -len(aliases[alias]))
            found = [each for alias in names for each in aliases[alias]]
            names += [" ".join(split(name)) for name in names if name.isascii()]
            if len({id(use) for use, _ in found}) >= MIN_USES:
                with carrying(self._draft.notes, names[0]):
                    self._add(meaning, names, found[0][1], [use for use, _ in found])

    def _meaning(self, alias: str, found: list[_Use]) -> tuple[_Meaning, list[_Use]]:
        """What most uses of an alias compute, under the filters that most of those have."""
        of_a_span = _OF_A_SPAN.match(alias) or not CLASSES["span"].isdisjoint(tokens(alias))
        if of_a_span or find_periods(alias, self._ontology.settings.today()):
            raise Refusal("imports.names_a_period")
        keys = [(_key(tree), use.grain or "") for use, tree in found]
        (key, grain), count = Counter(keys).most_common(1)[0]
        if count < HABIT * len(found):
            raise Refusal("imports.several_meanings", places=[use.place for use, _ in found][:MAX_PLACES])
        agreeing = [each for each, own in zip(found, keys, strict=True) if own == (key, grain)]
        if has_fixed_date(tree := agreeing[0][1]) or tree.find(exp.CurrentDate, exp.CurrentTimestamp):
            raise Refusal("imports.names_a_period")
        return _Meaning(key, grain, self._filters.habitual([use for use, _ in agreeing])), agreeing

    def _add(self, meaning: _Meaning, names: list[str], tree: exp.Expr, uses: list[Usage]) -> None:
        grain, conditions = meaning.grain, sorted(meaning.conditions, key=lambda each: each.key)
        if unstated := [each.tree.sql() for each in conditions if each.entity is None]:
            raise Refusal("imports.unknown_filter", filter=unstated)
        time = self._time(grain, uses)
        conditions = conditions or self._having(grain, time)
        if self._counts_rows(essence(tree), grain):
            # Were "customers" to mean the active ones, a count of the closed ones would be a confident 0.
            names = [name for name in names if not self._names_entity(_counted(name), grain)]
            # What is counted under a name of its own can also be listed and filtered on, so it is a segment.
            is_segment = conditions and all(each.entity == grain for each in conditions)
            if names and is_segment:
                self._filters.segment(conditions, [*map(_counted, names)], time)
            if is_segment or not names:
                return
        tree, unit = _as_fraction(tree)
        only = tuple(self._filters.segment([each]) for each in conditions)
        is_balance = tree.find(exp.Sum) and (any(use.at_latest for use in uses) or self._is_snapshot(grain))
        shared = Metric(entity=grain, only=only, time=time, over_time="last" if is_balance else None)
        metric = metric_of(tree, self._draft, partial(self._aggregate, shared))
        names += self._names_of_summed(essence(tree), meaning) if meaning.conditions or is_balance else []
        if not conditions:
            self._mark_averaged(essence(tree))
        add_metric(self._draft, metric.model_copy(update={"unit": unit}), names, [seen_in(uses)])

    def _time(self, grain: str, uses: Sequence[Usage]) -> str | None:
        """The date that most of the queries go by, if it is not the entity's own."""
        times = Counter(use.time for use in uses if use.time)
        time = max(times, key=times.__getitem__, default=None)
        return None if time == self._draft.entities[grain].time else time

    def _having(self, grain: str, time: str | None) -> list[Condition]:
        """Rows counted by the day on which they were closed are just the closed ones, even with no period."""
        if time is None or self._ontology.bindings.entity_of[time] != grain:
            return []
        tree = expressions_of(self._ontology).attribute(time).is_(exp.null()).not_()
        return [Condition(grain, normal(tree), tree)]

    def _aggregate(self, shared: Metric, tree: exp.Expr) -> Metric:
        def read(node: exp.Expr) -> exp.Expr:
            if not isinstance(node, exp.Column):
                return node
            if node.table == shared.entity:
                return unqualified(node)
            if attribute := self._bound.column(node.table, node.name):
                return exp.column(attribute, node.table, quoted=False)
            raise Refusal("imports.unknown_part", name=node.sql())

        owners = {column.table for column in tree.find_all(exp.Column)}
        if owners and shared.entity not in owners and not tree.find(exp.Distinct, exp.Case):
            raise Refusal("imports.repeats_rows", sql=tree.sql())
        return shared.model_copy(update={"sql": printed(tree.transform(read), self._bound.dialect)})

    def _names_of_summed(self, tree: exp.Expr, meaning: _Meaning) -> list[str]:
        """If this is how the team adds a column up, the column's names mean this figure too."""
        summed = tree.this.this if isinstance(tree.this, exp.Coalesce) else tree.this
        is_usual = self._filters.habitual(self._computing[meaning.key]) == meaning.conditions
        if not (isinstance(tree, exp.Sum) and isinstance(summed, exp.Column) and is_usual):
            return []
        attribute = self._bound.column(summed.table, summed.name)
        # Even the bare "amount": left to the attribute, it would be added up without the filter.
        return [label.text for label in self._ontology.term(attribute).labels] if attribute else []

    def _mark_averaged(self, tree: exp.Expr) -> None:
        """A column of events that the team averages and never adds up, such as a rating, is averaged when named."""
        column = tree.this
        if not (isinstance(tree, exp.Avg) and isinstance(column, exp.Column)):
            return
        entity, name = self._draft.entities[column.table], self._bound.column(column.table, column.name)
        if name and not entity.name and _key(exp.Sum(this=column.copy())) not in self._computing:
            averaged = entity.attributes[name].model_copy(update={"aggregate": "avg"})
            attributes = {**entity.attributes, name: averaged}
            self._draft.entities[column.table] = entity.model_copy(update={"attributes": attributes})
            self._draft.evidence[column.table].append(Message("imports.averaged", {"column": column.name}))

    def _names_entity(self, name: str, entity: str) -> bool:
        own = {fold(label.text) for label in self._ontology.term(entity).labels}
        return not own.isdisjoint({fold(name), fold("".join(in_singular(tokens(name))))})

    def _counts_rows(self, tree: exp.Expr, entity: str) -> bool:
        columns = [column.name.lower() for column in tree.find_all(exp.Column)]
        key = [*map(plain, self._draft.entities[entity].key)]
        return isinstance(tree, exp.Count) and columns in ([], key) and not tree.find(exp.Case)

    def _is_snapshot(self, entity: str) -> bool:
        label = self._ontology.label(entity, self._ontology.settings.language)
        name = Name(split(self._draft.entities[entity].table or entity), label)
        return name.says("snapshot") and bool(self._draft.entities[entity].time)


def _says_something(alias: str) -> bool:
    words = tuple(word for word in split(alias) if len(word) > 1 and not word.isdigit())
    return not CLASSES["unnamed"].issuperset(in_singular(words))


def _key(tree: exp.Expr) -> str:
    return normal(essence(_unrounded(tree)))


def _unrounded(tree: exp.Expr) -> exp.Expr:
    """Rounding is how a report shows a figure, and no part of its meaning."""
    return _unrounded(tree.this) if isinstance(tree, exp.Round | exp.Paren) else tree


def _as_fraction(tree: exp.Expr) -> tuple[exp.Expr, str | None]:
    """A ratio times 100 is a percentage, which is kept as a fraction."""
    tree = exp.paren(tree)
    for number in tree.find_all(exp.Literal) if tree.find(exp.Div) else ():
        product = number.parent
        is_hundred = number.is_number and float(number.name) == 100
        if isinstance(product, exp.Mul) and is_hundred and not product.find_ancestor(exp.AggFunc, exp.Add, exp.Sub):
            product.replace(product.left if product.right is number else product.right)
            return tree, "%"
    return tree, None


def _counted(alias: str) -> str:
    return _COUNTED.sub(r"\1", alias)
