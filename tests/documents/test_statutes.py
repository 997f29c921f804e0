from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from datanexus.documents.formats import read_content
from datanexus.documents.structure.document import structure_of
from datanexus.documents.structure.numbering import article_key, article_name
from datanexus.settings.documents import IdentifierPatterns


def parsed(text, patterns=None):
    return structure_of(read_content(text.encode(), Path("x.md")), "x", patterns or IdentifierPatterns())


def cited(sentence, name="시험법"):
    """By article 10 of a statute of twelve."""
    articles = (f"제{n}조(제목) {sentence if n == 10 else '그러하다.'}" for n in range(1, 13))
    return [link.label for link in parsed("\n".join([f"# {name}", *articles])).links]


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("제2조제1항제3호가목에 따른다.", ["시험법 제2조 제1항 제3호 가목"]),
        ("제2조 내지 제4조를 준용한다.", ["시험법 제2조~제4조"]),
        ("제2조제1항부터 제3항까지에 따른다.", [f"시험법 제2조 제{n}항" for n in (1, 2, 3)]),
        ("전2조의 규정을 준용한다.", ["시험법 제8조", "시험법 제9조"]),
        ("「갑법」 제1조의 자는 같은 법 제2조에 따른다.", ["갑법", "갑법 제1조", "갑법 제2조"]),
        (
            "「갑법」 제1조의 죄, 제2조의 죄를 범한 자는 제3조에 따른다.",
            ["갑법", "갑법 제1조", "갑법 제2조", "시험법 제3조"],
        ),
        ("「갑법」 제2장 잡죄 중 제1조에 따른다.", ["갑법", "갑법 제1조"]),
        ("「갑법」의 경우 그 사람에게는 제90조를 적용한다.", ["갑법", "갑법 제90조"]),
        ("제2조 또는 전조제1항에 따른다.", ["시험법 제2조", "시험법 제9조", "시험법 제9조 제1항"]),
        ("제2조 및 제1항에 따른다.", ["시험법 제2조"]),
        ("「갑법」 제1조, 동 제2조에 따른다.", ["갑법", "갑법 제1조", "갑법 제2조"]),
        ("부칙 제2조에 따른다.", []),
        ("제1항에 따른다.", []),
    ],
)
def test_citations(sentence, expected):
    assert cited(sentence) == expected


def test_a_decree_calls_its_act_법():
    assert cited("법 제5조와 이 영 제2조에 따른다.", "시험법 시행령") == ["시험법 제5조", "시험법 시행령 제2조"]


KEYS = st.builds(article_key, st.integers(1, 2000), st.integers(0, 30))
SENTENCES = st.text("가나다라 ", min_size=1, max_size=12).map(lambda text: f"누구든지 {text}한다.")


@given(
    st.dictionaries(KEYS, st.lists(SENTENCES, min_size=1, max_size=20), min_size=2, max_size=8),
    st.sampled_from(["{}(제목) ", "### {} (제목)\n", "**{}(제목)** ", "{} [제목]\n"]),
)
def test_a_written_statute_reads_back(articles, heading):
    paragraphs = {
        key: [f"{chr(0x2460 + at)} {text}" for at, text in enumerate(articles[key])] for key in sorted(articles)
    }
    found = parsed("\n".join(heading.format(article_name(key)) + "\n".join(each) for key, each in paragraphs.items()))
    assert [(each.key, each.title) for each in found.passages] == [(key, "제목") for key in paragraphs]
    for passage in found.passages:
        for number, text in enumerate(paragraphs[passage.key], 1):
            assert passage.provision(f"제{number}항") == " ".join(text.split())


@given(st.lists(KEYS, min_size=1, max_size=6, unique=True), st.sampled_from([", ", "ㆍ", " 및 ", " 또는 ", "와 "]))
def test_a_list_stays_in_the_act_that_opens_it(keys, separator):
    names = [article_name(key) for key in keys]
    assert cited(f"「갑법」 {separator.join(names)}에 따른다.") == ["갑법", *(f"갑법 {name}" for name in names)]


PIECES = [
    "제",
    "1",
    "22",
    "0",
    "조",
    "의",
    "항",
    "호",
    "(",
    ")",
    "「",
    "」",
    "법",
    "같은 ",
    "부터 ",
    "전",
    "①",
    "1.",
    "가.",
]
PIECES += [
    "\n",
    "\n제3조(가) ",
    "\n부칙\n",
    "\n제1장 ",
    "\n[별표 1]",
    "# ",
    "| ",
    "삭제",
    "다.",
    "REQ-1 ",
    "ID",
    "٣",
    "<16>",
]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=2), max_size=40).map("".join), st.booleans())
def test_any_text_parses_into_well_formed_passages(text, as_statute):
    found = parsed(f"제1조(가) 한다.\n제2조(나) {text}" if as_statute else f"Plain words\n{text}")
    assert all(each.text and each.locator for each in found.passages)
    assert all(len(each.outline) in (0, each.text.count("\n") + 1) for each in found.passages)
    assert all(link.first <= link.last for link in found.links)


def test_a_table_of_contents_is_dropped_and_a_coming_version_is_marked():
    found = parsed("제1조(가)\n제2조(나)\n제1조(가) 이러하다.\n제2조(나) 그러하다.\n제2조(나) 저러하다.")
    assert [(each.kind, each.text) for each in found.passages] == [
        ("article", "이러하다."),
        ("article", "그러하다."),
        ("pending", "저러하다."),
    ]


def test_identifier_patterns_can_be_set():
    text = "## 요건7호 난방\n방은 따뜻하다.\n## 점검1호 온도\n검증 대상: 요건7호\n"
    found = parsed(text, IdentifierPatterns(requirement=r"(?i)요건\d+호", test=r"점검\d+호"))
    assert [(each.kind, each.locator) for each in found.passages] == [("requirement", "요건7호"), ("test", "점검1호")]
    assert [(link.relation, link.label) for link in found.links] == [("verifies", "요건7호")]


def test_cards_in_korean_and_a_traceability_matrix():
    card = "| 요구사항 고유번호 | SFR-00{0} |\n| 요구사항 명칭 | 기능 {0} |\n| 세부 내용 | 저장해야 한다. |\n"
    tests = "## UT-01 저장\n기대 결과: 된다\n## UT-02 삭제\n기대 결과: 된다\n"
    matrix = "## 추적표\n| 요구사항 | 테스트 |\n|---|---|\n| SFR-002 | UT-01 |\n"
    found = parsed(card.format(1) + card.format(2) + tests + matrix)
    assert [(each.locator, each.title) for each in found.passages if each.kind == "requirement"] == [
        ("SFR-001", "기능 1"),
        ("SFR-002", "기능 2"),
    ]
    assert [(link.source, link.relation, link.first) for link in found.links] == [("ut01", "verifies", "sfr002")]


def test_a_long_table_repeats_its_header_and_pages_are_cited():
    rows = "\n".join(f"| town {n} | {'x' * 80} |" for n in range(30))
    found = parsed(f"{{3}}------------\n# Rates\n| Town | Rate |\n|---|---|\n{rows}")
    assert len(found.passages) > 1
    assert {(each.locator, each.text.partition("\n")[0]) for each in found.passages} == {
        ("Rates, p. 4", "| Town | Rate |")
    }


def test_a_list_that_breaks_off_late_is_not_tried_every_other_way():
    assert cited(f"「갑법」 {'제1장 중' * 200} 그 밖에 제2조에 따른다.") == ["갑법", "시험법 제2조"]
