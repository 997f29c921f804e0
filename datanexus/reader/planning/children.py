"""Which child rows a clause speaks of, and whose date a period in it is."""

from collections.abc import Sequence
from dataclasses import replace

from datanexus.ontology.plan import Aggregate, Count, Field, Measure
from datanexus.reader.doubts import Unreadable
from datanexus.reader.links import link
from datanexus.reader.parts import Bound, Filter, When
from datanexus.reader.planning.clauses import Clause, fields_of, homes_of
from datanexus.reader.planning.outline import Restriction
from datanexus.reader.scene import Scene


def by_child(root: str, far: Sequence[Restriction], scene: Scene) -> list[tuple[str, list[Restriction]]]:
    """All the items on one child, if one leads to them all; else each on the first that does."""
    placed = [each for each in far if homes_of(each, scene)]
    if whole := link([root, *(home for each in placed for home in homes_of(each, scene))], scene):
        return [(whole, list(far))]
    found: list[tuple[str, list[Restriction]]] = []
    for item in sorted(placed, key=lambda each: isinstance(each, Filter)):
        takers = [items for child, items in found if scene.reaches(child, *fields_of(item))]
        if takers and not isinstance(item, Bound):
            takers[0].append(item)
        elif child := link([root, *homes_of(item, scene)[:1]], scene):
            found.append((child, [item]))
        else:
            raise Unreadable("things that are not related")
    if len(placed) < len(far) and len(found) > 1:
        raise Unreadable("a period for one of several children")
    return [(child, [*items, *(each for each in far if each not in placed)]) for child, items in found]


def through(measure: Measure, entity: str, scene: Scene) -> Measure:
    """A count of rows that do not lead to the entity is of the distinct ones in the rows that tie the two together."""
    if not isinstance(measure, Count) or scene.leads(measure.term, entity):
        return measure
    tie = link([measure.term, entity], scene)
    return Aggregate("count_distinct", Field(measure.term), entity=tie) if tie else measure


def each_of_both(items: list[Restriction], root: str, scene: Scene) -> list[list[Restriction]]:
    """ "Bought both A and B" asks for a child row of each. "The suppliers of A and B" can only mean either."""
    for item in items:
        if not isinstance(item, Filter | When) or item.joint not in ("both", "and"):
            continue
        if item.joint == "and" and "both" not in scene.said:
            if (
                isinstance(item, Filter)
                and scene.names_rows(item.condition)
                and scene.leads(homes_of(item, scene)[0], root)
            ):
                continue
            raise Unreadable("both, or either")
        others = [each for each in items if each is not item]
        if isinstance(item, Filter):
            return [[Filter(each), *others] for each in item.choices]
        return [[replace(item, periods=(each,), joint=None), *others] for each in item.periods]
    return [items]


def _is_undated(item: Restriction, scene: Scene) -> bool:
    """A period or a weekday that has not been given a date."""
    return isinstance(item, When | Filter) and not homes_of(item, scene)


def share_periods(root: str, clauses: Sequence[Clause], scene: Scene) -> None:
    """A period goes with the child rows of its clause, or of the one clause that has such rows and no period.

    "But not in 2026" speaks of the same child rows again. An event, such as an order, keeps one that stands apart.
    """
    dated = [each.far for each in clauses if each.far and _has_own_date(root, each.far, scene)]
    for clause in clauses if dated else ():
        periods = [each for each in clause.own if _is_undated(each, scene)]
        if not periods or (clause.far and clause.far not in dated):
            continue
        if not clause.far:
            if clause.negated or any(_is_undated(each, scene) for far in dated for each in far):
                clause.far += [each for each in dated[0] if not _is_undated(each, scene)]
            elif scene.meanings.is_event(root):
                continue
            elif len(dated) > 1:
                raise Unreadable("a period for one of several clauses")
        clause.own = [each for each in clause.own if each not in periods]
        (clause.far or dated[0]).extend(periods)


def _has_own_date(root: str, far: Sequence[Restriction], scene: Scene) -> bool:
    for child, _ in by_child(root, far, scene):
        time = scene.joins.time_of(child)
        if year_of(child, scene) not in (None, year_of(root, scene)) or (time and not scene.reaches(root, time)):
            return True
    return any(isinstance(each, Bound) for each in far)


def year_of(entity: str, scene: Scene) -> str | None:
    """The attribute that holds the year of an entity with no date: its own, or that of a parent, a named one first.

    A parent's plain "year" wins over another's "year built".
    """
    meanings, entities = scene.meanings, scene.bindings.entities
    found: list[str] = []
    is_dated = any(map(meanings.is_event, scene.joins.ancestors(entity)))
    for each in (
        [entity]
        if is_dated
        else sorted(scene.joins.ancestors(entity), key=lambda name: (name != entity, name not in scene.entities))
    ):
        years = [
            e for e in entities[each].attributes if meanings.is_year(e) and not meanings.says(e, "dimension", "birth")
        ]
        if entities[each].time or len(years) > 1:
            break
        found += years
        if years and each == entity:
            break
    return min(found, key=lambda name: all(len(words) > 1 for words in meanings.labels(name)), default=None)
