import json
import unicodedata

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from openpyxl import Workbook, load_workbook
from rdflib import SKOS, Graph

from datanexus.catalog.exchange.exporting import exported
from datanexus.catalog.exchange.sheet_reading import read_glossary_sheets
from datanexus.errors import InputError, ProblemsError
from datanexus.ontology import vocabulary as v
from datanexus.ontology.glossary import Glossary
from datanexus.ontology.term import Label, Note, Term, concept
from datanexus.workspace.sheets import read_sheets
from tests.glossary.shop import said
from tests.glossary.vocabulary import AWKWARD
from tests.workspaces import PREFIXES

SHEET = '용어,영문명,동의어,정의,상위어\n미수금,receivable,"외상, 받을 돈",아직 못 받은 돈,재무\n대손,bad debt,,떼인 돈,미수금\n'


@pytest.fixture
def bring(shop, tmp_path):
    def bring(name, text, encoding="utf-8", **options):
        (tmp_path / name).write_text(text, encoding)
        return shop.glossary.import_file(tmp_path / name, **options)

    return bring


@pytest.mark.parametrize("suffix", [".ttl", ".rdf", ".nt", ".jsonld", ".csv", ".xlsx"])
def test_export_then_import_loses_nothing(open_workspace, tmp_path, suffix):
    here, there, file = open_workspace(glossary=AWKWARD), open_workspace(), tmp_path / f"out{suffix}"
    file.write_bytes(here.glossary.export(suffix))
    there.glossary.import_file(file)
    assert said(there.ontology.glossary) == said(here.ontology.glossary)
    assert here.glossary.import_file(file).edits == 0


@settings(max_examples=40, suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow])
@given(st.lists(st.text("a가 ,;|\n\t'\"=-@", min_size=1, max_size=5), min_size=2, max_size=4, unique=True))
def test_any_text_survives_a_sheet(tmp_path, texts):
    labels = (Label(texts[0], "ko"), *(Label(text, "ko", "alt") for text in texts[1:]))
    term = concept("A", *labels).merged(Term("", notes=(Note(v.DEFINITION, texts[1], "en"),)))
    (tmp_path / "a.csv").write_bytes(exported(Glossary({term.iri: term}), ".csv"))
    terms, _ = read_glossary_sheets(read_sheets(tmp_path / "a.csv"), Glossary())
    assert terms[term.iri].statements == term.statements


def test_another_library_reads_the_export_and_no_cell_is_a_formula(shop, command, tmp_path):
    assert command("glossary", "export", "-o", tmp_path / "out.ttl").exit_code == 0
    graph = Graph().parse(tmp_path / "out.ttl")
    assert [len(list(graph.subject_objects(each))) for each in (SKOS.prefLabel, SKOS.broader, SKOS.narrower)] == [
        22,
        4,
        4,
    ]
    term = concept("A", Label("=1+1", "en"))
    (tmp_path / "out.xlsx").write_bytes(exported(Glossary({term.iri: term}), ".xlsx"))
    assert {cell.data_type for row in load_workbook(tmp_path / "out.xlsx").active for cell in row} == {"s"}


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (SHEET, "cp949"),
        (SHEET, "utf-8-sig"),
        (unicodedata.normalize("NFD", SHEET).replace(" ", "\xa0"), "utf-8"),
        (SHEET.replace(",", "\t").replace("\t 받", ", 받"), "utf-16"),
        ("재무팀 용어집\n\n" + SHEET.replace("\n", "\r\n,,,,\r\n"), "utf-8"),
        (SHEET.replace(",", ";"), "utf-8"),
    ],
)
def test_a_sheet_reads_the_same_however_it_was_saved(shop, bring, text, encoding):
    assert bring("terms.csv", text, encoding).terms == 2
    term = shop.ontology.term("Receivable")
    assert [label.text for label in term.labels] == ["미수금", "receivable", "외상", "받을 돈"]
    assert (term.definition("ko"), term.broader) == ("아직 못 받은 돈", (v.TERM + "Finance",))
    assert shop.ontology.term("BadDebt").broader == (term.iri,)


