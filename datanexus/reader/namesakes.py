"""Two rows with one name are told apart, never added up."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from datanexus.answer import Cell
from datanexus.ontology import Ontology
from datanexus.ontology.plan import Compare, Condition, Field, Has, Not, Plan, Share
from datanexus.reader.meanings import Meanings
from datanexus.reader.values import Values

MAX_NAMESAKES = 20
_MAX_TELLING = 2


@dataclass(frozen=True)
class Namesakes:
    name: Compare
    entity: str
    count: int
    marks: tuple[tuple[str, Cell], ...]
    """For each row that can be told from the others, an attribute and its value there."""


def namesakes(plan: Plan, ontology: Ontology, values: Values) -> Namesakes | None:
    """The first name in the plan that several rows have, unless its other conditions leave one of them."""
    bindings = ontology.bindings
    for name, others in _equalities(plan.conditions):
        entity = bindings.entity_of.get(name.field.term)
        if not entity or bindings.entities[entity].name != name.field.term or not bindings.entities[entity].key:
            continue
        own = [each for each in others if bindings.home(each.field.term) == entity and each.field.via == name.field.via]
        conditions = tuple(replace(each, field=Field(each.field.term)) for each in own)
        if found := _rows(name, entity, conditions, ontology, values):
            return found
    return None


def _equalities(conditions: Sequence[Condition]) -> Iterator[tuple[Compare, list[Compare]]]:
    equal = [
        each
        for each in conditions
        if isinstance(each, Compare) and each.operator == "=" and isinstance(each.value, str | int)
    ]
    yield from ((each, equal) for each in equal)
    for condition in conditions:
        inner = condition.condition if isinstance(condition, Not) else condition
        if isinstance(inner, Has):
            yield from _equalities(inner.conditions)


def _rows(
    name: Compare, entity: str, conditions: tuple[Compare, ...], ontology: Ontology, values: Values
) -> Namesakes | None:
    meanings, bound = ontology.derived(Meanings), ontology.bindings.entities[entity]
    shown = [each for each in bound.attributes if values.may_show(each) and bound.attributes[each].type != "date"]
    shown.sort(key=lambda each: (not meanings.is_key(each), bound.attributes[each].personal))
    fields = [Field(each) for each in shown]
    rows = (
        values.rows(Plan(groups=tuple(fields), conditions=conditions, entity=entity), MAX_NAMESAKES + 1)
        if shown
        else ()
    )
    if not 1 < len(rows) <= MAX_NAMESAKES:
        return None
    # Each is told by the first attribute in which no other is like it.
    marks = []
    for row in rows:
        own = (at for at, cell in enumerate(row) if cell is not None and sum(other[at] == cell for other in rows) == 1)
        marks += [(shown[at], row[at]) for at in islice(own, 1)]
    return Namesakes(name, entity, len(rows), tuple(marks))


def told_apart(plan: Plan, found: Namesakes) -> Plan | None:
    """The plan with a row for each of them, if the name is a condition of its own."""
    if found.name not in plan.conditions or plan.limit or any(isinstance(each, Share) for each in plan.measures):
        return None
    via = found.name.field.via
    telling = list(dict.fromkeys(Field(attribute, via) for attribute, _ in found.marks))[:_MAX_TELLING]
    groups = dict.fromkeys((Field(found.entity, via), *telling, *plan.groups))
    return replace(plan, groups=tuple(each for each in groups if each != found.name.field))
