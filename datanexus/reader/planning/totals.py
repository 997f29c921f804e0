"""A plan that measures: totals, groups, rankings, shares and growth."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from datanexus.compiler.fields import fields_in
from datanexus.ontology.plan import (
    PERIOD,
    Aggregate,
    Arithmetic,
    Compare,
    Condition,
    Count,
    Field,
    InSegment,
    IsNull,
    Measure,
    MetricOf,
    Not,
    OneOf,
    Order,
    Over,
    Plan,
    RunningTotal,
    Share,
    Threshold,
    Within,
)
from datanexus.reader.doubts import Ambiguous, Unreadable, Unsaid
from datanexus.reader.links import link
from datanexus.reader.parts import Bound, Figure, Filter, Group, Part, Rank, Sort, Thing, Trait, When, Word
from datanexus.reader.planning.listings import limited, nest_rank, orders_of, restricted
from datanexus.reader.planning.outline import Outline, Restriction, at_most_one
from datanexus.reader.planning.restrictions import through
from datanexus.reader.planning.shares import part_of
from datanexus.reader.planning.subjects import is_asked, is_negated, is_pinned
from datanexus.reader.scene import Scene
from datanexus.reader.vocabulary import Sense


def totals(outline: Outline, scene: Scene) -> Plan:
    _refuse_run_together(outline, scene)
    ranked = outline.ranked
    if outline.figures:
        nest_rank(outline, scene, [])
    if isinstance(ranked, Thing) and not outline.rank and "combined" not in scene.said and not outline.words("share"):
        outline.shown.append(ranked)
    _average_over_groups(outline, scene)
    groups = _groups(outline, scene)
    bounds = outline.all(Bound) if groups and _bounds_are_of_groups(outline, scene) else []
    outline.drop(*bounds)
    figures = _figures(outline, bounds)
    counted = _counted_per_group(figures, groups, outline, scene)
    figures = _with_own_conditions([replace(each, measure=counted[each.measure]) for each in figures], outline, scene)
    if any(isinstance(each.measure, Count) and Field(each.measure.term) in groups for each in figures):
        raise Unreadable("a count of each row by itself")
    pinned = [
        scene.home(each.condition)
        for each in outline.all(Filter)
        if scene.names_rows(each.condition) and not scene.routes([each.condition])[0][1]
    ]
    if (
        "link" in scene.said
        and "naming" not in scene.said
        and not scene.korean
        and any(isinstance(each.measure, Count) and each.measure.term in pinned for each in figures)
        and "have" not in scene.said
    ):
        raise Unreadable("a count of the row that is named")
    named = [home for each in (*outline.figures, *figures) if (home := _counts(each.measure, scene))]
    roots = list(dict.fromkeys(home for each in figures for home in scene.meanings.homes(each.measure)))
    share = at_most_one(outline.words("share"))
    combined = bool(outline.rank and outline.figures and "combined" in scene.said)
    part = part_of(share, outline, scene, figures[0], grouped=bool(groups)) if share else []
    conditions = _conditions(outline, scene, roots, [each for each in outline.restrictions if each not in part], named)
    shown = {each.measure: _timed(each.measure, conditions, groups, each, scene) for each in figures}
    parted = tuple(restricted(outline, scene, roots, part, named)) if part else ()
    columns = {each: _columns(measure, outline, scene, groups, parted) for each, measure in shown.items()}
    keys = {original: columns[measure][-1] for original, measure in counted.items() if measure in columns}
    plan = Plan(
        tuple(dict.fromkeys(each for found in columns.values() for each in found)),
        tuple(groups),
        tuple(dict.fromkeys(conditions)),
        _thresholds(bounds, keys, outline, scene),
    )
    return (
        _combined(_ordered(plan, keys, outline, scene), outline) if combined else _ordered(plan, keys, outline, scene)
    )


def _refuse_run_together(outline: Outline, scene: Scene) -> None:
    """ "Return sales" is a term that the glossary lacks, not returns and sales."""
    figures = outline.figures
    for left, right in zip(figures, figures[1:], strict=False):
        between = [each for each in outline.parts if left.end <= each.start < right.start]
        joined = scene.between(left, right) & {"and", "stop", "their", "with"} or left.start == right.start
        if (
            not joined
            and not (len(figures) > 2 and not between)
            and not any(isinstance(each, Rank) for each in between)
        ):
            raise Unreadable("two measures with no word between them")


def _figures(outline: Outline, bounds: Sequence[Bound]) -> list[Figure]:
    ordering = [each.by for each in (*outline.all(Rank), *outline.all(Sort)) if isinstance(each.by, Figure)]
    found = [*outline.figures, *ordering, *(Figure(each.measure, start=each.start, end=each.end) for each in bounds)]
    if not found:
        raise Unreadable("nothing is measured")
    return found


def _counts(measure: Measure, scene: Scene) -> str | None:
    if isinstance(measure, MetricOf):
        return scene.meanings.counted_by(measure.metric)
    return measure.term if isinstance(measure, Count) else None


def _average_over_groups(outline: Outline, scene: Scene) -> None:
    """ "Average sales per store" is one number: the mean of the stores' totals."""
    holders = [each for each in (*outline.all(Rank), *outline.all(Sort)) if isinstance(each.by, Figure)]
    figures = [*outline.figures, *(each.by for each in holders if isinstance(each.by, Figure))]
    pers = [each for each in outline.all(Group) if each.per]
    per = next((each for each in pers if each.averaged), None) or next(
        (each for each in pers if each.field.grain), next(iter(pers), None)
    )
    used = False
    for figure in figures:
        made = _averaged(figure, per, outline, scene)
        used = (
            used
            or (isinstance(made, Over | Arithmetic) and made != figure.measure)
            or (per is not None and per.field.term == _own_rows(figure.measure, scene))
        )
        outline.swap(figure, changed := Figure(made, start=figure.start, end=figure.end))
        for holder in (each for each in holders if each.by is figure):
            outline.swap(holder, replace(holder, by=changed))
    if per and used:
        outline.drop(per)


