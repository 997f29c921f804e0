"""Rules, policies and specifications, as companies write them."""

import pytest

from datanexus import Nexus
from tests.documents import writers
from tests.documents.samples import locators, stocked
from tests.documents.test_formats import read
from tests.workspaces import write_workspace

RULES = """\
주식회사 가람 취업규칙
제 1 조 【목 적】 ① 사원에게 적용한다. ② 임원은 제외한다.
제 2 조 【휴가】
1. 휴가는 15일이다.
2. 다음 때에는 더 준다.
1) 결혼
2) 출산
제 3 조 【징계】
(1) 지각하면 경고한다.
(2) 제 2 조 제 2 항은 적용하지 아니한다.
제 4 조 【포상】
➀ 상을 준다.
➁ 상금을 준다.
"""
PERSONNEL = """\
# 인사규정
## 제1조 승진
취업규칙 제3조의 징계를 받으면 승진할 수 없다.
### 심사 배점
근무평정 70%
## 제2조 정년
정년은 60세로 한다.
"""
BOOK = """\
복무규정
제1조(목적) 복무를 정한다.
제2조(근무) 9시에 출근한다.
부칙
오늘부터 시행한다.
정보 보안 요령
제1조(목적) 보안을 정한다.
제2조(암호) 암호는 90일마다 바꾼다.
"""
POLICY = """\
Remote Work Policy
1. Eligibility
1.1 Staff may work remotely up to three days a week.
1.2 Interns may not.
2. Equipment
The company provides these, under DOC-77:
1. Laptop
2. Screen
"""
BACKLOG = """\
Issue key,Summary,Issue Type,Parent,Related requirements
PAY-1,Refund,Requirement,,
PAY-2,Part refund,Requirement,PAY-1,
PAY-3,Receipt,Requirement,,PAY-2
PAY-4,Export,Requirement,,
"""
CHECKS = """\
Test ID,Requirement(s),Expected result
QA-1,PAY-1~PAY-3,Paid
QA-2,PAY-3,Mailed
,PAY-4,Saved
QA-3,,Starts
"""
FILES = {"a.txt": RULES, "b.md": PERSONNEL, "c.txt": BOOK, "wfh.txt": POLICY, "d.csv": BACKLOG, "e.csv": CHECKS}


@pytest.fixture(scope="module")
def company(tmp_path_factory):
    with Nexus.open(write_workspace(tmp_path_factory.mktemp("company"))) as nexus:
        yield stocked(nexus, FILES)


@pytest.mark.parametrize(
    ("question", "text"),
    [
        ("취업규칙 1조 2항", "② 임원은 제외한다."),
        ("취업규칙 2조 1항", "1. 휴가는 15일이다."),
        ("취업규칙 2조 1호", "1. 휴가는 15일이다."),
        ("취업규칙 2조 2항 2호", "2) 출산"),
        ("취업규칙 3조 1항", "(1) 지각하면 경고한다."),
        ("취업규칙 4조 2항", "② 상금을 준다."),
        ("보안 요령 제2조", "암호는 90일마다 바꾼다."),
        ("복무규정 제2조", "9시에 출근한다."),
        ("Remote Work Policy section 2", "The company provides these, under DOC-77:\n1. Laptop\n2. Screen"),
    ],
)
def test_a_part_is_quoted_however_it_is_marked(company, question, text):
    assert [each.text for each in company.ask(question).citations] == [text]


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("취업규칙 3조를 인용하는 조문", ["제1조"]),
        ("취업규칙 3조가 인용하는 조문", ["제2조"]),
        ("심사 배점", ["제1조", "제3조"]),
        ("정년이 몇 살이야", ["제2조"]),
        ("Clause 1.2 of the Remote Work Policy", ["1. Eligibility"]),
        ("Remote Work Policy section 7", []),
        ("단체협약 제4조", []),
        ("DOC-77", ["2. Equipment"]),
        ("DOC-3", []),
        ("Which tests verify PAY-2?", ["QA-1"]),
        ("Which tests verify PAY-4?", ["QA-2"]),
        ("Which tests verify both PAY-1 and PAY-3?", ["QA-1"]),
        ("Which tests verify ORD-1?", []),
        ("Which tests have no requirement?", ["QA-3"]),
        ("Parents of PAY-3", []),
        ("Which requirements are related to PAY-3?", ["PAY-2"]),
        ("PAY-2~PAY-4", ["PAY-2", "PAY-3", "PAY-4"]),
    ],
)
def test_what_is_cited(company, question, expected):
    assert locators(company.ask(question)) == expected


