import pytest

from datanexus import Nexus
from datanexus.cypher import generated
from datanexus.stores.graph import embedded
from tests.cypher import guarded
from tests.cypher.asking import concepts, names
from tests.demo_fixture import TODAY

QUESTION = "How many units does the Support Division have in the hierarchy, at any distance?"
SOUND = "MATCH ({iri: $term1})<-[:PartOf*1..5]-(unit:Term) RETURN count(unit) AS units"


@pytest.fixture
def nexus(demo_root, scripted_model):
    with Nexus.open(demo_root, model=scripted_model.section()) as opened:
        yield opened


def test_a_sound_query_is_run_and_marked_as_a_models(nexus, scripted_model):
    scripted_model.say(f"```cypher\n{SOUND}\n```")
    answer = nexus.ask(QUESTION)
    assert (answer.rows, answer.route, answer.trust, answer.model_calls) == ([[3]], "LLM_FALLBACK", "model", 1)
    assert "`Supplies`" in str(scripted_model.prompts)


@pytest.mark.parametrize(
    ("faulty", "rule"),
    [
        ("MATCH (n) DETACH DELETE n", "not_allowed"),
        (SOUND.replace("1..5", ""), "unbounded"),
        (SOUND.replace("PartOf", "REPORTS_TO"), "unknown_relation"),
        (SOUND.replace(":Term", ":Team"), "unknown_label"),
        (SOUND.replace("$term1", "$unit"), "unknown_parameter"),
        (SOUND.replace("{iri: $term1}", ""), "term_ignored"),
        (SOUND.replace("RETURN", "WHERE unit.name = 'Finance' RETURN"), "invented_text"),
        (SOUND.replace("count(unit)", "count(unit, unit) +"), "query_failed"),
    ],
)
def test_a_faulty_query_goes_back_for_repair(nexus, scripted_model, faulty, rule):
    scripted_model.say(faulty, SOUND)
    answer = nexus.ask(QUESTION)
    assert (answer.rows, answer.findings[0], answer.model_calls) == ([[3]], rule, 2)


def test_repairs_end_and_a_model_may_decline(nexus, scripted_model):
    scripted_model.say(*["CREATE (n)"] * 3, "CANNOT_ANSWER: no such facts")
    first, second = nexus.ask(QUESTION), nexus.ask(QUESTION)
    assert (first.status, first.model_calls, second.reason.code) == ("refused", 3, "cannot_answer")


def test_the_deadline_cancels_it(open_workspace, scripted_model, monkeypatch):
    monkeypatch.setattr(embedded, "DEADLINE_SECONDS", 0.2)
    glossary = concepts("Top", *(f"N{n} Top" for n in range(400)))
    nexus = open_workspace(glossary=glossary, settings="language: en\n" + scripted_model.settings())
    scripted_model.say("MATCH (a), (b), (c), (d) WHERE a.iri + b.iri + c.iri + d.iri = $term1 RETURN a")
    assert nexus.ask("Which concepts spell Top backwards?").reason.code == "timed_out"


def test_it_sees_only_what_the_caller_may(open_workspace, scripted_model):
    root = guarded.add_facts(open_workspace(settings=guarded.SETTINGS, **guarded.FILES)).stores.root
    scripted_model.say("MATCH ({iri: $term1})<-[*1..3]-(n) RETURN n")
    with Nexus.open(root, model=scripted_model.section()) as nexus:
        answer = nexus.acting_as(guarded.GUEST).ask("Which concepts hang off Company somehow?")
    assert names(answer) == ["Bakery", "Gangnam"]


@pytest.mark.parametrize(
    ("question", "graph"),
    [
        (QUESTION, True),
        ("콜드체인과 공급망을 둘 다 맡은 곳이 있나?", True),
        ("순매출과 객단가의 공통 상위 개념은?", True),
        ("경쟁사 대비 강점은?", False),
        ("영업본부 매출의 중앙값은?", False),
        ("매출 상위 10% 고객의 재구매 간격은?", False),
    ],
)
def test_which_questions_are_the_graphs(demo, question, graph):
    assert generated.concerns_graph(demo.question(question), demo.ontology) == graph


@pytest.mark.model
def test_a_real_model_is_answered_or_refused_and_changes_nothing(demo_root, local_model):
    with Nexus.open(demo_root, model=local_model.section(max_tokens=80, timeout=300)) as nexus:
        before = nexus.ask("What is under Daon Retail?").rows
        answer = nexus.ask(QUESTION, TODAY)
        assert answer.model_calls and answer.usage.prompt_tokens
        assert answer.trust == "model" or answer.reason.code in ("unsound", "cannot_answer", "model_cut_off")
        assert nexus.ask("What is under Daon Retail?").rows == before
