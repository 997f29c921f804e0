"""One text in each format, written by that format's own libraries."""

import io
import json
import re
from html import escape
from textwrap import wrap
from zipfile import ZIP_DEFLATED, ZipFile


def blocks(markdown):
    """A heading's level and its text, or None and a table's rows."""
    for chunk in re.findall(r"(?:^\|.*\n)+|^.+", markdown, re.MULTILINE):
        if chunk.startswith("|"):
            rows = [[cell.strip() for cell in line.split("|")[1:-1]] for line in chunk.splitlines()]
            yield None, [row for row in rows if row[0] != "---"]
        else:
            yield len(chunk) - len(chunk.lstrip("#")), chunk.lstrip("# ")


def saved(document):
    document.save(file := io.BytesIO())
    return file.getvalue()


def txt(markdown):
    return "\r\n".join(text for _, text in blocks(markdown)).encode("cp949")


def html(markdown):
    def tag(level, content):
        if level is None:
            rows = ("".join(f"<td>{escape(cell)}</td>" for cell in row) for row in content)
            return f"<table><tr>{'</tr><tr>'.join(rows)}</tr></table>"
        return (
            f"<h{level}>{escape(content)}</h{level}>" if level else f"<p><b>{content[0]}</b>{escape(content[1:])}</p>"
        )

    body = "".join(tag(*block) for block in blocks(markdown))
    return f"<html><body><nav>Home</nav><script>제9조(가) 한다.</script>{body}</body></html>".encode()


def docx(markdown):
    from docx import Document

    document = Document()
    for level, content in blocks(markdown):
        if level is None:
            table = document.add_table(len(content), len(content[0]))
            for cell, text in zip(table._cells, (text for row in content for text in row), strict=True):
                cell.text = text
        else:
            document.add_paragraph(content, f"Heading {level}" if level else None)
    return saved(document)


def hwpx(markdown, numbering=()):
    """`numbering` gives each heading level its automatic number's format and text."""
    from hwpx import HwpxDocument

    document = HwpxDocument.new()
    for level, content in blocks(markdown):
        if level is None:
            table = document.add_table(len(content), len(content[0]))
            for down, row in enumerate(content):
                for across, text in enumerate(row):
                    table.set_cell_text(down, across, text)
        elif level:
            document.add_heading(content, level)
        else:
            document.add_paragraph(content, inherit_style=False)
    archive = ZipFile(io.BytesIO(document.to_bytes()))
    members = {name: archive.read(name) for name in archive.namelist()}
    header = members["Contents/header.xml"].decode()
    marks = iter(numbering)
    header = re.sub(r'numFormat="\w+"([^<>]*>)[^<>]*\^[^<>]*', lambda found: _level(found, next(marks, None)), header)
    return zipped(members | {"Contents/header.xml": header})


def _level(found, mark):
    form, text = mark or ("DIGIT", "")
    return f'numFormat="{form}"{found[1]}{text}'


def pdf(markdown, contents=(), pictures=0, password=None):
    """Narrow pages with a running header and footer. Lines break inside words, as Korean ones do."""
    from PIL import Image
    from reportlab.pdfbase import cidfonts, pdfmetrics
    from reportlab.pdfgen.canvas import Canvas

    pdfmetrics.registerFont(cidfonts.UnicodeCIDFont(font := "HYSMyeongJo-Medium"))
    lines = [(level, part) for level, text in blocks(markdown) for part in wrap(text, 40 if level else 28)]
    lines[1:1] = [(0, each) for each in contents]
    canvas = Canvas(file := io.BytesIO(), encrypt=password)
    for page, start in enumerate(range(0, len(lines), 7), 1):
        for at, (level, text) in enumerate([(0, "사내 열람용"), *lines[start : start + 7], (0, f"- {page} -")]):
            canvas.setFont(font, 14 if level else 10)
            canvas.drawString(50, 800 - 30 * at, text)
        canvas.showPage()
    for _ in range(pictures):
        canvas.drawInlineImage(Image.new("RGB", (8, 8)), 0, 0)
        canvas.showPage()
    canvas.save()
    return file.getvalue()


LAW = {
    "부칙": {"부칙단위": [{"부칙내용": [["부칙 <제1호,2020.1.1>", "이 법은 공포한 날부터 시행한다."]]}]},
    "기본정보": {"법령명_한글": "등대법", "법령명약칭": "등법"},
    "조문": {
        "조문단위": [
            {"조문내용": "제1장 총칙"},
            {"조문내용": "제1조(목적) 이 법은 등대를 지킨다."},
            {
                "항": [{"호": [{"호내용": "1. 밤"}], "항내용": "① 제1조의 등대는 다음 때에 켠다."}],
                "조문내용": "제2조(점등)",
            },
        ]
    },
}
LAW_JSON = json.dumps({"법령": LAW}, ensure_ascii=False)
LAW_XML = """<법령><기본정보><법령명_한글><![CDATA[등대법]]></법령명_한글><법령명약칭>등법</법령명약칭></기본정보><조문>
<조문단위><조문내용>제1장 총칙</조문내용></조문단위>
<조문단위><조문내용>제1조(목적) 이 법은 등대를 지킨다.</조문내용></조문단위>
<조문단위><조문내용>제2조(점등)</조문내용><항><항내용>① 제1조의 등대는 다음 때에 켠다.</항내용>
<호><호내용>1. 밤</호내용></호></항></조문단위></조문>
<부칙><부칙단위><부칙내용><![CDATA[부칙 <제1호,2020.1.1>
이 법은 공포한 날부터 시행한다.]]></부칙내용></부칙단위></부칙></법령>"""


def zipped(members):
    with ZipFile(file := io.BytesIO(), "w", ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()
