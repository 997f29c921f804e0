"""What a ranking or a sorting goes by, which way, and for how many rows."""

from dataclasses import replace

from datanexus.ontology.plan import PERIOD, Aggregate, Count, Field
from datanexus.reader.doubts import Unreadable, Unsaid
from datanexus.reader.parts import Figure, Filter, Group, Number, Rank, Sort, Thing, Trait
from datanexus.reader.planning.children import year_of
from datanexus.reader.planning.outline import Outline, at_most_one
from datanexus.reader.planning.restrictions import timed_segment
from datanexus.reader.rules.counts import count_of
from datanexus.reader.rules.ranks import merged_ranks, merged_sorts, whole
from datanexus.reader.rules.thresholds import of_dimension

_ROW_UNITS = (None, "things", "people", "decade")


def extreme(rank: Rank) -> Figure:
    assert isinstance(rank.by, Trait)
    return Figure(Aggregate("max" if rank.descending else "min", rank.by.field))


def one_order(outline: Outline) -> None:
    """It may be said in two places: 제일 많이 나온 주문 top5. "The highest and the lowest price" rank nothing."""
    ranks, sorts = outline.all(Rank), outline.all(Sort)
    if len(ranks) > 1:
        rows = any((each.start > ranks[0].start) == outline.scene.korean for each in outline.all(Thing))
        if not rows and all(isinstance(each.by, Trait) and not each.count for each in ranks):
            for each in ranks:
                outline.swap(each, extreme(each))
        elif merged := merged_ranks(ranks[0], ranks[1]):
            telling, plain = ranks[:2] if ranks[0].tags is merged.tags else ranks[1::-1]
            outline.drop(plain)
            outline.swap(telling, merged)
    if len(sorts) == 2 and (both := merged_sorts(sorts[0], sorts[1])):
        outline.drop(sorts[0])
        outline.swap(sorts[1], both)


def row_count(outline: Outline) -> None:
    """A number that nothing else has used says how many rows: "the three stores with the lowest sales"."""
    number = at_most_one(outline.all(Number))
    if number is None:
        return
    rank, sort = outline.rank, next((each for each in outline.all(Sort) if not isinstance(each.by, Thing)), None)
    outline.drop(number)
    if number.unit in ("month", "day"):
        outline.add(Trait(Field(PERIOD, grain="month" if number.unit == "month" else "day")).at(number))
    elif number.unit not in _ROW_UNITS:
        raise Unreadable("a number that counts nothing")
    if rank and rank.count in (None, number.value):
        outline.swap(rank, replace(rank, count=whole(number)))
    elif sort and not rank:
        usual = outline.scene.korean or isinstance(sort.by, Figure)
        descending = usual if sort.descending is None else sort.descending
        by = sort.by if isinstance(sort.by, Figure | Trait) else None
        outline.swap(sort, Rank(descending, {"dimension": sort.dimension} if sort.dimension else {}, by, whole(number)))
    else:
        raise Unreadable("a number that counts nothing")


def basis(outline: Outline) -> None:
    """What "top five" or "highest first" goes by, where that does not stand beside it."""
    rank = outline.rank
    if rank:
        _refuse_graded_text(outline, rank)
    if rank and rank.by is None:
        by, dimension = _ranked_by(outline, rank), rank.tags.get("dimension")
        flipped = isinstance(by, Trait) and (dimension == "youth") != _runs_backwards(outline, by, dimension)
        outline.drop(by)
        outline.swap(rank, replace(rank, by=by, descending=rank.descending != flipped))
    for sort in () if rank else outline.all(Sort):
        if sort.by is None:
            outline.swap(sort, _sorted_by(outline, sort))


def _runs_backwards(outline: Outline, by: Trait, dimension: str | None) -> bool:
    """The oldest has the earliest date."""
    return dimension in ("age", "youth") and not outline.scene.meanings.says(by.field.term, "dimension", "age")


