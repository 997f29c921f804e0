"""Keeps the ledger and the caches out of git."""

from pathlib import Path

from datanexus.workspace.replacing import rewrite_file


def keep_out_of_git(root: Path, *others: str) -> None:
    def completed(text: str) -> str:
        lines = text.splitlines()
        return "\n".join([*lines, *(each for each in ("state/", ".cache/", *others) if each not in lines), ""])

    rewrite_file(root / ".gitignore", completed)
