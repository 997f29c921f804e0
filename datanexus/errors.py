"""Every fault that DataNexus raises on purpose. Each names a message in the catalogue."""

import errno
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from datanexus.messages import Language, Message, say


class NexusError(Exception):
    def __init__(self, key: str, /, **params: object) -> None:
        super().__init__(key)
        self.message = Message(key, params)

    @property
    def code(self) -> str:
        return self.message.key.partition(".")[2]

    def text(self, language: Language = "en") -> str:
        return self.message.text(language)

    def __str__(self) -> str:
        return self.text()


class InputError(NexusError, ValueError):
    """Bad input or settings."""


class NotFoundError(InputError):
    """The thing that was named does not exist."""


class ConflictError(NexusError):
    """Someone else changed it first."""


class Refusal(NexusError):
    """The question or query is understood, and no answer to it can be vouched for."""


class ServiceError(NexusError):
    """A database, model or other outside service failed: never the user's fault."""


class AccessError(NexusError, PermissionError):
    """The caller may not see or do this."""


def disk_fault(error: BaseException | None) -> ServiceError | None:
    """Any write can meet a full or broken disk, so it is named at the doors and not at each write."""
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EROFS, errno.EIO):
        return ServiceError("files.disk_failed", cause=error.strerror)
    return None


@dataclass(frozen=True)
class Problem:
    """One thing wrong with a file, and how to mend it."""

    message: Message
    file: str = ""
    line: int | None = None
    suggestion: Message | None = None
    severity: Literal["error", "warning"] = "error"

    def text(self, language: Language = "en") -> str:
        place = ":".join(str(part) for part in (self.file, self.line) if part)
        said = " ".join(message.text(language) for message in (self.message, self.suggestion) if message)
        return f"{place}: {said}" if place else said


class ProblemsError(InputError):
    """All that is wrong with the input, at once."""

    def __init__(self, problems: Iterable[Problem]) -> None:
        self.problems = tuple(problems)
        super().__init__("workspace.problems", count=len(self.problems))

    def text(self, language: Language = "en") -> str:
        heading = say("workspace.problems", language, count=len(self.problems))
        return "\n".join([heading, *(problem.text(language) for problem in self.problems)])
