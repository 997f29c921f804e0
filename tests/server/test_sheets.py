import csv
import io
import zipfile
from datetime import datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import load_workbook

from datanexus.answer import Column
from datanexus.workspace.answer_sheet import answer_sheet
from tests.serving import bearer

COLUMNS = [
    {"name": "월", "kind": "time", "grain": "month"},
    {"name": "채널", "labels": {"1": "웹"}},
    {"name": "순매출", "unit": "KRW", "kind": "measure"},
    {"name": "=반품률", "unit": "%", "kind": "measure"},
]
ROWS = [["2026-01-01", 1, -1234567, 0.03125], [None, '=HYPERLINK("x")', 10**17 + 1, None]]


@pytest.fixture
def post(serve_chain):
    client = serve_chain("server: {max_request_kb: 1}")
    client.headers.update(bearer(client.nexus.users.add("vera").token))
    return lambda **sheet: client.post("/api/sheets", json={"columns": COLUMNS, "rows": ROWS} | sheet)


def test_csv_tells_excel_its_encoding_and_keeps_numbers(post):
    content = post(format="csv").content
    assert content.startswith(b"\xef\xbb\xbf")
    assert list(csv.reader(io.StringIO(content.decode("utf-8-sig")))) == [
        ["월", "채널", "순매출 (KRW)", "'=반품률"],
        ["2026-01-01", "웹", "-1234567", "0.03125"],
        ["", '\'=HYPERLINK("x")', "100000000000000001", ""],
    ]


def test_a_workbook_has_real_numbers_and_dates_and_says_what_was_asked(post):
    book = load_workbook(io.BytesIO(post(format="xlsx", about=["월별 순매출"], language="ko").content))
    assert list(book["결과"].values)[1:] == [
        (datetime(2026, 1, 1), "웹", -1234567, 0.03125),
        (None, '=HYPERLINK("x")', "100000000000000001", None),
    ]
    assert [cell.number_format for cell in book["결과"][2]] == ["yyyy-mm", "General", "#,##0", "0.0%"]
    assert list(book["설명"].values) == [("월별 순매출",)]


def test_a_tiny_share_is_not_shown_as_zero(post):
    book = load_workbook(io.BytesIO(post(format="xlsx", rows=[[None, 1, 1, 0.0004]]).content))
    assert book.active["D2"].number_format.startswith("0.0##")


def test_a_sheet_may_be_larger_than_other_requests_but_has_limits(post, monkeypatch):
    assert post(format="csv", rows=ROWS * 5000).text.count("\n") == 10_001
    assert post(format="csv", rows=[[1]]).json()["error"]["code"] == "sheet_uneven"
    monkeypatch.setattr("datanexus.workspace.answer_sheet.MAX_CELLS", 7)
    assert post(format="csv").json()["error"]["code"] == "sheet_too_large"
    assert post(format="csv", about=["x" * 2**24]).status_code == 413


@settings(max_examples=30)
@given(st.lists(st.builds(str.__add__, st.sampled_from(["", *"=+-@\t\r\0"]), st.text(max_size=6)), min_size=1))
def test_no_text_becomes_a_formula(texts):
    given = [Column(texts[0])], [[each] for each in texts]
    with zipfile.ZipFile(io.BytesIO(answer_sheet(*given, "xlsx", texts, "en"))) as book:
        assert not any(b"<f>" in book.read(name) for name in book.namelist())
    lines = csv.reader(io.StringIO(answer_sheet(*given, "csv", [], "en").decode("utf-8-sig"), newline=""))
    assert not any(cell.startswith(tuple("=+-@\t\r")) for line in lines for cell in line)
