"""What the rules may consult beside the parts that they join: the ontology, and the fillers between the parts."""

from collections.abc import Iterable, Sequence
from datetime import date
from typing import TypeVar

from datanexus.compiler.fields import fields_in
from datanexus.language.lexicon import keys
from datanexus.language.text import Spanning, Text
from datanexus.ontology import Ontology
from datanexus.ontology.paths import JoinPaths
from datanexus.ontology.plan import PERIOD, Compare, Condition, Field, OneOf
from datanexus.reader.cover import Cover
from datanexus.reader.meanings import Meanings
from datanexus.reader.parts import Figure, Part, Thing, Trait, Word, noun_of
from datanexus.reader.tokens import Token

P = TypeVar("P", bound=Part)
Tags = frozenset[str]
NONE: Tags = frozenset()
_PUNCTUATION = {
    ",": ("and", "comma"),
    "/": ("and",),
    "·": ("and",),
    "-": ("dash",),
    "–": ("dash",),
    **dict.fromkeys("?.;:!", ("stop",)),
}


class Scene:
    def __init__(self, text: Text, cover: Cover, ontology: Ontology, today: date, *, korean: bool) -> None:
        self.text, self.ontology, self.today, self.korean = text, ontology, today, korean
        self.bindings = ontology.bindings
        self.joins = ontology.derived(JoinPaths)
        self.meanings = ontology.derived(Meanings)
        self.tokens = [each for each in cover if each.kind not in ("light", "ending")]
        self._by_kind: dict[str, list[Token]] = {}
        for each in self.tokens:
            self._by_kind.setdefault(each.kind, []).append(each)
        self.entities: Sequence[str] = ()
        """Those that the question names, or whose rows it measures."""
        self.parts: list[Part] = []
        self.aside: list[Part] = []
        """Conditions, once they are taken out from between the nouns and their operators."""
        self._before: dict[int, Tags] = {}
        self._after: dict[int, Tags] = {}
        self.fillers = [each for each in cover if each.kind == "light"]
        self.particles = [each for each in cover if each.kind == "ending"]
        self._read_gaps(cover)
        self.said: Tags = NONE.union(*self._before.values(), *self._after.values())
        opens = (
            not self.tokens
            or "who" in self.before(self.tokens[0])
            or any({"who", "stop"} <= each for each in self._before.values())
            or (
                self.tokens[0] in self.spoken("word", "each")
                and any({"who", "comma"} <= e for e in self._before.values())
            )
        )
        self.asks_who = "who" in self.said and (korean or opens)

    def _read_gaps(self, cover: Cover) -> None:
        tags: set[str] = set()
        last_end = -1
        for token in cover:
            if marks := self.text.gap(token.start).strip():
                shortened = self.text.key[: token.start].endswith(tuple(keys("labels", "shortened")))
                tags.update(tag for mark in marks.removeprefix("." * shortened) for tag in _PUNCTUATION.get(mark, ()))
            if token.kind in ("light", "ending"):
                tags.update(token.meaning)
            else:
                self._before[token.start] = self._after[last_end] = frozenset(tags)
                tags, last_end = set(), token.end
        self._after[last_end] = frozenset(tags)

    def before(self, part: Spanning) -> Tags:
        return self._before.get(part.start, NONE)

    def after(self, part: Spanning) -> Tags:
        return self._after.get(part.end, NONE)

    def filler(self, tag: str) -> Spanning:
        return next(each for each in self.fillers if tag in each.meaning)

    def with_its_word(self, part: Spanning, tag: str) -> int:
        """Where the part starts, if a light word with that tag just before it is counted in."""
        return next((each.start for each in self.fillers if each.end == part.start and tag in each.meaning), part.start)

    def link(self, left: Spanning, right: Spanning) -> None:
        """Makes an operator that a rule took out from between two parts count as "and"."""
        self._after[left.end] = self.after(left) | {"and"}
        self._before[right.start] = self.before(right) | {"and"}

    def marks(self, part: Spanning) -> Tags:
        """Its prepositions in English, its particles in Korean."""
        return self.after(part) if self.korean else self.before(part)

    def between(self, one: Spanning, other: Spanning) -> Tags:
        """The fillers between two parts, around any conditions that were set aside."""
        low, high = (one.end, other.start) if one.start <= other.start else (other.end, one.start)
        return NONE.union(*(tags for at, tags in self._before.items() if low <= at <= high))

    def apart(self, one: Spanning, other: Spanning) -> bool:
        """Whether "and", a comma or a sentence's end stands between them."""
        return not self.between(one, other).isdisjoint({"and", "or", "stop"})

    def follows(self, left: Spanning, right: Spanning) -> bool:
        """Whether only fillers stand between them."""
        return left.end <= right.start and not any(left.end <= each.start < right.start for each in self.tokens)

    def compound(self, left: Spanning, right: Spanning) -> bool:
        """ "Store sales", "the store's sales"."""
        return self.follows(left, right) and self.close(left, right, "owning")

    def is_asked(self, part: Spanning) -> bool:
        """ "Which customers", "list the customers", 어느 매장; not "what did customers"."""
        before = self.before(part)
        if self.korean:
            return "asking" in before
        return bool(before & {"asking", "request"} or ("who" in before and self.asks_who)) and not before & {
            "aux",
            "link",
            "by",
            "how_much",
        }

    def is_which(self, part: Spanning) -> bool:
        """ "Which stores", rather than "what are the stores' ..."."""
        return self.before(part) & {"asking", "copula", "aux", "link", "of"} == {"asking"}

    def is_framing(self, part: Spanning) -> bool:
        """ "Among stores, ..." only sets the scene."""
        return bool(self.before(part) & {"among", "place", "of"}) and "comma" in self.after(part)

    @property
    def head_place(self) -> Part:
        """Where a head that is only implied would stand: first in English, last in Korean."""
        at = len(self.text.key) if self.korean else 0
        return Part(start=at, end=at)

    def spoken(self, kind: str, *tags: str) -> list[Token]:
        found = self._by_kind.get(kind, [])
        return [each for each in found if not each.meaning.keys().isdisjoint(tags)] if tags and found else found

    def all(self, kind: type[P]) -> list[P]:
        return [each for each in self.parts if isinstance(each, kind)]

    def words(self, *tags: str) -> list[Word]:
        return [each for each in self.all(Word) if not each.tags.keys().isdisjoint(tags)]

    @property
    def things(self) -> list[Thing]:
        """Those that conditions name too."""
        return [each for each in map(noun_of, self.parts) if isinstance(each, Thing)]

    def beside(self, part: Part, step: int, *tags: str) -> bool:
        """Whether its neighbour on that side is a word with one of the tags."""
        other = self.neighbour(part, step)
        return isinstance(other, Word) and not other.tags.keys().isdisjoint(tags)

    def swap(self, old: Part, new: Part) -> None:
        self.parts[self.parts.index(old)] = new.at(old)

    def use_up(self, part: Part) -> None:
        """Marks a part that a rule has used from afar. A later rule takes it out."""
        self.swap(part, Word({"used_up": ""}))

    def close(self, left: Spanning, right: Spanning, *allowed: str) -> bool:
        """Whether nothing but a word with one of those tags stands between them."""
        gap = self.between(left, right) - {"dash"}
        return not gap or (
            not gap.isdisjoint(allowed)
            and gap.isdisjoint({"comma", "stop", *(() if self.korean else ["and"])} - {*allowed})
        )

    def typed(self, part: Spanning) -> str:
        """Nothing, for a part that is only implied."""
        return self.text.typed(part.start, part.end) if part.start < part.end else ""

    def is_word(self, part: Spanning, section: str, tag: str) -> bool:
        return self.text.key[part.start : part.end] in keys(section, tag)

    def is_plural(self, part: Spanning) -> bool:
        nouns = (each for each in self.tokens if each.kind == "term" and part.start <= each.start < part.end)
        words = (self.typed(each).lower() for each in (part, *(each for each in nouns if not each.meaning[0].values)))
        return any(each.endswith(("s", "people", "staff")) and not each.endswith(("ss", "us")) for each in words)

    def neighbour(self, part: Part, step: int) -> Part | None:
        at = next(index for index, each in enumerate(self.parts) if each is part) + step
        return self.parts[at] if 0 <= at < len(self.parts) else None

    def type_of(self, field: Field) -> str:
        """ "text", "number", "date", or "rows" for an entity."""
        if field.term == PERIOD or field.grain:
            return "date"
        attribute = self.bindings.attributes.get(field.term)
        return attribute.type if attribute else "rows"

    def is_number(self, part: Part | None) -> bool:
        return isinstance(part, Figure) or (isinstance(part, Trait) and self.type_of(part.field) == "number")

    def is_time(self, field: Field) -> bool:
        return self.type_of(field) == "date" or (
            field.term in self.bindings.attributes and self.meanings.is_year(field.term)
        )

    def identifies(self, field: Field) -> bool:
        """Whether it is an entity, or an entity's name or key."""
        kind = self.type_of(field)
        return kind == "rows" or (kind != "date" and self.meanings.identifies(field.term))

    @property
    def near(self) -> list[str]:
        """The entities in play, and those that they lead to."""
        return list(dict.fromkeys(each for entity in self.entities for each in self.joins.ancestors(entity)))

    def finest(self, entities: Iterable[str]) -> str | None:
        """The one of them that leads to all the others."""
        named = list(dict.fromkeys(entities))
        return next((each for each in named if all(self.leads(each, other) for other in named)), None)

    def home(self, item: Field | Condition) -> str | None:
        return next((self.bindings.home(field.term) for field in fields_in([item])), None)

    def routes(self, items: Iterable[Field | Condition]) -> list[tuple[str, tuple[str, ...]]]:
        """The entity that each field belongs to, and the roles on the way there."""
        roles, found = self.bindings.roles, []
        for field in fields_in(items):
            if home := self.bindings.home(field.term):
                found.append((home, (*field.via, field.term) if field.term in roles else field.via))
        return found

    def leads(self, source: str, target: str) -> bool:
        return bool(self.joins.between(source, target))

    def reaches(self, source: str, *items: Field | Condition) -> bool:
        """Whether each row of the entity has one value for the items."""
        return all(self.joins.between(source, *route) for route in self.routes(items))

    def names_rows(self, condition: Condition) -> bool:
        """Whether it picks rows by their name or key."""
        if not isinstance(condition, OneOf) and not (isinstance(condition, Compare) and condition.operator == "="):
            return False
        term = condition.field.term
        return term in self.bindings.entities or (term in self.bindings.attributes and self.meanings.identifies(term))
