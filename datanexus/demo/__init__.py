"""The demo workspace: a fictional Korean retailer."""

from collections.abc import Iterator
from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory

from datanexus.demo.shop import is_generated, write_database
from datanexus.errors import InputError
from datanexus.workspace.ignoring import keep_out_of_git
from datanexus.workspace.replacing import replace_file
from datanexus.workspace.settings_file import SETTINGS, read_settings
from datanexus.workspace.text import read_text

DATABASE = "demo.sqlite"
_PATTERNS = ("ontology/*", "templates/*", "documents/*", "triples/*", "competency_questions.yaml", "*_queries.json")
_PACKAGED = Path(__file__).parent / "workspace"
SOURCE = _PACKAGED if _PACKAGED.is_dir() else Path(__file__).parents[2]
"""A wheel carries a copy of the workspace that stands at the repository's root."""


def create(root: Path, today: date | None = None) -> None:
    """Makes the workspace in `root`, or keeps the one there as it is; either way its data then runs up to today."""
    try:
        if clash := next(_foreign_files(root), None):
            raise InputError("demo.folder_in_use", folder=root, file=clash.relative_to(root))
        if not (root / SETTINGS).exists():
            _copy_files(root)
        with TemporaryDirectory(dir=root) as scratch:
            write_database(Path(scratch, DATABASE), today or read_settings(root).today())
            Path(scratch, DATABASE).replace(root / DATABASE)
    except OSError as error:
        raise InputError("demo.unwritable", folder=root, cause=error.strerror) from None


def _files(root: Path) -> list[Path]:
    return [path.relative_to(root) for pattern in _PATTERNS for path in sorted(root.glob(pattern))]


def _foreign_files(root: Path) -> Iterator[Path]:
    if (root / DATABASE).exists() and not is_generated(root / DATABASE):
        yield root / DATABASE
    if not (root / SETTINGS).exists():
        ours = {name: (SOURCE / name).read_bytes() for name in _files(SOURCE)}
        yield from (root / name for name in _files(root) if (root / name).read_bytes() != ours.get(name))
    elif f"sqlite:///{DATABASE}" not in read_text(root / SETTINGS):
        yield root / SETTINGS


def _copy_files(root: Path) -> None:
    keep_out_of_git(root, DATABASE)
    # The settings go last, so that an interrupted copy is finished by the next run.
    for name in (*_files(SOURCE), Path(SETTINGS)):
        replace_file(root / name, (SOURCE / name).read_bytes())
