"""The GitHub workflow that gates a workspace in its own repository."""

import json
from pathlib import Path

from datanexus.workspace.replacing import write_file

FILES = {"action.yml": ".github/actions/datanexus/action.yml", "workflow.yml": ".github/workflows/datanexus.yml"}


def add_workflow(root: Path) -> Path:
    """Adds the action and a workflow that uses it, and gives the workflow's path. A file that is there is kept.

    GitHub reads workflows only at the top of a repository, of which the workspace may be one folder.
    """
    root = root.resolve()
    top = next((folder for folder in (root, *root.parents) if (folder / ".git").exists()), root)
    workspace = json.dumps(root.relative_to(top).as_posix(), ensure_ascii=False)
    for source, target in FILES.items():
        if not (top / target).exists():
            text = (Path(__file__).parent / "github" / source).read_text("utf-8")
            write_file(top / target, text.replace('workspace: "."', f"workspace: {workspace}").encode())
    return top / FILES["workflow.yml"]
