import sqlite3
from contextlib import closing
from time import monotonic

import pytest

from datanexus import nl2sql
from datanexus.answer.caller import Caller
from datanexus.nl2sql.context import MAX_PROMPT_TOKENS, context_of
from datanexus.stores.model import estimate_tokens
from tests.models import Failure
from tests.nl2sql.shop import TODAY

QUESTION = "eyeball the net sales of Seoul last month"
RIGHT = (
    "SELECT MEASURE(NetSales) FROM semantic WHERE City = 'Seoul' AND period >= '2026-05-01' AND period < '2026-06-01'"
)
POLICY = """
policies:
  - groups: [busan]
    rows: [{attribute: City, values: [Busan]}]
    hide: [Income, Secret]
"""
CLERK = Caller("clerk", groups=("busan",))
HIDDEN = ("yearly_income", "audit_notes", "remark", "inquiry", "Daejeon", "Cyrus Lee", "555-")


def by_model(nexus, text, **context):
    return nl2sql.answer(nexus.question(text, TODAY, **context), nexus.ontology, nexus.stores)


def test_a_models_answer_is_marked_and_read_off_its_sql(with_model, scripted_model):
    scripted_model.say(f"This is gross profit:\n```sql\n{RIGHT}\n```")
    answer = with_model(prices={"prompt": 1000}).ask(QUESTION, TODAY)
    assert (answer.route, answer.trust, answer.rows) == ("LLM_FALLBACK", "model", [[235]])
    assert "A model wrote" in answer.text
    assert answer.reading.startswith("net sales; where city is Seoul and date ≥ 2026-05-01")
    assert "profit" not in str(answer.to_json())
    assert (answer.model_calls, answer.usage.cached_tokens, answer.usage.cost) == (1, 40, pytest.approx(0.1))


def test_the_prompt_holds_what_the_reader_understood(with_model, scripted_model):
    scripted_model.say(RIGHT)
    by_model(with_model(), QUESTION)
    [prompt] = scripted_model.prompts
    for told in (
        "FOREIGN KEY (order_id) REFERENCES orders (id)",
        "Metric NetSales = GrossSales - Discounts",
        "What is left after discounts",
        "City = 'Seoul'",
        ">= '2026-05-01' and < '2026-06-01'",
        "'G' gold",
    ):
        assert told in prompt
    assert [each for each in ("Ada", "555-", "intermediate_sql", "unbound") if each in prompt] == []


def test_the_prompts_first_turn_is_the_same_for_any_question(with_model, scripted_model):
    scripted_model.otherwise = lambda _: "CANNOT_ANSWER: no"
    nexus = with_model()
    by_model(nexus, QUESTION)
    by_model(nexus, "weight of the Kettle")
    first, second = (request["messages"] for request in scripted_model.requests)
    assert first[0] == second[0]


@pytest.mark.parametrize("shared", [True, False])
def test_a_setting_withholds_every_stored_value(with_model, scripted_model, shared):
    scripted_model.otherwise = lambda _: "SELECT id FROM orders WHERE channel = 'onlin'"
    by_model(with_model(share_values=shared), "eyeball gold customers' orders from ONLINE")
    told = scripted_model.prompts[-1]
    assert [each in told for each in ("'online'", "'counter'", "'G'")] == [shared] * 3


def test_a_finding_tells_the_model_no_value_that_the_question_did_not_name(with_model, scripted_model):
    scripted_model.otherwise = lambda _: "SELECT age FROM customers WHERE name = 'Cyrus Le'"
    answer = by_model(with_model(), "eyeball some age")
    assert "Cyrus Lee" in " ".join(answer.notes)
    assert "Cyrus Lee" not in scripted_model.prompts[-1]


def test_a_failed_query_goes_back_with_its_findings(with_model, scripted_model):
    scripted_model.say(RIGHT.replace("City = 'Seoul' AND", ""), RIGHT)
    answer = by_model(with_model(), QUESTION)
    assert (answer.rows, answer.model_calls, answer.findings) == ([[235]], 2, ("missing_value",))
    assert "Add city = 'Seoul'" in scripted_model.requests[1]["messages"][-1]["content"]


def test_after_two_repairs_the_user_is_asked_to_rephrase(with_model, scripted_model):
    scripted_model.otherwise = lambda _: "SELECT SUM(price) FROM lines"
    answer = with_model().ask(QUESTION, TODAY)
    assert (answer.status, answer.reason.code, answer.model_calls, answer.rows) == ("refused", "rephrase", 3, [])
    assert answer.suggestions


def test_the_databases_rejection_is_repaired_too(with_model, scripted_model):
    scripted_model.say("SELECT name FROM products LIMIT 'all'", "SELECT name FROM products")
    answer = by_model(with_model(), "eyeball the products")
    assert (answer.status, answer.findings) == ("answered", ("query_failed",))


def test_an_empty_result_is_an_answer(with_model, scripted_model):
    scripted_model.say("SELECT name FROM customers WHERE age > 99")
    answer = by_model(with_model(), "eyeball customers of age over 99")
    assert (answer.status, answer.model_calls, answer.rows) == ("answered", 1, [])


@pytest.mark.parametrize(
    ("reply", "code", "said"),
    [("CANNOT_ANSWER: no rival is in the data", "cannot_answer", "no rival"), (Failure(500), "model_failed", "server")],
)
def test_a_models_refusal_or_failure_is_passed_on(with_model, scripted_model, reply, code, said):
    scripted_model.say(reply)
    answer = with_model(retries=0).ask("경쟁사 대비 강점은?" if code == "cannot_answer" else QUESTION)
    assert (answer.status, answer.reason.code) == ("refused", code)
    assert said in answer.text


