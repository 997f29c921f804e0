"""Rules on names. A hidden table or column is never suggested."""

from collections.abc import Iterable, Iterator

from sqlglot import exp
from sqlglot.optimizer.scope import Scope

from datanexus.language.spelling import near_labels, nearest
from datanexus.messages import Message
from datanexus.nl2sql.case import Case, finding
from datanexus.nl2sql.query import columns_of, outputs
from datanexus.stores.model.repair import Finding

MAX_LISTED = 40


def unknown_table(case: Case) -> Iterator[Finding]:
    """Only bound tables can be read."""
    for scope, _ in case.query.selects:
        for source in scope.sources.values():
            if isinstance(source, exp.Table) and not case.query.table(source):
                names = [table.name for name, table in case.schema.tables.of.items() if not case.seen.hides(name)]
                typed = _typed(source.this)
                yield finding("unknown_table", name=typed, hint=_hint(case, typed, ["semantic", *names]))


def unknown_column(case: Case) -> Iterator[Finding]:
    """Only bound columns can be read, and each must belong to one table."""
    for scope, select in case.query.selects:
        held = {alias: _columns(case, source) for alias, (_, source) in scope.selected_sources.items()}
        for column in columns_of(select):
            source = case.query.source(column)
            if source is not None and _holds(case, source, column.name):
                continue
            typed = ".".join(map(_typed, column.parts))
            holders = [
                f"{alias}.{name}" for alias, names in held.items() for name in names if name.lower() == column.name
            ]
            if holders and not column.table:
                yield finding("ambiguous_column", name=typed, choices=holders)
            else:
                names = dict.fromkeys(name for each in held.values() for name in each)
                hint = _did_you_mean(holders) if holders else _hint(case, _typed(column.this), names)
                yield finding("unknown_column", name=typed, hint=hint)


def _holds(case: Case, source: exp.Expr | Scope, name: str) -> bool:
    if isinstance(source, Scope):
        names = [each.alias_or_name for each in outputs(source)]
        return not names or name in names or "*" in names
    table = case.query.table(source)
    return table is None or name in table.columns


def _columns(case: Case, source: exp.Expr | Scope) -> list[str]:
    if isinstance(source, Scope):
        table_columns = {name for table in case.query.tables.values() for name in case.seen.concealed(table)}
        return [each.alias_or_name for each in outputs(source) if each.alias_or_name not in table_columns]
    table = case.query.table(source)
    return [name for entity in table.entities for name in case.seen.columns(entity)] if table else []


def _hint(case: Case, typed: str, candidates: Iterable[str]) -> Message:
    """The glossary first: a business word in place of a stored name is no slip of the pen."""
    glossary, names = case.ontology.glossary, list(candidates)
    words = typed.replace("_", " ")
    terms = [
        glossary.get(typed),
        *(t for text in (words, *near_labels(words, case.ontology)) for t in glossary.labelled(text)),
    ]
    meant = [spelled for term in terms if term and (spelled := _spelled(case, term.id))]
    if near := list(dict.fromkeys([*nearest(typed, names), *meant]))[:3]:
        return _did_you_mean(near)
    return Message("checks.choose_from", {"names": names[:MAX_LISTED]})


def _spelled(case: Case, term: str) -> str | None:
    bindings = case.ontology.bindings
    match None if case.seen.hides(term) else bindings.kinds.get(term):
        case "entity":
            return case.schema.tables.of[term].name
        case "attribute":
            return f"{bindings.attributes[term].sql} ({case.schema.tables.of[bindings.entity_of[term]].name})"
        case "metric":
            return f"MEASURE({term}) FROM semantic"
    return None


def _did_you_mean(names: list[str]) -> Message:
    return Message("checks.did_you_mean", {"names": names})


def _typed(identifier: exp.Expr) -> str:
    return str(identifier.meta.get("typed", identifier.name))
