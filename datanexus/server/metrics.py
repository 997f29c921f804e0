"""One tenant's Prometheus metrics, in this process."""

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector

from datanexus.answer import Answer

_SECONDS = (0.005, 0.025, 0.1, 0.2, 0.5, 1, 3, 10, 30, 120)


class Metrics:
    def __init__(self) -> None:
        self.registry = CollectorRegistry()
        ProcessCollector(registry=self.registry)
        self._requests = self._counter("requests", "HTTP requests.", "path", "code")
        self._request_seconds = self._histogram("request_seconds", "Time to the end of a response.", "path")
        self._questions = self._counter("questions", "Questions, by how they ended.", "route", "status")
        self._question_seconds = self._histogram("question_seconds", "Time to answer.", "route")
        self._refusals = self._counter("refusals", "Unanswered questions, by the reason's code.", "reason")
        self._checked = self._counter("checked_questions", "Questions put to the model, by their checks.", "outcome")
        self._findings = self._counter("failed_checks", "Checks that model-written queries failed.", "rule")
        self._model_calls = self._counter("model_calls", "Calls to the model.")
        self._tokens = self._counter("model_tokens", "Tokens. `cached` are prompt tokens that hit the cache.", "kind")
        self._cost = self._counter("model_cost", "Model spending, in the currency of the model's prices.")
        self._cached = self._counter("cached_answers", "Answers that came from the result cache.")
        self.in_progress = Gauge("datanexus_questions_in_progress", "Questions under way.", registry=self.registry)

    def count_request(self, path: str, code: int, seconds: float) -> None:
        self._requests.labels(path, code).inc()
        self._request_seconds.labels(path).observe(seconds)

    def count_answer(self, answer: Answer) -> None:
        self._questions.labels(answer.route, answer.status).inc()
        self._question_seconds.labels(answer.route).observe(answer.elapsed_ms / 1000)
        self._cached.inc(answer.cache_age is not None)
        if answer.reason:
            self._refusals.labels(answer.reason.code).inc()
        if answer.model_calls:
            self._count_model(answer)

    def _count_model(self, answer: Answer) -> None:
        usage = answer.usage
        self._model_calls.inc(answer.model_calls)
        self._cost.inc(usage.cost)
        self._tokens.labels("prompt").inc(usage.prompt_tokens)
        self._tokens.labels("cached").inc(usage.cached_tokens)
        self._tokens.labels("completion").inc(usage.completion_tokens)
        self._checked.labels("failed" if answer.findings else "passed").inc()
        for rule in answer.findings:
            self._findings.labels(rule).inc()

    def _counter(self, name: str, description: str, *labels: str) -> Counter:
        return Counter(name, description, labels, namespace="datanexus", registry=self.registry)

    def _histogram(self, name: str, description: str, *labels: str) -> Histogram:
        return Histogram(name, description, labels, namespace="datanexus", registry=self.registry, buckets=_SECONDS)
