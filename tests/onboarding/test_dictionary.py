import csv
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from datanexus.catalog.imports.dictionary_sheets import read_dictionary
from datanexus.errors import InputError, ProblemsError
from datanexus.stores.warehouse.described import Column, Table
from datanexus.workspace.sheets import Sheet
from tests.onboarding.club import CODES, DEFINITIONS, accepted, called, workbook

TABLES = [
    Table("TB_CUST", columns=(Column("CUST_NO", "number"), Column("CUST_NM", "text"))),
    Table("items", columns=(Column("code", "text"), Column("name", "text"))),
]
CUSTOMER = {("TB_CUST", ""): "고객", ("TB_CUST", "CUST_NO"): "고객번호", ("TB_CUST", "CUST_NM"): "고객명"}


def sheet(text, name="Sheet1"):
    return Sheet(name, [[cell.strip() for cell in line.split("|")] for line in text.split("/")])


def names(*sheets):
    return {key: entry.name for key, entry in read_dictionary(sheets, TABLES).entries.items()}


@pytest.mark.parametrize(
    "layout",
    [
        "테이블ID|테이블명|컬럼ID|컬럼명 / TB_CUST|고객|CUST_NO|고객번호 / TB_CUST|고객|CUST_NM|고객명",
        "정의서 / / 작성자|김 / 테이블명|테이블ID|컬럼명|컬럼ID / 고객|tb_cust|고객번호|cust_no / ||고객명|cust_nm",
        "테이블|테이블|컬럼|컬럼 / 물리명|논리명|물리명|논리명 / DW.TB_CUST|고객|CUST_NO|고객번호 / ||CUST_NM|고객명",
        "테이블명|TB_CUST|논리명|고객 / No|컬럼명|속성명|타입 / 1|CUST_NO|고객번호|INT / 2|CUST_NM|고객명|CHAR",
        "테이블 ID|TB_CUST / 테이블명|고객 / 영문명|한글명|PK / CUST_NO|고객번호|Y / CUST_NM|고객명|",
        "1. TB_CUST (고객) / 컬럼명(영문)|컬럼명(한글) / CUST_NO|고객번호 / CUST_NM|고객명",
        "Table|Table Label|Column Name|Logical Name / TB_CUST|고객|CUST_NO|고객번호 / TB_CUST|고객|CUST_NM|고객명",
        "Field|Business Term|TAB_NM / TB_CUST.CUST_NO|고객번호|고객 / TB_CUST.CUST_NM|고객명",
        "TABLE ID|TB_CUST|TABLE 명|고객 / 컬럼ID|컬럼명 / CUST_NO|고객번호 / CUST_NM|고객명 / 인덱스명|IX1 / CUST_NM|오름차순",
    ],
)
def test_layouts_of_table_definitions(layout):
    assert names(sheet(layout)) == CUSTOMER


def test_a_sheet_a_table_with_a_list_of_tables():
    index = sheet("No|테이블명|한글명|설명 / 1|TB_CUST|고객|구매한 사람. / 2|TB_GONE|옛것|")
    own = sheet("컬럼명|논리명 / CUST_NO|고객번호 / CUST_NM|고객명 / OLD_CD|옛코드", "TB_CUST")
    assert names(index, own) == CUSTOMER
    read = read_dictionary([index, own], TABLES)
    assert read.entries["TB_CUST", ""].about == "구매한 사람."
    assert read.notes[0].text().endswith("(2): TB_GONE, TB_CUST.OLD_CD.")


def test_columns_may_be_called_as_headings_are():
    own = sheet("Column|Description / code|What the till scans. / name|What the shelf says.", "items")
    read = read_dictionary([own], TABLES)
    assert (read.entries["items", "name"].about, read.codes) == ("What the shelf says.", [])


CELLS = st.sampled_from(
    ["", "테이블명", "컬럼명", "논리명", "설명", "코드", "코드명", "약어", "TB_CUST", "CUST_NO", "고객"]
)


