import pytest

from datanexus import Nexus
from datanexus.answer.caller import Caller
from datanexus.catalog.browsing import Name
from datanexus.catalog.editing import BindingDraft, TermDraft
from datanexus.errors import AccessError, ConflictError, InputError, ProblemsError
from tests.glossary.shop import BINDINGS, SHOP, said, save_questions

GROSS_ONLY = BindingDraft("metrics", "NetSales", {"formula": "GrossSales"})
REDEFINED = TermDraft("NetSales", definitions={"ko": "새 정의"})


def numbers(found):
    return {each.question: tuple(rows and rows[0][0] for rows in (each.before, each.after)) for each in found.numbers}


def test_a_preview_shows_the_numbers_of_all_that_rests_on_the_change_and_stores_nothing(shop):
    found = shop.glossary.preview([BindingDraft("metrics", "Returns", {"entity": "Order", "sql": "SUM(returned) * 2"})])
    assert numbers(found) == {"반품액": (50, 100), "순매출": (550, 500)}
    assert (found.metrics, found.breaks, shop.glossary.unsaved()) == (("Returns", "NetSales"), (), [])


def test_a_new_metric_and_a_changed_segment(shop):
    found = shop.glossary.edit(
        [
            TermDraft("Largest", (Name("최대 주문액"),), broader=("매출",)),
            BindingDraft("metrics", "Largest", {"entity": "Order", "sql": "MAX(amount)", "unit": None}),
            BindingDraft("segments", "Vip", {"entity": "Customer", "where": "grade IS NOT NULL"}),
        ]
    )
    assert numbers(found) == {"최대 주문액": (None, 300), "우수고객": (1, 2)}
    assert shop.glossary.term("최대 주문액").binding == {"entity": "Order", "sql": "MAX(amount)"}


def test_a_changed_relationship_replaces_the_old_one_and_shows_its_effect(shop):
    shop.glossary.edit(
        [BindingDraft("metrics", "GrossSales", {"entity": "Order", "sql": "SUM(amount)", "only": ["Vip"]})]
    )
    body = {"from": "Order", "to": "Customer", "columns": ["payer"]}
    found = shop.glossary.edit([BindingDraft("relationships", "Order(customer)>Customer", body)])
    assert [each.columns for each in shop.ontology.bindings.relationships] == [("payer",)]
    assert "총매출" in numbers(found)


@pytest.mark.parametrize(
    "draft",
    [
        BindingDraft("metrics", "Returns", {"entity": "Order", "sql": "SUM(no_such_column)"}),
        BindingDraft("metrics", "Returns", {"formula": "NetSales"}),
        BindingDraft("metrics", "Returns", {"entity": "Order", "sqll": "SUM(amount)"}),
        BindingDraft("metrics", "Returns", None),
        TermDraft("NetSales", (Name("순매출", "not a tag"),)),
    ],
    ids=repr,
)
def test_an_edit_that_breaks_something_is_shown_and_stopped(shop, draft):
    assert shop.glossary.preview([draft]).breaks
    with pytest.raises(ProblemsError):
        shop.glossary.edit([draft])
    assert shop.glossary.unsaved() == []


@pytest.mark.parametrize(
    "draft",
    [
        TermDraft("Finance", broader=("NetSales",)),
        TermDraft("NetSales", ()),
        TermDraft("NetSales", (Name("순매출"), Name("실매출"))),
        TermDraft("Nothing", definitions={"ko": "x"}),
        BindingDraft("entities", "Order", {"table": "secrets"}),
    ],
    ids=repr,
)
def test_a_draft_that_makes_no_sense_is_refused(shop, draft):
    with pytest.raises(InputError):
        shop.glossary.preview([draft])


def test_a_critical_question_stops_an_edit_and_its_rows_are_not_told_to_a_restricted_steward(shop):
    save_questions(shop.stores.root)
    found = shop.glossary.preview([GROSS_ONLY])
    assert (found.competency_questions, numbers(found)["순매출 합계는?"]) == (("net",), (550, 600))
    assert "600" in found.breaks[0]
    with pytest.raises(ProblemsError, match="net would fail") as raised:
        shop.acting_as(Caller("kim", "steward")).glossary.edit([GROSS_ONLY])
    assert "600" not in raised.value.text()


