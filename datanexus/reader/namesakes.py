"""Two rows with one name are told apart, never added up."""

from dataclasses import replace

from datanexus.ontology import Ontology
from datanexus.ontology.plan import Compare, Field, Plan, Share
from datanexus.reader.meanings import Meanings
from datanexus.reader.values import Values

MAX_NAMESAKES = 20
_MAX_TELLING = 2


def told_apart(plan: Plan, ontology: Ontology, values: Values) -> tuple[Plan, Compare] | None:
    """The plan with a row for each, and the condition that names them; None if every name picks one row."""
    bindings = ontology.bindings
    for condition in plan.conditions:
        if not isinstance(condition, Compare) or condition.operator != "=":
            continue
        name, via = condition.field.term, condition.field.via
        entity = bindings.entity_of.get(name)
        if not entity or bindings.entities[entity].name != name or not bindings.entities[entity].key:
            continue
        telling = _telling(replace(condition, field=Field(name)), entity, ontology, values)
        if telling is None or plan.limit or any(isinstance(each, Share) for each in plan.measures):
            continue
        groups = (Field(entity, via), *(Field(each, via) for each in telling), *plan.groups)
        kept = (each for each in dict.fromkeys(groups) if each != condition.field)
        return replace(plan, groups=tuple(kept)), condition
    return None


def _telling(named: Compare, entity: str, ontology: Ontology, values: Values) -> list[str] | None:
    """The attributes in which the rows of that name differ most; None if there is but one row."""
    meanings = ontology.derived(Meanings)
    shown = [each for each in ontology.bindings.entities[entity].attributes if values.may_show(each)]
    shown.sort(key=lambda each: not meanings.is_key(each))
    plan = Plan(groups=tuple(map(Field, shown)), conditions=(named,), entity=entity)
    rows = values.rows(plan, MAX_NAMESAKES + 1) if shown else ()
    if not 1 < len(rows) <= MAX_NAMESAKES:
        return None
    kinds = {name: len({row[at] for row in rows}) for at, name in enumerate(shown)}
    best = sorted((each for each in shown if kinds[each] > 1), key=lambda each: -kinds[each])
    return best[: 1 if best and kinds[best[0]] == len(rows) else _MAX_TELLING]
