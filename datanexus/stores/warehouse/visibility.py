"""What one caller may see, worked out from the data policies."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from functools import cache, lru_cache, partial
from typing import Literal
from unicodedata import normalize

from datanexus.answer.caller import Caller
from datanexus.compiler.expressions import expressions_of
from datanexus.compiler.formulas import parts
from datanexus.errors import AccessError
from datanexus.messages import Message
from datanexus.ontology import Ontology
from datanexus.ontology.bindings import Scalar
from datanexus.settings.policies import Policy, RowFilter
from datanexus.stores.warehouse.policy_terms import policy_faults
from datanexus.stores.warehouse.tables import BoundTable, BoundTables

MAX_REMEMBERED = 1024

Concealment = Literal["hidden", "masked"]
_Key = tuple[tuple[int, ...], tuple[tuple[str, tuple[str, ...]], ...]] | tuple[()]
"""Which policies apply, and the user's attributes that their row filters read."""


@dataclass(frozen=True)
class Filter:
    """A row filter, with one user's values put in."""

    entity: str
    term: str
    """An attribute or a segment."""
    values: tuple[Scalar, ...] | None
    """What the attribute must equal. None for a segment."""
    reach: frozenset[str]
    """The entity and those that the filter carries to."""


class Visibility:
    def __init__(self, ontology: Ontology, key: _Key) -> None:
        self.key: Hashable = key
        self.tables = ontology.derived(BoundTables)
        self.ontology = ontology
        self._bindings = ontology.bindings
        self._parsed = expressions_of(ontology)
        policies = [ontology.settings.policies[index] for index in key[0]] if key else []
        if fault := next(policy_faults(policies, ontology), None):
            raise fault
        held = dict(key[1]) if key else {}
        filters = [self._filter(each, held.get(each.user_attribute or "", ())) for p in policies for each in p.rows]
        self.row_filters = tuple(filters)
        self.hidden_collections = frozenset(name for policy in policies for name in policy.hide_collections)
        self._contacts = list(dict.fromkeys(policy.contact for policy in policies if policy.contact))
        # A user who lacks the attribute that a filter reads is refused, not told that every total is 0.
        self.hidden = frozenset(name for policy in policies for name in policy.hide).union(
            *(each.reach for each in filters if each.values == ())
        )
        personal = ontology.derived(_personal) if key else frozenset()
        revealed = {name for policy in policies for name in policy.reveal}
        self._masked = (personal - revealed).union(*(policy.mask for policy in policies))
        self.concealed = cache(self._concealed)
        self.hides = cache(self._hides)

    @property
    def hides_rows(self) -> bool:
        return bool(self.row_filters) or not self.hidden.isdisjoint(self._bindings.entities)

    def restricts(self, table: BoundTable) -> bool:
        return bool(self.key) and (self.filters_table(table) or bool(self.concealed(table)))

    def filters(self, entity: str) -> bool:
        return bool(self.key) and self.filters_table(self.tables.of[entity])

    def filters_table(self, table: BoundTable) -> bool:
        reached = any(name in each.reach for each in self.row_filters for name in table.entities)
        return reached or not self.hidden.isdisjoint(table.entities) or any(map(self.filters_table, table.reads))

    def denies(self, table: BoundTable) -> bool:
        """Entities that share a table are told apart by their `where`. One with none is the whole table."""
        hidden = [name for name in table.entities if name in self.hidden]
        if hidden == table.entities or any(not self._bindings.entities[name].where for name in hidden):
            return True
        return any(self.denies(read) or self._query_uses(table, self.concealed(read)) for read in table.reads)

    def columns(self, entity: str) -> list[str]:
        table = self.tables.of[entity]
        concealed = self.concealed(table)
        return [] if self.hides(entity) else [c.name for name, c in table.columns.items() if name not in concealed]

    def refusal(self, what: object) -> AccessError:
        return AccessError("warehouse.no_access", what=what, contact=self._contacts or Message("warehouse.an_admin"))

    def _hides(self, term: str) -> bool:
        """Whether it is hidden or masked, or built on something that is."""
        if not self.key:
            return False
        bindings = self._bindings
        match bindings.kinds.get(term):
            case "entity":
                return term in self.hidden or self.denies(self.tables.of[term])
            case "attribute":
                return self._hides_sql(term, bindings.entity_of[term])
            case "segment":
                return self._hides_sql(term, bindings.segments[term].entity)
            case "value":
                return self.hides(bindings.values[term].attribute)
            case "role":
                return self.hides(bindings.roles[term].child) or self.hides(bindings.roles[term].parent)
            case "metric":
                metric = bindings.metrics[term]
                named = (*(parts(metric.formula) if metric.formula else ()), *metric.only)
                return any(map(self.hides, named)) or bool(metric.entity and self._hides_sql(term, metric.entity))
        return False

    def _hides_sql(self, term: str, entity: str) -> bool:
        borrowed = self._parsed.borrowed(term)
        return self.hides(entity) or bool(self._concealment(term, entity)) or any(map(self.hides, borrowed))

    def _concealment(self, term: str, entity: str) -> set[Concealment]:
        concealed = self.concealed(self.tables.of[entity])
        names = [name.casefold() for name in self._parsed.columns_of(term)] if concealed else []
        return {concealed[name] for name in names if name in concealed}

    def _concealed(self, table: BoundTable) -> dict[str, Concealment]:
        """By casefolded name. Concealing an attribute conceals each column that it could be worked out from."""
        found: dict[str, Concealment] = {}
        ways: dict[Concealment, frozenset[str]] = {"masked": self._masked, "hidden": self.hidden}
        for how, names in ways.items():
            for entity in table.entities:
                for attribute in filter(names.__contains__, self._bindings.entities[entity].attributes):
                    found |= {column.casefold(): how for column in self._parsed.columns_of(attribute)}
        return found

    @staticmethod
    def _query_uses(table: BoundTable, columns: Iterable[str]) -> bool:
        words = [node for node in table.query.walk() if node.key in ("identifier", "star")] if table.query else []
        names = {node.name.casefold() for node in words if not (node.parent and node.parent.key == "count")}
        return any(name in names or "*" in names for name in columns)

    def _filter(self, given: RowFilter, held: tuple[str, ...]) -> Filter:
        if given.segment:
            entity = self._bindings.segments[given.segment].entity
            return Filter(entity, given.segment, None, self._reach(entity, given.stops_at))
        attribute = given.attribute or ""
        entity = self._bindings.entity_of[attribute]
        return Filter(entity, attribute, given.values or held, self._reach(entity, given.stops_at))

    def _reach(self, entity: str, stops: tuple[str, ...]) -> frozenset[str]:
        reached, waiting = set(), [entity]
        while waiting:
            if (name := waiting.pop()) not in reached:
                reached.add(name)
                waiting += self.tables.twins(name)
                waiting += [each.child for each in self._bindings.children[name] if each.child not in stops]
        return frozenset(reached)


