"""The references that a statute's text makes, within it and to other statutes."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from datanexus.documents.structure.numbering import (
    ITEM_LETTERS,
    address,
    article_key,
    article_name,
    parent_act,
    provisions_between,
)
from datanexus.documents.structure.statutes import NOTE
from datanexus.ontology.glossary import fold
from datanexus.ontology.passage import Link, Passage, Relation

WHOLE = "0"
"""In place of an article's key, where a statute is cited as a whole."""
_TOKEN = re.compile(
    r"(?=[「『()전제같동])(?:[「『](?P<act>[^「」『』]{1,100})[」』]|(?P<open>\()|(?P<close>\))"
    r"|(?<![가-힣])전 ?(?P<back>\d)?조(?=[의에와과를제 ])"
    r"|(?:제 ?(?P<number>\d{1,4}) ?조(?:의(?P<branch>\d{1,3}))?|(?P<same>같은 조|동조)(?= ?제\d)|(?=제\d{1,3}[항호]))"
    r"(?: ?제? ?(?P<paragraph>\d{1,3}) ?항)?"
    rf"(?: ?제? ?(?P<point>\d{{1,3}}) ?호(?:의(?P<sub>\d+))?(?P<item>[{ITEM_LETTERS}](?=목))?)?)"
)
_ALIAS = re.compile(r"[「『]([^「」『』]{1,100})[」』] ?\(이하 [^()\"“]{0,20}[\"“]([^\"“”]{1,30})[\"”]")
_NAMED = re.compile(
    r"(?<![가-힣])(?P<name>(?:이|본|같은|동) ?(?:법률?|영|령|규칙|규정)"
    r"|(?:[가-힣ㆍ]+ ){0,6}?[가-힣ㆍ]+ 관한 (?:법률|규정|규칙)"
    r"|[가-힣ㆍ]*(?:법|법률|규칙|규정|령)|영|동|부칙|종전의?)(?P<rank> ?시행(?:령|규칙))? ?$"
)
_LIST_GOES_ON = re.compile(
    r"(?:[ ,ㆍ·~∼]|및|또는|이나|[와과나목의중]|부터|까지|내지|본문|단서|전단|후단"
    r"|각 호|외의 부분|에 대한 부분|규정|죄|제\d+[편장절][^,.()제]{0,30}? 중|제\d+[편장절])*+"
)
_AND = re.compile(r"및|또는|[와과,ㆍ]")
_RANGE = re.compile(r" ?(?:부터|내지|[~∼]) ?")


@dataclass(frozen=True)
class _Place:
    statute: str
    """Empty for an act's 부칙 or former text, which no link can reach."""
    key: str = ""
    provision: str = ""


def statute_links(name: str, passages: Sequence[Passage]) -> list[Link]:
    act = parent_act(name)
    aliases = {"법": act, "영": f"{act} 시행령", "시행령": f"{act} 시행령", "규칙": f"{act} 시행규칙"}
    articles = [passage for passage in passages if passage.kind == "article"]
    aliases |= {alias: full for passage in articles for full, alias in _ALIAS.findall(passage.text)}
    superiors = {fold(aliases["법"]), fold(aliases["영"])} - {fold(name)} if aliases["법"] != name else set()
    keys = {passage.key for passage in articles}
    links: list[Link] = []
    for index, passage in enumerate(articles):
        scan = _Scan(name, aliases, keys, passage.key, [each.key for each in articles[max(index - 9, 0) : index]])
        for line, place in zip(passage.text.split("\n"), passage.outline, strict=False):
            for first, last in scan.places(NOTE.sub("", line)):
                if first.statute and (first.statute, first.key, last) != (name, passage.key, passage.key):
                    links.append(_link(passage.key, place, first, last, superiors))
    return list(dict.fromkeys(links))


def _link(source: str, place: str, first: _Place, last: str, superiors: set[str]) -> Link:
    span = "~".join(article_name(key) for key in dict.fromkeys((first.key, last)) if key)
    label = " ".join(filter(None, (first.statute, span, first.provision)))
    relation: Relation = "implements" if fold(first.statute) in superiors and last else "refers_to"
    return Link(source, relation, first.key or WHOLE, last or WHOLE, fold(first.statute), first.provision, label, place)


