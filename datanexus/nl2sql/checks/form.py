"""Rules on whether the result has the form that the question asks for."""

from collections.abc import Iterator

from sqlglot import exp

from datanexus.compiler.references import is_measure
from datanexus.nl2sql.case import Case, finding
from datanexus.nl2sql.grain import Grain
from datanexus.nl2sql.phrasing import cued
from datanexus.nl2sql.query import aggregates_of, arms, groups_of
from datanexus.nl2sql.retrieval import stems
from datanexus.nl2sql.schema import Origin
from datanexus.stores.model.repair import Finding

_COMPUTED_BY: dict[str, tuple[type[exp.Expr], ...]] = {
    "average": (exp.Avg, exp.Div, exp.SafeDivide),
    "count": (exp.Count, exp.CountIf, exp.Sum, exp.ApproxDistinct),
    "share": (exp.Div, exp.SafeDivide, exp.Avg, exp.PercentRank, exp.CumeDist),
}


def missing_entity(case: Case) -> Iterator[Finding]:
    """A query that touches nothing which the question names answers some other question."""
    bindings = case.ontology.bindings
    homes = {home for term in case.terms if (home := bindings.home(term))}
    homes |= {bindings.entity_of[each.attribute] for hints in (case.hints, *case.earlier) for each in hints.values}
    reached = {key.table for origin in case.query.used for key in case.schema.domain(origin)}
    read = {name for table in (*case.query.tables.values(), *reached) for name in table.entities}
    if homes and homes.isdisjoint(read) and not _worded(case):
        yield finding("missing_entity", tables=sorted({case.schema.tables.of[name].name for name in homes})[:8])


def missing_calculation(case: Case) -> Iterator[Finding]:
    """An average, count or share that is asked for must be worked out, unless a column or metric already holds it."""
    for cue, functions in _COMPUTED_BY.items():
        if case.phrasing.says_outside_labels(cue) and not case.query.tree.find(*functions) and not _holds(case, cue):
            yield finding("missing_calculation", f"wants_{cue}")


def missing_group(case: Case) -> Iterator[Finding]:
    """A figure for each of something is not one figure for all."""
    bindings, select = case.ontology.bindings, case.query.written
    totals = aggregates_of(select) or any(map(is_measure, select.walk()))
    if totals and all(each.find(exp.AggFunc, exp.Anonymous) for each in select.selects) and not select.find(*_PARTING):
        for mention in case.phrasing.after("each") + case.phrasing.before("by"):
            if all(bindings.kinds[term] in ("entity", "attribute") for term in mention.senses):
                yield finding("missing_group", label=mention.typed)


def missing_output(case: Case) -> Iterator[Finding]:
    """What the question asks to see must be shown, not only joined or filtered on."""
    outputs = [each for arm in arms(case.query.tree) for each in arm.selects]
    shown = {origin for each in outputs for origin in case.query.origins(each)}
    for each in case.phrasing.listed():
        if case.all_of("attribute", each.senses) and not case.reads(each.senses, each.typed, shown):
            yield finding("missing_output", label=each.typed)


def missing_distinct(case: Case) -> Iterator[Finding]:
    """To count different values, or the things that rows refer to, each must be taken once."""
    for grain in (each for each in case.grains if each.select is case.query.tree):
        counts = [each for each in aggregates_of(grain.select) if each.key == "count"]
        for count in counts if len(counts) == 1 and not isinstance(counts[0].this, exp.Distinct) else ():
            for column in _to_count(case, grain, count)[:1]:
                if case.changes(count, exp.Count(this=exp.Distinct(expressions=[column]))):
                    yield finding("missing_distinct", column=column.name)


_PARTING = (exp.Group, exp.Window, exp.Div, exp.Subquery, exp.Case, exp.Filter, exp.With, exp.Exists)


def _worded(case: Case) -> bool:
    """A word that is no whole label may still be part of a table's or column's name."""
    names = [table.name for table in case.query.tables.values()] + [origin.column for origin in case.query.used]
    return not stems(" ".join(names)).isdisjoint(stems(case.question.text))


def _holds(case: Case, cue: str) -> bool:
    numbers = [origin for origin in case.query.used if case.schema.type(origin) != "date" and _is_figure(case, origin)]
    if cue == "count":
        return bool(numbers)
    return any(cued(cue, origin.column.replace("_", " ")) or _is_share(case, origin) for origin in numbers)


def _is_figure(case: Case, origin: Origin) -> bool:
    """A key is no figure, unless it is what the question means by a number."""
    if case.schema.identifies(origin):
        return cued("numbered", origin.column.replace("_", " "))
    return case.schema.type(origin) != "text" or cued("numbered", origin.column.replace("_", " "))


def _is_share(case: Case, origin: Origin) -> bool:
    binding = case.schema.binding(origin)
    return bool(binding and binding.unit == "%")


def _to_count(case: Case, grain: Grain, count: exp.Expr) -> list[exp.Column]:
    if case.phrasing.says("distinct_count") and isinstance(count.this, exp.Column):
        return [exp.column(count.this.name, count.this.table)]
    bindings, counted = case.ontology.bindings, [each.senses for each in case.phrasing.after("count")]
    if len(counted) != 1 or groups_of(grain.select) or not case.all_of("entity", counted[0]):
        return []
    tables = {alias: table for alias, source in grain.sources.items() if (table := case.query.table(source))}
    own = [(alias, key) for alias, t in tables.items() if {*t.entities} & {*counted[0]} for key in case.schema.keys(t)]
    links = ((alias, link) for alias, t in tables.items() for name in t.entities for link in bindings.parents[name])
    referring = [(alias, {o for o, _ in case.schema.pairs(link)}) for alias, link in links if link.parent in counted[0]]
    single = [(alias, *key) for alias, key in own or referring if len(key) == 1]
    return [
        exp.column(origin.table.columns[origin.column].copy(), alias) for alias, origin in single if len(single) == 1
    ]
