"""The examples in the pages on modelling and semantic SQL work."""

import re
from pathlib import Path

import pytest

from datanexus.compiler.plans import compile_plan
from datanexus.ontology import bindings
from datanexus.ontology.plan import Field, MetricOf, Plan
from tests.compiler.shop import shop

DOCS = Path(__file__).parents[2] / "docs"
MODELLING, SEMANTIC = ((DOCS / f"{name}.md").read_text("utf-8") for name in ("modelling", "semantic-sql"))


@pytest.mark.parametrize("example", re.findall(r"```yaml\n(.*?)```", MODELLING, re.DOTALL), ids=lambda text: text[:24])
def test_each_metric_compiles_by_each_attribute(example):
    ontology = shop(bindings=example)
    for metric in ontology.bindings.metrics:
        for attribute in ontology.bindings.attributes:
            assert {metric, attribute} <= set(
                compile_plan(Plan((MetricOf(metric),), (Field(attribute),)), ontology).terms
            )


def test_every_key_of_the_bindings_is_described():
    kinds = [kind for kind in bindings.Binding.__subclasses__() if kind.__module__ == bindings.__name__]
    keys = {field.alias or name for kind in kinds for name, field in kind.model_fields.items()}
    assert [key for key in keys if f"`{key}`" not in MODELLING and f"\n{key}:" not in MODELLING] == []


@pytest.mark.parametrize("query", re.findall(r"```sql\n(.*?)```", SEMANTIC, re.DOTALL))
def test_each_query_runs_on_the_demo(demo, query):
    answer = demo.queries.sql(query)
    assert answer.rows, answer.text
