"""Serves one user's agent over standard input and output."""

from contextlib import closing
from pathlib import Path
from typing import Any

import anyio
from mcp.server import Server
from mcp.server.stdio import stdio_server

from datanexus.nexus import Nexus
from datanexus.nexus.tenants import Tenants
from datanexus.server.agents.protocol import agent_server
from datanexus.server.answering import Answering
from datanexus.server.logs import log_as_json
from datanexus.server.metrics import Metrics

_TENANT = "stdio"


def serve(workspace: Path, user: str | None, token: str) -> None:
    """Acts as the named user, or else as the token's holder, until the input ends."""
    with Tenants({_TENANT: workspace}) as tenants:
        settings = tenants[_TENANT].stores.settings

        def acting() -> Nexus:
            return tenants[_TENANT].acting_as(user) if user else tenants.acting(_TENANT, token)

        acting()
        log_as_json([settings], requests=False)
        with closing(Answering(settings.server.max_model_questions, Metrics())) as answering:
            anyio.run(_run, agent_server(lambda _: anyio.to_thread.run_sync(acting), answering))


async def _run(server: Server[Any]) -> None:
    async with stdio_server() as (reading, writing):
        await server.run(reading, writing, server.create_initialization_options())
