"""The rows that a plan asks for, before they are filtered on their totals, ranked and cut."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from sqlglot import exp

from datanexus.compiler.draft import Draft
from datanexus.compiler.fields import Subject, fields_in, flattened, route, subject
from datanexus.compiler.groups import Layout, read_groups
from datanexus.compiler.measures import Scope, take_apart
from datanexus.compiler.names import Names
from datanexus.compiler.outputs import grouping, name_of
from datanexus.compiler.rows import Rows
from datanexus.compiler.stage import Stage
from datanexus.compiler.summary import summarise
from datanexus.compiler.totals import Term
from datanexus.errors import Refusal
from datanexus.ontology.plan import PERIOD, Condition, Field, Measure


@dataclass(frozen=True)
class Result:
    stage: Stage
    layout: Layout
    measures: Mapping[Measure, str]
    compared: Mapping[Measure, str]
    """Measures as a comparison reads them: a sum of no rows is 0."""


def totalled(
    groups: Iterable[Field],
    conditions: Sequence[Condition],
    measures: Iterable[Measure],
    compared: Iterable[Measure],
    draft: Draft,
    time: str | None = None,
) -> Result:
    names = Names()
    layout = {group: grouping(group, names, draft) for group in dict.fromkeys(groups)}
    columns: dict[Term, str] = {}

    def column(measure: Measure, in_formula: bool) -> str:
        term = take_apart(measure, Scope(draft, tuple(layout), tuple(conditions), in_formula=in_formula, time=time))
        if term not in columns:
            columns[term] = names.new(name_of(measure))
        return columns[term]

    shown = {measure: column(measure, False) for measure in measures}
    zeroed = {measure: column(measure, True) for measure in compared}
    stage = summarise(tuple(layout), {name: term for term, name in columns.items()}, layout, names, draft)
    return Result(stage, layout, shown, zeroed)


def listed(
    groups: Sequence[Field], conditions: Sequence[Condition], term: str | None, distinct: bool, draft: Draft
) -> Result:
    """The fields of each row of an entity or segment, or their distinct values."""
    names = Names()
    layout = {group: grouping(group, names, draft) for group in dict.fromkeys(groups)}
    of = subject(term, draft) if term else Subject(finest([*groups, *conditions], draft))
    rows = Rows(of.entity, draft, Field(of.time) if of.time else None)
    values: dict[str, exp.Expr] = read_groups(tuple(layout), flattened((*of.conditions, *conditions)), layout, rows)
    stage = Stage(draft, f"{of.entity}_rows", rows.select, names, values)
    if distinct:
        stage.group(list(values))
    return Result(stage, layout, {}, {})


def finest(items: Sequence[Condition | Field], draft: Draft) -> str:
    """Of the entities that the items name, the one that leads to all the others."""
    routes = list(dict.fromkeys(route(field, draft) for field in fields_in(items) if field.term != PERIOD))
    roles = [draft.bindings.roles[via[0]].child for _, via in routes if via and via[0] in draft.bindings.roles]
    candidates = list(dict.fromkeys([*(entity for entity, _ in routes), *roles]))
    if not candidates:
        raise Refusal("compiler.empty")
    for reaches in (draft.joins.between, lambda *way: draft.joins.between(*way) or draft.joins.crossing(*way)):
        for candidate in candidates:
            if all(reaches(candidate, *way) for way in routes):
                return candidate
    return candidates[0]
