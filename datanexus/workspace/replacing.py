"""Writes a file so that a reader, or a crash, finds the old content or the new."""

import os
import shutil
from collections.abc import Callable
from pathlib import Path
from uuid import uuid4

from datanexus.errors import InputError
from datanexus.workspace.text import read_text


def write_file(path: Path, content: bytes) -> None:
    """For a file that the user asked for."""
    try:
        if path.exists() and not path.is_file():
            # Such as /dev/stdout, which must not be replaced.
            path.write_bytes(content)
        else:
            replace_file(path, content)
    except OSError as error:
        raise InputError("files.unwritable", file=path, cause=error.strerror) from None


def rewrite_file(path: Path, change: Callable[[str], str]) -> bool:
    """For text that the user keeps, whose line ends stay. Tells whether it changed. A missing file counts as empty."""
    text = read_text(path) if path.exists() else ""
    changed = change(text.replace("\r\n", "\n"))
    if "\r\n" in text:
        changed = changed.replace("\n", "\r\n")
    if changed != text:
        write_file(path, changed.encode())
    return changed != text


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
