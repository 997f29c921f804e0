"""What a rule is given: a query, what its question names, and a way to ask the data."""

import re
import tomllib
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

from datanexus.answer.question import Question
from datanexus.compiler.formulas import dependencies
from datanexus.language.labels import find_labels, longest
from datanexus.messages import Message
from datanexus.nl2sql.filters import Filter, filters_in
from datanexus.nl2sql.grain import Grain
from datanexus.nl2sql.probes import Probes
from datanexus.nl2sql.query import Query, columns_of
from datanexus.nl2sql.schema import Origin, Schema
from datanexus.ontology import Ontology
from datanexus.ontology.bindings import Kind, Relationship
from datanexus.reader.hints import Hints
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
    def filters(self) -> list[Filter]:
        return list(filters_in(self.query.tree))

    @cached_property
    def terms(self) -> set[str]:
        """All that the conversation names, with the parts and segments of its metrics."""
        bindings = self.ontology.bindings
        named = {term for hints in (self.hints, *self.earlier) for term in hints.terms}
        parts = {part for term in named & bindings.metrics.keys() for part in (term, *dependencies(bindings, term))}
        return named | parts | {segment for part in parts for segment in bindings.metrics[part].only}

    @cached_property
    def entities(self) -> set[str]:
        """Those whose rows the conversation speaks of: by name, or through a segment or metric."""
        bindings = self.ontology.bindings
        through = (bindings.segments.get(term) or bindings.metrics.get(term) for term in self.terms)
        return (self.terms & bindings.entities.keys()) | {each.entity for each in through if each and each.entity}

    @cached_property
    def mentions(self) -> list[tuple[str, ...]]:
        """The senses of each word that names a term. A query answers to the word if it uses any of them."""
        named = set(self.hints.terms)
        spans = longest(find_labels(self.question.text, self.ontology))
        senses = [tuple(term for iri in span.iris if (term := self.ontology.term(iri).id) in named) for span in spans]
        implied = tuple(sorted(named.difference(*senses)))
        return [each for each in dict.fromkeys([*senses, implied]) if each]

    def named(self, kind: Kind) -> list[tuple[str, ...]]:
        """The mentions that can only be of that kind."""
        return [each for each in self.mentions if all(self.ontology.bindings.kinds.get(t) == kind for t in each)]

    def shows(self, link: Relationship) -> bool:
        ends = (end for pair in self.schema.pairs(link) for end in pair)
        concealed = any(end.column in self.seen.concealed(end.table) for end in ends)
        return not (concealed or self.seen.hides(link.child) or self.seen.hides(link.parent))

    def declares(self, origin: Origin, text: str | None) -> bool:
        """Whether the definition of a term in play compares that column with that constant."""
        return (origin, text) in self._declared

    def declares_filter(self, each: Filter) -> bool:
        return any(self.declares(origin, each.text) for origin in self.query.origins(each.subject))

    @cached_property
    def _declared(self) -> set[tuple[Origin, str | None]]:
        bindings, parsed = self.ontology.bindings, self.schema.parsed
        measured = {name for name in self.query.compiled_terms if name in bindings.metrics}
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

    def says(self, cue: str) -> bool:
        return bool(_cues()[cue].search(self.question.text))

    def label(self, term: str) -> str:
        return self.ontology.label(term, self.question.language)


def finding(rule: str, wording: str | None = None, /, **params: object) -> Finding:
    return Finding(rule, Message(f"checks.{wording or rule}", params))


@cache
def _cues() -> dict[str, re.Pattern[str]]:
    listed = tomllib.loads(Path(__file__).with_name("cues.toml").read_text("utf-8"))
    spelled = {cue: (rf"\b{word}\b" if word.isascii() else word for word in words) for cue, words in listed.items()}
    return {cue: re.compile("|".join(words), re.IGNORECASE | re.ASCII) for cue, words in spelled.items()}
