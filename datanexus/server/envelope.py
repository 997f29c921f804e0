"""What every response gets: the browser's security headers, a line in the log, and a place in the metrics."""

import asyncio
import logging
from time import perf_counter
from uuid import uuid4

from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from datanexus.errors import ServiceError
from datanexus.server.failures import failure, unforeseen
from datanexus.server.tenant import Tenant

_HEADERS = {
    b"content-security-policy": b"default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none'; "
    b"form-action 'self'; frame-ancestors 'none'",
    b"x-content-type-options": b"nosniff",
    b"referrer-policy": b"no-referrer",
    b"cache-control": b"no-store",
}

log = logging.getLogger(__name__)


class Envelope:
    def __init__(self, app: ASGIApp, tenant: Tenant) -> None:
        self._app = app
        self._tenant = tenant

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        started, request_id, status = perf_counter(), uuid4().hex[:16], 0

        async def stamped(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                own = list(message.get("headers", ()))
                added = _HEADERS.keys() - {name for name, _ in own}
                message["headers"] = [
                    *own,
                    *((name, _HEADERS[name]) for name in added),
                    (b"x-request-id", request_id.encode()),
                ]
            await send(message)

        try:
            await self._app(scope, receive, stamped)
        except asyncio.CancelledError:
            # Only a shutdown whose grace has run out cancels a request, and Uvicorn would answer it with a bare 500.
            if not status:
                await failure(HTTPConnection(scope), ServiceError("server.stopping"))(scope, receive, stamped)
        except Exception as error:  # noqa: BLE001
            fault = unforeseen(error, request_id)
            if not status:
                await failure(HTTPConnection(scope), fault)(scope, receive, stamped)
        finally:
            self._account(scope, request_id, status, perf_counter() - started)
        return None

    def _account(self, scope: Scope, request_id: str, status: int, seconds: float) -> None:
        """By the route's pattern: a path or a query string can hold what a user typed, or a sign-in code."""
        route = getattr(scope.get("route"), "path", "") if "endpoint" in scope else ""
        nexus = scope.get("state", {}).get("nexus")
        self._tenant.metrics.count_request(route, status, seconds)
        fields = {"id": request_id, "tenant": self._tenant.name, "user": nexus and nexus.caller.name}
        fields |= {"method": scope["method"], "route": route, "status": status, "ms": round(seconds * 1000, 1)}
        log.info("request", extra={"fields": fields})
