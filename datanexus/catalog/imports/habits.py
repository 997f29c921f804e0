"""What recurs in saved queries, as a draft: joins, filters and figures. The queries are never run."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

from datanexus.catalog.draft import Draft
from datanexus.catalog.drafting.labels import term_of
from datanexus.catalog.imports.bound import Bound, plain
from datanexus.catalog.imports.figures import Figures
from datanexus.catalog.imports.filters import MIN_USES, Filters, seen_in
from datanexus.catalog.imports.usage import Usage
from datanexus.ontology import Ontology
from datanexus.ontology.bindings import Relationship

_IDENTIFIER = re.compile(r"(?i)\s*(id|code|number|번호|코드)$")


def draft_habits(uses: Sequence[Usage], ontology: Ontology) -> Draft:
    touched = {entity for use in uses for entity in use.entities}
    draft = Draft(entities={name: each for name, each in ontology.bindings.entities.items() if name in touched})
    draft.reserve(ontology.bindings.kinds)
    _add_joins(draft, uses, ontology)
    filters = Filters(draft, uses, ontology)
    filters.add_exclusions()
    Figures(draft, filters, ontology).add_all(uses)
    filters.add_segments()
    return draft


def _add_joins(draft: Draft, uses: Sequence[Usage], ontology: Ontology) -> None:
    bound, bindings = ontology.derived(Bound), ontology.bindings
    joining: dict[str, list[tuple[Usage, Relationship]]] = defaultdict(list)
    for use in uses:
        for join in use.joins:
            joining[join.id.lower()].append((use, join))
    recurring = [found for found in joining.values() if len(found) >= MIN_USES]
    pairs = Counter((found[0][1].child, found[0][1].parent) for found in recurring)
    with_names = {name for name, each in bindings.attributes.items() if each.codes}
    with_names.update(each.attribute for each in bindings.values.values())
    for found in recurring:
        join = found[0][1]
        column = bound.column(join.child, plain(join.columns[-1]))
        # A join to a group of codes only fetches names that the column already has.
        if (join.constants and column in with_names) or bound.relationship(join.child, join.columns, join.parent):
            continue
        if column and (pairs[join.child, join.parent] > 1 or bound.between(join.child, join.parent)):
            label = _IDENTIFIER.sub("", ontology.label(column, ontology.settings.language))
            role = draft.add(term_of(draft.new_id((column, "role")), [label or column]))
            join = join.model_copy(update={"role": role})
        draft.relationships.append(join)
        draft.evidence[join.id].append(seen_in(use for use, _ in found))
