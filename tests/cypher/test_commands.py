import json
import re
import subprocess
import sys

import httpx
import pytest

from datanexus.demo import create
from datanexus.demo.opening import SAMPLES
from datanexus.errors import InputError


def test_templates_lists_runs_and_checks(cli, fresh_demo):
    root = fresh_demo.stores.root
    assert "PEER_UNITS" in [each["id"] for each in json.loads(cli("-w", root, "templates", "--json").stdout)]
    ran = cli("-w", root, "templates", "run", "HIERARCHY_DESCENDANTS", "term=영업본부", "depth=1", "--json")
    assert json.loads(ran.stdout)["rows"] == [["수도권영업부", 1], ["지방영업부", 1]]
    own = root / "templates/peer_units.yaml"
    own.write_text(own.read_text("utf-8").replace("RETURN", "DELETE peer RETURN"), "utf-8")
    checked = cli("-w", root, "templates", "check")
    assert checked.returncode == 1 and "`DELETE` is not allowed" in checked.stdout


def test_the_demo_serves_and_its_token_works(tmp_path):
    command = [sys.executable, "-m", "datanexus", "demo", tmp_path / "new demo", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as process:
        try:
            request = next(line for line in process.stdout if "curl" in line)
            url, token = re.search(r"curl (\S+) .*Bearer ([^']+)", request).groups()
            with httpx.Client(headers={"Authorization": f"Bearer {token}"}, timeout=60, trust_env=False) as client:
                answers = [client.post(url, json={"question": each}).json() for each in SAMPLES]
        finally:
            process.terminate()
    assert [each["status"] for each in answers] == ["answered"] * len(SAMPLES)


def test_the_demo_never_overwrites_another_workspace(tmp_path):
    (tmp_path / "datanexus.yaml").write_text("language: en\n")
    with pytest.raises(InputError, match="Nothing was changed"):
        create(tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == ["datanexus.yaml"]
