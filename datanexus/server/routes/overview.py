"""How the workspace is doing."""

from fastapi import APIRouter

from datanexus.nexus.overview import Overview
from datanexus.server.roles import Steward

router = APIRouter(tags=["overview"])


@router.get("/api/overview")
def overview(nexus: Steward, days: int = 30) -> Overview:
    """Questions, latency and the model's cost over that many days; compliance and the queue as they are now."""
    return nexus.overview.of_last(days)
