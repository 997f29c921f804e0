"""Numbers, and what must be true of them."""

from dataclasses import replace
from typing import cast

from datanexus.language.lexicon import keys, phrases
from datanexus.language.text import key
from datanexus.ontology.plan import Aggregate, AnyOf, Compare, Condition, Field, OneOf, Operator, Plan
from datanexus.reader.doubts import Unreadable
from datanexus.reader.parts import Number, Range, Test, Thing, Trait, When, Word, all_of
from datanexus.reader.rules import Made, rule
from datanexus.reader.scene import Scene

COUNTERS = (None, "things", "people", "times")
_SECONDS = {"second": 1, "minute": 60, "hour": 3600, "day": 86400, "week": 604_800}
LENGTHS_OF_TIME = (*_SECONDS, "month", "year")
_RECENT_YEARS = 10
_CURRENCIES = {"USD", "KRW", "EUR", "GBP", "JPY"}
_OPPOSITE: dict[str, Operator] = {">": "<=", ">=": "<", "<": ">=", "<=": ">", "=": "<>"}


@rule("number number")
def between(scene: Scene, low: Number, high: Number) -> Made:
    """ "Between 10 and 20", "10~20", 10에서 20 사이."""
    joint = scene.between(low, high)
    enclosed = "and" in joint and "between" in scene.before(low) | scene.after(high)
    if not enclosed and joint.isdisjoint({"through", "dash"}):
        return None
    # In "3~5만 원" the first number may or may not share the second's scale.
    if low.value >= high.value or (0 < low.value * 1000 <= high.value and not low.unit):
        raise Unreadable("a range whose ends do not fit")
    if high.unit == "decade":
        return Range(((">=", low.value), ("<", high.value + 10)), dimension="age")
    return Range(((">=", low.value), ("<=", high.value)), high.unit or low.unit)


@rule("number compare_after", "number")
def decade(scene: Scene, number: Number, word: Word | None = None) -> Made:
    """30대, "in their 30s"."""
    if number.unit != "decade" or number.value not in range(10, 100, 10):
        return None
    tests: dict[str, Test] = {">=": (">=", number.value), "<=": ("<", number.value + 10), "<": ("<", number.value)}
    if word and word.tags["compare_after"] not in tests:
        return None
    return Range((tests[word.tags["compare_after"]],) if word else (tests[">="], tests["<="]), dimension="age")


@rule("number|range number")
def listed_numbers(scene: Scene, first: Number | Range, last: Number) -> Made:
    """ "8 or 9"."""
    tests = first.tests if isinstance(first, Range) else (("=", first.value),)
    if scene.between(first, last).isdisjoint({"and", "or"}) or any(operator != "=" for operator, _ in tests):
        return None
    if "comma" in scene.between(first, last) and first.unit != last.unit and first.unit:
        return None
    return Range((*tests, ("=", last.value)), last.unit, any_of=True)


def operator_of(word: Word, *, leading: bool) -> Operator:
    """`leading` if it stands before what is compared with."""
    tags = ("order", "compare", "sign") if leading else ("order_after", "compare_after")
    return cast("Operator", next(word.tags[each] for each in tags if each in word.tags))


def tested(field: Field, tests: tuple[Test, ...], *, any_of: bool = False) -> Condition:
    mean = Plan(measures=(Aggregate("avg", Field(field.term)),))
    each = [Compare(field, operator, mean if value == "average" else value) for operator, value in tests]
    if any_of and all(operator == "=" for operator, _ in tests):
        return OneOf(field, tuple(value for _, value in tests))
    return AnyOf(tuple(each)) if any_of else all_of(each)


@rule("number compare_after")
def compared_after(scene: Scene, number: Number, word: Word) -> Made:
    """30 이상, "30 or more"."""
    if scene.apart(number, word):
        return None
    return Range(((operator_of(word, leading=False), number.value),), number.unit, word.tags.get("dimension"))


@rule("number thing|trait compare_after")
def compared_around(scene: Scene, number: Number, noun: Thing | Trait, word: Word) -> Made:
    """ "3 orders or more"."""
    if (scene.korean and isinstance(noun, Thing)) or not scene.close(number, noun):
        return None
    tests = ((operator_of(word, leading=False), number.value),)
    return [Range(tests, number.unit, start=number.start, end=number.end), replace(noun, end=word.end)]


@rule("compare number|range")
def compared(scene: Scene, word: Word, number: Number | Range) -> Made:
    """ "More than 30"; 최소 3건 이상 says it twice."""
    operator = operator_of(word, leading=True)
    if isinstance(number, Range):
        return number if [each for each, _ in number.tests] == [operator] else None
    is_recent = scene.typed(number).isdigit() and abs(number.value - scene.today.year) <= _RECENT_YEARS
    if is_recent and (scene.is_word(word, "light", "over") or scene.is_word(word, "light", "among")):
        raise Unreadable("sales over 2025 are those of a year")
    return Range(((operator, number.value),), number.unit, word.tags.get("dimension"))