class _Scan:
    """Reads one article, remembering what `같은 법`, `같은 조` and a list's bare numbers lean on."""

    def __init__(self, name: str, aliases: dict[str, str], keys: set[str], key: str, earlier: Sequence[str]) -> None:
        self._keys = keys
        self._home, self._aliases, self._earlier = _Place(name, key), aliases, earlier
        self._last_act, self._last_article = name, self._home

    def places(self, text: str) -> list[tuple[_Place, str]]:
        """Each reference, with the key that ends its range."""
        found: list[tuple[_Place, str]] = []
        outer: list[_Place | None] = []
        previous, end = None, 0
        for token in _tokens(text):
            gap, end = text[end : token.start()], token.end()
            listed = previous if _LIST_GOES_ON.fullmatch(gap) else None
            if token["open"]:
                outer.append(listed)
                previous = listed
            elif token["close"]:
                previous = outer.pop() if outer else None
            elif token["act"]:
                self._last_act = token["act"].strip()
                previous = _Place(self._last_act)
                found.append((previous, ""))
            elif token[0].startswith("전"):
                found += [(replace(self._home, key=key), key) for key in self._earlier[-int(token["back"] or 1) :]]
                previous = found[-1][0] if self._earlier else None
            else:
                previous = self._place(token, gap, listed, inside=bool(outer) and not gap)
                found += (
                    _extended(found.pop(), previous) if listed and _RANGE.fullmatch(gap) else [(previous, previous.key)]
                )
        return found

    def _place(self, token: re.Match[str], gap: str, listed: _Place | None, inside: bool) -> _Place:
        provision = address(token["paragraph"], token["point"], token["sub"], token["item"])
        if not token["number"]:
            if listed and token["paragraph"] and not listed.provision and _AND.search(gap):
                listed = None
            article = self._last_article if token["same"] else listed or self._home
            if not token["paragraph"] and "항" in article.provision:
                provision = f"{article.provision.partition(' ')[0]} {provision}"
            return replace(article, provision=provision)
        # A decree always says 법 before an article of its act, so a bare number in an aside is the decree's own.
        if listed and inside and listed.statute in (self._aliases["법"], self._aliases["영"]) and listed.key:
            listed = None
        statute = listed.statute if listed else self._statute(gap[-80:])
        key = article_key(token["number"], token["branch"])
        if statute == self._home.statute and key not in self._keys:
            # Only the act last spoken of can be meant by a number that this statute does not have.
            statute = self._last_act
        self._last_article = _Place(statute, key, provision)
        return self._last_article

    def _statute(self, before: str) -> str:
        named = _NAMED.search(before)
        name = named["name"] if named else ""
        if not named or re.fullmatch(r"[이본] ?(?:법률?|영|령|규칙|규정)|규정|.*방법", name):
            return self._home.statute
        if name == "부칙" or name.startswith("종전"):
            return ""
        rank = (named["rank"] or "").strip()
        if not re.fullmatch(r"(?:같은|동) ?(?:법률?|영|령|규칙|규정)?", name):
            self._last_act = self._aliases.get(name, name)
        elif "법" in name:
            self._last_act = parent_act(self._last_act)
        self._last_act = f"{parent_act(self._last_act)} {rank}" if rank else self._last_act
        return self._last_act


def _tokens(text: str) -> Iterator[re.Match[str]]:
    return (token for token in _TOKEN.finditer(text) if token[0])


def _extended(start: tuple[_Place, str], end: _Place) -> list[tuple[_Place, str]]:
    """A range of articles is one reference; a range of an article's provisions is one for each."""
    first = start[0]
    if first.key and first.key < end.key:
        return [(replace(first, provision=""), end.key)]
    inner = provisions_between(first.provision, end.provision)
    return [start, *((replace(end, provision=each), end.key) for each in inner), (end, end.key)]
