"""A route's way to the workspace: `def route(nexus: Steward)` gets it as the caller, or answers 403."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, Request
from fastapi.security import HTTPBearer

from datanexus.answer.caller import Role
from datanexus.nexus import Nexus

_DESCRIBED = Depends(HTTPBearer(auto_error=False, description="A token from `datanexus user add`."))


@dataclass(frozen=True)
class Needs:
    role: Role

    async def __call__(self, request: Request, _: Annotated[object, _DESCRIBED]) -> Nexus:
        nexus: Nexus = request.state.nexus
        nexus.caller.require(self.role)
        return nexus


Viewer = Annotated[Nexus, Depends(Needs("viewer"))]
Steward = Annotated[Nexus, Depends(Needs("steward"))]
Admin = Annotated[Nexus, Depends(Needs("admin"))]
