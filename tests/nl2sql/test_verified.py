import json
from datetime import date

import pytest
import yaml

from datanexus import Nexus
from datanexus.answer.caller import Caller
from datanexus.errors import AccessError, InputError, NotFoundError
from datanexus.stores.model.repair import Unsound
from tests.nl2sql.shop import SHOP, TODAY

QUESTION = "eyeball the mailing cost of Seoul last month"
JOINED = "SELECT SUM(postage) FROM orders o JOIN customers c ON c.id = o.customer_id"
SQL = f"{JOINED} WHERE city = 'Seoul' AND ordered_at >= '2026-05-01' AND ordered_at < '2026-06-01'"


@pytest.fixture
def nexus(open_workspace):
    return open_workspace(**SHOP, settings="language: en")


def verified_rows(nexus, question, today=TODAY):
    answer = nexus.ask(question, today)
    return answer.rows if answer.trust == "verified" else None


@pytest.mark.parametrize(
    "sql",
    [
        SQL,
        f"{JOINED} WHERE city = 'Seoul' AND date(ordered_at) BETWEEN '2026-05-01' AND '2026-05-31'",
        "SELECT MEASURE(Shipping) FROM semantic WHERE City = 'Seoul' AND period >= '2026-05-01' AND period < '2026-06-01'",
    ],
)
def test_it_answers_its_question_and_variants_without_a_model(nexus, sql):
    nexus.queries.verify(QUESTION, sql, TODAY)
    assert verified_rows(nexus, QUESTION.upper() + "?") == [[60]]
    assert verified_rows(nexus, QUESTION, date(2026, 5, 3)) == [[10]]
    assert verified_rows(nexus, "eyeball the mailing cost of Busan last month") == [[30]]
    assert verified_rows(nexus, "eyeball the mailing cost of Seoul this year") == [[70]]
    assert verified_rows(nexus, "eyeball the mailing cost of Kettle last month") is None
    assert verified_rows(nexus, "eyeball the mailing cost of not Seoul last month") is None


def test_a_period_that_the_sql_cannot_spell_is_no_variant(nexus):
    nexus.queries.verify(
        QUESTION, f"{JOINED} WHERE city = 'Seoul' AND strftime('%Y-%m', ordered_at) = '2026-05'", TODAY
    )
    assert verified_rows(nexus, QUESTION, date(2026, 5, 3)) == [[10]]
    assert verified_rows(nexus, "eyeball the mailing cost of Seoul this year") is None


def test_a_korean_variant_may_take_another_particle(nexus):
    nexus.queries.verify("Seoul은 고객이 바글바글한가", "SELECT COUNT(*) FROM customers WHERE city = 'Seoul'")
    assert verified_rows(nexus, "Busan는 고객이 바글바글한가") == [[2]]


def test_another_number_is_another_question(nexus):
    nexus.queries.verify("eyeball products of weight over 2.5", "SELECT COUNT(*) FROM products WHERE weight > 2.5")
    assert verified_rows(nexus, "eyeball products of weight over 2.5") == [[2]]
    assert verified_rows(nexus, "eyeball products of weight over 25") is None


def test_a_date_worked_out_from_the_day_of_asking_is_not_reused(nexus):
    sql = "SELECT COUNT(*) FROM orders WHERE ordered_at >= '2026-05-18'"
    nexus.queries.verify("eyeball orders with a fresh order date", sql, TODAY)
    assert verified_rows(nexus, "eyeball orders with a fresh order date") == [[2]]
    assert verified_rows(nexus, "eyeball orders with a fresh order date", date(2026, 9, 1)) is None


def test_sql_that_reads_the_clock_answers_for_today_alone(nexus):
    question, sql = (
        "eyeball orders since yesterday",
        "SELECT COUNT(*) FROM orders WHERE ordered_at >= date('now', '-1 day')",
    )
    nexus.queries.verify(question, sql, date(2020, 1, 1), force=True)
    assert verified_rows(nexus, question, None) is not None
    assert verified_rows(nexus, question, date(2020, 1, 1)) is None
    assert verified_rows(nexus, "eyeball orders since last year", None) is None


def test_it_takes_a_steward_and_a_query_that_passes(nexus):
    with pytest.raises(AccessError):
        nexus.acting_as(Caller("guest")).queries.verify(QUESTION, SQL, TODAY)
    with pytest.raises(InputError):
        nexus.queries.verify(" ", SQL)
    with pytest.raises(Unsound, match="Seoul"):
        nexus.queries.verify(QUESTION, JOINED, TODAY)
    with pytest.raises(Unsound):
        nexus.queries.verify(QUESTION, "DROP TABLE orders", TODAY, force=True)
    assert nexus.queries.verified() == []
    assert "missing_value" in nexus.queries.verify(QUESTION, JOINED, TODAY, force=True).waived


def test_verifying_again_replaces_and_forgetting_removes(nexus):
    nexus.queries.verify(QUESTION, JOINED, TODAY, force=True)
    nexus.queries.verify(QUESTION + "?", SQL, TODAY)
    assert [each.sql for each in nexus.queries.verified()] == [SQL]
    nexus.queries.forget(QUESTION)
    assert verified_rows(nexus, QUESTION) is None
    with pytest.raises(NotFoundError):
        nexus.queries.forget(QUESTION)