@given(st.lists(st.lists(CELLS, max_size=5), max_size=6))
@settings(max_examples=300)
def test_any_grid_names_only_what_the_database_has(rows):
    assert names(Sheet("any", rows)).keys() <= CUSTOMER.keys()


@pytest.fixture
def dictionary(tmp_path):
    rows = [("클럽 DW 테이블정의서",), (), *DEFINITIONS]
    return workbook(tmp_path / "정의서.xlsx", ["A1:G1", "A4:A6", "B4:B6"], 정의=rows, 코드=CODES, 표지=[("v1",)])


def test_a_dictionary_gives_names_keys_references_and_codes(club, dictionary):
    imported = club.imports.dictionary([dictionary])
    assert "정의:6: TB_CNTR_MST.RGN_CD = 권역코드." in [line for i in imported.items for line in i.proposal.evidence]
    assert club.ontology.glossary.labelled("권역") == ()
    assert "표지" in accepted(club, imported)
    ontology, region = club.ontology, called(club, "권역")
    assert (ontology.label(region, "ko"), ontology.term(region).definition("ko")) == (
        "권역코드",
        "센터가 속한 영업 권역.",
    )
    assert ontology.bindings.attributes[region].codes == {"01": "수도권", "02": "남부권"}
    assert ontology.bindings.attributes[called(club, "회원등급")].codes == {"1": "일반", "2": "우수"}
    assert ontology.bindings.attributes[called(club, "사물함수")].aggregate == "none"
    answer = club.queries.sql(f"SELECT {region}, SUM({called(club, '납부금액')}) FROM semantic GROUP BY 1")
    assert dict(answer.rows) == {"01": 700, "02": 800}
    assert [each.text() for each in club.imports.validate() if each.severity == "error"] == []
    assert club.imports.dictionary([dictionary]).items == ()


def test_csv_gives_what_a_workbook_gives(club, drafted, dictionary, tmp_path):
    for name, rows in (("a.csv", DEFINITIONS), ("b.csv", CODES)):
        with (tmp_path / name).open("w", encoding="utf-16", newline="") as file:
            csv.writer(file, delimiter=";").writerows(rows)
    from_csv = club.imports.dictionary([tmp_path / "a.csv", tmp_path / "b.csv"]).items
    assert [i.id for i in club.imports.dictionary([dictionary]).items] == [i.id for i in from_csv]


def test_standard_words_spell_out_physical_names(club, tmp_path):
    words = [("표준단어명", "영문약어", "동의어"), ("환불", "RFND", "환급"), ("금액", "AMT", "")]
    accepted(club, club.imports.dictionary([workbook(tmp_path / "words.xlsx", 단어=words)]))
    assert club.ontology.bindings.attributes[called(club, "환불금액")].sql == "RFND_AMT"
    assert called(club, "환급금액") == called(club, "환불금액")


def test_english_names_replace_wrong_guesses_and_make_codes_terms(club, tmp_path):
    guessed = called(club, "결제월")
    columns = [("테이블", "컬럼", "한글명", "영문명"), ("TB_DUES", "PAYMENT_MTH_CD", "납부방법", "Payment Method")]
    codes = [("컬럼명", "코드", "코드명", "영문명"), ("PAYMENT_MTH_CD", "CC", "카드", "Card"), ("", "CA", "현금", "")]
    accepted(club, club.imports.dictionary([workbook(tmp_path / "d.xlsx", a=columns, b=codes)]))
    assert called(club, "payment method") == guessed
    assert club.ontology.glossary.labelled("결제월") == ()
    assert club.ontology.bindings.values[called(club, "card")].value == "CC"
    assert club.ontology.bindings.attributes[guessed].codes == {"CA": "현금"}


def test_what_the_data_contradicts_is_named_and_not_used(club, tmp_path):
    rows = [("테이블", "컬럼", "논리명", "PK", "FK"), ("TB_CNTR_MST", "CNTR_NM", "센터명", "", "TB_MBR_MST")]
    codes = [("그룹", "코드", "코드명"), ("APRV_CD", "X", "모름")]
    notes = accepted(club, club.imports.dictionary([workbook(tmp_path / "d.xlsx", a=rows, b=codes)]))
    assert "values do not match" in notes
    assert "holds their codes: APRV_CD" in notes
    assert club.ontology.bindings.parents["Cntr"] == []


