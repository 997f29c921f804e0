"""Following links between passages."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass

from datanexus.documents.library import Shelf
from datanexus.ontology.passage import Link, Passage, Relation, within

CITING: tuple[Relation, ...] = ("refers_to", "implements")


@dataclass(frozen=True)
class Step:
    """A link followed from one passage, along it or against it."""

    origin: Passage
    link: Link
    reached: Passage | None
    """None where the documents do not hold the other end."""
    forward: bool


def onward(passage: Passage, relations: Collection[Relation], shelf: Shelf, provision: str = "") -> Iterator[Step]:
    for _, link in shelf.links_from(passage) if passage.key else ():
        if link.relation in relations and within(link.place, provision):
            steps = [Step(passage, link, each, True) for each in _targets(link, shelf)]
            yield from steps or [Step(passage, link, None, True)]


def _targets(link: Link, shelf: Shelf) -> list[Passage]:
    """A range passes over deleted articles."""
    if link.statute and link.statute not in shelf.statutes:
        return []
    found = shelf.keyed(link.statute and shelf.statutes[link.statute].name, link.first, link.last)
    return principal((each for each in found if link.first == link.last or not each.deleted), shelf)


def backward(passage: Passage, relations: Collection[Relation], shelf: Shelf, provision: str = "") -> Iterator[Step]:
    links = (
        [(document, link) for document, link in shelf.links_to(passage) if link.relation in relations]
        if passage.key
        else []
    )
    if provision:
        exact = [each for each in links if within(each[1].provision, provision)]
        links = exact or [each for each in links if within(provision, each[1].provision)]
    for document, link in links:
        sources = shelf.keyed(document if link.statute else "", link.source)
        yield from (Step(passage, link, each, False) for each in principal(sources, shelf) if each.id != passage.id)


def principal(passages: Iterable[Passage], shelf: Shelf) -> list[Passage]:
    """One for each key."""
    chosen: dict[str, Passage] = {}
    for passage in home_first(passages, shelf):
        chosen.setdefault(passage.key, passage)
    return list(chosen.values())


def home_first(passages: Iterable[Passage], shelf: Shelf) -> list[Passage]:
    """Other documents restate a requirement; its home is the one that defines the most of its kind."""
    return sorted(passages, key=lambda each: -shelf.edition.definitions[each.document, each.kind])
