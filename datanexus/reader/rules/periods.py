"""Periods that are listed, left out or compared."""

from dataclasses import replace

from datanexus.language.calendar import whole
from datanexus.language.periods import Dated
from datanexus.ontology.plan import PERIOD, AnyOf, Condition, During, Field, Not, Period, Within
from datanexus.reader.doubts import Unreadable
from datanexus.reader.parts import Base, Filter, Trait, When, Word, all_of, noun_of
from datanexus.reader.rules import Made, in_order, rule
from datanexus.reader.rules.filters import joint_of
from datanexus.reader.rules.ranges import operator_of, tested, year_tests
from datanexus.reader.scene import Scene


def within(when: When) -> Condition:
    ranges = tuple(Within(each.period, when.field) for each in when.periods)
    named: list[Condition] = [During(when.named, when.field)] if when.named else []
    return all_of([*named, *(ranges if len(ranges) < 2 else [AnyOf(ranges)])])


@rule("when when")
def listed_periods(scene: Scene, first: When, last: When) -> Made:
    """ "2024 and 2025"; 작년 설 picks one occurrence of a named period."""
    if bool(first.named) != bool(last.named) and not scene.apart(first, last):
        return When(first.periods + last.periods, first.named or last.named)
    joint = joint_of(scene, first, last) or ("and" if scene.close(first, last) else None)
    if not joint or first.named or last.named:
        return None
    if joint != "or" and not all(
        each.period.start and each.period.end and not each.period.to_date for each in first.periods + last.periods
    ):
        return _overlap(first, last)
    return When(_in_one_year(scene, first, last), joint=first.joint if first.joint == "both" else joint)


def _in_one_year(scene: Scene, first: When, last: When) -> tuple[Dated, ...]:
    """In "March and April 2025" and 작년 3월과 4월, a year that is given once holds for both."""
    given = [each for each in (first, last) if each.periods[0].has_year]
    if len(given) != 1 or not (start := given[0].periods[0].period.start):
        return first.periods + last.periods
    return tuple(_moved(each, start.year) for each in first.periods + last.periods)


def _moved(dated: Dated, year: int) -> Dated:
    start = dated.period.start
    if dated.has_year or not (start and dated.grain) or (start.month, start.day) == (2, 29):
        return dated
    return Dated(whole(start.replace(year=year), dated.grain), dated.grain)


@rule("when against when")
def period_against_period(scene: Scene, first: When, word: Word, last: When) -> Made:
    if first.named or last.named or len(first.periods + last.periods) > 2:
        return None
    one, other = _in_one_year(scene, first, last)
    return [replace(first, periods=(one,)), word, replace(last, periods=(other,))]


@rule("against when|base", mirrored="when|base against_after")
def base_period(scene: Scene, word: Word, base: When | Word | Base) -> Made:
    """ "Versus 2025", 전년 대비."""
    if isinstance(base, Word):
        return Base(earlier=base.tags["base"])
    if isinstance(base, Base) or len(base.periods) != 1 or base.named:
        return None
    return Base(base.periods[0], base.earlier, side_by_side="versus" in word.tags)


@rule("base")
def base_alone(scene: Scene, word: Word | Base) -> Made:
    """ "Year over year". With no word for a change, "the year before" is a period that the question does not place."""
    grows = any("growth" in each.kinds for each in scene.parts)
    return Base(earlier=word.tags["base"]) if isinstance(word, Word) and (grows or "compared" in word.tags) else None


@rule("except when", mirrored="when except_after")
def excluded_period(scene: Scene, word: Word, when: When) -> Made:
    return None if scene.apart(word, when) else Filter(Not(within(when)))


@rule("trait when", mirrored="when trait")
def unit_of_the_period(scene: Scene, trait: Trait, when: When) -> Made:
    """ "In the years 2014 and 2015"."""
    earlier, later = scene.neighbour(trait, -1), scene.neighbour(trait, 1)
    grouped = any(isinstance(each, Word) and {"each", "each_after"} & each.tags.keys() for each in (earlier, later))
    same = trait.field.grain and all(each.grain == trait.field.grain for each in when.periods)
    return when if same and not grouped and "by" not in scene.before(trait) and scene.close(trait, when) else None


def _overlap(first: When, last: When) -> When:
    """ "After March and before June"."""
    periods = [each.period for each in first.periods + last.periods]
    start = max((each.start for each in periods if each.start), default=None)
    end = min((each.end for each in periods if each.end), default=None)
    if len(periods) > 2 or (start and end and start >= end):
        raise Unreadable("periods with no day in common")
    if any((each.start, each.end) == (start, end) for each in periods) or all(e.start and e.end for e in periods):
        raise Unreadable("two periods, rather than the two ends of one")
    return When((Dated(Period(start, end)),))


@rule("compare when|base", mirrored="when|base compare_after")
def than_before(scene: Scene, word: Word, base: When | Word) -> Made:
    """ "Lower than last year", 작년보다 높은; but "more than 2000" is a number."""
    operator, phrase = operator_of(word, leading=word.start < base.start), scene.typed(word).lower()
    if operator not in ("<", ">") or not ("than" in phrase or "보다" in phrase) or scene.typed(base).isdigit():
        return None
    made = base_period.join(scene, word, base)
    tags = {"growth": "difference", "rising": ""} if operator == ">" else {"growth": "fall"}
    return in_order(Word(tags).at(word), made.at(base)) if isinstance(made, Base) else None


def in_years(field: Field, when: When) -> Condition:
    """The period as a condition on a column of year numbers."""
    each = [year_tests(replace(when, periods=(dated,))) for dated in when.periods]
    if not each or None in each:
        raise Unreadable("a period finer than the years that are stored")
    conditions = tuple(tested(field, tests) for tests in each if tests)
    return conditions[0] if len(conditions) == 1 else AnyOf(conditions)


@rule("trait when", mirrored="when trait")
def trait_in_period(scene: Scene, trait: Trait, when: When) -> Made:
    """ "A hire date in March", 가입일이 작년인, 오늘 개점 매장; but "the hire dates of 2024" asks for them."""
    if trait.field.grain or when.field.term != PERIOD or not scene.is_time(trait.field) or scene.apart(trait, when):
        return None
    noun = noun_of(scene.neighbour(trait, 1))
    qualifies = noun is not None and "each_after" not in noun.kinds and scene.close(trait, noun, "link", "does")
    if trait.start > when.start and not (
        scene.close(trait, when, "place") and (qualifies or "by" in scene.marks(trait))
    ):
        return None
    if scene.beside(trait, -1, "each") or (trait is scene.parts[0] and "of" in scene.between(trait, when)):
        return None
    if scene.type_of(trait.field) == "date":
        return [*filter(None, [trait.owner]), replace(when, field=trait.field).at(trait, when)]
    choices = tuple(in_years(trait.field, replace(when, periods=(each,))) for each in when.periods if when.joint)
    return Filter(in_years(trait.field, when), trait.owner, choices, when.joint)
