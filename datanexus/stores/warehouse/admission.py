"""The gate's checks and rewriting, in their order. Nothing here reaches the database."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from sqlglot import exp

from datanexus.errors import Refusal
from datanexus.messages import Message
from datanexus.ontology.bindings import Bindings, Relationship
from datanexus.stores.warehouse import statement
from datanexus.stores.warehouse.columns import check_known
from datanexus.stores.warehouse.concealing import check_concealed
from datanexus.stores.warehouse.references import References, rename_ctes
from datanexus.stores.warehouse.rewriting import Rewriting
from datanexus.stores.warehouse.visibility import Visibility

_FILTERED = Message("warehouse.only_your_rows")


@dataclass(frozen=True)
class Admitted:
    tree: exp.Expr
    sql: str
    links: frozenset[Relationship]
    """The relationships whose two ends are both read: their keys must be unique, or rows are doubled."""
    terms: tuple[str, ...] = ()
    notes: tuple[Message, ...] = ()
    discreet: bool = False
    """The database may look at rows hidden from the caller, so its errors could quote them."""


def admit_compiled(tree: exp.Expr, seen: Visibility, dialect: str) -> Admitted:
    """SQL that was built from the bindings stays as it is, but for the tables that a policy restricts."""
    read = [
        (each, table) for each in statement.check(tree, dialect, _functions(seen)) if (table := seen.tables.find(each))
    ]
    entities = [name for each, table in read for name in table.entities if each.meta.get("entity", name) == name]
    notes: tuple[Message, ...] = ()
    if any(table.query or seen.restricts(table) for _, table in read):
        tree = _unshadowed(tree.copy(), seen)
        notes = _restrict(tree, References(tree, seen.tables), seen, compiled=True)
    return Admitted(tree, statement.printed(tree, dialect), _links(entities, seen), (), notes, _FILTERED in notes)


def admit_written(query: str | exp.Expr, seen: Visibility, dialect: str) -> Admitted:
    """SQL from a model or a person, plain or semantic."""
    tree = statement.parse(query, dialect) if isinstance(query, str) else query.copy()
    statement.check(tree, dialect, _functions(seen) | {"measure"})
    rename_ctes(tree, seen.tables)
    tree, terms = _expanded(tree, seen, dialect)
    statement.check(tree, dialect, _functions(seen))
    references = References(tree, seen.tables)
    check_known(tree, references, dialect)
    notes = _restrict(tree, references, seen, compiled=False)
    sql = statement.printed(tree, dialect)
    statement.proofread(sql, tree, dialect, _functions(seen))
    return Admitted(
        tree, sql, _links((name for _, table in references.bound for name in table.entities), seen), terms, notes
    )


def _expanded(tree: exp.Expr, seen: Visibility, dialect: str) -> tuple[exp.Expr, tuple[str, ...]]:
    """With its semantic SELECTs compiled. Any table left unbound after this was named by the bindings themselves."""
    unbound = References(tree, seen.tables).unbound
    for reference in unbound:
        if reference.db or reference.name.casefold() != "semantic":
            raise Refusal("warehouse.unknown_table", name=".".join(part.name for part in reference.parts))
    if not unbound:
        return tree, ()
    from datanexus.compiler.semantic import expand

    compiled = expand(tree, seen.ontology, dialect)  # type: ignore[arg-type]
    return _unshadowed(compiled.tree, seen), compiled.terms


def _unshadowed(tree: exp.Expr, seen: Visibility) -> exp.Expr:
    """The compiler's name for a CTE may be that of a table which a row filter reads."""
    if any(seen.tables.names(cte.alias) for cte in tree.find_all(exp.CTE)):
        rename_ctes(tree, seen.tables)
    return tree


def _restrict(tree: exp.Expr, references: References, seen: Visibility, *, compiled: bool) -> tuple[Message, ...]:
    for _, table in references.bound:
        if seen.denies(table):
            raise seen.refusal(table.name)
    check_concealed(tree, references, seen)
    rewriting = Rewriting(tree, seen, compiled=compiled)
    rewriting.apply(references)
    notes = [_FILTERED] if any(seen.filters_table(table) for _, table in references.bound) else []
    if rewriting.masked:
        notes.append(Message("warehouse.masked", {"columns": sorted(set(rewriting.masked))}))
    return tuple(notes)


def _links(entities: Iterable[str], seen: Visibility) -> frozenset[Relationship]:
    reads = Counter(entities)
    onward = ((name, link) for name in reads for link in _onward(name, seen.ontology.bindings))
    return frozenset(link for name, link in onward if reads[link.parent] > (link.parent == name))


def _onward(entity: str, bindings: Bindings) -> Iterator[Relationship]:
    """A join may skip a parent that only passes a key on."""
    for first in bindings.parents[entity]:
        yield first
        yield from (second for second in bindings.parents[first.parent] if bindings.shortcut(first, second))


def _functions(seen: Visibility) -> set[str]:
    return {name.lower() for name in seen.ontology.settings.warehouse.functions}
