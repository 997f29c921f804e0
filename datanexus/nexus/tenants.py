"""Several workspaces side by side, each with its own users, warehouse, ledger and graph."""

import re
import socket
from collections.abc import Iterator, Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import Self

from datanexus.errors import AccessError, InputError, ServiceError
from datanexus.nexus import Nexus
from datanexus.nexus.sessions import SessionDesk
from datanexus.stores.ledger import copying


class Tenants(Mapping[str, Nexus]):
    """By name. Indexing gives a workspace as its operator; `acting` gives it to the holder of a token."""

    def __init__(self, workspaces: Mapping[str, str | Path]) -> None:
        for name in workspaces:
            if not re.fullmatch(r"[A-Za-z0-9][\w-]*", name, re.ASCII):
                raise InputError("operations.bad_tenant", name=name)
        with ExitStack() as stack:
            self._opened = {name: stack.enter_context(Nexus.open(folder)) for name, folder in workspaces.items()}
            self._keep_apart()
            self._closing = stack.pop_all()

    def acting(self, tenant: str, token: str) -> Nexus:
        nexus = self._opened.get(tenant)
        if nexus and (caller := _sessions(nexus).holder(token)):
            return nexus.acting_as(caller)
        if any(_knows(other, token) for other in self._opened.values() if other is not nexus):
            raise AccessError("server.other_tenant")
        raise AccessError("server.token_needed")

    def close(self) -> None:
        self._closing.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __getitem__(self, name: str) -> Nexus:
        return self._opened[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._opened)

    def __len__(self) -> int:
        return len(self._opened)

    def _keep_apart(self) -> None:
        owners: dict[tuple[str, object], str] = {}
        for name, nexus in self._opened.items():
            for store in _stores(nexus):
                if (owner := owners.setdefault(store, name)) != name:
                    raise InputError("operations.shared_store", first=owner, second=name, store=store[0])


def _stores(nexus: Nexus) -> Iterator[tuple[str, object]]:
    yield "ledger", copying.identity(nexus.stores.ledger)
    if graph := nexus.stores.settings.graph:
        host, port, database = graph.place
        yield from (("graph", (address, port, database)) for address in _addresses(host or ""))


def _addresses(host: str) -> set[object]:
    """Two names can lead to one server."""
    try:
        return {found[4][0] for found in socket.getaddrinfo(host.strip("[]"), None)}
    except OSError:
        return {host.lower()}


def _sessions(nexus: Nexus) -> SessionDesk:
    return SessionDesk(nexus.stores, nexus.caller)


def _knows(nexus: Nexus, token: str) -> bool:
    try:
        return _sessions(nexus).holder(token) is not None
    except ServiceError:
        return False
