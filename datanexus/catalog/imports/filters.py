"""The filters that recur in saved queries, as segments and as conditions on a whole entity."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from sqlglot import exp

from datanexus.catalog.draft import Draft
from datanexus.catalog.drafting.labels import term_of
from datanexus.catalog.drafting.words import Name, split, tokens
from datanexus.catalog.imports.bound import Bound
from datanexus.catalog.imports.measures import printed
from datanexus.catalog.imports.usage import Condition, Usage
from datanexus.compiler.expressions import expressions_of
from datanexus.messages import Message
from datanexus.ontology import Ontology
from datanexus.ontology.bindings import Segment, Value

MIN_USES = 2
MIN_USES_EVERYWHERE = 3
HABIT = 2 / 3
"""The share of uses that makes a filter part of a meaning."""
MAX_PLACES = 5
_ONLY = re.compile(r"(?i)^only |( only|만)$")


class Filters:
    def __init__(self, draft: Draft, uses: Sequence[Usage], ontology: Ontology) -> None:
        self._draft, self._ontology, self._bound = draft, ontology, ontology.derived(Bound)
        self._reading = Counter(entity for use in uses for entity in use.entities)
        self._filtering: dict[Condition, list[Usage]] = defaultdict(list)
        for use in uses:
            for condition in dict.fromkeys(use.conditions):
                self._filtering[condition].append(use)
        self._everywhere: set[Condition] = set()
        self._segments: dict[tuple[tuple[Condition, ...], str | None], str] = {}

    def add_exclusions(self) -> None:
        """A habitual filter holds for everyone only if it is on a mark such as "deleted" or "test".

        Were "not cancelled" to hold for everyone, a count of cancellations would be a confident 0.
        """
        for condition, uses in self._filtering.items():
            entity, columns = condition.entity, _columns(condition.tree)
            if entity is None or len(uses) < HABIT * self._reading[entity]:
                continue
            known = expressions_of(self._ontology).where(entity)
            if known and columns <= _columns(known):
                self._everywhere.add(condition)
            elif len(uses) >= MIN_USES_EVERYWHERE and all(self._is_mark(entity, column) for column in columns):
                self._everywhere.add(condition)
                bound, dialect = self._draft.entities[entity], self._bound.dialect
                where = printed(exp.and_(bound.where, condition.tree, dialect=dialect), dialect)
                self._draft.entities[entity] = bound.model_copy(update={"where": where})
                said = {"where": where, "count": len(uses), "total": self._reading[entity]}
                self._draft.evidence[entity] += [Message("imports.everywhere", said), seen_in(uses)]

    def add_segments(self) -> None:
        for condition, uses in self._filtering.items():
            recurs = condition.entity and condition not in self._everywhere and len(uses) >= MIN_USES
            if recurs and (self._commented(condition) or not _picks_a_value(condition.tree)):
                self.segment([condition])

    def habitual(self, uses: Sequence[Usage]) -> frozenset[Condition]:
        counts = Counter(each for use in uses for each in set(use.conditions) - self._everywhere)
        return frozenset(each for each, count in counts.items() if count >= HABIT * len(uses))

    def segment(self, conditions: Sequence[Condition], names: Sequence[str] = (), time: str | None = None) -> str:
        """Of one entity. Without a name or a comment, it goes by its condition, for a steward to rename."""
        key, entity, draft = (tuple(conditions), time), conditions[0].entity or "", self._draft
        where = printed(exp.and_(*(each.tree for each in conditions)), self._bound.dialect)
        if key not in self._segments:
            self._segments[key] = draft.new_id(tokens(names[0]) if names else (entity, *tokens(where)[:6]))
            draft.segments[self._segments[key]] = Segment(entity=entity, where=where, time=time)
        elif not names:
            return self._segments[key]
        known = draft.terms.get(self._segments[key])
        labels = [*names, *(each.text for each in (known.labels if known else ()))]
        labels += self._commented(conditions[0]) if len(conditions) == 1 else []
        codes = self._value_names(conditions[0]) if len(conditions) == 1 and names else []
        nouns = [each.text for each in self._ontology.term(entity).labels]
        labels += [f"{code} {noun}" for code in codes for noun in nouns if code.isascii() == noun.isascii()]
        labels += codes if time else []
        uses = self._filtering.get(conditions[0])
        term = term_of(self._segments[key], labels or [f"{self._label(entity)} [{where}]"])
        return draft.add(term, seen_in(uses) if uses else Message("imports.has_the_date"))

    def _commented(self, condition: Condition) -> list[str]:
        """The names that comments beside it give, unless they already mean something."""
        uses = self._filtering.get(condition, ())
        comments = (each.comment for use in uses for each in use.conditions if each == condition)
        titles = (_ONLY.sub("", Name((), comment).title) for comment in comments)
        return [title for title in titles if title and not self._ontology.glossary.labelled(title)]

    def _value_names(self, condition: Condition) -> list[str]:
        """Those of the code that it picks: "closed accounts in May" must go by the segment's date, not the entity's."""
        tree, bindings = condition.tree, self._ontology.bindings
        attribute = _picks_a_value(tree) and self._bound.column(condition.entity or "", tree.this.name)
        if not attribute:
            return []
        code = tree.expression.name
        term = self._bound.by_meaning.get(self._bound.meaning(Value(attribute=attribute, value=code)))
        labels = [each.text for each in self._ontology.term(term).labels] if term else []
        return [*labels, *filter(None, [bindings.attributes[attribute].codes.get(code)])]

    def _is_mark(self, entity: str, column: str) -> bool:
        attribute = self._bound.column(entity, column)
        return Name(split(column), self._label(attribute) if attribute else "").says("exclusion")

    def _label(self, term: str) -> str:
        return self._ontology.label(term, self._ontology.settings.language)


def seen_in(uses: Iterable[Usage]) -> Message:
    places = list(dict.fromkeys(use.place for use in uses))
    return Message("imports.seen_in", {"count": len(places), "places": places[:MAX_PLACES]})


def _columns(tree: exp.Expr) -> set[str]:
    return {column.name.lower() for column in tree.find_all(exp.Column)}


def _picks_a_value(tree: exp.Expr) -> bool:
    """A stored value is understood in questions as it is."""
    return isinstance(tree, exp.EQ) and isinstance(tree.left, exp.Column) and tree.right.is_string
