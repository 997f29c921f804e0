"""What the rows of a measured result stand for."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from datanexus.ontology.plan import PERIOD, Aggregate, Count, Field, InSegment, MetricOf, OneOf
from datanexus.reader.doubts import Unreadable
from datanexus.reader.parts import Bound, Figure, Filter, Group, Rank, Sort, Thing, Trait, nouns_in
from datanexus.reader.planning.outline import Outline


def groups_of(outline: Outline) -> list[Field]:
    _show_things(outline)
    entities, rank = outline.scene.bindings.entities, outline.rank
    fields = list(_stated(outline))
    if isinstance(outline.ranked, Thing) and outline.ranked.field not in fields:
        fields.insert(0, outline.ranked.field)
    if rank and isinstance(rank.by, Trait):
        fields.append(rank.by.field)
    fields += [each.by.field for each in outline.all(Sort) if isinstance(each.by, Trait | Thing)]
    names = [Field(str(entities[each.term].name), each.via) for each in fields if each.term in entities]
    return [each for each in dict.fromkeys(fields) if each not in names]


def _stated(outline: Outline) -> Iterator[Field]:
    for part in outline.parts:
        if isinstance(part, Trait) and _is_stray(part, outline):
            raise Unreadable("an attribute that is neither asked for nor compared")
        if isinstance(part, Trait | Group) or (isinstance(part, Thing) and part in (*outline.shown, outline.ranked)):
            yield as_group(part, outline)
        elif isinstance(part, Filter) and part.choices and _is_side_by_side(part, outline):
            yield from _apart(part, outline)


def _is_side_by_side(value: Filter, outline: Outline) -> bool:
    """ "A vs B", "compare A and B", "for A and for B", and "how many A and B" where they are kinds of the rows."""
    scene = outline.scene
    if value.joint == "versus" or "apart" in scene.said:
        return True
    if value.joint != "and" or scene.said & {"total", "combined"} or outline.has(Rank, Bound) or outline.words("share"):
        return False
    homes = [home for each in outline.figures for home in scene.meanings.homes(each.measure)]
    if outline.is_negated(value) or not all(scene.reaches(each, value.condition) for each in homes):
        return False
    gaps = (scene.before(each) for each in scene.tokens if value.start < each.start < value.end)
    if not scene.korean and any("and" in each and each & {"of", "place", "from", "to"} for each in gaps):
        return True
    home = scene.home(value.condition)
    is_counted = home is not None and [scene.meanings.counts(each.measure) for each in outline.figures] == [home]
    are_nouns = all(each.meaning[0].term != home for each in scene.spoken("term"))
    return is_counted and (are_nouns or all(isinstance(each, InSegment) for each in value.choices))


def as_group(part: Thing | Trait | Group, outline: Outline) -> Field:
    """Two rows with one name stay two groups, and "by date" is by day."""
    scene, field = outline.scene, part.field
    home = scene.home(field)
    if home and scene.bindings.entities[home].name == field.term and scene.bindings.entities[home].key:
        return Field(home, field.via)
    is_date = home and not field.grain and scene.type_of(field) == "date"
    return replace(field, grain="day") if is_date and isinstance(part, Group) else field


def _is_stray(trait: Trait, outline: Outline) -> bool:
    """An attribute makes groups only where it is asked for, ranked, or listed beside the measure."""
    scene = outline.scene
    is_quantity = (
        scene.is_number(trait) and not scene.is_time(trait.field) and not scene.meanings.is_code(trait.field.term)
    )
    ends = [each.end for each in nouns_in(outline.parts) if isinstance(each, Figure)]
    # In "the lowest average rating score", the last word belongs to the measure's name.
    if is_quantity and not scene.korean and trait.start in ends:
        return True
    if trait is outline.ranked or scene.is_asked(trait):
        return False
    if trait.field.term == PERIOD or (trait.field.grain and "place" in scene.marks(trait)):
        return True
    own = [
        each
        for each in outline.figures
        if isinstance(each.measure, Aggregate) and scene.home(each.measure.field) == scene.home(trait.field)
    ]
    if is_quantity and own and not outline.has(Group, Rank):
        return True
    joints = (scene.marks(trait) | scene.before(trait)) & {"and", "their", "stop", "request", "with"}
    if joints or "and" in scene.after(trait) or outline.has(Rank):
        return False
    follows = any(each.start < trait.start for each in outline.figures)
    return follows or (scene.type_of(trait.field) != "text" and outline.has(Figure) and not outline.has(Thing))


def _apart(value: Filter, outline: Outline) -> list[Field]:
    """ "A vs B" gives a row each, or a column each where they are not values of one attribute."""
    if isinstance(value.condition, OneOf):
        return [value.condition.field]
    match outline.figures:
        case [Figure(MetricOf() | Count() | Aggregate() as measure) as figure]:
            outline.drop(value, figure)
            outline.add(*(replace(figure, measure=replace(measure, conditions=(each,))) for each in value.choices))
            return []
    raise Unreadable("several measures of several parts")


def _show_things(outline: Outline) -> None:
    """A thing gets a row each if it is asked for, or listed beside the measure or the ranked thing."""
    scene, head = outline.scene, outline.head
    things = [each for each in outline.named_things if not outline.is_negated(each)]
    for one, other in pairwise(things):
        if outline.ranked in (one, other) and "and" in scene.between(one, other) and scene.close(one, other, "and"):
            outline.shown += (one, other)
    for thing in (each for each in things if each is not outline.ranked):
        is_implied = thing is head and (not outline.figures or thing.start == thing.end)
        if is_implied or (outline.figures and not outline.is_pinned(thing) and _stands_beside(thing, outline)):
            outline.shown.append(thing)
    if isinstance(head, Thing) and head not in (*outline.shown, outline.ranked):
        outline.head = None


def _stands_beside(thing: Thing, outline: Outline) -> bool:
    scene = outline.scene
    if any(scene.meanings.counts(each.measure) == thing.entity for each in outline.figures) and not outline.has(Trait):
        return False
    earlier = [each for each in outline.parts if each.end <= thing.start]
    if earlier and isinstance(earlier[-1], Trait | Group) and scene.before(thing) & {"and", "comma", "of"} == {"and"}:
        return True
    return _in_korean(thing, outline) if scene.korean else _in_english(thing, outline)


def _in_korean(thing: Thing, outline: Outline) -> bool:
    """고객과 매출, 어느 매장, 매장 매출 순위, 매출이 발생한 매장."""
    scene, after = outline.scene, outline.scene.after(thing)
    if ("and" in after and not outline.is_described(thing)) or scene.is_asked(thing):
        return True
    if thing is not outline.head:
        return False
    is_last = all(each.start < thing.start for each in outline.figures)
    ends_clause = outline.has(Sort) or outline.growth or scene.before(thing) & {"link", "does"}
    is_sorted = outline.has(Sort) and not outline.has(Group, Filter)
    return is_sorted or bool(is_last and ends_clause and not after & {"among", "to", "by", "only", "place"})


def _in_english(thing: Thing, outline: Outline) -> bool:
    """ "Which stores", "stores and their sales", "stores by sales", "the names of stores and the number of orders"."""
    scene, before = outline.scene, outline.scene.before(thing)
    later = next((each for each in outline.parts if each.start >= thing.end and isinstance(each, Figure | Trait)), None)
    if thing is not outline.head or later is None:
        named = any(
            scene.home(each.field) == thing.entity and scene.identifies(each.field) for each in outline.all(Trait)
        )
        return {"their", "and"} <= before or (named and "of" in before and later is not None)
    if any(each.start < thing.start for each in outline.figures):
        return False
    if scene.is_which(thing):
        return True
    if before & {"of", "among", "place", "from"} and not scene.is_asked(thing):
        return False
    gap = scene.before(later)
    joined = gap & {"their", "with", "by", "relative"} or gap & {"and", "comma"} == {"and"}
    is_subject = scene.is_asked(thing) and gap - {"of", "filler", "grammar"} and "owning" not in gap
    return bool(joined or is_subject) or (outline.has(Sort) and not outline.has(Group))


def bounds_are_of_groups(outline: Outline) -> bool:
    """In "monthly sales of customers with over 10 orders" the bound picks customers, not months."""
    scene = outline.scene
    grouped = [*outline.shown, outline.head, outline.ranked]
    named = [each.entity for each in outline.named_things if each not in grouped and not outline.is_pinned(each)]
    named += [each.measure.term for each in outline.figures if isinstance(each.measure, Count)]
    fields = [each.field for each in outline.parts if isinstance(each, Trait | Group)]
    shown = [scene.home(each) for each in (*fields, *(each.field for each in outline.shown)) if scene.identifies(each)]
    measured = [home for each in outline.all(Bound) for home in scene.meanings.homes(each.measure)]
    return not outline.words("not") and all(each in (*measured, *shown) for each in named)