def test_a_workbook_with_merged_cells_warns_of_what_it_left_out_or_made(shop, tmp_path):
    book = Workbook()
    for row in (["상위어", "용어", "비고", "정의"], ["채권", "미수금"], [None, 401], [None, None, None, "떠도는 정의"]):
        book.active.append(row)
    book.active.merge_cells("A2:A3")
    book.save(tmp_path / "terms.xlsx")
    warnings = shop.glossary.import_file(tmp_path / "terms.xlsx").warnings
    assert [(each.line, each.message.key.split(".")[1]) for each in warnings] == [
        (1, "unread_columns"),
        (2, "made_for_link"),
        (4, "row_without_name"),
    ]
    assert [each.label for each in shop.glossary.tree("채권").entries] == ["401", "미수금"]


def test_a_parent_that_two_rows_could_be_is_not_guessed(bring):
    with pytest.raises(ProblemsError, match=r"terms\.csv:4: 배 is the preferred label of several"):
        bring("terms.csv", "용어,정의,상위어\n배,과일,\n배,선박,\n돛단배,,배\n")


def test_namesakes_are_told_apart_by_definition_when_a_sheet_is_imported_again(bring):
    assert [bring("terms.csv", "용어,정의\n배,과일\n배,선박\n").edits for _ in range(2)] == [2, 0]


def test_blank_nodes_in_a_ring_read_the_same_each_time(bring):
    text = PREFIXES + ":A a skos:Concept ; <urn:x:p> _:a . _:a <urn:x:p> _:b . _:b <urn:x:p> _:a ."
    assert [bring("ring.ttl", text).edits for _ in range(2)] == [3, 0]


def test_a_disagreement_waits_for_a_steward_unless_the_file_overwrites(shop, bring):
    sheet = "용어,정의,동의어\n순매출,다른 정의,넷매출\n"
    (conflict,) = bring("terms.csv", sheet).conflicts
    assert (conflict.kind, "다른 정의" in conflict.text) == ("differs", True)
    assert shop.glossary.term("넷매출").entry.definition == "총매출에서 반품을 뺀 금액"
    shop.review.approve(shop.review.items("conflict")[0].id)
    assert shop.ontology.term("NetSales").texts(v.DEFINITION) == ("다른 정의",)
    bring("terms.csv", sheet.replace("다른", "셋째"), overwrite=True)
    assert shop.ontology.term("NetSales").texts(v.DEFINITION) == ("셋째 정의",)


def test_imported_terms_keep_their_iris_and_namesakes_are_reported(shop, command, tmp_path):
    file = tmp_path / "other.ttl"
    file.write_text(PREFIXES + '<http://x.org/1> skos:prefLabel "Sales"@en . <http://x.org/Order> skos:prefLabel "x" .')
    assert "Nothing was changed" in command("glossary", "import", file, "--dry-run").output
    assert len(shop.ontology.glossary) == 11
    assert [each.kind for each in shop.glossary.import_file(file).conflicts] == ["same_label", "same_id"]
    assert (shop.ontology.term("Order").label("en"), shop.ontology.label("http://x.org/Order", "en")) == ("order", "x")


def test_skos_xl_alone(shop, bring):
    xl = "@prefix xl: <http://www.w3.org/2008/05/skos-xl#> . <urn:x:a> a skos:Concept ; xl:prefLabel <urn:x:l> ;"
    bring("xl.ttl", PREFIXES + xl + ' xl:altLabel [ xl:literalForm "farm"@en ] . <urn:x:l> xl:literalForm "농업"@ko .')
    assert {*shop.ontology.term("urn:x:a").labels} == {("농업", "ko", "pref"), ("farm", "en", "alt")}


def owl(doctype, body):
    names = f'xmlns:rdf="{v.RDF}" xmlns:rdfs="{v.RDFS}" xmlns:owl="{v.OWL}"'
    return f'<?xml version="1.0"?>\n<!DOCTYPE rdf:RDF [{doctype}]>\n<rdf:RDF {names}>{body}</rdf:RDF>'


