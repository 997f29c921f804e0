"""Search by meaning, against ollama serving all-MiniLM-L6-v2."""

import json
import shutil
import subprocess

import pytest

from tests.documents.samples import HANDBOOK, SPEC, locators, stocked
from tests.models import TOOLS, Endpoint

pytestmark = pytest.mark.model


@pytest.fixture
def embedder(local_model, tmp_path):
    """Ollama imports no subfolder, so the model's mean pooling is stated in its main configuration."""
    folder = shutil.copytree(TOOLS / "minilm", tmp_path / "minilm")
    config = json.loads((folder / "config.json").read_text()) | {"pooling_mode_mean_tokens": True}
    (folder / "config.json").write_text(json.dumps(config))
    (folder / "modules.json").write_text(json.dumps([{"path": ".", "type": "sentence_transformers.models.Pooling"}]))
    (tmp_path / "Modelfile").write_text(f"FROM {folder}\nPARAMETER num_thread 1\n")
    environment = {"HOME": str(tmp_path), "OLLAMA_HOST": local_model.url.removesuffix("/v1")}
    command = [TOOLS / "ollama/bin/ollama", "create", "minilm", "--file", tmp_path / "Modelfile"]
    subprocess.run(command, env=environment, capture_output=True, check=True)
    return Endpoint(local_model.url, "minilm")


def test_a_paraphrase_that_shares_no_word_is_found(open_workspace, embedder):
    """The model cannot chat, so nothing is restated."""
    files = {"handbook.md": HANDBOOK, "kettle.md": SPEC}
    docs = stocked(open_workspace(settings="language: en\n" + embedder.settings(embedding="minilm")), files).docs
    assert locators(docs.search("accommodation price"))[0] == "Hotels"
    assert locators(docs.search("airplane seat"))[0] == "Flights"
