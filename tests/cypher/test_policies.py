import pytest

from datanexus.errors import NotFoundError
from tests.cypher import guarded
from tests.cypher.asking import add_template, names
from tests.cypher.test_own_templates import template


@pytest.fixture
def nexus(open_workspace):
    return guarded.add_facts(open_workspace(settings=guarded.SETTINGS, **guarded.FILES))


def test_nothing_hidden_shows_or_serves_as_a_step(nexus):
    guest = nexus.acting_as(guarded.GUEST)
    everything = ["Gangnam", "Haeundae", "Skunkworks", "Bakery", "Kiosk", "Lab"]
    assert names(nexus.ask("What is under Company?")) == everything
    assert "plans" in {each.document for each in nexus.ask("What is under Company?").citations}
    answer = guest.ask("What is under Company?")
    assert names(answer) == ["Gangnam", "Bakery"]
    assert not any(word in str(answer.to_json()) for word in ("Haeundae", "Skunkworks", "plans"))
    for far in ("Lab", "Kiosk"):
        assert nexus.ask(f"Show the path from {far} to Company").rows
        assert not guest.ask(f"Show the path from {far} to Company").rows


def test_a_hidden_row_that_a_later_fact_first_names_is_hidden_too(open_workspace):
    nexus = open_workspace(settings=guarded.SETTINGS, **guarded.FILES)
    for store in ("Gangnam", "Haeundae"):
        nexus.triples.submit([{"subject": store, "predicate": "PartOf", "object": "Company"}])
        assert store in names(nexus.ask("What is under Company?"))
        assert names(nexus.acting_as(guarded.GUEST).ask("What is under Company?")) == ["Gangnam"]


def test_a_term_is_neither_an_end_nor_a_step_when_nothing_else_is_hidden(open_workspace):
    nexus = open_workspace(settings="language: en\npolicies: [{groups: [guests], hide: [Rent]}]", **guarded.FILES)
    nexus.triples.submit([{"subject": "Lab", "predicate": "PartOf", "object": "Rent"}])
    assert names(nexus.ask("What is under Cost?")) == ["Rent", "Lab"]
    assert not nexus.acting_as(guarded.GUEST).ask("What is under Cost?").rows


def test_hidden_facts_take_no_place_among_the_first_few(nexus):
    assert nexus.triples.facts("Company", limit=1)[0].document == "plans"
    assert [fact.subject_label for fact in nexus.acting_as(guarded.GUEST).triples.facts("Company", limit=1)] == [
        "Gangnam"
    ]


def test_a_hidden_row_is_as_unknown_as_one_that_does_not_exist(nexus):
    guest = nexus.acting_as(guarded.GUEST)
    assert names(guest.ask("What is under Gangnam?")) == ["Bakery"]
    assert guest.classify("What is under Haeundae?") == guest.classify("What is under Nowhere?")
    with pytest.raises(NotFoundError):
        guest.execute_template("DEFINITION", {"term": "Haeundae"})


def test_a_hidden_term_is_refused_and_never_listed(nexus):
    guest = nexus.acting_as(guarded.GUEST)
    assert "secret_rent" in nexus.ask("Where is Rent used?").text
    assert guest.ask("Where is Rent used?").reason.code == "no_access"
    assert "rent" not in str(guest.ask("Where is Store used?").to_json()).lower()
    assert nexus.ask("Define Rnet").options and not guest.ask("Define Rnet").options


@pytest.mark.parametrize(
    "cypher",
    [
        "MATCH (n) WHERE n.kind = 'row' OR true RETURN n",
        "MATCH (n) OPTIONAL MATCH (n)<--(m) RETURN collect(m.name) AS below",
        "MATCH (n) WHERE EXISTS { MATCH (n)-->(m) WHERE m.name = 'Haeundae' } RETURN 'Haeundae' AS seen",
    ],
)
def test_a_workspaces_own_template_is_held_to_the_policies(nexus, cypher):
    add_template(nexus, template(cypher))
    assert "Haeundae" in str(nexus.execute_template("LEAVES", {"top": "Company"}).rows)
    assert "Haeundae" not in str(nexus.acting_as(guarded.GUEST).execute_template("LEAVES", {"top": "Company"}).rows)


def test_a_metric_on_a_hidden_column_is_not_among_the_metrics(open_workspace):
    metrics = "metrics: {Cost: {entity: Store, sql: SUM(secret_rent)}, Lab: {entity: Store, sql: COUNT(*)}}"
    nexus = open_workspace(
        **guarded.FILES | {"bindings": f"{guarded.FILES['bindings']}    {metrics}"}, settings=guarded.SETTINGS
    )
    question = "What metrics are there?"
    assert (names(nexus.ask(question)), names(nexus.acting_as(guarded.GUEST).ask(question))) == (
        ["Cost", "Lab"],
        ["Lab"],
    )
