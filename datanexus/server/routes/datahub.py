"""The webhook at which DataHub's changes arrive."""

from typing import Annotated, Any

from fastapi import APIRouter, Body

from datanexus.server.roles import Steward
from datanexus.stores.ledger.syncs import SyncJob

router = APIRouter(tags=["datahub"])


@router.post("/api/datahub/events")
def receive_events(events: Annotated[dict[str, Any] | list[dict[str, Any]], Body()], nexus: Steward) -> SyncJob | None:
    """Takes one of DataHub's events or a list of them. Replies once they are in force; with null if none applies."""
    return nexus.glossary.receive(events if isinstance(events, list) else [events])
