"""One query in the making: what it is compiled against, and what it has used so far."""

from collections.abc import Iterable

from sqlglot import exp

from datanexus.compiler import trees
from datanexus.compiler.compiled import Compiled, Output
from datanexus.compiler.engines import engine_for
from datanexus.compiler.expressions import expressions_of
from datanexus.compiler.names import Names
from datanexus.errors import Refusal
from datanexus.ontology import Ontology
from datanexus.ontology.bindings import Kind
from datanexus.ontology.paths import JoinPaths

MAX_TERM_USES = 5_000
"""Formulas that nest can double in size at each level."""


class Draft:
    def __init__(self, ontology: Ontology, dialect: str | None, taken: Iterable[str] = ()) -> None:
        self.bindings = ontology.bindings
        self.joins = ontology.derived(JoinPaths)
        self.parsed = expressions_of(ontology, dialect)
        self.engine = engine_for(self.parsed.dialect)
        self.fiscal_start = ontology.settings.fiscal_year_start
        self.aliases = Names(taken)
        self.times: dict[str, None] = {}
        self.overlapping = False
        self.steps: list[exp.CTE] = []
        self._used: list[str] = []

    def use(self, term: str, *kinds: Kind) -> Kind:
        """Notes that the query rests on a term, which must be bound as one of `kinds`."""
        kind = self.bindings.kinds.get(term)
        if kind is None:
            raise Refusal("compiler.unbound", term=term)
        if kind not in kinds:
            raise Refusal("compiler.wrong_kind", term=term)
        if len(self._used) > MAX_TERM_USES:
            raise Refusal("compiler.too_large", limit=MAX_TERM_USES)
        self._used.append(term)
        return kind

    def home(self, term: str) -> str:
        entity = self.bindings.home(term)
        if entity is None or entity not in self.bindings.entities:
            raise Refusal("compiler.unbound", term=entity or term)
        return entity

    def step(self, query: exp.Query, name: str) -> exp.Table:
        """Makes a query one of the WITH clause's steps, and gives the table that reads it."""
        unique = self.aliases.new(name)
        self.steps.append(exp.CTE(this=query, alias=exp.TableAlias(this=trees.quoted(unique))))
        return trees.aliased(exp.Table(this=trees.quoted(unique)), self.aliases.initials(name))

    def finish(self, tree: exp.Query, columns: tuple[Output, ...] = ()) -> Compiled:
        if self.steps:
            tree.set("with_", exp.With(expressions=self.steps))
        terms = tuple(dict.fromkeys(self._used))
        attributes = frozenset(term for term in terms if term in self.bindings.attributes)
        return Compiled(tree, self.engine.dialect, columns, terms, attributes, tuple(self.times), self.overlapping)
