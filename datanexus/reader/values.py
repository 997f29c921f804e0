"""The text values that the warehouse holds, as far as one caller may see them.

A column with few values is read whole, once a question comes near its entity. A larger one is asked for the phrase.
"""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from time import monotonic

from sqlglot import exp

from datanexus.answer import Cell
from datanexus.answer.caller import Caller
from datanexus.compiler.plans import compile_plan
from datanexus.errors import AccessError, Refusal
from datanexus.language.spelling import Spellings
from datanexus.language.text import Text, key, plain
from datanexus.ontology import Ontology, depends_on
from datanexus.ontology.bindings import Scalar
from datanexus.ontology.plan import AnyOf, Condition, Field, Matches, OneOf, Plan
from datanexus.reader.meanings import Meanings
from datanexus.stores import Stores
from datanexus.stores.warehouse.visibility import visibility

MAX_LOADED_VALUES = 2_000
MAX_VALUE_CHARACTERS = 100
MAX_SEARCHED_ENTITIES = 30
MAX_REMEMBERED_LOOKUPS = 4_096
MAX_VIEWS = 256
STALE_SECONDS = 300


@dataclass(frozen=True)
class StoredValue:
    attribute: str
    value: Scalar
    text: str
    """As the question has it."""


class _Column:
    """Its values, prepared for near misses."""

    def __init__(self, values: Iterable[Scalar]) -> None:
        self._spaced = [(f" {plain(value)} ", value) for value in map(str, values)]
        self._spellings = Spellings(value for _, value in self._spaced)

    def nearest(self, text: str) -> list[str]:
        if near := [value for _, value in self._spellings.near(text)]:
            return near
        # As whole words, or as the start of a Korean one.
        part = f" {plain(text)} " if plain(text).isascii() else f" {plain(text)}"
        holding = [value for spaced, value in self._spaced if part in spaced] if len(text) > 1 else []
        return sorted(holding) if len(holding) <= 3 else []


@dataclass
class _Loaded:
    """What was read of one state of the data, under one set of policies."""

    version: Hashable = None
    read_at: float = field(default_factory=monotonic)
    entities: set[str] = field(default_factory=set)
    small: dict[str, list[Scalar]] = field(default_factory=dict)
    large: set[str] = field(default_factory=set)
    by_key: dict[str, dict[str, list[Scalar]]] = field(default_factory=dict)
    prepared: dict[str, _Column] = field(default_factory=dict)
    lookups: dict[Plan, Sequence[tuple[Cell, ...]]] = field(default_factory=dict)


@depends_on("bindings")
class _Views:
    def __init__(self, ontology: Ontology) -> None:
        self._bindings = ontology.bindings
        self.held = lru_cache(MAX_VIEWS)(lambda stores, policies: [_Loaded()])
        self.around = lru_cache(MAX_REMEMBERED_LOOKUPS)(self._around)

    def _around(self, entities: tuple[str, ...]) -> tuple[str, ...]:
        """The entities and their nearest relatives, parents first. In a small workspace, that is every entity."""
        bindings = self._bindings
        if len(bindings.entities) <= MAX_SEARCHED_ENTITIES or not entities:
            return tuple(bindings.entities)[:MAX_SEARCHED_ENTITIES]
        found = list(entities)
        for upwards in (True, False):
            for entity in found:
                links = bindings.parents[entity] if upwards else (*bindings.parents[entity], *bindings.children[entity])
                found += {end: None for each in links for end in (each.parent, each.child) if end not in found}
                if len(found) >= MAX_SEARCHED_ENTITIES:
                    return tuple(found[:MAX_SEARCHED_ENTITIES])
        return tuple(found)


