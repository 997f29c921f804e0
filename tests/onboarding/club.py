"""A chain of sports clubs, named as a Korean warehouse names things, with no foreign keys."""

import sqlite3
from contextlib import closing

from openpyxl import Workbook

CLUB = """
CREATE TABLE TB_CNTR_MST (CNTR_ID TEXT, CNTR_NM TEXT, RGN_CD TEXT);
INSERT INTO TB_CNTR_MST VALUES ('C1', '한강센터', '01'), ('C2', '바다센터', '02');
CREATE TABLE TB_MBR_MST (MBR_NO INTEGER PRIMARY KEY, MBR_NM TEXT, HM_CTR TEXT, GRD_CD INTEGER, JOIN_DT TEXT,
  WTHD_DT TEXT, ST_CD TEXT, TEST_YN TEXT);
INSERT INTO TB_MBR_MST VALUES (1, '가람', 'C1', 1, '20240105', NULL, 'A', 'N'), (2, '나래', 'C1', 2, '20240210', '20250301', 'W', 'N'),
  (3, '다온', 'C2', 1, '20250115', NULL, 'A', 'N'), (4, '시험', 'C2', 2, '20250120', NULL, 'A', 'Y');
CREATE TABLE TB_DUES (PAYMENT_NO INTEGER PRIMARY KEY, MBR_NO INTEGER, PAYMENT_DT DATE, PAYMENT_MTH_CD TEXT, PAYMENT_AMT INTEGER,
  RFND_AMT INTEGER, APRV_CD TEXT);
INSERT INTO TB_DUES VALUES (1, 1, '2025-01-10', 'CC', 100, 0, 'S'), (2, 1, '2025-02-10', 'CC', 200, 50, 'S'),
  (3, 2, '2025-02-11', 'CA', 400, 0, 'F'), (4, 3, '2025-02-12', 'CA', 800, 0, 'S');
CREATE TABLE TB_CNTR_MM (BASE_DT DATE, CNTR_ID TEXT, LCKR_CNT INTEGER, PRIMARY KEY (BASE_DT, CNTR_ID));
INSERT INTO TB_CNTR_MM VALUES ('2025-01-31', 'C1', 5), ('2025-01-31', 'C2', 7), ('2025-02-28', 'C1', 6),
  ('2025-02-28', 'C2', 9);
"""
DEFINITIONS = [
    ("테이블명", "테이블 한글명", "컬럼명", "컬럼 한글명", "PK", "참조", "설명"),
    ("TB_CNTR_MST", "센터", "CNTR_ID", "센터ID", "Y", "", ""),
    ("TB_CNTR_MST", "센터", "CNTR_NM", "센터명", "", "", ""),
    ("TB_CNTR_MST", "센터", "RGN_CD", "권역코드", "", "", "센터가 속한 영업 권역."),
    ("TB_MBR_MST", "회원", "MBR_NO", "회원번호", "Y", "", ""),
    ("TB_MBR_MST", "회원", "HM_CTR", "센터ID", "", "TB_CNTR_MST", ""),
    ("TB_MBR_MST", "회원", "GRD_CD", "회원등급코드", "", "", ""),
    ("TB_MBR_MST", "회원", "WTHD_DT", "탈퇴일자", "", "", ""),
    ("TB_DUES", "납부", "PAYMENT_MTH_CD", "납부방법코드", "", "", ""),
    ("TB_DUES", "납부", "PAYMENT_AMT", "납부금액", "", "", ""),
    ("TB_CNTR_MM", "센터월말현황", "LCKR_CNT", "사물함수", "", "", ""),
]
CODES = [
    ("그룹코드", "그룹명", "코드", "코드명"),
    ("RGN_CD", "권역", 1, "수도권"),
    ("", "", 2, "남부권"),
    ("G01", "회원등급", 1, "일반"),
    ("G01", "회원등급", 2, "우수"),
]


def run_script(root, script):
    with closing(sqlite3.connect(root / "data.sqlite")) as connection:
        connection.executescript(script)


def workbook(path, merged=(), **sheets):
    """`merged` holds ranges of the first sheet."""
    book = Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    for cells in merged:
        book.worksheets[0].merge_cells(cells)
    book.save(path)
    return path


def accepted(nexus, imported):
    nexus.imports.accept(imported.items)
    return "\n".join(note.text() for note in imported.notes)


def called(nexus, label, kind=None):
    """The id of the one bound term with that label."""
    kinds = nexus.ontology.bindings.kinds
    (found,) = [t.id for t in nexus.ontology.glossary.labelled(label) if t.id in kinds and kind in (None, kinds[t.id])]
    return found


def measured(nexus, label, by=None):
    figure = f'MEASURE("{called(nexus, label, "metric")}")'
    group = by and f'"{called(nexus, by, "attribute")}"'
    sql = f"SELECT {group}, {figure} FROM semantic GROUP BY 1" if by else f"SELECT {figure} FROM semantic"
    answer = nexus.queries.sql(sql)
    assert answer.status == "answered", answer.text
    return dict(answer.rows) if by else answer.rows[0][0]
