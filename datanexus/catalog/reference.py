"""Runs the SQL against which an answer is compared."""

from datetime import date

from datanexus.answer.caller import OPERATOR
from datanexus.answer.comparison import Rows
from datanexus.compiler.semantic import is_semantic
from datanexus.ontology import Ontology
from datanexus.stores import Stores
from datanexus.stores.warehouse.statement import parse


def reference_rows(sql: str, today: date, ontology: Ontology, stores: Stores) -> Rows:
    """Read-only, but not narrowed to the bindings: a reference that moved with them could not catch their faults.

    So it must come from the workspace's own files, which are as trusted as the bindings.
    `{today}` in it stands for the day of the question.
    """
    tree = parse(sql.replace("{today}", today.isoformat()), stores.warehouse.dialect)
    return stores.warehouse.run(tree, ontology, OPERATOR, compiled=not is_semantic(tree)).rows
