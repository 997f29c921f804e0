import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.documents.samples import ACT_NAME, locators


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        (f"{ACT_NAME} 제3조", ["제3조"]),
        ("도서관운영및지원에관한법률3조2항", ["제3조 제2항"]),
        ("「도서관지원법」 제3조의2 ①", ["제3조의2 제1항"]),
        ("도서관법 3-2조 보여줘", ["제3조의2"]),
        ("도서관법 제2조 제1호 나목", ["제2조 제1호 나목"]),
        ("도서관법 5조 1항", ["제5조"]),
        ("도서관법 제3조 1항과 2항", ["제3조 제1항", "제3조 제2항"]),
        ("도서관법 제3조 1~2항", ["제3조 제1항", "제3조 제2항"]),
        ("도서관법 2조 1호 가목 및 나목", ["제2조 제1호 가목", "제2조 제1호 나목"]),
        ("도서관법 5조와 같은 법 시행령 2조", ["제5조", "제2조"]),
        ("제8조 도서관법, 제3조 공원시설보호법", ["제8조", "제3조"]),
        ("도서관 운영 지원에 관한 법률 7조", ["제7조"]),
        ("공시 2조", ["제2조"]),
        ("도서관법 7조 원문", ["제7조"]),
        ("도서관법 제8조(준용)", ["제8조"]),
        ("도서관법 제3조의2 항소", ["제3조의2"]),
        ("도서관법 7", ["제7조"]),
        ("도서관법 5, 7조", ["제5조", "제7조"]),
        ("도서관법 5~7조", ["제5조", "제6조", "제7조"]),
        ("도서관법 제3장", ["제7조", "제8조"]),
        ("도서관법 부칙 제2조", ["부칙 제2조 <제100호, 2018. 1. 1.>"]),
        ("도서관법 시행령 별표 1", ["별표 1"]),
        ("What does Article 3(2) of 도서관법 say?", ["제3조 제2항"]),
        ("Article 2 of the Park Protection Act", ["제2조"]),
        ("숲지킴법 3조", ["제3조"]),
        ("8조 검색", ["제8조"]),
        ("sys_001을 보여줘", ["SYS-001"]),
        ("What is the procedure of TC-1?", ["TC-1"]),
        ("What requirement is SUB-010?", ["SUB-010"]),
    ],
)
def test_look_up(library, question, expected):
    answer = library.docs.ask(question)
    assert (answer.template_id, locators(answer)) == ("DOCUMENT_LOOKUP", expected)


def test_a_short_name_is_answered_with_the_full_one_and_just_the_provision(library):
    answer = library.docs.ask("도서관법 3조 1항")
    assert ACT_NAME in answer.text
    assert answer.citations[0].text == "① 이용자는 자료를 14일 동안 대출할 수 있다."


@pytest.mark.parametrize(
    ("question", "named"),
    [
        ("도서관법 제99조", "제99조"),
        ("도서관법 제3조 제7항", "제7항"),
        ("도서관법 시행령 별표 4", "별표 4"),
        ("도서관법 시행규칙 제1조", "시행규칙"),
        ("공원법 제3조", "공원법"),
        ("Article 8 of the Harbour Act", "Harbour Act"),
        ("구 도서관법 제3조", "구 도서관"),
        ("일본 공원시설보호법 제3조", "일본"),
        ("등대의 설치 및 관리에 관한 법률 제8조", "등대의 설치 및 관리에 관한 법률"),
        ("가람시 도서관 조례 제8조", "조례"),
        ("제77조", "제77조"),
        ("Which tests verify SYS-009?", "SYS-009"),
    ],
)
def test_what_does_not_exist_is_said_not_to(library, question, named):
    answer = library.docs.ask(question)
    assert (answer.status, answer.citations) == ("refused", ())
    assert named in answer.text


@pytest.mark.parametrize(
    "question",
    ["도서관법 제5조를 인용하지 않는 조문", "Which requirements does TC-1 not cover?", "도서관법 5조 다음 조"],
)
def test_a_template_is_not_passed_off_for_its_opposite(library, question):
    answer = library.docs.ask(question)
    assert (answer.status, answer.citations) == ("refused", ())


def test_a_deleted_article_is_marked(library):
    assert "삭제" in library.docs.ask("도서관법 4조").notes[0]