def test_owl_with_entities(shop, bring):
    body = """
    <owl:Ontology rdf:about="&ex;"><owl:imports rdf:resource="http://x.invalid/more"/></owl:Ontology>
    <owl:Class rdf:about="&ex;Lease"><rdfs:label xml:lang="en">lease</rdfs:label><rdfs:comment>A let.</rdfs:comment>
      <rdfs:subClassOf rdf:resource="&ex;Contract"/>
      <rdfs:subClassOf><owl:Restriction><owl:onProperty rdf:resource="&ex;binds"/></owl:Restriction></rdfs:subClassOf>
    </owl:Class>
    <owl:Class rdf:about="&ex;Contract"/>
    <owl:ObjectProperty rdf:about="&ex;binds"><rdfs:domain rdf:resource="&ex;Contract"/></owl:ObjectProperty>"""
    assert bring("law.owl", owl('<!ENTITY ex "http://x.invalid/">', body)).terms == 3
    lease = shop.ontology.term("Lease")
    assert (lease.label("en"), lease.definition("en"), lease.broader) == (
        "lease",
        "A let.",
        ("http://x.invalid/Contract",),
    )
    assert "http://x.invalid/binds" in shop.ontology.glossary.predicates


def test_an_entity_is_not_read_from_a_file(bring, tmp_path):
    (tmp_path / "private.txt").write_text("private")
    body = '<owl:Class rdf:about="urn:x:a"><rdfs:label>&e;</rdfs:label></owl:Class>'
    with pytest.raises(ProblemsError, match="Not valid RDF/XML"):
        bring("a.rdf", owl(f'<!ENTITY e SYSTEM "{(tmp_path / "private.txt").as_uri()}">', body))


def chained(definition):
    """A context in which each term is defined by the next."""
    return json.dumps({"@context": {f"t{n}": definition % (n + 1) for n in range(100)} | {"t100": "urn:x/"}})


LAUGHS = '<!ENTITY e0 "ha">' + "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10))


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.ttl", "<urn:a> <urn:p> " + "[ <urn:p> " * 100_000, "nests deeper"),
        ("a.ttl", "# old line ends\r<urn:a> <urn:p> " + "[ <urn:p> " * 100, "nests deeper"),
        ("a.ttl", "<urn:a\u3000#b> <urn:p> " + "[ <urn:p> " * 100, "nests deeper"),
        ("a.jsonld", '{"urn:p":' * 100_000, "nests deeper"),
        ("a.jsonld", chained("t%d"), "nests deeper"),
        ("a.jsonld", chained("t%d:part/"), "nests deeper"),
        ("a.jsonld", chained("t%d")[:-1], r"a\.jsonld:1: Not valid JSON-LD"),
        ("a.rdf", owl("", "<rdf:Description><rdf:value>" * 100_000), "depth"),
        (
            "a.rdf",
            owl(LAUGHS, '<owl:Class rdf:about="urn:a"><rdfs:label>&e10;</rdfs:label></owl:Class>'),
            "amplification",
        ),
        ("a.jsonld", '{"@context": "http://x.invalid/context", "@id": "urn:a"}', "remote context"),
        ("a.ttl", PREFIXES + ":A skos:prefLabel 'a' \n:B a skos:Concept .", r"a\.ttl:8: Not valid Turtle"),
        ("a.ttl", PREFIXES + ":A skos:prefLabel 'a'@en, 'b'@en .", "S14"),
        ("a.ttl", "", "holds no term"),
        ("a.csv", "a,b\n1,2\n", "column of terms"),
        ("a.csv", 'term,definition\nA,"never closed\nB,b\n', "line 2 .* quotation mark"),
        ("a.csv", 'term,definition\nA,a\nB,"closed by chance\nC,"c"\n', "line 3 .* quotation mark"),
        ("a.xlsx", "not a workbook", "Cannot read"),
        ("a.pdf", "", "names no glossary format"),
    ],
    ids=lambda each: each[:14],
)
def test_bad_and_oversize_input_names_its_cause_and_changes_nothing(shop, bring, name, text, cause):
    with pytest.raises(InputError, match=cause):
        bring(name, text)
    assert shop.glossary.unsaved() == []


def test_too_many_triples(bring, monkeypatch):
    monkeypatch.setattr("datanexus.skos.reading.MAX_TRIPLES", 1)
    with pytest.raises(InputError, match="limit of 1 triples"):
        bring("a.nt", "<urn:a> <urn:p> <urn:b> .\n<urn:a> <urn:p> <urn:c> .\n")
