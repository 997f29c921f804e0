"""What is already known, by the glossary and by facts, as a graph in which to find contradictions."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from datetime import date
from functools import partial
from itertools import pairwise

from datanexus.ontology import Ontology
from datanexus.ontology import vocabulary as v
from datanexus.ontology.fact import row_of
from datanexus.ontology.glossary import reachable
from datanexus.ontology.signature import signatures
from datanexus.stores.ledger import facts
from datanexus.stores.ledger.facts import Statement
from datanexus.stores.ledger.schema import Transaction

Span = tuple[date, date]
Neighbours = dict[str, list[Span]]
ALWAYS: Span = (date.min, date.max)


def span_of(start: date | None, end: date | None) -> Span:
    return start or date.min, end or date.max


def overlap(one: Span, other: Span) -> Span | None:
    start, end = max(one[0], other[0]), min(one[1], other[1])
    return (start, end) if start < end else None


class Relation:
    """One predicate's statements. A few triples read the ledger a node at a time; many read it whole."""

    def __init__(self, knowledge: "Knowledge", predicate: str) -> None:
        self._knowledge, self._predicate = knowledge, predicate
        self._authored = knowledge.ontology.derived(_authored).get(predicate, ({}, {}))
        self._sides: tuple[dict[str, Neighbours], dict[str, Neighbours]] = ({}, {})
        self.documents: dict[tuple[str, str], set[str]] = defaultdict(set)
        """Those that state each subject and object, as far as these have been read."""
        self.objects, self.subjects = partial(self._neighbours, 0), partial(self._neighbours, 1)
        for statement in facts.statements(knowledge.tx, predicate) if knowledge.whole else ():
            self.add(statement)

    def add(self, statement: Statement) -> None:
        span = span_of(statement.valid_from, statement.valid_to)
        self.objects(statement.subject).setdefault(statement.object, []).append(span)
        self.subjects(statement.object).setdefault(statement.subject, []).append(span)
        self._note_source(statement)

    def _note_source(self, statement: Statement) -> None:
        if statement.document:
            self.documents[statement.subject, statement.object].add(statement.document)

    def _neighbours(self, side: int, node: str) -> Neighbours:
        found = self._sides[side].get(node)
        if found is None:
            found = self._sides[side][node] = {other: [ALWAYS] for other in self._authored[side].get(node, ())}
            end = {Statement._fields[side]: node}
            for each in () if self._knowledge.whole else facts.statements(self._knowledge.tx, self._predicate, **end):
                other = each.subject if side else each.object
                found.setdefault(other, []).append(span_of(each.valid_from, each.valid_to))
                self._note_source(each)
        return found

    def path(self, start: str, end: str, during: Span) -> list[str] | None:
        """From subject to object along statements that all hold at some one time."""
        path = self._any_path(start, end)
        if path is None or all(ALWAYS in self.objects(a)[b] for a, b in pairwise(path)):
            return path
        frontier, seen = [([start], during)], {(start, during)}
        for path, span in frontier:
            if path[-1] == end:
                return path
            for step in self._steps(path[-1], span):
                if step not in seen:
                    seen.add(step)
                    frontier.append(([*path, step[0]], step[1]))
        return None

    def _steps(self, node: str, during: Span) -> Iterator[tuple[str, Span]]:
        for other, spans in self.objects(node).items():
            yield from ((other, shared) for span in spans if (shared := overlap(span, during)))

    def _any_path(self, start: str, end: str) -> list[str] | None:
        """From both ends, always widening the narrower, so that a leaf or a root costs one step."""
        layers, seen, steps = ([{start}], [{end}]), ({start}, {end}), (self.objects, self.subjects)
        while not (met := layers[0][-1] & layers[1][-1]):
            side = len(layers[1][-1]) < len(layers[0][-1])
            wider = set[str]().union(*map(steps[side], layers[side][-1])) - seen[side]
            if not wider:
                return None
            layers[side].append(wider)
            seen[side].update(wider)
        path = [min(met)]
        for layer in layers[0][-2::-1]:
            path.insert(0, min(self.subjects(path[0]).keys() & layer))
        for layer in layers[1][-2::-1]:
            path.append(min(self.objects(path[-1]).keys() & layer))
        return path


class Knowledge:
    def __init__(self, ontology: Ontology, tx: Transaction, *, whole: bool) -> None:
        self.ontology, self.tx, self.whole = ontology, tx, whole
        self._relations: dict[str, Relation] = {}
        self._entities: dict[str, list[str]] = {}

    def relation(self, predicate: str) -> Relation:
        if predicate not in self._relations:
            self._relations[predicate] = Relation(self, predicate)
        return self._relations[predicate]

    def kinds(self, iri: str) -> set[str]:
        """The thing itself, and all that it is a kind or an instance of."""
        return {iri, *reachable(iri, self._parents)}

    def entities_of(self, kind: str) -> list[str]:
        """The bound entities of which a thing of this kind could be a row."""
        if kind not in self._entities:
            bindings, above = self.ontology.bindings, self.kinds(kind)
            classes = {each: each for each in bindings.entities} | {k: x.entity for k, x in bindings.segments.items()}
            iris = {self.ontology.term(name).iri: entity for name, entity in classes.items()}
            self._entities[kind] = sorted({x for iri, x in iris.items() if iri in above or kind in self.kinds(iri)})
        return self._entities[kind]

    def _parents(self, iri: str) -> Iterator[str]:
        yield from self.relation(v.IS_A).objects(iri)
        if row := row_of(iri):
            yield self.ontology.term(row[0]).iri
        elif term := self.ontology.glossary.terms.get(iri):
            yield from term.targets(v.TYPE)
            if value := self.ontology.bindings.values.get(term.id):
                yield self.ontology.term(value.attribute).iri


Adjacent = Mapping[str, list[str]]


def _authored(ontology: Ontology) -> Mapping[str, tuple[Adjacent, Adjacent]]:
    """The glossary's own statements, by predicate: the objects of each subject, and the subjects of each object."""
    found: dict[str, tuple[dict[str, list[str]], dict[str, list[str]]]] = defaultdict(
        lambda: (defaultdict(list), defaultdict(list))
    )
    known = ontology.derived(signatures)
    for subject, predicate, target in _statements(ontology):
        if signature := known.get(predicate):
            start, end = (target, subject) if signature.turned else (subject, target)
            found[signature.iri][0][start].append(end)
            found[signature.iri][1][end].append(start)
    return found


def _statements(ontology: Ontology) -> Iterator[tuple[str, str, str]]:
    from datanexus.compiler.formulas import parts

    for term in ontology.glossary:
        yield from ((term.iri, predicate, target) for predicate, target, *_ in (*term.links, *term.notes))
    for name, metric in ontology.bindings.metrics.items():
        for operand in parts(metric.formula) if metric.formula else ():
            yield ontology.term(name).iri, v.CALCULATED_FROM, ontology.term(operand).iri
