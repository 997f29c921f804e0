"""Keeps what parsing a large file gave, so that a cold start need not parse it again."""

import gc
import io
import pickle
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import date, datetime
from hashlib import sha256
from pathlib import Path
from typing import Any, TypeVar

from datanexus.workspace.replacing import replace_file
from datanexus.workspace.text import read_bytes

T = TypeVar("T")
WORTH_CACHING_BYTES = 30_000
FORMAT = b"2"
"""To be changed whenever parsing comes to give something else for the same file."""


def cached(root: Path, name: str, parse: Callable[[], T], pack: Callable[[T], Any], unpack: Callable[[Any], T]) -> T:
    """`parse()` of the workspace's file `name`. `pack` gives plain values and dates, and `unpack` undoes it."""
    raw = read_bytes(root / name)
    if len(raw) < WORTH_CACHING_BYTES:
        return parse()
    key = sha256(raw).digest() + FORMAT
    path = root / ".cache" / "parsed" / Path(name).name
    with suppress(OSError, EOFError, ValueError, pickle.UnpicklingError):
        if (kept := io.BytesIO(path.read_bytes())).read(len(key)) == key:
            return unpack(_PlainUnpickler(kept).load())
    parsed = parse()
    if read_bytes(root / name) == raw:
        with suppress(OSError):
            replace_file(path, key + pickle.dumps(pack(parsed)))
    return parsed


class _PlainUnpickler(pickle.Unpickler):
    """Runs no code, whoever wrote the cache."""

    def find_class(self, module: str, name: str) -> type[date]:
        if module == "datetime" and name in ("date", "datetime"):
            return date if name == "date" else datetime
        raise pickle.UnpicklingError(name)


@contextmanager
def collector_paused() -> Iterator[None]:
    """Making a million tuples sets off garbage collections that find nothing and take half of the time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
