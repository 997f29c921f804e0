"""Jobs that bring the glossary from DataHub."""

from fastapi import APIRouter

from datanexus.server.parameters import Limit, Offset
from datanexus.server.roles import Steward
from datanexus.stores.ledger.syncs import SyncJob

router = APIRouter(prefix="/api/syncs", tags=["datahub"])


@router.get("")
def list_syncs(nexus: Steward, limit: Limit = 50, offset: Offset = 0) -> list[SyncJob]:
    """Latest first."""
    return nexus.glossary.jobs(limit, offset)


@router.post("")
def sync(nexus: Steward) -> SyncJob:
    """Pulls the whole glossary from the DataHub that the settings name, and replies when that is done."""
    return nexus.glossary.sync()
