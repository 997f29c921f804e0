import json
import subprocess

import pytest

from datanexus.catalog.editing import TermDraft
from datanexus.catalog.impact import vet
from datanexus.errors import InputError, ProblemsError
from datanexus.ontology.edits import PutBinding
from tests.glossary.shop import save_questions


@pytest.fixture
def change(shop):
    """Commits the shop, and then changes its working files."""
    root = shop.stores.root
    save_questions(root)
    for args in (
        ["init", "-q"],
        ["add", "ontology"],
        ["-c", "user.name=t", "-c", "user.email=t@t", "commit", "-qm", "t"],
    ):
        subprocess.run(["git", *args], cwd=root, check=True)

    def change(name, old, new):
        file = root / "ontology" / name
        file.write_text(file.read_text("utf-8").replace(old, new), "utf-8")

    return change


def test_a_new_term_scores_under_a_tenth(change, command):
    change("glossary.ttl", ":Growth a", ':New skos:prefLabel "새것"@ko .\n:Growth a')
    found = json.loads(command("glossary", "impact", "--json").output)
    assert (found["score"] < 0.1, found["strategy"], found["numbers"]) == (True, "INCREMENTAL", [])


def test_moving_a_term_touches_its_subtree_with_its_metrics_facts_and_questions(shop, change):
    shop.triples.submit([{"subject": "NetSales", "predicate": "RelatedTo", "object": "Growth"}])
    found = shop.glossary.preview([TermDraft("Sales", broader=("Growth",))])
    assert [iri.split(":")[-1] for iri in found.terms] == ["Sales", "GrossSales", "NetSales"]
    assert (found.strategy, found.metrics) == ("PARTIAL_REBUILD", ("GrossSales", "NetSales"))
    assert (len(found.facts), found.competency_questions, found.numbers) == (1, ("net", "gross"), ())


def test_each_saved_question_whose_number_changes_is_shown_before_and_after(shop, change, command):
    change("bindings.yaml", "SUM(returned)", "SUM(returned) * 2")
    found = shop.glossary.impact()
    changed = {each.question: (each.before[0][0], each.after[0][0]) for each in found.numbers}
    assert (changed["장부상 반품은?"], changed["순매출 합계는?"]) == ((50, 100), (550, 500))
    assert (found.verified_questions, found.competency_questions) == (("순매출 합계는?", "장부상 반품은?"), ("net",))
    shown = command("glossary", "impact", "--against", "HEAD")
    assert (shown.exit_code, "550" in shown.output, "Breaks:" in shown.output) == (1, True, True)


def test_deleting_a_bound_term_breaks_its_binding(shop, change):
    change("glossary.ttl", ':Returns a skos:Concept ; skos:prefLabel "반품액"@ko, "returns"@en ;', ":Refunds")
    assert "Returns" in shop.glossary.impact().breaks[0]


@pytest.mark.parametrize("revision", ["nowhere", "--output=x"])
def test_an_unknown_revision(shop, change, revision):
    with pytest.raises(InputError, match="git cannot show"):
        shop.glossary.impact(revision)


def test_vetting_stops_only_what_a_critical_question_passes_now(shop, change):
    def vetted(metric, body):
        return vet([PutBinding(("metrics", metric), body)], shop.stores, shop.under, shop.caller)

    with pytest.raises(ProblemsError, match="net would fail"):
        vetted("NetSales", {"formula": "GrossSales"})
    change("bindings.yaml", "SUM(returned)", "SUM(returned) * 2")
    assert vetted("NetSales", {"formula": "GrossSales"}).bindings.metrics["NetSales"].formula == "GrossSales"
