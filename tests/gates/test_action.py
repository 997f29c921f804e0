"""The script of the action that `init` offers, run as GitHub runs it."""

import os
import subprocess
import sys
from pathlib import Path

import yaml

from datanexus.catalog.workflow import add_workflow

SUITE = "questions: [{id: S, type: validating, priority: Critical, question: total sales, rows: [[60]]}]"


def run_action(root):
    script = yaml.safe_load((root / ".github/actions/datanexus/action.yml").read_text())["runs"]["steps"][-1]["run"]
    summary = root / "summary.md"
    summary.write_text("")
    given = {
        "WORKSPACE": ".",
        "BASE": "HEAD",
        "CRITICAL": "1.0",
        "OVERALL": "0.95",
        "GITHUB_STEP_SUMMARY": str(summary),
    }
    path = os.pathsep.join((str(Path(sys.executable).parent), os.environ["PATH"]))
    done = subprocess.run(
        ["bash", "-eo", "pipefail", "-c", script], cwd=root, env=os.environ | given | {"PATH": path}, check=False
    )
    return done.returncode, summary.read_text()


def test_a_change_that_breaks_an_answer_fails_the_job_and_is_summarised(shop):
    (shop / ".git").mkdir()
    assert "./.github/actions/datanexus" in add_workflow(shop).read_text()
    (shop / "competency_questions.yaml").write_text(SUITE)
    for command in ("init", "add .", "-c user.name=CI -c user.email=ci@example.com commit -m Start"):
        subprocess.run(["git", *command.split()], cwd=shop, check=True, capture_output=True)
    assert run_action(shop)[0] == 0
    bindings = shop / "ontology/bindings.yaml"
    bindings.write_text(bindings.read_text().replace("SUM(", "MAX("))
    status, summary = run_action(shop)
    assert status == 1
    assert [line for line in summary.splitlines() if line.startswith("#")] == [
        "## Validation",
        "## Competency questions",
        "## Impact",
    ]
    assert "Failed: critical, overall." in summary
    assert "Sales" in summary.partition("## Impact")[2].title()
