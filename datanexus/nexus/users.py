"""Users, tokens and sessions."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta

from datanexus.answer.caller import OPERATOR, ROLES, Role
from datanexus.errors import InputError, NotFoundError
from datanexus.nexus.desk import Desk, several
from datanexus.stores.ledger import audit, users
from datanexus.stores.ledger.schema import Transaction, now
from datanexus.stores.ledger.users import Token, User

MAX_NAME_CHARACTERS = 200
MAX_TOKEN_DAYS = 36_500

Attributes = Mapping[str, str | Iterable[str]]


@dataclass(frozen=True)
class Grant:
    """A new token. Its secret cannot be read again."""

    name: str
    id: str
    expires_at: datetime | None
    token: str = field(repr=False)


class UserDesk(Desk):
    def add(
        self,
        name: str,
        role: Role = "viewer",
        groups: Iterable[str] = (),
        attributes: Attributes | None = None,
        days: float | None = None,
    ) -> Grant:
        """A new user, with a first token."""
        self.caller.require("admin")
        user = checked(User(name, role, several(groups), _listed(attributes or {})))
        with self.stores.ledger.write() as tx:
            if not users.add(tx, user):
                raise InputError("users.name_taken", name=name)
            self._audit(tx, "user.add", user)
            return self._issue(tx, user, days)

    def change(
        self,
        name: str,
        *,
        role: Role | None = None,
        groups: Iterable[str] | None = None,
        attributes: Attributes | None = None,
        disabled: bool | None = None,
    ) -> User:
        """Replaces what is given. It holds from the user's next request on."""
        self.caller.require("admin")
        with self.stores.ledger.write() as tx:
            user = _found(tx, name)
            changed = replace(
                user,
                role=role or user.role,
                groups=user.groups if groups is None else several(groups),
                attributes=user.attributes if attributes is None else _listed(attributes),
                disabled=user.disabled if disabled is None else disabled,
            )
            users.change(tx, checked(changed))
            self._audit(tx, "user.change", changed)
            return changed

    def get(self, name: str) -> User:
        self._require_self_or_admin(name)
        with self.stores.ledger.read() as tx:
            return _found(tx, name)

    def all(self) -> list[User]:
        self.caller.require("admin")
        with self.stores.ledger.read() as tx:
            return users.everyone(tx)

    def tokens(self, name: str) -> list[Token]:
        self._require_self_or_admin(name)
        with self.stores.ledger.read() as tx:
            return users.live_tokens(tx, _found(tx, name).name)

    def issue(self, name: str, days: float | None = None) -> Grant:
        """A further token."""
        self.caller.require("admin")
        with self.stores.ledger.write() as tx:
            return self._issue(tx, _found(tx, name), days)

    def revoke(self, name: str, token_id: str | None = None) -> int:
        """Ends one token, or all of the user's tokens and sessions, and gives their number."""
        self._require_self_or_admin(name)
        with self.stores.ledger.write() as tx:
            ended = users.revoke(tx, _found(tx, name).name, token_id)
            if token_id and not ended:
                raise NotFoundError("users.no_token", name=name, id=token_id)
            audit.record(tx, self.caller.name, "token.revoke", f"user:{name}", id=token_id, count=ended)
            return ended

    def _issue(self, tx: Transaction, user: User, days: float | None) -> Grant:
        if days is not None and not 0 < days <= MAX_TOKEN_DAYS:
            raise InputError("users.bad_days", limit=MAX_TOKEN_DAYS)
        token, secret = users.issue(tx, user.name, now() + timedelta(days) if days else None)
        audit.record(tx, self.caller.name, "token.issue", f"user:{user.name}", id=token.id)
        return Grant(user.name, token.id, token.expires_at, secret)

    def _audit(self, tx: Transaction, action: str, user: User) -> None:
        detail = {"role": user.role, "groups": user.groups, "attributes": user.attributes, "disabled": user.disabled}
        audit.record(tx, self.caller.name, action, f"user:{user.name}", **detail)

    def _require_self_or_admin(self, name: str) -> None:
        if name != self.caller.name:
            self.caller.require("admin")


def _found(tx: Transaction, name: str) -> User:
    if user := name.isprintable() and users.named(tx, name):
        return user
    raise NotFoundError("users.no_user", name=name)


def checked(user: User) -> User:
    name = user.name
    if not 0 < len(name) <= MAX_NAME_CHARACTERS or name != name.strip() or name == OPERATOR.name:
        raise InputError("users.bad_name", limit=MAX_NAME_CHARACTERS)
    texts = (name, *user.groups, *user.attributes, *(value for values in user.attributes.values() for value in values))
    if not all(text.isprintable() for text in texts):
        raise InputError("users.unprintable")
    if user.role not in ROLES:
        raise InputError("users.bad_role", roles=ROLES)
    return user


def _listed(attributes: Attributes) -> dict[str, tuple[str, ...]]:
    return {name: several(values) for name, values in attributes.items()}