@rule("compare trait number")
def compared_across(scene: Scene, word: Word, trait: Trait, number: Number) -> Made:
    """ "Above age 20"."""
    tests = ((operator_of(word, leading=True), number.value),)
    return [replace(trait, start=word.start), Range(tests, number.unit, start=number.start, end=number.end)]


@rule("compare function", mirrored="function compare_after")
def compared_with_average(scene: Scene, word: Word, function: Word) -> Made:
    if function.tags["function"] != "avg" or scene.apart(word, function):
        return None
    return Range(
        ((operator_of(word, leading=word.start < function.start), "average"),), dimension=word.tags.get("dimension")
    )


@rule("not range")
def not_in_range(scene: Scene, word: Word, range_: Range) -> Made:
    """ "Not over 30"."""
    if scene.korean or len(range_.tests) > 1 or scene.between(word, range_) or scene.typed(word).lower() != "not":
        return None
    ((operator, value),) = range_.tests
    return replace(range_, tests=((_OPPOSITE[operator], value),))


@rule("range range", "range but range")
def both_ends(scene: Scene, first: Range, *rest: Word | Range) -> Made:
    """1개 이상 10개 이하, "over 5 but under 9"."""
    last = cast("Range", rest[-1])
    sides = {operator[0] for operator, _ in first.tests + last.tests}
    units = {first.unit, last.unit} - {None}
    if (
        len(first.tests + last.tests) != 2
        or sides != {"<", ">"}
        or len(units) > 1
        or len({first.dimension, last.dimension} - {None}) > 1
    ):
        return None
    either = "or" in scene.between(first, last)
    low, high = (value for _, value in sorted(first.tests + last.tests, key=lambda test: test[0], reverse=True))
    if not either and (isinstance(low, str) or isinstance(high, str) or low > high):
        raise Unreadable("a range with nothing in it")
    return Range(first.tests + last.tests, next(iter(units), None), first.dimension or last.dimension, either)


def as_range(part: Number | Range) -> Range:
    return part if isinstance(part, Range) else Range((("=", part.value),), part.unit, start=part.start, end=part.end)


def year_tests(when: When) -> tuple[Test, ...] | None:
    """A period of whole years, as what a column of year numbers must hold."""
    (period, *others) = (each.period for each in when.periods)
    start, end = period.start, None if period.to_date else period.end
    if others or any(day and (day.month, day.day) != (1, 1) for day in (start, end)):
        return None
    if start and end and end.year == start.year + 1:
        return (("=", start.year),)
    tests: list[Test] = [(">=", start.year)] if start else []
    return (*tests, ("<", end.year)) if end else tuple(tests)


def in_unit(range_: Range, unit: str | None) -> tuple[Test, ...] | None:
    """Its tests in the unit that a term is held in, or None if the two measure different things."""
    given, held = range_.unit, known_unit(unit)
    numbers = [value for _, value in range_.tests if not isinstance(value, str)]
    scale = 1.0
    if held == "%":
        if given not in (None, "%"):
            return None
        scale = 0.01 if given or any(abs(number) > 1 for number in numbers) else 1
    elif given in _SECONDS and held in _SECONDS:
        scale = _SECONDS[given] / _SECONDS[held]
    elif (
        given == "%"
        or (given and held and given != held and (given in _CURRENCIES or held in _CURRENCIES))
        or given in ("ordinal", "place", "decade")
        or (given and given != unit and key(given) in keys("numbers", "scale"))
        or (given in LENGTHS_OF_TIME and held not in (None, given) and (given, held) != ("year", "age"))
    ):
        return None
    if scale == 1:
        return range_.tests
    return tuple((op, value if isinstance(value, str) else round(value * scale, 12)) for op, value in range_.tests)


def is_currency(unit: str | None) -> bool:
    return unit in _CURRENCIES


def known_unit(unit: str | None) -> str | None:
    """A declared unit under the name that numbers give it, if they have one: 개월 is "month"."""
    return phrases("numbers").by_key.get(key(unit or ""), {}).get("unit", unit)


@rule("several")
def more_than_one(scene: Scene, word: Word) -> Made:
    return Range(((">", 1),), "times")


@rule("often")
def once_or_twice(scene: Scene, word: Word) -> Made:
    return Number(int(word.tags["often"]), "times")


@rule("sign")
def signed(scene: Scene, word: Word) -> Made:
    """ "A negative margin"."""
    return Range(((operator_of(word, leading=True), 0),))
