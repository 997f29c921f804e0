"""Number attributes held against numbers."""

from collections.abc import Iterable

from datanexus.language.periods import YEARS
from datanexus.ontology.plan import Aggregate, Compare, Field, Plan
from datanexus.reader.doubts import Absent, Unreadable
from datanexus.reader.parts import Bound, Figure, Filter, Number, Range, Thing, Trait, noun_of
from datanexus.reader.rules import Made, rule
from datanexus.reader.rules.ranges import LENGTHS_OF_TIME, as_range, in_unit, is_currency, tested
from datanexus.reader.scene import Scene

_DIMENSION_OF_UNIT = {"age": "age", "point": "score", "day": "length", "hour": "length", "minute": "length"}
_AGES = range(10, 101)


def _in_range(scene: Scene, trait: Trait, number: Number | Range) -> Made:
    """With "in total", it is the sum that is held against the number."""
    range_, term, kind = as_range(number), trait.field.term, scene.type_of(trait.field)
    if scene.apart(trait, number):
        return None
    is_code = kind == "text" and range_.unit in (None, "number") and all(op == "=" for op, _ in range_.tests)
    if is_code and trait.start < number.start and scene.close(trait, number, "copula", "subject", "of"):
        raise Absent(number, term)
    dimension = range_.dimension if range_.dimension in ("age", "weight", "height") else None
    if kind != "number" or (dimension and not scene.meanings.says(term, "dimension", dimension)):
        return None
    if not (tests := in_unit(range_, scene.meanings.unit(term))):
        return None
    if range_.unit in LENGTHS_OF_TIME and not scene.meanings.unit(term) and not scene.meanings.is_in(term, range_.unit):
        raise Unreadable("a length of time, against a number in no known unit")
    scale = scene.meanings.scale(term)
    tests = tuple((op, v if isinstance(v, str) or abs(v) < scale else v / scale if scale > 1 else v) for op, v in tests)
    if "total" in scene.before(number) | scene.after(number) and scene.meanings.usual_function(term) == "sum":
        return Bound(Aggregate("sum", trait.field), tests)
    return Filter(tested(trait.field, tests, any_of=range_.any_of), trait.owner)


@rule("number|range trait")
def range_before_trait(scene: Scene, number: Number | Range, trait: Trait) -> Made:
    """ "More than 4 floors", "with 4 floors", "5-star hotels"; but "the 5 prices" are five rows."""
    later = scene.neighbour(trait, 1)
    describes = isinstance(later, Thing) and scene.close(trait, later) and later.entity == scene.home(trait.field)
    if isinstance(number, Number):
        applies = describes or (not scene.korean and bool(scene.before(number) & {"have", "place"}))
    else:
        applies = not scene.korean or scene.text.joined(number.end) or not scene.text.gap(number.end)
    return _in_range(scene, trait, number) if applies and scene.close(number, trait) else None


@rule("trait range|number", mirrored="range trait")
def trait_in_range(scene: Scene, trait: Trait, number: Number | Range) -> Made:
    """ "A salary above 50 million", 나이 30 이상; but in "grades with over 4 customers" the number counts."""
    noun = noun_of(scene.neighbour(number, 1))
    counts = isinstance(noun, Thing) and trait.start < number.start and scene.close(number, noun, "distinct")
    if not scene.korean and (counts or "by" in scene.before(trait)):
        return None
    if isinstance(number, Number) and number.unit in ("things", "people") and "being" not in scene.marks(number):
        return None
    return _in_range(scene, trait, number)


@rule("trait thing range")
def trait_above_its_kind(scene: Scene, trait: Trait, thing: Thing, range_: Range) -> Made:
    """연봉이 전체 직원 평균보다 높은."""
    own = range_.is_average and scene.home(trait.field) == thing.entity
    return _in_range(scene, trait, range_) if own and scene.korean else None


@rule("filter trait")
def average_named_again(scene: Scene, value: Filter, trait: Trait) -> Made:
    """ "An age above the average age"."""
    condition = value.condition
    same = isinstance(condition, Compare) and isinstance(condition.value, Plan) and condition.field == trait.field
    return value if same and scene.close(value, trait) else None


