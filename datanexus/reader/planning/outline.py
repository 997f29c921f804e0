"""The parts of a question, sorted by what they do. Each step of planning uses some up; none may be left."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import TypeVar

from datanexus.ontology.plan import Growth
from datanexus.reader.doubts import Unreadable
from datanexus.reader.parts import Bound, Figure, Filter, Group, Part, Rank, Sort, Thing, Trait, When, Word
from datanexus.reader.scene import Scene

P = TypeVar("P", bound=Part)
Restriction = Filter | When | Thing | Bound | Word
"""What narrows the rows down, with the words "not" and "but" that part it into clauses."""


@dataclass
class Outline:
    parts: list[Part]
    scene: Scene
    head: Thing | Trait | None = None
    """What the question asks to see, if not a number."""
    ranked: Thing | Trait | Group | None = None
    shown: list[Thing] = field(default_factory=list)
    """The other things that get a column."""
    thresholds: list[Bound] = field(default_factory=list)
    """The bounds that are on the result's own totals, once they are taken out of the parts."""
    growth: Growth | None = None
    """With a stand-in for its measure."""
    growth_word: Word | None = None

    def all(self, kind: type[P]) -> list[P]:
        return [each for each in self.parts if isinstance(each, kind)]

    def has(self, *kinds: type[Part]) -> bool:
        return not {*map(type, self.parts)}.isdisjoint(kinds)

    def words(self, *tags: str) -> list[Word]:
        return [each for each in self.parts if isinstance(each, Word) and not each.tags.keys().isdisjoint(tags)]

    def take(self, *tags: str) -> list[Word]:
        words = self.words(*tags)
        self.drop(*words)
        return words

    def drop(self, *parts: Part) -> None:
        if gone := set(map(id, parts)):
            self.parts = [each for each in self.parts if id(each) not in gone]

    def add(self, *parts: Part) -> None:
        self.parts = sorted([*self.parts, *parts], key=lambda part: part.start)

    def swap(self, old: Part, new: Part) -> None:
        new = new.at(old)
        self.parts = [new if each is old else each for each in self.parts]
        if self.head is old:
            self.head = new if isinstance(new, Thing | Trait) else None

    def add_head(self, thing: Thing) -> None:
        self.head = thing
        self.add(thing)

    @property
    def rank(self) -> Rank | None:
        return at_most_one(self.all(Rank))

    @property
    def orderings(self) -> list[Rank | Sort]:
        return [*self.all(Rank), *self.all(Sort)]

    @property
    def figures(self) -> list[Figure]:
        return self.all(Figure)

    @property
    def ordering_figures(self) -> list[Figure]:
        return [each.by for each in self.orderings if isinstance(each.by, Figure)]

    @property
    def named_things(self) -> list[Thing]:
        """Those that a noun names, rather than a verb."""
        return [each for each in self.all(Thing) if not each.verbal]

    @property
    def nouns(self) -> list[Thing | Trait]:
        """What the question could be asking to see."""
        nouns = [each for each in self.parts if isinstance(each, Thing | Trait) and not is_verbal(each)]
        if len(nouns) == 1 and not self.has(Filter):
            return nouns
        return [each for each in nouns if not self.is_negated(each)]

    @property
    def restrictions(self) -> list[Restriction]:
        used = {id(each) for each in (self.head, self.ranked, *self.shown)}
        clausal = {id(each) for each in self.words("not", "but")}
        return [
            each
            for each in self.parts
            if isinstance(each, Restriction)
            and id(each) not in used
            and (not isinstance(each, Word) or id(each) in clausal)
        ]

    def filter_homes(self) -> Iterator[str]:
        return filter(None, (self.scene.home(each.condition) for each in self.all(Filter)))

    def pinned_entities(self) -> list[str]:
        """Those whose rows the question picks by name."""
        named = (each.condition for each in self.all(Filter) if self.scene.names_rows(each.condition))
        return [*filter(None, map(self.scene.home, named))]

    def is_described(self, noun: Part) -> bool:
        return any(each.noun is noun for each in self.all(Filter))

    def is_pinned(self, noun: Part) -> bool:
        """Whether it is picked by its own name, rather than by a parent's."""
        named = (each for each in self.all(Filter) if each.noun is noun and self.scene.names_rows(each.condition))
        return any(each.noun and self.scene.home(each.condition) == each.noun.entity for each in named)

    def is_negated(self, part: Part) -> bool:
        """Whether it is the noun nearest to a "not", on the side that that looks to."""
        scene = self.scene
        for word in self.words("not"):
            left, right = (part, word) if scene.korean else (word, part)
            inner = (each for each in self.parts if left.start < each.start < right.start and not is_verbal(each))
            if left.start >= right.start or any(isinstance(each, Thing | Figure | Trait) for each in inner):
                continue
            is_topic = scene.korean and "topic" in scene.after(part) and not scene.close(left, right, "topic")
            if not is_topic and not scene.between(left, right) & {"among", "stop"}:
                return True
        return False


def is_verbal(part: Part) -> bool:
    return isinstance(part, Thing) and part.verbal


def at_most_one(parts: Iterable[P]) -> P | None:
    found = list(parts)
    if len(found) > 1:
        raise Unreadable(f"more than one {found[0].kind[0]}")
    return next(iter(found), None)
