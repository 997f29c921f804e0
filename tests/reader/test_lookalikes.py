"""Labels that look like what a word means, and are something else."""

from datetime import date

import pytest

from datanexus import Nexus
from tests.workspaces import write_workspace

_LABELS = {
    "Game": "game",
    "GameName": "game name",
    "MinimumAge": "minimum age",
    "Year": "year",
    "Track": "track",
    "Player": "player",
    "PlayerName": "player name",
    "Joined": "join date",
    "Card": "card",
    "Issued": "issue date",
    "Term": "term",
    "Loan": "loan",
    "Call": "call",
    "LoanNumber": "loan number",
    "Lent": "loan date",
    "Created": "created at",
    "Due": "due date",
    "Fees": "fees collected",
    "Output": "output",
    "Fines": "fines",
    "Box": "box",
    "Sales": "판매액",
    "Wait": "wait time",
}
BINDINGS = """
entities:
  Game:
    table: game
    key: [id]
    name: GameName
    attributes:
      GameName: name
      MinimumAge: {sql: age, type: number}
      Year: {sql: year, type: number}
      Track: {sql: age / 4, type: number, unit: m}
  Player:
    table: player
    key: [id]
    name: PlayerName
    time: Joined
    attributes: {PlayerName: name, Joined: {sql: joined, type: date}}
  Card:
    table: card
    key: [id]
    time: Issued
    attributes: {Issued: {sql: issued, type: date}}
  Loan:
    table: loan
    key: [id]
    time: Lent
    attributes:
      LoanNumber: id
      Lent: {sql: lent, type: date}
      Due: {sql: due, type: date}
      Created: {sql: created, type: number}
      Box: box
      Term: {sql: fee * 3, type: number, unit: 개월}
      Wait: {sql: fee, type: number, aggregate: avg}
  Call: {table: card, key: [id]}
relationships:
  - {from: Call, to: Player, columns: [player]}
  - {from: Card, to: Player, columns: [player]}
  - {from: Loan, to: Card, columns: [card]}
metrics:
  Fees: {entity: Loan, sql: SUM(fee), unit: USD}
  Fines: {entity: Loan, sql: SUM(fee), unit: USD, time: Due}
  Sales: {entity: Loan, sql: SUM(fee), unit: USD}
  Output: {entity: Loan, sql: SUM(fee)}
"""
DATA = """
CREATE TABLE game (id INTEGER PRIMARY KEY, name TEXT, age INT, year INT);
INSERT INTO game VALUES (1, 'Marbles', 4, 1950), (2, 'Orbit', 16, 2020);
CREATE TABLE player (id INTEGER PRIMARY KEY, name TEXT, joined TEXT);
INSERT INTO player VALUES (1, 'Ann', '2026-01-01'), (2, 'Bo', '2026-01-01');
CREATE TABLE card (id INTEGER PRIMARY KEY, player INT, issued TEXT, months INT);
INSERT INTO card VALUES (1, 1, '2026-01-01', 3);
CREATE TABLE loan (id INTEGER PRIMARY KEY, card INT, lent TEXT, due TEXT, created INT, fee INT, box TEXT);
WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 2500)
INSERT INTO loan SELECT i, 1, '2026-03-02', '2026-03-09', 0, 1, 'Tin' FROM n;
"""


@pytest.fixture(scope="module")
def club(tmp_path_factory):
    glossary = "\n".join(f':{term} a skos:Concept ; skos:prefLabel "{label}"@en .' for term, label in _LABELS.items())
    files = {"glossary": glossary, "bindings": BINDINGS, "data": DATA, "settings": "language: en"}
    with Nexus.open(write_workspace(tmp_path_factory.mktemp("club"), **files)) as nexus:
        yield lambda question: nexus.ask(question, date(2026, 6, 15))


@pytest.mark.parametrize(
    ("question", "cell", "twin"),
    [
        ("the oldest game", "Marbles", "games older than 10"),
        ("players with no cards", "Bo", "players who never used a card"),
        ("how many loans in March", 2500, "how many loans were created in March"),
        ("fines in March", 2500, "fines for loans made in March"),
        ("due date of loan number 152", "2026-03-09", "due date of loan number 2020"),
        ("how much fees were collected", 2500, "how much fees were waived"),
        ("output for Tin", 2500, "report for Tin"),
        ("output with a term of 3 months", 2500, "3개월 output"),
        ("output over 2026", 2500, "output beyond budget"),
        ("games with a track over 2m", "Orbit", "games with a minimum age over 2m"),
        ("players with fines over 0.001m", "Ann", "players with fines over 2 mm"),
        ("output over time", 2500, "overtime output"),
        ("join date of the player called Bo", "Bo", "how many players called at least once"),
        ("day with the longest average wait time", "2026-03-02", "wait time 제일 긴 날은"),
        ("Tin 얼마나 팔렸어", 2500, "Tin 몇 장 팔렸어"),
        ("Tin share of output", 1, "Tin share"),
    ],
)
def test_word_is_not_taken_for_its_lookalike(club, question, cell, twin):
    assert cell in club(question).rows[0]
    assert club(twin).status != "answered"
