"""DataHub: the webhook for its changes, the jobs that pull from it, and pushing to it."""

import json
from collections.abc import Sequence
from hashlib import sha256
from typing import Annotated, Any

import fastapi
from pydantic import BaseModel, Field

from datanexus.catalog.datahub.pushing import PushChange
from datanexus.errors import ConflictError
from datanexus.server.parameters import Body, Limit, Line, Offset
from datanexus.server.roles import Steward
from datanexus.stores.ledger.syncs import SyncJob

router = fastapi.APIRouter(tags=["datahub"])


class TermPush(BaseModel):
    urn: str
    label: str
    is_new: bool
    added: tuple[str, ...]
    removed: tuple[str, ...]


class PushPlan(BaseModel):
    version: str
    changes: list[TermPush]


class Pushing(Body):
    version: Line = Field(description="The plan's. If the plan would now be another, the status is 409.")


@router.post("/api/datahub/events")
def receive_events(
    events: Annotated[dict[str, Any] | list[dict[str, Any]], fastapi.Body()], nexus: Steward
) -> SyncJob | None:
    """Takes one of DataHub's events or a list of them. Replies once they are in force; with null if none applies."""
    return nexus.glossary.receive(events if isinstance(events, list) else [events])


@router.get("/api/syncs")
def list_syncs(nexus: Steward, limit: Limit = 50, offset: Offset = 0) -> list[SyncJob]:
    """Latest first."""
    return nexus.glossary.jobs(limit, offset)


@router.post("/api/syncs")
def sync(nexus: Steward) -> SyncJob:
    """Pulls the whole glossary from the DataHub that the settings name, and replies when that is done."""
    return nexus.glossary.sync()


@router.get("/api/datahub/push")
def plan_push(nexus: Steward) -> PushPlan:
    """What a push would change in DataHub."""
    changes = nexus.glossary.plan_push()
    return PushPlan(version=_version(changes), changes=[TermPush(**vars(each)) for each in changes])


@router.post("/api/datahub/push", status_code=204)
def push(given: Pushing, nexus: Steward) -> None:
    """Writes to DataHub just what that plan showed."""
    changes = nexus.glossary.plan_push()
    if _version(changes) != given.version:
        raise ConflictError("datahub.plan_outdated")
    nexus.glossary.push(changes)


def _version(changes: Sequence[PushChange]) -> str:
    return sha256(json.dumps([vars(each) for each in changes], sort_keys=True).encode()).hexdigest()
