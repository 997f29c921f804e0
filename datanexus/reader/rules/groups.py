"""What the result is broken down by."""

from typing import cast

from datanexus.language.text import key
from datanexus.ontology.plan import PERIOD, Field, Grain
from datanexus.reader.doubts import Unreadable
from datanexus.reader.parts import Figure, Filter, Group, Rank, Thing, Trait, Word
from datanexus.reader.rules import Made, rule
from datanexus.reader.scene import Scene


def _group(noun: Thing | Trait, *, per: bool = False, averaged: bool = False, each: bool = False) -> Group:
    return Group(noun.field, per, averaged, each, noun.owner if isinstance(noun, Trait) else None)


@rule("every")
def every_period(scene: Scene, word: Word) -> Made:
    """ "Monthly"; but "sales from annual plans" are of a kind of plan, and so may "annual plans" be."""
    noun = scene.neighbour(word, 1)
    if isinstance(noun, Thing) and scene.close(word, noun) and not scene.korean:
        kinds = (
            each
            for each in (*scene.bindings.values, *scene.bindings.segments)
            if scene.bindings.home(each) == noun.entity
        )
        is_kind = any(
            key(words[0]) == key(scene.typed(word)) for each in kinds for words in scene.meanings.labels(each)
        )
        if is_kind or (scene.all(Figure) and scene.before(word) & {"of", "from", "place", "with"}):
            raise Unreadable("by that unit of time, or of that kind")
    return Group(Field(PERIOD, grain=cast("Grain", word.tags["every"])), per=True)


@rule("trait function")
def average_per_period(scene: Scene, trait: Trait, word: Word) -> Made:
    """월평균, 하루 평균."""
    if trait.field.term != PERIOD or not scene.korean or not scene.close(trait, word, "filler"):
        return None
    return [Group(trait.field, per=True, averaged=True, start=trait.start, end=trait.end), word]


@rule("each thing|trait", mirrored="thing|trait each_after")
def each_one(scene: Scene, word: Word, noun: Thing | Trait) -> Made:
    """ "For each store", 매장별."""
    leading = word.start < noun.start
    if not scene.close(word, noun, *(("plain", "distinct", "of", "their") if leading else ("filler", "does"))):
        return None
    if not leading and not scene.korean and scene.typed(word).lower() == "by":
        return None
    per = "per" in word.tags
    return _group(noun, per=per, averaged=per and scene.korean, each=leading and not per and "by" not in word.tags)


@rule("group each_after", "each group")
def grouped_twice(scene: Scene, one: Group | Word, other: Group | Word) -> Made:
    """각 매장별, "monthly breakdown"."""
    group = one if isinstance(one, Group) else other
    return group if scene.close(one, other) else None


@rule("thing|trait")
def by_what(scene: Scene, noun: Thing | Trait) -> Made:
    """ "By region", 지역 기준; but "placed by customers" names who did it, and "top five by price" what ranks."""
    if _is_spread_over(scene, noun):
        return _group(noun)
    if "by" not in scene.marks(noun):
        return None
    if isinstance(noun, Thing):
        return None if noun.verbal or _is_doer(scene, noun) else _group(noun)
    kind = None if noun.field.grain else scene.type_of(noun.field)
    awaited = any(not each.by and each.start < noun.start for each in scene.all(Rank)) and not scene.korean
    is_basis = kind == "date" and (scene.korean or "basis" in scene.before(noun))
    ranks = awaited or ((scene.all(Rank) or scene.words("direction")) and not scene.all(Figure))
    return None if (kind in ("number", "date") and ranks) or is_basis else _group(noun)


def _is_spread_over(scene: Scene, noun: Thing | Trait) -> bool:
    """ "How do sales split across channels"."""
    said = scene.before(noun) & {"across", "all"} == {"across"} and scene.said & {"how", "adding", "apart"}
    stands = noun is scene.parts[-1] and isinstance(scene.neighbour(noun, -1), Figure) and scene.is_plural(noun)
    return bool(said) and stands and not any(isinstance(each, Filter) and each.noun is noun for each in scene.aside)


def _is_doer(scene: Scene, thing: Thing) -> bool:
    marks, earlier = scene.marks(thing), scene.neighbour(thing, -1)
    described = [each.condition for each in scene.aside if isinstance(each, Filter) and each.noun is thing]
    if any(map(scene.names_rows, described)) or (described and scene.korean):
        return True
    done = "link" in marks or (isinstance(earlier, Thing) and earlier.verbal)
    return bool(done or described) and (scene.is_plural(thing) or bool(marks & {"any", "article"}))


@rule("group thing|trait")
def and_by(scene: Scene, group: Group, noun: Thing | Trait) -> Made:
    """ "By region and category"."""
    between, later = scene.between(group, noun), scene.neighbour(noun, 1)
    if any(isinstance(each, Filter) and each.noun is noun for each in scene.aside):
        return None
    if scene.korean or "and" not in between or between & {"request", "asking", "their", "article", "stop"}:
        return None
    if ("comma" in between and group.each) or (
        later and scene.close(noun, later) and not isinstance(later, Group | Word)
    ):
        return None
    if isinstance(noun, Trait) and scene.type_of(noun.field) == "number" and "comma" in between:
        return None
    return [group, Group(noun.field, start=noun.start, end=noun.end)]


@rule(mirrored="thing|trait group")
def by_and(scene: Scene, group: Group, noun: Thing | Trait) -> Made:
    """지역, 카테고리별."""
    joined = "and" in scene.between(noun, group) or (
        isinstance(noun, Trait) and scene.close(noun, group) and scene.type_of(noun.field) == "text"
    )
    if not scene.korean or not joined or scene.type_of(noun.field) == "number":
        return None
    return [Group(noun.field, start=noun.start, end=noun.end), group]


@rule("per_head")
def per_person(scene: Scene, word: Word) -> Made:
    """1인당, where the measure leads to one kind of people."""
    people = {
        each for entity in scene.entities for each in scene.joins.ancestors(entity) if scene.meanings.is_person(each)
    }
    return Group(Field(people.pop()), per=True, averaged=True) if len(people) == 1 else None
