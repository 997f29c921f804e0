"""Statutes, and company rules written like them, cut into articles."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise, takewhile

from datanexus.documents.formats.lines import Content, Line
from datanexus.documents.structure.numbering import CIRCLED, annex_name, article_key, article_name, outline
from datanexus.documents.structure.sections import pieces
from datanexus.ontology.passage import Passage, PassageKind

DIVISIONS = "편장절관"
NOTE = re.compile(
    r"<(?:개정|신설|삭제|단서|본조|제목)[^<>]*>|\[(?:\S{0,4}(?:개정|신설|이동|삭제)|종전|시행일|제\d+조\S*에서)[^\[\]]*\]"
)
"""An editor's note on when a provision changed."""
_ARTICLE = re.compile(
    r"제 ?(\d{1,4}) ?조(?: ?의 ?(\d{1,3}))?"
    r"(?: ?[(（\[【]((?:[^()（）\[\]【】]|\([^()]*\))*)[)）\]】])?"
    rf"(?:$| |(?=[{CIRCLED}])|(?<=[)）\]】])(?![에의을를은는과와로,ㆍ]|[이가] |부터|까지))(.*)"
)
_CONTINUES = re.compile(r"(?:및|또는|내지|부터|단서|본문|전단|후단|각|중|등|의|에|같은)(?: |$)|제\d|[,ㆍ]")
_DIVISION = re.compile(rf"제 ?\d+ ?([{DIVISIONS}])(?:의\d+)?(?: [^.]{{1,60}})?")
_SUPPLEMENT = re.compile(r"부 ?칙(?: ?\([^<>]*\))?(?: ?[<(〈]([^<>()]*)[>)〉].*)?")
_ANNEX = re.compile(r"(?:■[^\[]*)?[\[<]((별[표지])(?: ?제?(\d{1,3})호?(?:의(\d{1,2}))?호?)?)[^\]>]*[\]>](?!.*다\.)(.*)")
_BROKEN = re.compile(r"<[^<>]{1,400}>|[한된있없는본같]\n다\.")
"""Line breaks after which a date, or a sentence's last syllable, would pass for a provision's number."""
_RUN_ON = re.compile(rf"([.>])(?<!\d\.) ?(?=[{CIRCLED}](?! ?항))")
"""Where a paragraph begins on the line of the one before."""
_OPEN_TITLE = re.compile(r"제 ?\d{1,4} ?조(?:의\d{1,3})? ?\([^()]*(?<!다\.)")
_COMPANY = re.compile(r"^(?:(?:주식회사|[사재]단법인|\(주\)|㈜) ?\S+|\S+ ?(?:주식회사|\(주\)|㈜)) ")
TITLE_LINES = 12
"""How far above its first article a statute's title may stand."""
_SENTENCE, _WORDS = re.compile(r"다\."), re.compile(r"[^\W\d]")
_TITLE = re.compile(
    r"((?:[^\[\]():]|\(주\)){0,80}(?:법|법률|령|규칙|규정|내규|조례|[세준]칙|지침|정관|약관|고시|기준))"
    r"(?: ?\( ?약칭 ?: ?([^()]+?) ?\))?"
)


@dataclass
class _Unit:
    kind: PassageKind
    locator: str
    title: str = ""
    headings: tuple[str, ...] = ()
    key: str = ""
    lines: list[Line] = field(default_factory=list)


def stated_names(content: Content) -> tuple[str, str]:
    """The statute's name and official short name, where its file or first lines give them."""
    opening = takewhile(lambda line: not _ARTICLE.match(line.text), content.lines[:TITLE_LINES])
    titles = [found for line in opening if (found := _TITLE.fullmatch(line.text))]
    short = next((title[2] for title in titles if title[2]), "")
    name = content.title or (titles[0][1] if titles else "")
    return name, content.short_name or short or (_COMPANY.sub("", name) if _COMPANY.match(name) else "")


