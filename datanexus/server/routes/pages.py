"""The pages. They are public, and hold no workspace's data."""

import mimetypes
from pathlib import Path
from typing import Any

from fastapi import APIRouter, Response
from fastapi.responses import HTMLResponse
from fastapi.staticfiles import StaticFiles
from starlette.middleware.gzip import GZipMiddleware

PAGES = Path(__file__).parents[1] / "pages"

router = APIRouter(include_in_schema=False)
# Windows may have it registered as plain text, which a browser will not run as a module.
mimetypes.add_type("text/javascript", ".js")


class Revalidated(StaticFiles):
    """A browser keeps each file but asks whether it has changed, so an upgrade never mixes old and new modules."""

    def file_response(self, *args: Any, **options: Any) -> Response:
        response = super().file_response(*args, **options)
        response.headers["Cache-Control"] = "no-cache"
        return response


router.mount("/static", GZipMiddleware(Revalidated(directory=PAGES), compresslevel=5))


@router.get("/")
async def chat_page() -> HTMLResponse:
    return _page("chat")


@router.get("/console")
async def console_page() -> HTMLResponse:
    return _page("console")


def _page(name: str) -> HTMLResponse:
    return HTMLResponse((PAGES / "page.html").read_text("utf-8").format(page=name))
