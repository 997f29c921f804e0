"""Totals by an entity are made by its key alone, and then joined to its names: far fewer rows are joined."""

from collections.abc import Mapping, Sequence

from sqlglot import exp

from datanexus.compiler import trees
from datanexus.compiler.fields import crossing, fields_in, route
from datanexus.compiler.groups import Layout, group_columns
from datanexus.compiler.rows import Rows
from datanexus.compiler.stage import Stage
from datanexus.ontology.plan import Condition, Field


def named_later(groups: Sequence[Field], conditions: Sequence[Condition], rows: Rows) -> list[Field]:
    """The groups whose entities' tables the scan would join only for their names."""
    later = []
    for group in groups:
        if _is_named_parent(group, rows):
            path, others = rows.path(group), fields_in([*conditions, *(each for each in groups if each != group)])
            read = (rows.path(each) for each in others if not crossing(rows.entity, each, rows.draft))
            later += [group] * all(other[: len(path)] != path for other in read)
    return later


def _is_named_parent(group: Field, rows: Rows) -> bool:
    draft = rows.draft
    if type(group) is not Field or group.grain or draft.bindings.kinds.get(group.term) not in ("entity", "role"):
        return False
    name = draft.bindings.entities[draft.home(group.term)].name
    if not name or not isinstance(column := draft.parsed.attribute(name), exp.Column) or draft.parsed.lender(column):
        return False
    path = () if crossing(rows.entity, group, draft) else rows.path(group)
    return bool(path) and not path[-1].constants and not path[-1].valid


def group_and_name(
    stage: Stage, later: Sequence[Field], rollups: Mapping[str, type[exp.AggFunc]], layout: Layout, rows: Rows
) -> None:
    """It groups once more after the join, so that all keys with no row become the one null group."""
    links = {group: [stage.add("link", own) for own, _ in rows.referring(rows.path(group))] for group in later}
    stage.group([name for name in stage.values if name not in rollups])
    stage.close()
    for group, names in links.items():
        stage.values |= _joined(stage, group, [stage.values.pop(name) for name in names], layout)
    stage.values |= {name: rollup(this=stage.values[name]) for name, rollup in rollups.items()}
    stage.group([name for name in stage.values if name not in rollups])


def _joined(stage: Stage, group: Field, links: Sequence[exp.Expr], layout: Layout) -> Mapping[str, exp.Expr]:
    parents = Rows(route(group, stage.draft)[0], stage.draft)
    on = [trees.compare(key, "=", link) for key, link in zip(parents.keys(()), links, strict=True)]
    where, table = parents.select.args.get("where"), parents.select.args["from_"].this
    stage.select.append("joins", exp.Join(this=table, on=trees.all_of([*on, where.this] if where else on), side="LEFT"))
    return group_columns(Field(parents.entity), layout[group], parents)
