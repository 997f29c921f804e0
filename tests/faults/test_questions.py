"""Any run of the reader's own words, numbers and dates gets a reply. `conftest` fails a test that logs a fault."""

import json
import re
import tomllib
from datetime import date
from importlib.resources import files

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from datanexus.errors import InputError
from datanexus.nexus.desk import YEARS
from tests.demo_fixture import TODAY

NUMBERS = [
    "0",
    "1",
    "3",
    "12",
    "13",
    "31",
    "100",
    "2025",
    "9999",
    "10000",
    "0001",
    "-1",
    "1.5",
    "1,000",
    "1e999",
    "9" * 40,
    "²",
    "１２",
]
DATES = ["{}년", "{}월", "{}일", "{}년 {}월 {}일", "{}분기", "{}개월", "{}주차", "{}-{}-{}", "{}/{}", "Q{}", "FY{}", "{} years", "{} days", "May {}", "{}%", "{}만", "{}억 {}천", "{}~{}", "{}th"]  # fmt: skip


def phrases(value):
    if isinstance(value, str):
        return [re.sub(r"\{([^|}]*).*?\}", r"\1", each).strip() for each in value.split(",")]
    parts = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return [phrase for part in parts for phrase in phrases(part)]


def questions(ontology, language):
    listed = tomllib.loads((files("datanexus.language") / f"words/{language}.toml").read_text("utf-8"))
    word = st.one_of(st.sampled_from(found) for section in listed.values() if (found := phrases(section)))
    term = st.sampled_from([ontology.label(name, language) for name in ontology.bindings.kinds])
    metric = st.sampled_from([ontology.label(name, language) for name in ontology.bindings.metrics])
    number = st.sampled_from(NUMBERS)
    dated = st.builds(str.format, st.sampled_from(DATES), number, number, number)
    pieces = st.lists(
        st.sampled_from([word, word, word, term, number, dated, dated]).flatmap(lambda each: each), max_size=5
    )
    return st.tuples(pieces, metric, st.booleans()).map(lambda d: " ".join([*d[0], d[1]] if d[2] else [d[1], *d[0]]))


@pytest.mark.parametrize("language", ["ko", "en"])
def test_any_question_gets_a_reply(fresh_demo, language):
    asked = questions(fresh_demo.ontology, language)

    @settings(max_examples=100)
    @given(asked, st.lists(asked, max_size=1), st.just(TODAY) | st.dates(date(YEARS[0], 1, 1), date(YEARS[-1], 12, 31)))
    def ask(question, previous, today):
        answer = fresh_demo.ask(question, today, previous=previous)
        assert answer.text and json.dumps(answer.to_json(), allow_nan=False)
        assert not answer.reason or answer.reason.code != "own_fault"

    ask()


def test_a_day_at_the_calendars_end_is_refused(demo):
    with pytest.raises(InputError, match="1900 to 2999"):
        demo.ask("net sales last year", "0001-01-01")
