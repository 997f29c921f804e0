"""Rows of bound entities, by the names under which facts speak of them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from datanexus.answer.caller import Caller
from datanexus.compiler.plans import compile_plan
from datanexus.ontology import Ontology
from datanexus.ontology.fact import row_of
from datanexus.ontology.plan import Count, Field, OneOf, Plan
from datanexus.stores import Stores
from datanexus.stores.batching import batches
from datanexus.stores.warehouse.visibility import visibility

NAMES_A_QUERY = 900
"""Under Oracle's limit on the length of an IN list."""


def name_seen(entity: str, ontology: Ontology, caller: Caller) -> str | None:
    """The text attribute that names the entity's rows, if the caller may read it."""
    bound = ontology.bindings.entities.get(entity)
    if not bound or not bound.name or not ontology.settings.database:
        return None
    is_text = ontology.bindings.attributes[bound.name].type == "text"
    return bound.name if is_text and not visibility(ontology, caller).hides(bound.name) else None


def rows_named(
    entity: str, names: Iterable[str], ontology: Ontology, stores: Stores, caller: Caller
) -> Iterator[tuple[str, int]]:
    """Each of the names that the caller sees on the entity, with the number of rows that bear it."""
    if not (attribute := name_seen(entity, ontology, caller)):
        return
    for batch in batches(names, NAMES_A_QUERY):
        plan = Plan((Count(entity),), (Field(attribute),), (OneOf(Field(attribute), tuple(batch)),))
        query = compile_plan(plan, ontology).tree
        found = stores.warehouse.run(query, ontology, caller, compiled=True, max_rows=NAMES_A_QUERY)
        yield from ((str(name), int(count or 0)) for name, count in found.rows)


def hidden_among(iris: Iterable[str], ontology: Ontology, stores: Stores, caller: Caller) -> set[str]:
    """Those of the IRIs, of terms or of named rows, that the caller's data policies hide."""
    seen = visibility(ontology, caller)
    if not seen.key:
        return set()
    hidden: set[str] = set()
    rows: dict[str, dict[str, str]] = defaultdict(dict)
    for iri in iris:
        if row := row_of(iri):
            rows[row[0]][row[1]] = iri
        elif (term := ontology.glossary.terms.get(iri)) and seen.hides(term.id):
            hidden.add(iri)
    for entity, by_name in rows.items():
        bound = ontology.bindings.entities.get(entity)
        if not bound or not bound.name or seen.hides(bound.name) or seen.filters(entity):
            shown = {name for name, _ in rows_named(entity, by_name, ontology, stores, caller)}
            hidden.update(iri for name, iri in by_name.items() if name not in shown)
    return hidden
