"""Users and their tokens."""

from typing import TYPE_CHECKING, Annotated

import typer

from datanexus.answer.caller import Role
from datanexus.cli.session import Json, opened, print_json, print_table, tell
from datanexus.errors import InputError

if TYPE_CHECKING:
    from datanexus.nexus.users import Grant

app = typer.Typer()
user = typer.Typer(no_args_is_help=True, help="Manage users and their tokens.")
app.add_typer(user, name="user")

Name = Annotated[str, typer.Argument(help="The user's name.")]
Groups = Annotated[list[str] | None, typer.Option("--group", help="A group, for data policies. Repeat it for more.")]
Attributes = Annotated[
    list[str] | None,
    typer.Option("--attribute", metavar="NAME=VALUE", help="An attribute, for data policies. Repeat it for more."),
]
Days = Annotated[float | None, typer.Option(help="Let the token expire after this many days.")]


@user.command()
def add(
    context: typer.Context,
    name: Name,
    role: Annotated[Role, typer.Option(help="Viewers ask, stewards also curate, admins also manage users.")] = "viewer",
    groups: Groups = None,
    attributes: Attributes = None,
    days: Days = None,
    as_json: Json = False,
) -> None:
    """Add a user and print a token, which is shown only this once."""
    with opened(context) as nexus:
        _show(nexus.users.add(name, role, groups or (), _parsed(attributes or []), days), as_json)


@user.command()
def change(
    context: typer.Context,
    name: Name,
    role: Annotated[Role | None, typer.Option(help="The new role.")] = None,
    groups: Groups = None,
    attributes: Attributes = None,
    disabled: Annotated[bool | None, typer.Option("--disable/--enable", help="Shut out, or let back in.")] = None,
) -> None:
    """Replace a user's role, groups or attributes. An empty --group or --attribute clears them."""
    with opened(context) as nexus:
        nexus.users.change(
            name,
            role=role,
            groups=filter(None, groups) if groups else None,
            attributes=_parsed(attributes) if attributes else None,
            disabled=disabled,
        )
    tell("users.changed", name=name)


@user.command("list")
def list_users(context: typer.Context, as_json: Json = False) -> None:
    """List users, with the ids of their live tokens."""
    with opened(context) as nexus:
        listed = [(each, nexus.users.tokens(each.name)) for each in nexus.users.all()]
    if as_json:
        print_json([vars(each) | {"tokens": tokens} for each, tokens in listed])
        return
    rows = [
        (
            each.name,
            "disabled" if each.disabled else each.role,
            ", ".join(each.groups),
            ", ".join(f"{name}={value}" for name, values in each.attributes.items() for value in values),
            ", ".join(token.id for token in tokens if not token.session),
        )
        for each, tokens in listed
    ]
    print_table(("name", "role", "groups", "attributes", "tokens"), rows)


@user.command()
def token(context: typer.Context, name: Name, days: Days = None, as_json: Json = False) -> None:
    """Print a further token for a user."""
    with opened(context) as nexus:
        _show(nexus.users.issue(name, days), as_json)


@user.command()
def revoke(
    context: typer.Context,
    name: Name,
    token_id: Annotated[str | None, typer.Option("--token", metavar="ID", help="Only the token with this id.")] = None,
) -> None:
    """End a user's tokens and browser sessions, at once on every server."""
    with opened(context) as nexus:
        tell("users.revoked", name=name, count=nexus.users.revoke(name, token_id))


def _parsed(attributes: list[str]) -> dict[str, list[str]]:
    parsed: dict[str, list[str]] = {}
    for given in filter(None, attributes):
        name, _, value = given.partition("=")
        if not (name and value):
            raise InputError("users.attribute_form", given=given)
        parsed.setdefault(name, []).append(value)
    return parsed


def _show(grant: "Grant", as_json: bool) -> None:
    if as_json:
        print_json(grant)
    else:
        tell("users.granted", name=grant.name, token=grant.token)