class Values:
    def __init__(self, ontology: Ontology, stores: Stores, caller: Caller) -> None:
        self._ontology, self._stores, self._caller = ontology, stores, caller
        self._bindings = ontology.bindings
        self._seen = visibility(ontology, caller)
        self._views = ontology.derived(_Views)
        self._slot = self._views.held(stores, self._seen.key)
        self._scope: tuple[str, ...] = ()
        if monotonic() - self._slot[0].read_at > STALE_SECONDS:
            self.refresh()
        self._loaded = self._slot[0]

    def refresh(self) -> bool:
        """Forgets what was read if the data has changed since, and tells whether it has."""
        loaded = self._slot[0]
        changed = loaded.version is not None and loaded.version != self._stores.warehouse.version()
        loaded.read_at = monotonic()
        self._loaded = self._slot[0] = _Loaded() if changed else loaded
        return changed

    def search_around(self, entities: Iterable[str]) -> None:
        self._scope = self._views.around(tuple(entities)) if self._ontology.settings.database else ()
        for entity in self._scope:
            self._load(entity)

    def with_key(self, phrase_key: str) -> Mapping[str, list[Scalar]]:
        """By attribute, the values of small columns that are spelt so."""
        held, entity_of = self._loaded.by_key.get(phrase_key), self._bindings.entity_of
        return {name: values for name, values in held.copy().items() if entity_of[name] in self._scope} if held else {}

    def spans(self, text: Text) -> Iterator[tuple[int, int, Mapping[str, list[Scalar]]]]:
        known, ends = self._loaded.by_key, list(text.ends)
        for index, start in enumerate(text.starts):
            for end in ends[index : index + MAX_VALUE_CHARACTERS]:
                if (phrase := text.key[start:end]) in known and (held := self.with_key(phrase)):
                    yield start, end, held

    def in_large_columns(self, phrases: Iterable[str]) -> Iterator[tuple[str, Scalar]]:
        spellings = {form for each in phrases for form in (each, each.lower(), each.upper(), each.title())}
        for attribute in self._attributes(self._loaded.large) if spellings else ():
            wanted = OneOf(Field(attribute), tuple(sorted(spellings)))
            yield from ((attribute, value) for value in self._distinct(attribute, wanted))

    def holds(self, attribute: str, value: Scalar) -> bool:
        return value in self.with_key(key(str(value))).get(attribute, ())

    def find(self, text: str) -> list[StoredValue]:
        if not self._scope:
            self.search_around(())
        small = [(name, value) for name, values in self.with_key(key(text)).items() for value in values]
        return [StoredValue(name, value, text) for name, value in (*small, *self.in_large_columns([text]))]

    def sample(self, attribute: str, count: int) -> list[Scalar]:
        self._load(self._bindings.entity_of[attribute])
        return sorted(self._loaded.small.get(attribute, ()), key=str)[:count]

    def nearest(self, attribute: str, text: str) -> list[str]:
        """Values a slip away from the text, or else the few that hold it."""
        self._load(self._bindings.entity_of[attribute])
        loaded = self._loaded
        if attribute in loaded.large and len(text) > 1:
            half, column = (len(text) + 1) // 2, Field(attribute)
            ends = Matches(column, text[:half], "start"), Matches(column, text[half:], "end")
            return _Column(self._distinct(attribute, AnyOf(ends if len(text) > 3 else ends[:1]))).nearest(text)
        if attribute not in loaded.prepared:
            loaded.prepared[attribute] = _Column(loaded.small.get(attribute, ()))
        return loaded.prepared[attribute].nearest(text)

    def may_show(self, attribute: str) -> bool:
        return not self._seen.hides(attribute)

    def shown(self, attribute: str, language: str, count: int) -> list[str]:
        """Some of its values, with each code as its label."""
        labels = self._ontology.derived(Meanings).code_labels(attribute, language)
        return [labels.get(str(each), str(each)) for each in self.sample(attribute, count)]

    def loaded(self) -> Iterator[str]:
        """The values at hand, those of the smallest columns first."""
        columns = sorted((self._loaded.small[name] for name in self._attributes({*self._loaded.small})), key=len)
        return (str(value) for column in columns for value in column)

    def near(self, text: str, *, large: bool = True) -> list[StoredValue]:
        attributes = self._attributes({*self._loaded.small, *(self._loaded.large if large else ())})
        return [StoredValue(name, value, text) for name in attributes for value in self.nearest(name, text)]

    def rows(self, plan: Plan, limit: int) -> Sequence[tuple[Cell, ...]]:
        """Some rows of a look-up. What the caller may not read, or the database cannot, has none."""
        lookups = self._loaded.lookups
        if (rows := lookups.get(plan)) is None:
            if len(lookups) >= MAX_REMEMBERED_LOOKUPS:
                lookups.clear()
            rows = lookups[plan] = self._fetch(plan, limit)
        return rows

    def _attributes(self, among: set[str]) -> list[str]:
        return [name for entity in self._scope for name in self._bindings.entities[entity].attributes if name in among]

    def _distinct(self, attribute: str, *conditions: Condition) -> list[Scalar]:
        plan = Plan(groups=(Field(attribute),), conditions=conditions)
        rows = (self.rows if conditions else self._fetch)(plan, MAX_LOADED_VALUES + 2)
        return [value for (value,) in rows if value is not None]

    def _fetch(self, plan: Plan, limit: int) -> Sequence[tuple[Cell, ...]]:
        warehouse = self._stores.warehouse
        if self._loaded.version is None:
            self._loaded.version = warehouse.version()
        try:
            tree = compile_plan(plan, self._ontology).tree
            query = tree if plan.limit else _at_most(tree, limit, listing=not (plan.measures or plan.thresholds))
            return warehouse.run(query, self._ontology, self._caller, compiled=True, max_rows=limit).rows
        except (Refusal, AccessError):
            return ()

    def _load(self, entity: str) -> None:
        loaded = self._loaded
        if entity in loaded.entities:
            return
        for name, attribute in self._bindings.entities[entity].attributes.items():
            if attribute.type != "text" or self._seen.hides(name):
                continue
            values = self._distinct(name)
            if len(values) > MAX_LOADED_VALUES:
                loaded.large.add(name)
                continue
            loaded.small[name] = [value for value in values if len(str(value)) <= MAX_VALUE_CHARACTERS]
            spelt: dict[str, list[Scalar]] = {}
            for value in loaded.small[name]:
                spelt.setdefault(key(str(value)), []).append(value)
            for phrase, alike in spelt.items():
                loaded.by_key.setdefault(phrase, {})[name] = alike
        loaded.entities.add(entity)


def _at_most(tree: exp.Query, limit: int, *, listing: bool) -> exp.Query:
    """Unsorted and without GROUP BY, a database can stop at the limit."""
    tree.set("order", None)
    if listing and tree.args.get("group"):
        tree.set("group", None)
        tree.set("distinct", exp.Distinct())
    return tree.limit(limit, copy=False)