def _own_rows(measure: Measure, scene: Scene) -> str | None:
    return (
        scene.home(measure.field) if isinstance(measure, Aggregate) and measure.function in ("avg", "median") else None
    )


def _averaged(figure: Figure, per: Group | None, outline: Outline, scene: Scene) -> Measure:
    measure, function = figure.measure, figure.over
    if (
        isinstance(measure, Aggregate)
        and measure.function == "avg"
        and per
        and per.field.term != _own_rows(measure, scene)
    ):
        adds_up = scene.meanings.usual_function(measure.field.term) == "sum"
        if adds_up and (per.averaged or per.field.grain):
            return Over("avg", replace(measure, function="sum"), (per.field,))
        return measure
    is_additive = scene.meanings.is_additive(measure)
    if (
        isinstance(measure, MetricOf)
        and scene.bindings.metrics[measure.metric].over_time == "average"
        and function == "avg"
        and not per
    ):
        return measure
    if per and per.per and scene.type_of(per.field) == "number" and is_additive:
        return Arithmetic("/", measure, Aggregate("sum", per.field))
    if function is None:
        return Over("avg", measure, (per.field,)) if per and per.averaged and is_additive else measure
    if function == "avg" and not is_additive and not scene.meanings.has_balance(measure) and not (per and per.averaged):
        return measure
    if per:
        return Over(function, measure, (per.field,))
    # "Average order amount", 주문 평균 금액: the rows are named beside it.
    rows = [each for each in outline.all(Thing) if not each.verbal and scene.bindings.entities[each.entity].time]
    rows = [each for each in rows if scene.close(*sorted((each, figure), key=lambda part: part.start), "owning", "of")]
    if len(rows) == 1 and not scene.meanings.is_person(rows[0].entity):
        return Over(function, measure, (rows[0].field,))
    raise Unreadable("an average, but not per what")


def _groups(outline: Outline, scene: Scene) -> list[Field]:
    _show_things(outline, scene)
    fields: list[Field] = []
    for part in outline.parts:
        if (
            isinstance(part, Trait)
            and part.field.term == PERIOD
            and part is not outline.ranked
            and not is_asked(scene, part)
        ):
            raise Unreadable("a unit of time with no by")
        if isinstance(part, Trait) and _is_stray(part, outline, scene):
            raise Unreadable("an attribute that is neither asked for nor compared")
        if isinstance(part, Trait | Group):
            fields += _identified(part.field, outline, scene)
        elif isinstance(part, Thing) and (part in outline.shown or part is outline.ranked):
            fields.append(part.field)
        elif (
            isinstance(part, Filter)
            and part.choices
            and (part.joint == "versus" or ("apart" in scene.said and not outline.all(Group)))
        ):
            fields += _apart(part, outline, scene)
    if isinstance(outline.ranked, Thing) and outline.ranked.field not in fields:
        fields.insert(0, outline.ranked.field)
    if outline.rank and isinstance(outline.rank.by, Trait):
        fields.append(outline.rank.by.field)
    fields += [each.by.field for each in outline.all(Sort) if isinstance(each.by, Trait | Thing)]
    names = [
        Field(str(scene.bindings.entities[each.term].name), each.via)
        for each in fields
        if each.term in scene.bindings.entities
    ]
    return [_by_day(each, outline, scene) for each in dict.fromkeys(fields) if each not in names]


