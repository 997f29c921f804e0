"""Small questions to the warehouse that settle a doubt. They pass the gate as the caller, so they see no more."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from itertools import count

from sqlglot import exp

from datanexus.answer import Cell
from datanexus.answer.question import Question
from datanexus.errors import AccessError, Refusal
from datanexus.nl2sql.schema import Origin
from datanexus.ontology import Ontology
from datanexus.stores import Stores
from datanexus.stores.warehouse.tables import BoundTable

SAMPLE = 200
MAX_PROBES = 500
MAX_COMPARED_ROWS = 1000


class Probes:
    """Each gives None where the warehouse cannot tell, and always when there are no stores."""

    def __init__(self, question: Question, ontology: Ontology, stores: Stores | None) -> None:
        self._question, self._ontology, self._stores = question, ontology, stores
        self._asked = count()
        self.sample = cache(self._sample)
        self.unique = cache(self._unique)

    def rows(self, query: exp.Expr, most: int) -> Sequence[Sequence[Cell]] | None:
        if self._stores is None or next(self._asked) >= MAX_PROBES:
            return None
        try:
            caller, cancel = self._question.caller, self._question.cancel
            return self._stores.warehouse.run(query, self._ontology, caller, cancel=cancel, max_rows=most).rows
        except (Refusal, AccessError) as error:
            if error.code in ("timed_out", "cancelled"):
                raise
            return None

    def exists(self, query: exp.Select) -> bool | None:
        rows = self.rows(query.limit(1), 1)
        return None if rows is None else bool(rows)

    def meets(self, origin: Origin, condition: exp.Expr) -> bool | None:
        """Whether any row meets a condition, all of whose columns stand for this one."""
        placed = condition.transform(lambda node: stored(origin) if isinstance(node, exp.Column) else node)
        return self.exists(_from(origin.table, [exp.Literal.number(1)]).where(placed))

    def has_row(self, values: Mapping[Origin, exp.Expr]) -> bool | None:
        """Whether one row of their table holds all these values."""
        row = _from(next(iter(values)).table, [exp.Literal.number(1)])
        return self.exists(row.where(*(stored(origin).eq(value) for origin, value in values.items())))

    def has_nulls(self, origin: Origin) -> bool | None:
        return self.meets(origin, stored(origin).is_(exp.null()))

    def stores_integers(self, origin: Origin) -> bool:
        return {type(cell) for cell in self.sample(origin)} == {int}

    def _sample(self, origin: Origin) -> list[Cell]:
        known = _from(origin.table, [stored(origin)]).where(stored(origin).is_(exp.null()).not_())
        return [row[0] for row in self.rows(known.limit(SAMPLE), SAMPLE) or ()]

    def _unique(self, origins: frozenset[Origin]) -> bool:
        """Whether no two rows of their table agree on these columns."""
        columns = [stored(origin) for origin in sorted(origins, key=str)]
        known = _from(next(iter(origins)).table, [exp.Literal.number(1)])
        known = known.where(*(column.is_(exp.null()).not_() for column in columns))
        return self.exists(known.group_by(*columns).having("COUNT(*) > 1")) is False


def stored(origin: Origin) -> exp.Column:
    return exp.column(origin.table.columns[origin.column].copy())


def _from(table: BoundTable, outputs: Iterable[exp.Expr]) -> exp.Select:
    return exp.select(*outputs).from_(table.tables.parsed.table(table.entities[0]))
