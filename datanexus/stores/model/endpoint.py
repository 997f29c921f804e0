"""The `openai` client: making one, and naming its faults. The client itself retries, with back-off."""

from collections.abc import Iterator
from contextlib import contextmanager
from json import JSONDecodeError

import openai

from datanexus.errors import NexusError, Refusal, ServiceError
from datanexus.settings.model import ModelSettings

NO_KEY = "unset"
"""Given no key, the client would send the environment's OPENAI_API_KEY to whichever server is configured."""


def connect(settings: ModelSettings) -> openai.AsyncOpenAI:
    url, key = str(settings.url), settings.api_key.get_secret_value() if settings.api_key else ""
    if settings.api_version:
        client: openai.AsyncOpenAI = openai.AsyncAzureOpenAI(
            azure_endpoint=url, api_version=settings.api_version, api_key=key or NO_KEY
        )
    else:
        client = openai.AsyncOpenAI(base_url=url, api_key=key or NO_KEY)
    return client.with_options(timeout=settings.timeout, max_retries=settings.retries)


@contextmanager
def faults_named(settings: ModelSettings) -> Iterator[None]:
    """A server's own words may quote the key or the prompt, so only its status and error code are passed on."""
    try:
        yield
    except openai.APITimeoutError:
        raise ServiceError("model.model_timeout", seconds=settings.timeout) from None
    except openai.APIConnectionError:
        raise ServiceError("model.model_unreachable") from None
    except openai.APIStatusError as error:
        raise _status_fault(error) from None
    except (openai.APIError, JSONDecodeError):
        raise ServiceError("model.model_malformed") from None


def _status_fault(error: openai.APIStatusError) -> NexusError:
    if error.code == "content_filter":
        return Refusal("model.model_filtered")
    known = {401: "model_denied", 403: "model_denied", 404: "model_missing", 429: "model_rate_limited"}
    status = f"{error.status_code} {error.code or ''}".strip()
    return ServiceError(f"model.{known.get(error.status_code, 'model_failed')}", status=status)
