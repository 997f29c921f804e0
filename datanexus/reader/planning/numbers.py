"""A number attribute is listed for its own rows, and added up or averaged for anything coarser."""

from collections.abc import Sequence
from dataclasses import replace

from datanexus.ontology.plan import Aggregate
from datanexus.reader.doubts import Unsaid
from datanexus.reader.parts import Bound, Figure, Group, Sort, Thing, Trait
from datanexus.reader.planning.outline import Outline


def named_number(outline: Outline) -> None:
    rank, ranked = outline.rank, outline.ranked
    if rank and ranked and isinstance(rank.by, Trait) and (figure := _per(outline, rank.by, [ranked])):
        outline.swap(rank, replace(rank, by=figure))
    rows = [*outline.all(Group), *filter(None, [ranked])]
    for trait in outline.all(Trait):
        is_open = outline.scene.type_of(trait.field) == "number" and trait is not ranked
        if is_open and (figure := _per(outline, trait, rows) if rows else _overall(outline, trait)):
            outline.swap(trait, figure)
    rows = [*outline.all(Group), *([outline.head] if isinstance(outline.head, Thing) else [])]
    for sort in outline.all(Sort):
        if isinstance(sort.by, Trait) and rows and (figure := _per(outline, sort.by, rows)):
            outline.swap(sort, replace(sort, by=figure))


def _per(outline: Outline, trait: Trait, rows: Sequence[Thing | Trait | Group]) -> Figure | None:
    """None if each of the rows has one value of it."""
    scene, meanings, term = outline.scene, outline.scene.meanings, trait.field.term
    if scene.type_of(trait.field) != "number" or meanings.is_code(term) or meanings.is_year(term):
        return None
    home = scene.bindings.entity_of[term]
    for field in (each.field for each in rows):
        if field.term == term or (scene.identifies(field) and scene.leads(str(scene.home(field)), home)):
            return None
    function, rank = meanings.usual_function(term), outline.rank
    own_rows = any(each.entity == home for each in outline.named_things)
    if (
        rank
        and rank.by is trait
        and function is None
        and "many" in rank.tags
        and not own_rows
        and scene.identifies(rows[0].field)
    ):
        raise Unsaid(trait, "sum")
    if (
        rank
        and rank.by is trait
        and function == "avg"
        and "dimension" in rank.tags
        and not own_rows
        and scene.is_plural(trait)
    ):
        raise Unsaid(trait, "avg")  # "The longest waits" are not the one longest.
    if rank and rank.by is trait and (function is None or (own_rows and function == "avg") or "dimension" in rank.tags):
        return None
    if function is None:
        raise Unsaid(trait, "sum", "avg")
    return Figure(Aggregate(function, trait.field)).at(trait)


def _overall(outline: Outline, trait: Trait) -> Figure | None:
    """ "Delivery fees in 2025" are a sum, "the ages of customers" a list, and "the fee of order 7" a look-up."""
    scene, term, traits = outline.scene, trait.field.term, outline.all(Trait)
    home, function = scene.bindings.entity_of[term], scene.meanings.usual_function(term)
    beside_its_name = any(scene.identifies(each.field) and scene.home(each.field) == home for each in traits)
    if function is None or "distinct" in scene.before(trait) or beside_its_name:
        return None
    if not outline.figures:
        things = [*outline.named_things, *filter(None, [trait.owner])]
        is_total = traits == [outline.head] and scene.meanings.is_summed(term) and not outline.has(Sort, Bound)
        if any(scene.leads(each, home) for each in outline.pinned_entities()):
            return None
        if any(scene.leads(each.entity, home) for each in things) and (not is_total or "listing" in scene.said):
            return None
    return Figure(Aggregate(function, trait.field)).at(trait)