@pytest.mark.parametrize(
    ("old", "new", "rule"),
    [
        ("sql: SUM(postage)}", "sql: SUM(postage), only: [ValidOrder]}", "restated_metric"),
        ("      City: city\n", "", "unknown_column"),
    ],
)
def test_a_change_that_breaks_it_takes_it_out_of_use(nexus, old, new, rule):
    nexus.queries.verify(QUESTION, SQL, TODAY)
    bindings = nexus.stores.root / "ontology/bindings.yaml"
    bindings.write_text(bindings.read_text().replace(old, new))
    with Nexus.open(nexus.stores.root) as changed:
        assert changed.ask(QUESTION, TODAY).reason.code == "out_of_use"
        assert [each.rule for each in changed.queries.verified()[0].broken] == [rule]


def test_a_steward_approves_or_corrects_a_models_answer(with_model, scripted_model):
    from datanexus.review.rulings import Decision

    nexus = with_model()
    scripted_model.say(SQL, "SELECT name FROM products")
    nexus.ask(QUESTION, TODAY)
    nexus.ask("eyeball the products", TODAY)
    items = {item.proposal.title: item.id for item in nexus.review.items("answer")}
    correction = Decision(items["eyeball the products"], "correct", text="SELECT COUNT(*) FROM products")
    nexus.review.decide([Decision(items[QUESTION], "approve"), correction])
    assert verified_rows(nexus, QUESTION) == [[60]]
    assert verified_rows(nexus, "eyeball the products") == [[3]]
    assert len(scripted_model.requests) == 2


def test_a_follow_up_is_not_offered_for_approval(with_model, scripted_model):
    nexus = with_model()
    scripted_model.say(SQL)
    assert nexus.ask("eyeball that again", TODAY, previous=[QUESTION]).status == "answered"
    assert nexus.review.items("answer") == []


def test_it_is_an_example_without_its_values_or_anything_hidden(with_model, scripted_model):
    nexus = with_model("policies: [{hide: [Income]}]")
    nexus.queries.verify(QUESTION, SQL, TODAY)
    nexus.queries.verify("eyeball the purses", "SELECT SUM(yearly_income) FROM customers")
    scripted_model.say("CANNOT_ANSWER: no")
    nexus.acting_as(Caller("guest")).ask("eyeball the mailing cost of Busan, roughly speaking", TODAY)
    _, asked, shown, _ = (turn["content"] for turn in scripted_model.requests[0]["messages"])
    assert asked == "Question: eyeball the mailing cost of <value> last month"
    assert "city = '<value>' AND ordered_at >= '2026-05-01'" in shown


def test_an_example_keeps_no_value_in_its_words_keys_or_aliases(with_model, scripted_model):
    nexus = with_model()
    nexus.queries.verify(
        "postage swing of Cyrus Lee", "SELECT SUM(postage) AS cyrus_lee FROM orders WHERE customer_id = 4"
    )
    scripted_model.say("SELECT SUM(postage) FROM orders")
    nexus.ask("postage swing")
    prompt = json.dumps(scripted_model.prompts[0]).lower()
    assert "postage swing of <value>" in prompt
    assert "cyrus" not in prompt and "= 4" not in prompt


@pytest.fixture
def cities(open_workspace):
    """Some that are spelt almost alike. Their customers' ages tell them apart."""
    held = {"AA": 1, "AA-": 2, "Adam": 4, "Adams": 8, "Bergen": 16, "BERGEN": 32}
    rows = "".join(f"INSERT INTO customers (id, city, age) VALUES ({n + 10}, '{c}', {n});" for c, n in held.items())
    return open_workspace(**SHOP | {"data": SHOP["data"] + rows}, settings="language: en")


def verify_city(nexus, city):
    nexus.queries.verify(f"eyeball {city} folk", f"SELECT SUM(age) FROM customers WHERE city = '{city}'", force=True)


@pytest.mark.parametrize(
    ("city", "other", "rows"), [("AA", "AA-", [[2]]), ("AA-", "AA", [[1]]), ("Adam", "Adams", [[8]])]
)
def test_a_value_that_is_spelt_almost_alike_is_another_value(cities, city, other, rows):
    verify_city(cities, city)
    assert verified_rows(cities, f"eyeball {other} folk") == rows
    verify_city(cities, other)
    assert len(cities.queries.verified()) == 2


def test_a_value_that_is_stored_in_two_spellings_is_no_variant(cities):
    verify_city(cities, "AA")
    assert verified_rows(cities, "eyeball Bergen folk") is None


def test_saving_keeps_both_entries_of_a_question_that_stands_twice(nexus):
    path = nexus.stores.root / "ontology/verified.yaml"
    path.write_text(json.dumps([{"question": "twice", "sql": f"{JOINED} WHERE {n} > 0"} for n in (1, 2)]))
    with Nexus.open(nexus.stores.root) as again:
        again.queries.verify(QUESTION, SQL, today=TODAY)
        again.glossary.save()
    assert [each["question"] for each in yaml.safe_load(path.read_text())] == ["twice", "twice", QUESTION]
