from datetime import date, datetime
from threading import Event

import pytest
from pydantic import BaseModel

from datanexus.answer import Usage
from datanexus.errors import NexusError, ProblemsError, Refusal, ServiceError
from datanexus.stores.ledger import model_calls
from datanexus.stores.model import Meter, user
from tests.models import Failure, Raw, Reply

HELLO = [user("hello")]
PRICES = {"prompt": 2, "cached": 1, "completion": 10, "embedding": 5}


class Capital(BaseModel):
    city: str


@pytest.fixture
def stores(open_workspace, scripted_model):
    return lambda **more: open_workspace(settings="language: en\n" + scripted_model.settings(**more)).stores


def test_each_call_is_priced_and_recorded(stores, scripted_model):
    opened, meter, pieces = stores(prices=PRICES), Meter("test"), []
    scripted_model.say("whole", "a reply in several pieces")
    assert opened.model.chat(HELLO, meter) == "whole"
    assert opened.model.chat(HELLO, meter, pieces.append) == "".join(pieces) == "a reply in several pieces"
    assert len(pieces) > 1
    assert (meter.calls, meter.usage) == (2, Usage(200, 80, 20, pytest.approx(2 * (60 * 2 + 40 + 100) / 1e6)))
    with opened.ledger.read() as tx:
        assert model_calls.spent(tx, datetime.min) == model_calls.Spending(2, meter.usage)


def test_structured_output_follows_a_strict_schema(stores, scripted_model):
    model = stores().model
    scripted_model.say({"city": "Seoul"}, {"town": 1})
    assert model.structured(HELLO, Capital, Meter("test")) == Capital(city="Seoul")
    assert scripted_model.requests[0]["response_format"]["json_schema"]["schema"]["additionalProperties"] is False
    with pytest.raises(ServiceError, match="could not be read"):
        model.structured(HELLO, Capital, Meter("test"))


def test_embeddings_are_batched_in_order(stores, scripted_model):
    model, meter = stores(embedding="e", prices=PRICES).model, Meter("test")
    vectors = model.embed(["x" * n for n in range(1, 41)], meter)
    assert [sum(vector) for vector in vectors] == list(range(1, 41))
    assert (meter.calls, meter.usage.cost) == (2, pytest.approx(400 * 5 / 1e6))
    scripted_model.say(Raw('{"data": [{"index": 0, "embedding": [1]}]}'))
    with pytest.raises(ServiceError):
        model.embed(["a", "b"], meter)


@pytest.mark.parametrize("streamed", [False, True])
@pytest.mark.parametrize(
    ("reply", "code"),
    [
        (Failure(401, message="Incorrect API key: hunter2"), "model_denied"),
        (Failure(404), "model_missing"),
        (Failure(429, "insufficient_quota"), "model_rate_limited"),
        (Failure(500), "model_failed"),
        (Failure(400, "content_filter"), "model_filtered"),
        (Reply("", finish="content_filter"), "model_filtered"),
        (Reply("SELECT * FROM orders", finish="length"), "model_cut_off"),
        (Reply("late", delay=30), "model_timeout"),
        (Reply(""), "model_malformed"),
        (Raw("<html>", "text/html"), "model_malformed"),
        (Raw("{"), "model_malformed"),
        (Raw('{"choices": null}'), "model_malformed"),
        (Raw('{"choices": []}'), "model_malformed"),
    ],
)
def test_faults_are_named_without_the_key(stores, scripted_model, reply, code, streamed):
    scripted_model.say(reply)
    model = stores(retries=0, timeout=0.3 if code == "model_timeout" else 60, api_key="hunter2").model
    with pytest.raises(NexusError) as raised:
        model.chat(HELLO, Meter("test"), print if streamed else None)
    assert raised.value.code == code
    assert "hunter2" not in raised.value.text() + raised.value.text("ko")


def test_a_stream_that_breaks_off_is_no_reply(stores, scripted_model):
    scripted_model.say(Reply("SELECT * FROM orders", finish=None))
    with pytest.raises(ServiceError):
        stores().model.chat(HELLO, Meter("test"), print)


def test_a_429_is_retried(stores, scripted_model):
    scripted_model.say(Failure(429), Failure(503), "at last")
    assert stores().model.chat(HELLO, Meter("test")) == "at last"


def test_options_that_a_reasoning_model_refuses_are_changed_once(stores, scripted_model):
    model = stores().model
    refusals = Failure(400, "unsupported_parameter", "max_tokens"), Failure(400, "unsupported_value", "temperature")
    scripted_model.say(*refusals, "one", "two")
    assert [model.chat(HELLO, Meter("test")) for _ in range(2)] == ["one", "two"]
    assert set(scripted_model.requests[-1]) == {"model", "messages", "max_completion_tokens"}


def test_azure_works_from_settings_alone(stores, scripted_model):
    scripted_model.say("hi")
    endpoint = scripted_model.url.removesuffix("/v1")
    stores(url=endpoint, name="mine", api_version="2024-10-21", api_key="k").model.chat(HELLO, Meter("test"))
    path, headers = scripted_model.heads[0]
    assert (path, headers["api-key"]) == ("/openai/deployments/mine/chat/completions?api-version=2024-10-21", "k")


def test_the_environments_key_is_not_sent(stores, scripted_model, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "ambient")
    scripted_model.say("hi")
    stores().model.chat(HELLO, Meter("test"))
    assert "ambient" not in str(scripted_model.heads[0][1])


def test_cancelling_stops_a_reply_and_still_counts_it(stores, scripted_model):
    meter, pieces = Meter("test", cancel=Event()), []
    scripted_model.say("x" * 800)
    with pytest.raises(Refusal, match="cancelled"):
        stores().model.chat(HELLO, meter, lambda piece: (pieces.append(piece), meter.cancel.set()))
    assert len(pieces) == 1
    assert meter.usage.prompt_tokens > 0


@pytest.mark.parametrize("limit", [{"daily_budget": 0.0005, "prices": PRICES}, {"daily_tokens": 200}])
def test_calls_stop_at_the_daily_budget(stores, scripted_model, limit, monkeypatch):
    monkeypatch.setattr("datanexus.settings.Settings.today", lambda _: date(2020, 1, 1))
    model = stores(**limit).model
    scripted_model.otherwise = lambda request: "hi"
    for _ in range(2):
        model.chat(HELLO, Meter("test"))
    with pytest.raises(ServiceError, match="budget"):
        model.chat(HELLO, Meter("test"))
    assert len(scripted_model.requests) == 2


def test_a_budget_that_could_never_be_reached_is_refused(stores):
    with pytest.raises(ProblemsError, match="needs prices"):
        stores(daily_budget=5)
