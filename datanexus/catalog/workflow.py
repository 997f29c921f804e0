"""The GitHub workflow that gates a workspace in its own repository."""

from pathlib import Path

from datanexus.workspace.replacing import write_file

FILES = {"action.yml": ".github/actions/datanexus/action.yml", "workflow.yml": ".github/workflows/datanexus.yml"}


def add_workflow(root: Path) -> Path:
    """Adds the action and a workflow that uses it, and gives the workflow's path. A file that is there is kept."""
    for source, target in FILES.items():
        if not (root / target).exists():
            write_file(root / target, (Path(__file__).parent / "github" / source).read_bytes())
    return root / FILES["workflow.yml"]
