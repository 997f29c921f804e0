import json
from pathlib import Path

import pytest

from datanexus import cypher
from datanexus.answer import Edge
from datanexus.cypher import running
from datanexus.errors import InputError
from tests.cypher.asking import BATCHES, concepts, counts_seen_while_writing, names, rewrite_glossary

BUILT_IN = sorted(path.stem.upper() for path in Path(cypher.__file__).with_name("templates").iterdir())


@pytest.mark.parametrize("template", [*BUILT_IN, "PEER_UNITS"])
def test_example(filled_demo, template):
    assert [message.text() for message in filled_demo.templates.failures(template)] == []


def test_cycles_and_several_parents_give_each_term_once_with_every_edge(open_workspace):
    nexus = open_workspace(
        glossary=concepts("Top Low", "Left Top", "Right Top", "Low Left Right Top"), settings="language: en"
    )
    answer = nexus.ask("What is under Top?")
    assert answer.rows == [["Left", 1], ["Low", 1], ["Right", 1]]
    assert {each.target for each in answer.edges if each.source == "Low"} == {"Left", "Right", "Top"}
    assert not answer.truncated


def test_a_traversal_cut_short_says_so(open_workspace, monkeypatch):
    nexus = open_workspace(glossary=concepts("N0", *(f"N{n + 1} N{n}" for n in range(running.MAX_DEPTH + 1))))
    whole, cut = nexus.ask("What is under N1?"), nexus.ask("What is under N0?")
    assert (len(whole.rows), whole.truncated, whole.notes) == (running.MAX_DEPTH, False, ())
    assert (len(cut.rows), cut.truncated, len(cut.notes)) == (running.MAX_DEPTH, True, 1)
    assert not nexus.ask("What is directly under N0?").truncated
    monkeypatch.setattr(running, "MAX_ROWS", 5)
    assert nexus.ask("What is under N1?").truncated


def test_a_route_too_long_to_find_is_not_called_absent(open_workspace):
    nexus = open_workspace(glossary=concepts("N0", *(f"N{n + 1} N{n}" for n in range(running.MAX_DEPTH + 5))))
    answer = nexus.ask(f"Show the path from N0 to N{running.MAX_DEPTH + 5}")
    assert str(running.MAX_DEPTH) in answer.reading


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("영업본부 직속 하위 조직", ["수도권영업부", "지방영업부"]),
        ("수도권영업부 산하 팀", ["경인영업팀", "서울영업팀"]),
        ("서울영업팀의 상위 조직은?", ["수도권영업부", "영업본부", "다온리테일"]),
        ("재무팀의 소속 본부는?", ["경영지원본부"]),
        ("상품본부의 소속 팀은?", ["구매팀", "물류팀"]),
        ("서울영업팀의 상위 부서", ["수도권영업부", "영업본부", "다온리테일"]),
        ("Which division does the Seoul Sales Team belong to?", ["Sales Division"]),
        ("What affects Product B?", ["Factory A", "supply chain"]),
        ("Which products are impacted by Factory C?", ["Product E"]),
        ("Who manages the supply chain?", ["Buying Team"]),
        ("What is Product E supplied by?", ["Factory C"]),
        ("강남점을 담당하는 조직은?", ["서울영업팀"]),
    ],
)
def test_rows(filled_demo, question, expected):
    asked, given = filled_demo.question(question), (filled_demo.ontology, filled_demo.stores)
    assert names(cypher.answer_match(cypher.match(asked, *given), asked, *given)) == expected


def test_an_impact_is_never_traced_through_the_hierarchy(filled_demo):
    assert names(filled_demo.ask("How does Factory A affect Product E?")) == []
    assert filled_demo.ask("How is Factory A connected to Product E?").rows


def test_trouble_spreads_whichever_way_a_relation_is_worded(open_workspace):
    relations = """
        :Feeds a owl:ObjectProperty ; skos:prefLabel "feeds"@en .
        :DependsOn a owl:ObjectProperty ; skos:prefLabel "depends on"@en .
        :Near a owl:ObjectProperty ; skos:prefLabel "near"@en .
        :Mine :Feeds :Mill ; :Near :Lake . :Shop :DependsOn :Mill .
    """
    nexus = open_workspace(glossary=concepts("Mine", "Mill", "Shop", "Lake", "Cafe") + relations)
    nexus.triples.submit([{"subject": "Cafe", "predicate": "DependsOn", "object": "Shop"}])
    answer = nexus.ask("What does Mine affect?")
    assert names(answer) == ["Mill", "Shop", "Cafe"]
    assert Edge("Cafe", "depends on", "Shop") in answer.edges
    assert names(nexus.ask("What does Shop depend on?")) == ["Mill"]


