import io
import struct
from pathlib import Path
from zipfile import ZipFile

import pytest

from datanexus.documents.formats import read_content
from datanexus.documents.structure.document import structure_of
from datanexus.errors import InputError
from datanexus.settings.documents import IdentifierPatterns
from tests.documents import writers
from tests.documents.samples import ACT, ACT_NAME, ARTICLES, HANDBOOK, SPEC


def read(raw, name):
    return structure_of(read_content(raw, Path(name)), "file", IdentifierPatterns())


def essence(structure):
    """Where a printed line broke, a space cannot be told from none."""
    passages = [(p.locator, p.kind, p.title, p.text.replace(" ", ""), p.outline, p.deleted) for p in structure.passages]
    return structure.name, structure.short_names, passages, structure.links


def test_markdown_gives_the_articles():
    found = read(ACT.encode(), "a.md")
    assert (found.name, found.short_names) == (ACT_NAME, ("도서관지원법",))
    assert [each.locator for each in found.passages if each.kind == "article"] == ARTICLES
    assert [each.locator for each in found.passages if each.deleted] == ["제4조"]


@pytest.mark.parametrize("form", ["txt", "html", "docx", "hwpx", "pdf"])
def test_a_statute_is_the_same_in_every_format(form):
    assert essence(read(getattr(writers, form)(ACT), f"a.{form.upper()}")) == essence(read(ACT.encode(), "a.md"))


def test_a_pdfs_table_of_contents_is_left_out():
    printed = writers.pdf(ACT, contents=["제1장 총칙", "제1조(목적)", "제2조(정의)", "제3조(대출)", "부칙"])
    assert essence(read(printed, "a.pdf")) == essence(read(ACT.encode(), "a.md"))


@pytest.mark.parametrize("form", ["html", "docx", "hwpx"])
def test_a_specification_is_the_same_in_every_format(form):
    assert essence(read(getattr(writers, form)(SPEC), f"a.{form}")) == essence(read(SPEC.encode(), "a.md"))


def test_other_text_is_cited_by_heading_and_page():
    assert [each.locator for each in read(writers.pdf(HANDBOOK), "a.pdf").passages][:2] == [
        "Flights, p. 1",
        "Hotels, p. 1",
    ]


def test_a_requirement_table_in_csv_and_xlsx():
    from openpyxl import Workbook

    rows = [
        ["요구사항 목록"],
        [],
        ["ID", "제목", "내용", "상위"],
        ["R-1", "가", "해야 한다", ""],
        ["R-2", "나", "해야 한다", "R-1"],
    ]
    book = Workbook()
    for row in rows:
        book.active.append(row)
    for found in (read("\r\n".join(map(";".join, rows)).encode("cp949"), "a.csv"), read(writers.saved(book), "a.xlsx")):
        assert [(each.locator, each.title) for each in found.passages if each.key] == [("R-1", "가"), ("R-2", "나")]
        assert [(link.source, link.relation, link.first) for link in found.links] == [("r2", "covers", "r1")]


def test_the_ministrys_xml_and_json_agree():
    found = read(writers.LAW_XML.encode(), "a.xml")
    assert (found.name, found.short_names) == ("등대법", ("등법",))
    assert found.passages[1].provision("제1항 제1호") == "1. 밤"
    assert essence(found) == essence(read(writers.LAW_JSON.encode(), "a.json"))


def test_words_automatic_numbers_are_read():
    from docx import Document
    from docx.oxml import parse_xml
    from docx.oxml.ns import nsdecls

    document = Document()
    shapes = [("decimal", "제%1조"), ("decimalEnclosedCircle", "%2"), ("decimal", "%3."), ("ganada", "%4.")]
    levels = "".join(
        f'<w:lvl w:ilvl="{at}"><w:start w:val="1"/><w:numFmt w:val="{form}"/><w:lvlText w:val="{text}"/></w:lvl>'
        for at, (form, text) in enumerate(shapes)
    )
    numbering = document.part.numbering_part.element
    numbering.insert(0, parse_xml(f'<w:abstractNum {nsdecls("w")} w:abstractNumId="90">{levels}</w:abstractNum>'))
    going_on, anew = numbering.add_num(90), numbering.add_num(90)
    anew.add_lvlOverride(0).add_startOverride(7)
    written = [(going_on, depth) for depth in (0, 1, 1, 2, 3, 0, 1)] + [(anew, 0)]
    for sequence, depth in written:
        properties = document.add_paragraph("한다." if depth else "(제목) 한다.")._p.get_or_add_pPr().get_or_add_numPr()
        properties.get_or_add_numId().val, properties.get_or_add_ilvl().val = sequence.numId, depth
    document.add_paragraph("끝", "List Bullet")
    assert [(each.locator, each.text) for each in read(writers.saved(document), "a.docx").passages] == [
        ("제1조", "한다.\n① 한다.\n② 한다.\n1. 한다.\n가. 한다."),
        ("제2조", "한다.\n① 한다."),
        ("제7조", "한다.\n- 끝"),
    ]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.pdf", lambda: writers.pdf("", pictures=2), "OCR"),
        ("a.pdf", lambda: writers.pdf(ACT, password="x"), "password"),
        ("a.pdf", lambda: b"%PDF-1.4 cut off", "Cannot read"),
        ("a.docx", lambda: writers.docx(ACT)[:5000], "damaged"),
        ("a.docx", lambda: writers.hwpx(ACT), "damaged"),
        ("a.hwpx", lambda: writers.docx(ACT), "damaged"),
        ("a.xlsx", lambda: b"not a workbook", "Cannot read"),
        ("a.xml", lambda: b"<a>", "Cannot read"),
        ("a.json", lambda: b"[" * 100_000, "Cannot read"),
        ("a.json", lambda: b'{"a": 1}', "not a statute"),
        ("a.hwp", lambda: b"\xd0\xcf", ".hwpx"),
        ("a.md", lambda: b"", "no text"),
        ("a.html", lambda: b"", "no text"),
    ],
)
@pytest.mark.usefixtures("collector_off")
def test_a_bad_file_is_named_and_skipped(library, name, content, cause):
    outcome = library.docs.upload(name, content())
    assert outcome.status == "skipped"
    assert name in outcome.reason
    assert cause in outcome.reason


