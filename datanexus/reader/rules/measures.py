"""What is computed: counts, sums, averages, and conditions on them."""

from dataclasses import replace
from typing import cast

from datanexus.compiler.outputs import unit_of
from datanexus.ontology.plan import PERIOD, Aggregate, Arithmetic, Count, Function, Measure, MetricOf, Operator
from datanexus.reader.doubts import Ambiguous, Unreadable
from datanexus.reader.parts import (
    Base,
    Bound,
    Figure,
    Filter,
    Group,
    Number,
    Part,
    Range,
    Rank,
    Sort,
    Thing,
    Trait,
    Word,
)
from datanexus.reader.rules import Made, apart, close, gap, rule
from datanexus.reader.rules.ranges import COUNTERS, as_range, in_unit
from datanexus.reader.scene import Scene
from datanexus.reader.vocabulary import Sense, Vocabulary

_PARTICLES = ("owning", "subject", "topic", "object", "total", "all")


def count_of(thing: Thing) -> Measure:
    return Aggregate("count_distinct", thing.field) if thing.role else Count(thing.entity, thing.only)


@rule("count count|quantity")
def count_said_twice(scene: Scene, first: Word, last: Word) -> Made:
    """ "Count the number of"."""
    return last if "count" in last.tags and close(scene, first, last, "plain", "total") else None


def _is_number(scene: Scene, part: Part | None) -> bool:
    return isinstance(part, Figure) or (isinstance(part, Trait) and scene.type_of(part.field) == "number")


@rule("function function")
def several_functions(scene: Scene, first: Word, last: Word) -> Made:
    """ "The average, minimum and maximum"."""
    if "and" not in gap(scene, first, last) and not (scene.korean and close(scene, first, last)):
        return None
    return Word({"function": f"{first.tags['function']} {last.tags['function']}"})


@rule("function trait", mirrored="trait function")
def aggregated(scene: Scene, word: Word, trait: Trait) -> Made:
    """ "Average age", 운임 합계."""
    kind, functions = scene.type_of(trait.field), cast("list[Function]", word.tags["function"].split())
    if (
        apart(scene, word, trait)
        or trait.field.term == PERIOD
        or (kind != "number" and not {*functions} <= {"min", "max"})
    ):
        return None
    if (
        trait.start < word.start
        and _is_number(scene, later := scene.neighbour(word, 1))
        and later
        and close(scene, word, later)
    ):
        return None
    start, end = min(word.start, trait.start), max(word.end, trait.end)
    entity = trait.owner.entity if trait.owner and trait.field.via and not trait.owner.role else None
    return [Figure(Aggregate(each, trait.field, entity=entity), start=start, end=end) for each in functions]


@rule("trait")
def totalled(scene: Scene, trait: Trait) -> Made:
    """ "Total freight"."""
    marks = scene.before(trait) | (
        scene.after(trait) if scene.korean or scene.neighbour(trait, 1) is None else frozenset()
    )
    earlier = scene.neighbour(trait, -1)
    if "total" not in marks or not _is_number(scene, trait) or (isinstance(earlier, Word) and "count" in earlier.tags):
        return None
    if not scene.before(trait) & {"total"} and scene.meanings.usual_function(trait.field.term) == "avg":
        return None
    return Figure(Aggregate("sum", trait.field))


@rule("figure trait", mirrored="trait figure")
def aggregated_alike(scene: Scene, figure: Figure, trait: Trait) -> Made:
    """ "The average height and weight", 키와 몸무게의 평균."""
    measure = figure.measure
    if not isinstance(measure, Aggregate) or not _is_number(scene, trait) or "and" not in gap(scene, figure, trait):
        return None
    leads = (
        scene.text.key[figure.start : figure.end].find(scene.text.key[figure.start]) == 0 and figure.start < trait.start
    )
    if not (leads or scene.korean) or scene.meanings.is_year(trait.field.term) or measure.function.startswith("count"):
        return None
    if gap(scene, figure, trait) & {"asking", "request", "their", "by"} or scene.meanings.is_key(trait.field.term):
        return None
    made = Figure(Aggregate(measure.function, trait.field), start=trait.start, end=trait.end)
    return sorted([figure, made], key=lambda part: part.start)