def _by_day(field: Field, outline: Outline, scene: Scene) -> Field:
    is_date = field.term != PERIOD and not field.grain and scene.type_of(field) == "date"
    return replace(field, grain="day") if is_date and any(each.field == field for each in outline.all(Group)) else field


def _identified(field: Field, outline: Outline, scene: Scene) -> list[Field]:
    """Two rows with one name stay two groups."""
    if field.term == PERIOD or scene.bindings.entities[str(scene.home(field))].name != field.term:
        return [field]
    return (
        [Field(str(scene.home(field)), field.via)] if scene.bindings.entities[str(scene.home(field))].key else [field]
    )


def _apart(value: Filter, outline: Outline, scene: Scene) -> list[Field]:
    """ "A vs B" gives a row each, or a column each where they are not values of one attribute."""
    if isinstance(value.condition, OneOf):
        return [value.condition.field]
    if len(outline.figures) != 1 or not isinstance(measure := outline.figures[0].measure, MetricOf | Count | Aggregate):
        raise Unreadable("several measures of several parts")
    figure = outline.figures[0]
    outline.drop(value, figure)
    outline.add(*(replace(figure, measure=replace(measure, conditions=(each,))) for each in value.choices))
    return []


def _show_things(outline: Outline, scene: Scene) -> None:
    """A thing gets a row each if it is asked for, or listed beside the measure."""
    figures, head = outline.figures, outline.head
    things = [each for each in outline.all(Thing) if not each.verbal and not is_negated(outline, scene, each)]
    for pair in pairwise(things) if outline.rank else ():
        if outline.ranked in pair and "and" in scene.between(*pair) and scene.close(*pair, "and"):
            outline.shown += pair
    for thing in (each for each in things if each is not outline.ranked):
        is_implied = scene.asks_who and thing.start == thing.end
        if (thing is head and (not figures or is_implied)) or (
            figures and not is_pinned(outline, scene, thing) and _stands_beside(thing, outline, scene)
        ):
            outline.shown.append(thing)
    if isinstance(head, Thing) and head not in outline.shown and head is not outline.ranked:
        outline.head = None


def _stands_beside(thing: Thing, outline: Outline, scene: Scene) -> bool:
    figures = outline.figures
    if any(_counts(each.measure, scene) == thing.entity for each in figures) and not outline.all(Trait):
        return False
    earlier = [each for each in outline.parts if each.end <= thing.start]
    if earlier and isinstance(earlier[-1], Trait | Group) and scene.before(thing) & {"and", "comma", "of"} == {"and"}:
        return True
    if scene.korean:
        is_last = (
            thing is outline.head
            and all(each.start < thing.start for each in figures)
            and "among" not in scene.after(thing)
        )
        is_topic = not scene.after(thing) & {"to", "by", "only", "place"}
        is_sorted = thing is outline.head and outline.all(Sort) and not outline.all(Group) and not outline.all(Filter)
        described = any(each.noun is thing for each in outline.all(Filter))
        return bool(
            ("and" in scene.after(thing) and not described)
            or is_asked(scene, thing)
            or is_sorted
            or (
                is_last and is_topic and (outline.all(Sort) or scene.before(thing) & {"link", "does"} or outline.growth)
            )
        )
    later = next((each for each in outline.parts if each.start >= thing.end and isinstance(each, Figure | Trait)), None)
    if thing is not outline.head or later is None:
        owns = any(scene.home(each.field) == thing.entity for each in outline.all(Trait)) and "of" in scene.before(
            thing
        )
        return ("their" in scene.before(thing) and "and" in scene.before(thing)) or (
            owns and later is not None and _is_identified(outline, scene, thing)
        )
    if any(each.start < thing.start for each in figures):
        return False
    between = scene.before(later)
    if scene.before(thing) & {"asking", "copula", "aux", "link"} == {"asking"}:
        return True
    is_framing = bool(scene.before(thing) & {"of", "among", "place", "from"}) and not is_asked(scene, thing)
    return not is_framing and (
        bool(between & {"their", "with", "by", "relative"})
        or ("and" in between and "comma" not in between)
        or (
            is_asked(scene, thing) and bool(between - {"owning", "of", "filler", "grammar"}) and "owning" not in between
        )
        or (bool(outline.all(Sort)) and not outline.all(Group))
    )


