"""The names that semantic SQL takes, as far as one caller may see them. No table, column or SQL is told."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import filterfalse

from datanexus.messages import Language
from datanexus.nl2sql.retrieval import homes
from datanexus.nl2sql.tables import MAX_CODES
from datanexus.ontology import Ontology
from datanexus.ontology.bindings import Kind
from datanexus.ontology.glossary import fold
from datanexus.ontology.paths import JoinPaths
from datanexus.reader.meanings import Meanings
from datanexus.stores.warehouse.visibility import Visibility

_ORDER: tuple[Kind, ...] = ("metric", "entity", "segment", "role", "period", "attribute", "value")


@dataclass(frozen=True)
class BoundTerm:
    id: str
    kind: Kind
    label: str
    definition: str | None = None
    entity: str | None = None
    unit: str | None = None
    formula: str | None = None
    only: tuple[str, ...] = ()
    dated_by: str | None = None
    over_time: str | None = None
    group_by: tuple[str, ...] = ()
    """The entities by which, or by whose attributes, a metric can be split."""
    type: str | None = None
    codes: dict[str, str] | None = None


@dataclass(frozen=True)
class Semantics:
    dialect: str
    terms: tuple[BoundTerm, ...]
    total: int


def visible_names(search: str, seen: Visibility) -> list[str]:
    """Metrics first. A search keeps those whose id or label holds it, and the terms of an entity so named."""
    ontology, wanted = seen.ontology, fold(search)
    kinds = ontology.bindings.kinds

    def named(name: str) -> bool:
        return any(wanted in fold(text) for text in (name, *(label.text for label in ontology.term(name).labels)))

    names = [name for kind in _ORDER for name in kinds if kinds[name] == kind and not seen.hides(name)]
    found = set(filter(named, names) if wanted else names)
    return [name for name in names if name in found or ontology.bindings.home(name) in found]


def bound_term(name: str, seen: Visibility, language: Language) -> BoundTerm:
    ontology = seen.ontology
    bindings, term = ontology.bindings, ontology.term(name)
    told = BoundTerm(name, bindings.kinds[name], term.label(language), term.definition(language), bindings.home(name))
    if metric := bindings.metrics.get(name):
        time = metric.time or (bindings.entities[metric.entity].time if metric.entity else None)
        return replace(
            told,
            unit=metric.unit,
            formula=metric.formula,
            only=metric.only,
            dated_by=None if not time or seen.hides(time) else time,
            over_time=metric.over_time,
            group_by=tuple(filterfalse(seen.hides, _shared_ancestors(homes(name, ontology), ontology))),
        )
    if attribute := bindings.attributes.get(name):
        private = attribute.personal or seen.filters(bindings.entity_of[name])
        codes = {} if private else dict(ontology.derived(Meanings).code_labels(name, language))
        return replace(
            told, unit=attribute.unit, type=attribute.type, codes=codes if 0 < len(codes) <= MAX_CODES else None
        )
    return replace(told, entity=None) if told.kind == "entity" else told


def _shared_ancestors(entities: Sequence[str], ontology: Ontology) -> list[str]:
    """Nearest first. One that several paths lead to equally is left out: it takes a role."""
    joins = ontology.derived(JoinPaths)
    reached = dict.fromkeys(name for first in entities[:1] for name in (first, *joins.ancestors(first)))
    return [name for name in reached if all(len(joins.between(each, name)) == 1 for each in entities)]
