import pytest

from tests.onboarding.club import called

HARBOUR = """
CREATE TABLE pier (PNO INTEGER PRIMARY KEY, PName TEXT);
INSERT INTO pier VALUES (1, 'East'), (2, 'West');
CREATE TABLE ferry (fid INTEGER PRIMARY KEY, frname TEXT, Length_m REAL, has_cabin TEXT, PNO INTEGER REFERENCES pier);
INSERT INTO ferry VALUES (1, 'Gull', 30, 'T', 1), (2, 'Tern', 40, 'F', 1), (3, 'Skua', 50, 'F', 2);
CREATE TABLE mate (id INTEGER PRIMARY KEY, FName TEXT, MName TEXT, LName TEXT, Sex TEXT, Is_Pilot TEXT, size TEXT);
INSERT INTO mate VALUES (1, 'Ada', 'Jo', 'Kim', 'F', 'T', 'M'), (2, 'Bo', 'Li', 'Lee', 'M', 'F', 'M'),
  (3, 'Cy', 'Al', 'Oh', 'F', 'F', 'M');
CREATE TABLE guest (id INTEGER PRIMARY KEY, gender TEXT);
INSERT INTO guest VALUES (1, 'M'), (2, 'M'), (3, 'M'), (4, 'F');
"""


def test_initials_before_name_make_the_name_of_a_row(drafted):
    entities = drafted(HARBOUR).ontology.bindings.entities
    names = {name: each.attributes[each.name].sql for name, each in entities.items() if each.name}
    assert names == {"Pier": "PName", "Ferry": "frname", "Mate": "FName || ' ' || LName"}


@pytest.mark.parametrize(
    ("label", "column"), [("last name", "LName"), ("length", "Length_m"), ("ferry pier number", "PNO")]
)
def test_a_terse_column_is_called_what_people_say(drafted, label, column):
    nexus = drafted(HARBOUR)
    assert nexus.ontology.bindings.attributes[called(nexus, label)].sql == column


@pytest.mark.parametrize(
    ("question", "count"),
    [
        ("How many mates are pilots?", 1),
        ("How many mates are not pilots?", 2),
        ("How many ferries have a cabin?", 1),
        ("How many female mates are there?", 2),
        ("How many male mates are there?", 1),
        ("How many male guests are there?", 3),
    ],
)
def test_flags_and_sexes_are_asked_about_in_words(drafted, question, count):
    assert drafted(HARBOUR).ask(question).rows == [[count]]
