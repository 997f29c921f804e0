import csv
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from datanexus.catalog.imports.saved_queries import MAX_QUERY_CHARACTERS, read_queries
from datanexus.errors import InputError
from tests.onboarding.club import accepted, called, measured, workbook

PAID = "FROM TB_DUES p WHERE p.APRV_CD = 'S'"
QUERY = "SELECT SUM(PAYMENT_AMT) AS paid\n  FROM TB_DUES"


@pytest.fixture
def learn(tmp_path):
    def run(nexus, *queries, times=2):
        (tmp_path / "saved.sql").write_text("\n;\n".join(queries * times), "utf-8")
        return accepted(nexus, nexus.imports.queries(tmp_path))

    return run


def test_a_recurring_aggregate_is_a_metric_under_its_habitual_filter(club, learn):
    learn(
        club,
        f"SELECT SUM(p.PAYMENT_AMT) AS 회비수입 {PAID} -- 성공 납부만\n AND p.PAYMENT_DT >= '2025-02-01'",
        f"SELECT PAYMENT_MTH_CD, ROUND(sum(payment_amt)) collections {PAID} GROUP BY 1",
        f"SELECT SUM(PAYMENT_AMT) AS 회비수입 {PAID} AND PAYMENT_MTH_CD = 'CC'",
        times=1,
    )
    assert measured(club, "회비수입") == measured(club, "collections") == measured(club, "결제금액") == 1100
    assert club.ontology.bindings.segments[called(club, "성공 납부")].where == "APRV_CD = 'S'"


def test_arithmetic_becomes_a_formula_and_a_percentage_a_fraction(club, learn):
    learn(club, f"SELECT 100.0 * SUM(RFND_AMT) / NULLIF(SUM(PAYMENT_AMT), 0) AS refund_rate {PAID}")
    assert measured(club, "refund rate") == pytest.approx(50 / 1100)
    assert club.ontology.bindings.metrics[called(club, "refund rate")].unit == "%"


def test_a_recurring_join_is_a_relationship(club, learn):
    join = "FROM TB_DUES p JOIN TB_MBR_MST m USING (MBR_NO), TB_CNTR_MST c WHERE c.CNTR_ID = m.HM_CTR"
    learn(
        club, f"SELECT c.CNTR_NM, SUM(PAYMENT_AMT) AS 회비총액, COUNT(DISTINCT m.MBR_NO) AS 납부자수 {join} GROUP BY 1"
    )
    assert measured(club, "회비총액", by="cntr name") == {"한강센터": 700, "바다센터": 800}
    assert measured(club, "납부자수") == 3


def test_a_count_under_a_filter_is_a_segment_with_its_own_date(club, learn):
    learn(club, "SELECT COUNT(*) AS 탈퇴회원수 FROM TB_MBR_MST WHERE ST_CD = 'W' AND WTHD_DT >= :since")
    bindings = club.ontology.bindings
    segment = bindings.segments[called(club, "탈퇴회원")]
    assert (segment.where, bindings.attributes[segment.time].sql) == ("ST_CD = 'W'", "WTHD_DT")


def test_only_a_mark_such_as_test_holds_for_everyone(club, learn):
    learn(club, "SELECT COUNT(*) AS 회원수 FROM TB_MBR_MST WHERE TEST_YN = 'N' AND ST_CD <> 'W'", times=3)
    assert club.queries.sql("SELECT MEASURE(Member) FROM semantic").rows[0][0] == 3
    assert club.ontology.glossary.labelled("회원수") == ()
    assert "ST_CD <> 'W'" in [each.where for each in club.ontology.bindings.segments.values()]


def test_a_figure_read_at_the_latest_date_is_a_balance(club, learn):
    learn(club, "SELECT SUM(LCKR_CNT) lockers FROM TB_CNTR_MM WHERE BASE_DT = (SELECT MAX(BASE_DT) FROM TB_CNTR_MM)")
    assert measured(club, "lockers") == 15


