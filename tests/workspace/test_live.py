from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest

from datanexus import Nexus
from datanexus.catalog.browsing import Name
from datanexus.catalog.editing import BindingDraft, TermDraft
from datanexus.errors import InputError
from datanexus.workspace import live, replacing
from tests.glossary.shop import SHOP, said
from tests.serving import eventually

DOUBLED = [TermDraft("Double", (Name("두 배"),)), BindingDraft("metrics", "Double", {"formula": "NetSales * 2"})]


@pytest.fixture
def shop(open_workspace, monkeypatch):
    monkeypatch.setattr(live, "LOOK_EVERY_SECONDS", 0)
    return open_workspace(**SHOP)


def by_hand(nexus, name, old, new):
    file = nexus.stores.root / "ontology" / name
    file.write_text(file.read_text("utf-8").replace(old, new), "utf-8")


def test_a_file_edited_by_hand_takes_effect_and_a_broken_one_leaves_the_last_good_ontology(shop):
    by_hand(shop, "glossary.ttl", "재무", "회계")
    good = shop.ontology
    by_hand(shop, "glossary.ttl", "회계", '경"리')
    assert (shop.ontology.label("Finance", "ko"), good.label("Finance", "ko")) == ("회계", "회계")
    assert shop.glossary.problems()[0].file == "ontology/glossary.ttl"
    by_hand(shop, "glossary.ttl", '경"리', "경리")
    assert (shop.ontology.label("Finance", "ko"), shop.glossary.problems()) == ("경리", [])


def test_a_bound_term_deleted_by_hand_is_held_until_its_binding_goes_too(shop):
    assert shop.ontology.glossary.get("Phone")
    by_hand(shop, "glossary.ttl", ':Phone a skos:Concept ; skos:prefLabel "전화번호"@ko, "phone"@en .', "")
    assert shop.ontology.glossary.get("Phone")
    assert shop.glossary.problems()[0].text().startswith("ontology/bindings.yaml:7: The bindings name Phone")
    by_hand(shop, "bindings.yaml", "      Phone: phone\n", "")
    assert not shop.ontology.glossary.get("Phone")


def test_a_bound_term_deleted_while_nothing_runs_is_held_by_a_server_alone(shop):
    shop.operations.warm_up()
    by_hand(shop, "glossary.ttl", ':Phone a skos:Concept ; skos:prefLabel "전화번호"@ko, "phone"@en .', "")
    for _ in range(2):
        with Nexus.open(shop.stores.root) as restarted:
            assert restarted.ontology.glossary.get("Phone") is None
            restarted.operations.warm_up()
            assert restarted.ontology.label("Phone", "ko") == "전화번호"
            assert "The bindings name Phone" in restarted.glossary.problems()[0].text()
    by_hand(shop, "bindings.yaml", "      Phone: phone\n", "")
    with Nexus.open(shop.stores.root) as restarted:
        restarted.operations.warm_up()
        assert (restarted.ontology.glossary.get("Phone"), restarted.glossary.problems()) == (None, [])


def test_no_reader_sees_half_of_a_change(shop):
    done, seen = Event(), set()

    def read():
        while not done.wait(0.001):
            ontology = shop.ontology
            seen.add(tuple(ontology.term(name).definition("en") for name in ("Sales", "Order")))

    with ThreadPoolExecutor() as pool, Nexus.open(shop.stores.root) as writer:
        readers = [pool.submit(read) for _ in range(2)]
        try:
            for number in range(8):
                writer.glossary.edit([TermDraft(name, definitions={"en": f"v{number}"}) for name in ("Sales", "Order")])
                eventually(lambda wanted=f"v{number}": (wanted, wanted) in seen)
        finally:
            done.set()
    assert [each.exception() for each in readers] == [None, None]
    assert all(one == other for one, other in seen)


def test_an_edit_that_no_longer_fits_the_files_is_left_out_and_can_be_discarded(shop):
    shop.glossary.edit(DOUBLED)
    by_hand(shop, "bindings.yaml", "  NetSales: {formula: GrossSales - Returns}\n", "")
    with Nexus.open(shop.stores.root) as restarted:
        (unsaved,) = restarted.glossary.unsaved()
        assert f"glossary discard {unsaved.origin}" in restarted.glossary.problems()[0].text()
        assert restarted.glossary.discard(unsaved.origin) == 2
        assert restarted.glossary.problems() == []


@pytest.mark.parametrize("written", [1, 2])
def test_a_save_that_is_cut_short_loses_nothing(shop, monkeypatch, written):
    shop.glossary.edit(DOUBLED)
    wanted, write, turns = said(shop.ontology.glossary), replacing.write_file, iter(range(written))
    with monkeypatch.context() as patch, pytest.raises(InputError, match="Cannot write"):
        nowhere = shop.stores.root / "datanexus.yaml/x"
        patch.setattr(
            replacing, "write_file", lambda path, raw: write(nowhere if next(turns, None) is None else path, raw)
        )
        shop.glossary.save()
    with Nexus.open(shop.stores.root) as restarted:
        assert (said(restarted.ontology.glossary), "Double" in restarted.ontology.bindings.metrics) == (wanted, True)
        assert restarted.glossary.save()[-1] == "ontology/saves.txt"
        assert (said(restarted.ontology.glossary), restarted.glossary.unsaved()) == (wanted, [])
