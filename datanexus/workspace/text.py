"""Users' files as text."""

from pathlib import Path

from charset_normalizer import from_bytes

from datanexus.errors import InputError

MAX_FILE_BYTES = 200 * 2**20
ENCODINGS = ["utf_8", "utf_16", "cp949", "cp1252"]


def read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            if path.is_file():
                raw = file.read() if path.stat().st_size <= MAX_FILE_BYTES else None
            else:
                raw = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise InputError("files.unreadable", file=path, cause=error.strerror) from None
    if raw is None or len(raw) > MAX_FILE_BYTES:
        raise InputError("files.too_large", file=path, limit=MAX_FILE_BYTES // 2**20)
    return raw


def decode(raw: bytes, name: object) -> str:
    """Valid UTF-8 is UTF-8, however unlikely its letters look to the detector."""
    matches = from_bytes(raw, cp_isolation=ENCODINGS, threshold=float("inf"), preemptive_behaviour=False)
    match = min(matches, key=lambda each: "utf_8" not in each.could_be_from_charset, default=None)
    if match is None:
        raise InputError("files.not_text", file=name)
    return str(match)


def read_text(path: Path) -> str:
    return decode(read_bytes(path), path)
