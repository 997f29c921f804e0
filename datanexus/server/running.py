"""Listens, serves until it is told to stop, and lets the work under way finish."""

import gc
import logging
import os
import signal
import socket
import sys
from collections.abc import Callable, Mapping
from pathlib import Path

import uvicorn

from datanexus.errors import InputError, ServiceError
from datanexus.nexus import Nexus
from datanexus.nexus.tenants import Tenants
from datanexus.server.app import SOLE_TENANT, create_app
from datanexus.server.logs import log_as_json

IDLE_SECONDS = 75
"""Over the 60 s for which load balancers keep a connection."""

log = logging.getLogger(__name__)


def serve(
    workspaces: Path | Mapping[str, Path],
    host: str = "127.0.0.1",
    port: int = 8000,
    *,
    ready: Callable[[str], object] = print,
    log_requests: bool = True,
) -> None:
    """Serves one workspace, or several by tenant name. `ready` is told the address; port 0 takes any free one."""
    named = {SOLE_TENANT: workspaces} if isinstance(workspaces, Path) else workspaces
    with _listen(host, port) as listener, Tenants(named) as tenants:
        log_as_json((nexus.stores.settings for nexus in tenants.values()), requests=log_requests)
        for nexus in tenants.values():
            _warm_up(nexus)
        options = uvicorn.Config(
            create_app(tenants),
            log_config=None,
            access_log=False,
            server_header=False,
            ws="none",
            timeout_keep_alive=IDLE_SECONDS,
            timeout_graceful_shutdown=max(nexus.stores.settings.server.grace_seconds for nexus in tenants.values()),
        )
        server = uvicorn.Server(options)
        # Uvicorn raises the signal again once it has stopped, which would otherwise end the process with stores open.
        for stop in (signal.SIGINT, signal.SIGTERM):
            signal.signal(stop, server.handle_exit)
        # What is loaded by now lives as long as the process, and walking it would pause every request.
        gc.freeze()
        # Unlike a command, a server makes garbage: each ontology that an edit replaces.
        gc.set_threshold(10_000, 10, 10)
        # A quick question gives up the interpreter's lock at each call to a database. Behind one busy thread, the
        # usual wait to get it back, 5 ms, would be most of its time.
        sys.setswitchinterval(0.001)
        ready(f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}")
        server.run([listener])


def _warm_up(nexus: Nexus) -> None:
    """A broken workspace fails now."""
    try:
        nexus.operations.warm_up()
    except ServiceError as error:
        # A database that is down may come back: /readyz tells of it meanwhile.
        log.warning("%s", error)


def _listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET, backlog=2048
        )
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else error.strerror
        raise InputError("server.cannot_listen", host=host, port=port, cause=cause) from None
