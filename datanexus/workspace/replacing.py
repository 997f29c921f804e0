"""Writes a file so that a reader, or a crash, finds the old content or the new."""

import os
import shutil
from pathlib import Path
from uuid import uuid4

from datanexus.errors import InputError


def write_file(path: Path, content: bytes) -> None:
    """For a file that the user asked for."""
    try:
        replace_file(path, content)
    except OSError as error:
        raise InputError("files.unwritable", file=path, cause=error.strerror) from None


def replace_file(path: Path, content: bytes) -> None:
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{uuid4().hex}.tmp")
    try:
        with draft.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        if path.exists():
            shutil.copymode(path, draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
