"""What the server keeps for one workspace."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, Request

from datanexus.nexus import Nexus
from datanexus.nexus.operations import OperationsDesk
from datanexus.nexus.sessions import SessionDesk
from datanexus.nexus.tenants import Tenants
from datanexus.server.answering import Answering
from datanexus.server.metrics import Metrics
from datanexus.settings.server import ServerSettings


@dataclass(frozen=True)
class Tenant:
    name: str
    prefix: str
    """The path under which it is served: empty if it is the only one."""
    tenants: Tenants
    metrics: Metrics
    answering: Answering

    @property
    def operator(self) -> Nexus:
        """The workspace with no role or policy applied. Never for a user's request."""
        return self.tenants[self.name]

    @property
    def settings(self) -> ServerSettings:
        return self.operator.stores.settings.server

    @property
    def sessions(self) -> SessionDesk:
        return SessionDesk(self.operator.stores, self.operator.caller)

    @property
    def operations(self) -> OperationsDesk:
        return OperationsDesk(self.operator.stores, self.operator.caller)


async def _tenant(request: Request) -> Tenant:
    tenant: Tenant = request.app.state.tenant
    return tenant


ThisTenant = Annotated[Tenant, Depends(_tenant)]
