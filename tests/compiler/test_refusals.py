"""Plans with no meaning, or more than one, are refused with the reason."""

from datetime import date

import pytest

from datanexus.compiler.formulas import dependencies
from datanexus.compiler.plans import compile_plan
from datanexus.errors import InputError, Refusal
from datanexus.ontology.paths import AmbiguousPath
from datanexus.ontology.plan import (
    PERIOD,
    Aggregate,
    Compare,
    Count,
    Field,
    Growth,
    Matches,
    MetricOf,
    OneOf,
    Order,
    Period,
    Plan,
    RunningTotal,
    Share,
    Within,
)
from tests.compiler.shop import shop

GROSS, MONTH = MetricOf("Gross"), Field(PERIOD, grain="month")
MID_MONTH = Within(Period(date(2024, 1, 15), None))
TRANSFERS = """
entities:
  Store: {table: store, key: [id], name: StoreName, attributes: {StoreName: name}}
  Transfer: {table: transfer, key: [id], attributes: {Loop: Transfer.Loop}}
relationships:
  - {from: Transfer, to: Store, columns: [from_id], role: Sender%s}
  - {from: Transfer, to: Store, columns: [to_id], role: Receiver}
metrics:
  Moved: {entity: Transfer, sql: SUM(qty)}
  Bare: {entity: Transfer, sql: qty}
  Broken: {entity: Transfer, sql: "SUM(qty"}
  Scripted: {formula: "SLEEP(1)"}
  Egg: {formula: Hen + 1}
  Hen: {formula: Egg - Moved}
"""


def refusal_of(plan, ontology):
    with pytest.raises(Refusal) as refused:
        compile_plan(plan, ontology)
    return refused.value


@pytest.mark.parametrize(
    ("plan", "code"),
    [
        (Plan(), "empty"),
        (Plan((MetricOf("Weather"),)), "unbound"),
        (Plan((MetricOf("Age"),)), "wrong_kind"),
        (Plan((Aggregate("sum", Field("Postage")),), (Field("Product"),)), "fan_out"),
        (Plan((Aggregate("sum", Field("Postage")),), conditions=(Compare(Field("ProductName"), "=", "x"),)), "fan_out"),
        (Plan((Aggregate("sum", Field("Postage"), entity="Line"),)), "fan_out"),
        (Plan((MetricOf("Net"),), (Field("Product"),)), "no_path"),
        (Plan((MetricOf("Goal"),), (Field("Tag"),)), "no_path"),
        (Plan((GROSS,), (Field("ProductName", ("Referrer",)),)), "no_role"),
        (Plan((Count("Product"),), (MONTH,)), "no_time"),
        (Plan((Aggregate("sum", Field("Status")),)), "not_a_number"),
        (Plan((GROSS,), (Field("Status", grain="month"),)), "not_a_date"),
        (Plan((GROSS,), conditions=(Compare(Field("Age"), ">", "old"),)), "wrong_type"),
        (Plan((GROSS,), conditions=(Compare(Field("Age"), ">", float("nan")),)), "wrong_type"),
        (Plan((GROSS,), conditions=(Compare(Field("Age"), ">", Field("Status")),)), "wrong_type"),
        (Plan((GROSS,), conditions=(Matches(Field("Age"), "4"),)), "wrong_type"),
        (Plan((GROSS,), conditions=(OneOf(Field("Customer"), Plan((GROSS,), (Field("Product"),))),)), "wrong_type"),
        (Plan((GROSS,), conditions=(Compare(Field("Age"), ">", Plan((GROSS,), (MONTH,))),)), "several_values"),
        (Plan((MetricOf("Goal"),), (Field(PERIOD, grain="week"),)), "too_fine"),
        (Plan((MetricOf("Goal"),), conditions=(MID_MONTH,)), "too_fine"),
        (Plan((GROSS,), (Field("Status"),), order=(Order(Field("Age")),)), "not_grouped"),
        (Plan((Share(GROSS, within=(Field("Age"),)),), (Field("Status"),)), "not_grouped"),
        (Plan((RunningTotal(GROSS),)), "running_without_time"),
        (Plan((RunningTotal(MetricOf("Buyers")),), (MONTH,)), "not_cumulative"),
        (Plan((RunningTotal(MetricOf("Closing")),), (MONTH,)), "not_cumulative"),
        (Plan((RunningTotal(MetricOf("MeanStock")),), (MONTH,)), "not_cumulative"),
        (Plan((Growth(GROSS),)), "growth_period"),
        (Plan((Growth(GROSS, "week"),), (MONTH,)), "growth_grain"),
        (Plan((Growth(Growth(GROSS)),), (MONTH,)), "nested"),
    ],
)
def test_refusal(plan, code):
    refusal = refusal_of(plan, shop())
    assert refusal.code == code
    assert refusal.text("en") != refusal.text("ko")


def test_a_tie_between_paths_offers_each_unless_one_is_the_default():
    plan, ontology = Plan((MetricOf("Moved"),), (Field("StoreName"),)), shop(bindings=TRANSFERS % "")
    tie = refusal_of(plan, ontology)
    assert isinstance(tie, AmbiguousPath)
    assert tie.choices == (("Sender",), ("Receiver",))
    assert "to_id" in compile_plan(Plan(plan.measures, (Field("Receiver"),)), ontology).sql
    assert "from_id" in compile_plan(plan, shop(bindings=TRANSFERS % ", default: true")).sql


def test_faults_in_the_bindings_are_named():
    ontology = shop(bindings=TRANSFERS % "")
    assert refusal_of(Plan((MetricOf("Egg"),)), ontology).code == "cycle"
    assert set(dependencies(ontology.bindings, "Egg")) == {"Egg", "Hen", "Moved"}
    assert refusal_of(Plan(groups=(Field("Loop"),)), ontology).code == "cycle"
    assert refusal_of(Plan((MetricOf("Bare"),)), ontology).code == "not_aggregated"
    for metric, code in ("Broken", "bad_sql"), ("Scripted", "bad_formula"):
        with pytest.raises(InputError) as fault:
            compile_plan(Plan((MetricOf(metric),)), ontology)
        assert fault.value.code == code


def test_formulas_that_double_at_each_level_are_refused():
    doubling = "".join(f"  M{n + 1}: {{formula: M{n} + M{n}}}\n" for n in range(40))
    ontology = shop(bindings=TRANSFERS % "" + "  M0: {formula: Moved}\n" + doubling)
    assert compile_plan(Plan((MetricOf("M4"),)), ontology).sql.count("SUM(") == 16
    assert refusal_of(Plan((MetricOf("M40"),)), ontology).code == "too_large"
