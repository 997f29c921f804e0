"""Users and their tokens. A token is kept only as a digest. A user is never deleted, so a name is never reused."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, fields
from datetime import datetime
from hashlib import sha256
from secrets import token_hex, token_urlsafe
from typing import Any

from sqlalchemy import (
    JSON,
    Boolean,
    Column,
    DateTime,
    ForeignKey,
    String,
    Table,
    bindparam,
    delete,
    insert,
    select,
    update,
)

from datanexus.answer.caller import Caller, Role
from datanexus.stores.ledger.schema import Transaction, metadata, now
from datanexus.stores.ledger.upsert import upsert

TOKEN_PREFIX = "dn_"

users = Table(
    "users",
    metadata,
    Column("name", String, primary_key=True),
    Column("role", String, nullable=False),
    Column("groups", JSON, nullable=False),
    Column("attributes", JSON, nullable=False),
    Column("disabled", Boolean, nullable=False),
    Column("identity", String, unique=True),
)
tokens = Table(
    "tokens",
    metadata,
    Column("id", String, primary_key=True),
    Column("holder", String, ForeignKey("users.name"), nullable=False, index=True),
    Column("created_at", DateTime, nullable=False),
    Column("expires_at", DateTime),
    Column("session", Boolean, nullable=False),
    Column("digest", String, nullable=False, unique=True),
    Column("opened_with", String, index=True),
)
_LIVE = tokens.c.expires_at.is_(None) | (tokens.c.expires_at > bindparam("now"))
_HOLDER = select(users).join(tokens).where(tokens.c.digest == bindparam("digest"), _LIVE, ~users.c.disabled)


@dataclass(frozen=True)
class User:
    name: str
    role: Role
    groups: tuple[str, ...] = ()
    attributes: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    disabled: bool = False
    identity: str | None = None
    """The OIDC issuer and subject of a user who signs in that way."""

    @property
    def caller(self) -> Caller:
        return Caller(self.name, self.role, self.groups, self.attributes)


@dataclass(frozen=True)
class Token:
    id: str
    holder: str
    created_at: datetime
    expires_at: datetime | None
    session: bool


_TOKENS = select(*(tokens.c[each.name] for each in fields(Token)))


def add(tx: Transaction, user: User) -> bool:
    """False if the name is taken."""
    statement = upsert(tx, users).values(asdict(user)).on_conflict_do_nothing()
    return tx.scalar(statement.returning(users.c.name)) is not None


def change(tx: Transaction, user: User) -> None:
    tx.execute(update(users).where(users.c.name == user.name).values(asdict(user)))


def named(tx: Transaction, name: str) -> User | None:
    return _user(tx.execute(select(users).where(users.c.name == name)).first())


def identified(tx: Transaction, identity: str) -> User | None:
    return _user(tx.execute(select(users).where(users.c.identity == identity)).first())


def holder(tx: Transaction, secret: str) -> User | None:
    return _user(tx.execute(_HOLDER, {"digest": _digest(secret), "now": now()}).first())


def everyone(tx: Transaction) -> list[User]:
    return [user for row in tx.execute(select(users).order_by(users.c.name)) if (user := _user(row))]


def issue(
    tx: Transaction, name: str, expires_at: datetime | None, *, session: bool = False, opened_with: str | None = None
) -> tuple[Token, str]:
    """The token and its secret. A session that was opened with a token ends no later than that token."""
    opener = token(tx, opened_with) if opened_with else None
    ends = min(filter(None, (expires_at, opener.expires_at if opener else None)), default=None)
    issued, secret = Token(token_hex(6), name, now(), ends, session), TOKEN_PREFIX + token_urlsafe(32)
    tx.execute(insert(tokens), asdict(issued) | {"digest": _digest(secret), "opened_with": opener and opener.id})
    return issued, secret


def token(tx: Transaction, secret: str) -> Token | None:
    row = tx.execute(_TOKENS.where(tokens.c.digest == _digest(secret))).first()
    return Token(*row) if row else None


def live_tokens(tx: Transaction, name: str) -> list[Token]:
    held = _TOKENS.where(tokens.c.holder == name, _LIVE).order_by(tokens.c.created_at)
    return [Token(*row) for row in tx.execute(held, {"now": now()})]


def revoke(tx: Transaction, name: str, token_id: str | None = None) -> int:
    """One token with the sessions that it opened, or all of the user's."""
    held = delete(tokens).where(tokens.c.holder == name)
    chosen = held.where((tokens.c.id == token_id) | (tokens.c.opened_with == token_id)) if token_id else held
    return tx.execute(chosen).rowcount


def forget_expired(tx: Transaction) -> None:
    tx.execute(delete(tokens).where(tokens.c.expires_at <= now()))


def _digest(secret: str) -> str:
    # A secret is 256 random bits, so there is nothing for a slow hash to protect.
    return sha256(secret.encode(errors="replace")).hexdigest()


def _user(row: Any) -> User | None:
    if row is None:
        return None
    attributes = {name: tuple(values) for name, values in row.attributes.items()}
    return User(row.name, row.role, tuple(row.groups), attributes, row.disabled, row.identity)
