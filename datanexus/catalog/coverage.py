"""How much of a warehouse questions can reach, and what to mend first."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from datanexus.catalog.drafting.words import Name, is_guess, is_word, split, tokens
from datanexus.catalog.imports.bound import Bound, plain
from datanexus.compiler.expressions import expressions_of
from datanexus.messages import Message
from datanexus.ontology import Ontology
from datanexus.ontology.glossary import fold
from datanexus.stores.warehouse.described import Table

MAX_ADVICE = 10
MAX_EXAMPLES = 4


@dataclass(frozen=True)
class Collision:
    label: str
    terms: tuple[str, ...]


@dataclass(frozen=True)
class Coverage:
    terms: int
    unbound_terms: tuple[str, ...]
    columns: int
    unnamed_columns: tuple[str, ...]
    """Not bound, or with no label but one made of abbreviations or in another language than the workspace's."""
    unbound_tables: tuple[str, ...]
    collisions: tuple[Collision, ...]
    advice: tuple[Message, ...]
    """What to fix first, the most pressing first."""


def coverage(ontology: Ontology, tables: Sequence[Table]) -> Coverage:
    bound = ontology.derived(Bound)
    unbound = tuple(sorted(term.id for term in ontology.glossary if bound.is_bindable(term)))
    entities = {table: bound.entity(table.name, table.schema) for table in tables}
    unnamed = {name: list(_unnamed(table, name, ontology)) for table, name in entities.items() if name}
    collisions = tuple(sorted(_collisions(ontology), key=lambda each: (-_gravity(each, ontology), each.label)))
    weighed = sorted(_advice(ontology, unbound, unnamed, collisions), key=lambda each: -each[0])
    return Coverage(
        terms=len(ontology.glossary),
        unbound_terms=unbound,
        columns=sum(len(table.columns) for table, name in entities.items() if name),
        unnamed_columns=tuple(column for columns in unnamed.values() for column in columns),
        unbound_tables=tuple(table.title for table, name in entities.items() if not name),
        collisions=collisions,
        advice=tuple(message for _, message in weighed[:MAX_ADVICE]),
    )


def _unnamed(table: Table, entity: str, ontology: Ontology) -> Iterator[str]:
    bound, used = ontology.derived(Bound), expressions_of(ontology).columns(entity)
    # `init` leaves these out on purpose.
    wanted = (each for each in table.columns if each.storage != "opaque" and not Name(split(each.name)).says("secret"))
    for column in wanted:
        attribute = bound.column(entity, column.name)
        if not (
            _is_named(attribute, ontology, table.name, column.name) if attribute else column.name.casefold() in used
        ):
            yield f"{table.title}.{column.name}"


def _is_named(term: str, ontology: Ontology, table: str, column: str = "") -> bool:
    labels = [each.text for each in ontology.term(term).labels if each.language[:2] in ("", ontology.settings.language)]
    return any(not is_guess(each, table, column) or all(map(is_word, tokens(each))) for each in labels)


def _collisions(ontology: Ontology) -> Iterator[Collision]:
    """A label that attributes of different entities share is none: the entity in the question settles it."""
    bindings, found = ontology.bindings, defaultdict(list)
    for key, iris in ontology.glossary.by_label.items():
        terms = [term for term in map(ontology.term, iris) if term.id in bindings.kinds and not term.deprecated]
        homes = {bindings.entity_of.get(term.id) for term in terms}
        if len(terms) > 1 and (None in homes or len(homes) < len(terms)):
            label = next(each.text for each in terms[0].labels if fold(each.text) == key)
            found[tuple(sorted(term.id for term in terms))].append(label)
    for ids, labels in found.items():
        if not _is_own_sum(ids, ontology):
            yield from (Collision(label, ids) for label in labels)


def _is_own_sum(ids: Sequence[str], ontology: Ontology) -> bool:
    """A metric may share the name of the one attribute that it adds up."""
    bindings, parsed = ontology.bindings, expressions_of(ontology)
    if sorted(bindings.kinds[each] for each in ids) != ["attribute", "metric"]:
        return False
    return len({(bindings.home(each), *map(str.lower, parsed.columns_of(each))) for each in ids}) == 1


def _gravity(collision: Collision, ontology: Ontology) -> int:
    return sum(ontology.bindings.kinds[term] in ("metric", "entity", "segment") for term in collision.terms)


def _advice(
    ontology: Ontology, unbound: Sequence[str], unnamed: dict[str, list[str]], collisions: Sequence[Collision]
) -> Iterator[tuple[float, Message]]:
    """Each with a weight: what blocks every question on a well-connected table comes first."""
    bindings = ontology.bindings
    metrics = [each.entity for each in bindings.metrics.values()]
    if bindings.entities and not metrics:
        yield 20, Message("coverage.no_metrics")
    if unbound:
        yield min(len(unbound), 15), Message("coverage.bind", {"count": len(unbound), "terms": unbound[:MAX_EXAMPLES]})
    for each in {each.terms: each for each in reversed(collisions)}.values():
        yield (
            1 + 8 * _gravity(each, ontology),
            Message("coverage.collision", {"label": each.label, "terms": each.terms}),
        )
    for name, entity in bindings.entities.items():
        links = len(bindings.parents[name]) + len(bindings.children[name])
        reach, table = 1 + links + metrics.count(name), plain(entity.table or "")
        if not _is_named(name, ontology, table):
            yield 10 * reach, Message("coverage.name_entity", {"entity": name, "table": entity.table or name})
        if columns := unnamed.get(name):
            said = {"entity": name, "count": len(columns), "columns": columns[:MAX_EXAMPLES]}
            yield reach * min(len(columns), 5), Message("coverage.name_columns", said)
        if not entity.time and any(each.type == "date" for each in entity.attributes.values()):
            yield 2 * reach, Message("coverage.no_time", {"entity": name})
        if not links and len(bindings.entities) > 1:
            yield 2 * reach, Message("coverage.alone", {"entity": name})
        if not entity.key and not entity.bridge:
            yield reach, Message("coverage.no_key", {"entity": name})
