"""What can be told wrong with the bindings without a database. It runs on every load, so it parses no table's SQL."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass

from datanexus.errors import InputError, Problem
from datanexus.messages import Message
from datanexus.ontology.bindings import Bindings, Kind, Metric, Relationship
from datanexus.ontology.glossary import reachable
from datanexus.workspace.yaml_file import YamlFile, did_you_mean

Place = tuple[object, ...]


@dataclass(frozen=True)
class Fault:
    place: Place
    """A path of keys in `bindings.yaml`."""
    message: Message
    suggestion: Message | None = None
    is_warning: bool = False

    def placed(self, file: YamlFile) -> Problem:
        line = file.problem(self.place, self.message).line
        return Problem(self.message, file.name, line, self.suggestion, "warning" if self.is_warning else "error")


def fault(place: Place, key: str, /, *, warning: bool = False, **params: object) -> Fault:
    """With the catalogue's own advice for it."""
    return Fault(place, Message(f"validation.{key}", params), Message(f"validation.{key}_fix", params), warning)


def misnamed(place: Place, key: str, name: str, known: Collection[str], **params: object) -> Fault:
    """With the nearest known name as advice, if one is near."""
    plain = fault(place, key, warning=False, name=name, **params)
    return Fault(place, plain.message, did_you_mean(name, list(known)) or plain.suggestion)


def binding_faults(bindings: Bindings) -> Iterator[Fault]:
    for rule in _RULES:
        yield from rule(bindings)


def places(bindings: Bindings) -> Iterator[tuple[str, Place]]:
    """Each bound id, and where it is bound."""
    for name, entity in bindings.entities.items():
        yield name, ("entities", name)
        yield from ((each, ("entities", name, "attributes", each)) for each in entity.attributes)
    for section in ("segments", "values", "metrics", "periods", "areas"):
        yield from ((name, (section, name)) for name in getattr(bindings, section))
    roles = {each.role: at for at, each in enumerate(bindings.relationships) if each.role}
    yield from ((role, ("relationships", at, "role")) for role, at in roles.items())


def _bound_twice(bindings: Bindings) -> Iterator[Fault]:
    first: dict[str, Place] = {}
    for name, place in places(bindings):
        if first.setdefault(name, place) != place:
            yield fault(place, "bound_twice", name=name, other=".".join(map(str, first[name])))


def _entities(bindings: Bindings) -> Iterator[Fault]:
    for name, entity in bindings.entities.items():
        place = ("entities", name)
        if bool(entity.table) == bool(entity.query):
            yield fault(place, "table_or_query", name=name)
        if entity.name and entity.name not in entity.attributes:
            yield misnamed((*place, "name"), "not_own_attribute", entity.name, entity.attributes, entity=name)
        yield from _date(bindings, (*place, "time"), entity.time, name)
        for each, attribute in entity.attributes.items():
            if attribute.format and attribute.type != "date":
                yield fault((*place, "attributes", each, "format"), "format_without_date", name=each)


def _relationships(bindings: Bindings) -> Iterator[Fault]:
    seen: Counter[str] = Counter()
    for at, each in enumerate(bindings.relationships):
        place = ("relationships", at)
        faults = [
            *_known(bindings, (*place, "from"), each.child, "entity"),
            *_known(bindings, (*place, "to"), each.parent, "entity"),
        ]
        if each.valid and not faults:
            ends = (("at", each.child), ("start", each.parent), ("end", each.parent))
            for key, entity in ends:
                faults += _date(bindings, (*place, "valid", key), getattr(each.valid, key), entity)
        yield from faults or _key_fits(bindings, place, each)
        seen[meaning := f"{each.id}{each.role}{each.constants}{each.valid}"] += 1
        if seen[meaning] > 1:
            yield fault(place, "repeated_relationship", name=each.id)


def _key_fits(bindings: Bindings, place: Place, relationship: Relationship) -> Iterator[Fault]:
    if not bindings.entities[relationship.parent].key:
        yield fault((*place, "to"), "no_key", name=relationship.parent)
        return
    try:
        bindings.join_columns(relationship)
    except InputError as error:
        yield Fault((*place, "columns"), error.message, Message("validation.key_mismatch_fix"))


