"""Puts the server together: an application for each tenant, and one that leads to them."""

import pkgutil
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from importlib import import_module
from importlib.metadata import version

from fastapi import FastAPI
from starlette.concurrency import run_in_threadpool

from datanexus.errors import ServiceError
from datanexus.nexus.tenants import Tenants
from datanexus.server import routes
from datanexus.server.answering import Answering
from datanexus.server.chores import chores_running
from datanexus.server.envelope import Envelope
from datanexus.server.failures import Failure, report_failures
from datanexus.server.guard import Guard
from datanexus.server.metrics import Metrics
from datanexus.server.routes.health import Readiness, health
from datanexus.server.tenant import Tenant

SOLE_TENANT = "default"


def create_app(tenants: Tenants) -> FastAPI:
    """A workspace named `default` with no other is served at the root; otherwise each is under `/t/NAME`."""
    if list(tenants) == [SOLE_TENANT]:
        return _tenant_app(tenants, SOLE_TENANT, "")
    apps = [_tenant_app(tenants, name, f"/t/{name}") for name in tenants]

    @asynccontextmanager
    async def every_lifespan(_: FastAPI) -> AsyncIterator[None]:
        async with AsyncExitStack() as stack:
            for app in apps:
                await stack.enter_async_context(app.router.lifespan_context(app))
            yield

    def any_ready() -> dict[str, str]:
        """One tenant's outage must not take the process away from the others."""
        for tenant in (app.state.tenant for app in apps):
            if not (down := tenant.operator.stores.shared(Readiness).down(tenant)):
                return {"status": "ready"}
        raise ServiceError("server.not_ready", parts=down)

    front = FastAPI(lifespan=every_lifespan, openapi_url=None)
    front.get("/healthz")(health)
    front.get("/readyz")(any_ready)
    report_failures(front)
    for app in apps:
        front.mount(app.state.tenant.prefix, app)
    return front


def _tenant_app(tenants: Tenants, name: str, prefix: str) -> FastAPI:
    metrics = Metrics()
    answering = Answering(tenants[name].stores.settings.server.max_model_questions, metrics)
    tenant = Tenant(name, prefix, tenants, metrics, answering)
    app = FastAPI(
        title="DataNexus",
        version=version("datanexus"),
        lifespan=_lifespan,
        responses={"default": {"model": Failure}, 422: {"model": Failure}},
        # Both pages load their scripts from another host.
        docs_url=None,
        redoc_url=None,
    )
    app.state.tenant = tenant
    for module in pkgutil.iter_modules(routes.__path__):
        app.include_router(import_module(f"{routes.__name__}.{module.name}").router)
    report_failures(app)
    app.add_middleware(Guard, tenant=tenant)
    app.add_middleware(Envelope, tenant=tenant)
    return app


@asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    tenant: Tenant = app.state.tenant
    with chores_running(tenant):
        yield
        await run_in_threadpool(tenant.answering.close)
