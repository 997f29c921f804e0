"""Users, their tokens, and the audit. A name goes in the query, as it may hold a slash."""

from fastapi import APIRouter
from pydantic import Field

from datanexus.answer.caller import Role
from datanexus.errors import InputError
from datanexus.nexus.users import Grant
from datanexus.server.parameters import Body, Limit, Line, Offset
from datanexus.server.roles import Admin
from datanexus.stores.ledger.history import Event
from datanexus.stores.ledger.users import Token, User

router = APIRouter(tags=["users"])


class NewToken(Body):
    name: Line = Field(description="The user's.")
    days: float | None = Field(None, description="The token's life. Without it, the token lasts until it is revoked.")


class NewUser(NewToken):
    role: Role = "viewer"
    groups: tuple[Line, ...] = ()
    attributes: dict[Line, list[Line]] = Field({}, description="What row filters read, such as a region.")


class UserChange(Body):
    """A part that is given replaces that part."""

    role: Role | None = None
    groups: list[Line] | None = None
    attributes: dict[Line, list[Line]] | None = None
    disabled: bool | None = None


@router.get("/api/users")
def list_users(nexus: Admin) -> list[User]:
    """Disabled ones too."""
    return nexus.users.all()


@router.post("/api/users", status_code=201)
def add_user(given: NewUser, nexus: Admin) -> Grant:
    """Gives the user's first token, which cannot be read again."""
    return nexus.users.add(**given.model_dump())


@router.patch("/api/users")
def change_user(name: Line, given: UserChange, nexus: Admin) -> User:
    """It holds from the user's next request on. An admin cannot lock themselves out."""
    if name == nexus.caller.name and (given.disabled or given.role not in (None, "admin")):
        raise InputError("console.own_access")
    return nexus.users.change(name, **given.model_dump())


@router.get("/api/tokens")
def list_tokens(name: Line, nexus: Admin) -> list[Token]:
    """A user's live tokens and sessions, without their secrets."""
    return nexus.users.tokens(name)


@router.post("/api/tokens", status_code=201)
def issue_token(given: NewToken, nexus: Admin) -> Grant:
    """A further token, which cannot be read again."""
    return nexus.users.issue(given.name, given.days)


@router.delete("/api/tokens/{token}", status_code=204)
def revoke_token(token: Line, name: Line, nexus: Admin) -> None:
    """Ends one of that user's tokens or sessions, by its id."""
    nexus.users.revoke(name, token)


@router.get("/api/audit")
def audit(nexus: Admin, actor: Line = "", limit: Limit = 100, offset: Offset = 0) -> list[Event]:
    """Questions, queries and decisions together, latest first."""
    return nexus.operations.audit(actor or None, limit, offset)
