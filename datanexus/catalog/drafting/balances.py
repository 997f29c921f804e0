"""Stocks and balances that a table restates date after date, as metrics that are not added up over dates."""

from collections.abc import Iterable
from dataclasses import replace

from datanexus.catalog.draft import Draft
from datanexus.catalog.drafting.survey import Field, Surveyed
from datanexus.catalog.drafting.words import CLASSES
from datanexus.messages import Message
from datanexus.ontology import vocabulary
from datanexus.ontology.bindings import Metric

MIN_RESTATED = 0.7
"""The share of things that have a row on a date. A log of changes has far less, and its last date holds only a few."""


def add_balances(draft: Draft, tables: Iterable[Surveyed]) -> None:
    """Each takes its column's labels, so that those words never mean a plain sum."""
    surveyed = {table.table.title: table for table in tables}
    for owner, entity in draft.entities.items():
        table, (_, time) = surveyed[draft.origins[owner][0]], draft.origins.get(entity.time or "", ("", ""))
        if not _restates(table, table.spelt(entity.key), time):
            continue
        for name, attribute in entity.attributes.items():
            title, column = draft.origins.get(name, ("", ""))
            if name in draft.terms and attribute.type == "number" and _is_a_balance(table, table.fields[column]):
                term = replace(draft.terms[name], iri=vocabulary.TERM + draft.new_id(("closing", name)))
                draft.add(term, Message("onboarding.from_column", {"column": f"{title}.{column}"}))
                draft.metrics[term.id] = Metric(entity=owner, sql=f"SUM({attribute.sql})", over_time="last")


def _restates(table: Surveyed, key: tuple[str, ...], time: str) -> bool:
    others = [column for column in key if column != time]
    if time not in key or not others:
        return False
    return table.rows >= MIN_RESTATED * len(table.fields[time].present) * len(set(table.tuples(others)))


def _is_a_balance(table: Surveyed, field: Field) -> bool:
    name = field.name
    if name.is_a("code_like") or not name.senses & CLASSES["not_additive"] <= CLASSES["snapshot"]:
        return False
    flows = not name.senses.isdisjoint(CLASSES["flow"])
    return not flows and (name.says("snapshot") or (table.name.says("snapshot") and name.words == ("quantity",)))
