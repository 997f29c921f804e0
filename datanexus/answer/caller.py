"""Who is asking."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from datanexus.errors import AccessError

Role = Literal["viewer", "steward", "admin"]
ROLES: tuple[Role, ...] = ("viewer", "steward", "admin")


@dataclass(frozen=True)
class Caller:
    name: str
    role: Role = "viewer"
    groups: tuple[str, ...] = ()
    attributes: Mapping[str, tuple[str, ...]] = field(default_factory=dict, hash=False)
    unrestricted: bool = False
    """No data policy applies: true only of whoever holds the workspace's files, and so its credentials."""

    def require(self, role: Role) -> None:
        if ROLES.index(self.role) < ROLES.index(role):
            raise AccessError("nexus.role_needed", role=role)


OPERATOR = Caller("operator", "admin", unrestricted=True)
