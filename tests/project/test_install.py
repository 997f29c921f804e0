"""DataNexus works once it is installed, with no extra and no checkout beside it."""

import os
import subprocess
import sys
import zipfile

import httpx
import pytest

from tests.project.manual import ROOT

pytestmark = pytest.mark.install
ENVIRONMENT = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}


def run(*command, cwd, status=0):
    done = subprocess.run(command, cwd=cwd, env=ENVIRONMENT, capture_output=True, encoding="utf-8", check=False)
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout + done.stderr


@pytest.fixture(scope="module")
def clone(tmp_path_factory):
    """The last commit, since that is what a git URL installs."""
    folder = tmp_path_factory.mktemp("clone")
    run("git", "clone", ROOT, ".", cwd=folder)
    return folder


@pytest.fixture(scope="module")
def wheel(clone):
    run(sys.executable, "-m", "build", "--no-isolation", cwd=clone)
    return next(clone.glob("dist/*.whl"))


@pytest.fixture(scope="module")
def venv(tmp_path_factory):
    folder = tmp_path_factory.mktemp("venv")
    run(sys.executable, "-m", "venv", ".", cwd=folder)
    return folder / "bin"


@pytest.fixture(scope="module", params=["wheel", "git"])
def installed(request, venv, clone, wheel):
    run(venv / "pip", "uninstall", "--yes", "datanexus", cwd=venv)
    source = wheel if request.param == "wheel" else f"git+{clone.as_uri()}"
    run(venv / "pip", "install", "--no-compile", source, cwd=venv)
    return venv / "datanexus"


def test_the_wheel_holds_every_file_of_the_package(clone, wheel):
    tracked = set(run("git", "ls-files", "datanexus", cwd=clone).splitlines())
    with zipfile.ZipFile(wheel) as archive:
        assert tracked - set(archive.namelist()) == set()


def test_the_demo_answers_and_serves_its_pages(installed, tmp_path):
    command = [installed, "demo", "--port", "0"]
    with subprocess.Popen(command, cwd=tmp_path, env=ENVIRONMENT, stdout=subprocess.PIPE, encoding="utf-8") as server:
        try:
            link = next(word for line in server.stdout for word in line.split() if "/#token=" in word)
            address, _, token = link.partition("/#token=")
            with httpx.Client(base_url=address, headers={"Authorization": f"Bearer {token}"}, timeout=60) as http:
                assert "<script" in http.get("/").text
                assert http.post("/api/chat", json={"question": "지난 달 순매출"}).json()["status"] == "answered"
        finally:
            server.terminate()
    run(installed, "-w", "datanexus-demo", "validate", cwd=tmp_path)
    run(installed.with_name("python"), "-m", "datanexus.cq", "-w", "datanexus-demo", "validate", cwd=tmp_path)


def test_init_writes_the_workflow_and_names_a_missing_extra(installed, tmp_path):
    (tmp_path / ".git").mkdir()
    run(installed, "init", "new", "--workflow", cwd=tmp_path)
    assert list(tmp_path.rglob(".github/actions/datanexus/action.yml"))
    assert "extra" in run(installed, "init", "other", "--database", "duckdb:///shop.duckdb", cwd=tmp_path, status=2)
