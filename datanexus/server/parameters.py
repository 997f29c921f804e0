"""What requests may hold. PostgreSQL refuses a NUL, and no database can store half a surrogate pair."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, StringConstraints

from datanexus.nexus.desk import MAX_QUESTION_CHARACTERS

Line = Annotated[str, StringConstraints(max_length=500, pattern=r"^[^\x00-\x1f]*$")]
Text = Annotated[str, StringConstraints(max_length=MAX_QUESTION_CHARACTERS, pattern=r"^[^\x00]*$")]


class Body(BaseModel):
    """A misspelt field is refused, not ignored."""

    model_config = ConfigDict(extra="forbid")