def _numbers_of(scene: Scene, entities: Iterable[str]) -> list[str]:
    return [name for entity in dict.fromkeys(entities) for name in scene.meanings.attributes(entity, "number")]


def of_dimension(scene: Scene, dimension: str, entities: Iterable[str]) -> str | None:
    """The one number attribute of these entities that is an age, a price or a length. A limit on one is none."""
    found = [each for each in _numbers_of(scene, entities) if scene.meanings.says(each, "dimension", dimension)]
    found = [each for each in found if not scene.meanings.says(each, "limit")]
    if len(found) > 1:
        raise Unreadable(f"several kinds of {dimension}")
    return next(iter(found), None)


@rule("range|number")
def range_of_its_own(scene: Scene, number: Range | Number) -> Made:
    """30세 미만, "older than 30", "products over $50", "over 200 km": the words say what is compared."""
    earlier = scene.neighbour(number, -1)
    if isinstance(earlier, Trait) and scene.is_number(earlier) and scene.close(earlier, number, "copula", "subject"):
        return None  # It is that attribute's, or nothing's.
    nouns = (noun_of(scene.neighbour(number, step)) for step in (-1, 1))
    beside = [e.entity for e in nouns if isinstance(e, Thing) and scene.close(e, number, "being", "copula", "how_much")]
    if is_currency(number.unit) and not as_range(number).dimension:
        name = _priced(scene, beside) if isinstance(number, Range) else None
    else:
        name = _in_its_unit(scene, number, beside) or _of_its_dimension(scene, as_range(number), number, beside)
    return _in_range(scene, Trait(Field(name)).at(number), number) if name else None


def _priced(scene: Scene, entities: list[str]) -> str | None:
    """Goods have a price, and a loan its amount; an order's fee is not what the order is worth."""
    goods = [each for each in entities if not scene.bindings.entities[each].time or scene.meanings.is_person(each)]
    own = [each for each in _numbers_of(scene, entities) if scene.meanings.is_own_amount(each)]
    return of_dimension(scene, "price", goods) or (own[0] if len(own) == 1 else None)


def _in_its_unit(scene: Scene, number: Range | Number, beside: list[str]) -> str | None:
    if number.unit in (None, "%") or isinstance(scene.neighbour(number, -1), Figure):
        return None
    if isinstance(number, Number) and number.value in YEARS:  # 2024년 is a date, though experience is held in 년.
        return None
    attributes = scene.bindings.attributes
    found = [each for each in _numbers_of(scene, beside or scene.entities) if attributes[each].unit == number.unit]
    return found[0] if len(found) == 1 else None


def _of_its_dimension(scene: Scene, range_: Range, number: Range | Number, beside: list[str]) -> str | None:
    dimension, earlier = range_.dimension or _DIMENSION_OF_UNIT.get(range_.unit or ""), scene.neighbour(number, -1)
    term = scene.meanings.named_by(earlier.measure) if isinstance(earlier, Figure) else ""
    if dimension and term and scene.meanings.says(term, "dimension", dimension):
        return None  # "An average wait longer than" bounds that average.
    if not dimension and isinstance(number, Range) and _is_age(scene, number):
        dimension = "age"
    tiers = [beside, scene.entities, scene.near] if dimension == "age" or range_.dimension else [beside]
    if range_.dimension == "age" and beside and not scene.korean:
        tiers = [beside]  # A policy that is "older" is so itself, whatever the age of its holder.
    return next(filter(None, (of_dimension(scene, dimension, each) for each in tiers)), None) if dimension else None


def _is_age(scene: Scene, range_: Range) -> bool:
    """ "Women over 50", but not "customers over 50 orders"."""
    earlier, later = scene.neighbour(range_, -1), noun_of(scene.neighbour(range_, 1))
    if (
        scene.korean
        or range_.unit
        or not isinstance(earlier, Thing | Filter)
        or not scene.close(earlier, range_, "copula")
    ):
        return False
    home = earlier.entity if isinstance(earlier, Thing) else scene.home(earlier.condition)
    counts = isinstance(later, Thing | Trait | Figure) and scene.close(range_, later)
    return bool(home and scene.meanings.is_person(home)) and not counts and all(v in _AGES for _, v in range_.tests)
