"""Rules on how tables are joined."""

import re
from collections.abc import Iterator
from itertools import permutations

from sqlglot import exp
from sqlglot.optimizer.scope import Scope, find_all_in_scope

from datanexus.language.lexicon import keys
from datanexus.language.text import key, words_of
from datanexus.messages import Message
from datanexus.nl2sql.case import Case, finding
from datanexus.nl2sql.grain import Grain
from datanexus.nl2sql.query import aggregates_of, arms, columns_of, conditions_of
from datanexus.nl2sql.retrieval import stems
from datanexus.nl2sql.schema import Origin
from datanexus.ontology.glossary import reachable
from datanexus.ontology.paths import JoinPaths
from datanexus.stores.model.repair import Finding
from datanexus.stores.warehouse.tables import BoundTable

_PICKING = (exp.Min, exp.Max, exp.Any)
"""These give one of a column's own values."""


def unrelated_join(case: Case) -> Iterator[Finding]:
    """Two columns that no relationship pairs match only by chance."""
    for left, right in _matched(case):
        one, other = case.query.origin(left, *_PICKING), case.query.origin(right, *_PICKING)
        if one and other and not (comparable(case, one, other) or _may_refer(case, one, other)):
            yield finding("unrelated_join", left=one, right=other, hint=_ways(case, one.table, other.table))


def missing_join(case: Case) -> Iterator[Finding]:
    """Tables with no condition between them give every pair of rows."""
    for grain in case.grains:
        stored = [alias for alias in grain.sources if grain.table(alias)]
        joined = _joined_to(stored[0], grain) if len(stored) > 1 else stored
        apart = [alias for alias in stored if alias not in joined]
        if apart and (many := grain.given().unsettled) & {*apart} and many & {*joined}:
            one, other = grain.table(stored[0]), grain.table(apart[0])
            assert one and other
            if not _fills_gaps(grain) and not _ignores_repeats(grain):
                yield finding("missing_join", left=one.name, right=other.name, hint=_ways(case, one, other))


def missing_role(case: Case) -> Iterator[Finding]:
    """A role picks one of several joins between the same tables."""
    for roles in case.named("role"):
        links = [case.ontology.bindings.roles[role] for role in roles]
        joins = list(map(case.schema.pairs, links))
        followed = any({own for own, _ in pairs} <= case.query.used for pairs in joins)
        # A table may repeat what it refers to: `sender_name` beside `sender_id`.
        words, children = stems(case.label(roles[0])), [link.child for link in links]
        own = (each for each in case.query.used if not {*children}.isdisjoint(each.table.entities))
        repeated = bool(words) and any(words <= stems(each.column) for each in own)
        if case.shows(links[0]) and case.touches(children) and not (followed or repeated):
            yield finding("missing_role", role=case.label(roles[0]), join=_spelled(joins[0]))


def _matched(case: Case) -> Iterator[tuple[exp.Expr, exp.Expr]]:
    for _, select in case.query.selects:
        for node in find_all_in_scope(select, exp.EQ, exp.In):
            other = node.args.get("query") or node.expression
            same_row = isinstance(other, exp.Column) and other.table == node.this.args.get("table", other).name
            if other and not (same_row and isinstance(node.this, exp.Column)):
                yield node.this, other
    for combined in case.query.tree.find_all(exp.Intersect, exp.Except):
        for first, second in zip(arms(combined.this)[:1], arms(combined.expression), strict=False):
            yield from zip(first.selects, second.selects, strict=False)


def comparable(case: Case, one: Origin, other: Origin) -> bool:
    """Besides relationships, two dates, or two columns for the same thing, such as a buyer's and a seller's city."""
    schema = case.schema
    if schema.domain(one) & schema.domain(other):
        return True
    if len(schema.domain(one)) > 1 or len(schema.domain(other)) > 1:
        return False
    if schema.identifies(one) and schema.identifies(other):
        return one.column == other.column != "id"
    alike = one.column.endswith(other.column) or other.column.endswith(one.column) or _akin(case, one, other)
    return schema.type(one) == schema.type(other) and (alike or schema.type(one) == "date")


def _may_refer(case: Case, *ends: Origin) -> bool:
    """A draft lacks some relationships: an id that refers to nothing known, such as `sender_id`, may hold any key."""
    schema = case.schema
    for own, target in permutations(ends):
        *named, last = words_of(re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", own.table.columns[own.column].name))
        loose = named and key(last) in keys("labels", "key") and not schema.identifies(own)
        meant = {term.id for term in case.ontology.glossary.labelled(" ".join(named))} & schema.bindings.entities.keys()
        is_key = frozenset([target]) in schema.keys(target.table)
        if loose and (own.column == target.column or (is_key and meant <= {*target.table.entities})):
            return True
    return False


def _akin(case: Case, one: Origin, other: Origin) -> bool:
    first, second = (case.ontology.term(case.schema.attribute(each) or str(each)) for each in (one, other))
    return not {*first.labels, *first.broader}.isdisjoint({*second.labels, *second.broader})


def _joined_to(start: str, grain: Grain) -> list[str]:
    together = [{column.table for column in each.find_all(exp.Column)} for each in grain.conditions]
    for alias, source in grain.sources.items():
        if isinstance(source, Scope):
            together.append({alias, *(column.table for column in source.external_columns)})
    return [start, *reachable(start, lambda alias: [other for group in together if alias in group for other in group])]


def _fills_gaps(grain: Grain) -> bool:
    """Every pair is meant where a CROSS JOIN is then looked up in a third table, to find the pairs that it lacks."""
    crossed = any(join.kind == "CROSS" for join in grain.select.args.get("joins") or ())
    return crossed and any(each.find(exp.Exists) and columns_of(each) for each in conditions_of(grain.select))


def _ignores_repeats(grain: Grain) -> bool:
    functions = aggregates_of(grain.select)
    apart = not grain.conditions and not grain.select.args.get("group")
    return apart and bool(functions) and all(isinstance(each.this, exp.Distinct) for each in functions)


def _ways(case: Case, one: BoundTable, other: BoundTable) -> Message:
    """The joins that lead from either table to the other, or else those that each has."""
    joins, first, second = case.ontology.derived(JoinPaths), one.entities[0], other.entities[0]
    links = [link for path in (*joins.between(first, second), *joins.between(second, first)) for link in path]
    links = links or [*case.schema.links(one), *case.schema.links(other)]
    pairs = [case.schema.pairs(link) for link in dict.fromkeys(links) if case.shows(link)]
    return Message("checks.join_by", {"joins": list(map(_spelled, pairs))[:8]} if pairs else {"joins": "-"})


def _spelled(pairs: list[tuple[Origin, Origin]]) -> str:
    return " AND ".join(f"{own} = {key}" for own, key in pairs)
