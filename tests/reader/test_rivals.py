"""A second reading stops an answer only where the data makes it differ."""

import pytest

from datanexus import Nexus
from tests.reader.library import TODAY
from tests.workspaces import write_workspace

LABELS = {
    "Pupil": "pupil",
    "Course": "course",
    "CourseName": "course name",
    "Seat": "seat",
    "Ends": "expiry date",
    "Fee": "수업료",
    "Tutor": "tutor",
    "TutorName": "tutor name",
    "Adviser": "adviser",
}
GLOSSARY = "\n".join(f':{term} a skos:Concept ; skos:prefLabel "{label}"@en .' for term, label in LABELS.items())
BINDINGS = """
entities:
  Tutor: {table: tutor, key: [id], name: TutorName, attributes: {TutorName: name}}
  Pupil: {table: pupil, key: [id]}
  Course:
    table: course
    key: [id]
    name: CourseName
    attributes: {CourseName: name, Ends: {sql: ends, type: date}, Fee: {sql: fee, type: number, unit: KRW}}
  Seat: {table: seat, key: [id]}
relationships:
  - {from: Pupil, to: Tutor, columns: [adviser], role: Adviser}
  - {from: Course, to: Tutor, columns: [tutor]}
  - {from: Seat, to: Pupil, columns: [pupil]}
  - {from: Seat, to: Course, columns: [course]}
"""
DATA = """
CREATE TABLE tutor (id INTEGER PRIMARY KEY, name TEXT);
INSERT INTO tutor VALUES (1, 'Una Grey');
CREATE TABLE pupil (id INTEGER PRIMARY KEY, adviser INT);
INSERT INTO pupil VALUES (1, 1), (2, 1);
CREATE TABLE course (id INTEGER PRIMARY KEY, name TEXT, ends TEXT, fee INT, tutor INT);
INSERT INTO course VALUES (1, 'Latin', '2026-01-31', 9000000, 1), (2, 'Greek', NULL, 8000000, 1);
CREATE TABLE seat (id INTEGER PRIMARY KEY, pupil INT, course INT);
INSERT INTO seat VALUES (1, 1, 1), (2, 2, 1), (3, 1, 2);
"""


def ask(folder, question, change=""):
    root = write_workspace(folder, glossary=GLOSSARY, bindings=BINDINGS, data=DATA + change, settings="language: en")
    with Nexus.open(root) as nexus:
        return nexus.ask(question, TODAY)


@pytest.mark.parametrize(
    ("question", "change"),
    [
        ("which course has the most pupils", "INSERT INTO seat VALUES (4, 1, 2), (5, 1, 2);"),
        ("which courses have expired", "UPDATE course SET ends = '2027-01-31' WHERE id = 2;"),
    ],
)
def test_data_on_which_two_readings_differ_stops_the_answer(tmp_path_factory, question, change):
    assert [row[0] for row in ask(tmp_path_factory.mktemp("alike"), question).rows] == ["Latin"]
    assert ask(tmp_path_factory.mktemp("unlike"), question, change).status != "answered"


@pytest.mark.parametrize(
    ("question", "answered"),
    [
        ("수업료 850만 넘는 course", True),
        ("수업료 850 넘는 course", False),
        ("how many pupils does each tutor have", True),
        ("how many pupils does each tutor teach", False),
    ],
)
def test_what_is_left_unsaid_is_not_guessed(tmp_path, question, answered):
    assert (ask(tmp_path, question).status == "answered") == answered
