"""The one shape of every error: `{"error": {"code", "message", "problems"?}}`."""

import logging
from collections.abc import Mapping, Sequence
from typing import Any

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from pydantic import BaseModel
from starlette.exceptions import HTTPException
from starlette.requests import HTTPConnection

from datanexus.errors import (
    AccessError,
    ConflictError,
    InputError,
    NexusError,
    NotFoundError,
    ProblemsError,
    Refusal,
    ServiceError,
    disk_fault,
)
from datanexus.messages import Language, Message
from datanexus.stores.model.repair import Unsound

_BY_CLASS = {NotFoundError: 404, InputError: 400, AccessError: 403, ConflictError: 409, Refusal: 422}
_BY_KEY = {
    "server.token_needed": 401,
    "server.wrong_method": 405,
    "server.too_large": 413,
    "server.bad_request": 422,
    "server.too_many_requests": 429,
    "server.internal": 500,
}
_HEADERS = {401: {"WWW-Authenticate": "Bearer"}}

log = logging.getLogger(__name__)


class Fault(BaseModel):
    code: str
    message: str
    problems: list[str] | None = None


class Failure(BaseModel):
    error: Fault


def language_asked(request: HTTPConnection) -> Language:
    return "ko" if request.headers.get("accept-language", "").lower().startswith("ko") else "en"


def described(error: NexusError, language: Language) -> dict[str, object]:
    message = error.message.text(language).encode(errors="replace").decode()
    return Failure(error=Fault(code=error.code, message=message, problems=_problems(error, language))).model_dump(
        exclude_none=True
    )


def _problems(error: NexusError, language: Language) -> list[str] | None:
    if isinstance(error, Unsound):
        return [each.message.text(language) for each in error.findings]
    return [each.text(language) for each in error.problems] if isinstance(error, ProblemsError) else None


def failure(request: HTTPConnection, error: NexusError, headers: Mapping[str, str] | None = None) -> JSONResponse:
    by_class = (status for kind, status in _BY_CLASS.items() if isinstance(error, kind))
    status = _BY_KEY.get(error.message.key) or next(by_class, 503)
    return JSONResponse(described(error, language_asked(request)), status, headers or _HEADERS.get(status))


def invalid(errors: Sequence[Mapping[str, Any]]) -> InputError:
    """Takes pydantic's list of errors."""
    causes = [f"{'.'.join(map(str, each['loc']))}: {each['msg']}" for each in errors[:10]]
    return InputError("server.bad_request", causes=causes)


def unforeseen(error: Exception, fault_id: str) -> ServiceError:
    """The last resort: a fault that nobody foresaw is logged whole, and the caller learns only its id."""
    if named := disk_fault(error):
        return named
    log.error("fault", exc_info=error, extra={"fields": {"id": fault_id}})
    return ServiceError("server.internal", id=fault_id)


def report_failures(app: FastAPI) -> None:
    @app.exception_handler(NexusError)
    async def ours(request: Request, error: NexusError) -> JSONResponse:
        return failure(request, error)

    @app.exception_handler(RequestValidationError)
    async def malformed(request: Request, error: RequestValidationError) -> JSONResponse:
        # FastAPI leaves a body as bytes unless its type is said to be JSON, and `curl -d` says that it is a form.
        if isinstance(error.body, bytes):
            return failure(request, InputError("server.bad_request", causes=Message("server.say_json")))
        return failure(request, invalid(error.errors()))

    @app.exception_handler(HTTPException)
    async def routing(request: Request, error: HTTPException) -> JSONResponse:
        # FastAPI wraps whatever is raised while it reads a body.
        if isinstance(cause := disk_fault(error.__cause__) or error.__cause__, NexusError):
            return failure(request, cause)
        known = {404: NotFoundError("server.not_found"), 405: InputError("server.wrong_method")}
        ours = known.get(error.status_code) or InputError("server.bad_request", causes=error.detail)
        return failure(request, ours, error.headers)
