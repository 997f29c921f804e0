"""What recurs in saved queries, as a draft: joins, filters and figures. The queries are never run."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Literal

from sqlglot import exp

from datanexus.catalog.draft import Draft
from datanexus.catalog.drafting.labels import term_of
from datanexus.catalog.drafting.words import CLASSES, Name, in_singular, split, tokens
from datanexus.catalog.imports.bound import Bound, normal
from datanexus.catalog.imports.measures import add_metric, essence, metric_of, printed, readable
from datanexus.catalog.imports.sources import carrying
from datanexus.catalog.imports.usage import Condition, Usage, unqualified
from datanexus.compiler.expressions import expressions_of
from datanexus.errors import Refusal
from datanexus.messages import Message
from datanexus.ontology import Ontology
from datanexus.ontology.bindings import Metric, Relationship, Segment
from datanexus.ontology.glossary import fold

MIN_USES = 2
MIN_USES_EVERYWHERE = 3
HABIT = 2 / 3
"""The share of uses that makes a filter part of a meaning."""
_COUNTED = re.compile(r"(?i)^(?:number of |num |n )?(.+?)\s*(?:건수|수|count|cnt)?$")
_ONLY = re.compile(r"(?i)^only |( only|만)$")


@dataclass(frozen=True)
class _Figure:
    """One meaning of an alias."""

    key: str
    grain: str
    conditions: frozenset[Condition]


def draft_habits(uses: Sequence[Usage], ontology: Ontology) -> Draft:
    habits = _Habits(uses, ontology)
    habits.add_joins()
    habits.add_exclusions()
    habits.add_figures()
    habits.add_segments()
    return habits.draft


class _Habits:
    def __init__(self, uses: Sequence[Usage], ontology: Ontology) -> None:
        self._uses, self._ontology, self._bound = uses, ontology, ontology.derived(Bound)
        touched = {entity for use in uses for entity in use.entities}
        self.draft = Draft(
            entities={name: each for name, each in ontology.bindings.entities.items() if name in touched}
        )
        self.draft.reserve(ontology.bindings.kinds)
        self._filtering: dict[Condition, list[Usage]] = defaultdict(list)
        for use in uses:
            for condition in dict.fromkeys(use.conditions):
                self._filtering[condition].append(use)
        self._computing: dict[str, list[Usage]] = defaultdict(list)
        """The uses of each aggregate, under whatever alias."""
        self._everywhere: set[Condition] = set()
        self._segments: dict[Condition, str] = {}

    def add_joins(self) -> None:
        joining: dict[str, list[tuple[Usage, Relationship]]] = defaultdict(list)
        for use in self._uses:
            for join in use.joins:
                joining[join.id.lower()].append((use, join))
        recurring = [found for found in joining.values() if len(found) >= MIN_USES]
        pairs = Counter((found[0][1].child, found[0][1].parent) for found in recurring)
        for found in recurring:
            join = found[0][1]
            column = self._bound.column(join.child, join.columns[-1].strip('"`'))
            has_names = join.constants and column and self._has_names(column)
            if has_names or self._bound.relationship(join.child, join.columns, join.parent):
                continue
            if column and (pairs[join.child, join.parent] > 1 or self._bound.between(join.child, join.parent)):
                label = re.sub(r"(?i)\s*(id|code|number|번호|코드)$", "", self._label(column))
                role = self.draft.add(term_of(self.draft.new_id((column, "role")), [label or column]))
                join = join.model_copy(update={"role": role})
            self.draft.relationships.append(join)
            self.draft.evidence[join.id].append(_seen_in(use for use, _ in found))

    def add_exclusions(self) -> None:
        """A habitual filter holds for everyone only if it is on a mark such as "deleted" or "test".

        Were "not cancelled" to hold for everyone, a count of cancellations would be a confident 0.
        """
        reading = Counter(entity for use in self._uses for entity in use.entities)
        for condition, uses in self._filtering.items():
            entity = condition.entity
            if entity is None or len(uses) < HABIT * reading[entity]:
                continue
            columns = {column.name for column in condition.tree.find_all(exp.Column)}
            known = expressions_of(self._ontology).where(entity)
            if known and {c.lower() for c in columns} <= {c.name.lower() for c in known.find_all(exp.Column)}:
                self._everywhere.add(condition)
            elif len(uses) >= MIN_USES_EVERYWHERE and all(self._is_mark(entity, column) for column in columns):
                self._everywhere.add(condition)
                both = exp.and_(self.draft.entities[entity].where, condition.tree, dialect=self._bound.dialect)
                where = printed(both, self._bound.dialect)
                self.draft.entities[entity] = self.draft.entities[entity].model_copy(update={"where": where})
                said = {"where": where, "count": len(uses), "total": reading[entity]}
                self.draft.evidence[entity] += [Message("imports.everywhere", said), _seen_in(uses)]

    def add_figures(self) -> None:
        by_alias: dict[str, list[tuple[Usage, exp.Expr]]] = defaultdict(list)
        for use in self._uses:
            for alias, tree in use.figures:
                self._computing[normal(essence(_unrounded(tree)))].append(use)
                words = [word for word in split(alias) if len(word) > 1 and not word.isdigit()]
                if not CLASSES["unnamed"].issuperset(in_singular(tuple(words))):
                    by_alias[readable(alias)].append((use, _unrounded(tree)))
        meanings: dict[_Figure, dict[str, list[tuple[Usage, exp.Expr]]]] = defaultdict(dict)
        for alias, found in by_alias.items():
            with carrying(self.draft.notes, alias):
                figure, agreeing = self._meaning(found)
                meanings[figure][alias] = agreeing
        for figure, aliases in sorted(meanings.items(), key=lambda each: each[0].key.count("(")):
            names = sorted(aliases, key=lambda alias: -len(aliases[alias]))
            found = [each for alias in names for each in aliases[alias]]
            if len(found) >= MIN_USES:
                with carrying(self.draft.notes, names[0]):
                    self._add_figure(figure, names, found[0][1], [use for use, _ in found])

    def add_segments(self) -> None:
        for condition, uses in self._filtering.items():
            recurs = condition.entity and condition not in self._everywhere and len(uses) >= MIN_USES
            if recurs and (self._commented([condition]) or not _picks_a_value(condition.tree)):
                self._segment(condition)

    def _meaning(self, found: list[tuple[Usage, exp.Expr]]) -> tuple[_Figure, list[tuple[Usage, exp.Expr]]]:
        """What most uses of an alias compute, under the filters that most of those have."""
        keys = [(normal(essence(tree)), use.grain or "") for use, tree in found]
        (key, grain), count = Counter(keys).most_common(1)[0]
        if count < HABIT * len(found):
            raise Refusal("imports.several_meanings", places=[use.place for use, _ in found][:5])
        agreeing = [each for each, own in zip(found, keys, strict=True) if own == (key, grain)]
        filters = Counter(each for use, _ in agreeing for each in set(use.conditions) - self._everywhere)
        return _Figure(key, grain, frozenset(each for each, uses in filters.items() if uses >= HABIT * count)), agreeing

    def _add_figure(self, figure: _Figure, names: list[str], tree: exp.Expr, uses: list[Usage]) -> None:
        conditions = sorted(figure.conditions, key=lambda each: each.key)
        if unstated := [each.tree.sql() for each in conditions if each.entity is None]:
            raise Refusal("imports.unknown_filter", filter=unstated)
        times = Counter(use.time for use in uses if use.time)
        time = max(times, key=times.__getitem__, default=None)
        time = None if time == self.draft.entities[figure.grain].time else time
        if self._counts_rows(essence(tree), figure.grain):
            # Were "customers" to mean the active ones, a count of the closed ones would be a confident 0.
            names = [name for name in names if not self._names_entity(_counted(name), figure.grain)]
            if not names:
                return
            if conditions and all(each.entity == figure.grain for each in conditions):
                self._add_counted(figure.grain, conditions, time, names, uses)
                return
        tree, unit = _as_fraction(tree)
        only = tuple(map(self._segment, conditions))
        latest = any(use.at_latest for use in uses) or self._name(figure.grain).says("snapshot")
        over_time: Literal["last"] | None = "last" if latest and tree.find(exp.Sum) else None
        shared = Metric(entity=figure.grain, only=only, time=time, over_time=over_time)
        metric = metric_of(tree, self.draft, partial(self._aggregate, shared))
        names += self._names_of_summed(essence(tree), figure, len(uses)) if only or over_time else []
        add_metric(self.draft, metric.model_copy(update={"unit": unit}), names, [_seen_in(uses)])

    def _add_counted(
        self, entity: str, conditions: list[Condition], time: str | None, names: list[str], uses: list[Usage]
    ) -> None:
        """What is counted under a name of its own can also be listed and filtered on, so it is a segment."""
        where = printed(exp.and_(*(each.tree for each in conditions)), self._bound.dialect)
        stems = [_counted(name) for name in names]
        term = term_of(self.draft.new_id(tokens(stems[0])), [*stems, *self._commented(conditions)])
        self.draft.segments[self.draft.add(term, _seen_in(uses))] = Segment(entity=entity, where=where, time=time)
        if len(conditions) == 1 and not time:
            self._segments.setdefault(conditions[0], term.id)

    def _names_of_summed(self, tree: exp.Expr, figure: _Figure, uses: int) -> list[str]:
        """If this is how a column is always added up, the column's names mean this figure too."""
        column = next(tree.find_all(exp.Column), None)
        summed = tree.this.this if isinstance(tree.this, exp.Coalesce) else tree.this
        if not isinstance(tree, exp.Sum) or column is None or summed is not column:
            return []
        sums = self._computing[figure.key]
        agreeing = [use for use in sums if figure.conditions <= set(use.conditions)]
        attribute = self._bound.column(column.table, column.name)
        habitual = Counter(each for use in sums for each in set(use.conditions) - self._everywhere)
        is_whole = figure.conditions == {each for each, count in habitual.items() if count >= HABIT * len(sums)}
        if not (attribute and is_whole and len(agreeing) >= max(uses, HABIT * len(sums))):
            return []
        return [label.text for label in self._ontology.term(attribute).labels]

    def _names_entity(self, name: str, entity: str) -> bool:
        own = {fold(label.text) for label in self._ontology.term(entity).labels}
        return not own.isdisjoint({fold(name), fold("".join(in_singular(tokens(name))))})

    def _commented(self, conditions: Sequence[Condition]) -> list[str]:
        """The names that comments give to a single condition, unless they already mean something."""
        uses = self._filtering[conditions[0]] if len(conditions) == 1 else []
        comments = (each.comment for use in uses for each in use.conditions if each == conditions[0])
        titles = (_ONLY.sub("", Name((), comment).title) for comment in comments)
        return [title for title in titles if title and not self._ontology.glossary.labelled(title)]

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

    def _segment(self, condition: Condition) -> str:
        """Named by the comment beside it, else by the condition itself, for a steward to rename."""
        if condition not in self._segments:
            assert condition.entity
            uses, where = self._filtering[condition], printed(condition.tree, self._bound.dialect)
            term_id = self.draft.new_id((condition.entity, *tokens(where)[:6]))
            term = term_of(term_id, [*self._commented([condition]), f"{self._label(condition.entity)} [{where}]"])
            self._segments[condition] = self.draft.add(term, _seen_in(uses))
            self.draft.segments[term_id] = Segment(entity=condition.entity, where=where)
        return self._segments[condition]

    def _has_names(self, attribute: str) -> bool:
        bindings = self._ontology.bindings
        return bool(bindings.attributes[attribute].codes) or any(
            each.attribute == attribute for each in bindings.values.values()
        )

    def _counts_rows(self, tree: exp.Expr, entity: str) -> bool:
        columns = [column.name.lower() for column in tree.find_all(exp.Column)]
        return isinstance(tree, exp.Count) and columns in (
            [],
            [each.lower() for each in self.draft.entities[entity].key],
        )

    def _is_mark(self, entity: str, column: str) -> bool:
        attribute = self._bound.column(entity, column)
        return Name(split(column), self._label(attribute) if attribute else "").says("exclusion")

    def _name(self, entity: str) -> Name:
        return Name(split(self.draft.entities[entity].table or entity), self._label(entity))

    def _label(self, term: str) -> str:
        return self._ontology.label(term, self._ontology.settings.language)


