"""The GitHub workflow that gates a workspace in its own repository."""

import shutil
from pathlib import Path

FILES = {"action.yml": ".github/actions/datanexus/action.yml", "workflow.yml": ".github/workflows/datanexus.yml"}


def add_workflow(root: Path) -> Path:
    """Adds the action and a workflow that uses it, and gives the workflow's path. A file that is there is kept."""
    for source, target in FILES.items():
        if not (root / target).exists():
            (root / target).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(Path(__file__).parent / "github" / source, root / target)
    return root / FILES["workflow.yml"]