def _is_identified(outline: Outline, scene: Scene, thing: Thing) -> bool:
    return any(
        scene.home(each.field) == thing.entity and scene.meanings.identifies(each.field.term)
        for each in outline.all(Trait)
    )


def _bounds_are_of_groups(outline: Outline, scene: Scene) -> bool:
    """In "monthly sales of customers with over 10 orders" the bound picks customers, not months."""
    grouped = [*outline.shown, outline.head, outline.ranked]
    others = [each for each in outline.all(Thing) if not each.verbal and each not in grouped]
    counted = [each for each in outline.figures if isinstance(each.measure, Count)]
    homes = [home for each in outline.all(Bound) for home in scene.meanings.homes(each.measure)]
    parents = [each.entity for each in others] + [
        each.measure.term for each in counted if isinstance(each.measure, Count)
    ]
    described = [each.noun.entity for each in outline.all(Filter) if each.noun and scene.names_rows(each.condition)]
    shown = [
        scene.home(each.field)
        for each in (*outline.all(Trait), *outline.shown, *outline.all(Group))
        if scene.type_of(each.field) == "rows"
        or (each.field.term != PERIOD and scene.meanings.identifies(each.field.term))
    ]
    return not outline.words("not") and not any(each not in (*homes, *described, *shown) for each in parents)


def _counted_per_group(
    figures: Sequence[Figure], groups: Sequence[Field], outline: Outline, scene: Scene
) -> dict[Measure, Measure]:
    """ "Customers who bought, by category" are counted in the rows that say so."""
    counted = {each.measure: each.measure for each in figures}
    verbs = [each for each in outline.all(Thing) if each.verbal]
    for measure in (each for each in counted if isinstance(each, Count)):
        far = [home for home, _ in scene.routes(groups) if not scene.leads(measure.term, home)]
        events = [each.entity for each in verbs if not scene.leads(measure.term, each.entity)]
        timed = any(each.term == PERIOD for each in groups) and bool(events)
        if not (far or timed) or outline.words("not"):
            continue
        tie = link([measure.term, *far, *events], scene)
        said = (
            events
            or "distinct" in scene.said
            or ("link" in scene.said and not scene.bindings.entities[measure.term].time)
        )
        if tie and (said or scene.bindings.entities[tie].bridge):
            counted[measure] = through(measure, [tie], scene)
        elif tie and not scene.meanings.is_event(measure.term):
            nouns = (each for each in scene.tokens if each.kind == "term" and Sense(measure.term) in each.meaning)
            if noun := next(nouns, None):
                raise Unsaid(noun, "different")
    return counted


def _with_own_conditions(figures: list[Figure], outline: Outline, scene: Scene) -> list[Figure]:
    """In "VIP sales and new customers' returns" each measure has its own condition."""
    stated = [each for each in figures if any(each.start == other.start for other in outline.figures)]
    if len({each.start for each in stated}) < 2:
        return figures
    items = [each for each in outline.parts if isinstance(each, Filter | When)]
    inner = [each for each in items if stated[0].end <= each.start < stated[-1].end]
    if not inner:
        if any(
            isinstance(each, Filter)
            and each.noun
            and stated[0].start <= each.start < stated[0].end
            and isinstance(stated[0].measure, Count)
            for each in items
        ):
            raise Unreadable("a condition on one measure or on all")
        return figures
    edges = (
        [-1, *(each.end for each in stated)]
        if inner[-1].start < stated[-1].end and _leads(inner, stated, scene)
        else [*(each.start for each in stated), len(scene.text.key)]
    )
    own = [[each for each in items if low <= each.start < high] for low, high in zip(edges, edges[1:], strict=False)]
    shared = [
        each
        for each in own[0] + own[-1]
        if not all(any(type(other) is type(each) for other in found) for found in own) and each not in inner
    ]
    own = [[each for each in found if each not in shared] for found in own]
    if not all(own) or outline.words("not", "share") or outline.rank:
        raise Unreadable("a condition on one measure or on all")
    made = []
    for figure, found in zip(stated, own, strict=True):
        if not isinstance(figure.measure, MetricOf | Count | Aggregate):
            raise Unreadable("a condition on one measure or on all")
        conditions = restricted(outline, scene, scene.meanings.homes(figure.measure), found, [])
        made.append(replace(figure, measure=replace(figure.measure, conditions=tuple(conditions))))
        outline.drop(*found)
    return made


