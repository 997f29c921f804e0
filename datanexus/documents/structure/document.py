"""From a file's lines to its passages and links."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from hashlib import sha256

from datanexus.documents.formats.lines import Content, Line, tidy
from datanexus.documents.structure.citations import statute_links
from datanexus.documents.structure.numbering import parent_act
from datanexus.documents.structure.sections import headed
from datanexus.documents.structure.specifications import specification
from datanexus.documents.structure.statutes import stated_names, statute_passages
from datanexus.ontology.passage import DocumentKind, Link, Passage
from datanexus.settings.documents import IdentifierPatterns


@dataclass(frozen=True)
class Structure:
    name: str
    kind: DocumentKind
    passages: list[Passage]
    links: list[Link]
    short_names: tuple[str, ...] = ()


def structure_of(content: Content, stem: str, patterns: IdentifierPatterns) -> Structure:
    """A statute is named by its title, and any other document by its file."""
    if passages := statute_passages(content):
        title, short = stated_names(content)
        name = title or re.sub(r"(?:\([^()]*\))+$", "", tidy(stem)).strip() or stem
        short = short or (tidy(stem) if name.endswith(f" {tidy(stem)}") and name == parent_act(name) else "")
        return Structure(name, "statute", passages, statute_links(name, passages), (short,) if short else ())
    passages, links = specification(list(headed(content.lines)), patterns)
    kind: DocumentKind = "specification" if any(each.key for each in passages) else "text"
    return Structure(tidy(stem), kind, passages, links, _own_title(content.lines))


def _own_title(lines: Sequence[Line]) -> tuple[str, ...]:
    """The first line, if it reads as a title and no heading without a number is its equal."""
    if len(lines) < 2 or not re.fullmatch(r"[^\W\d][^|.:]{3,80}", lines[0].text):
        return ()
    rivals = (each for each in lines[1:] if 0 < each.level <= lines[0].level and not each.text[0].isdigit())
    return () if any(rivals) else (lines[0].text,)


def placed(passages: Iterable[Passage], document: str) -> Iterator[Passage]:
    """With ids that outlast changes elsewhere in the document, page numbers among them."""
    seen: Counter[str] = Counter()
    for passage in passages:
        identity = "\n".join((document, passage.key or passage.title, passage.text))
        seen[identity] += 1
        digest = sha256(f"{seen[identity]}\n{identity}".encode()).hexdigest()[:20]
        yield replace(passage, document=document, id=digest)
