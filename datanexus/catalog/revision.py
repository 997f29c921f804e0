"""The ontology as git has it at some revision."""

import subprocess
from pathlib import Path

from datanexus.errors import InputError
from datanexus.workspace.contents import Contents, contents_of

GIT_SECONDS = 60


def contents_at(root: Path, revision: str) -> Contents:
    commit = (
        _git(root, revision, "rev-parse", "--verify", "--end-of-options", f"{revision}^{{commit}}").decode().strip()
    )
    names = _git(root, revision, "ls-tree", "-z", "--name-only", commit, "ontology/").decode().split("\0")
    read = (name for name in names if name.endswith((".ttl", ".yaml", ".txt")))
    return contents_of({Path(x).name: _git(root, revision, "cat-file", "blob", f"{commit}:./{x}") for x in read})


def _git(root: Path, revision: str, *arguments: str) -> bytes:
    try:
        return subprocess.run(
            ["git", *arguments], cwd=root, capture_output=True, check=True, timeout=GIT_SECONDS
        ).stdout
    except subprocess.CalledProcessError as error:
        cause = error.stderr.decode(errors="replace").partition("\n")[0]
        raise InputError("glossary.bad_revision", revision=revision, cause=cause) from None
    except (OSError, ValueError, subprocess.TimeoutExpired) as error:
        raise InputError("glossary.bad_revision", revision=revision, cause=error) from None