def _picks_a_value(tree: exp.Expr) -> bool:
    """A stored value is understood in questions as it is."""
    return isinstance(tree, exp.EQ) and isinstance(tree.left, exp.Column) and tree.right.is_string


def _unrounded(tree: exp.Expr) -> exp.Expr:
    """Rounding is how a report shows a figure, and no part of its meaning."""
    return _unrounded(tree.this) if isinstance(tree, exp.Round | exp.Paren) else tree


def _as_fraction(tree: exp.Expr) -> tuple[exp.Expr, str | None]:
    """A ratio times 100 is a percentage, which is kept as a fraction."""
    tree = exp.paren(tree)
    for number in tree.find_all(exp.Literal) if tree.find(exp.Div) else ():
        product = number.parent
        if (
            isinstance(product, exp.Mul)
            and number.is_number
            and float(number.name) == 100
            and not product.find_ancestor(exp.AggFunc, exp.Add, exp.Sub)
        ):
            product.replace(product.left if product.right is number else product.right)
            return tree, "%"
    return tree, None


def _counted(alias: str) -> str:
    return _COUNTED.sub(r"\1", alias)


def _seen_in(uses: Iterable[Usage]) -> Message:
    places = list(dict.fromkeys(use.place for use in uses))
    return Message("imports.seen_in", {"count": len(places), "places": places[:5]})
