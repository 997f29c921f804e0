"""The parts of a question, sorted by what they do. Each step of planning uses some up; none may be left."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TypeVar

from datanexus.ontology.plan import Growth
from datanexus.reader.doubts import Unreadable
from datanexus.reader.parts import Bound, Figure, Filter, Group, Part, Rank, Thing, Trait, When, Word

P = TypeVar("P", bound=Part)
Restriction = Filter | When | Thing | Bound | Word
"""What narrows the rows down, with the words "not" and "but" that part it into clauses."""


@dataclass
class Outline:
    parts: list[Part]
    head: Thing | Trait | None = None
    """What the question asks to see, if not a number."""
    ranked: Thing | Trait | Group | None = None
    shown: list[Thing] = field(default_factory=list)
    growth: Growth | None = None
    """With a stand-in for its measure."""
    growth_word: Word | None = None

    def all(self, kind: type[P]) -> list[P]:
        return [each for each in self.parts if isinstance(each, kind)]

    def words(self, *tags: str) -> list[Word]:
        return [each for each in self.all(Word) if not each.tags.keys().isdisjoint(tags)]

    def take(self, *tags: str) -> list[Word]:
        words = self.words(*tags)
        self.drop(*words)
        return words

    def drop(self, *parts: Part) -> None:
        gone = set(map(id, parts))
        self.parts = [each for each in self.parts if id(each) not in gone]

    def add(self, *parts: Part) -> None:
        self.parts = sorted([*self.parts, *parts], key=lambda part: part.start)

    def swap(self, old: Part, new: Part) -> None:
        self.parts = [new if each is old else each for each in self.parts]
        if self.head is old:
            self.head = new if isinstance(new, Thing | Trait) else None

    @property
    def rank(self) -> Rank | None:
        return at_most_one(self.all(Rank))

    @property
    def figures(self) -> list[Figure]:
        return self.all(Figure)

    @property
    def restrictions(self) -> list[Restriction]:
        used = [self.head, self.ranked, *self.shown]
        return [
            each
            for each in self.parts
            if isinstance(each, Filter | When | Bound)
            or (isinstance(each, Thing) and not any(each is other for other in used))
            or (isinstance(each, Word) and not each.tags.keys().isdisjoint({"not", "but"}))
        ]


def at_most_one(parts: Iterable[P]) -> P | None:
    found = list(parts)
    if len(found) > 1:
        raise Unreadable(f"more than one {found[0].kind[0]}")
    return next(iter(found), None)
