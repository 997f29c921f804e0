"""A copy of the files that were last in force, so that a change that is held stays held after a restart."""

import io
from contextlib import suppress
from dataclasses import replace
from hashlib import sha256
from pathlib import Path
from zipfile import ZipFile

from datanexus.errors import InputError
from datanexus.workspace.archives import ZIP_FAULTS
from datanexus.workspace.contents import Contents, contents_of, file_stamps
from datanexus.workspace.replacing import replace_file

COPY = "state/last-good.zip"


def keep(files: Contents) -> None:
    """Where the folder cannot be written, a change is held only while the process runs."""
    if not files.bindings.content or _is_copied(files):
        return
    with suppress(*ZIP_FAULTS):
        packed = io.BytesIO()
        with ZipFile(packed, "w", strict_timestamps=False) as copy:
            copy.comment = _version(files)
            for name in files.stamps:
                copy.write(files.root / name, name)
        if file_stamps(files.root) == files.stamps:
            replace_file(files.root / COPY, packed.getvalue())


def before(files: Contents) -> Contents | None:
    """What was in force before these files, if that is known."""
    if not _is_copied(files):
        with suppress(InputError, *ZIP_FAULTS), ZipFile(files.root / COPY) as copy:
            return replace(contents_of({Path(name).name: copy.read(name) for name in copy.namelist()}), root=files.root)
    return None


def _is_copied(files: Contents) -> bool:
    with suppress(*ZIP_FAULTS), ZipFile(files.root / COPY) as copy:
        return copy.comment == _version(files)
    return False


def _version(files: Contents) -> bytes:
    return sha256(repr(files.stamps).encode()).hexdigest().encode()
