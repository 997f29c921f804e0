"""Two workspaces differ only in what one user may not see. Nothing that reaches them or their model may differ."""

import json

import pytest

from datanexus import Nexus
from datanexus.answer.caller import Caller
from tests.stores.warehouse.chain import CHAIN, DATA, NORTH
from tests.workspaces import write_workspace

SECRETS = {
    "Zanzibar": "Mombasa", "south": "west", "Quentin": "Rosalind", "555-0": "777-9", "700": "812", "', 100)": "', 321)",
    "merger": "layoff",
}  # fmt: skip
QUESTIONS = [
    "revenue", "revenue by region", "revenue by store", "share of revenue by region", "revenue of Zanzibar",
    "revenue of Zanzibor", "revenue in south", "revenue except north", "how many stores", "list clerks", "Quentin",
    "which store has the most revenue", "phone of Ada", "clerks with phone 555-0101", "clerks with phone 555-0109",
    "payroll", "average salary", "how many well paid clerks", "what is related to Harbour?", "what is Zanzibar?",
    "what does the minutes document say about the merger?", "list the geometric spread of sale amount by store name",
    "the skew of each clerk name and phone by region", "flagship clerks",
]  # fmt: skip
QUERIES = [
    "SELECT * FROM clerks",
    "SELECT SUM(amount) FROM sales",
    "SELECT COUNT(*) FROM stores WHERE name = 'Zanzibar'",
    "SELECT COUNT(*) FROM stores WHERE name = 'Zanzibor' OR region = 'soutj'",
    "SELECT name FROM clerks WHERE phone = '555-0109'",
    "SELECT Region, MEASURE(Revenue) FROM semantic GROUP BY Region",
    "SELECT MEASURE(Payroll) FROM semantic",
]
VERIFIED = {
    "the skew of sale amount at Zanzibar": "SELECT SUM(amount) AS zanzibar FROM sales WHERE store_id = 2",
    "the spread of clerk Quentin": "SELECT COUNT(*) FROM clerks WHERE name LIKE '%Quentin%'",
    "flagship clerks": "SELECT c.name FROM clerks c JOIN stores s ON s.id = store_id WHERE s.name = 'Zanzibar'",
}
UNSTEADY = {"id", "conversation", "elapsed_ms", "cache_age"}


def swapped(text):
    for secret, other in SECRETS.items():
        text = text.replace(secret, other)
    return text


@pytest.fixture
def worlds(tmp_path, scripted_model):
    scripted_model.otherwise = lambda _: "```sql\nSELECT SUM(amount) FROM sales, stores WHERE name = 'Zanzibor'\n```"
    settings, opened = CHAIN["settings"] + scripted_model.settings(), []
    for name, told in (("one", str), ("other", swapped)):
        nexus = Nexus.open(write_workspace(tmp_path / name, **CHAIN | {"data": told(DATA), "settings": settings}))
        nexus.docs.upload("minutes.md", told("# Minutes\n\nThe board agreed to the merger.").encode(), "board")
        (verdict,) = nexus.triples.submit(
            [{"subject": "Harbour", "predicate": "RelatedTo", "object": told("Zanzibar")}]
        )
        assert verdict.action == "STORE"
        for question, sql in VERIFIED.items():
            nexus.queries.verify(told(question), told(sql), force=True)
        opened.append(nexus)
    with opened[0], opened[1]:
        yield opened


def seen(nexus, caller, model):
    acting = nexus.acting_as(caller)
    model.requests.clear()
    answers = {text: acting.ask(text) for text in QUESTIONS} | {sql: acting.queries.sql(sql) for sql in QUERIES}
    return {
        **{asked: {k: v for k, v in each.to_json().items() if k not in UNSTEADY} for asked, each in answers.items()},
        "findings": [acting.queries.check("revenue of Zanzibor", sql) for sql in QUERIES],
        "facts": [(fact.subject, fact.object) for fact in acting.triples.facts("Harbour")],
        "search": [each.text for each in acting.docs.search("what the board agreed").citations],
        "documents": [each.name for each in acting.docs.list()],
        "prompts": model.prompts,
    }


def differences(one, other):
    return {way: (one[way], other[way]) for way in one if one[way] != other[way]}


def test_nothing_hidden_changes_what_a_restricted_user_gets(worlds, scripted_model):
    # Someone who sees everything goes first, so that every cache and index holds the secrets.
    one, other = (seen(nexus, Caller("hana", groups=("hr",)), scripted_model) for nexus in worlds)
    assert {"revenue", "list clerks", "findings", "facts", "search", "prompts"} <= differences(one, other).keys()
    one, other = (seen(nexus, NORTH, scripted_model) for nexus in worlds)
    assert differences(one, other) == {}
    assert one["revenue"]["rows"][0][0] == 10.5 and one["prompts"]


@pytest.mark.parametrize("question", ["payroll", "average salary", "how many well paid clerks"])
def test_a_refusal_says_that_access_is_missing_and_whom_to_ask(open_workspace, question):
    answer = open_workspace(**CHAIN).acting_as(NORTH).ask(question)
    assert (answer.status, answer.reason.code) == ("refused", "no_access")
    assert "data@example.com" in json.dumps(answer.to_json())


def test_a_group_in_another_letter_case_is_restricted_and_gains_nothing(open_workspace):
    acting = open_workspace(**CHAIN).acting_as(Caller("nora", groups=("Field", "HR"), attributes=NORTH.attributes))
    assert acting.queries.sql("SELECT name, phone FROM clerks").rows == [["Ada", "***"]]
