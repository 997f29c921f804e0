"""Logs a test set as an Opik dataset, and a run as an experiment on it."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import Any

from datanexus.benchmark.cases import Case
from datanexus.benchmark.report import Report
from datanexus.errors import InputError, ServiceError
from datanexus.settings import Settings

QUIET = {"OPIK_SENTRY_ENABLE": "false", "OPIK_ANALYTICS_ENABLE": "false", "LITELLM_LOCAL_MODEL_COST_MAP": "True"}
"""Left alone, the SDK reports errors and usage to its makers, and a library of its own downloads a price list."""


class Experiments:
    def __init__(self, settings: Settings) -> None:
        if not settings.tracing or not settings.tracing.opik:
            raise InputError("gates.opik_unset")
        self._settings = given = settings.tracing.opik
        # The SDK would otherwise send this server a key that it finds in the user's home folder.
        os.environ.update(QUIET, OPIK_CONFIG_PATH=os.devnull)
        try:
            from opik import Opik
        except ModuleNotFoundError:
            raise InputError("gates.opik_missing") from None
        key = given.api_key.get_secret_value() if given.api_key else None
        self._client = Opik(given.project, given.workspace, str(given.url), key)

    def log(self, name: str, cases: Sequence[Case], report: Report) -> None:
        from httpx import HTTPError
        from opik.exceptions import OpikException
        from opik.rest_api.core import ApiError

        try:
            dataset = self._client.get_or_create_dataset(name)
            dataset.insert([{"case": _described(case)} for case in cases])
            figures = {each.name: each.value for each in report.figures if each.value is not None}
            experiment = self._client.create_experiment(name, experiment_config={**report.about, **figures})
            experiment.batch_upload_items(list(_records(cases, report, dataset.get_items())))
        except (ApiError, HTTPError, OpikException) as error:
            cause = getattr(error, "status_code", None) or type(error).__name__
            raise ServiceError("gates.opik_failed", url=self._settings.url.host, cause=cause) from error
        finally:
            self._client.end()


def _described(case: Case) -> dict[str, Any]:
    return case.model_dump(mode="json", exclude_defaults=True)


def _records(cases: Sequence[Case], report: Report, items: list[dict[str, Any]]) -> Iterator[Any]:
    from opik.api_objects.experiment.bulk_item import ExperimentItemBulkRecord

    described = {case.id: _described(case) for case in cases}
    # The dataset also keeps earlier versions of a question.
    ids = {case["id"]: item["id"] for item in items if (case := item.get("case")) and described.get(case["id"]) == case}
    for result in report.results:
        scores = [] if result.verdict == "unjudged" else [{"name": "as_wanted", "value": float(not result.failures)}]
        yield ExperimentItemBulkRecord(ids[result.id], asdict(result), feedback_scores=scores)
