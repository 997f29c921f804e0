"""Names for the M and F of a sex column, which few databases spell out."""

from collections.abc import Container, Iterable

from datanexus.catalog.draft import Draft
from datanexus.catalog.drafting.labels import term_of
from datanexus.catalog.drafting.survey import Surveyed
from datanexus.messages import Message
from datanexus.ontology.bindings import Value

_NAMES = {"M": ("male", "men"), "F": ("female", "women")}


def name_sexes(draft: Draft, tables: Iterable[Surveyed], labels_in_use: Container[str]) -> None:
    """One term a code: it also serves the like-named columns of other tables."""
    fields = {(table.table.title, name): field for table in tables for name, field in table.fields.items()}
    named: set[str] = set()
    for attribute, origin in draft.origins.items():
        field = fields.get(origin)
        if not field or field.name.senses.isdisjoint({"sex", "gender"}):
            continue
        for code in sorted(set(map(str, field.present)) - named):
            names = _NAMES.get(code.upper())
            if names and names[0] not in labels_in_use:
                evidence = Message("onboarding.from_column", {"column": ".".join(origin)})
                term_id = draft.add(term_of(draft.new_id(names[:1]), names), evidence)
                draft.values[term_id] = Value(attribute=attribute, value=code)
                named.add(code)