def _numbers(outline: Outline) -> list[Figure | Trait]:
    """What could be ordered by; only those marked with "by", if any is."""
    scene = outline.scene
    traits = [each for each in outline.all(Trait) if scene.type_of(each.field) != "text" and not each.field.grain]
    numbers: list[Figure | Trait] = [*outline.figures, *traits]
    return [each for each in numbers if "by" in scene.marks(each)] or numbers


def _ranked_by(outline: Outline, rank: Rank) -> Figure | Trait:
    scene, head, dimension = outline.scene, outline.head, rank.tags.get("dimension")
    numbers = [] if "mode" in rank.tags and not outline.figures else _numbers(outline)
    marked = any("by" in scene.marks(each) for each in numbers)
    if dimension and not marked and (found := _by_dimension(outline, dimension)):
        return found
    if "towering" in rank.tags and not numbers and (found := _by_dimension(outline, "height")):
        return found
    keys = [each.by for each in outline.all(Sort) if isinstance(each.by, Figure | Trait)]
    if keys and not (marked or dimension or "many" in rank.tags):
        return keys[0]
    if (
        "common" in rank.tags
        and isinstance(head, Trait)
        and scene.home(head.field)
        and all(each.start > rank.start for each in outline.figures)
    ):
        counted = (count_of(each) for each in outline.all(Thing) if scene.reaches(each.entity, head.field))
        return Figure(next(counted, Count(str(scene.home(head.field))))).at(rank)
    is_one = len(numbers) == 1 or (marked and sum(isinstance(each, Figure) for each in numbers) == 1)
    if is_one and (marked or dimension in (None, "length", "price")):
        first = numbers[0]
        if "many" in rank.tags and isinstance(first, Trait) and scene.is_time(first.field):
            raise Unreadable("the most of a date")
        if "mode" in rank.tags and isinstance(first, Figure) and not scene.meanings.counts(first.measure):
            raise Unreadable("the most common, by what is no count")
        if not marked and _is_only_asked_of(first, rank, outline):
            raise Unreadable("the top rows, but not by what")
        if isinstance(first, Figure) or marked or scene.korean or first.start > rank.start or outline.has(Group):
            return first
    raise Unreadable("a ranking by nothing")


def _is_only_asked_of(figure: Figure | Trait, rank: Rank, outline: Outline) -> bool:
    """ "The sales of the top stores" are what makes them top. Their refunds need not be, nor "with their area"."""
    scene, meanings = outline.scene, outline.scene.meanings
    is_column = rank.start < figure.start and bool(scene.between(rank, figure) & {"with", "and", "their", "including"})
    is_column = is_column and "many" not in rank.tags
    if isinstance(figure, Trait):
        return is_column
    owns = any(
        "owning" in scene.after(each) and rank.start < each.start < figure.start for each in outline.named_things
    )
    is_of = figure.start < rank.start and not scene.korean and scene.before(rank) & {"of", "comma"} == {"of"}
    term = meanings.named_by(figure.measure)
    is_success = bool(term) and meanings.is_about(term, "wanted") and meanings.is_additive(figure.measure)
    is_size = is_column and "open_ended" not in rank.tags and "judging" not in rank.tags and not scene.korean
    return is_size or ((owns or is_of or is_column) and not is_success)


def _by_dimension(outline: Outline, dimension: str) -> Trait | None:
    """The attribute that "cheapest" or "latest" speaks of: one that is named, else that of the nearest thing."""
    scene, meanings, at = outline.scene, outline.scene.meanings, outline.orderings[0].start
    named = [each for each in outline.all(Trait) if not each.field.grain]
    things = [each for each in outline.all(Thing) if not outline.is_pinned(each)]
    things.sort(key=lambda each: (each.start < at, abs(each.start - at)))
    owners = [*filter(None, (scene.home(each.field) for each in named if each.start > at))]
    entities = [each.entity for each in things[:1]] or list(dict.fromkeys([*owners, *scene.entities]))
    wanted = "age" if dimension == "youth" else dimension
    if wanted == "time":
        said = [each for each in named if scene.is_time(each.field)]
        name = next(filter(None, (_time_of(outline, each) for each in entities)), None)
    else:
        said = [each for each in named if meanings.says(each.field.term, "dimension", wanted)]
        name = None if said else of_dimension(scene, wanted, entities)
    if said:
        return (said[0] if wanted == "time" else replace(said[0])) if len(said) == 1 else None
    name = name or (_beginning(outline, entities[0]) if wanted == "age" and entities else None)
    return Trait(Field(name)) if name else None