def visibility(ontology: Ontology, caller: Caller) -> Visibility:
    return ontology.derived(_remembered)(_key(ontology, caller))


def _remembered(ontology: Ontology) -> Callable[[_Key], Visibility]:
    return lru_cache(MAX_REMEMBERED)(partial(Visibility, ontology))


def _key(ontology: Ontology, caller: Caller) -> _Key:
    if caller.unrestricted:
        return ()
    policies = {index: each for index, each in enumerate(ontology.settings.policies) if _applies(each, caller)}
    if not policies and not ontology.derived(_personal):
        return ()
    read = sorted({each.user_attribute for policy in policies.values() for each in policy.rows if each.user_attribute})
    return tuple(policies), tuple((name, tuple(caller.attributes.get(name, ()))) for name in read)


def _applies(policy: Policy, caller: Caller) -> bool:
    """A slip in letter case, or a stray space, must not void a restriction, nor win a right."""
    meet = _meet if policy.reveal else _meet_in_any_case
    if (policy.groups and not meet(policy.groups, caller.groups)) or _meet(policy.except_groups, caller.groups):
        return False
    return all(
        any(meet([name], [own]) and meet(values, held) for own, held in caller.attributes.items())
        for name, values in policy.when.items()
    )


def _meet_in_any_case(named: Iterable[str], held: Iterable[str]) -> bool:
    return _meet((each.strip().casefold() for each in named), (each.strip().casefold() for each in held))


def _meet(named: Iterable[str], held: Iterable[str]) -> bool:
    """A name pasted with a no-break space, or as decomposed Hangul, looks the same and must not void its policy."""
    return not {normalize("NFKC", each) for each in named}.isdisjoint(normalize("NFKC", each) for each in held)


def _personal(ontology: Ontology) -> frozenset[str]:
    return frozenset(name for name, attribute in ontology.bindings.attributes.items() if attribute.personal)
