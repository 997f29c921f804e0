"""A plan's groups, read from an entity's rows."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from sqlglot import exp

from datanexus.compiler import trees
from datanexus.compiler.conditions import beyond, from_bridge, keep, predicate, value_of
from datanexus.compiler.fields import Computed, Reference, crossing, fields_in
from datanexus.compiler.names import Names
from datanexus.compiler.outputs import Grouping
from datanexus.compiler.rows import Rows
from datanexus.compiler.stage import Stage
from datanexus.ontology.paths import Crossing, via_of
from datanexus.ontology.plan import AllOf, Condition, Field, Has, Not

Layout = Mapping[Field, Grouping]


def read_groups(
    groups: Sequence[Field], conditions: Sequence[Condition], layout: Layout, rows: Rows
) -> dict[str, exp.Expr]:
    """Keeps the rows that meet the conditions, and gives the value of each of the groups' columns."""
    bridged: dict[Crossing, list[Field]] = {}
    for group in groups:
        if bridge := _bridge_of([group], rows):
            bridged.setdefault(bridge, []).append(group)
    far = {bridge: [each for each in conditions if _bridge_of([each], rows) == bridge] for bridge in bridged}
    keep([each for each in conditions if not any(each in some for some in far.values())], rows)
    values: dict[str, exp.Expr] = {}
    for bridge, fields in bridged.items():
        values |= _partners(bridge, fields, far[bridge], layout, rows)
    for group in groups:
        if not any(group in fields for fields in bridged.values()):
            values |= group_columns(group, layout[group], rows)
    return {name: values[name] for group in groups for name in layout[group].names}


def group_columns(group: Field, grouping: Grouping, rows: Rows) -> dict[str, exp.Expr]:
    if isinstance(group, Reference):
        return dict(zip(grouping.keys, rows.reference(rows.path(group)), strict=True))
    if (
        isinstance(group, Computed)
        or rows.draft.bindings.kinds.get(group.term) not in ("entity", "role")
        or group.grain
    ):
        return {grouping.keys[0]: value_of(group, rows)}
    path = rows.path(group)
    values = dict(zip(grouping.keys, rows.keys(path) if grouping.keys or not grouping.shown else [], strict=True))
    return values | {shown.name: rows.attribute(shown.attribute, path) for shown in grouping.shown if shown.attribute}


def _bridge_of(items: Sequence[Condition | Field], rows: Rows) -> Crossing | None:
    """The way to the one bridge that all their fields lie beyond."""
    ways = [crossing(rows.entity, field, rows.draft) for field in fields_in(items)]
    bridges = {way and replace(way, far=()) for way in ways}
    return bridges.pop() if len(bridges) == 1 else None


def _partners(
    bridge: Crossing, groups: Sequence[Field], conditions: Sequence[Condition], layout: Layout, rows: Rows
) -> dict[str, exp.Expr]:
    """Joins each row to each of its groups beyond a bridge, once however many of the bridge's rows lead there."""
    draft = rows.draft
    draft.overlapping = True
    pairs = Rows(bridge.link.child, draft)
    keep([from_bridge(each, rows) for each in conditions], pairs)
    stage = Stage(
        draft,
        f"{bridge.link.child}_pairs",
        pairs.select,
        Names(name for group in groups for name in layout[group].names),
    )
    for group in groups:
        stage.values |= group_columns(beyond(group, rows), layout[group], pairs)
    inner, outer = pairs.reference((bridge.link,)), rows.keys(bridge.near)
    links = [stage.add("link", column) for column in inner]
    pairs.select.set("distinct", exp.Distinct())
    table = draft.step(stage.selecting(stage.values), stage.title)
    rows.join(
        table,
        trees.all_of(
            trees.compare(trees.derived(table.alias, link), "=", key) for link, key in zip(links, outer, strict=True)
        ),
    )
    if conditions:
        kept = [trees.not_null(trees.derived(table.alias, links[0]))]
        if all(isinstance(each, Not) for each in conditions):
            unpaired = Not(
                Has(Field(bridge.link.parent, via_of(bridge.near)), bridge.link.child, via=(bridge.link.id,))
            )
            kept.append(predicate(AllOf((unpaired, *conditions)), rows))
        rows.restrict(trees.any_of(kept))
    return {name: trees.derived(table.alias, name) for group in groups for name in layout[group].names}
