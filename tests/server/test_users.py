import json

import pytest
from typer.testing import CliRunner

from datanexus.cli import app
from datanexus.errors import AccessError, InputError, NotFoundError
from datanexus.nexus.sessions import SessionDesk
from datanexus.stores.ledger import audit
from tests.workspaces import write_workspace


def holder(nexus, token):
    return SessionDesk(nexus.stores, nexus.caller).holder(token)


def test_a_token_gives_its_user_and_is_stored_only_as_a_digest(open_workspace):
    nexus = open_workspace()
    token = nexus.users.add("민지", "steward", ["field"], {"region": "north"}).token
    caller = holder(nexus, token)
    assert (caller.name, caller.role, caller.groups, caller.unrestricted) == ("민지", "steward", ("field",), False)
    assert nexus.acting_as("민지").caller.attributes == {"region": ("north",)}
    assert not any(token.encode() in file.read_bytes() for file in (nexus.stores.root / "state").iterdir())


def test_tokens_end_one_by_one_or_with_their_user(open_workspace):
    nexus = open_workspace()
    first, second = nexus.users.add("vera"), nexus.users.issue("vera", days=1)
    nexus.users.revoke("vera", first.id)
    assert (holder(nexus, first.token), [each.id for each in nexus.users.tokens("vera")]) == (None, [second.id])
    nexus.users.change("vera", disabled=True)
    assert holder(nexus, second.token) is None
    with pytest.raises(PermissionError, match="vera is disabled"):
        nexus.acting_as("vera")
    nexus.users.change("vera", disabled=False, role="admin")
    assert holder(nexus, second.token).role == "admin"
    with nexus.stores.ledger.read() as tx:
        actions = {entry.action for entry in audit.entries(tx, "user:vera")}
    assert actions == {"user.add", "user.change", "token.issue", "token.revoke"}


def test_only_an_admin_manages_or_becomes_another_user(open_workspace):
    nexus = open_workspace()
    nexus.users.add("root", "admin")
    nexus.users.add("sam", "steward")
    sam = nexus.acting_as("sam")
    for attempt in (
        sam.users.add,
        sam.users.issue,
        sam.users.revoke,
        sam.users.tokens,
        sam.users.change,
        sam.acting_as,
    ):
        with pytest.raises(AccessError):
            attempt("root")
    assert sam.users.revoke("sam") == 1


@pytest.mark.parametrize(
    "arguments",
    [
        ("",),
        (" vera",),
        ("operator",),
        ("a\0b",),
        ("x" * 201,),
        ("vera",),
        ("new", "king"),
        ("new", "viewer", (), {}, -1),
    ],
)
def test_a_bad_user_is_refused_and_nothing_is_kept(open_workspace, arguments):
    nexus = open_workspace()
    nexus.users.add("vera")
    with pytest.raises(InputError):
        nexus.users.add(*arguments)
    assert [user.name for user in nexus.users.all()] == ["vera"]
    with pytest.raises(NotFoundError):
        nexus.users.get("new")


def test_the_commands(tmp_path):
    def run(*arguments):
        return CliRunner().invoke(app, ["-w", str(root), "user", *arguments], catch_exceptions=False).output

    root = write_workspace(tmp_path)
    added = json.loads(run("add", "nora", "--role", "steward", "--attribute", "r=a", "--attribute", "r=b", "--json"))
    assert added["token"].startswith("dn_")
    assert "dn_" in run("token", "nora", "--days", "7")
    run("change", "nora", "--group", "field")
    assert added["id"] in run("list")
    run("revoke", "nora", "--token", added["id"])
    (listed,) = json.loads(run("list", "--json"))
    assert (listed["groups"], listed["attributes"], len(listed["tokens"])) == (["field"], {"r": ["a", "b"]}, 1)
    with pytest.raises(InputError, match="NAME=VALUE"):
        run("change", "nora", "--attribute", "north")