def test_a_time_out_suggests_a_narrower_range(with_model, scripted_model, monkeypatch):
    scripted_model.say(
        "WITH RECURSIVE n AS (SELECT id FROM orders UNION ALL SELECT id + 1 FROM n) SELECT COUNT(*) FROM n"
    )
    # The clock stands still for the look-ups that make the prompt.
    monkeypatch.setattr(
        "datanexus.stores.warehouse.deadline.monotonic", lambda: monotonic() * len(scripted_model.requests)
    )
    answer = by_model(with_model("warehouse: {deadline_seconds: 0.05}"), "eyeball orders")
    assert (answer.reason.code, answer.model_calls) == ("timed_out", 1)
    assert "Narrow" in answer.text


@pytest.mark.parametrize("sources", ["", "sources: []"])
@pytest.mark.parametrize(
    "sql",
    [
        "DROP TABLE orders",
        "DELETE FROM orders WHERE id IN (SELECT id FROM orders)",
        "SELECT id FROM orders; DROP TABLE orders",
        "ATTACH 'other.sqlite' AS other",
        "SELECT readfile('datanexus.yaml') FROM orders",
    ],
)
def test_nothing_but_a_select_reaches_the_database(with_model, scripted_model, sql, sources):
    scripted_model.otherwise = lambda _: sql
    nexus = with_model(sources)
    answer = by_model(nexus, "eyeball orders")
    # Plain Vanna cuts a reply down to its first SELECT.
    assert answer.status == "refused" or (sources and "DROP" not in answer.query)
    with closing(sqlite3.connect(nexus.stores.root / "data.sqlite")) as connection:
        assert connection.execute("SELECT COUNT(*) FROM orders").fetchone() == (5,)


@pytest.mark.parametrize("sources", ["[]", "[graph, documents]"])
def test_without_the_ontology_it_is_plain_vanna(with_model, scripted_model, sources):
    scripted_model.say("SELECT SUM(price) FROM lines;")
    answer = with_model(f"sources: {sources}").ask("net sales of Seoul last month", TODAY)
    assert (answer.rows, answer.model_calls, answer.findings) == ([[440]], 1, ())
    [prompt] = scripted_model.prompts
    assert "CREATE TABLE lines (order_id" in prompt
    assert "===Response Guidelines" in prompt
    assert [each for each in ("NetSales", "MEASURE", "2026", "gold", "'Seoul'") if each in prompt] == []


@pytest.mark.parametrize("sources", ["", "sources: []"])
@pytest.mark.parametrize(
    "sql",
    [
        "SELECT yearly_incom FROM customers",
        "SELECT income FROM customers",
        "SELECT zzz FROM (SELECT * FROM customers)",
        "SELECT * FROM audit_note",
        "SELECT *, COUNT(*) FROM customers GROUP BY grade",
        "SELECT Incom FROM semantic",
        "SELECT age FROM customers WHERE city = 'Daejon' OR name = 'Cyrus Le'",
        "SELECT c.name FROM customers c JOIN products p ON p.id = c.id",
    ],
)
def test_nothing_hidden_is_in_a_prompt_or_finding(with_model, scripted_model, sql, sources):
    scripted_model.otherwise = lambda _: sql
    nexus = with_model(POLICY + sources).acting_as(CLERK)
    answer = by_model(nexus, "eyeball customers in Daejon")
    said = " ".join([*scripted_model.prompts, answer.text, *answer.notes, repr(nexus.queries.check("", sql))])
    assert "CREATE TABLE customers" in said
    assert [each for each in HIDDEN if each in said] == []


def test_a_models_query_is_bound_by_the_callers_policy(with_model, scripted_model):
    scripted_model.say("SELECT COUNT(*) FROM customers", "SELECT MAX(yearly_income) FROM customers")
    nexus = with_model(POLICY).acting_as(CLERK)
    assert by_model(nexus, "eyeball how many customers").rows == [[2]]
    assert by_model(nexus, "eyeball the richest").reason.code == "no_access"


def test_a_large_schema_is_cut_down_to_what_the_question_touches(open_workspace):
    columns = "{" + ", ".join(f"T{{n}}C{c}: column_{c}" for c in range(8)) + "}"
    decoys = "".join(
        f"  Decoy{n}: {{table: decoy_{n}, attributes: {columns.replace('{n}', str(n))}}}\n" for n in range(300)
    )
    chain = "  Zebra: {table: zebras, key: [id]}\n  Pen: {table: t7, key: [id]}\n  Zoo: {table: zoos, key: [id]}\n"
    links = "relationships: [{from: Zebra, to: Pen, columns: [pen]}, {from: Pen, to: Zoo, columns: [zoo]}]"
    nexus = open_workspace(bindings=f"entities:\n{decoys}{chain}{links}", data="CREATE TABLE t7 (id)")
    context = context_of(nexus.question("zebras of each zoo"), nexus.ontology, nexus.stores)
    assert {"Zebra", "Pen", "Zoo"} <= set(context.entities)
    assert estimate_tokens("".join([context.instructions, *context.ddl, context.request])) < MAX_PROMPT_TOKENS


@pytest.mark.model
def test_a_real_model_is_counted_and_held_to_the_checks(open_workspace, local_model):
    from tests.nl2sql.shop import SHOP

    nexus = open_workspace(**SHOP, settings="language: en\n" + local_model.settings(max_tokens=200, timeout=300))
    answer = nexus.ask(QUESTION, TODAY)
    assert answer.route == "LLM_FALLBACK"
    assert 1 <= answer.model_calls <= 3
    assert answer.usage.prompt_tokens > 500
    assert answer.rows == [[235]] or answer.reason.code in ("rephrase", "cannot_answer", "model_cut_off")
