"""Conditions on totals."""

from datanexus.compiler.outputs import unit_of
from datanexus.ontology.plan import Count
from datanexus.reader.parts import Bound, Figure, Number, Part, Range, Rank, Thing, Word
from datanexus.reader.rules import Made, rule
from datanexus.reader.rules.counts import count_of
from datanexus.reader.rules.ranges import COUNTERS, as_range, in_unit, operator_of
from datanexus.reader.scene import Scene

_LEAST_MONEY = 100
"""A smaller bare number just before a sum of money counts rows: "at most one return"."""


@rule("figure range|number", mirrored="range figure")
def bounded(scene: Scene, figure: Figure, number: Range | Number) -> Made:
    """ "Net sales over $10,000"."""
    range_, measure = as_range(number), figure.measure
    is_said = isinstance(number, Range) or number.value == 0 or scene.marks(number) & {"being", "copula"}
    later = scene.neighbour(number, 1)
    if (
        isinstance(later, Figure)
        and later is not figure
        and "have" in scene.before(number)
        and scene.close(number, later)
    ):
        return None  # "By rate with at least 500 units"
    if not is_said or scene.apart(figure, number) or range_.any_of or figure.over:
        return None
    if (
        _counts_rows(scene, figure, range_)
        if scene.meanings.is_money_or_rate(measure)
        else (isinstance(measure, Count) and range_.unit not in COUNTERS)
    ):
        return None
    tests = in_unit(range_, unit_of(measure, scene.bindings))
    return Bound(measure, tests) if tests else None


def _counts_rows(scene: Scene, figure: Figure, range_: Range) -> bool:
    numbers = [value for _, value in range_.tests if value and not isinstance(value, str)]
    leads = not scene.korean and range_.start < figure.start and scene.close(range_, figure)
    is_small = leads and range_.unit is None and all(abs(each) < _LEAST_MONEY for each in numbers)
    return bool(numbers) and (is_small or range_.unit in COUNTERS[1:])


@rule("figure thing range")
def above_its_kind(scene: Scene, figure: Figure, thing: Thing, range_: Range) -> Made:
    """매출이 매장 평균보다 높은 매장."""
    again = sum(each.entity == thing.entity for each in scene.all(Thing)) > 1
    return Bound(figure.measure, range_.tests) if again and range_.is_average else None


@rule("bound figure")
def bound_named_again(scene: Scene, bound: Bound, figure: Figure) -> Made:
    """ "Sales above the average sales"."""
    return bound if bound.measure == figure.measure and scene.close(bound, figure) else None


@rule("figure compare figure", "figure figure compare_after")
def total_against_total(scene: Scene, left: Figure, *rest: Figure | Word) -> Made:
    """ "Returns above discounts", 반품이 할인보다 큰."""
    word = next(each for each in rest if isinstance(each, Word))
    right = next(each for each in rest if isinstance(each, Figure))
    alike = unit_of(left.measure, scene.bindings) == unit_of(right.measure, scene.bindings)
    if not alike or left.measure == right.measure or left.over or right.over or scene.apart(left, right):
        return None
    return Bound(left.measure, ((operator_of(word, leading=word is rest[0]), right.measure),))


def may_count(scene: Scene, operator: Part, thing: Thing) -> bool:
    """English counts the noun after it. Of two things, Korean counts the object or child: 고객 5건 이상 주문."""
    other = scene.neighbour(operator, 1 if thing.start < operator.start else -1)
    if not scene.korean and not thing.verbal:
        return operator.start < thing.start
    if not isinstance(other, Thing) or other.entity == thing.entity:
        return True
    if not scene.korean:
        return other.start < operator.start or not scene.close(operator, other)
    if thing.verbal:
        counts_events = isinstance(operator, Rank) or getattr(operator, "unit", None) == "times"
        return counts_events or "object" not in scene.after(other) or other.start > thing.start
    if scene.leads(other.entity, thing.entity) or (other.verbal and "object" not in scene.after(thing)):
        return False
    return scene.leads(thing.entity, other.entity) or thing.start < operator.start


@rule("range|number thing", mirrored="thing range|number")
def bounded_rows(scene: Scene, number: Range | Number, thing: Thing) -> Made:
    """ "More than 20 orders", 주문을 15번 이상."""
    range_, gap = as_range(number), scene.between(number, thing)
    if range_.unit not in (*COUNTERS, "decade") or range_.any_of or "among" in gap or scene.apart(number, thing):
        return None
    is_said = number.unit == "times" or scene.marks(number) & {"have", "link", "being", "does"}
    if isinstance(number, Number) and (scene.all(Rank) or not is_said):
        return None
    if number.start < thing.start:
        earlier = scene.neighbour(number, -1)
        is_a_totals = isinstance(earlier, Figure) and not scene.apart(earlier, number)
        if is_a_totals if scene.korean or range_.is_average else gap & {"by", "place", "from", "to"}:
            return None
    elif not scene.korean and range_.unit != "times":
        return None
    return Bound(count_of(thing), range_.tests) if may_count(scene, number, thing) else None
