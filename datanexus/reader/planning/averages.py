"""Averages over groups: "average sales per store" is one number, the mean of the stores' totals."""

from dataclasses import replace

from datanexus.ontology.plan import Aggregate, Arithmetic, Measure, MetricOf, Over
from datanexus.reader.doubts import Unreadable, Unsaid
from datanexus.reader.parts import Figure, Group, Rank, Sort
from datanexus.reader.planning.outline import Outline


def average_over_groups(outline: Outline) -> None:
    pers = sorted((each for each in outline.all(Group) if each.per), key=lambda g: (not g.averaged, not g.field.grain))
    per, used = next(iter(pers), None), False
    for figure in (*outline.figures, *outline.ordering_figures):
        measure = _averaged(figure, per, outline)
        used = used or measure != figure.measure or (per is not None and _is_per_own_row(measure, per, outline))
        outline.swap(figure, made := Figure(measure).at(figure))
        for ordering in (each for each in outline.orderings if each.by is figure):
            outline.swap(ordering, replace(ordering, by=made))
    if per and used:
        if per is outline.ranked:
            raise Unreadable("the most of the groups, or their mean")
        if any("and" in outline.scene.between(per, each) for each in pers[1:]):
            raise Unreadable("a mean for each of them, or one of the pairs")
        rows = (each.field.term for each in pers[1:] if outline.scene.type_of(each.field) == "rows")
        if not outline.has(Rank, Sort) and any(map(outline.scene.meanings.is_person, rows)):
            raise Unreadable("one mean per head, or a row for each")
        outline.drop(per)
    _refuse_unused_ratio(outline, per if not used else None)


def _refuse_unused_ratio(outline: Outline, unused: Group | None) -> None:
    """ "Orders per member by town" and 면적당 ask for a ratio, not for a row for each member or area."""
    scene, groups = outline.scene, outline.all(Group)
    is_coarser = any(not each.per and not each.field.grain for each in groups)
    if unused and is_coarser and scene.type_of(unused.field) == "rows" and not outline.has(Rank):
        raise Unsaid(outline.figures[0], "avg") if outline.figures else Unreadable("a ratio of nothing")
    if any(each.averaged for each in groups) and not outline.has(Rank):
        raise Unreadable("a ratio that is not taken")


def _is_per_own_row(measure: Measure, per: Group, outline: Outline) -> bool:
    """ "The average fee per order" is the average fee."""
    is_mean = isinstance(measure, Aggregate) and measure.function in ("avg", "median")
    return is_mean and (per.field.term,) == outline.scene.meanings.homes(measure)


def _averaged(figure: Figure, per: Group | None, outline: Outline) -> Measure:
    scene, meanings = outline.scene, outline.scene.meanings
    measure, function = figure.measure, figure.over
    if isinstance(measure, Aggregate) and measure.function == "avg" and per:
        adds_up = meanings.usual_function(measure.field.term) == "sum" and (per.averaged or per.field.grain)
        is_over = adds_up and not _is_per_own_row(measure, per, outline)
        return Over("avg", replace(measure, function="sum"), (per.field,)) if is_over else measure
    is_additive, is_asked = meanings.is_additive(measure), bool(per and per.averaged)
    if per and is_additive and scene.type_of(per.field) == "number" and not meanings.is_year(per.field.term):
        return Arithmetic("/", measure, Aggregate("sum", per.field))
    if function is None:
        per_event = (
            per is not None and (per.field.term,) == meanings.homes(measure) and meanings.is_event(per.field.term)
        )
        return Over("avg", measure, (per.field,)) if per and (is_asked or per_event) and is_additive else measure
    is_mean = not is_additive and not meanings.has_balance(measure) and not is_asked
    if isinstance(measure, MetricOf) and not per:
        is_mean = is_mean or scene.bindings.metrics[measure.metric].over_time == "average"
    if function == "avg" and is_mean:
        return measure
    return Over(function, measure, ((per or _rows_beside(figure, outline)).field,))


def _rows_beside(figure: Figure, outline: Outline) -> Group:
    """ "The average amount of orders", 주문 평균 금액."""
    scene = outline.scene
    events = (each for each in outline.named_things if scene.meanings.is_event(each.entity))
    rows = [each for each in events if scene.close(each, figure, "owning", "of")]
    if len(rows) != 1:
        raise Unreadable("an average, but not per what")
    return Group(rows[0].field)