def _leads(inner: Sequence[Part], figures: Sequence[Figure], scene: Scene) -> bool:
    return (
        scene.korean
        or "and" in scene.before(inner[0])
        or any(each.start <= inner[0].start < each.end for each in figures)
    )


def _conditions(
    outline: Outline, scene: Scene, roots: Sequence[str], items: Sequence[Restriction], named: Sequence[str]
) -> list[Condition]:
    if len([each for each in items if isinstance(each, When) and each.field.term == PERIOD]) > 1 and not any(
        isinstance(each, Word | Thing) for each in items
    ):
        raise Unreadable("two periods")
    bounds = [each for each in items if isinstance(each, Bound)]
    kinds = [
        each.measure.field
        for each in outline.figures
        if isinstance(each.measure, Aggregate) and each.measure.function == "count_distinct"
    ]
    if bounds and kinds and scene.type_of(kinds[0]) != "rows":
        homes = scene.meanings.homes(bounds[0].measure)
        inner = restricted(outline, scene, homes, [each for each in items if each not in bounds], [])
        thresholds = tuple(Threshold(each.measure, *test) for each in bounds for test in each.tests)
        return [OneOf(kinds[0], Plan((bounds[0].measure,), (kinds[0],), tuple(inner), thresholds))]
    conditions = restricted(outline, scene, roots, items, named)
    for each in fields_in(conditions):
        if each.term == "":
            raise Unreadable("text to match, but no attribute")
    return conditions


def _timed(
    measure: Measure, conditions: Sequence[Condition], groups: Sequence[Field], at: Figure, scene: Scene
) -> Measure:
    """A counted segment goes by its own date. With none, and several to choose from, the question must say which."""
    if not isinstance(measure, Count):
        return measure
    segments = scene.bindings.segments
    own = [each.segment for each in (*measure.conditions, *conditions) if isinstance(each, InSegment) and not each.via]
    own = [each for each in own if segments[each].entity == measure.term]
    if timed := [each for each in own if segments[each].time]:
        return replace(measure, term=timed[0])
    periods = [each for each in conditions if isinstance(each, Within) and each.field.term == PERIOD]
    dates = [
        each
        for each in scene.meanings.attributes(measure.term, "date")
        if not scene.meanings.says(each, "dimension", "birth")
    ]
    states = [
        each
        for each in conditions
        if isinstance(each, Compare) and not each.field.via and scene.home(each) == measure.term
    ]
    states = [each for each in states if scene.meanings.says(each.field.term, "state")]
    if (own or states) and len(dates) > 1 and (periods or any(each.term == PERIOD for each in groups)):
        timed_parts = [
            *scene.aside,
            *(each for each in scene.parts if isinstance(each, Group) and each.field.term == PERIOD),
        ]
        when = next((each for each in timed_parts if isinstance(each, When | Group)), None)
        raise Ambiguous(when, map(Sense, dates)) if when else Unreadable("by which date")
    return measure


def _columns(
    measure: Measure, outline: Outline, scene: Scene, groups: Sequence[Field], part: tuple[Condition, ...]
) -> list[Measure]:
    """What is shown of a measure. The last is what the question asks for, and so what it ranks by."""
    if outline.words("share"):
        if not scene.meanings.is_additive(measure) or outline.words("running"):
            raise Unreadable("a share of what does not add up")
        if part:
            return [Share(measure, part)]
        timed = tuple(each for each in groups if each.grain)
        stated = [each for each in outline.all(Group) if not each.field.grain]
        if len(stated) > 1:
            raise Unreadable("a share of which whole")
        return [measure, Share(measure, within=timed if len(timed) < len(groups) else ())]
    if outline.growth:
        growth, word = replace(outline.growth, measure=measure), outline.growth_word
        change = [replace(growth, kind="difference"), growth]
        if _picks_by_growth(outline, scene):
            return [measure, replace(growth, kind="base"), change[0]]
        if (word and word.tags["growth"] == "rate") or len(outline.figures) > 1:
            return [measure, growth] if len(outline.figures) > 1 else [measure, replace(growth, kind="base"), growth]
        return [
            measure,
            replace(growth, kind="base"),
            *(reversed(change) if word and "percent" not in word.tags else change),
        ]
    return (
        [measure, RunningTotal(measure)]
        if outline.words("running") and any(each.grain for each in groups)
        else [measure]
    )


