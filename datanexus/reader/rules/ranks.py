"""Superlatives, top N, and sorting."""

from dataclasses import replace

from datanexus.ontology.plan import PERIOD
from datanexus.reader.doubts import Unreadable
from datanexus.reader.parts import Figure, Group, Number, Range, Rank, Sort, Thing, Trait, Word
from datanexus.reader.rules import Made, rule
from datanexus.reader.rules.bounds import may_count
from datanexus.reader.rules.counts import count_of
from datanexus.reader.scene import Scene

MAX_PLACE = 1_000_000
_YEARS = {*range(1900, 2100)} - {2000}


def whole(number: Number) -> int:
    if not isinstance(number.value, int) or not 0 < number.value <= MAX_PLACE or number.value in _YEARS:
        raise Unreadable("not a number of rows")
    return number.value


@rule("extreme")
def superlative(scene: Scene, word: Word) -> Made:
    return Rank(word.tags["extreme"] == "desc", word.tags)


@rule("number|range")
def place(scene: Scene, number: Number | Range) -> Made:
    """1위; 5위까지 and 1~5위 are the top five."""
    earlier = scene.neighbour(number, -1)
    if number.unit != "place" or (isinstance(earlier, Rank) and scene.close(earlier, number)):
        return None
    if isinstance(number, Number):
        return (
            Rank(True, {}, count=whole(number))
            if "until" in scene.after(number)
            else Rank(True, {}, place=whole(number))
        )
    *lower, (operator, last) = number.tests
    is_top = operator == "<=" and lower in ([], [(">=", 1)])
    return Rank(True, {}, count=whole(Number(last))) if is_top and not isinstance(last, str) else None


@rule("rank number", mirrored="number rank")
def top_n(scene: Scene, rank: Rank, number: Number) -> Made:
    """ "Top 5", "the five biggest", "the second highest", 두 번째로 큰."""
    if rank.count or not scene.close(rank, number, *(["to", "most"] if number.unit == "ordinal" else [])):
        return None
    if number.unit == "ordinal":
        return replace(rank, place=whole(number), tags={k: v for k, v in rank.tags.items() if k != "open_ended"})
    is_count = number.unit in (None, "things", "people", "place") and (rank.start < number.start or not scene.korean)
    return replace(rank, count=whole(number)) if is_count else None


def merged_ranks(first: Rank, last: Rank) -> Rank | None:
    """ "The top 3 most expensive", 가장 많은 상위 5개: one says how many, and the other by what."""
    plain, telling = (first, last) if (first.count and not first.by) or not first.tags else (last, first)
    contradicts = (plain.count and telling.count) or (telling.descending and not plain.descending)
    is_plain = plain.count or not plain.tags or "open_ended" in plain.tags
    if plain.by or "dimension" in plain.tags or contradicts or not is_plain:
        return None
    return replace(telling, count=plain.count or telling.count, place=max(first.place, last.place))


@rule("rank rank")
def rank_said_twice(scene: Scene, first: Rank, last: Rank) -> Made:
    return merged_ranks(first, last)


def _has_basis(scene: Scene, beside: Figure | Trait | None = None) -> bool:
    nouns = (each for each in scene.parts if isinstance(each, Figure | Trait) and each is not beside)
    return any("by" in scene.marks(each) for each in nouns)


def _may_rank(scene: Scene, rank: Rank, noun: Figure | Trait) -> bool:
    """In "the top 5 ages by sales", the ages are what is ranked."""
    is_kind = isinstance(noun, Trait) and (
        "mode" in rank.tags or noun.field.grain or scene.type_of(noun.field) == "text"
    )
    is_subject = rank.count and not scene.korean and _has_basis(scene, noun)
    return not (rank.by or is_kind or is_subject or scene.apart(rank, noun))


@rule("rank figure")
def latest_balance(scene: Scene, rank: Rank, figure: Figure) -> Made:
    """A balance is its latest value anyway."""
    is_latest = rank.tags.get("dimension") == "time" and rank.descending and not rank.count
    return figure if is_latest and scene.meanings.is_balance(figure.measure) and scene.close(rank, figure) else None


@rule("rank figure|trait", mirrored="figure|trait rank")
def ranked_by(scene: Scene, rank: Rank, noun: Figure | Trait) -> Made:
    """ "The highest sales", 매출이 가장 높은, 매출 상위. Korean looks to the left first."""
    if rank.start < noun.start:
        earlier = scene.neighbour(rank, -1)
        looks_left = scene.korean and isinstance(earlier, Figure | Trait) and _may_rank(scene, rank, earlier)
        stands = not looks_left and scene.close(rank, noun, "plain", "total", "by", "place", "distinct", "of")
    else:
        stands = scene.korean or scene.close(rank, noun, "copula")
    return replace(rank, by=noun) if stands and _may_rank(scene, rank, noun) and _agrees(scene, rank, noun) else None


