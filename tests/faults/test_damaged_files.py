"""A damaged upload is read or skipped with a reason, and never raises."""

import io
import re
from random import Random
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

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
    return rewritten(file.getvalue(), lambda _, part: the_same_each_time(part))


def the_same_each_time(part):
    """The writers put in the time of day, and draw paragraphs' ids at random."""
    part = re.sub(rb"\d{4}-\d\d-\d\dT[\d:]+Z", b"2020-01-01T00:00:00Z", part)
    return re.sub(rb'<hp:p id="\d+"', b'<hp:p id="1"', part)


def rewritten(archive, change):
    with ZipFile(io.BytesIO(archive)) as source, ZipFile(file := io.BytesIO(), "w") as copy:
        for name in source.namelist():
            copy.writestr(ZipInfo(name), change(name, source.read(name)), ZIP_DEFLATED)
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

    chosen, attributes = random.choice(ZipFile(io.BytesIO(raw)).namelist()), re.compile(rb'( (?!xmlns)[\w:]+=)"[^"]*"')
    return rewritten(raw, lambda name, part: attributes.sub(attribute, part) if name == chosen else part)


@pytest.mark.parametrize("suffix", ["docx", "xlsx", "hwpx", "pdf"])
def test_damage_never_raises(open_workspace, suffix):
    nexus, raw, random = open_workspace(), whole(suffix), Random(suffix)
    assert nexus.docs.upload(f"a.{suffix}", raw).passages
    ways = [with_bad_bytes] if suffix == "pdf" else [with_bad_bytes, with_bad_xml]
    outcomes = [nexus.docs.upload(f"a.{suffix}", random.choice(ways)(raw, random)) for _ in range(80)]
    skipped = [each for each in outcomes if each.status == "skipped"]
    assert skipped and all(f"a.{suffix}" in each.reason for each in skipped)
