"""Keeps stewards from editing their way out of their own data policies, which rest on the bindings."""

from datanexus.answer.caller import Caller
from datanexus.errors import AccessError
from datanexus.ontology import Ontology
from datanexus.stores.warehouse.row_filters import RowFilters
from datanexus.stores.warehouse.tables import BoundTable
from datanexus.stores.warehouse.visibility import Visibility, visibility


def require_no_looser(before: Ontology, after: Ontology, caller: Caller) -> None:
    """An admin may, who could as well change their own groups."""
    if caller.role == "admin" or not (old := visibility(before, caller)).key:
        return
    new = visibility(after, caller)
    for table in filter(old.restricts, set(old.tables.of.values())):
        stored = None if table.query else old.tables.parsed.table(table.entities[0])
        same = new.tables.stored(stored) if stored else new.tables.of.get(table.name)
        if same is None or not _guards(old, table) <= _guards(new, same):
            raise AccessError("warehouse.policy_loosened", table=table.name)


def _guards(seen: Visibility, table: BoundTable) -> set[object]:
    conditions = {condition.sql() for condition in RowFilters(seen).permitted(table, "t")}
    return {*conditions, *(("column", name) for name in seen.concealed(table)), table.query and table.query.sql()}