def _time_of(outline: Outline, entity: str) -> str | None:
    """The latest leavers are those who left last."""
    scene = outline.scene
    rows = timed_segment(entity, [each.condition for each in outline.all(Filter)], scene)
    return (scene.bindings.segments.get(rows) or scene.bindings.entities[entity]).time or year_of(entity, scene)


def _beginning(outline: Outline, entity: str) -> str | None:
    """The date from which a row's age is counted."""
    meanings, bound = outline.scene.meanings, outline.scene.bindings.entities[entity]
    dated = (name for name, each in bound.attributes.items() if each.type != "text")
    years = [each for each in bound.attributes if meanings.is_year(each)]
    own = None if meanings.is_person(entity) else bound.time or (years[0] if len(years) == 1 else None)
    return next((each for each in dated if meanings.says(each, "dimension", "birth")), own)


def _sorted_by(outline: Outline, sort: Sort) -> Sort:
    grains = [each for each in outline.all(Group) if each.field.grain]
    if sort.dimension == "time" and grains:
        return replace(sort, by=Trait(grains[0].field))
    if sort.dimension and (found := _by_dimension(outline, sort.dimension)):
        return replace(
            sort, by=replace(found), descending=sort.descending != _runs_backwards(outline, found, sort.dimension)
        )
    numbers = _numbers(outline)
    if numbers and not sort.alphabetical:
        if len(numbers) > 1 and not (outline.scene.korean and len(outline.figures) == 1):
            raise Unreadable("a sorting by one of several")
        return replace(sort, by=replace(numbers[0]))
    nouns: list[Thing | Trait | Group] = [*outline.all(Trait), *outline.all(Group), *filter(None, [outline.head])]
    if not nouns or sort.dimension or (numbers and len(outline.all(Trait)) > 1 and not outline.has(Group)):
        raise Unreadable("a sorting by nothing")
    return replace(sort, by=Trait(nouns[0].field))


def polarity(outline: Outline) -> None:
    """The best sales are the highest, but the best defect rate is the lowest. Where the label does not tell, ask."""
    judging, meanings = outline.scene.spoken("word", "judging"), outline.scene.meanings
    for ordering in outline.orderings if judging else ():
        by = ordering.by
        term = meanings.named_by(by.measure) if isinstance(by, Figure) else by.field.term if by else ""
        bad, wanted = (bool(term) and meanings.is_about(term, tag) for tag in ("bad", "wanted"))
        if bad and not wanted:
            outline.swap(ordering, replace(ordering, descending=not ordering.descending))
        elif not wanted or meanings.says(term, "unwanted"):
            raise Unsaid(judging[0], "highest", "lowest")


def _refuse_graded_text(outline: Outline, rank: Rank) -> None:
    """In "lowest priority orders" and 우선순위 높은 주문, it is the text that is low or high, not a count."""
    scene = outline.scene
    for trait in (
        each for each in outline.all(Trait) if scene.type_of(each.field) == "text" and "many" not in rank.tags
    ):
        if scene.korean:
            is_before = scene.follows(trait, rank) and scene.close(trait, rank, "subject", "most")
            graded = (
                is_before
                and not rank.count
                and (not rank.by or rank.by.start > rank.start)
                and "function" not in rank.tags
            )
        else:
            graded = (
                not rank.by
                and scene.compound(rank, trait)
                and any(scene.compound(trait, each) for each in outline.parts)
            )
        if graded:
            raise Unreadable("a ranking by text")
