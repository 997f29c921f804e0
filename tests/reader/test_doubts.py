import sqlite3
from contextlib import closing

import pytest

from datanexus.answer.caller import Caller
from datanexus.reader import values
from datanexus.reader.reading import Understood, Unread, read
from datanexus.reader.suggestions import completions, starters
from tests.reader.library import FILES, TODAY


@pytest.mark.parametrize(
    ("question", "count"),
    [
        ("business volume by town", 2),
        ("실적 규모", 2),
        ("how many transfers by branch", 2),
        ("how many senior members last month", 2),
        ("list price by genre", 2),
        ("best branch by discount rate", 2),
        ("which branch sold the most", 2),
        ("how old is Cy Moss", 2),
        ("members by genre", 1),
        ("매츌", 1),
        ("sales of Blue Tidse", 1),
        ("sales to Ann", 1),
        ("books with the genre 'Poetyr'", 1),
    ],
)
def test_each_option_is_a_question_that_is_answered(ask, question, count):
    answer = ask(question)
    assert (answer.status, len(answer.options)) == ("clarify", count), answer.options
    readings = {ask(option).reading for option in answer.options}
    assert len(readings) == count
    assert None not in readings


@pytest.mark.parametrize("question", ["플래티넘 회원 등급 매출", "sales for the genre 'Horror'"])
def test_absent_value_is_said_to_be_absent(ask, question):
    answer = ask(question)
    assert answer.reason.code == "absent_value"
    assert "골드" in answer.text or "Poetry" in answer.text


@pytest.mark.parametrize(
    ("question", "words"),
    [
        ("organic sales by branch", ("organic",)),
        ("지점별 순익은 얼마야", ("순익",)),
        ("신용한도", ("신용한도",)),
        ("member loyalty by town", ("member loyalty",)),
    ],
)
def test_unknown_words_are_named(ask, question, words):
    assert ask(question).unknown_words == words


def test_reading_gives_exact_dates_and_labels(ask):
    answer = ask("gold sales by member tier last month")
    assert answer.reading == "sales by member tier; member tier = gold; order date 2026-05-01 to 2026-05-31"
    assert [(each.kind, each.unit, each.labels) for each in answer.columns] == [
        ("group", None, {"G": "gold", "S": "silver"}),
        ("measure", "USD", None),
    ]
    assert answer.template_id == "AGGREGATION_BY_GROUP"


def test_period_past_the_data_says_where_it_ends(ask):
    assert ask("sales this year").notes == ("The latest order date in the data is 2026-05-21.",)
    assert ask("sales in April").notes == ()
    assert ask("sales next month").reason.code == "no_data_then"


def test_subject_area_settles_a_shared_word_and_is_named(ask):
    answer = ask("business volume", area="Shop")
    assert (answer.rows, answer.reading) == ([[300]], "sales; as meant in retail")
    assert ask("sales", area="Attic").reason.code == "unknown_area"


@pytest.mark.parametrize("question", ["sales last month", "지점별 매출", "how many members", "어쩌고저쩌고"])
def test_suggestions_are_answerable(ask, question):
    offered = ask(question).suggestions
    assert offered
    assert {ask(each).status for each in offered} == {"answered"}


@pytest.mark.parametrize(
    ("typed", "first"),
    [
        ("sales by member t", "sales by member tier"),
        ("지난달 맻", "지난달 매출"),
        ("sales of blu", "sales of Blue Tides"),
    ],
)
def test_completion(library, typed, first):
    assert completions(library.question(typed), library.ontology, library.stores, 5)[0] == first


def test_new_value_is_found_without_a_restart(open_workspace):
    nexus = open_workspace(**FILES)
    assert nexus.ask("how many Fantasy books", TODAY).status != "answered"
    with closing(sqlite3.connect(nexus.stores.root / "data.sqlite")) as connection, connection:
        connection.execute("INSERT INTO book VALUES (9, 'Glass Moon', 'Fantasy', 5, 2020)")
    assert nexus.ask("how many Fantasy books", TODAY).rows == [[1]]


def test_large_column_is_searched_not_loaded(open_workspace, monkeypatch):
    monkeypatch.setattr(values, "MAX_LOADED_VALUES", 3)
    nexus = open_workspace(**FILES)
    assert nexus.ask("ann lee's sales", TODAY).rows == [[130]]
    assert nexus.ask("김하늘의 매출", TODAY).rows == [[90]]
    assert nexus.ask("Ann Lea sales", TODAY).options == ("Ann Lee sales",)
    assert "Ann Lee" not in values.Values(nexus.ontology, nexus.stores, nexus.caller).sample("MemberName", 9)


def test_hidden_values_and_terms_are_neither_matched_nor_offered(open_workspace):
    policy = "language: en\npolicies: [{hide: [Title, Order], rows: [{attribute: TownName, values: [Aston]}]}]"
    nexus = open_workspace(**FILES | {"settings": policy})
    given = nexus.ontology, nexus.stores

    def as_viewer(text):
        return type(question := nexus.question(text, TODAY))(text, TODAY, question.language, Caller("viewer"))

    assert isinstance(read(nexus.question("list price of Red Clay", TODAY), *given), Understood)
    for text in ("list price of Red Clay", "list price of Red Clai", "서면점 면적", "서면 면적"):
        reading = read(as_viewer(text), *given)
        assert isinstance(reading, Unread)
        assert reading.options == ()
    assert completions(as_viewer("Red Cl"), *given, 5) == []
    assert not any("sales" in each for each in starters(as_viewer("sales"), *given, 4))
