"""A passage as it stands in its document."""

from dataclasses import dataclass
from typing import get_args

from datanexus.documents.library import Shelf
from datanexus.documents.links import backward, onward
from datanexus.documents.terms import terms_in
from datanexus.errors import NotFoundError
from datanexus.ontology import Ontology
from datanexus.ontology.passage import Passage, Relation

NEIGHBOURS = 2


@dataclass(frozen=True)
class Linked:
    relation: Relation
    outgoing: bool
    name: str
    title: str
    passage: str


@dataclass(frozen=True)
class Context:
    passage: Passage
    before: tuple[Passage, ...]
    after: tuple[Passage, ...]
    terms: tuple[str, ...]
    """The IRIs of the glossary terms that it mentions."""
    links: tuple[Linked, ...]


def context_of(passage_id: str, ontology: Ontology, shelf: Shelf) -> Context:
    nearby = shelf.around(passage_id, NEIGHBOURS)
    at = next((at for at, each in enumerate(nearby) if each.id == passage_id), None)
    if at is None:
        raise NotFoundError("documents.no_passage", id=passage_id)
    passage = nearby[at]
    steps = (step for direction in (onward, backward) for step in direction(passage, get_args(Relation), shelf))
    links = (
        Linked(step.link.relation, step.forward, to.name, to.title, to.id) for step in steps if (to := step.reached)
    )
    terms = terms_in(passage.text, ontology)
    return Context(passage, tuple(nearby[:at]), tuple(nearby[at + 1 :]), terms, tuple(dict.fromkeys(links)))
