"""Denies by default. It stands before routing, so no route can forget it and no stranger's body is read."""

import hmac
import re
from functools import partial
from math import ceil

from anyio import CapacityLimiter, to_thread
from starlette.requests import HTTPConnection
from starlette.routing import get_route_path  # type: ignore[attr-defined]
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from datanexus.errors import AccessError, InputError, NexusError, ServiceError
from datanexus.nexus import Nexus
from datanexus.server.failures import failure
from datanexus.server.rates import RateLimit
from datanexus.server.tenant import Tenant

MAX_STRANGER_REQUESTS_PER_MINUTE = 300
MAX_LOOK_UPS = 8
MAX_SHEET_MB = 16
"""A download's request carries the rows of a whole answer."""

PUBLIC = re.compile(r"/|/console|/static/.*|/healthz|/readyz|/auth/methods|/auth/oidc/(login|callback)")
"""All that can be fetched without signing in. None of it holds a workspace's data."""
SESSION_COOKIE = "datanexus_session"
CSRF_HEADER = "X-CSRF-Token"
_READING = ("GET", "HEAD")


def bearer(request: HTTPConnection) -> str:
    scheme, _, token = request.headers.get("authorization", "").partition(" ")
    return token.strip() if scheme.lower() == "bearer" else ""


def csrf_token(session: str) -> str:
    """Only a page of this origin can read it, and it is worthless without the session."""
    return hmac.new(session.encode(), b"csrf", "sha256").hexdigest()


class Guard:
    def __init__(self, app: ASGIApp, tenant: Tenant) -> None:
        self._app = app
        self._tenant = tenant
        self._users = RateLimit(tenant.settings.requests_per_minute)
        self._strangers = RateLimit(MAX_STRANGER_REQUESTS_PER_MINUTE)
        self._local = all(nexus.stores.ledger.url.get_backend_name() == "sqlite" for nexus in tenant.tenants.values())
        # Its own, so that slow routes which fill the shared pool do not keep everyone from signing in.
        self._look_ups = CapacityLimiter(MAX_LOOK_UPS)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        request = HTTPConnection(scope)
        try:
            limit = await self._admit(request)
        except NexusError as error:
            wait = error.message.params.get("seconds")
            return await failure(request, error, {"Retry-After": str(wait)} if wait else None)(scope, receive, send)
        return await self._app(scope, _limited(receive, limit), send)

    async def _admit(self, request: HTTPConnection) -> int:
        """Leaves the caller's `Nexus` on the request, and gives the bytes that its body may have."""
        path, settings = get_route_path(request.scope), self._tenant.settings
        if request.scope.get("method") in _READING and (PUBLIC.fullmatch(path) or self._scrapes(request, path)):
            if path.startswith("/auth/oidc/"):
                _pace(self._strangers, _address(request))
            return 0
        nexus = request.state.nexus = await self._signed_in(request)
        _pace(self._users, nexus.caller.name)
        uploads = nexus.caller.role != "viewer" and "json" not in request.headers.get("content-type", "json")
        limit = settings.max_upload_mb * 2**20 if uploads else settings.max_request_kb * 2**10
        if path == "/api/sheets":
            limit = MAX_SHEET_MB * 2**20
        length = request.headers.get("content-length", "")
        if length.isdecimal() and int(length) > limit:
            raise InputError("server.too_large", limit=limit // 1024)
        return limit

    async def _signed_in(self, request: HTTPConnection) -> Nexus:
        token, session = bearer(request), request.cookies.get(SESSION_COOKIE, "")
        try:
            if not (token or session):
                raise AccessError("server.token_needed")
            nexus = await self._holder(token or session)
        except AccessError:
            _pace(self._strangers, _address(request))
            raise
        forgeable = not token and request.scope.get("method") not in _READING
        if forgeable and not _same(request.headers.get(CSRF_HEADER, ""), csrf_token(session)):
            raise AccessError("server.csrf", header=CSRF_HEADER)
        return nexus

    async def _holder(self, secret: str) -> Nexus:
        acting = partial(self._tenant.tenants.acting, self._tenant.name, secret)
        # Reading SQLite waits for no writer, and takes less time than handing it to a thread.
        return acting() if self._local else await to_thread.run_sync(acting, limiter=self._look_ups)

    def _scrapes(self, request: HTTPConnection, path: str) -> bool:
        token = self._tenant.settings.metrics_token
        return path == "/metrics" and token is not None and _same(bearer(request), token.get_secret_value())


def _pace(limit: RateLimit, name: str) -> None:
    if wait := limit.wait(name):
        raise ServiceError("server.too_many_requests", seconds=ceil(wait))


def _address(request: HTTPConnection) -> str:
    return request.client.host if request.client else ""


def _same(given: str, wanted: str) -> bool:
    return hmac.compare_digest(given.encode(), wanted.encode())


def _limited(receive: Receive, limit: int) -> Receive:
    """A chunked body states no length, so it is counted as it arrives."""
    received = 0

    async def counted() -> Message:
        nonlocal received
        message = await receive()
        received += len(message.get("body", b""))
        if received > limit:
            raise InputError("server.too_large", limit=limit // 1024)
        return message

    return counted
