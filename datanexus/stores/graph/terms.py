"""A term as a node, with the links that the glossary and the bindings give it."""

import re
from collections.abc import Iterator

from sqlglot import exp

from datanexus.compiler.expressions import expressions_of
from datanexus.compiler.formulas import dependencies, metric_id, parse_formula
from datanexus.ontology import Ontology
from datanexus.ontology import vocabulary as v
from datanexus.ontology.signature import signatures
from datanexus.ontology.term import Term
from datanexus.stores.graph.elements import JOINS, USES, Link, Node, stated
from datanexus.stores.graph.influence import turned_round

_SIGNS = {"-": "−", "*": "×", "/": "÷", "+": "+"}
_FORMULA_PIECE = re.compile(r'"([^"]+)"|([\w.]+)|[-+*/]')


def node_of(term: Term, ontology: Ontology) -> Node:
    names, definitions = (term.label("ko"), term.label("en")), (term.definition("ko"), term.definition("en"))
    labels = ", ".join(dict.fromkeys(each.text for each in term.labels if each.kind != "hidden")) or None
    owner = ", ".join(term.texts(v.OWNER)) or None
    node = Node(term.iri, "predicate" if term.is_predicate else "term", *names, *definitions, labels, owner)
    if not (kind := bound_kind(term, ontology)):
        return node
    places = sorted(set(_places(term.id, ontology)))
    return node._replace(
        kind=kind,
        scope=term.iri,
        formula_ko=_formula(term.id, ontology, "ko"),
        formula_en=_formula(term.id, ontology, "en"),
        condition=_condition(term.id, ontology),
        table_name=", ".join(dict.fromkeys(table for table, _ in places)) or None,
        column_names=", ".join(f"{table}.{column}" for table, column in places if column) or None,
    )


def links_of(term: Term, ontology: Ontology) -> Iterator[Link]:
    known = ontology.derived(signatures)
    bound = list(_bound_links(term.id, ontology)) if bound_kind(term, ontology) else []
    computed = {(predicate, ontology.term(name).iri): operation for predicate, name, operation in bound}
    for (predicate, target), operation in computed.items():
        yield stated(term.iri, term.iri, predicate, target, operation=operation)
    has_formula = any(predicate == v.CALCULATED_FROM for predicate, _ in computed)
    for predicate, target in term.links:
        if predicate in known and not (has_formula and predicate == v.CALCULATED_FROM):
            backwards = known[predicate].turned != (known[predicate].iri in ontology.derived(turned_round))
            source, reached = (target, term.iri) if backwards else (term.iri, target)
            yield stated(term.iri, source, known[predicate].iri, reached)


def bound_kind(term: Term, ontology: Ontology) -> str | None:
    """An imported term may share its id with a bound one."""
    kind = ontology.bindings.kinds.get(term.id)
    return kind if kind and ontology.term(term.id).iri == term.iri else None


def _bound_links(name: str, ontology: Ontology) -> Iterator[tuple[str, str, str | None]]:
    bindings = ontology.bindings
    metric = bindings.metrics.get(name)
    if metric and metric.formula:
        for part in parse_formula(metric.formula).find_all(exp.Column, bfs=False):
            yield v.CALCULATED_FROM, metric_id(part), _operation(part)
    elif name in bindings.entities:
        yield from ((JOINS, each.parent, None) for each in bindings.parents[name] if each.parent != name)
    elif name in bindings.values:
        yield USES, bindings.values[name].attribute, None
    elif bindings.kinds[name] not in ("period", "area"):
        read = _attributes_read(name, ontology) if metric or name in bindings.segments else []
        yield from ((USES, used, None) for used in (_home(name, ontology), *read, *(metric.only if metric else ())))


def _attributes_read(name: str, ontology: Ontology) -> list[str]:
    parsed = expressions_of(ontology)
    columns = {column.casefold() for column in parsed.columns_of(name)}
    own = ontology.bindings.entities[_home(name, ontology)].attributes
    sharing = [each for each in own if not columns.isdisjoint(map(str.casefold, parsed.columns_of(each)))]
    return [*sharing, *parsed.borrowed(name)]


def _operation(part: exp.Expr) -> str:
    """Follows the part up through brackets and sums, so that in `A - (B + C)` both B and C are subtracted."""
    subtracted, summed = False, False
    while (outer := part.parent) is not None:
        second = part.arg_key == "expression"
        if isinstance(outer, exp.Mul | exp.Div) and not summed:
            return "÷" if isinstance(outer, exp.Div) and second else "×"
        summed |= isinstance(outer, exp.Add | exp.Sub)
        subtracted ^= isinstance(outer, exp.Neg) or (isinstance(outer, exp.Sub) and second)
        part = outer
    return "−" if subtracted else "+"


def _formula(name: str, ontology: Ontology, language: str) -> str | None:
    def spelt(piece: re.Match[str]) -> str:
        word = piece[1] or piece[0]
        return ontology.label(word, language) if word in ontology.bindings.metrics else _SIGNS.get(word, word)

    metric = ontology.bindings.metrics.get(name)
    if metric is None:
        return None
    return _FORMULA_PIECE.sub(spelt, metric.formula) if metric.formula else metric.sql


def _condition(name: str, ontology: Ontology) -> str | None:
    bindings = ontology.bindings
    if name in bindings.segments:
        return bindings.segments[name].where
    if name in bindings.values:
        value = bindings.values[name]
        return f"{bindings.attributes[value.attribute].sql} = {exp.convert(value.value).sql()}"
    if name in bindings.metrics:
        conditions = [bindings.segments[each].where for each in bindings.metrics[name].only]
        return " AND ".join(f"({each})" if len(conditions) > 1 else each for each in conditions) or None
    return bindings.entities[name].where if name in bindings.entities else None


def _places(name: str, ontology: Ontology) -> Iterator[tuple[str, str]]:
    """The tables and columns that a term is read from."""
    bindings = ontology.bindings
    match bindings.kinds[name]:
        case "entity":
            yield from ((_table(name, ontology), column) for column in bindings.entities[name].key or ("",))
        case "value":
            yield from _places(bindings.values[name].attribute, ontology)
        case "role":
            yield from ((_table(bindings.roles[name].child, ontology), each) for each in bindings.roles[name].columns)
        case "metric":
            metrics = {each: bindings.metrics[each] for each in (name, *dependencies(bindings, name))}
            read = [term for each, metric in metrics.items() if metric.sql for term in (each, *metric.only)]
            yield from (place for each in read for place in _own_places(each, ontology))
        case "attribute" | "segment":
            yield from _own_places(name, ontology)


def _own_places(name: str, ontology: Ontology) -> Iterator[tuple[str, str]]:
    parsed = expressions_of(ontology)
    for term in (name, *parsed.borrowed(name)):
        table = _table(_home(term, ontology), ontology)
        yield from ((table, column) for column in parsed.columns_of(term) or ("",))


def _home(name: str, ontology: Ontology) -> str:
    entity = ontology.bindings.home(name)
    assert entity
    return entity


def _table(name: str, ontology: Ontology) -> str:
    entity = ontology.bindings.entities[name]
    return ".".join(filter(None, (entity.db_schema, entity.table))) or name
