"""What a rule is given: a query, what its question names, and a way to ask the data."""

from collections.abc import Collection
from dataclasses import dataclass

from propcache import cached_property
from sqlglot import exp

from datanexus.answer.comparison import same_rows
from datanexus.answer.question import Question
from datanexus.compiler.formulas import dependencies
from datanexus.messages import Message
from datanexus.nl2sql.filters import Filter, filters_in
from datanexus.nl2sql.grain import Grain
from datanexus.nl2sql.hints import Hints, Phrase
from datanexus.nl2sql.probes import MAX_COMPARED_ROWS, Probes
from datanexus.nl2sql.query import Query, aggregates_of, columns_of
from datanexus.nl2sql.retrieval import stems
from datanexus.nl2sql.schema import Origin, Schema
from datanexus.ontology import Ontology
from datanexus.ontology.bindings import Kind, Relationship
from datanexus.reader.meanings import Meanings
from datanexus.stores import Stores
from datanexus.stores.model.repair import Finding
from datanexus.stores.warehouse.visibility import Visibility, visibility


@dataclass(frozen=True, eq=False)
class Case:
    query: Query
    question: Question
    hints: Hints
    earlier: tuple[Hints, ...]
    """Of the conversation's earlier questions. They may explain a filter, but demand none."""
    ontology: Ontology
    stores: Stores | None

    @property
    def schema(self) -> Schema:
        return self.query.schema

    @cached_property
    def seen(self) -> Visibility:
        return visibility(self.ontology, self.question.caller)

    @cached_property
    def probes(self) -> Probes:
        return Probes(self.question, self.ontology, self.stores)

    @cached_property
    def grains(self) -> list[Grain]:
        return [Grain(scope, self.query, self.probes) for scope, _ in self.query.selects]

    @cached_property
    def listing(self) -> list[Grain]:
        """The outermost SELECT, if it lists things and computes nothing over them."""
        outermost = (grain for grain in self.grains if grain.select is self.query.tree)
        return [grain for grain in outermost if not aggregates_of(grain.select) and not grain.select.find(exp.Window)]

    @cached_property
    def filters(self) -> list[Filter]:
        return list(filters_in(self.query.tree))

    @cached_property
    def terms(self) -> set[str]:
        """All that the conversation names, with the parts and segments of its metrics."""
        bindings = self.ontology.bindings
        named = {term for hints in (self.hints, *self.earlier) for term in hints.possible_terms}
        parts = {part for term in named & bindings.metrics.keys() for part in (term, *dependencies(bindings, term))}
        return (
            named
            | parts
            | {segment for part in parts & bindings.metrics.keys() for segment in bindings.metrics[part].only}
        )

    @cached_property
    def entities(self) -> set[str]:
        """Those whose rows the conversation speaks of: by name, or through a segment or metric."""
        bindings = self.ontology.bindings
        through = (bindings.segments.get(term) or bindings.metrics.get(term) for term in self.terms)
        return (self.terms & bindings.entities.keys()) | {each.entity for each in through if each and each.entity}

    def named(self, kind: Kind) -> list[tuple[str, ...]]:
        """The senses of each label that can only name something of that kind."""
        senses = (each.terms for each in self.hints.phrases if each.is_label or (kind == "segment" and not each.values))
        return [each for each in dict.fromkeys(senses) if each and self.all_of(kind, each)]

    def touches(self, terms: Collection[str]) -> bool:
        """Whether the query reads the table of any of the terms."""
        homes = set(map(self.ontology.bindings.home, terms))
        return any(not homes.isdisjoint(table.entities) for table in self.query.tables.values())

    def all_of(self, kind: Kind, terms: Collection[str]) -> bool:
        return all(self.ontology.bindings.kinds.get(term) == kind for term in terms)

    def reads(self, phrase: Phrase, origins: Collection[Origin]) -> bool:
        """Whether the columns hold an attribute that the phrase may mean, or are themselves called by it."""
        attributes = [each for each in phrase.possible_terms if each in self.ontology.bindings.attributes]
        domains = {column for origin in origins for column in self.schema.domain(origin)}
        wanted = (self.schema.domain(origin) for name in attributes for origin in self.schema.origins(name))
        names = [f"{origin} {self.schema.attribute(origin)}".lower() for origin in origins]
        words = stems(phrase.typed)
        called = bool(words) and any(all(word in name for word in words) for name in names)
        return called or any(not domains.isdisjoint(each) for each in wanted)

    def changes(self, node: exp.Expr, repaired: exp.Expr) -> bool:
        """Whether a repair would change the result. A doubtful construct is a fault only where it does."""
        queries = self.query.written, self.query.rewritten(node, repaired)
        before, after = (self.probes.rows(each, MAX_COMPARED_ROWS) if each else None for each in queries)
        return before is not None and after is not None and not same_rows(before, after)

    def shows(self, link: Relationship) -> bool:
        ends = (end for pair in self.schema.pairs(link) for end in pair)
        return not (any(map(self.conceals, ends)) or self.seen.hides(link.child) or self.seen.hides(link.parent))

    def conceals(self, origin: Origin) -> bool:
        return origin.column in self.seen.concealed(origin.table)

    def declares(self, origin: Origin, text: str | None) -> bool:
        """Whether the definition of a term in play compares that column with that constant."""
        return (origin, text) in self._declared

    def declares_filter(self, each: Filter) -> bool:
        return any(self.declares(origin, each.text) for origin in self.query.origins(each.subject))

    @property
    def _summed(self) -> set[str]:
        """The metrics whose very columns the query adds up, whether or not the question names them."""
        metrics = self.ontology.bindings.metrics
        summed = {origin for each in self.query.tree.find_all(exp.Sum) for origin in self.query.origins(each)}
        on = (self.ontology.derived(Meanings).metrics_on.get(e, ()) for origin in summed for e in origin.table.entities)
        return {
            name for names in on for name in names if metrics[name].sql and set() < self.schema.origins(name) <= summed
        }

    @cached_property
    def _declared(self) -> set[tuple[Origin, str | None]]:
        bindings, parsed = self.ontology.bindings, self.schema.parsed
        measured = {name for name in self.query.compiled_terms if name in bindings.metrics} | self._summed
        terms = self.terms | measured | {segment for name in measured for segment in bindings.metrics[name].only}
        entities = [entity for table in self.query.tables.values() for entity in table.entities]
        attributes = [name for entity in entities for name in bindings.entities[entity].attributes]
        defined = [
            *((entity, parsed.where(entity)) for entity in entities),
            *((bindings.home(name), parsed.attribute(name)) for name in attributes),
            *((bindings.home(name), parsed.segment(name)) for name in terms if name in bindings.segments),
            *((bindings.home(n), parsed.metric(n)) for n in terms if n in bindings.metrics and bindings.metrics[n].sql),
        ]
        filters = ((entity, each) for entity, sql in defined if entity and sql for each in filters_in(sql))
        compared = {
            (self.schema.origin(entity, c.name), f.text) for entity, f in filters for c in columns_of(f.subject)
        }
        fixed = ((entity, link.constants) for entity in entities for link in bindings.children[entity])
        return compared | {(self.schema.origin(e, c), str(v)) for e, constants in fixed for c, v in constants.items()}

    def label(self, term: str) -> str:
        return self.ontology.label(term, self.question.language)


def finding(rule: str, wording: str | None = None, /, **params: object) -> Finding:
    return Finding(rule, Message(f"checks.{wording or rule}", params))