@rule("count thing|trait|figure", mirrored="thing|trait|figure count_after")
def counted(scene: Scene, word: Word, noun: Thing | Trait | Figure) -> Made:
    """ "How many customers", 고객 수; "how many cylinders" asks for a number that is stored."""
    allowed = (
        ("distinct", "of", "all", "total", "their", "plain", "owning")
        if word.start < noun.start
        else (*_PARTICLES, "does", "distinct")
    )
    if not close(scene, word, noun, *allowed) or (scene.korean and not _fits(scene, word, noun)):
        return None
    if not scene.korean and noun.start < word.start and scene.before(noun) & {"aux"}:
        return None
    if scene.korean and word.start < noun.start and _counts_leftwards(scene, word):
        return None
    if isinstance(noun, Thing):
        has_money = any(
            scene.meanings.is_money(each)
            for each in (
                *scene.meanings.metrics_on.get(noun.entity, ()),
                *scene.meanings.attributes(noun.entity, "number"),
            )
        )
        return None if "amount" in word.tags and has_money else Figure(count_of(noun))
    if isinstance(noun, Figure):
        return noun if not _is_money(scene, noun.measure) else None
    if (
        _is_number(scene, noun)
        and "distinct" not in gap(scene, word, noun)
        and not scene.meanings.is_code(noun.field.term)
    ):
        return (
            replace(noun, owner=noun.owner)
            if "total" not in scene.before(word)
            else Figure(Aggregate("sum", noun.field))
        )
    return Figure(Aggregate("count_distinct", noun.field)) if noun.field.term != PERIOD else None


def _is_money(scene: Scene, measure: Measure) -> bool:
    unit = unit_of(measure, scene.bindings)
    return unit == "%" or (isinstance(measure, MetricOf) and scene.meanings.is_money(measure.metric))


def _counts_leftwards(scene: Scene, word: Word) -> bool:
    """주문 몇 건 고객별로: the counter belongs to the noun before it."""
    earlier, later = scene.neighbour(word, -1), scene.neighbour(word, 1)
    return isinstance(earlier, Thing | Figure) and not (
        isinstance(later, Thing) and later.verbal and "times" in word.tags
    )


def _fits(scene: Scene, word: Word, noun: Part) -> bool:
    """몇 명 counts people, and 몇 번 events."""
    if not isinstance(noun, Thing):
        return True
    is_person = scene.meanings.is_person(noun.entity)
    people = any(isinstance(each, Thing) and scene.meanings.is_person(each.entity) for each in scene.parts)
    others = any(isinstance(each, Thing) and not scene.meanings.is_person(each.entity) for each in scene.parts)
    return not ("heads" in word.tags and people and not is_person) and not (
        "times" in word.tags and others and is_person
    )


@rule("count_after|times")
def counted_from_afar(scene: Scene, word: Word) -> Made:
    """주문이 직원별로 몇 건씩인지; "orders last week: how many?"."""
    earlier = [each for each in scene.parts if each.start < word.start and isinstance(each, Thing | Figure)]
    verbal = [each for each in scene.parts if isinstance(each, Thing) and each.verbal]
    nouns = [each for each in reversed(earlier) if _fits(scene, word, each) and not _is_verbal(each)]
    candidates = (
        [*verbal, *nouns]
        if "times" in word.tags and ((verbal and not scene.korean) or not nouns or _is_person(scene, nouns[0]))
        else [*nouns, *verbal]
    )
    if not candidates or (
        not scene.korean
        and "stop" not in scene.before(word)
        and "times" not in word.tags
        and "dash" not in scene.before(word)
        and "comma" not in scene.before(word)
    ):
        return None
    noun = candidates[0]
    if isinstance(noun, Figure):
        return None if _is_money(scene, noun.measure) else []
    if "heads" in word.tags and noun.verbal:
        return None
    scene.parts[scene.parts.index(noun)] = Figure(count_of(noun), start=noun.start, end=noun.end)
    return []


def _is_verbal(part: Part) -> bool:
    return isinstance(part, Thing) and part.verbal


def _is_person(scene: Scene, part: Part) -> bool:
    return isinstance(part, Thing) and scene.meanings.is_person(part.entity)


@rule("thing")
def total_of_rows(scene: Scene, thing: Thing) -> Made:
    """ "Total orders"."""
    later = scene.neighbour(thing, 1)
    if (
        "total" not in scene.before(thing)
        or thing.verbal
        or (later and close(scene, thing, later, "owning") and not isinstance(later, Group))
    ):
        return None
    has_figure = any(isinstance(each, Figure) for each in scene.parts)
    if has_figure and "and" not in scene.before(thing) | scene.after(thing):
        return None
    refuse_count_or_sum(scene, thing)
    return Figure(count_of(thing))


