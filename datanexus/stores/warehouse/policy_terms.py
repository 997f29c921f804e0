"""Finds where a policy and the bindings disagree. A policy that names a renamed term would stop protecting it."""

from collections.abc import Iterable, Iterator

from datanexus.compiler.expressions import expressions_of
from datanexus.errors import InputError, Problem
from datanexus.ontology import Ontology
from datanexus.settings.policies import Policy


def policy_faults(policies: Iterable[Policy], ontology: Ontology) -> Iterator[InputError]:
    for policy in policies:
        wanted = [
            *((name, ("attribute", "entity")) for name in policy.hide),
            *((name, ("attribute",)) for name in (*policy.mask, *(each.attribute for each in policy.rows))),
            *((each.segment, ("segment",)) for each in policy.rows),
        ]
        filtering = {each.segment or each.attribute for each in policy.rows}
        for name, kinds in wanted:
            if name and ontology.bindings.kinds.get(name) not in kinds:
                yield InputError("warehouse.policy_term", term=name, kinds=kinds)
            elif name and name in filtering and expressions_of(ontology).borrowed(name):
                yield InputError("warehouse.policy_borrows", term=name)


def policy_problems(ontology: Ontology) -> list[Problem]:
    return [Problem(fault.message) for fault in policy_faults(ontology.settings.policies, ontology)]
