import json

import pytest

from datanexus.answer.caller import Caller
from datanexus.errors import NotFoundError


def ids(entries):
    return [each.id for each in entries]


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("매출", ["Sales", "NetSales", "GrossSales"]),
        ("NET  sal", ["NetSales"]),
        ("Vip", ["Vip"]),
        ("finanse", ["Finance"]),
        (" ", []),
        ("zzz", []),
    ],
)
def test_search(shop, text, found):
    assert ids(shop.glossary.search(text)) == found


def test_the_tree_is_paged_and_starts_with_branches(shop):
    roots = shop.glossary.tree(limit=2)
    assert (ids(roots.entries), roots.total) == (["Customer", "Finance"], 7)
    assert ids(shop.glossary.tree("매출", "en", offset=1).entries) == ["NetSales"]


def test_the_tree_leads_into_a_cycle(open_workspace):
    nexus = open_workspace(glossary=":A skos:broader :B . :B skos:broader :C . :C skos:broader :B .")
    assert ids(nexus.glossary.tree().entries) == ["B"]


def test_a_neighbourhood_has_links_formulas_and_joins_and_says_when_it_is_cut(shop):
    near = shop.glossary.neighbourhood("순매출", "en")
    assert {(edge.label, edge.target.split(":")[-1]) for edge in near.edges if edge.source.endswith("NetSales")} == {
        ("is a", "Sales"),
        ("calculated from", "GrossSales"),
        ("calculated from", "Returns"),
    }
    assert not near.truncated
    assert "refers to" in {edge.label for edge in shop.glossary.neighbourhood("NetSales", "en", depth=3).edges}
    cut = shop.glossary.neighbourhood("NetSales", limit=2)
    assert (len(cut.nodes), cut.truncated) == (2, True)


def test_a_term_shows_its_bindings_to_stewards_only(shop):
    found = shop.glossary.term("실매출")
    assert (found.entry.kind, found.binding, ids(found.broader)) == (
        "metric",
        {"formula": "GrossSales - Returns"},
        ["Sales"],
    )
    assert list(shop.glossary.term("Order").relationships) == ["Order(customer)>Customer"]
    seen = shop.acting_as(Caller("kim")).glossary.term("NetSales")
    assert (seen.binding, seen.definitions) == (None, {"ko": "총매출에서 반품을 뺀 금액"})
    with pytest.raises(NotFoundError):
        shop.glossary.term("없는 말")


def test_the_search_command(command):
    assert "NetSales" in command("glossary", "search", "실매").output
    assert json.loads(command("glossary", "search", "실매", "--json").output)[0]["kind"] == "metric"
