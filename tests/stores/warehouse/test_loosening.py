from dataclasses import replace

import pytest

from datanexus.errors import AccessError
from datanexus.stores.warehouse.loosening import require_no_looser
from tests.stores.warehouse.chain import BINDINGS, CHAIN, NORTH

STEWARD = replace(NORTH, role="steward")


@pytest.fixture
def change(open_workspace):
    return lambda old, new: [
        open_workspace(**CHAIN | {"bindings": each}).ontology for each in (BINDINGS, BINDINGS.replace(old, new))
    ]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (", personal: true", ""),
        ("Salary: {sql: salary", "Salary: {sql: id"),
        ("Region: region", "Region: \"'north'\""),
        ("  - {from: Refund, to: Sale, columns: [sale_id]}\n", ""),
        ("columns: [sale_id]", "columns: [id]"),
        ("table: refunds", "query: SELECT id, 1 AS sale_id, amount FROM refunds"),
    ],
)
def test_only_an_admin_changes_what_their_policy_rests_on(change, old, new):
    before, after = change(old, new)
    require_no_looser(before, after, replace(NORTH, role="admin"))
    with pytest.raises(AccessError, match="only an admin"):
        require_no_looser(before, after, STEWARD)


@pytest.mark.parametrize(
    ("old", "new"), [("SUM(amount)", "AVG(amount)"), ("ClerkName: name,", "ClerkName: {sql: name, personal: true},")]
)
def test_other_edits_are_open_to_a_restricted_steward(change, old, new):
    before, after = change(old, new)
    assert before.bindings != after.bindings
    require_no_looser(before, after, STEWARD)