@pytest.mark.parametrize(
    ("queries", "cause"),
    [
        ([f"SELECT SUM(PAYMENT_AMT) AS 매출 {PAID}", f"SELECT SUM(RFND_AMT) AS 매출 {PAID}"], "different things"),
        ([f"SELECT SUM(PAYMENT_AMT) AS 매출 {PAID} AND MBR_NO IN (SELECT 1)"], "No binding can state"),
        (["SELECT SUM(GRD_CD) AS 매출 FROM TB_DUES JOIN TB_MBR_MST USING (MBR_NO)"], "repeats the rows"),
        ([f"SELECT SUM(SUM(PAYMENT_AMT)) OVER () AS 매출 {PAID}"], "more than an aggregate"),
        ([f"SELECT SUM(PAYMENT_AMT) AS 전월매출 {PAID} AND PAYMENT_DT >= '2025-02-01'"], "one period"),
        ([f"SELECT PAYMENT_DT, SUM(PAYMENT_AMT) AS daily_sales {PAID} GROUP BY 1"], "one period"),
        ([f"SELECT SUM(CASE WHEN PAYMENT_DT > '2025-02-01' THEN PAYMENT_AMT END) AS 매출 {PAID}"], "one period"),
    ],
)
def test_a_doubtful_figure_is_named_and_left_out(club, learn, queries, cause):
    assert cause in learn(club, *queries)
    assert not club.ontology.bindings.metrics


def test_an_inner_join_to_a_filtering_subquery_makes_no_metric(club, learn):
    learn(club, "SELECT SUM(PAYMENT_AMT) AS 매출 FROM TB_DUES p JOIN (SELECT 1 AS n) x ON x.n = p.MBR_NO")
    assert not club.ontology.bindings.metrics


def test_what_occurs_once_is_no_habit(club, learn):
    learn(club, f"SELECT SUM(PAYMENT_AMT) AS 매출 {PAID}", times=1)
    assert not club.ontology.bindings.metrics


def test_joins_on_a_code_group_and_on_a_validity_range(drafted, learn):
    nexus = drafted("""
        CREATE TABLE kinds (grp TEXT, val TEXT, meaning TEXT, PRIMARY KEY (grp, val));
        CREATE TABLE tariff (car TEXT, first_day DATE, last_day DATE, fare INT, PRIMARY KEY (car, first_day));
        CREATE TABLE trip (vehicle TEXT, day DATE, how TEXT);
        INSERT INTO tariff VALUES ('a', '2025-01-01', '2025-02-01', 1), ('a', '2025-02-01', NULL, 10);
        INSERT INTO trip VALUES ('a', '2025-01-31', 'x'), ('a', '2025-02-01', 'x');""")
    dated = "ON f.car = t.vehicle AND f.first_day <= t.day AND t.day < COALESCE(f.last_day, '9999-12-31')"
    learn(
        nexus,
        "SELECT meaning FROM trip t JOIN kinds k ON k.val = t.how AND k.grp = 'HOW'",
        f"SELECT fare FROM trip t JOIN tariff f {dated}",
    )
    coded, valid = nexus.ontology.bindings.parents["Trip"]
    assert (coded.constants, valid.valid.end_inclusive) == ({"grp": "HOW"}, False)
    by_fare = nexus.queries.sql("SELECT TariffFare, MEASURE(Trip) FROM semantic GROUP BY 1")
    assert dict(by_fare.rows) == {1: 1, 10: 1}


def test_commented_queries_become_verified_questions_unless_their_dates_would_go_stale(club, learn):
    notes = learn(
        club,
        f"-- 질문: 성공한 납부는 몇 건인가?\nSELECT COUNT(*) {PAID}",
        f"-- 지난달 납부 건수\nSELECT COUNT(*) {PAID} AND PAYMENT_DT >= '2025-02-01'",
        f"/* 회원 한 명의 납부 */ SELECT * {PAID} AND MBR_NO = #{{member}}",
        "-- 다른 곳\nSELECT * FROM elsewhere",
        times=1,
    )
    assert [each.question for each in club.ontology.verified] == ["성공한 납부는 몇 건인가?"]
    assert all(cause in notes for cause in ("fixed dates", "parameters", "elsewhere"))


def test_no_query_is_run(club, learn):
    (club.stores.root / "data.sqlite").unlink()
    notes = learn(club, "DROP TABLE TB_MBR_MST", "SELECT (", f"-- 전체 납부\nSELECT SUM(PAYMENT_AMT) AS 매출 {PAID}")
    assert called(club, "매출", "metric")
    assert "could not be parsed: 2" in notes


def write_csv(path):
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([("user", "QUERY_TEXT"), ("kim", QUERY)])


@pytest.mark.parametrize(
    ("name", "write"),
    [
        ("log.csv", write_csv),
        ("log.jsonl", lambda path: path.write_text(json.dumps({"query": QUERY}))),
        ("log.json", lambda path: path.write_text(json.dumps([QUERY]))),
        ("pg.log", lambda path: path.write_text(f"2025-01-01 LOG:  statement: {QUERY}\n2025-01-01 LOG:  done\n")),
        ("a.SQL", lambda path: path.write_bytes(f"USE dw\nGO\n{QUERY}\nGO\n".replace("\n", "\r\n").encode("utf-16"))),
    ],
)
def test_forms_of_a_log(tmp_path, name, write):
    write(tmp_path / name)
    assert [each.sql for each in read_queries(tmp_path, "sqlite", [])] == [QUERY]