def refuse_count_or_sum(scene: Scene, thing: Thing) -> None:
    """ "Total payments" may be how many or how much."""
    stems = scene.ontology.derived(Vocabulary).verb(words[-1] for words in scene.meanings.labels(thing.entity))
    amounts = [each.term for each in stems if each.aspect == "amount"]
    if scene.meanings.says(thing.entity, "amount", last=True):
        amounts += [each for each in scene.meanings.metrics_on.get(thing.entity, ()) if scene.meanings.is_money(each)]
        amounts += [each for each in scene.meanings.attributes(thing.entity, "number") if scene.meanings.is_money(each)]
    if amounts:
        raise Ambiguous(thing, map(Sense, [*amounts, thing.entity]))


@rule("amount|quantity figure|trait", mirrored="figure|trait amount|quantity")
def measure_said_twice(scene: Scene, word: Word, noun: Figure | Trait) -> Made:
    """매출 금액, "the value of sales": the word adds nothing, unless it asks for money of what is not money."""
    if (
        apart(scene, word, noun)
        or not _is_number(scene, noun)
        or ("count_after" in word.tags and "of" in scene.after(word))
    ):
        return None
    if (
        "dollars" in word.tags
        and isinstance(noun, Figure)
        and unit_of(noun.measure, scene.bindings) not in (None, "USD")
    ):
        return None
    term = noun.field.term if isinstance(noun, Trait) else getattr(noun.measure, "metric", None)
    if isinstance(noun, Figure) and isinstance(noun.measure, Aggregate):
        term = noun.measure.field.term
    is_money = (
        term in scene.bindings.kinds
        and scene.bindings.kinds[term] in ("metric", "attribute")
        and scene.meanings.is_money(term)
    )
    is_count = term is None or (
        term in scene.bindings.metrics
        and (
            scene.meanings.counted_by(term)
            or scene.meanings.says(term, "quantity")
            or scene.meanings.says(term, "count", last=True)
        )
    )
    if "money" in word.tags and is_count and not is_money:
        return None
    return noun if "amount" in word.tags or not is_money else None


@rule("function figure", mirrored="figure function")
def function_of_figure(scene: Scene, word: Word, figure: Figure) -> Made:
    """매출 합계 is the metric itself; "average sales" waits to be told per what."""
    function = word.tags["function"]
    if apart(scene, word, figure) or " " in function or figure.over:
        return None
    return figure if function == "sum" else replace(figure, over=cast("Function", function))


@rule("function thing")
def function_of_rows(scene: Scene, word: Word, thing: Thing) -> Made:
    """ "Average orders per day"."""
    later = scene.neighbour(thing, 1)
    per = any(isinstance(each, Group) and each.per for each in scene.parts)
    if word.tags["function"] != "avg" or not per or not close(scene, word, thing) or _is_number(scene, later):
        return None
    return Figure(count_of(thing), "avg")


@rule("function")
def function_from_afar(scene: Scene, word: Word) -> Made:
    """매출이 평균 얼마, "on average": it is said of the one number in the question."""
    numbers = [each for each in scene.parts if _is_number(scene, each)]
    if (
        len(numbers) != 1
        or " " in word.tags["function"]
        or ("and" in scene.before(word) - {"comma"} and "comma" not in scene.before(word))
    ):
        return None
    if (
        not scene.korean
        and not isinstance(scene.neighbour(word, 1), Group | None)
        and not scene.typed(word).lower().startswith("on ")
    ):
        return None
    noun, function = numbers[0], cast("Function", word.tags["function"])
    if isinstance(noun, Trait):
        made = Figure(Aggregate(function, noun.field), start=noun.start, end=noun.end)
    else:
        assert isinstance(noun, Figure)
        made = noun if function == "sum" else replace(noun, over=function)
    scene.parts[scene.parts.index(noun)] = made
    return []


@rule("figure arithmetic figure")
def calculated(scene: Scene, left: Figure, word: Word, right: Figure) -> Made:
    operator = word.tags["arithmetic"]
    return Figure(Arithmetic("+" if operator == "+" else "-" if operator == "-" else "/", left.measure, right.measure))


@rule("ratio figure|thing figure|thing")
def ratio_of(scene: Scene, word: Word, left: Figure | Thing, right: Figure | Thing) -> Made:
    """ "The ratio of returns to sales"."""
    if "to" not in gap(scene, left, right) or scene.korean:
        return None
    sides = [each.measure if isinstance(each, Figure) else count_of(each) for each in (left, right)]
    if sides[0] == sides[1]:
        raise Unreadable("a ratio of two parts of the same rows")
    return Figure(Arithmetic("/", *sides))


@rule("figure against_after figure ratio|share")
def ratio_against(scene: Scene, whole: Figure, _: Word, part: Figure, __: Word) -> Made:
    """매출 대비 할인액 비율."""
    return Figure(Arithmetic("/", part.measure, whole.measure)) if part.measure != whole.measure else None


