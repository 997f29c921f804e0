"""Each measure as the question means it: counted in which rows, under which conditions, by which date."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from datanexus.ontology.plan import (
    PERIOD,
    Aggregate,
    Compare,
    Condition,
    Count,
    Field,
    InSegment,
    Measure,
    MetricOf,
    Within,
)
from datanexus.reader.doubts import Ambiguous, Unreadable, Unsaid
from datanexus.reader.links import link
from datanexus.reader.parts import Figure, Filter, Group, Rank, Thing, When
from datanexus.reader.planning.children import through
from datanexus.reader.planning.outline import Outline
from datanexus.reader.planning.restrictions import restricted, timed_segment
from datanexus.reader.scene import Scene
from datanexus.reader.vocabulary import Sense


def refuse_run_together(outline: Outline) -> None:
    """ "Return sales" is a term that the glossary lacks, not returns and sales. Three in a row are a list."""
    figures = outline.figures
    for left, right in pairwise(figures):
        between = [each for each in outline.parts if left.end <= each.start < right.start]
        joined = left.start == right.start or outline.scene.between(left, right) & {"and", "stop", "their", "with"}
        if not (joined or (len(figures) > 2 and not between) or any(isinstance(each, Rank) for each in between)):
            raise Unreadable("two measures with no word between them")


def counted_per_group(measure: Measure, groups: Sequence[Field], outline: Outline) -> Measure:
    """ "Customers who bought, by category" are counted in the rows that say so."""
    scene = outline.scene
    if isinstance(measure, Aggregate) and measure.field.term in scene.bindings.roles and not measure.entity:
        role = scene.bindings.roles[measure.field.term]
        return Aggregate(
            measure.function, Field(role.parent, (*measure.field.via, measure.field.term)), entity=role.child
        )
    if (
        isinstance(measure, Aggregate)
        and measure.function in ("avg", "median")
        and any(each in scene.bindings.roles for each in measure.field.via)
    ):
        raise Unreadable("a mean over those who hold a role, or over each time that they do")
    if not isinstance(measure, Count):
        return measure
    _refuse_idle_count(measure.term, groups, outline)
    far = [home for home, _ in scene.routes(groups) if not scene.leads(measure.term, home)]
    events = [each.entity for each in outline.all(Thing) if each.verbal and not scene.leads(measure.term, each.entity)]
    by_their_date = events and any(each.term == PERIOD for each in groups)
    tie = link([measure.term, *far, *events], scene) if (far or by_their_date) and not outline.words("not") else None
    if tie is None:
        return measure
    linked = "link" in scene.said and not scene.bindings.entities[measure.term].time
    if events or linked or "distinct" in scene.said or scene.bindings.entities[tie].bridge:
        return through(measure, tie, scene)
    nouns = [each for each in scene.spoken("term") if Sense(measure.term) in each.meaning]
    if nouns and not scene.meanings.is_event(measure.term):
        raise Unsaid(nouns[0], "different")
    return measure


def _refuse_idle_count(entity: str, groups: Sequence[Field], outline: Outline) -> None:
    """A count of each row by itself is always 1, and so is that of "people who work for Kim" read as Kim."""
    scene = outline.scene
    named = (each.condition for each in outline.all(Filter) if scene.names_rows(each.condition))
    is_named = (entity, ()) in scene.routes(named) and scene.said & {"link", "naming", "have"} == {"link"}
    keyed = any(
        scene.routes([each]) == [(entity, ())]
        and scene.type_of(each) != "date"
        and (each.term == entity or scene.meanings.is_key(each.term))
        for each in groups
    )
    if keyed or (is_named and not scene.korean):
        raise Unreadable("a count that can only be one")


def with_own_conditions(figures: list[Figure], outline: Outline) -> list[Figure]:
    """In "VIP sales and new customers' returns" each measure has its own condition."""
    stated = figures[: len(outline.figures)]
    own = _conditions_by_figure(stated, outline) if len({each.start for each in stated}) > 1 else None
    if own is None:
        return figures
    made = []
    for figure, items in zip(stated, own, strict=True):
        measure = figure.measure
        if (
            not items
            or outline.words("not", "share")
            or outline.rank
            or not isinstance(measure, MetricOf | Count | Aggregate)
        ):
            raise Unreadable("a condition on one measure or on all")
        conditions = restricted(outline, outline.scene.meanings.homes(measure), items)
        made.append(replace(figure, measure=replace(measure, conditions=tuple(conditions))))
        outline.drop(*items)
    return made


def _conditions_by_figure(figures: Sequence[Figure], outline: Outline) -> list[list[Filter | When]] | None:
    """None if no condition stands among the measures. One at either end, of a kind that the others lack, is shared."""
    scene, first = outline.scene, figures[0]
    items = [each for each in outline.parts if isinstance(each, Filter | When)]
    inner = [each for each in items if first.end <= each.start < figures[-1].end]
    if not inner:
        described = (each for each in items if isinstance(each, Filter) and each.noun)
        if isinstance(first.measure, Count) and any(first.start <= each.start < first.end for each in described):
            raise Unreadable("a condition on one measure or on all")
        return None
    leads = scene.korean or "and" in scene.before(inner[0]) or any(f.start <= inner[0].start < f.end for f in figures)
    edges = [-1, *(each.end for each in figures)] if leads else [*(each.start for each in figures), len(scene.text.key)]
    own = [[each for each in items if low <= each.start < high] for low, high in pairwise(edges)]
    common = set.intersection(*({type(each) for each in found} for found in own))
    if any(type(each) not in common for each in inner):
        raise Unreadable("a condition on the measure before it, or after it")
    return [[each for each in found if type(each) in common] for found in own]


def timed(measure: Measure, conditions: Sequence[Condition], groups: Sequence[Field], scene: Scene) -> Measure:
    """A counted segment goes by its own date. With none, and several to choose from, the question must say which."""
    if not isinstance(measure, Count):
        return measure
    entity, meanings = measure.term, scene.meanings
    own = [each for each in (*measure.conditions, *conditions) if scene.routes([each]) == [(entity, ())]]
    if (segment := timed_segment(entity, own, scene)) != entity:
        return replace(measure, term=segment)
    in_state = any(
        isinstance(c, InSegment) or (isinstance(c, Compare) and meanings.is_state(c.field.term)) for c in own
    )
    dates = meanings.dates(entity)
    fields = [*groups, *(each.field for each in conditions if isinstance(each, Within))]
    if in_state and len(dates) > 1 and any(each.term == PERIOD for each in fields):
        parts = (each for each in (*scene.aside, *scene.parts) if isinstance(each, When | Group))
        phrase = next((each for each in parts if each.field.term == PERIOD), None)
        raise Ambiguous(phrase, map(Sense, dates)) if phrase else Unreadable("by which date")
    return measure