def test_a_ladder_of_diamonds_is_walked_once(open_workspace):
    rungs = (f"{side}{n + 1} L{n} R{n}" for n in range(40) for side in "LR")
    answer = open_workspace(glossary=concepts("L0", "R0", *rungs)).ask("What is under L0?")
    assert (len(answer.rows), len(answer.edges)) == (80, 158)


def test_a_direct_link_does_not_hide_the_route_beside_it(filled_demo):
    answer = filled_demo.ask("How does Factory A affect Product B?")
    assert {Edge("Factory A", "supplies", "Product B"), Edge("supply chain", "affects", "Product B")} < set(
        answer.edges
    )


@pytest.mark.parametrize(
    ("day", "inside"),
    [("2024년 8월", False), ("2024년 9월 1일", True), ("2025년 6월 30일", True), ("2025년 7월 1일", False)],
)
def test_as_of_cites_the_facts_that_held(filled_demo, day, inside):
    answer = filled_demo.ask(f"{day} 기준 영업본부의 하위 조직은?")
    assert ("신규출점TF" in names(answer)) == inside
    assert [each.text for each in answer.citations] == ["신규출점TF —소속→ 영업본부 (2024-09-01 ~ 2025-06-30)"] * inside


def test_the_graph_follows_new_and_retracted_facts(open_workspace):
    nexus = open_workspace(glossary=concepts("Top", "Low"))
    assert names(nexus.ask("What is under Top?")) == []
    nexus.triples.submit([{"subject": "Low", "predicate": "PartOf", "object": "Top"}])
    assert names(nexus.ask("What is under Top?")) == ["Low"]
    nexus.triples.retract(nexus.triples.facts("Low")[0].id)
    assert names(nexus.ask("What is under Top?")) == []


def test_readers_never_see_half_an_update(open_workspace):
    nexus = open_workspace(glossary=concepts("Top", *(name for batch in BATCHES for name in batch)))
    assert {count % len(BATCHES[0]) for count in counts_seen_while_writing(nexus, nexus)} == {0}


def test_the_graph_follows_the_glossary(open_workspace):
    nexus = open_workspace(glossary=concepts("Top", "Low Top"))
    assert names(nexus.ask("What is under Top?")) == ["Low"]
    rewrite_glossary(nexus, concepts("Top", "New Top"))
    assert names(nexus.ask("What is under Top?")) == ["New"]


def test_stored_text_stays_text(open_workspace):
    label = "a\"b', \\ }) DETACH\nx"
    nexus = open_workspace(
        glossary=concepts("Top") + f":Odd skos:prefLabel {json.dumps(label)}@en ; skos:broader :Top ."
    )
    assert names(nexus.execute_template("HIERARCHY_DESCENDANTS", {"term": "Top"})) == [label]
    assert names(nexus.execute_template("HIERARCHY_ANCESTORS", {"term": label})) == ["Top"]


def test_an_outdated_document_loses_to_the_formula(filled_demo):
    answer = filled_demo.ask("순매출은 어떻게 계산하나요?")
    assert answer.text.startswith("순매출 = 총매출 − 반품 − 할인 − 에누리")
    assert [(each.winner.authority, each.loser.document) for each in answer.conflicts] == [("glossary", "실적집계지침")]


def test_suggestions_are_answered(filled_demo):
    for each in filled_demo.templates.list():
        for suggestion in filled_demo.ask(each.example).suggestions:
            assert filled_demo.ask(suggestion).status == "answered", suggestion


@pytest.mark.parametrize(
    ("template", "params", "code"),
    [
        ("NOPE", {}, "unknown_template"),
        ("DEFINITION", {}, "parameter_missing"),
        ("DEFINITION", {"term": "없는 말"}, "unknown_term"),
        ("DEFINITION", {"term": 3}, "bad_argument"),
        ("DEFINITION", {"term": "매출", "colour": "red"}, "unknown_parameter"),
        ("DEFINITION", {"term": "매출", "as_of": "soon"}, "bad_argument"),
        ("DEFINITION", {"term": "매출", "depth": 0}, "bad_argument"),
        ("WITH_RELATION", {"term": "매출", "relation": "Eats"}, "unknown_relation"),
        ("WITH_RELATION", {"term": "매출", "relation": ["Supplies", "SuppliedBy"]}, "opposed_relations"),
    ],
)
def test_bad_parameters_are_named(demo, template, params, code):
    with pytest.raises(InputError) as raised:
        demo.execute_template(template, params)
    assert raised.value.code == code
    assert raised.value.text("ko")


def test_a_fact_that_repeats_the_glossary_is_cited_and_adds_no_row(open_workspace):
    nexus = open_workspace(glossary=concepts("Top", "Low Top"))
    nexus.triples.submit([{"subject": "Low", "predicate": "IsA", "object": "Top"}])
    answer = nexus.ask("What is related to Top?")
    assert (names(answer), len(answer.citations)) == (["Low"], 1)