def test_an_oversized_query_is_not_parsed(tmp_path):
    (tmp_path / "a.sql").write_text("SELECT " + "1 + " * MAX_QUERY_CHARACTERS + "1")
    with pytest.raises(InputError, match="1 could not be parsed"):
        read_queries(tmp_path, "sqlite", [])


@given(st.lists(st.text("a;'-/*\n 가", max_size=8), min_size=1, max_size=4))
@settings(max_examples=100)
def test_no_text_in_quotes_or_comments_ends_a_statement(tmp_path_factory, texts):
    queries = ["SELECT '{}'".format(text.replace("'", "''")) for text in texts]
    path = tmp_path_factory.getbasetemp() / "quoted.sql"
    path.write_text("".join(f"-- it's; here\n{each};\n" for each in queries), "utf-8")
    assert [each.sql for each in read_queries(path, "sqlite", [])] == queries


def test_rows_counted_by_a_date_that_some_lack_are_only_those_that_have_it(club, learn):
    learn(club, "SELECT COUNT(*) AS withdrawals FROM TB_MBR_MST WHERE WTHD_DT BETWEEN '20250101' AND '20251231'")
    assert club.queries.sql(f"SELECT MEASURE({called(club, 'withdrawals')}) FROM semantic").rows[0][0] == 1


def test_a_figure_is_also_named_by_its_comment_and_by_its_alias_spelt_out(club, learn):
    learn(
        club, f"WITH x AS (SELECT SUM(PAYMENT_AMT - RFND_AMT) AS net_amt, -- 순회비\n 1 AS one {PAID}) SELECT * FROM x"
    )
    assert measured(club, "순회비") == measured(club, "net amount") == 1050


def test_a_dated_segment_also_goes_by_the_name_of_its_code(club, learn, tmp_path_factory):
    codes = [("그룹", "코드", "코드명"), ("ST_CD", "A", "이용"), ("ST_CD", "W", "종료")]
    accepted(club, club.imports.dictionary([workbook(tmp_path_factory.mktemp("d") / "codes.xlsx", a=codes)]))
    learn(club, "SELECT COUNT(*) AS 탈퇴회원수 FROM TB_MBR_MST WHERE ST_CD = 'W' AND WTHD_DT >= :since")
    assert called(club, "종료") == called(club, "종료 회원") == called(club, "탈퇴회원")


def test_a_column_that_is_only_ever_averaged_is_averaged_when_named(drafted, learn):
    nexus = drafted("CREATE TABLE visit (rating INT, wait INT); INSERT INTO visit VALUES (4, 10), (2, 30);")
    learn(nexus, "SELECT AVG(rating) AS mood, AVG(wait) AS usual_wait, SUM(wait) AS lost_time FROM visit")
    assert {x.sql: x.aggregate for x in nexus.ontology.bindings.attributes.values()} == {
        "rating": "avg",
        "wait": "none",
    }


def test_statements_need_no_semicolons_and_may_fill_a_table(tmp_path):
    (tmp_path / "a.sql").write_text(
        "USE shop\n-- first\nSELECT 1 FROM a\n\n-- second\nselect 2 FROM b WHERE c = '&given';\n"
        "-- third\nCREATE VIEW v AS SELECT 3 FROM c;\nINSERT INTO t SELECT 4 FROM d;\nINSERT INTO t VALUES (5);\n"
        "-- half\nSELECT 6 FROM e\nUNION\nSELECT FROM FROM"
    )
    notes = []
    found = [(each.place, each.comment, each.tree.selects[0].name) for each in read_queries(tmp_path, "sqlite", notes)]
    assert found == [("a.sql:3", "first", "1"), ("a.sql:6", "second", "2"), ("a.sql:8", "", "3"), ("a.sql:9", "", "4")]
    assert [each.key for each in notes] == ["imports.unread_queries"]


def test_a_coalesce_with_no_default_is_no_fault(club, learn):
    learn(club, "SELECT COALESCE(SUM(PAYMENT_AMT)) AS odd, MAX(PAYMENT_AMT) AS largest FROM TB_DUES")
    assert "Largest" in club.ontology.bindings.metrics


def test_blank_lines_between_queries_are_passed_over_once(tmp_path):
    (tmp_path / "a.sql").write_text("SELECT 1;" + "\n" * 200_000 + "SELECT 2\n GO \nSELECT 3")
    assert [each.sql for each in read_queries(tmp_path, "sqlite", [])] == ["SELECT 1", "SELECT 2", "SELECT 3"]
