import calendar
from datetime import date, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from datanexus.language.hangul import jamo
from datanexus.language.numbers import find_numbers
from datanexus.language.periods import find_periods
from datanexus.language.roots import conjugated, root, roots
from datanexus.language.text import key, plural

TODAY = date(2026, 6, 17)
days = st.dates(date(1990, 1, 1), date(2049, 12, 31))


def bounds(text, today=TODAY, fiscal_year_start=1):
    (found,) = find_periods(text, today, fiscal_year_start)
    assert text[found.start : found.end] == text
    return found.period.start, found.period.end and found.period.end - timedelta(1)


def number(text):
    (found,) = find_numbers(text)
    return found.value


@given(st.integers(0, 10**13))
def test_digits_are_read_back(value):
    assert number(str(value)) == number(f"{value:,}") == number(f"${value:,}") == value


@given(st.integers(1, 9999), st.integers(0, 9999), st.integers(0, 9999))
def test_korean_places_are_read_back(eok, man, rest):
    spelt = f"{eok}억" + f" {man}만" * bool(man) + f" {rest}" * bool(rest) + "원"
    assert number(spelt) == eok * 10**8 + man * 10**4 + rest


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("10k", 10_000),
        ("1.5 million", 1_500_000),
        ("twenty-five", 25),
        ("5천만", 50_000_000),
        ("열다섯 명", 15),
        ("세 번째", 3),
        ("-3", -3),
    ],
)
def test_number_words(text, value):
    assert number(text) == value


@given(days)
def test_a_day_is_read_back_in_each_spelling(day):
    month = calendar.month_name[day.month]
    spellings = [
        str(day),
        f"{day:%Y.%m.%d}",
        f"{day:%Y%m%d}",
        f"{day.year}년 {day.month}월 {day.day}일",
        f"{month} {day.day}, {day.year}",
        f"{day.day} {month[:3]} {day.year}",
    ]
    assert {bounds(each) for each in spellings} == {(day, day)}


@given(days, st.integers(1, 400))
def test_last_days_end_yesterday(today, count):
    assert (
        bounds(f"last {count} days", today)
        == bounds(f"최근 {count}일", today)
        == (today - timedelta(count), today - timedelta(1))
    )


@given(days, st.integers(1, 12))
def test_a_month_with_no_year_is_the_latest_that_has_begun(today, month):
    first, last = bounds(f"{month}월", today)
    assert (first.month, first.day, (last + timedelta(1)).day) == (month, 1, 1)
    assert first <= today < first.replace(year=first.year + 1)


@given(days)
def test_last_week_is_monday_to_sunday(today):
    first, last = bounds("last week", today)
    assert (first.weekday(), (last - first).days, (today - last).days) == (0, 6, today.weekday() + 1)
    assert bounds("지난주", today) == (first, last)


@pytest.mark.parametrize(
    ("text", "first", "last"),
    [
        ("26년 3월", "2026-03-01", "2026-03-31"),
        ("작년 4분기", "2025-10-01", "2025-12-31"),
        ("2025년 2/4분기", "2025-04-01", "2025-06-30"),
        ("상반기", "2026-01-01", "2026-06-30"),
        ("Q3 2026", "2026-07-01", "2026-09-30"),
        ("since March", "2026-03-01", "2026-06-17"),
        ("last 3 months", "2026-03-01", "2026-05-31"),
        ("2025년 1~3월", "2025-01-01", "2025-03-31"),
        ("작년 11월부터 2월까지", "2025-11-01", "2026-02-28"),
        ("between March and May 2025", "2025-03-01", "2025-05-31"),
        ("last quarter of 2025", "2025-10-01", "2025-12-31"),
        ("first 10 days of May", "2026-05-01", "2026-05-10"),
        ("2 months ago", "2026-04-01", "2026-04-30"),
        ("last June", "2025-06-01", "2025-06-30"),
        ("year to date", "2026-01-01", "2026-06-17"),
        ("past year", "2025-06-01", "2026-05-31"),
    ],
)
def test_period_words(text, first, last):
    assert bounds(text) == (date.fromisoformat(first), date.fromisoformat(last))


def test_fiscal_year_follows_the_settings():
    assert (
        bounds("FY2025", fiscal_year_start=4)
        == bounds("last fiscal year", fiscal_year_start=4)
        == (date(2025, 4, 1), date(2026, 3, 31))
    )


@pytest.mark.parametrize("text", ["2월 30일", "3/5"])
def test_an_impossible_or_ambiguous_day_is_not_read(text):
    assert all(text[each.start : each.end] != text for each in find_periods(text, TODAY))


def test_keys_ignore_case_spaces_and_plurals():
    assert key("Order Lines") == key("order-line")
    assert key("순 매출") == key("순매출") != key("총매출")
    assert [plural(each) for each in ("branch", "category", "day", "매장")] == [
        "branches",
        "categories",
        "days",
        "매장",
    ]
    assert jamo("순매츨") != jamo("순매출")


@pytest.mark.parametrize(
    ("verb", "noun"),
    [("paying", "payment"), ("cancelled", "cancellation"), ("manages", "manager"), ("delivered", "delivery")],
)
def test_a_verb_shares_a_root_with_its_noun(verb, noun):
    assert root(verb) in roots(noun)


def test_korean_verbs_are_conjugated():
    assert conjugated("빌린") == {"빌린", "빌리", "빌렸"}
    assert conjugated("등록한") == {"등록"}


@pytest.mark.parametrize(("text", "value"), [("1억 2천", 120_000_000), ("3억 5백", 305_000_000), ("1만 2천", 12_000)])
def test_the_last_scale_goes_without_saying_only_after_eok(text, value):
    assert [each.value for each in find_numbers(text)] == [value]
