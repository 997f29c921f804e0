"""A catalog's notes on columns, unbound terms, and the coverage report."""

from datanexus.catalog.imports.columns import ColumnNote, column_proposals
from datanexus.workspace.live import LiveOntology
from tests.onboarding.club import DEFINITIONS, accepted, called, workbook
from tests.workspaces import PREFIXES

ELSEWHERE = "https://example.org/terms/"


def with_terms(nexus, **labels):
    turtle = "".join(f'<{ELSEWHERE}{name}> a skos:Concept ; skos:prefLabel "{x}"@ko .\n' for name, x in labels.items())
    (nexus.stores.root / "ontology/company.ttl").write_text(PREFIXES + turtle, "utf-8")
    nexus.stores.shared(LiveOntology).snapshot()


def applied(nexus, proposals):
    return nexus.stores.shared(LiveOntology).trial(edit for each in proposals for edit in each.edits)


def test_a_description_names_and_defines_its_column(club):
    notes = [ColumnNote("dw.main.TB_DUES", "rfnd_amt", "환불금액 (원)"), ColumnNote("other", "x", "없음")]
    after = applied(club, column_proposals(notes, club.ontology))
    (term,) = after.glossary.labelled("환불금액")
    assert (after.bindings.attributes[term.id].sql, term.definition("ko")) == ("RFND_AMT", "환불금액 (원)")


def test_a_linked_term_takes_the_drafted_terms_place(club):
    with_terms(club, Refund="환불액")
    note = ColumnNote("TB_DUES", "RFND_AMT", terms=(ELSEWHERE + "Refund",))
    after = applied(club, column_proposals([note], club.ontology))
    (term,) = after.glossary.labelled("rfnd amt")
    assert (term.iri, after.bindings.attributes[term.id].sql) == (ELSEWHERE + "Refund", "RFND_AMT")


def test_an_unbound_term_is_matched_by_name_if_just_one_column_fits(club):
    with_terms(club, Paid="결제 금액", Either="회원번호", Vision="비전")
    accepted(club, club.imports.match())
    assert club.ontology.term(called(club, "결제금액")).iri == ELSEWHERE + "Paid"
    assert club.imports.coverage().unbound_terms == ("Either", "Vision")
    assert club.imports.match().items == ()


def test_coverage_rises_with_a_dictionary(club, tmp_path):
    before = club.imports.coverage()
    assert "TB_CNTR_MM.LCKR_CNT" in before.unnamed_columns
    assert "TB_DUES.PAYMENT_AMT" not in before.unnamed_columns
    assert "(the table TB_CNTR_MST)" in "".join(each.text() for each in before.advice[:3])
    accepted(club, club.imports.dictionary([workbook(tmp_path / "d.xlsx", a=DEFINITIONS)]))
    after = club.imports.coverage()
    assert "TB_CNTR_MM.LCKR_CNT" not in after.unnamed_columns
    assert "(the table" not in "".join(each.text() for each in after.advice)


def test_coverage_lists_colliding_labels_and_what_is_not_bound(open_workspace):
    nexus = open_workspace(
        glossary="\n".join(
            f':{name} a skos:Concept ; skos:prefLabel "{label}"@ko .'
            for name, label in {"Sale": "판매", "Gross": "매출", "Net": "매출", "Day": "판매일"}.items()
        ),
        bindings="""
            entities: {Sale: {table: sale, attributes: {Day: {sql: day, type: date}}}}
            metrics: {Gross: {entity: Sale, sql: SUM(amount)}, Net: {formula: Gross * 0.9}}""",
        data="CREATE TABLE sale (amount INT, day DATE, memo TEXT); CREATE TABLE spare (x INT);",
    )
    report = nexus.imports.coverage()
    assert [(each.label, each.terms) for each in report.collisions] == [("매출", ("Gross", "Net"))]
    assert (report.unnamed_columns, report.unbound_tables) == (("sale.memo",), ("spare",))
    assert report.advice[0].text().startswith('"매출" names Gross, Net.')
