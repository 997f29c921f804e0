"""Runs a statement on the graph, for one caller and one day."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, replace
from datetime import date
from typing import Any

from propcache import cached_property

from datanexus.answer.question import Question
from datanexus.cypher.expansion import Expansion
from datanexus.cypher.relations import Relation, relation_of
from datanexus.cypher.sight import Hidden, hidden_from
from datanexus.cypher.statement import Statement, parse
from datanexus.ontology import Ontology
from datanexus.stores import Stores
from datanexus.stores.graph import Graph
from datanexus.stores.graph.elements import STRUCTURAL, Node, Path, row_scope
from datanexus.stores.tracing import span
from datanexus.stores.warehouse.visibility import visibility

MAX_DEPTH = 50
MAX_ROWS = 2000
_MEMBERS = parse("MATCH ({iri: $kind})<-[:IsA*]-(member) RETURN member.iri")


@dataclass(frozen=True)
class Found:
    cypher: str
    columns: list[str]
    rows: list[list[Any]]
    paths: list[Path]
    """For drawing and citing."""
    followed: tuple[str, ...]
    too_many: bool = False
    too_deep: bool = False
    reach: int | None = None
    """The most steps that a walk between two given nodes took: it cannot tell whether more would have arrived."""


@dataclass(frozen=True)
class Visit:
    question: Question
    ontology: Ontology
    stores: Stores

    @cached_property
    def hidden(self) -> Hidden:
        return hidden_from(self.question.caller, self.ontology, self.stores)

    def run(self, statement: Statement, values: Mapping[str, Hashable]) -> Found:
        if not self.hidden.things.isdisjoint(values.values()):
            raise visibility(self.ontology, self.question.caller).refusal(self._denied(values))
        asked = values.get("depth")
        depth = min(asked, MAX_DEPTH) if isinstance(asked, int) else MAX_DEPTH
        # One step and one row more than are shown tell whether anything was left out.
        found = self._read(statement, values, depth + 1, MAX_ROWS + 1)
        near = [row for row in found.rows[:MAX_ROWS] if _depth(row, found.columns) <= depth]
        beyond = {_identity(row) for row in found.rows[:MAX_ROWS]} - set(map(_identity, near))
        rows = self._of_kind(near, values) if "kind" in values and "kind" not in statement.parameters else near
        paths = [cell for row in rows for cell in row if isinstance(cell, Path)]
        if rows and not paths:
            paths = self._drawn(near, values, found.followed)
        too_many, too_deep = len(found.rows) > MAX_ROWS, bool(beyond) and asked != depth
        reach = depth if any(chain.pinned and chain.links[0].walks for chain in statement.chains) else None
        return replace(found, rows=rows, paths=paths, too_many=too_many, too_deep=too_deep, reach=reach)

    def _read(self, statement: Statement, values: Mapping[str, Hashable], reach: int, limit: int) -> Found:
        graph = self.stores.shared(Graph)
        relations = {link.types: self._relation(link.types, values) for link in statement.links}
        followed = tuple(dict.fromkeys(iri for each in relations.values() for iri in each.iris))
        if not set(STRUCTURAL).isdisjoint(followed):
            graph.include_documents()
        expansion = Expansion(graph.dialect, self.question.language, relations, reach, self.hidden.marks)
        cypher = expansion.of(statement)
        given: dict[str, Any] = {name: _for_engine(values[name]) for name in statement.parameters}
        given |= expansion.parameters | {"nexus_day": self._day(values)}
        # Ladybug cannot tell the type of an empty list, and no IRI or document is called "-".
        given |= {f"nexus_{name}": sorted(each) or ["-"] for name, each in self.hidden._asdict().items()}
        used = {name: value for name, value in given.items() if f"${name}" in cypher}
        with span("query", input=cypher):
            columns, rows = graph.read(cypher, used, self.ontology, limit, self.question.cancel)
        return Found(cypher, [name.replace("`", "") for name in columns], rows, [], followed)

    def _drawn(self, rows: list[list[Any]], values: Mapping[str, Hashable], followed: tuple[str, ...]) -> list[Path]:
        """For a query that returns no path, the links of the followed kinds between its terms and its nodes."""
        nodes = [cell for row in rows for cell in row if isinstance(cell, Node)]
        terms = [value for name, value in values.items() if name != "kind" and isinstance(value, str)]
        day = self._day(values)
        return [
            Path(step.source, (step,))
            for step in self.stores.shared(Graph).steps_among(nodes, terms, followed)
            if step.link.valid_from <= day < step.link.valid_to and step.link.document not in self.hidden.documents
        ]

    def _day(self, values: Mapping[str, Hashable]) -> str:
        return str(values.get("as_of", self.question.today))

    def _relation(self, types: tuple[str, ...], values: Mapping[str, Hashable]) -> Relation:
        given = values.get(types[0][1:]) if len(types) == 1 and types[0].startswith("$") else None
        return given if isinstance(given, Relation) else relation_of(types, self.ontology)

    def _of_kind(self, rows: list[list[Any]], values: Mapping[str, Hashable]) -> list[list[Any]]:
        """The rows whose first node is under the kind, or is a row of that entity."""
        members = {iri for (iri,) in self._read(_MEMBERS, values, MAX_DEPTH, 2**31).rows}
        scope = row_scope(self.ontology.term(str(values["kind"])).id)
        return [row for row in rows if isinstance(row[0], Node) and (row[0].iri in members or row[0].scope == scope)]

    def _denied(self, values: Mapping[str, Hashable]) -> list[str]:
        named = (str(value) for value in values.values() if value in self.hidden.things)
        return [self.ontology.label(iri, self.question.language) for iri in named]


def _for_engine(value: Hashable) -> object:
    return list(value.iris) if isinstance(value, Relation) else str(value) if isinstance(value, date) else value


def _depth(row: list[Any], columns: list[str]) -> int:
    stated = row[columns.index("depth")] if "depth" in columns else 0
    lengths = (len(cell.steps) for cell in row if isinstance(cell, Path))
    return max(stated if isinstance(stated, int) else 0, *lengths, 0)


def _identity(row: list[Any]) -> str:
    return row[0].iri if isinstance(row[0], Node) else repr(row[0])