@rule("figure against figure")
def side_by_side(scene: Scene, left: Figure, word: Word, right: Figure) -> Made:
    """ "Sales vs returns"."""
    scene.link(left, right)
    return [left, right]


@rule("figure range|number", mirrored="range figure")
def bounded(scene: Scene, figure: Figure, number: Range | Number) -> Made:
    """ "Net sales over $10,000"."""
    range_ = as_range(number)
    if apart(scene, figure, number) or range_.any_of or figure.over:
        return None
    if isinstance(number, Number) and not (number.value == 0 or scene.marks(number) & {"being", "copula"}):
        return None
    counts_rows = (
        number.start < figure.start and range_.unit in COUNTERS and close(scene, number, figure) and not scene.korean
    )
    if (
        _is_money(scene, figure.measure)
        and (
            range_.unit in COUNTERS[1:]
            or (counts_rows and all(abs(v) < 100 for _, v in range_.tests if not isinstance(v, str)))
        )
        and range_.tests[0][1] not in (0, "average")
    ):
        return None
    if isinstance(figure.measure, Count) and range_.unit not in COUNTERS:
        return None
    tests = in_unit(range_, unit_of(figure.measure, scene.bindings))
    return tests and Bound(figure.measure, tests)


@rule("figure thing range")
def above_its_kind(scene: Scene, figure: Figure, thing: Thing, range_: Range) -> Made:
    """매출이 직원 평균을 웃돈 직원."""
    again = sum(isinstance(each, Thing) and each.entity == thing.entity for each in scene.parts) > 1
    return Bound(figure.measure, range_.tests) if again and range_.tests[0][1] == "average" else None


@rule("bound figure")
def bound_named_again(scene: Scene, bound: Bound, figure: Figure) -> Made:
    """ "Sales above the average sales"."""
    return bound if bound.measure == figure.measure and close(scene, bound, figure) else None


def may_count(scene: Scene, operator: Part, thing: Thing) -> bool:
    """Between two things, a number counts the child: 고객 5건 이상 주문."""
    other = scene.neighbour(operator, 1 if thing.start < operator.start else -1)
    if not scene.korean and not thing.verbal:
        return operator.start < thing.start
    if not isinstance(other, Thing) or other.entity == thing.entity:
        return True
    is_times = getattr(operator, "unit", None) == "times" or isinstance(operator, Rank)
    if scene.korean and thing.verbal:
        return is_times or "object" not in scene.after(other) or other.start > thing.start
    if not scene.korean:
        return other.start < operator.start or not close(scene, operator, other)
    if other.verbal and isinstance(operator, Rank | Range) and not scene.marks(thing) & {"object"} and scene.korean:
        return False
    if scene.leads(other.entity, thing.entity):
        return False
    return scene.leads(thing.entity, other.entity) or (thing.start < operator.start) == scene.korean


@rule("range|number thing", mirrored="thing range|number")
def bounded_rows(scene: Scene, number: Range | Number, thing: Thing) -> Made:
    """ "More than 20 tickets", 주문을 15번 이상."""
    range_ = as_range(number)
    if range_.unit not in (*COUNTERS, "decade") or range_.any_of or apart(scene, number, thing):
        return None
    if isinstance(number, Number):
        marks = scene.marks(number)
        ranked = any(isinstance(each, Rank) for each in scene.parts)
        if ranked or not (number.unit == "times" or marks & {"have", "link", "being", "does"}):
            return None
    earlier = scene.neighbour(number, -1)
    is_average = range_.tests[0][1] == "average"
    if (
        (scene.korean or is_average)
        and number.start < thing.start
        and isinstance(earlier, Figure)
        and not apart(scene, earlier, number)
    ):
        return None
    if not scene.korean and number.start < thing.start and gap(scene, number, thing) & {"by", "place", "from", "to"}:
        return None
    if "among" in gap(scene, number, thing) or not may_count(scene, number, thing):
        return None
    if not scene.korean and thing.start < number.start and not (thing.verbal and range_.unit == "times"):
        return None
    return Bound(count_of(thing), range_.tests)


