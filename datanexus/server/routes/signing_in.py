"""Browser sessions, opened with a token or through OIDC."""

from collections.abc import Mapping
from dataclasses import dataclass
from secrets import token_urlsafe

from fastapi import APIRouter, Request, Response
from fastapi.responses import RedirectResponse

from datanexus.answer.caller import Caller, Role
from datanexus.errors import AccessError, NotFoundError
from datanexus.server.guard import SESSION_COOKIE, bearer, csrf_token
from datanexus.server.oidc import SignIn
from datanexus.server.roles import Viewer
from datanexus.server.tenant import Tenant, ThisTenant
from datanexus.settings.server import OidcSettings

SIGN_IN_SECONDS = 600
_ATTEMPT_COOKIE = "datanexus_sign_in"

router = APIRouter(tags=["signing in"])


@dataclass(frozen=True)
class Me:
    name: str
    role: Role
    groups: tuple[str, ...]
    attributes: Mapping[str, tuple[str, ...]]
    tenant: str
    csrf_token: str | None
    """A session sends it as `X-CSRF-Token` with every request but GET."""


@router.get("/auth/methods")
async def methods(tenant: ThisTenant) -> dict[str, bool]:
    """The ways to sign in. Needs no token."""
    return {"token": True, "oidc": tenant.settings.oidc is not None}


@router.get("/api/me")
async def me(nexus: Viewer, tenant: ThisTenant, request: Request) -> Me:
    """The caller, and for a page's session its CSRF token."""
    return _me(nexus.caller, tenant, None if bearer(request) else request.cookies.get(SESSION_COOKIE))


@router.post("/auth/session")
def sign_in(nexus: Viewer, tenant: ThisTenant, request: Request, response: Response) -> Me:
    """Trades the bearer token for a session cookie."""
    session = tenant.sessions.open(bearer(request))
    _set_cookie(response, SESSION_COOKIE, session, tenant.settings.session_hours * 3600, tenant, request)
    return _me(nexus.caller, tenant, session)


@router.delete("/auth/session", status_code=204)
def sign_out(_: Viewer, tenant: ThisTenant, request: Request, response: Response) -> None:
    tenant.sessions.close(request.cookies.get(SESSION_COOKIE, ""))
    _set_cookie(response, SESSION_COOKIE, "", 0, tenant, request)


@router.get("/auth/oidc/login", response_class=RedirectResponse, status_code=303)
def oidc_login(tenant: ThisTenant, request: Request) -> Response:
    """Sends the browser to the provider."""
    secret = token_urlsafe(32)
    response = RedirectResponse(_attempt(tenant, secret).start(), 303)
    _set_cookie(response, _ATTEMPT_COOKIE, secret, SIGN_IN_SECONDS, tenant, request)
    return response


@router.get("/auth/oidc/callback", response_class=RedirectResponse, status_code=303)
def oidc_callback(tenant: ThisTenant, request: Request, code: str = "", state: str = "", error: str = "") -> Response:
    """Where the provider sends the browser back."""
    if not (secret := request.cookies.get(_ATTEMPT_COOKIE)):
        raise AccessError("server.sign_in_stale")
    if error:
        raise AccessError("server.sign_in_refused", cause=error[:60])
    session = tenant.sessions.open_for(_attempt(tenant, secret).finish(code, state), _oidc(tenant))
    response = RedirectResponse(f"{tenant.prefix}/", 303)
    _set_cookie(response, SESSION_COOKIE, session, tenant.settings.session_hours * 3600, tenant, request)
    _set_cookie(response, _ATTEMPT_COOKIE, "", 0, tenant, request)
    return response


def _me(caller: Caller, tenant: Tenant, session: str | None) -> Me:
    return Me(caller.name, caller.role, caller.groups, caller.attributes, tenant.name, session and csrf_token(session))


def _oidc(tenant: Tenant) -> OidcSettings:
    if tenant.settings.oidc is None:
        raise NotFoundError("server.no_oidc")
    return tenant.settings.oidc


def _attempt(tenant: Tenant, secret: str) -> SignIn:
    origin = (tenant.settings.public_url or "").rstrip("/")
    return SignIn(_oidc(tenant), f"{origin}{tenant.prefix}/auth/oidc/callback", secret)


def _set_cookie(response: Response, name: str, value: str, seconds: float, tenant: Tenant, request: Request) -> None:
    secure = (tenant.settings.public_url or str(request.base_url)).startswith("https:")
    response.set_cookie(
        name, value, int(seconds), path=f"{tenant.prefix}/", secure=secure, httponly=True, samesite="lax"
    )
