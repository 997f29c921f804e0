"""What requests may hold. PostgreSQL refuses a NUL, and no database can store half a surrogate pair."""

from pathlib import PureWindowsPath
from typing import Annotated

from fastapi import Depends, Query, Request, UploadFile
from pydantic import BaseModel, ConfigDict, StringConstraints

from datanexus.errors import InputError
from datanexus.messages import Language
from datanexus.nexus.desk import MAX_QUESTION_CHARACTERS
from datanexus.server.failures import language_asked
from datanexus.stores.warehouse.statement import MAX_SQL_CHARACTERS

MAX_PAGE = 500
MAX_OFFSET = 200_000
MAX_FILE_NAME = 255

Line = Annotated[str, StringConstraints(max_length=500, pattern=r"^[^\x00-\x1f]*$")]
Text = Annotated[str, StringConstraints(max_length=MAX_QUESTION_CHARACTERS, pattern=r"^[^\x00]*$")]


class Body(BaseModel):
    """A misspelt field is refused, not ignored."""

    model_config = ConfigDict(extra="forbid")


Limit = Annotated[int, Query(ge=1, le=MAX_PAGE, description="How many to give at most.")]
Offset = Annotated[int, Query(ge=0, le=MAX_OFFSET, description="How many to skip.")]
Sql = Annotated[str, StringConstraints(max_length=MAX_SQL_CHARACTERS, pattern=r"^[^\x00]*$")]


async def _language(request: Request) -> Language:
    return language_asked(request)


PageLanguage = Annotated[Language, Depends(_language)]
"""The language of `Accept-Language`."""


def file_name(upload: UploadFile) -> str:
    """Without the folders that some clients send."""
    name = PureWindowsPath(upload.filename or "").name
    if not 0 < len(name) <= MAX_FILE_NAME or any(letter < " " for letter in name):
        raise InputError("console.bad_file_name", limit=MAX_FILE_NAME)
    return name
