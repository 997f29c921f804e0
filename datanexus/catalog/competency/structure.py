"""What a competency question demands of the ontology. Each rule yields the key that failed, and why."""

from collections.abc import Iterator

from datanexus.catalog.competency.questions import CompetencyQuestion
from datanexus.compiler.expressions import parse_expression
from datanexus.enforcer.knowledge import Knowledge
from datanexus.messages import Message
from datanexus.ontology import Ontology
from datanexus.ontology import vocabulary as v
from datanexus.ontology.glossary import fold, reachable
from datanexus.ontology.paths import JoinPaths
from datanexus.ontology.signature import signatures
from datanexus.ontology.term import Term
from datanexus.review.teaching import named_term
from datanexus.settings.warehouse import dialect_of
from datanexus.stores import Stores

Failures = Iterator[tuple[str, Message]]


def concepts_exist(question: CompetencyQuestion, ontology: Ontology, stores: Stores) -> Failures:
    for name in question.concepts:
        if not (ontology.glossary.get(name) or ontology.glossary.labelled(name)):
            yield "concepts", Message("review.no_such_term", {"name": name})


def relationships_exist(question: CompetencyQuestion, ontology: Ontology, stores: Stores) -> Failures:
    for names in question.relationships:
        start, *verb, end = (named_term(name, ontology) for name in names)
        if verb:
            found = end.iri in _objects(start, verb[0], ontology, stores)
        else:
            found = any(each.parent == end.id for each in ontology.bindings.parents.get(start.id, ()))
        if not found:
            yield "relationships", Message("competency.no_relationship", {"relationship": " → ".join(names)})


def path_is_found(question: CompetencyQuestion, ontology: Ontology, stores: Stores) -> Failures:
    if not question.path:
        return
    start, end = (named_term(name, ontology) for name in question.path)

    def step(iri: str) -> Iterator[str]:
        for predicate in ontology.glossary.predicates.values():
            yield from _objects(ontology.term(iri), predicate, ontology, stores)

    joined = start.id in ontology.bindings.entities and end.id in ontology.derived(JoinPaths).ancestors(start.id)
    if not joined and end.iri not in reachable(start.iri, step):
        yield "path", Message("competency.no_path", {"start": question.path[0], "end": question.path[1]})


def definition_holds(question: CompetencyQuestion, ontology: Ontology, stores: Stores) -> Failures:
    if question.term and question.definition:
        definitions = named_term(question.term, ontology).texts(v.DEFINITION)
        if not any(fold(question.definition) in fold(each) for each in definitions):
            yield "definition", _differs("definition", question.term, question.definition, " / ".join(definitions))


def formula_holds(question: CompetencyQuestion, ontology: Ontology, stores: Stores) -> Failures:
    if question.term and question.formula:
        metric = ontology.bindings.metrics.get(named_term(question.term, ontology).id)
        found = (metric.formula or metric.sql) if metric else None
        if not found or not _same_sql(found, question.formula, ontology):
            yield "formula", _differs("formula", question.term, question.formula, found)


def condition_holds(question: CompetencyQuestion, ontology: Ontology, stores: Stores) -> Failures:
    if question.term and question.condition:
        name, bindings = named_term(question.term, ontology).id, ontology.bindings
        bound = bindings.segments.get(name) or bindings.entities.get(name)
        found = bound.where if bound else None
        if not found or not _same_sql(found, question.condition, ontology):
            yield "condition", _differs("condition", question.term, question.condition, found)


def properties_are_there(question: CompetencyQuestion, ontology: Ontology, stores: Stores) -> Failures:
    if not question.term or not question.properties:
        return
    held = _properties(named_term(question.term, ontology), ontology)
    for name in question.properties:
        if name not in held and held.isdisjoint(term.id for term in ontology.glossary.labelled(name)):
            yield "properties", Message("competency.no_property", {"term": question.term, "name": name})


RULES = (
    concepts_exist,
    relationships_exist,
    path_is_found,
    definition_holds,
    formula_holds,
    condition_holds,
    properties_are_there,
)


def _objects(subject: Term, predicate: Term, ontology: Ontology, stores: Stores) -> set[str]:
    """By the glossary, a formula, or a fact that holds today."""
    signature, today = ontology.derived(signatures).get(predicate.iri), ontology.settings.today()
    if signature is None:
        return set()
    with stores.ledger.read() as tx:
        relation = Knowledge(ontology, tx, whole=False).relation(signature.iri)
        held = relation.subjects(subject.iri) if signature.turned else relation.objects(subject.iri)
        held |= relation.subjects(subject.iri) if signature.iri == v.RELATED_TO else {}
    return {iri for iri, spans in held.items() if any(start <= today < end for start, end in spans)}


def _properties(term: Term, ontology: Ontology) -> set[str]:
    """The words for what is said of the term, and the ids of its entity's attributes."""
    bindings = ontology.bindings
    sections = (bindings.entities, bindings.attributes, bindings.segments, bindings.metrics, bindings.values)
    binding = next((section[term.id] for section in sections if term.id in section), None)
    said = {
        "definition": term.texts(v.DEFINITION),
        "broader": term.broader,
        "owner": term.texts(v.OWNER) or term.targets(v.OWNER),
        "synonym": any(label.kind == "alt" for label in term.labels),
        "binding": binding,
        **{f"label@{label.language}": True for label in term.labels if label.kind == "pref"},
        **(vars(binding) if binding else {}),
    }
    entity = bindings.entities.get(getattr(binding, "entity", None) or term.id)
    return {name for name, value in said.items() if value} | set(entity.attributes if entity else ())


def _same_sql(one: str, other: str, ontology: Ontology) -> bool:
    dialect = dialect_of(ontology.settings.database)
    return len({parse_expression(each, dialect).sql(dialect, normalize=True) for each in (one, other)}) == 1


def _differs(part: str, term: str, expected: str, found: str | None) -> Message:
    return Message(f"competency.other_{part}", {"term": term, "expected": expected, "found": found or "—"})