def test_how_many_is_about_rules_when_it_asks_what_is_allowed(company):
    assert locators(company.ask("How many days a week can staff work remotely?"))[0] == "1. Eligibility"


def test_a_rule_book_is_replaced_as_a_whole(open_workspace, tmp_path):
    docs, book = open_workspace().docs, tmp_path / "book.txt"
    book.write_text(BOOK, "utf-8")
    assert [each.others for each in docs.add([book])] == [("정보 보안 요령",)]
    assert docs.add([book])[0].status == "unchanged"
    book.write_text(BOOK.partition("정보")[0], "utf-8")
    docs.add([book])
    assert [each.name for each in docs.list()] == ["복무규정"]


def test_automatic_numbers_in_hwpx_and_html():
    levels = [("DIGIT", "제^1조"), ("CIRCLED_DIGIT", "^2")]
    hwpx = writers.hwpx("# (목적) 정한다.\n# (지원)\n## 밥을 준다.\n## 책을 준다.", levels)
    assert read(hwpx, "a.hwpx").passages[1].provision("제2항") == "② 책을 준다."
    html = "<p>제1조(목적) 정한다.<p>제2조(지원)<ol><li>밥을 준다.<li><p>책을 준다.<ol><li>소설<li>시집</ol></ol>"
    assert read(html.encode(), "a.html").passages[1].provision("제2항 제2호") == "2) 시집"


def test_words_content_controls_and_inherited_headings_are_read():
    from docx import Document
    from docx.enum.style import WD_STYLE_TYPE
    from docx.oxml import OxmlElement

    document = Document()
    document.styles.add_style("Own", WD_STYLE_TYPE.PARAGRAPH).base_style = document.styles["Heading 2"]
    document.add_paragraph("Leave", "Own")
    paragraph = document.add_paragraph("Twenty days.")._p
    paragraph.addprevious(control := OxmlElement("w:sdt"))
    control.append(OxmlElement("w:sdtContent"))
    control[0].append(paragraph)
    assert [(each.locator, each.text) for each in read(writers.saved(document), "a.docx").passages] == [
        ("Leave", "Twenty days.")
    ]


def test_an_articles_title_may_wrap_in_a_pdf():
    title = "휴가 중인 사원에게 업무를 맡기는 경우의 절차와 그 보상에 관한 기준"
    found = read(writers.pdf(f"제1조(목적) 정한다.\n제2조({title}) 따로 정한다."), "a.pdf")
    assert [each.locator for each in found.passages] == ["제1조", "제2조"]


def test_a_card_keeps_its_own_rows_and_no_others():
    card = "| 요구사항 분류 | {0} |\n| 요구사항 ID | SFR-{0} |\n| 정의 | 해야 한다 |\n"
    found = read((card.format(1) + card.format(2) + "| 정의 | 머리가 잘렸다 |").encode(), "a.md")
    assert [each.text for each in found.passages if each.key] == [card.format(n).strip() for n in (1, 2)]


def test_what_follows_a_tests_steps_belongs_to_the_test():
    text = "## T1 - Boil test\n| T1-1 | Test filling |\n| T1-2 | Test heating |\nVerifies: SYS-001"
    assert [(link.source, link.label) for link in read(text.encode(), "a.md").links] == [("t1", "SYS-001")]