def bound_together(content: Content) -> list[Content]:
    """A rule book as the rules that it binds, each under its own title. Any other file stays whole."""
    lines, starts = content.lines, {}
    for at, line in enumerate(() if content.title else lines):
        if (found := _ARTICLE.fullmatch(line.text)) and found.group(1, 2) == ("1", None):
            for above in range(at - 1, max(at - TITLE_LINES, -1), -1):
                text = lines[above].text
                if _SENTENCE.search(text) or _SUPPLEMENT.fullmatch(text) or _ARTICLE.fullmatch(text):
                    break
                if (title := _TITLE.fullmatch(text)) and not _DIVISION.fullmatch(text):
                    starts[title[1]] = above
                    break
    titles = sorted(starts, key=starts.__getitem__)
    bounds = pairwise([0, *(starts[title] for title in titles[1:]), len(lines)])
    parts = [
        replace(content, title=title, lines=lines[slice(*bound)]) for title, bound in zip(titles, bounds, strict=False)
    ]
    return parts if len(parts) > 1 and all(map(statute_passages, parts)) else [content]


def statute_passages(content: Content) -> list[Passage]:
    """Nothing, unless most of the text lies in articles."""
    join = _joiner(content.lines) if content.wrapped else None
    units = _Units(_with_whole_titles(content.lines, join) if join else content.lines).found
    articles = [unit for unit in units if unit.kind == "article"]
    loose = sum(len(line.text) for unit in units if unit.kind == "section" for line in unit.lines)
    if len(articles) < (1 if content.title else 2) or loose > 2000 + sum(len(line.text) for line in content.lines) / 2:
        return []
    return [passage for unit in units for passage in _passages(unit, join)]


class _Units:
    """Walks the lines once, opening a unit at each heading."""

    def __init__(self, lines: Sequence[Line]) -> None:
        self.found = [_Unit("section", "")]
        self._divisions: dict[int, str] = {}
        self._supplement: str | None = None
        self._key, self._level = "", 0
        for line in lines:
            if not (self._annex(line) or self._addendum(line) or self._article(line) or self._heading(line)):
                self.found[-1].lines.append(line)

    def _annex(self, line: Line) -> bool:
        if found := _ANNEX.fullmatch(line.text):
            self.found.append(
                _Unit("annex", found[1], NOTE.sub("", found[5]).strip(), key=annex_name(*found.group(2, 3, 4)))
            )
        return bool(found)

    def _addendum(self, line: Line) -> bool:
        found = _SUPPLEMENT.fullmatch(line.text)
        if found and (self._supplement is not None or not self._drop_contents(_WORDS)):
            self._supplement, self._key = f" <{found[1].strip()}>" if found[1] else "", ""
            self.found.append(_Unit("supplement", f"부칙{self._supplement}", headings=("부칙",)))
        return bool(found)

    def _article(self, line: Line) -> bool:
        found = _ARTICLE.fullmatch(line.text)
        if self.found[-1].kind == "annex" and self._supplement is not None:
            # A form annexed at the end may have articles of its own.
            return False
        if not found or (_CONTINUES.match(found[4]) and (found[3] is None or not found[4].startswith("제"))):
            return False
        key, title, text = article_key(found[1], found[2]), (found[3] or "").strip(), found[4].strip()
        title = title.replace(" ", "") if re.fullmatch(r"(?:[가-힣] )+[가-힣]", title) and "및" not in title else title
        if key < self._key and not self._drop_contents(_SENTENCE) and not line.level:
            return False
        sure = line.level or title or not text or text.startswith("삭제")
        if not sure and int(found[1]) - int(self._key[:5] or 0) not in (0, 1):
            return False
        if line.level and not title and len(text) < 40 and not text.startswith("삭제"):
            title, text = text, ""
        self.found.append(self._opened(key, title))
        self.found[-1].lines += [line._replace(text=text, level=0)] if text else []
        self._key, self._level = key, line.level
        return True

    def _opened(self, key: str, title: str) -> _Unit:
        name, headings = article_name(key), tuple(self._divisions.values())
        if self._supplement is not None:
            return _Unit("supplement", f"부칙 {name}{self._supplement}", title, ("부칙",), f"부칙{key}")
        if key == self._key:
            # An official text prints an article twice when an amendment to it is not yet in force.
            return _Unit("pending", f"시행 예정 {name}", title, headings)
        return _Unit("article", name, title, headings, key)

    def _drop_contents(self, text: re.Pattern[str]) -> bool:
        """Where the articles end or start again, and most had no such text, they were a table of contents."""
        listed = [unit for unit in self.found if unit.kind == "article"]
        if sum(any(text.search(line.text) for line in unit.lines) for unit in listed) * 2 >= len(listed):
            return False
        self.found, self._supplement, self._key = self.found[:1], None, ""
        return True

    def _heading(self, line: Line) -> bool:
        text = re.sub(r" ?<[^<>]*$", "", NOTE.sub("", line.text)).strip()
        division = _DIVISION.fullmatch(text)
        if division and not _CONTINUES.match(text.partition(" ")[2]) and self._supplement is None:
            depth = DIVISIONS.index(division[1])
            self._divisions = {rank: name for rank, name in self._divisions.items() if rank < depth} | {depth: text}
        elif not line.level or line.page or (self.found[-1].key and 0 < self._level < line.level):
            return False
        self.found.append(_Unit("section", text, text))
        return True


