"""What dbt's and Ossie's models have in common: a table or a query, named from outside the workspace."""

from collections.abc import Iterator
from contextlib import contextmanager

from sqlglot import exp

from datanexus.catalog.draft import Draft
from datanexus.catalog.imports.measures import parsed, printed
from datanexus.compiler.names import written
from datanexus.errors import Refusal
from datanexus.messages import Message
from datanexus.ontology.bindings import Entity
from datanexus.settings import Settings
from datanexus.settings.warehouse import dialect_of

_WITH_CATALOGUES = ("snowflake", "bigquery", "databricks", "trino", "athena")


def entity_on(source: str, settings: Settings, written_in: str) -> Entity:
    """A query that only filters one table becomes that table with a `where`."""
    dialect = dialect_of(settings.database)
    is_query = source.lstrip("( \n").lower().startswith(("select ", "select\n", "with "))
    tree = parsed(source if is_query else f"SELECT * FROM {source}", written_in).unnest()
    table = tree.args["from_"].this if tree.args.get("from_") else None
    clauses = {name for name, value in tree.args.items() if value} - {"from_", "where"}
    if (
        not isinstance(table, exp.Table)
        or table.alias
        or clauses != {"expressions"}
        or tree.expressions != [exp.Star()]
    ):
        return Entity(query=printed(tree, dialect))
    *schema, name = (written(part.name, dialect) if part.args.get("quoted") else part.name for part in table.parts)
    kept = 0 if settings.database and dialect == "sqlite" else 2 if dialect in _WITH_CATALOGUES else 1
    where = tree.args.get("where")
    return Entity(
        table=name,
        db_schema=".".join(schema[-kept:] if kept else []) or None,
        where=where and printed(where.this, dialect),
    )


@contextmanager
def carrying(notes: list[Message], name: str) -> Iterator[None]:
    """Lists by name what turns out not to carry over."""
    try:
        yield
    except Refusal as refusal:
        notes.append(Message("imports.left_out", {"name": name, "cause": refusal.message}))


def attribute_id(draft: Draft, entity: str, words: tuple[str, ...]) -> str:
    stuttering = "".join(words).startswith(entity.lower()) and len(words) > 1
    return draft.new_id(words if stuttering else (entity, *words))
