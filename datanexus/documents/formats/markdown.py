"""Markdown and plain text, line by line: a full parser would renumber the lists that provisions are cited by."""

import html
import re
from pathlib import Path

from datanexus.documents.formats.lines import Content, Line, paragraphs, tidy, without_furniture
from datanexus.workspace.text import decode

_FRONT_MATTER = re.compile(r"---\r?\n(?=[^\n:]{1,40}:)(.*?)\n---\s*\n", re.DOTALL)
_PAGE_MARK = re.compile(r"\{(\d{1,6})\}-{10,}")
_HEADING = re.compile(r"(#{1,6})\s+(.*)")
_RULE = re.compile(r"[-=*_|: ]{3,}")
_BREAK = re.compile(r"<br ?/?>", re.IGNORECASE)
_MARKUP = re.compile(
    r"!\[[^\]\[]*\]\([^()]*\)|<!--[^<>]*-->|\*\*|</?(?:a|b|i|u|p|em|strong|span|div|sup|sub|img|ul|ol|li|font)\b[^<>]*>"
)
_LINK = re.compile(r"\[([^\]\[]*)\]\((?:#|\w+://)[^()]*\)")
_ESCAPE = re.compile(r"\\([^\w\s|]|_)")


def read_markdown(raw: bytes, path: Path) -> Content:
    text = decode(raw, path).removeprefix("\ufeff")
    front = _FRONT_MATTER.match(text)
    pairs = (line.partition(":") for line in (front[1].splitlines() if front else ()))
    stated = {key: tidy(value).strip("'\"") for key, _, value in pairs}
    lines = without_furniture(_lines(text[front.end() if front else 0 :]))
    return Content(
        lines, stated.get("제목") or stated.get("title", ""), stated.get("약칭", ""), stated.get("법령분야", "")
    )


def read_plain(raw: bytes, path: Path) -> Content:
    pages = decode(raw, path).split("\f")
    numbered = enumerate(pages, 1) if len(pages) > 1 else [(None, pages[0])]
    return Content(without_furniture([line for number, page in numbered for line in paragraphs(page, page=number)]))


def _lines(text: str) -> list[Line]:
    lines: list[Line] = []
    page, fenced, previous = None, False, ""
    for written in map(str.strip, text.splitlines()):
        if written.startswith(("```", "~~~")):
            fenced = not fenced
        elif mark := _PAGE_MARK.fullmatch(written):
            page = int(mark[1]) + 1
        elif previous and lines and len(written) > 2 and set(written) == {"="}:
            lines[-1] = lines[-1]._replace(level=1)
        elif not fenced and (heading := _HEADING.fullmatch(written)):
            lines += paragraphs(_plain(heading[2].rstrip("# ")), len(heading[1]), page)
        elif written and not _RULE.fullmatch(written):
            lines += paragraphs(written if fenced else _plain(written), 0, page)
        previous = written
    return lines


def _plain(text: str) -> str:
    text = _LINK.sub(r"\1", _MARKUP.sub("", _BREAK.sub(" ", text.replace("****", " "))))
    return html.unescape(_ESCAPE.sub(r"\1", text))