def test_an_article_of_no_named_statute_is_asked_back_with_options_that_work(library):
    answer = library.docs.ask("2조 검색")
    assert (answer.status, len(answer.options)) == ("clarify", 3)
    assert all(locators(library.docs.ask(option)) == ["제2조"] for option in answer.options)


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("도서관법 제8조가 인용하는 조문은?", "제3조 제3조의2 제5조"),
        ("도서관법 7조에 나오는 다른 조문", "제5조"),
        ("Which articles does 도서관법 Article 7 refer to?", "제5조"),
        ("도서관법 제5조를 준용하는 조항", "제7조 제8조"),
        ("도서관법 5조가 등장하는 조문은?", "제7조 제8조"),
        ("Where is 도서관법 제5조 mentioned?", "제7조 제8조"),
        ("도서관법 제3조를 인용하는 같은 법 조문", "제3조의2 제8조"),
        ("도서관법 제3조를 인용하는 다른 법령의 조문", "제2조"),
        ("도서관법 시행령에서 법 제3조를 인용하는 조문은?", "제2조"),
        ("도서관법 3조 2항에 따른 시행령 규정", "제2조"),
        ("도서관법 시행령 제2조의 근거 조문", "제3조"),
        ("도서관법 제5조를 위반하면 받는 처벌은?", "제7조"),
        ("도서관법 제3조의2와 관련된 조문", "제3조 제8조"),
        ("Which tests verify SYS-001?", "TC-1"),
        ("SUB-012는 어떤 시험으로 검증되나요?", "TC-2"),
        ("What is TC-1 testing?", "SUB-010 SYS-001"),
        ("Which requirements derive from SYS-001?", "SUB-010"),
        ("Which requirements build on SYS-001?", "SUB-010"),
        ("SYS-001을 구체화한 요구사항", "SUB-010"),
        ("SUB-011은 어디서 파생됐어?", "SUB-010"),
        ("Which requirements does SUB-010 cover?", "SYS-001"),
        ("Which requirements are related to SUB-010?", "SYS-001 SUB-011"),
        ("Which tests verify the children of SYS-002?", "SUB-012 TC-2"),
        ("Which components does SUB-011 mention?", "HTR"),
        ("도서관법 제7조를 어기면 벌칙은?", "제7조"),
        ("Which tests verify the parent requirement SYS-001?", "TC-1"),
        ("Which tests verify the parent of SUB-011?", "SUB-010 TC-1"),
        ("도서관법 제3조를 인용하는 조문 중 도서관법 외의 것", "제2조"),
        ("Decompose SYS-001", "SUB-010 SUB-011"),
        ("SUB-010의 추적성", "SYS-001 SUB-011 TC-1"),
        ("What mentions SYS-002?", "SUB-011 SUB-012"),
        ("HTR 요구사항", "SUB-010 SUB-011"),
        ("Which tests involve the heating element?", "TC-1"),
        ("Which requirements of the heating element have no test?", "SUB-011"),
        ("시험이 없는 요구사항은?", "SYS-002 SUB-011"),
    ],
)
def test_links(library, question, expected):
    assert sorted(locators(library.docs.ask(question))) == sorted(expected.split())


def test_cited_articles_that_are_not_held_are_named(library):
    assert "공공요금법 제8조" in library.docs.ask("도서관법 제3조의2가 인용하는 조문").notes[0]


def test_a_template_that_finds_nothing_points_at_similar_passages_without_citing_them(library):
    answer = library.docs.ask("Which tests verify SYS-002?")
    assert answer.citations == ()
    assert "SUB-012 → TC-2" in answer.notes[0]


def test_a_question_without_an_identifier_goes_on_through_the_graph(library):
    answer = library.docs.ask("Which test verifies the requirement on boiling a litre?")
    assert ["TC-1", "VERIFIES", "SYS-001"] in [row[:3] for row in answer.rows]


PIECES = ["도서관법", "시행령", "제", "3", "999999", "조", "의", "항", "①", "부터", "~", ",", " ", "부칙", "별표", "장"]
PIECES += ["SYS-001", "TC-", "@", "인용", "요구사항", "test", "Article", "the", "Act", "(", "법", "을", "٣", "²"]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=9).map("".join))
def test_any_question_gets_an_answer_that_quotes_only_real_text(library, question):
    for citation in library.docs.ask(question).citations:
        assert citation.text in library.docs.open(citation.passage).passage.text
