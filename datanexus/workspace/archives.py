"""The zip archives that xlsx, DOCX and HWPX files are."""

import io
import zlib
from lzma import LZMAError
from zipfile import BadZipFile, ZipFile

from datanexus.errors import InputError

MAX_UNPACKED_BYTES = 500 * 2**20
ZIP_FAULTS = (BadZipFile, zlib.error, LZMAError, EOFError, KeyError, OSError, RuntimeError, ValueError)
"""All that `zipfile` raises for a damaged or encrypted archive."""


def refuse_zip_bomb(raw: bytes, name: object) -> None:
    try:
        unpacked = sum(member.file_size for member in ZipFile(io.BytesIO(raw)).infolist())
    except BadZipFile:
        return
    except ZIP_FAULTS as error:
        raise InputError("files.unreadable", file=name, cause=error) from None
    if unpacked > MAX_UNPACKED_BYTES:
        raise InputError("files.unpacks_too_large", file=name, limit=MAX_UNPACKED_BYTES // 2**20)