@rule("count_after|count")
def bare_count(scene: Scene, word: Word) -> Made:
    """ "And the count", "by frequency", 채널별 건수: of what is already counted, or else of the finest thing named."""
    inner = [each.by for each in scene.parts if isinstance(each, Rank | Sort)]
    measures = [each.measure for each in (*scene.parts, *inner) if isinstance(each, Figure | Bound)]
    if any(
        isinstance(each, Count) or (isinstance(each, MetricOf) and scene.meanings.counted_by(each.metric))
        for each in measures
    ):
        if not (
            "count" in word.tags
            and scene.neighbour(word, -1) is None
            and not any(isinstance(each, Figure) for each in scene.parts)
        ):
            return []
    later = scene.neighbour(word, 1)
    if (isinstance(later, Thing | Trait | Figure) and not apart(scene, word, later)) or (
        "heads" in word.tags and measures
    ):
        return None
    things = [each.entity for each in scene.parts if isinstance(each, Thing)]
    fields = [
        each.field for each in scene.parts if isinstance(each, Trait | Group) and scene.type_of(each.field) != "rows"
    ]
    named = things or [*filter(None, map(scene.home, fields))]
    named = named or [
        *filter(
            None,
            (
                scene.home(each.condition)
                for each in scene.aside
                if isinstance(each, Filter) and (not scene.names_rows(each.condition) or _has_no_quantity(scene, each))
            ),
        )
    ]
    named += [home for each in measures for home in scene.meanings.homes(each)] if not named else []
    finest = [each for each in dict.fromkeys(named) if all(scene.leads(each, other) for other in named)]
    if len(finest) != 1 or ("heads" in word.tags and not scene.meanings.is_person(finest[0])):
        return None
    return Figure(Count(finest[0]))


@rule("count|trait sorts", "sorts trait|count_after")
def kinds_of(scene: Scene, one: Part, other: Part) -> Made:
    """ "How many kinds of products", 채널 종류: each row, or each value, is a kind."""
    return (
        (other if "sorts" in one.kinds else one) if close(scene, one, other, "distinct", "subject", "topic") else None
    )


@rule("figure compare figure", "figure figure compare_after")
def total_against_total(scene: Scene, left: Figure, *rest: Figure | Word) -> Made:
    """ "Returns above sales", 반품이 매출보다 큰."""
    word, right = rest if isinstance(rest[0], Word) else reversed(rest)
    assert isinstance(word, Word)
    assert isinstance(right, Figure)
    if left.over or right.over or unit_of(left.measure, scene.bindings) != unit_of(right.measure, scene.bindings):
        return None
    operator = cast("Operator", word.tags["compare" if word.start < right.start else "compare_after"])
    return None if apart(scene, left, right) else Bound(left.measure, ((operator, right.measure),))


def _has_no_quantity(scene: Scene, row: Filter) -> bool:
    """A제품은 몇 개 can only count rows where nothing of a product is kept in stock or sold."""
    entity = str(scene.home(row.condition))
    return not scene.bindings.children[entity] and not any(
        map(scene.meanings.usual_function, scene.meanings.attributes(entity, "number"))
    )


@rule("figure share figure", "figure figure share")
def share_of_another(scene: Scene, first: Figure, *rest: Figure | Word) -> Made:
    """ "Freight as a percentage of sales"; 매출에서 운임이 차지하는 비중."""
    last = next(each for each in rest if isinstance(each, Figure))
    said = (
        scene.after(first) & {"from", "among"}
        if scene.korean
        else "of" in scene.before(last) and "copula" in scene.after(first)
    )
    if (
        not said
        or first.measure == last.measure
        or first.over
        or last.over
        or isinstance(rest[0], Word) == scene.korean
    ):
        return None
    part, whole = (last, first) if scene.korean else (first, last)
    return Figure(Arithmetic("/", part.measure, whole.measure))


@rule("gap figure figure", "figure figure gap")
def difference_of(scene: Scene, *parts: Figure | Word) -> Made:
    """ "The difference between gross and net sales", 총매출과 순매출의 차이."""
    first, last = (each for each in parts if isinstance(each, Figure))
    if (
        "and" not in gap(scene, first, last)
        or first.measure == last.measure
        or any(isinstance(each, Base) for each in scene.aside)
    ):
        return None
    return Figure(Arithmetic("-", first.measure, last.measure))


@rule("trait")
def summed_beside_a_metric(scene: Scene, trait: Trait) -> Made:
    """In "freight as a percentage of sales" and "sales minus freight", freight is a total too."""
    beside = [each for step in (-1, 1) if (each := scene.neighbour(trait, step))]
    calculates = any(
        isinstance(each, Word) and {"arithmetic", "share", "gap", "against_after"} & {*each.tags} for each in beside
    )
    if (
        not calculates
        or scene.type_of(trait.field) != "number"
        or not any(isinstance(each, Figure) for each in scene.parts)
    ):
        return None
    return Figure(Aggregate("sum", trait.field)) if scene.meanings.usual_function(trait.field.term) == "sum" else None
