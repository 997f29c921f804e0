"""An attribute held against another attribute, or against that of a named row."""

from dataclasses import replace

from datanexus.ontology.plan import PERIOD, Aggregate, AllOf, Compare, Field, Not, OneOf, Plan
from datanexus.reader.parts import Figure, Filter, Part, Thing, Trait, Word
from datanexus.reader.rules import Made, in_order, rule
from datanexus.reader.rules.ranges import operator_of
from datanexus.reader.rules.thresholds import of_dimension
from datanexus.reader.scene import Scene


@rule("comparative trait|figure than")
def comparison_around(scene: Scene, word: Word, noun: Trait | Figure, than: Word) -> Made:
    """ "A higher price than" is "a price higher than"."""
    return [noun.at(word, noun), Word({"compare": word.tags["comparative"], "than": ""}).at(than)]


@rule("than_after trait|figure extreme")
def comparison_split(scene: Scene, than: Word, noun: Trait | Figure, adjective: Word) -> Made:
    """평균보다 연봉이 높은 is 연봉이 평균보다 높은."""
    earlier = scene.neighbour(than, -1)
    if earlier is None or "open_ended" not in adjective.tags:
        return None
    scene.parts[scene.parts.index(earlier)] = replace(noun, start=earlier.start, end=earlier.start)
    operator = ">" if adjective.tags["extreme"] == "desc" else "<"
    return [earlier, Word({"compare_after": operator, "than": ""}).at(than, adjective)]


@rule("trait compare|order trait", "trait trait compare_after|order_after")
def trait_against_trait(scene: Scene, left: Trait, *rest: Trait | Word) -> Made:
    """ "A unit price below the list price", 단가가 정가보다 낮은."""
    word = next(each for each in rest if isinstance(each, Word))
    right = next(each for each in rest if isinstance(each, Trait))
    operator, kind = operator_of(word, leading=word is rest[0]), scene.type_of(left.field)
    if kind != scene.type_of(right.field) or left.field == right.field or PERIOD in (left.field.term, right.field.term):
        return None
    is_said = not scene.apart(left, right) if word is rest[0] else "subject" in scene.after(left)
    fits = kind != "text" or operator in ("=", "<>")
    return Filter(Compare(left.field, operator, right.field), left.owner) if is_said and fits else None


@rule("compare filter", mirrored="filter compare_after")
def than_a_row(scene: Scene, word: Word, row: Filter) -> Made:
    """ "Dearer than Product B", B제품보다 정가가 높은: with the named row's own value."""
    entity, earlier = scene.home(row.condition), scene.neighbour(in_order(word, row)[0], -1)
    if not entity or not scene.names_rows(row.condition) or not isinstance(row.condition, Compare):
        return None
    name = of_dimension(scene, word.tags["dimension"], [entity]) if "dimension" in word.tags else None
    if isinstance(earlier, Trait) and scene.is_number(earlier) and scene.home(earlier.field) == entity:
        name = earlier.field.term
        scene.use_up(earlier)
    if name is None:
        return None
    operator = operator_of(word, leading=word.start < row.start)
    theirs = Plan((Aggregate("max" if ">" in operator else "min", Field(name)),), conditions=(row.condition,))
    return Filter(Compare(Field(name), operator, theirs))


@rule("same trait|thing filter", "filter same_after trait|thing")
def same_as_a_row(scene: Scene, *parts: Part) -> Made:
    """ "In the same region as Gangnam", 강남점과 같은 지역: the others that share it."""
    row = next(each for each in parts if isinstance(each, Filter))
    noun = next(each for each in parts if isinstance(each, Trait | Thing))
    entity = scene.home(row.condition)
    if not entity or not scene.names_rows(row.condition) or not scene.reaches(entity, noun.field):
        return None
    theirs = Plan(groups=(noun.field,), conditions=(row.condition,), entity=entity, distinct=True)
    return Filter(AllOf((OneOf(noun.field, theirs), Not(row.condition))))
