"""A damaged upload is read or skipped with a reason, and never raises."""

import io
import re
from random import Random
from zipfile import ZipFile

import docx
import pytest
from hwpx import HwpxDocument
from openpyxl import Workbook
from reportlab.pdfgen.canvas import Canvas


def whole(suffix):
    file = io.BytesIO()
    match suffix:
        case "docx":
            document = docx.Document()
            document.add_paragraph("Returns are free.", style="List Number")
            document.add_table(2, 2).cell(0, 0).text = "Fee"
            document.save(file)
        case "xlsx":
            book = Workbook()
            book.active.append(["Returns", "are free"])
            book.active.merge_cells("A1:A2")
            book.save(file)
        case "hwpx":
            document = HwpxDocument.new()
            document.add_paragraph("Returns are free.")
            file.write(document.to_bytes())
        case "pdf":
            page = Canvas(file, pageCompression=0, invariant=True)
            page.drawString(50, 700, "Returns are free.")
            page.save()
    return file.getvalue()


def with_bad_bytes(raw, random):
    """Near the end, where an archive or a PDF keeps its directory."""
    damaged = bytearray(raw)
    for _ in range(random.choice([1, 3, 10])):
        damaged[-random.randrange(1, 1000)] = random.randrange(256)
    return bytes(damaged)


def with_bad_xml(raw, random):
    def attribute(found):
        return random.choice([b"", found[1] + b'"-1"', found[1] + b'"Z9:A2"']) if random.random() < 0.2 else found[0]

    with ZipFile(io.BytesIO(raw)) as source, ZipFile(file := io.BytesIO(), "w") as copy:
        chosen = random.choice(source.namelist())
        for name in source.namelist():
            part = source.read(name)
            copy.writestr(name, re.sub(rb'( (?!xmlns)[\w:]+=)"[^"]*"', attribute, part) if name == chosen else part)
    return file.getvalue()


@pytest.mark.parametrize("suffix", ["docx", "xlsx", "hwpx", "pdf"])
def test_damage_never_raises(open_workspace, suffix):
    nexus, raw, random = open_workspace(), whole(suffix), Random(suffix)
    assert nexus.docs.upload(f"a.{suffix}", raw).passages
    ways = [with_bad_bytes] if suffix == "pdf" else [with_bad_bytes, with_bad_xml]
    outcomes = [nexus.docs.upload(f"a.{suffix}", random.choice(ways)(raw, random)) for _ in range(80)]
    skipped = [each for each in outcomes if each.status == "skipped"]
    assert skipped and all(f"a.{suffix}" in each.reason for each in skipped)
