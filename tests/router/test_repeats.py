"""What is kept from one question for the next never changes an answer."""

from concurrent.futures import ThreadPoolExecutor
from threading import Event

from datanexus import Nexus
from datanexus.answer.caller import Caller
from datanexus.catalog.editing import BindingDraft
from datanexus.compiler.plans import compile_once
from datanexus.ontology.plan import Compare, Count, Field, Plan
from datanexus.reader.reading import read
from datanexus.router import readings
from tests.engines import execute
from tests.serving import PATIENCE


def test_a_plan_is_compiled_once_and_an_equal_one_that_is_spelt_otherwise_apart(demo):
    def older_than(age):
        return compile_once(Plan((Count("Customer"),), conditions=(Compare(Field("Age"), ">", age),)), demo.ontology)

    assert older_than(30) is older_than(30)
    assert older_than(30) is not older_than(30.0)


def test_callers_who_ask_the_same_each_get_their_own_rows(demo_root):
    own_region = {"attribute": "RegionName", "user_attribute": "region", "stops_at": ["Customer"]}
    with Nexus.open(demo_root, policies=[{"groups": ["field"], "rows": [own_region]}]) as nexus:
        callers = [Caller(each, groups=("field",), attributes={"region": (each,)}) for each in ("서울", "부산")]
        everything = nexus.ask("지역별 총매출").rows
        for caller in callers * 2:
            own = [row for row in everything if row[0] == caller.name]
            assert nexus.acting_as(caller).ask("지역별 총매출").rows == own != []
        assert nexus.ask("지역별 총매출").rows == everything


def test_a_changed_binding_shows_in_a_repeated_question(fresh_demo):
    ((before,),) = fresh_demo.ask("반품 건수").rows
    fresh_demo.glossary.edit([BindingDraft("metrics", "ReturnCount", {"entity": "Return", "sql": "COUNT(*) * 2"})])
    assert fresh_demo.ask("반품 건수").rows == [[before * 2]]


def test_a_slow_reading_holds_up_no_other_question(fresh_demo, monkeypatch):
    begun, overtaken = Event(), Event()

    def slowly(question, *given):
        if question.text == "총매출":
            begun.set()
            assert overtaken.wait(PATIENCE)
        return read(question, *given)

    monkeypatch.setattr(readings, "read", slowly)
    with ThreadPoolExecutor() as threads:
        slow = threads.submit(fresh_demo.ask, "총매출")
        assert begun.wait(PATIENCE)
        assert fresh_demo.ask("순매출").status == "answered"
        overtaken.set()
        assert slow.result().status == "answered"


def test_a_plan_is_read_once_until_the_day_or_the_data_changes(company, monkeypatch):
    monkeypatch.setattr(readings, "monotonic", lambda: 0)
    nexus = company()

    def plan(today):
        return readings.read_once(nexus.question("지난달 순매출", today), nexus.ontology, nexus.stores)

    first = plan("2026-03-05")
    assert plan("2026-03-05") is first
    assert plan("2026-04-05") != first
    execute(f"sqlite:///{nexus.stores.root}/data.sqlite", "DELETE FROM orders WHERE id = 1")
    assert plan("2026-03-05") is not first


def test_callers_who_ask_the_same_each_get_the_meaning_of_their_own_area(open_workspace):
    nexus = open_workspace(
        glossary="""
        :Face a skos:Concept ; skos:prefLabel "face value"@en ; skos:altLabel "volume"@en .
        :Market a skos:Concept ; skos:prefLabel "market value"@en ; skos:altLabel "volume"@en .
        """,
        bindings="""
        entities: {Bond: {table: bonds, key: [id]}}
        metrics: {Face: {entity: Bond, sql: SUM(face)}, Market: {entity: Bond, sql: SUM(market)}}
        areas:
          Issuing: {entities: [Bond], defaults: {volume: Face}, groups: [issuing]}
          Trading: {entities: [Bond], defaults: {volume: Market}, groups: [trading]}
        """,
        data="CREATE TABLE bonds (id INT, face INT, market INT); INSERT INTO bonds VALUES (1, 100, 97);",
    )
    answers = [nexus.acting_as(Caller(each, groups=(each,))).ask("volume") for each in ("issuing", "trading", "other")]
    assert [each.rows for each in answers] == [[[100]], [[97]], []]
