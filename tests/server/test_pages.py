"""What can be checked of the pages without a browser."""

import json
import re

import pytest

from datanexus.server.routes.pages import PAGES
from tests.serving import bearer

SCRIPTS = {path: path.read_text("utf-8") for path in PAGES.rglob("*.js") if path.parent.name != "vendor"}
CODE = "\n".join(SCRIPTS.values())
TOPICS = sorted({path.stem for path in PAGES.glob("words/*/*.json")})


def words(language, topic):
    return json.loads((PAGES / "words" / language / f"{topic}.json").read_text("utf-8"))


def placeholders(language, topic):
    texts = words(language, topic).items()
    return {key: set(re.findall(r"\{(\w+)\}", text)) for key, text in texts if not key.endswith("_one")}


@pytest.mark.parametrize("topic", TOPICS)
def test_both_languages_say_the_same_things(topic):
    assert placeholders("ko", topic) == placeholders("en", topic)


@pytest.mark.parametrize("topic", TOPICS)
def test_the_code_names_each_text_and_no_other(topic):
    named = set(re.findall(rf'"{topic}\.(\w+)"', CODE))
    stems = tuple(re.findall(rf"`{topic}\.(\w*)\$\{{", CODE))
    keys = set(placeholders("en", topic))
    assert named - keys == set()
    assert {key for key in keys - named if not key.startswith(stems)} == set()


def test_no_script_turns_text_into_markup_or_code():
    sinks = re.compile(r"innerHTML|outerHTML|insertAdjacentHTML|document\.write|DOMParser|\beval\(|new Function")
    assert [path.name for path, text in SCRIPTS.items() if sinks.search(text)] == []


def test_every_import_leads_to_a_file():
    imports = [(path, to) for path, text in SCRIPTS.items() for to in re.findall(r'(?:from |import\()"(.+?)"', text)]
    assert imports
    assert [(path.name, to) for path, to in imports if not (path.parent / to).is_file()] == []


def test_pages_are_public_compressed_and_revalidated(serve_chain):
    client = serve_chain()
    assert "unsafe" not in client.get("/").headers["content-security-policy"]
    script = client.get("/static/vendor/vega.min.js")
    assert (script.headers["content-encoding"], script.headers["cache-control"]) == ("gzip", "no-cache")
    assert script.headers["content-type"].startswith("text/javascript")
    assert client.get(script.url, headers={"If-None-Match": script.headers["etag"]}).status_code == 304
    assert client.get("/static/%2e%2e/guard.py").json()["error"]["code"] == "not_found"


def test_the_description_types_every_operation_and_has_one_error_shape(serve_chain):
    client = serve_chain()
    paths = client.get("/openapi.json", headers=bearer(client.nexus.users.add("vera").token)).json()["paths"]
    for path, operations in paths.items():
        for operation in operations.values():
            for status, response in operation["responses"].items():
                schema = response.get("content", {}).get("application/json", {}).get("schema")
                assert schema != {}, path
                assert status[0] in "23" or schema == {"$ref": "#/components/schemas/Failure"}, path
    called = re.findall(r'api\.(get|post|put|patch|delete)\(["`]([^"`?]+)', CODE)
    described = [(method, re.sub(r"\{.*?\}", "*", path)) for path in paths for method in paths[path]]
    assert [each for each in called if (each[0], "/" + re.sub(r"\$\{.*?\}", "*", each[1])) not in described] == []
