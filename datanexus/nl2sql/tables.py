"""A table as a model is told of it: annotated DDL, and the segments and metrics that stand on it."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache

from sqlglot import exp

from datanexus.language.text import key
from datanexus.messages import Language
from datanexus.nl2sql.retrieval import homes
from datanexus.nl2sql.schema import Origin, Schema
from datanexus.ontology import Ontology, depends_on
from datanexus.reader.meanings import Meanings
from datanexus.stores.warehouse.visibility import Visibility

MAX_COLUMNS = 60
MAX_TERMS = 30
MAX_CODES = 20


@depends_on("bindings")
def terms_on(ontology: Ontology) -> dict[str, list[str]]:
    """The segments and metrics of each entity that has any."""
    found = defaultdict(list)
    for term in (*ontology.bindings.segments, *ontology.bindings.metrics):
        for home in homes(term, ontology)[:1]:
            found[home].append(term)
    return dict(found)


@lru_cache(maxsize=4096)
def _quoted(name: str, dialect: str) -> str:
    return exp.to_identifier(name).sql(dialect)


@dataclass(frozen=True)
class Describer:
    """Says only what the caller may see. Where a table is too wide to tell of in full, `named` terms are kept."""

    ontology: Ontology
    seen: Visibility
    language: Language
    named: Collection[str]

    @property
    def schema(self) -> Schema:
        return self.ontology.derived(Schema)

    def bare_ddl(self, entity: str) -> str:
        parts = [*map(self._typed, self._columns(entity)), *self._key(entity), *(key for key, _ in self._joins(entity))]
        return f"CREATE TABLE {self._table(entity)} ({', '.join(parts)});"

    def ddl(self, entity: str) -> str:
        bound = self.ontology.bindings.entities[entity]
        lines = [f"  {self._typed(origin)},{self._remark(origin)}" for origin in self._columns(entity)]
        plain = set(self.schema.attributes(self.schema.tables.of[entity]).values())
        for name in self._kept([name for name in bound.attributes if name not in plain], MAX_TERMS):
            lines.append(f"  -- {self._attribute(name)} = {bound.attributes[name].sql}")
        lines += [f"  {each}," for each in self._key(entity)]
        lines += [f"  {join}, -- {remark}" if remark else f"  {join}," for join, remark in self._joins(entity)]
        about = [self.term(entity), *(f"only rows where {bound.where}",) * bool(bound.where and not self.seen.key)]
        return "\n".join([f"CREATE TABLE {self._table(entity)} ( -- {'; '.join(about)}", *lines, ");"])

    def definitions(self, entity: str) -> list[str]:
        terms = self.ontology.derived(terms_on).get(entity, [])
        return [self.definition(term) for term in self._kept(terms, MAX_TERMS)]

    def definition(self, term: str) -> str:
        bindings = self.ontology.bindings
        if segment := bindings.segments.get(term):
            return f"Segment {self.term(term)}: {segment.entity} where {segment.where}"
        metric = bindings.metrics[term]
        details = {
            "over": metric.entity,
            "only": ", ".join(metric.only),
            "dated by": metric.time,
            "over time:": metric.over_time,
            "in": metric.unit,
        }
        said = "".join(f", {name} {detail}" for name, detail in details.items() if detail)
        return f"Metric {self.term(term)} = {metric.formula or metric.sql}{said}"

    def term(self, term: str) -> str:
        label = self.ontology.label(term, self.language)
        return term if key(label) in key(term) else f"{term} ({label})"

    def _kept(self, terms: list[str], most: int) -> list[str]:
        visible = [term for term in terms if not self.seen.hides(term)]
        return [term for place, term in enumerate(visible) if place < most or term in self.named]

    def _columns(self, entity: str) -> list[Origin]:
        origins = [self.schema.origin(entity, column) for column in self.seen.columns(entity)]
        return [
            origin
            for place, origin in enumerate(origins)
            if place < MAX_COLUMNS or self.schema.attribute(origin) in self.named or self.schema.identifies(origin)
        ]

    def _visible(self, origins: Iterable[Origin]) -> bool:
        return not any(origin.column in self.seen.concealed(origin.table) for origin in origins)

    def _table(self, entity: str) -> str:
        return self.schema.parsed.table(entity).sql(self.schema.dialect)

    def _typed(self, origin: Origin) -> str:
        name = _quoted(origin.table.columns[origin.column], self.schema.dialect)
        return f"{name} {self.schema.type(origin) or ''}".strip()

    def _remark(self, origin: Origin) -> str:
        attribute = self.schema.attribute(origin)
        return f" -- {self._attribute(attribute)}" if attribute else ""

    def _attribute(self, name: str) -> str:
        attribute, model = self.ontology.bindings.attributes[name], self.ontology.settings.model
        shared = model and model.share_values and not attribute.personal
        codes = self.ontology.derived(Meanings).code_labels(name, self.language) if shared else {}
        small = len(codes) <= MAX_CODES and not self.seen.filters(self.ontology.bindings.entity_of[name])
        listed = ", ".join(
            f"'{code}'" if key(code) == key(label) else f"'{code}' {label}" for code, label in codes.items()
        )
        details = [
            self.term(name),
            attribute.unit,
            attribute.format and f"stored as {attribute.format}",
            small and listed,
        ]
        return "; ".join(each for each in details if each)

    def _key(self, entity: str) -> list[str]:
        columns = self.ontology.bindings.entities[entity].key
        shown = columns and self._visible(self.schema.origin(entity, column) for column in columns)
        return [f"PRIMARY KEY ({', '.join(columns)})"] if shown else []

    def _joins(self, entity: str) -> Iterator[tuple[str, str]]:
        """Each foreign key, and what else the ontology says of that join."""
        for link in self.ontology.bindings.parents[entity]:
            pairs = self.schema.pairs(link)
            if not self.seen.hides(link.parent) and self._visible(end for pair in pairs for end in pair):
                also = [f"role {self.term(link.role)}"] if link.role else []
                also += [f"and {column} = {value!r}" for column, value in link.constants.items()]
                also += [f"and {v.at} from {v.start} to {v.end}" for v in [link.valid] if v]
                keys = ", ".join(key.table.columns[key.column].name for _, key in pairs)
                join = f"FOREIGN KEY ({', '.join(link.columns)}) REFERENCES {self._table(link.parent)} ({keys})"
                yield join, "; ".join(also)