def _passages(unit: _Unit, join: Callable[[str, str], str] | None) -> Iterator[Passage]:
    if unit.kind in ("section", "annex"):
        told = any(line.text.endswith("다.") or line.cells for line in unit.lines)
        if (
            unit.kind == "annex"
            or told
            or (unit.title and not (_DIVISION.match(unit.title) or _TITLE.match(unit.title)))
        ):
            yield from (replace(each, key=unit.key) for each in pieces(unit.locator, unit.kind, unit.lines, unit.title))
        return
    texts = [line.text for line in unit.lines]
    texts = _RUN_ON.sub(r"\1\n", "\n".join(_unwrapped(texts, join) if join else texts)).splitlines()
    body = NOTE.sub("", " ".join(texts)).strip()
    deleted = (body.startswith("삭제") and len(body) < 40) or (not body and unit.title in ("", "삭제"))
    if texts or unit.kind == "article":
        places = tuple(place for place, _ in outline(texts))
        page = unit.lines[0].page if unit.lines else None
        text = "\n".join(texts) or unit.title or "삭제"
        yield Passage(unit.locator, unit.kind, text, unit.title, unit.headings, unit.key, places, page, deleted)


def _with_whole_titles(lines: Sequence[Line], join: Callable[[str, str], str]) -> list[Line]:
    """In a narrow column, an article's title runs on to the next line."""
    whole: list[Line] = []
    for line in lines:
        if whole and ")" in line.text and _OPEN_TITLE.fullmatch(whole[-1].text):
            whole[-1] = whole[-1]._replace(text=join(whole[-1].text, line.text))
        else:
            whole.append(line)
    return whole


def _unwrapped(texts: Sequence[str], join: Callable[[str, str], str]) -> list[str]:
    lines: list[str] = []
    mended = _BROKEN.sub(lambda found: found[0].replace("\n", " " * found[0].startswith("<")), "\n".join(texts))
    for text, (_, opens) in zip(mended.splitlines(), outline(mended.splitlines()), strict=True):
        if not lines or opens or (text.startswith("[") and NOTE.match(text)):
            lines.append(text)
        else:
            lines[-1] = join(lines[-1], text)
    return lines


def _joiner(lines: Sequence[Line]) -> Callable[[str, str], str]:
    """Korean wraps inside words, so a break is a space only where this text mostly has one between such letters."""
    pairs = Counter(line.text[at : at + size] for line in lines for size in (2, 3) for at in range(len(line.text) - 1))

    def join(before: str, after: str) -> str:
        joined, spaced = pairs[before[-1] + after[0]], pairs[f"{before[-1]} {after[0]}"]
        return before + ("" if joined > spaced else " ") + after

    return join
