"""Superlatives, top N, and sorting."""

from dataclasses import replace

from datanexus.ontology.plan import PERIOD
from datanexus.reader.doubts import Unreadable
from datanexus.reader.parts import Figure, Group, Number, Range, Rank, Sort, Thing, Trait, Word
from datanexus.reader.rules import Made, apart, close, gap, rule
from datanexus.reader.rules.measures import count_of, may_count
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
    if number.unit != "place" or (isinstance(earlier, Rank) and close(scene, earlier, number)):
        return None
    if isinstance(number, Number):
        many = bool(scene.after(number) & {"to", "among"}) and "까지" in scene.text.key[number.end : number.end + 2]
        return Rank(True, {}, count=whole(number)) if many else Rank(True, {}, place=whole(number))
    match number.tests:
        case ((">=", 1), ("<=", int() as last)) | (("<=", int() as last),):
            return Rank(True, {}, count=whole(Number(last)))
    return None


@rule("rank number", mirrored="number rank")
def top_n(scene: Scene, rank: Rank, number: Number) -> Made:
    """ "Top 5", "the five biggest", "the second highest", 두 번째로 큰."""
    if rank.count or not close(scene, rank, number, *(["to", "most"] if number.unit == "ordinal" else [])):
        return None
    if number.unit == "ordinal":
        return replace(
            rank, place=whole(number), count=None, tags={k: v for k, v in rank.tags.items() if k != "open_ended"}
        )
    is_count = number.unit in (None, "things", "people", "place") and (rank.start < number.start or not scene.korean)
    return replace(rank, count=whole(number)) if is_count else None


@rule("rank rank")
def rank_said_twice(scene: Scene, first: Rank, last: Rank) -> Made:
    """ "The top 3 most expensive", 가장 많은 상위 5개."""
    plain, telling = (first, last) if ("open_ended" in first.tags and first.count) or not first.tags else (last, first)
    if (
        plain.by
        or "dimension" in plain.tags
        or (plain.count and telling.count)
        or (not plain.descending and telling.descending)
    ):
        return None
    if not (plain.count or not plain.tags or "open_ended" in plain.tags):
        return None
    return replace(telling, count=plain.count or telling.count, place=max(first.place, last.place))


def _may_rank(scene: Scene, rank: Rank, noun: Figure | Trait) -> bool:
    if rank.by or (
        isinstance(noun, Trait) and ("mode" in rank.tags or noun.field.grain or scene.type_of(noun.field) == "text")
    ):
        return False
    given = any(
        isinstance(each, Figure | Trait) and "by" in scene.marks(each) and each is not noun for each in scene.parts
    )
    return not apart(scene, rank, noun) and not (given and rank.count and not scene.korean)


@rule("rank figure|trait", mirrored="figure|trait rank")
def ranked_by(scene: Scene, rank: Rank, noun: Figure | Trait) -> Made:
    """ "The highest sales", 매출이 가장 높은, 매출 상위."""
    earlier = scene.neighbour(rank, -1)
    if (
        rank.start < noun.start
        and scene.korean
        and isinstance(earlier, Figure | Trait)
        and _may_rank(scene, rank, earlier)
    ):
        return None
    if rank.start < noun.start and not close(scene, rank, noun, "plain", "total", "by", "place", "distinct", "of"):
        return None
    if noun.start < rank.start and not scene.korean and not close(scene, rank, noun, "copula"):
        return None
    if not _may_rank(scene, rank, noun) or not _agrees(scene, rank, noun):
        return None
    return replace(rank, by=noun)


def _agrees(scene: Scene, rank: Rank, noun: Figure | Trait) -> bool:
    """ "The latest" is not the one with the highest sales, whatever stands beside it."""
    dimension = rank.tags.get("dimension")
    if dimension == "time":
        return isinstance(noun, Trait) and (
            scene.type_of(noun.field) == "date" or scene.meanings.is_year(noun.field.term)
        )
    if dimension in ("age", "youth", "weight", "height") and "open_ended" not in rank.tags:
        return isinstance(noun, Trait) and scene.meanings.says(noun.field.term, "dimension", dimension)
    return True


@rule("rank thing", mirrored="thing rank")
def ranked_by_count(scene: Scene, rank: Rank, thing: Thing) -> Made:
    """ "The most orders", 가입자가 제일 많은."""
    others = [each for each in scene.parts if isinstance(each, Thing | Trait | Group) and each is not thing]
    if rank.by or "many" not in rank.tags or not (others or scene.asks_who) or apart(scene, rank, thing):
        return None
    if thing.verbal and any(isinstance(each, Figure | Trait) and "by" in scene.marks(each) for each in scene.parts):
        return None
    if not scene.korean and not thing.verbal and (thing.start < rank.start or "common" in rank.tags):
        return None
    is_last = (
        scene.korean
        and not thing.verbal
        and rank.start < thing.start
        and not scene.after(thing) & {"object", "subject"}
    )
    if is_last or not may_count(scene, rank, thing):
        return None
    return replace(rank, by=Figure(count_of(thing), start=thing.start, end=thing.end))


@rule("direction")
def direction(scene: Scene, word: Word) -> Made:
    return Sort(descending=word.tags["direction"] == "desc", dimension=word.tags.get("dimension"))


@rule("sort_before|sort_after|ranking")
def sorting(scene: Scene, word: Word) -> Made:
    return Sort(descending=True if "ranking" in word.tags and "sort_before" not in word.tags else None)


@rule("sort sort")
def sorted_which_way(scene: Scene, first: Sort, last: Sort) -> Made:
    """ "Sorted by age, descending"; "in descending order, by age"."""
    if (first.by and last.by) or (
        first.by and "and" in gap(scene, first, last) and "comma" not in gap(scene, first, last)
    ):
        return None
    descending = last.descending if last.descending is not None else first.descending
    return Sort(first.by or last.by, descending, first.dimension or last.dimension)


@rule("sort figure|trait|thing", mirrored="figure|trait|thing sort")
def sorted_by(scene: Scene, sort: Sort, noun: Figure | Trait | Thing) -> Made:
    """ "Ordered by age", 매출 높은 순."""
    leading = sort.start < noun.start
    if sort.by or "stop" in gap(scene, sort, noun) or "and" in gap(scene, sort, noun):
        return None
    if leading and (
        scene.korean or (isinstance(noun, Thing) and "by" not in scene.before(noun) and sort.descending is not None)
    ):
        return None
    is_rank = (
        " " not in scene.typed(sort)
        and sort.descending is not False
        and not scene.is_word(sort, "operators", "direction")
        and "by" not in scene.before(noun)
    )
    if leading and is_rank and not isinstance(noun, Figure):
        return None
    if not leading and not (scene.korean or "by" in scene.before(noun)):
        return None
    if scene.korean and any(isinstance(each, Rank) and each.by for each in scene.parts):
        return None
    if isinstance(noun, Thing) and scene.korean:
        counts = "많" in scene.typed(sort) or "적" in scene.typed(sort)
        return replace(sort, by=Figure(count_of(noun), start=noun.start, end=noun.end)) if counts else None
    if isinstance(noun, Trait) and noun.field.term == PERIOD and not leading:
        return None
    return replace(sort, by=noun)


@rule("rank figure")
def latest_balance(scene: Scene, rank: Rank, figure: Figure) -> Made:
    """A balance is its latest value anyway."""
    is_latest = rank.tags.get("dimension") == "time" and rank.descending and not rank.count
    return figure if is_latest and scene.meanings.is_balance(figure.measure) and close(scene, rank, figure) else None
