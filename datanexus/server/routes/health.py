"""Health, readiness and metrics."""

import logging
from threading import Lock
from time import monotonic

from fastapi import APIRouter, Request, Response
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from datanexus.errors import ServiceError
from datanexus.server.tenant import Tenant, ThisTenant
from datanexus.stores import Stores

RECHECK_SECONDS = 1

router = APIRouter(tags=["operations"])
log = logging.getLogger(__name__)


class Readiness:
    """Anyone may ask, so one caller at most each second probes the stores, and the rest get the latest finding."""

    def __init__(self, _: Stores) -> None:
        self._probing = Lock()
        self._until = 0.0
        self._down = ["ledger"]

    def down(self, tenant: Tenant) -> list[str]:
        if monotonic() >= self._until and self._probing.acquire(blocking=False):
            try:
                faults = {part: str(fault) for part, fault in tenant.operations.faults().items() if fault}
                self._down, self._until = list(faults), monotonic() + RECHECK_SECONDS
            finally:
                self._probing.release()
            if faults:
                log.warning("not ready", extra={"fields": {"tenant": tenant.name, **faults}})
        return self._down


@router.get("/healthz")
async def health() -> dict[str, str]:
    """The process is serving. Needs no token."""
    return {"status": "ok"}


@router.get("/readyz")
def readiness(tenant: ThisTenant) -> dict[str, str]:
    """The ledger, ontology and warehouse all respond. Needs no token."""
    if down := tenant.operator.stores.shared(Readiness).down(tenant):
        raise ServiceError("server.not_ready", parts=down)
    return {"status": "ready"}


@router.get("/metrics", response_class=Response)
def metrics(tenant: ThisTenant, request: Request) -> Response:
    """In Prometheus's text format. Needs an admin's token, or `server.metrics_token`."""
    if nexus := getattr(request.state, "nexus", None):
        nexus.caller.require("admin")
    return Response(generate_latest(tenant.metrics.registry), media_type=CONTENT_TYPE_LATEST)
