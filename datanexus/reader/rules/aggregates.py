"""Sums, averages and extremes, and arithmetic on them."""

from dataclasses import replace
from typing import Literal, cast

from datanexus.answer.numbers import CURRENCY_SIGNS
from datanexus.compiler.outputs import unit_of
from datanexus.ontology.plan import PERIOD, Aggregate, Arithmetic, Count, Function, MetricOf
from datanexus.reader.doubts import Unreadable
from datanexus.reader.parts import Base, Figure, Group, Rank, Thing, Trait, Word
from datanexus.reader.rules import Made, in_order, rule
from datanexus.reader.rules.counts import count_of
from datanexus.reader.scene import Scene


def _functions(word: Word) -> list[Function]:
    return cast("list[Function]", word.tags["function"].split())


@rule("function function")
def several_functions(scene: Scene, first: Word, last: Word) -> Made:
    """ "The average, minimum and maximum"."""
    listed = "and" in scene.between(first, last) or (scene.korean and scene.close(first, last))
    return Word({"function": " ".join(_functions(first) + _functions(last))}) if listed else None


@rule("function trait", mirrored="trait function")
def aggregated(scene: Scene, word: Word, trait: Trait) -> Made:
    """ "Average age", 배송비 합계. Between two numbers, the word is the later one's."""
    fits = scene.is_number(trait) or (trait.field.term != PERIOD and {*_functions(word)} <= {"min", "max"})
    later = scene.neighbour(word, 1)
    is_anothers = later is not None and later is not trait and scene.is_number(later) and scene.close(word, later)
    if not fits or is_anothers or scene.apart(word, trait):
        return None
    entity = trait.owner.entity if trait.owner and trait.field.via and not trait.owner.role else None
    return [Figure(Aggregate(each, trait.field, entity=entity)).at(word, trait) for each in _functions(word)]


@rule("trait")
def totalled(scene: Scene, trait: Trait) -> Made:
    """ "Total delivery fee", 배송비 다 합쳐서."""
    if not scene.is_number(trait) or scene.beside(trait, -1, "count"):
        return None
    trails = (scene.korean or trait is scene.parts[-1]) and "total" in scene.after(trait)
    adds_up = "total" in scene.before(trait) or (trails and scene.meanings.usual_function(trait.field.term) != "avg")
    return Figure(Aggregate("sum", trait.field)) if adds_up else None


@rule("figure trait", mirrored="trait figure")
def aggregated_alike(scene: Scene, figure: Figure, trait: Trait) -> Made:
    """ "The average height and weight", 키와 몸무게의 평균."""
    measure, term, gap = figure.measure, trait.field.term, scene.between(figure, trait)
    if not isinstance(measure, Aggregate) or measure.function.startswith("count") or not scene.is_number(trait):
        return None
    if gap & {"and", "asking", "request", "their", "by"} != {"and"} or (
        trait.start < figure.start and not scene.korean
    ):
        return None
    if scene.meanings.is_year(term) or scene.meanings.is_key(term):
        return None
    return in_order(figure, Figure(Aggregate(measure.function, trait.field)).at(trait))


@rule("amount|quantity figure|trait", mirrored="figure|trait amount|quantity")
def measure_said_twice(scene: Scene, word: Word, noun: Figure | Trait) -> Made:
    """매출 금액, "the value of sales": the word adds nothing, unless it asks for money of what is not money."""
    meanings, tags = scene.meanings, word.tags
    if "by" in scene.before(word) and noun.start < word.start and not scene.all(Rank):
        return None
    if scene.apart(word, noun) or not scene.is_number(noun) or ("count_after" in tags and "of" in scene.after(word)):
        return None
    measure = noun.measure if isinstance(noun, Figure) else Aggregate("sum", noun.field)
    term = meanings.named_by(measure)
    if meanings.is_money(term):
        in_other_money = "dollars" in tags and unit_of(measure, scene.bindings) not in (None, "USD")
        return noun if "amount" in tags and not in_other_money else None
    counts = term in scene.bindings.metrics and (
        meanings.says(term, "quantity")
        or meanings.says(term, "count", last=True)
        or all(meanings.counts(MetricOf(each)) for each in meanings.leaves(term) if each in scene.bindings.metrics)
    )
    return None if "money" in tags and (counts or isinstance(measure, Count) or meanings.counts(measure)) else noun


@rule("function figure", mirrored="figure function")
def function_of_figure(scene: Scene, word: Word, figure: Figure) -> Made:
    """매출 합계 is the metric itself; "average sales" waits to be told per what."""
    function, *others = _functions(word)
    if others or figure.over or scene.apart(word, figure):
        return None
    return figure if function == "sum" else replace(figure, over=function)