def _agrees(scene: Scene, rank: Rank, noun: Figure | Trait) -> bool:
    """ "The latest" is not the one with the highest sales, whatever stands beside it."""
    dimension = rank.tags.get("dimension")
    if dimension == "time":
        return isinstance(noun, Trait) and scene.is_time(noun.field)
    if dimension in ("age", "youth", "weight", "height") and "open_ended" not in rank.tags:
        return isinstance(noun, Trait) and scene.meanings.says(noun.field.term, "dimension", dimension)
    return True


@rule("rank thing", mirrored="thing rank")
def ranked_by_count(scene: Scene, rank: Rank, thing: Thing) -> Made:
    """ "The most orders", 직원이 제일 많은; but 가장 많은 매장 and "the most common store" name what is ranked."""
    others = any(isinstance(each, Thing | Trait | Group) and each is not thing for each in scene.parts)
    if rank.by or "many" not in rank.tags or not (others or scene.asks_who) or scene.apart(rank, thing):
        return None
    if thing.verbal:
        counts = not _has_basis(scene)
    elif scene.korean:
        counts = thing.start < rank.start or bool(scene.after(thing) & {"object", "subject"})
    else:
        counts = "common" not in rank.tags
    later = scene.neighbour(thing, 1)
    if (
        counts
        and isinstance(later, Thing)
        and scene.between(thing, later) & {"and", "comma", "filler", "their"} == {"and"}
        and not scene.korean
    ):
        raise Unreadable("the most of two things")
    return replace(rank, by=Figure(count_of(thing)).at(thing)) if counts and may_count(scene, rank, thing) else None


@rule("direction|sort_before|sort_after|ranking")
def sorting(scene: Scene, word: Word) -> Made:
    tags = word.tags
    if "direction" in tags:
        return Sort(None, tags["direction"] == "desc", tags.get("dimension"), "alphabetical" in tags)
    return Sort(descending=True if "ranking" in tags and "sort_before" not in tags else None)


def merged_sorts(first: Sort, last: Sort) -> Sort | None:
    """ "Sorted by age, descending"; "rank stores by sales, lowest first"."""
    descending = first.descending if last.descending is None else last.descending
    merged = Sort(
        first.by or last.by, descending, first.dimension or last.dimension, first.alphabetical or last.alphabetical
    )
    return None if first.by and last.by else merged


@rule("sort sort")
def sorted_which_way(scene: Scene, first: Sort, last: Sort) -> Made:
    return None if first.by and scene.between(first, last) & {"and", "comma"} == {"and"} else merged_sorts(first, last)


@rule("sort figure|trait|thing", mirrored="figure|trait|thing sort")
def sorted_by(scene: Scene, sort: Sort, noun: Figure | Trait | Thing) -> Made:
    """ "Ordered by age", 매출 높은 순; but "sort the stores" names the rows."""
    if sort.by or scene.between(sort, noun) & {"stop", "and", "pointing"}:
        return None
    if scene.korean:
        return _sorted_after(scene, sort, noun) if noun.start < sort.start else None
    earlier = [each for each in scene.all(Thing) if each.start < min(sort.start, noun.start)]
    if isinstance(noun, Thing) and scene.is_plural(noun) and any(scene.leads(noun.entity, e.entity) for e in earlier):
        return replace(sort, by=Figure(count_of(noun)).at(noun))  # "Stores ranked by orders"
    if "by" in scene.before(noun):
        # "Sales by region, descending" are sorted by the sales.
        is_group = not isinstance(noun, Figure) and scene.type_of(noun.field) in ("text", "rows") and scene.all(Figure)
        return None if is_group and noun.start < sort.start and not sort.alphabetical else replace(sort, by=noun)
    is_verb = " " not in scene.typed(sort) and not scene.is_word(sort, "operators", "direction")
    names_rows = not isinstance(noun, Figure) and (is_verb or (isinstance(noun, Thing) and sort.descending is not None))
    return None if noun.start < sort.start or names_rows else replace(sort, by=noun)


def _sorted_after(scene: Scene, sort: Sort, noun: Figure | Trait | Thing) -> Made:
    if any(each.by for each in scene.all(Rank)) or (isinstance(noun, Trait) and noun.field.term == PERIOD):
        return None
    if isinstance(noun, Thing):
        return (
            replace(sort, by=Figure(count_of(noun)).at(noun)) if scene.is_word(sort, "operators", "by_count") else None
        )
    return replace(sort, by=noun)


@rule("sort figure|trait")
def then_by(scene: Scene, sort: Sort, noun: Figure | Trait) -> Made:
    """ "Sorted by country and age"."""
    gap = scene.between(sort, noun) & {"and", "pointing", "request", "asking", "their", "stop"}
    is_key = sort.by and sort.by.start > sort.start and gap and gap <= {"and", "pointing"} and not scene.korean
    return [sort, Sort(noun).at(noun)] if is_key else None
