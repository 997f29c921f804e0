"""The language model, at any OpenAI-compatible endpoint. Every call is held to the budget and recorded."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING, Any, TypeVar

from pydantic import BaseModel, ValidationError

from datanexus.answer import Usage
from datanexus.errors import ServiceError
from datanexus.stores.batching import batches
from datanexus.stores.ledger import model_calls
from datanexus.stores.ledger.schema import start_of
from datanexus.stores.model.meter import Meter
from datanexus.stores.model.turns import Turn, assistant, estimate_tokens, system, user
from datanexus.stores.tracing import span

if TYPE_CHECKING:
    from datanexus.stores import Stores
    from datanexus.stores.model.replies import Reply

__all__ = ["Meter", "Model", "Turn", "assistant", "estimate_tokens", "system", "user"]

Shape = TypeVar("Shape", bound=BaseModel)
EMBEDDING_BATCH = 32
"""OpenAI takes 300,000 tokens a request and 8,192 a text."""
MILLION = 1_000_000


class Model:
    def __init__(self, stores: "Stores") -> None:
        from datanexus.stores.model.line import Line

        assert stores.settings.model
        self.settings = stores.settings.model
        self._stores = stores
        self._line = Line(self.settings)
        self._options: dict[str, Any] = {"temperature": 0, "max_tokens": self.settings.max_tokens}

    def chat(self, turns: Sequence[Turn], meter: Meter, on_text: Callable[[str], None] | None = None) -> str:
        return self._complete(turns, meter, on_text)

    def structured(self, turns: Sequence[Turn], shape: type[Shape], meter: Meter) -> Shape:
        from openai import pydantic_function_tool

        strict = pydantic_function_tool(shape)["function"]
        schema = {"name": strict["name"], "schema": strict["parameters"], "strict": True}
        text = self._complete(turns, meter, None, response_format={"type": "json_schema", "json_schema": schema})
        try:
            return shape.model_validate_json(text)
        except ValidationError:
            raise ServiceError("model.model_malformed") from None

    def embed(self, texts: Sequence[str], meter: Meter) -> list[list[float]]:
        return [vector for batch in batches(texts, EMBEDDING_BATCH) for vector in self._embed(batch, meter)]

    def close(self) -> None:
        self._line.close()

    def _complete(
        self, turns: Sequence[Turn], meter: Meter, on_text: Callable[[str], None] | None, **request: Any
    ) -> str:
        from datanexus.stores.model.endpoint import faults_named
        from datanexus.stores.model.replies import Reply

        def heard(text: str) -> None:
            meter.stop_if_cancelled()
            if on_text and text:
                on_text(text)

        self._admit(meter)
        reply = Reply()
        # Only a streamed reply can be stopped half way.
        streaming = {"stream": True, "stream_options": {"include_usage": True}} if on_text or meter.cancel else {}
        with self._span(self.settings.name, meter) as traced, faults_named(self.settings):
            response = self._create(meter, model=self.settings.name, messages=turns, **request, **streaming)
            try:
                if streaming:
                    reply.follow(self._line.chunks(response, meter), self.settings.timeout, heard)
                else:
                    reply.take(response)
            finally:
                if streaming:
                    self._line.wait(response.close())
                self._record(meter, self.settings.name, self._usage(turns, reply), traced)
        return reply.text()

    def _create(self, meter: Meter, **request: Any) -> Any:
        """Reasoning models refuse a temperature and want another name for `max_tokens`, and say which in a 400."""
        from openai import BadRequestError

        options = dict(self._options)
        try:
            return self._line.wait(self._line.client.chat.completions.create(**request, **options), meter)
        except BadRequestError as error:
            if error.param not in options or not str(error.code).startswith("unsupported_"):
                raise
            refused = options.pop(error.param)
            self._options = options | ({"max_completion_tokens": refused} if error.param == "max_tokens" else {})
        return self._create(meter, **request)

    def _embed(self, texts: Sequence[str], meter: Meter) -> list[list[float]]:
        from datanexus.stores.model.endpoint import faults_named
        from datanexus.stores.model.replies import vectors_of

        assert self.settings.embedding
        self._admit(meter)
        with self._span(self.settings.embedding, meter) as traced, faults_named(self.settings):
            call = self._line.client.embeddings.create(
                model=self.settings.embedding, input=list(texts), encoding_format="float"
            )
            vectors, counted = vectors_of(self._line.wait(call, meter), len(texts))
            tokens = counted or sum(map(estimate_tokens, texts))
            cost = tokens * self.settings.prices.embedding / MILLION
            self._record(meter, self.settings.embedding, Usage(prompt_tokens=tokens, cost=cost), traced)
        return vectors

    def _usage(self, turns: Sequence[Turn], reply: "Reply") -> Usage:
        """Estimated where the server gave no count, so that a cancelled call still counts against the budget."""
        if counted := reply.tokens:
            prompt, written, details = counted.prompt_tokens, counted.completion_tokens, counted.prompt_tokens_details
            cached = (details and details.cached_tokens) or 0
        else:
            prompt, cached = sum(estimate_tokens(turn["content"]) for turn in turns), 0
            written = estimate_tokens("".join(reply.pieces))
        prices = self.settings.prices
        cached_price = prices.prompt if prices.cached is None else prices.cached
        cost = (prompt - cached) * prices.prompt + cached * cached_price + written * prices.completion
        return Usage(prompt, cached, written, cost / MILLION)

    def _admit(self, meter: Meter) -> None:
        meter.stop_if_cancelled()
        budget, tokens = self.settings.daily_budget, self.settings.daily_tokens
        if budget is None and tokens is None:
            return
        midnight = start_of(self._stores.settings.today(), self._stores.settings.timezone)
        with self._stores.ledger.read() as tx:
            used = model_calls.spent(tx, midnight).usage
        spending = ((used.cost, budget), (used.prompt_tokens + used.completion_tokens, tokens))
        if any(limit is not None and spent >= limit for spent, limit in spending):
            raise ServiceError("model.model_budget")

    @staticmethod
    def _span(model: str, meter: Meter) -> AbstractContextManager[dict[str, Any]]:
        return span("model", **{"gen_ai.system": "openai", "gen_ai.request.model": model, "purpose": meter.purpose})

    def _record(self, meter: Meter, model: str, usage: Usage, traced: dict[str, Any]) -> None:
        meter.add(usage)
        traced["gen_ai.usage.input_tokens"] = usage.prompt_tokens
        traced["gen_ai.usage.cache_read.input_tokens"] = usage.cached_tokens
        traced["gen_ai.usage.output_tokens"] = usage.completion_tokens
        with self._stores.ledger.write() as tx:
            model_calls.record(tx, meter.actor, meter.purpose, model, usage)