@pytest.mark.parametrize("where", ["id IN (SELECT id FROM salaries)", "id IN salaries"])
def test_only_an_admin_may_bind_a_subquery(shop, where):
    draft = BindingDraft("segments", "Vip", {"entity": "Customer", "where": where})
    with pytest.raises(AccessError, match="subquery"):
        shop.acting_as(Caller("kim", "steward")).glossary.preview([draft])
    assert "salaries" in shop.acting_as(Caller("lee", "admin")).glossary.preview([draft]).breaks[0]


def test_a_steward_previews_under_their_own_policy_and_cannot_loosen_it(open_workspace):
    nexus = open_workspace(**SHOP, settings="language: ko\npolicies: [{groups: [vip], rows: [{segment: Vip}]}]")
    desk = nexus.acting_as(Caller("kim", "steward", ("vip",))).glossary
    assert numbers(desk.preview([GROSS_ONLY])) == {"순매출": (250, 300)}
    with pytest.raises(AccessError):
        desk.preview([BindingDraft("segments", "Vip", {"entity": "Customer", "where": "1 = 1"})])


def test_definitions_are_edited_one_language_at_a_time(shop):
    shop.glossary.edit([TermDraft("NetSales", definitions={"en": "After returns"})])
    assert shop.glossary.term("NetSales").definitions.keys() == {"ko", "en"}
    shop.glossary.edit([TermDraft("NetSales", definitions={"ko": ""})])
    assert shop.glossary.term("NetSales").definitions == {"en": "After returns"}


def test_a_renamed_term_keeps_the_binding_that_names_it_by_label(open_workspace):
    nexus = open_workspace(**SHOP | {"bindings": BINDINGS.replace("Returns", "반품액")})
    nexus.glossary.edit([TermDraft("반품액", (Name("환불액"),))])
    assert nexus.glossary.term("환불액").entry.kind == "metric"


def test_a_stale_preview_and_a_viewer_cannot_save(shop):
    revision = shop.glossary.preview([GROSS_ONLY]).revision
    shop.glossary.edit([REDEFINED])
    with pytest.raises(ConflictError):
        shop.glossary.edit([GROSS_ONLY], revision)
    with pytest.raises(AccessError):
        shop.acting_as(Caller("kim")).glossary.edit([GROSS_ONLY])
    with pytest.raises(AccessError):
        shop.acting_as(Caller("lee", "admin")).glossary.save()


def test_history_unsaved_edits_and_discarding(shop, command):
    shop.acting_as(Caller("kim", "steward")).glossary.edit([REDEFINED])
    shop.glossary.edit([GROSS_ONLY])
    binding, definition = shop.glossary.history("순매출")
    assert binding.added == ('metrics.NetSales: {"formula": "GrossSales"}',)
    assert (definition.actor, definition.added) == ("kim", ("definition@ko: 새 정의",))
    assert definition.removed == ("definition@ko: 총매출에서 반품을 뺀 금액",)
    assert binding.origin in command("glossary", "unsaved").output
    assert command("glossary", "discard", binding.origin).output == "Edits discarded: 1.\n"
    assert [each.origin for each in shop.glossary.unsaved()] == [definition.origin]
    assert shop.ontology.bindings.metrics["NetSales"].formula == "GrossSales - Returns"


def test_save_changes_only_the_lines_concerned_and_the_files_alone_then_say_the_same(shop, command):
    shop.glossary.edit([REDEFINED, GROSS_ONLY, TermDraft("Sales", broader=("Growth",))])
    root = shop.stores.root
    assert "ontology/bindings.yaml" in command("save").output
    assert (root / "ontology/bindings.yaml").read_text("utf-8") == BINDINGS.replace(
        "GrossSales - Returns", "GrossSales"
    )
    text = (root / "ontology/glossary.ttl").read_text("utf-8")
    assert "# What the shop earns." in text
    assert "# as the stores say it" in text
    with Nexus.open(root, ledger="sqlite:///elsewhere.sqlite") as other:
        assert said(other.ontology.glossary) == said(shop.ontology.glossary)
    assert (shop.glossary.unsaved(), command("save").output) == ([], "The files hold every edit.\n")
