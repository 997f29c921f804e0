"""MCP over streamable HTTP. It keeps no session, so any process can take any request."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from fastapi import APIRouter, FastAPI
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from mcp.server.transport_security import TransportSecuritySettings
from starlette.types import Receive, Scope, Send

from datanexus.nexus import Nexus
from datanexus.server.agents.protocol import Context, agent_server
from datanexus.server.tenant import Tenant


async def _admitted(context: Context) -> Nexus:
    assert context.request is not None
    nexus: Nexus = context.request.state.nexus
    return nexus


@asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    tenant: Tenant = app.state.tenant
    own_origin = [url.rstrip("/")] if (url := tenant.settings.public_url) else []
    app.state.agents = StreamableHTTPSessionManager(
        agent_server(_admitted, tenant.answering),
        stateless=True,
        json_response=True,
        json_cancel_on_disconnect=True,
        max_request_body_size=tenant.settings.max_request_kb * 2**10,
        # Every request carries a token, so a name that an outsider points at this address gains them nothing.
        security_settings=TransportSecuritySettings(validate_host=False, allowed_origins=own_origin),
    )
    async with app.state.agents.run():
        yield


class Agents:
    """Starlette hands a request over whole only to a class."""

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        await scope["app"].state.agents.handle_request(scope, receive, send)


router = APIRouter(lifespan=_lifespan)
router.add_route("/mcp", Agents(), methods=["POST"], include_in_schema=False)  # type: ignore[arg-type]