def test_a_file_that_is_no_dictionary_is_refused(club, tmp_path):
    with pytest.raises(InputError, match="Found no table definitions"):
        club.imports.dictionary([workbook(tmp_path / "menu.xlsx", 점심=[("월", "국수")])])


def test_proposals_are_taken_singly_and_a_rejection_lasts(club, dictionary):
    first, second, *rest = club.imports.dictionary([dictionary]).items
    club.review.approve(first.id)
    club.review.reject(second.id)
    assert [each.id for each in club.imports.dictionary([dictionary]).items] == [each.id for each in rest]
    assert club.imports.waiting("queries") == []


def test_a_newer_proposal_replaces_one_that_still_waits(club, tmp_path):
    for name in ("지점명", "센터명"):
        rows = [("테이블", "컬럼", "논리명"), ("TB_CNTR_MST", "CNTR_NM", name)]
        club.imports.dictionary([workbook(tmp_path / "d.xlsx", a=rows)])
    (waiting,) = club.imports.waiting()
    assert "센터명" in waiting.proposal.evidence[0]


def test_a_proposal_cannot_be_taken_without_one_that_it_needs(drafted, tmp_path):
    nexus = drafted("CREATE TABLE a (k TEXT, z INT); CREATE TABLE b (p TEXT); INSERT INTO a VALUES ('x', 1);")
    rows = [("table", "column", "key", "references"), ("a", "k", "PK", ""), ("b", "p", "", "a")]
    *_, link = nexus.imports.dictionary([workbook(tmp_path / "d.xlsx", a=rows)]).items
    assert link.proposal.evidence[-1] == "Needs this proposal too: Entity a"
    with pytest.raises(ProblemsError, match="no key"):
        nexus.review.approve(link.id)


def test_the_commands(cli, club, dictionary):
    root = club.stores.root
    assert "Proposals waiting" in cli("-w", root, "import", "dictionary", dictionary).stdout
    assert "Proposals accepted" in cli("-w", root, "import", "accept", "--source", "dictionary").stdout
    again = cli("-w", root, "import", "dictionary", dictionary, "--json", "--accept")
    assert json.loads(again.stdout)["proposals"] == []
    assert "Fix first:" in cli("-w", root, "coverage").stdout
    assert cli("-w", root, "import", "dictionary", root / "none.xlsx").returncode == 2


@pytest.mark.parametrize("about", ["결과 (S: 성공, F: 실패)", "S=성공 F=실패", "S:성공/F:실패.", "S-성공 / F-실패"])
def test_codes_written_in_a_description(club, tmp_path, about):
    rows = [("테이블", "컬럼", "논리명", "비고"), ("TB_DUES", "APRV_CD", "결과코드 (Outcome)", about)]
    accepted(club, club.imports.dictionary([workbook(tmp_path / "d.xlsx", a=rows)]))
    assert club.ontology.bindings.attributes[called(club, "outcome")].codes == {"S": "성공", "F": "실패"}


def test_a_group_is_matched_by_its_values_only_with_a_like_name(club, tmp_path):
    columns = [("테이블", "컬럼", "논리명"), ("TB_DUES", "APRV_CD", "납부결과코드")]
    codes = [("그룹", "그룹명", "코드", "코드명"), ("G1", "결과", "S", "성공"), ("", "", "F", "실패")]
    codes += [("G2", "요일", "1.0", "월"), ("", "", "2.0", "화")]
    notes = accepted(club, club.imports.dictionary([workbook(tmp_path / "d.xlsx", a=columns, b=codes)]))
    assert club.ontology.bindings.attributes[called(club, "납부결과")].codes == {"S": "성공", "F": "실패"}
    assert notes.endswith("holds their codes: G2.")
