"""Wordings that need what the library lacks: a history of changes, a sex, and labels that are also other words."""

import pytest

from datanexus import Nexus
from datanexus.answer.comparison import same_rows
from tests.reader.library import TODAY
from tests.workspaces import write_workspace

LABELS = {
    "Plan": "요금제|plan",
    "PlanName": "요금제명|plan name",
    "PlanChannel": "판매 채널|sales channel|channel",
    "Subscriber": "가입자|subscriber",
    "Sex": "성별|sex",
    "Change": "요금제 변경|plan change",
    "OldPlan": "이전 요금제|old plan",
    "NewPlan": "새 요금제|new plan",
    "Repair": "수리|repair",
    "RepairDate": "수리일|repair date",
    "RepairChannel": "접수 채널|repair channel|channel",
    "Days": "수리 일수|workdays",
    "Output": "처리량|output",
}
GLOSSARY = "\n".join(
    f':{term} a skos:Concept ; skos:prefLabel "{ko}"@ko, "{en}"@en'
    + "".join(f' ; skos:altLabel "{each}"' for each in others)
    + " ."
    for term, (ko, en, *others) in ((term, labels.split("|")) for term, labels in LABELS.items())
)
BINDINGS = """
entities:
  Plan: {table: plans, key: [id], name: PlanName, attributes: {PlanName: name, PlanChannel: channel}}
  Subscriber: {table: subscriber, key: [id], attributes: {Sex: sex}}
  Change: {table: changes, key: [id]}
  Repair:
    table: repair
    key: [id]
    time: RepairDate
    attributes: {RepairDate: {sql: day, type: date}, RepairChannel: channel, Days: {sql: days, type: number}}
relationships:
  - {from: Subscriber, to: Plan, columns: [plan_id]}
  - {from: Repair, to: Subscriber, columns: [subscriber]}
  - {from: Change, to: Subscriber, columns: [subscriber]}
  - {from: Change, to: Plan, columns: [source], role: OldPlan}
  - {from: Change, to: Plan, columns: [target], role: NewPlan}
metrics:
  Output: {entity: Repair, sql: SUM(parts)}
"""
DATA = """
CREATE TABLE plans (id INTEGER PRIMARY KEY, name TEXT, channel TEXT);
INSERT INTO plans VALUES (1, 'Basic', 'Shop'), (2, 'Ultra', 'Web');
CREATE TABLE subscriber (id INTEGER PRIMARY KEY, sex TEXT, plan_id INT);
INSERT INTO subscriber VALUES (1, 'Female', 1), (2, 'Female', 2), (3, 'Male', 2);
CREATE TABLE changes (id INTEGER PRIMARY KEY, subscriber INT, source INT, target INT);
INSERT INTO changes VALUES (1, 2, 1, 2), (2, 3, 1, 2);
CREATE TABLE repair (id INTEGER PRIMARY KEY, subscriber INT, day TEXT, channel TEXT, days INT, parts INT);
INSERT INTO repair VALUES (1, 1, '2026-01-05', 'Post', 2, 4), (2, 2, '2026-02-05', 'Post', 3, 5), (3, 3, '2026-03-05', 'Desk', 1, 1);
"""


@pytest.fixture(scope="module")
def carrier(tmp_path_factory):
    files = {"glossary": GLOSSARY, "bindings": BINDINGS, "data": DATA, "settings": "language: en"}
    with Nexus.open(write_workspace(tmp_path_factory.mktemp("carrier"), **files)) as nexus:
        yield nexus


@pytest.mark.parametrize(
    ("question", "rows", "twin"),
    [
        ("가입자 성별 인원수", [("Female", 2), ("Male", 1)], "판매 채널 인원수"),
        ("how many subscribers are on Basic", [(1,)], "how many subscribers came from Basic"),
        ("output and number of repairs", [(10, 3)], "output and total output"),
        ("repairs by channel for female subscribers", [("Post", 2)], "repairs by channel for student subscribers"),
        ("total workdays this year", [(6,)], "how many workdays did repairs take this year"),
    ],
)
def test_question_is_answered_and_its_twin_is_not(carrier, question, rows, twin):
    answer, declined = (carrier.ask(each, TODAY) for each in (question, twin))
    assert same_rows(answer.rows, rows), (answer.text, answer.reading)
    assert declined.status != "answered", declined.reading
