import pytest

from datanexus import documents
from datanexus.errors import InputError, NotFoundError
from datanexus.stores.ledger.document_graph import structure
from tests.documents.samples import ACT_NAME, locators, stocked


@pytest.mark.parametrize(
    ("question", "first"),
    [
        ("연체료는 얼마인가요?", "제3조의2"),
        ("지각비", "제3조의2"),
        ("late fee", "제3조의2"),
        ("제재금", "제3조의2"),
        ("월급은 언제 주나요", "제6조"),
        ("How much may hotels cost?", "Hotels"),
        ("공원시설보호법의 목적", "제1조"),
        ("갑은 어제 친구와 놀러 갔다. 날씨가 좋았다. 갑은 텐트를 쳤다. 허가 없이 야영할 수 있는가?", "제2조"),
    ],
)
def test_first_hit(library, question, first):
    assert locators(library.docs.search(question))[0] == first


def test_the_main_body_outranks_the_supplement_and_few_hits_lead_to_cited_articles(library):
    assert locators(library.docs.search("연체료")) == ["제3조의2", "부칙 제2조 <제100호, 2018. 1. 1.>", "제3조"]


def test_an_exact_reference_comes_before_the_words(library):
    assert locators(library.docs.search("도서관법 제6조 말고 연체료"))[:2] == ["제6조", "제3조의2"]


def test_weak_hits_warn_and_do_not_stand_as_an_answer(library):
    found = library.docs.search("quarterly revenue of hotels by region")
    assert (found.strength, found.answers) == ("weak", False)
    assert "may not answer" in found.notes[0]


def test_no_hits_suggest_keywords(library):
    answer = library.docs.ask("Flihgts")
    assert answer.status == "refused"
    assert "flights" in answer.notes[0]


def test_a_collections_keyword_points_at_it(open_workspace):
    settings = "language: en\ndocuments: {collections: {sea: {documents: [b], keywords: [sailors]}}}"
    files = {"a.txt": "Leave is granted. Leave is paid.", "b.txt": "Leave is granted on shore for some days."}
    nexus = stocked(open_workspace(settings=settings), files)
    assert nexus.docs.search("leave").citations[0].document == "a"
    assert nexus.docs.search("leave for sailors").citations[0].document == "b"


def test_an_empty_library_says_how_to_fill_it(open_workspace):
    assert "docs add" in open_workspace().docs.ask("What is the hotel limit?").text


def test_the_number_of_hits_is_limited(library):
    with pytest.raises(InputError):
        library.docs.search("자료", 201)


def test_a_passage_opens_with_its_neighbours_terms_and_links(library):
    context = library.docs.open(library.docs.search("도서관법 3조의2").citations[0].passage)
    assert [each.locator for each in (*context.before, *context.after)] == ["제2조", "제3조", "제4조", "제5조"]
    assert context.terms == ("urn:li:glossaryTerm:LateFee",)
    links = {(each.outgoing, each.name) for each in context.links}
    assert links == {(True, f"{ACT_NAME} 제3조"), (False, f"{ACT_NAME} 제8조")}
    with pytest.raises(NotFoundError):
        library.docs.open("nothing")


def test_passages_that_mention_a_term(library):
    term = library.ontology.term("urn:li:glossaryTerm:LateFee")
    assert {each.kind for each in documents.mentioning(term, library.caller, library.stores)} == {
        "article",
        "supplement",
    }


def test_structure_becomes_edges(library):
    with library.stores.ledger.read() as tx:
        labelled = [f"{s.source_label} {s.predicate.rpartition(':')[2]} {s.target_label}" for s in structure(tx)]
    assert {each.replace(ACT_NAME, "법") for each in labelled} >= {
        "법 CONTAINS 법 제1장 총칙",
        "법 제1장 총칙 CONTAINS 법 제2조",
        "법 제2조 제1호 CONTAINS 법 제2조 제1호 가목",
        "법 제7조 REFERS_TO 법 제5조",
        "법 시행령 제2조 IMPLEMENTS 법 제3조",
        "법 제3조의2 MENTIONS 연체료",
        "SUB-010 COVERS SYS-001",
        "TC-1 VERIFIES SUB-010",
    }


@pytest.mark.parametrize(
    ("question", "reaches"),
    [
        ("도서관법 3조", True),
        ("Which tests verify SYS-001?", True),
        ("자료를 훼손하면 어떻게 되나요?", True),
        ("Must receipts be kept?", True),
        ("How many hotels did we book?", False),
        ("지난달 연체료 합계", False),
        ("2024 hotels", False),
        ("매출이 3조 넘는 회사", False),
    ],
)
def test_only_questions_about_documents_are_answered_from_them(library, question, reaches):
    answer = library.ask(question)
    assert (answer.route == "DOCUMENT_SEARCH" and bool(answer.citations)) is reaches


def test_a_follow_up_stays_in_the_statute(library):
    assert library.ask("제2조는?", previous=["공원시설보호법 1조"]).citations[0].document == "공원시설보호법"