def _segments_and_values(bindings: Bindings) -> Iterator[Fault]:
    for name, segment in bindings.segments.items():
        yield from _known(bindings, ("segments", name, "entity"), segment.entity, "entity")
        yield from _date(bindings, ("segments", name, "time"), segment.time, segment.entity)
    for name, value in bindings.values.items():
        yield from _known(bindings, ("values", name, "attribute"), value.attribute, "attribute")


def _metrics(bindings: Bindings) -> Iterator[Fault]:
    for name, metric in bindings.metrics.items():
        place = ("metrics", name)
        if bool(metric.formula) == bool(metric.sql) or (metric.sql and not metric.entity):
            yield fault(place, "sql_or_formula", name=name)
        if metric.entity:
            yield from _known(bindings, (*place, "entity"), metric.entity, "entity")
        yield from _date(bindings, (*place, "time"), metric.time, metric.entity)
        yield from _only(bindings, place, metric)


def _only(bindings: Bindings, place: Place, metric: Metric) -> Iterator[Fault]:
    for at, name in enumerate(metric.only):
        unknown = list(_known(bindings, (*place, "only", at), name, "segment"))
        yield from unknown or _in_reach(bindings, (*place, "only", at), name, metric.entity)


def _formulas(bindings: Bindings) -> Iterator[Fault]:
    formulas = {name: metric.formula for name, metric in bindings.metrics.items() if metric.formula}
    uses: dict[str, tuple[str, ...]] = {}
    for name, formula in formulas.items():
        from datanexus.compiler.formulas import parts

        place = ("metrics", name, "formula")
        try:
            uses[name] = parts(formula)
        except InputError as error:
            yield Fault(place, error.message, Message("validation.bad_formula_fix"))
        for part in uses.get(name, ()):
            yield from _known(bindings, place, part, "metric", "entity", "segment")
    below = {name: set(reachable(name, lambda each: uses.get(each, ()))) for name in uses}
    for name in uses:
        cycle = [each for each in uses if each in below[name] and name in below[each]] if name in below[name] else []
        if cycle[:1] == [name]:
            yield fault(("metrics", name, "formula"), "cycle", name=name, cycle=cycle)


def _periods_and_areas(bindings: Bindings) -> Iterator[Fault]:
    for name, period in bindings.periods.items():
        for at, (first, last) in enumerate(period.ranges):
            if first > last:
                yield fault(("periods", name, "ranges", at), "backwards", name=name)
    for name, area in bindings.areas.items():
        for at, entity in enumerate(area.entities):
            yield from _known(bindings, ("areas", name, "entities", at), entity, "entity")
        for label, term in area.defaults.items():
            if term not in bindings.kinds:
                yield misnamed(("areas", name, "defaults", label), "not_bound", term, bindings.kinds)


def _known(bindings: Bindings, place: Place, name: str, *kinds: Kind) -> Iterator[Fault]:
    sections = {
        "entity": bindings.entities,
        "attribute": bindings.attributes,
        "segment": bindings.segments,
        "metric": bindings.metrics,
    }
    if not any(name in sections[kind] for kind in kinds):
        yield misnamed(place, f"unknown_{kinds[0]}", name, [each for kind in kinds for each in sections[kind]])


def _date(bindings: Bindings, place: Place, name: str | None, entity: str | None) -> Iterator[Fault]:
    if name is None:
        return
    if name not in bindings.attributes:
        yield from _known(bindings, place, name, "attribute")
    elif bindings.attributes[name].type != "date":
        yield fault(place, "not_a_date", name=name)
    else:
        yield from _in_reach(bindings, place, name, entity)


def _in_reach(bindings: Bindings, place: Place, name: str, entity: str | None) -> Iterator[Fault]:
    home = bindings.home(name)
    if entity is None or home == entity or not {home, entity} <= bindings.entities.keys():
        return

    def steps(start: str) -> list[str]:
        children = (each.child for each in bindings.children.get(start, ()))
        bridges = [each for each in children if each in bindings.entities and bindings.entities[each].bridge]
        return [*(each.parent for each in bindings.parents.get(start, ())), *bridges]

    if home not in reachable(entity, steps):
        yield fault(place, "out_of_reach", name=name, home=home, entity=entity)


_RULES: tuple[Callable[[Bindings], Iterator[Fault]], ...] = (
    _bound_twice,
    _entities,
    _relationships,
    _segments_and_values,
    _metrics,
    _formulas,
    _periods_and_areas,
)
