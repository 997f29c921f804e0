"""Logs as JSON Lines on standard error, with every configured secret blanked."""

import json
import logging
import re
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from urllib.parse import unquote

from pydantic import BaseModel, SecretStr

from datanexus.settings import Settings

_SHORTEST_SECRET = 4
_CREDENTIALS = r"(?<=://)[^\s/@]+(?=@)|\bdn_[\w-]{20,}"


class JsonLines(logging.Formatter):
    def __init__(self, settings: Iterable[Settings]) -> None:
        super().__init__()
        secrets = {secret for each in settings for secret in _secrets(each) if len(secret) >= _SHORTEST_SECRET}
        self._secret = re.compile("|".join([*map(re.escape, sorted(secrets, key=len, reverse=True)), _CREDENTIALS]))

    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "message": self._secret.sub("…", record.getMessage()),
            **getattr(record, "fields", {}),
        }
        if record.exc_info:
            line["traceback"] = self._secret.sub("…", self.formatException(record.exc_info))
        return json.dumps(line, ensure_ascii=False)


def log_as_json(settings: Iterable[Settings], *, requests: bool) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(JsonLines(settings))
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.getLogger("datanexus").setLevel(logging.INFO if requests else logging.WARNING)
    logging.captureWarnings(True)
    # A line that a full disk refuses would be retold as a traceback, which is not JSON and has no secret blanked.
    logging.raiseExceptions = False


def _secrets(value: object) -> Iterator[str]:
    if isinstance(value, SecretStr):
        yield (secret := value.get_secret_value())
        if password := re.search(r"://[^:/]*:(.+)@", secret):
            yield from (password[1], unquote(password[1]))
    elif isinstance(value, BaseModel):
        for _, part in value:
            yield from _secrets(part)
