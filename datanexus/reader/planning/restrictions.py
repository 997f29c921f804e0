"""Conditions on rows: which are a row's own, which are about its child rows, and how far "not" reaches."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from datanexus.ontology.plan import (
    PERIOD,
    Aggregate,
    Condition,
    Count,
    Field,
    Has,
    InSegment,
    IsNull,
    Measure,
    Not,
    Threshold,
)
from datanexus.reader.doubts import Unreadable
from datanexus.reader.links import link
from datanexus.reader.parts import Bound, Filter, Thing, When, Word, all_of, rerouted
from datanexus.reader.planning.outline import Restriction
from datanexus.reader.rules.filters import in_years
from datanexus.reader.rules.periods import within
from datanexus.reader.scene import Scene


@dataclass
class Clause:
    items: list[Restriction]
    negated: bool = False


def clauses(items: Sequence[Restriction], scene: Scene) -> list[Clause]:
    """ "Not" covers what follows it in English, and what precedes it in Korean, up to the next joint."""
    found = [Clause([])]
    ordered = sorted(items, key=lambda each: _place(each, items, scene), reverse=scene.korean)
    for at, item in enumerate(ordered):
        if isinstance(item, Word):
            found.append(Clause([], "not" in item.tags))
            continue
        marks = scene.marks(item)
        joint = (
            "among" in marks or {"and", "does"} <= marks
            if scene.korean
            else "and" in marks
            and bool(marks & {"link", "aux", "relative"} or (isinstance(item, Thing) and item.verbal))
        )
        if at and found[-1].items and (joint or ("stop" in marks and not scene.korean)):
            found.append(Clause([]))
        found[-1].items.append(item)
    if any(each.negated and not each.items for each in found):
        raise Unreadable("not, of nothing")
    return [each for each in found if each.items]


def _place(item: Restriction, items: Sequence[Restriction], scene: Scene) -> float:
    """In 안 팔린 and 미구매, the word stands before its verb, and counts as after it."""
    if scene.korean and isinstance(item, Word) and "prefix" in item.tags:
        later = [each for each in items if each.start == item.end and not scene.before(each)]
        return later[0].start + 0.5 if later else item.start
    return item.start


def own_conditions(roots: Sequence[str], items: Sequence[Restriction], scene: Scene, *, named: bool) -> list[Condition]:
    """What the items ask of the rows of `roots`. Only `named` rows can be picked by their child rows."""
    split = clauses([each for each in items if not _says_nothing(roots, each, scene)], scene)
    parted = [(each, *_parted(roots, each, scene)) for each in split]
    if named:
        _share_periods(roots[0], parted, scene)
    conditions: list[Condition] = []
    for clause, own, far in parted:
        if clause.negated and own and (not far or (_comes_first(own[0], clause) and not isinstance(own[0], When))):
            own = _without_opening(own)
            conditions.append(_opposite(own.pop(0), roots, scene))
            clause = Clause(clause.items)
        conditions += [condition for each in own for condition in _plain(each, roots, scene)]
        staged = [
            each
            for each in far
            if isinstance(each, Filter) and isinstance(each.condition, InSegment | Not) and not each.noun
        ]
        if clause.negated and staged and not any(isinstance(each, Thing) for each in far) and not _says_never(scene):
            raise Unreadable("none that did, or one that did not")
        if far and named:
            has = list(_child_rows(roots[0], far, scene))
            conditions += [Not(all_of(has))] if clause.negated else has
        elif far:
            conditions += _unreached(far, clause)
    return conditions


def _says_nothing(roots: Sequence[str], item: Restriction, scene: Scene) -> bool:
    return (
        isinstance(item, Thing)
        and item.verbal
        and all(scene.reaches(root, item.field) for root in roots)
        and not (item.role and len(scene.parts) < 3)
    )


def _comes_first(item: Restriction, clause: Clause) -> bool:
    return item.start == clause.items[0].start or item is clause.items[0]


def _without_opening(own: list[Restriction]) -> list[Restriction]:
    """In "not in the Seoul region" it is the value that is denied, not the region."""
    described = [each.noun for each in own if isinstance(each, Filter)]
    return [each for each in own if each not in described] or own


def _parted(roots: Sequence[str], clause: Clause, scene: Scene) -> tuple[list[Restriction], list[Restriction]]:
    """Its items that the rows themselves reach, and those that only their children do."""
    far = [
        each
        for each in clause.items
        if isinstance(each, Bound) or not all(scene.reaches(root, *_fields(each)) for root in roots)
    ]
    children = [home for each in far if isinstance(each, Thing | Bound) for home in _homes(each, scene)]
    far += [
        each
        for each in clause.items
        if each not in far and any(_bypasses(child, each, roots, scene) for child in children)
    ]
    return [each for each in clause.items if each not in far], [each for each in clause.items if each in far]


def _bypasses(child: str, item: Restriction, roots: Sequence[str], scene: Scene) -> bool:
    """ "Customers who bought in Seoul": the order leads to a region of its own, so that is the one meant."""
    paths = [path for route in scene.routes(_fields(item)) for path in scene.joins.between(child, *route)]
    return bool(paths) and not any({child, *(step.parent for step in path)} & {*roots} for path in paths)


def _fields(item: Restriction) -> list[Field | Condition]:
    return [item.condition] if isinstance(item, Filter) else [item.field] if isinstance(item, Thing | When) else []


def _homes(item: Restriction, scene: Scene) -> list[str]:
    if isinstance(item, Bound):
        return list(scene.meanings.homes(item.measure))
    return [home for home, _ in scene.routes(_fields(item))]


def _is_open(item: Restriction, scene: Scene) -> bool:
    """A period or weekday that has not been given a date."""
    return isinstance(item, When | Filter) and not _homes(item, scene)


Parted = list[tuple[Clause, list[Restriction], list[Restriction]]]


def _share_periods(root: str, parted: Parted, scene: Scene) -> None:
    """A period goes with the child rows of its clause, or of the one clause that has none; "but not in 1998" repeats them."""
    dated = [far for _, _, far in parted if far and _is_dated(root, far, scene)]
    for clause, own, far in parted:
        periods = [each for each in own if _is_open(each, scene)]
        if not periods or not dated:
            continue
        is_event = scene.meanings.is_event(root)
        if (
            not far
            and not clause.negated
            and is_event
            and not any(_is_open(each, scene) for other in dated for each in other)
        ):
            continue
        if not far and (clause.negated or any(_is_open(each, scene) for other in dated for each in other)):
            far += [each for each in dated[0] if not _is_open(each, scene)]
        elif not far and len(dated) > 1:
            raise Unreadable("a period for one of several clauses")
        elif far and not any(far is each for each in dated):
            continue
        own[:] = [each for each in own if each not in periods]
        (far or dated[0]).extend(periods)


def _is_dated(root: str, far: list[Restriction], scene: Scene) -> bool:
    for child, _ in _by_child(root, far, scene):
        if _year_of(child, scene) not in (None, _year_of(root, scene)):
            return True
        time = scene.joins.time_of(child)
        if time and not scene.reaches(root, time):
            return True
    return any(isinstance(each, Bound) for each in far)


def _year_of(entity: str, scene: Scene) -> str | None:
    """The attribute that holds the year of an entity with no date."""
    for each in scene.joins.ancestors(entity):
        bound = scene.bindings.entities[each]
        years = [name for name in bound.attributes if scene.meanings.is_year(name)]
        years = [name for name in years if not scene.meanings.says(name, "dimension", "birth")]
        if bound.time or years:
            return years[0] if len(years) == 1 and not bound.time else None
    return None


def _plain(item: Restriction, roots: Sequence[str], scene: Scene) -> list[Condition]:
    if isinstance(item, When):
        year = _year_of(roots[0], scene) if item.field.term == PERIOD and roots else None
        return [in_years(Field(year), item) if year else within(item)]
    if isinstance(item, Thing) and item.role and "have" in scene.marks(item):
        return [Not(IsNull(item.field))]
    return [item.condition] if isinstance(item, Filter) else []


def _opposite(item: Restriction, roots: Sequence[str], scene: Scene) -> Condition:
    if isinstance(item, Thing):
        if item.entity in roots and not item.role:
            raise Unreadable("not, of the rows themselves")
        return IsNull(item.field)
    (condition,) = _plain(item, roots, scene)
    return (
        condition.condition
        if isinstance(condition, Not) and isinstance(condition.condition, IsNull)
        else Not(condition)
    )


def _unreached(far: list[Restriction], clause: Clause) -> list[Condition]:
    """Left to the compiler, which crosses a bridge or says why it cannot."""
    filters = [each for each in far if isinstance(each, Filter)]
    nouns = [each.noun for each in filters]
    if any(not isinstance(each, Filter) and each not in nouns for each in far):
        raise Unreadable("child rows of something that is not named")
    conditions = [each.condition for each in filters]
    return [Not(all_of(conditions))] if clause.negated else conditions


def _by_child(root: str, far: list[Restriction], scene: Scene) -> list[tuple[str, list[Restriction]]]:
    """All the items on one child, if one reaches them all; else each on the first that takes it."""
    found: list[tuple[str, list[Restriction]]] = []
    placed = [each for each in far if _homes(each, scene)]
    if whole := link([root, *(home for each in placed for home in _homes(each, scene))], scene):
        return [(whole, far)]
    for item in sorted(placed, key=lambda each: isinstance(each, Filter)):
        if not isinstance(item, Bound) and (
            taker := next((e for e in found if scene.reaches(e[0], *_fields(item))), None)
        ):
            taker[1].append(item)
        elif child := link([root, *_homes(item, scene)[:1]], scene):
            found.append((child, [item]))
        else:
            raise Unreadable("things that are not related")
    if len(placed) < len(far) and len(found) > 1:
        raise Unreadable("a period for one of several children")
    return [(child, [*items, *(each for each in far if each not in placed)]) for child, items in found]


def _child_rows(root: str, far: list[Restriction], scene: Scene) -> Iterator[Condition]:
    for child, items in _by_child(root, far, scene):
        bounds = [each for each in items if isinstance(each, Bound)]
        if not all(scene.reaches(child, *_fields(each)) for each in items):
            raise Unreadable("a role that the child rows do not lead to")
        if len(bounds) > 1 and any(isinstance(each, Filter) for each in items):
            raise Unreadable("a condition on one of several totals")
        if bounds:
            child = _finest_counted(bounds, child, root, scene)
        only = [
            condition for each in items if isinstance(each, Thing) and each.entity == child for condition in each.only
        ]
        rest = [each for each in items if not isinstance(each, Bound | Thing)]
        thresholds = tuple(
            Threshold(through(each.measure, [root], scene), *test) for each in bounds for test in each.tests
        )
        for chosen in _each_of_both(rest, root, scene):
            conditions = (*only, *own_conditions([child], chosen, scene, named=not bounds))
            yield Has(Field(root), _timed_segment(child, conditions, scene), conditions, thresholds=thresholds)
        yield from _nothing_else(root, child, rest, scene)


def _finest_counted(bounds: list[Bound], child: str, root: str, scene: Scene) -> str:
    return scene.meanings.homes(through(bounds[0].measure, [root], scene))[0]


def _timed_segment(entity: str, conditions: Iterable[Condition], scene: Scene) -> str:
    """A segment with a date of its own stands for the rows, so that a period goes by that date."""
    own = [each.segment for each in conditions if isinstance(each, InSegment) and not each.via]
    segments = scene.bindings.segments
    return next((each for each in own if segments[each].entity == entity and segments[each].time), entity)


def _each_of_both(items: list[Restriction], root: str, scene: Scene) -> list[list[Restriction]]:
    """ "Bought both A and B" asks for a child row of each."""
    for item in items:
        if not isinstance(item, Filter | When) or item.joint not in ("both", "and"):
            continue
        if item.joint == "and" and "both" not in scene.said:
            owns = (
                isinstance(item, Filter)
                and scene.names_rows(item.condition)
                and scene.leads(_homes(item, scene)[0], root)
            )
            if owns:
                continue
            raise Unreadable("both, or either")
        each: list[Restriction] = (
            [Filter(choice) for choice in item.choices]
            if isinstance(item, Filter)
            else [replace(item, periods=(one,), joint=None) for one in item.periods]
        )
        return [[one, *(other for other in items if other is not item)] for one in each]
    return [items]


def _nothing_else(root: str, child: str, items: list[Restriction], scene: Scene) -> Iterator[Condition]:
    """ "Who only bought A"."""
    if "only" not in scene.said:
        return
    marked = [
        each
        for each in items
        if "only" in scene.marks(each) and not (each is items[0] and isinstance(each, When) and scene.korean)
    ]
    unmarked = not marked and not scene.korean and any("only" in scene.before(each) for each in scene.parts[1:])
    if unmarked or len(marked) > 1:
        raise Unreadable("only, of one of several things")
    for item in marked:
        others = own_conditions([child], [each for each in items if each is not item], scene, named=True)
        yield Not(Has(Field(root), child, (*others, Not(_plain(item, [child], scene)[0]))))


def through(measure: Measure, entities: Sequence[str], scene: Scene) -> Measure:
    """A count of rows that do not lead to the entities is of the distinct ones in the rows that tie them together."""
    if not isinstance(measure, Count) or all(scene.leads(measure.term, each) for each in entities):
        return measure
    tie = link([measure.term, *entities], scene)
    return Aggregate("count_distinct", Field(measure.term), entity=tie) if tie else measure


def conditions_of(
    roots: Sequence[str], things: Sequence[Thing], items: Sequence[Restriction], stops: Sequence[int], scene: Scene
) -> list[Condition]:
    """A clause about a parent ("of customers who bought tea") picks that parent's rows, whatever is measured.

    `things` are all that the question names, and `stops` the places of its measures and groups.
    """
    conditions: list[Condition] = []
    rest = list(items)
    named = len(roots) == 1 and any(each.entity == roots[0] and not each.route for each in things)
    parents = [
        each
        for each in things
        if not each.verbal
        and not (each.owner and each.owner.entity in roots and "with" in scene.after(each))
        and all(scene.reaches(root, each.field) for root in roots)
    ]
    for parent in (each for each in parents if not named or each.entity != roots[0] or each.route):
        clause = _clause_about(parent, rest, stops, scene)
        if not clause and not named:
            far = [
                each
                for each in rest
                if not isinstance(each, Word)
                and (isinstance(each, Bound) or not all(scene.reaches(root, *_fields(each)) for root in roots))
            ]
            linked = far and all(link([parent.entity, *_homes(each, scene)[:1]], scene) for each in far)
            clause = [*far, *(each for each in rest if isinstance(each, Word))] if linked else []
        if any(isinstance(each, Bound) or not scene.reaches(parent.entity, *_fields(each)) for each in clause):
            rest = [each for each in rest if each not in clause]
            conditions += [
                rerouted(each, parent.route) for each in own_conditions([parent.entity], clause, scene, named=True)
            ]
    return [*own_conditions(roots, rest, scene, named=named), *conditions]


def _clause_about(thing: Thing, items: Sequence[Restriction], stops: Sequence[int], scene: Scene) -> list[Restriction]:
    """The relative clause that follows a noun in English, or precedes it in Korean."""
    if scene.korean:
        edge = max((each for each in stops if each < thing.start), default=-1)
        clause = [each for each in items if edge < each.start < thing.start]
        last = clause[-1] if clause else None
        opens = (
            scene.before(thing) & {"does", "link"}
            or isinstance(last, Bound | Word)
            or (isinstance(last, Thing) and last.verbal)
        )
        return clause if opens else []
    edge = min((each for each in stops if each > thing.start), default=len(scene.text.key))
    clause = [each for each in items if thing.end <= each.start < edge]
    return clause if "relative" in scene.after(thing) or (clause and isinstance(clause[0], Word)) else []


def _says_never(scene: Scene) -> bool:
    return "never" in scene.said or any(each.kind == "word" and "never" in each.meaning for each in scene.tokens)
