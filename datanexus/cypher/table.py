"""What a query found, as cells for people."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from datanexus.answer import Cell, Edge
from datanexus.cypher.relations import drawn_as, link_label
from datanexus.cypher.running import Found
from datanexus.messages import Language
from datanexus.ontology import Ontology
from datanexus.stores.graph.elements import Link, Node, Path, Step

STEP_COLUMNS = ["source", "relation", "target"]


class Table(NamedTuple):
    columns: list[str]
    """Those that start with an underscore serve only the reply."""
    rows: list[tuple[Cell, ...]]
    edges: tuple[Edge, ...]
    routes: list[str]


def table_of(found: Found, ontology: Ontology, language: Language, *, ordered: bool) -> Table:
    """Paths are drawn, not listed, unless they are all that there is."""

    def ends(step: Step) -> tuple[Node, Node]:
        return (step.source, step.target) if drawn_as(step.link.predicate, ontology) else (step.target, step.source)

    def edge(step: Step) -> Edge:
        source, target = ends(step)
        return Edge(source.name(language), link_label(step.link.predicate, ontology, language), target.name(language))

    def route(paths: Sequence[Path]) -> str:
        written, at = paths[0].start.name(language), paths[0].start
        for step in (step for path in paths for step in path.steps):
            source, target = ends(step)
            arrow, at = ("—{}→", target) if source.iri == at.iri else ("←{}—", source)
            written += f" {arrow.format(edge(step).predicate)} {at.name(language)}"
        return written

    drawn = {at for row in found.rows for at, cell in enumerate(row) if isinstance(cell, Path)}
    shown = [at for at, name in enumerate(found.columns) if at not in drawn and name not in ("step", "path")]
    walked = {route(paths): paths for row in found.rows if (paths := [x for x in row if isinstance(x, Path)])}
    routes = sorted(walked or {route([path]) for path in found.paths})
    if not shown:
        edges = tuple(dict.fromkeys(edge(step) for each in routes for path in walked[each] for step in path.steps))
        return Table(STEP_COLUMNS, [(each.source, each.predicate, each.target) for each in edges], edges, routes)
    columns = [found.columns[at] for at in shown]
    rows = [[row[at] for at in shown] for row in found.rows]
    if drawn:
        # A fact may say again what the glossary says: two links to cite, but one row.
        rows = list({repr([x.predicate if isinstance(x, Link) else x for x in row]): row for row in rows}.values())
    cells = [tuple(_cell(value, ontology, language) for value in row) for row in rows]
    edges = tuple(
        sorted({edge(step) for path in found.paths for step in path.steps}, key=lambda x: [*vars(x).values()])
    )
    return Table(columns, cells if ordered else sorted(cells, key=_order), edges, routes)


def nodes_in(found: Found) -> Iterable[Node]:
    yield from (cell for row in found.rows for cell in row if isinstance(cell, Node))
    yield from (node for path in found.paths for step in path.steps for node in (step.source, step.target))


def _cell(value: Any, ontology: Ontology, language: Language) -> Cell:
    match value:
        case Node():
            return value.name(language)
        case Link():
            return link_label(value.predicate, ontology, language)
        case Path():
            return "; ".join(f"{step.source.name(language)} – {step.target.name(language)}" for step in value.steps)
        case list():
            cells = {_cell(each, ontology, language) for each in value} - {None}
            return ", ".join(sorted(map(str, cells))) if len(cells) > 1 else next(iter(cells), None)
        case str() if value in ontology.glossary.predicates:
            return link_label(value, ontology, language)
        case str() | int() | float() | None:
            return value
    return str(value)


def _order(row: tuple[Cell, ...]) -> tuple[list[float], list[str]]:
    return [cell for cell in row if isinstance(cell, int | float)], [cell for cell in row if isinstance(cell, str)]