def test_scanned_pages_among_others_are_named(open_workspace):
    outcome = open_workspace().docs.upload("a.pdf", writers.pdf("Some words.", pictures=2))
    assert outcome.status == "added"
    assert outcome.warnings[0].endswith("2, 3.")


@pytest.mark.parametrize("name", ["a.docx", "a.hwpx", "a.xlsx"])
def test_what_unpacks_past_the_limit_is_refused_unread(name):
    raw = bytearray(writers.zipped({"big.xml": "0"}))
    struct.pack_into("<I", raw, raw.index(b"PK\x01\x02") + 24, 2**31)
    with pytest.raises(InputError, match="500"):
        read(bytes(raw), name)


def test_limits_on_size_and_pages(library, tmp_path, monkeypatch):
    with (tmp_path / "big.txt").open("wb") as file:
        file.truncate(201 * 2**20)
    assert "200" in library.docs.add([tmp_path])[0].reason
    assert "200" in library.docs.upload("big.txt", bytes(201 * 2**20)).reason
    monkeypatch.setattr("datanexus.documents.formats.pdf.MAX_PAGES", 2)
    assert "2 pages" in library.docs.upload("a.pdf", writers.pdf(ACT)).reason


@pytest.mark.parametrize("form", ["xml", "docx", "hwpx"])
def test_xml_entities_are_not_fetched(tmp_path, form):
    (tmp_path / "private.txt").write_text("PRIVATE")
    declared = f'<!DOCTYPE x [<!ENTITY e SYSTEM "{(tmp_path / "private.txt").as_uri()}">]>'

    def baited(xml):
        head, end, body = xml.decode().rpartition("?>")
        return (head + end + declared + body.replace("한다.", "한다. &e;")).encode()

    if form == "xml":
        raw = baited(writers.LAW_XML.replace("지킨다.", "한다.").encode())
    else:
        archive = ZipFile(io.BytesIO(getattr(writers, form)(ACT)))
        members = {name: archive.read(name) for name in archive.namelist()}
        body = "word/document.xml" if form == "docx" else "Contents/section0.xml"
        raw = writers.zipped(members | {body: baited(members[body])})
    text = " ".join(each.text for each in read(raw, f"a.{form}").passages)
    assert "한다." in text
    assert "PRIVATE" not in text


def texts(raw, name):
    return [line.text for line in read_content(raw, Path(name)).lines]


@pytest.mark.parametrize(
    "between",
    [
        "<div>" * 1500,
        "</body></html><html><body>",
        f"<img src='data:{'A' * 11_000_000}'>",
        "<del>old</del><s>older</s>",
    ],
    ids=["unclosed tags", "pages joined", "large picture", "struck out"],
)
def test_a_page_is_read_to_its_end_as_it_now_reads(between):
    assert texts(f"<html><body><p>one</p>{between}<p>two</p>".encode(), "a.html") == ["one", "two"]


def test_a_page_too_deep_to_read_whole_is_refused():
    with pytest.raises(InputError, match="depth"):
        texts(b"<p>one</p>" + b"<div>" * 3000 + b"two", "a.html")


def test_cells_beside_one_merged_downwards_stay_under_their_headings():
    rows = [[("a", 1), ("b", 1), ("c", 1)], [("1", 2), ("2", 1), ("3", 3)], [("5", 1)], [("7", 1), ("8", 1)]]

    def table(cell):
        return "".join(f"<tr>{''.join(cell.format(*each) for each in row)}</tr>" for row in rows)

    cell = '<tc><subList><p><run><t>{}</t></run></p></subList><cellSpan colSpan="1" rowSpan="{}"/></tc>'
    section = f"<sec><p><run><tbl>{table(cell)}</tbl></run></p></sec>"
    files = {
        "a.html": f"<table>{table('<td rowspan={1}>{0}</td>')}</table>".encode(),
        "a.hwpx": writers.zipped({"Contents/header.xml": "<head/>", "Contents/section0.xml": section}),
    }
    for name, raw in files.items():
        assert texts(raw, name) == ["| a | b | c |", "| 1 | 2 | 3 |", "|  | 5 |  |", "| 7 | 8 |  |"]


def test_a_number_too_long_for_json_is_named():
    with pytest.raises(InputError, match="Cannot read"):
        texts(b"1" * 5000, "a.json")


@pytest.mark.parametrize("pattern", [r"(?P<series>R)\d+", r"R([-_])\d\1\d", r"(?x) R \d+"])
def test_an_identifier_pattern_that_cannot_be_joined_to_others_is_refused(pattern):
    with pytest.raises(ValueError, match="leave out"):
        IdentifierPatterns(requirement=pattern)