@rule("function thing")
def function_of_rows(scene: Scene, word: Word, thing: Thing) -> Made:
    """ "Average orders per day"."""
    is_mean = _functions(word) == ["avg"] and any(each.per for each in scene.all(Group))
    is_alone = (
        (scene.korean or scene.is_plural(thing))
        and scene.close(word, thing)
        and not scene.is_number(scene.neighbour(thing, 1))
    )
    return Figure(count_of(thing), "avg") if is_mean and is_alone else None


@rule("function")
def function_from_afar(scene: Scene, word: Word) -> Made:
    """매출이 평균 얼마, "on average", "average monthly sales": it is said of the one number in the question."""
    numbers = [each for each in scene.parts if isinstance(each, Figure | Trait) and scene.is_number(each)]
    function, *others = _functions(word)
    floats = scene.korean or " " in scene.typed(word) or isinstance(scene.neighbour(word, 1), Group | None)
    if len(numbers) != 1 or others or not floats or scene.before(word) & {"and", "comma"} == {"and"}:
        return None
    (noun,) = numbers
    if isinstance(noun, Trait):
        scene.swap(noun, Figure(Aggregate(function, noun.field)))
    elif function != "sum":
        scene.swap(noun, replace(noun, over=function))
    return []


@rule("trait")
def summed_beside_a_metric(scene: Scene, trait: Trait) -> Made:
    """In "sales minus delivery fees", the fees are a total too."""
    calculates = any(scene.beside(trait, step, "arithmetic", "share", "gap", "against_after") for step in (-1, 1))
    adds_up = scene.is_number(trait) and scene.meanings.usual_function(trait.field.term) == "sum"
    return Figure(Aggregate("sum", trait.field)) if calculates and adds_up and scene.all(Figure) else None


@rule("figure arithmetic figure")
def calculated(scene: Scene, left: Figure, word: Word, right: Figure) -> Made:
    later = scene.neighbour(right, 1)
    if (
        scene.is_number(later)
        and later
        and scene.between(right, later) & {"and", "comma"} == {"and"}
        and word.tags["arithmetic"] != "+"
    ):
        raise Unreadable("less both of them, or the last by itself")
    measures = left.measure, right.measure
    is_money = any(unit_of(each, scene.bindings) in CURRENCY_SIGNS for each in measures)
    if word.tags["arithmetic"] != "/" and is_money and any(map(scene.meanings.counts, measures)):
        raise Unreadable("a count and a sum of money do not add up")
    return Figure(Arithmetic(cast("Literal['+', '-', '/']", word.tags["arithmetic"]), left.measure, right.measure))


@rule("ratio figure|thing figure|thing")
def ratio_of(scene: Scene, word: Word, left: Figure | Thing, right: Figure | Thing) -> Made:
    """ "The ratio of returns to sales"."""
    if "to" not in scene.between(left, right) or scene.korean:
        return None
    part, whole = (each.measure if isinstance(each, Figure) else count_of(each) for each in (left, right))
    if part == whole:
        raise Unreadable("a ratio of two parts of the same rows")
    return Figure(Arithmetic("/", part, whole))


def _combined(operator: Literal["-", "/"], left: Figure, right: Figure) -> Made:
    is_plain = left.measure != right.measure and not left.over and not right.over
    return Figure(Arithmetic(operator, left.measure, right.measure)) if is_plain else None


@rule("figure against_after figure ratio|share")
def ratio_against(scene: Scene, whole: Figure, _: Word, part: Figure, __: Word) -> Made:
    """매출 대비 할인 비율."""
    return _combined("/", part, whole)


@rule("figure share figure", "figure figure share")
def share_of_another(scene: Scene, first: Figure, middle: Figure | Word, last: Figure | Word) -> Made:
    """ "Returns as a percentage of sales"; 매출에서 할인이 차지하는 비중."""
    if isinstance(middle, Figure):
        if "among" in scene.after(first) and all(scene.meanings.counts(each.measure) for each in (first, middle)):
            raise Unreadable("some of those rows, or another count against them")
        return _combined("/", middle, first) if scene.korean and scene.after(first) & {"from", "among"} else None
    is_said = isinstance(last, Figure) and "copula" in scene.after(first) and "of" in scene.before(last)
    return _combined("/", first, last) if is_said and isinstance(last, Figure) else None


@rule("gap figure figure", "figure figure gap")
def difference_of(scene: Scene, *parts: Figure | Word) -> Made:
    """ "The difference between gross sales and net sales", 총매출과 순매출의 차이."""
    first, last = (each for each in parts if isinstance(each, Figure))
    over_time = any(isinstance(each, Base) for each in scene.aside)
    return _combined("-", first, last) if "and" in scene.between(first, last) and not over_time else None


@rule("figure against figure")
def side_by_side(scene: Scene, left: Figure, word: Word, right: Figure) -> Made:
    """ "Sales vs returns"."""
    scene.link(left, right)
    return [left, right]
