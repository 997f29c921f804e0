"""What a query found, as an Answer."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from datetime import timedelta

from datanexus.answer import Answer, Citation, Column
from datanexus.cypher.names import label_of
from datanexus.cypher.relations import link_label, relation_label
from datanexus.cypher.running import MAX_DEPTH, MAX_ROWS, Found, Visit
from datanexus.cypher.table import Table, nodes_in
from datanexus.cypher.template import Wording
from datanexus.messages import Language, catalogue, say
from datanexus.ontology.fact import Fact
from datanexus.stores.graph.elements import Link
from datanexus.stores.ledger import facts

NAMED_IN_TEXT = 20
ROUTES_IN_TEXT = 5


def present(
    found: Found, table: Table, values: Mapping[str, Hashable], visit: Visit, headings: Mapping[str, Wording]
) -> Answer:
    """With a plain reply and reading, which a template's own words then replace."""
    language, ontology = visit.question.language, visit.ontology
    shown = [at for at, name in enumerate(table.columns) if not name.startswith("_")]
    rows = [tuple(row[at] for at in shown) for row in table.rows]
    iris = (*(value for value in values.values() if isinstance(value, str)), *sorted(x.iri for x in nodes_in(found)))
    firsts = listing([str(row[0]) for row in rows if row and row[0] is not None], language)
    return Answer(
        "answered",
        "CYPHER_TEMPLATE",
        say("templates.found" if rows else "templates.nothing", language, count=len(rows), names=firsts),
        reading=_reading(found, values, visit),
        query=found.cypher,
        terms=tuple(iri for iri in dict.fromkeys(iris) if iri in ontology.glossary.terms),
        columns=tuple(Column(_heading(table.columns[at], headings, language)) for at in shown),
        rows=rows,
        truncated=found.too_many or found.too_deep,
        citations=tuple(_citations(found, visit)),
        edges=table.edges,
        notes=tuple(_notes(found, values, language)),
        language=language,
    )


def placeholders(table: Table, named: Mapping[str, str], language: Language) -> dict[str, str]:
    columns = {
        name.lstrip("_"): listing([str(row[at]) for row in table.rows if row[at] is not None], language)
        for at, name in enumerate(table.columns)
    }
    routes = listing(table.routes, language, ROUTES_IN_TEXT, "; ")
    return {**columns, "count": str(len(table.rows)), "routes": routes, **named}


def listing(names: Sequence[str], language: Language, most: int = NAMED_IN_TEXT, separator: str = ", ") -> str:
    distinct = list(dict.fromkeys(names))
    listed = separator.join(distinct[:most])
    return say("templates.and_more", language, names=listed, count=len(distinct) - most) if distinct[most:] else listed


def _heading(name: str, headings: Mapping[str, Wording], language: Language) -> str:
    own = headings[name].lines(language) if name in headings else ()
    return own[0] if own else catalogue(language, "templates").get(f"column_{name}", name)


def _reading(found: Found, values: Mapping[str, Hashable], visit: Visit) -> str:
    language, ontology = visit.question.language, visit.ontology
    followed = [link_label(iri, ontology, language) for iri in found.followed]
    day = values.get("as_of", visit.question.today)
    said = [say("templates.followed", language, relations=listing(followed, language), day=day)] if followed else []
    if depth := values.get("depth") or found.reach:
        said.append(say("templates.within", language, depth=depth))
    if "kind" in values:
        said.append(say("templates.of_kind", language, kind=label_of(str(values["kind"]), ontology, language)))
    return " ".join(said)


def _notes(found: Found, values: Mapping[str, Hashable], language: Language) -> Iterator[str]:
    if found.too_deep:
        yield say("templates.too_deep", language, limit=MAX_DEPTH)
    if found.too_many:
        yield say("templates.too_many", language, limit=MAX_ROWS)
    links = _links(found)
    if "as_of" in values and (not links or any(link.key < 0 for link in links)):
        yield say("templates.undated", language)


def _links(found: Found) -> list[Link]:
    cells = [cell for row in found.rows for cell in row if isinstance(cell, Link)]
    return [*cells, *(step.link for path in found.paths for step in path.steps)]


def _citations(found: Found, visit: Visit) -> Iterator[Citation]:
    if numbers := {link.key for link in _links(found) if link.key > 0}:
        with visit.stores.ledger.read() as tx:
            cited = facts.numbered(tx, numbers)
        yield from (_citation(fact, visit) for fact in cited)


def _citation(fact: Fact, visit: Visit) -> Citation:
    language, ontology = visit.question.language, visit.ontology
    target = fact.object if fact.datatype else label_of(fact.object, ontology, language)
    relation = relation_label(fact.predicate, ontology, language)
    statement = f"{label_of(fact.subject, ontology, language)} —{relation}→ {target}"
    if fact.valid_from or fact.valid_to:
        statement += f" ({fact.valid_from or ''} ~ {fact.valid_to - timedelta(1) if fact.valid_to else ''})"
    locator = say("templates.fact", language, id=fact.id, statement=statement)
    return Citation(
        fact.document or say("templates.ledger", language), locator, fact.evidence or statement, fact.passage
    )
