"""Sets of questions with gold SQL: a folder with `questions.jsonl`, and a workspace or `databases/NAME.sqlite`."""

import json
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

Case = dict[str, Any]


def gold_cases(folder: Path) -> list[Case]:
    cases = map(json.loads, filter(None, (folder / "questions.jsonl").read_text("utf-8").splitlines()))
    return [case for case in cases if "sql" in case]


@contextmanager
def writable(folder: Path) -> Iterator[Path]:
    with TemporaryDirectory() as scratch:
        root = shutil.copytree(folder, Path(scratch) / "workspace", copy_function=shutil.copyfile)
        for each in (root, *root.rglob("*/")):
            each.chmod(0o755)
        yield root


def rows_of(database: Path, sql: str) -> list[tuple[Any, ...]]:
    with closing(sqlite3.connect(f"file:{database}?mode=ro", uri=True)) as connection:
        return connection.execute(sql).fetchall()
