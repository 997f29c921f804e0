"""Signing in: who holds a token, and the sessions of browsers. The server calls it before it knows the caller."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import timedelta
from typing import Any

from datanexus.answer.caller import ROLES, Caller
from datanexus.errors import AccessError
from datanexus.nexus.desk import Desk
from datanexus.nexus.users import checked
from datanexus.settings.server import OidcSettings
from datanexus.stores.ledger import audit, users
from datanexus.stores.ledger.schema import Transaction, now
from datanexus.stores.ledger.users import User


class SessionDesk(Desk):
    def holder(self, secret: str) -> Caller | None:
        """Read afresh each time, so that every process honours a revocation at once."""
        with self.stores.ledger.read() as tx:
            user = users.holder(tx, secret)
        return user.caller if user else None

    def open(self, token: str) -> str:
        """A session's secret, for the holder of a token. Revoking the token ends the session."""
        with self.stores.ledger.write() as tx:
            user, held = users.holder(tx, token), users.token(tx, token)
            if user is None or held is None or held.session:
                raise AccessError("server.token_needed")
            return self._open(tx, user, token)

    def open_for(self, claims: Mapping[str, Any], oidc: OidcSettings) -> str:
        """A session's secret, for the subject of a verified ID token. The provider's groups replace those held."""
        self.caller.require("admin")
        identity = f"{oidc.issuer} {claims['sub']}"
        with self.stores.ledger.write() as tx:
            known = users.identified(tx, identity)
            user = _claimed(claims, oidc, identity)
            if user and known:
                user = replace(user, name=known.name, disabled=known.disabled)
                users.change(tx, user)
            elif user and not users.add(tx, user):
                raise AccessError("users.name_held", name=user.name)
            if user and not user.disabled:
                return self._open(tx, user, None)
            if known:
                users.revoke(tx, known.name)
        raise AccessError("users.no_role")

    def close(self, secret: str) -> None:
        with self.stores.ledger.write() as tx:
            if (held := users.token(tx, secret)) and held.session:
                users.revoke(tx, held.holder, held.id)
                audit.record(tx, held.holder, "session.close", f"user:{held.holder}", id=held.id)

    def _open(self, tx: Transaction, user: User, token: str | None) -> str:
        ends = now() + timedelta(hours=self.stores.settings.server.session_hours)
        session, secret = users.issue(tx, user.name, ends, session=True, opened_with=token)
        audit.record(tx, user.name, "session.open", f"user:{user.name}", id=session.id, role=user.role)
        return secret


def _claimed(claims: Mapping[str, Any], oidc: OidcSettings, identity: str) -> User | None:
    """None if no group of theirs has a role."""
    if oidc.groups_claim in claims.get("_claim_names", ()):
        # With the groups left out, a policy that restricts one of them would not apply.
        raise AccessError("users.groups_left_out")
    groups = _texts(claims.get(oidc.groups_claim))
    roles = [role for role in ROLES if not {"*", *groups}.isdisjoint(oidc.roles.get(role, ()))]
    attributes = {name: _texts(claims[name]) for name in oidc.attribute_claims if name in claims}
    name = str(claims.get(oidc.name_claim) or claims["sub"])
    return checked(User(name, roles[-1], groups, attributes, identity=identity)) if roles else None


def _texts(claim: object) -> tuple[str, ...]:
    return tuple(str(each) for each in (claim if isinstance(claim, list) else [claim]) if each is not None)