def _picks_by_growth(outline: Outline, scene: Scene) -> bool:
    """ "Stores whose sales fell"."""
    word, things = outline.growth_word, [each for each in (*outline.shown, outline.head) if each]
    if not word or not things or outline.rank or outline.all(Sort) or "how_much" in scene.said:
        return False
    return (word.tags["growth"] == "fall" or "rising" in word.tags) and (scene.korean or word.start > things[0].start)


def _thresholds(
    bounds: Sequence[Bound], keys: dict[Measure, Measure], outline: Outline, scene: Scene
) -> tuple[Threshold, ...]:
    if bounds and (outline.growth or outline.words("share", "running")):
        raise Unreadable("a bound on a measure or on what is made of it")
    if outline.growth_word and _picks_by_growth(outline, scene):
        return (Threshold(next(iter(keys.values())), "<" if outline.growth_word.tags["growth"] == "fall" else ">", 0),)
    return tuple(Threshold(keys[each.measure], *test) for each in bounds for test in each.tests)


def _ordered(plan: Plan, keys: dict[Measure, Measure], outline: Outline, scene: Scene) -> Plan:
    rank, word = outline.rank, outline.growth_word
    flips = bool(word and word.tags["growth"] == "fall")
    orders = [
        each if isinstance(each.by, Field) else Order(keys.get(each.by, each.by), each.descending != flips)
        for each in orders_of(outline, scene, rank)
    ]
    orders = [
        Order(_grouped(each.by, plan, scene), each.descending) if isinstance(each.by, Field) else each
        for each in orders
    ]
    if not orders and plan.groups and not any(scene.type_of(each) in ("date", "number") for each in plan.groups):
        orders = [*map(Order, plan.groups[:-1] if len(outline.all(Group)) > 1 else ()), Order(plan.measures[0], True)]
    plan = replace(plan, order=tuple(orders))
    if not rank or not outline.ranked:
        return plan
    (field,) = [_by_day(each, outline, scene) for each in _identified(outline.ranked.field, outline, scene)]
    within = tuple(each.field for each in outline.all(Group) if each is not outline.ranked and each.field != field)
    rest = [
        each
        for each in plan.groups
        if each not in (field, *within, *(thing.field for thing in outline.shown if outline.ranked in outline.shown))
    ]
    if isinstance(outline.ranked, Thing) and not scene.reaches(outline.ranked.entity, *rest):
        raise Unreadable("a ranking within a ranking")
    if within and any(each.start < rank.start for each in outline.figures) != scene.korean and outline.figures:
        raise Unreadable("groups of the ranking or of the answer")
    if scene.type_of(field) in ("rows", "date"):
        plan = replace(plan, conditions=(*plan.conditions, Not(IsNull(replace(field, grain=None)))))
    return limited(plan, rank, field, within, scene)


def _grouped(field: Field, plan: Plan, scene: Scene) -> Field:
    """The group that an order by this field means."""
    for each in plan.groups:
        named = each.term in scene.bindings.entities and scene.bindings.entities[each.term].name == field.term
        if named or (each.term == field.term and not field.grain):
            return each
    return field


def _combined(plan: Plan, outline: Outline) -> Plan:
    """ "The top ten, combined"."""
    assert outline.ranked
    measures = [each for each in plan.measures if not isinstance(each, Share)]
    basis = plan.order[0].by
    inner = replace(
        plan,
        measures=(),
        groups=plan.groups[:1],
        order=(replace(plan.order[0], by=basis.measure if isinstance(basis, Share) else basis),),
    )
    picked = OneOf(plan.groups[0], inner)
    shared = tuple(
        each for each in plan.conditions if not (isinstance(each, Not) and isinstance(each.condition, IsNull))
    )
    if outline.words("share"):
        return Plan((Share(measures[0], (picked,)),), conditions=shared)
    return Plan(tuple(measures[: len(outline.figures)]), conditions=(*shared, picked))


def _is_stray(trait: Trait, outline: Outline, scene: Scene) -> bool:
    """An attribute makes groups only where it is asked for, ranked, or listed beside the measure."""
    if trait is outline.ranked or outline.all(Rank) or is_asked(scene, trait):
        return False
    listed = (scene.marks(trait) | scene.before(trait)) & {
        "and",
        "their",
        "stop",
        "request",
        "with",
    } or "and" in scene.after(trait)
    follows = any(each.start < trait.start for each in outline.figures)
    return not listed and (
        follows or (scene.type_of(trait.field) != "text" and bool(outline.figures) and not outline.all(Thing))
    )
