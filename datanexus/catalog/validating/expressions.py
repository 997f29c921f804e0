"""What is wrong with the bindings' SQL before any database sees it."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from sqlglot import exp

from datanexus.compiler.expressions import expressions_of, outer_columns, parse_expression
from datanexus.errors import InputError
from datanexus.messages import Message
from datanexus.ontology import Ontology
from datanexus.ontology.paths import JoinPaths
from datanexus.workspace.binding_rules import Fault, Place, fault, misnamed


@dataclass(frozen=True)
class Written:
    """A piece of SQL over one entity's table."""

    place: Place
    term: str
    entity: str
    sql: str

    @property
    def is_metric(self) -> bool:
        return self.place[0] == "metrics"


def written(ontology: Ontology) -> Iterator[Written]:
    bindings = ontology.bindings
    for name, entity in bindings.entities.items():
        if entity.where:
            yield Written(("entities", name, "where"), name, name, entity.where)
        for each, attribute in entity.attributes.items():
            yield Written(("entities", name, "attributes", each, "sql"), each, name, attribute.sql)
    for name, segment in bindings.segments.items():
        yield Written(("segments", name, "where"), name, segment.entity, segment.where)
    for name, metric in bindings.metrics.items():
        if metric.sql:
            yield Written(("metrics", name, "sql"), name, metric.entity or "", metric.sql)


def sound_pieces(ontology: Ontology) -> Iterator[tuple[Written, exp.Expr]]:
    """Those that parse, and that aggregate only if they are metrics."""
    for piece in written(ontology):
        with suppress(InputError):
            tree = parse_expression(piece.sql, expressions_of(ontology).dialect)
            if _aggregates(tree) == piece.is_metric:
                yield piece, tree


def _aggregates(tree: exp.Expr) -> bool:
    return any(not each.find_ancestor(exp.Select, exp.Window) for each in tree.find_all(exp.AggFunc))


def expression_faults(ontology: Ontology) -> Iterator[Fault]:
    parsed, advice = expressions_of(ontology), Message("validation.bad_sql_fix")
    for name in ontology.bindings.entities:
        try:
            parsed.query(name)
        except InputError as error:
            yield Fault(("entities", name, "query"), error.message, advice)
    for piece in written(ontology):
        try:
            tree = parse_expression(piece.sql, parsed.dialect)
        except InputError as error:
            yield Fault(piece.place, error.message, advice)
            continue
        aggregates = _aggregates(tree)
        if aggregates and not piece.is_metric:
            yield fault(piece.place, "aggregate_in_row", name=piece.term)
        elif piece.is_metric and not aggregates and not tree.find(exp.Anonymous):
            yield fault(piece.place, "no_aggregate", name=piece.term)
        yield from _borrowing(piece, tree, ontology)


def _borrowing(piece: Written, tree: exp.Expr, ontology: Ontology) -> Iterator[Fault]:
    bindings = ontology.bindings
    for column in outer_columns(tree):
        lender = bindings.home(column.table) if bindings.kinds.get(column.table) in ("entity", "role") else None
        if lender is None or lender not in bindings.entities or piece.entity not in bindings.entities:
            continue
        if column.name not in bindings.entities[lender].attributes:
            if lender != piece.entity:
                known = bindings.entities[lender].attributes
                yield misnamed(piece.place, "not_own_attribute", column.name, known, entity=lender)
        elif lender not in ontology.derived(JoinPaths).ancestors(piece.entity):
            yield fault(piece.place, "out_of_reach", name=column.name, home=lender, entity=piece.entity)
