"""Model servers on loopback: a scripted one, whose replies are the `openai` package's own types, and a real one."""

import json
import os
import subprocess
import time
import zlib
from collections import deque
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler
from pathlib import Path

import pytest

from tests.engines import free_port
from tests.serving import in_thread

TOOLS = Path(__file__).parent.parent / ".tools"
USAGE = {
    "prompt_tokens": 100,
    "completion_tokens": 10,
    "total_tokens": 110,
    "prompt_tokens_details": {"cached_tokens": 40},
}
MODELFILE = '''FROM {weights}
TEMPLATE """{{{{- range .Messages }}}}<|im_start|>{{{{ .Role }}}}
{{{{ .Content }}}}<|im_end|>
{{{{ end }}}}<|im_start|>assistant
"""
PARAMETER stop <|im_end|>
PARAMETER num_ctx 8192
PARAMETER num_thread 1
'''


@dataclass(frozen=True)
class Reply:
    text: str
    finish: str | None = "stop"
    delay: float = 0
    """Seconds before the reply, and between its chunks."""


@dataclass(frozen=True)
class Failure:
    status: int
    code: str | None = None
    param: str | None = None
    message: str = "Scripted failure"


@dataclass(frozen=True)
class Raw:
    body: str
    content_type: str = "application/json"


@dataclass
class Endpoint:
    url: str
    name: str

    def section(self, **more):
        return {"url": self.url, "name": self.name, **more}

    def settings(self, **more):
        return f"model: {json.dumps(self.section(**more))}\n"


class ScriptedModel(Endpoint):
    def __init__(self, otherwise):
        super().__init__("", "scripted")
        self.script, self.requests, self.heads = deque(), [], []
        self.otherwise = otherwise

    def say(self, *replies):
        self.script.extend(replies)

    @property
    def prompts(self):
        chats = [request["messages"] for request in self.requests if "messages" in request]
        return ["\n".join(turn["content"] for turn in chat) for chat in chats]

    def reply_to(self, request):
        if self.script and ("messages" in request or isinstance(self.script[0], Failure | Raw)):
            return self.script.popleft()
        return self.otherwise(request) if "messages" in request else Raw(_embeddings(request).model_dump_json())


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])) or "{}")
        model = self.server.model
        model.requests.append(request)
        model.heads.append((self.path, self.headers))
        with suppress(ConnectionError):
            self._answer(model.reply_to(request), request)

    def _answer(self, reply, request):
        from openai.types import ErrorObject

        match reply:
            case Failure(status, code, param, message):
                error = ErrorObject(code=code, param=param, message=message, type="error")
                self._send(status, "application/json", json.dumps({"error": error.model_dump()}))
            case Raw(body, content_type):
                self._send(200, content_type, body)
            case Reply() if request.get("stream"):
                self._send(200, "text/event-stream", "")
                for chunk in _chunks(reply):
                    time.sleep(reply.delay)
                    self.wfile.write(f"data: {chunk.model_dump_json()}\n\n".encode())
                self.wfile.write(b"data: [DONE]\n\n")
            case Reply():
                time.sleep(reply.delay)
                self._send(200, "application/json", _completion(reply).model_dump_json())
            case _:
                self._answer(Reply(reply if isinstance(reply, str) else json.dumps(reply)), request)

    def _send(self, status, content_type, body):
        self.send_response(status)
        self.send_header("Content-Type", content_type)
        self.send_header("retry-after-ms", "1")
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *_):
        pass


def _completion(reply):
    from openai.types.chat import ChatCompletion

    choice = {"index": 0, "finish_reason": reply.finish, "message": {"role": "assistant", "content": reply.text}}
    return ChatCompletion(id="c", object="chat.completion", created=0, model="scripted", choices=[choice], usage=USAGE)


def _chunks(reply):
    from openai.types.chat import ChatCompletionChunk

    def chunk(choices, **more):
        return ChatCompletionChunk(
            id="c", object="chat.completion.chunk", created=0, model="m", choices=choices, **more
        )

    for start in range(0, len(reply.text), 8):
        yield chunk([{"index": 0, "delta": {"content": reply.text[start : start + 8]}}])
    yield chunk([{"index": 0, "delta": {}, "finish_reason": reply.finish}])
    yield chunk([], usage=USAGE)


def _embeddings(request):
    """Counts of hashed character pairs, so that texts that share words are near."""
    from openai.types import CreateEmbeddingResponse

    data = []
    for index, text in enumerate(request["input"]):
        slots = [zlib.crc32(text[at : at + 2].encode()) % 64 for at in range(len(text))]
        data.append({"object": "embedding", "index": index, "embedding": [slots.count(slot) for slot in range(64)]})
    usage = {"prompt_tokens": 10 * len(data), "total_tokens": 10 * len(data)}
    return CreateEmbeddingResponse(object="list", model=request["model"], data=data, usage=usage)


@contextmanager
def scripted(port=0, otherwise=lambda request: Failure(400, "script_used_up")):
    with in_thread(_Handler, port, model=ScriptedModel(otherwise)) as server:
        server.model.url = f"{server.url}/v1"
        yield server.model


@pytest.fixture
def scripted_model():
    with scripted() as model:
        yield model


@contextmanager
def ollama():
    """Serves what `make model` fetched. The weights are imported from disk, so no outside host is asked."""
    program, home = TOOLS / "ollama/bin/ollama", TOOLS / "ollama-home"
    assert program.exists(), "Run `make model` first."
    home.mkdir(exist_ok=True)
    environment = {"PATH": os.environ["PATH"], "HOME": str(home), "OLLAMA_HOST": f"127.0.0.1:{free_port()}"}
    quiet = {"env": environment, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([program, "serve"], **quiet) as server:
        try:
            while subprocess.run([program, "list"], **quiet, check=False).returncode:
                assert server.poll() is None, "ollama did not start."
                time.sleep(0.2)
            if subprocess.run([program, "show", "smollm"], **quiet, check=False).returncode:
                (home / "Modelfile").write_text(MODELFILE.format(weights=TOOLS / "smollm"))
                subprocess.run([program, "create", "smollm", "--file", home / "Modelfile"], **quiet, check=True)
            yield Endpoint(f"http://{environment['OLLAMA_HOST']}/v1", "smollm")
        finally:
            server.terminate()


@pytest.fixture(scope="session")
def local_model():
    with ollama() as endpoint:
        yield endpoint
