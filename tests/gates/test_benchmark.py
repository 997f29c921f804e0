import json
from xml.etree import ElementTree

import pytest

from datanexus import Nexus
from datanexus.answer import Answer, Citation, Column, Reason
from datanexus.benchmark.ablation import RUNS, Run, effects, pareto
from datanexus.benchmark.cases import Case, read_cases
from datanexus.benchmark.misses import kind_of
from datanexus.benchmark.support import unsupported
from datanexus.benchmark.trials import Trial
from datanexus.errors import InputError
from tests.gates.shop import write_cases, write_shop

TOTAL = "SELECT SUM(amount) FROM orders"
CASES = (
    {"id": "right", "question": "total sales", "sql": TOTAL, "group": "g", "route": "GOVERNED_SQL"},
    {"id": "unread", "question": "total zorbs", "sql": TOTAL, "group": "g", "route": "GOVERNED_SQL"},
    {"id": "wrong", "question": "sales", "sql": "SELECT AVG(amount) FROM orders", "hops": 2},
    {"id": "<b>|", "question": "how many stores", "tier": "decline"},
    {"id": "open", "question": "the median gap between orders", "tier": "open", "sql": "SELECT 10"},
)


def values(report, *names):
    return [report["figures"][name]["value"] for name in names]


def test_figures_of_a_mixed_run(shop, gate):
    status, report = gate("benchmark", shop, "run", "--test-set", write_cases(shop, *CASES))
    assert status == 1
    assert values(report, "execution_accuracy", "wrong", "declined") == [1 / 3, 2 / 5, 1 / 3]
    assert values(report, "consistency", "reasoning", "deterministic_rate", "router_accuracy") == [0.5, 0, 3 / 5, 0.5]
    assert values(report, "validation", "guard_activation", "hallucination") == [1, 0, 0]
    assert 0 < report["figures"]["ontology_coverage"]["value"] < 1
    assert [each["kind"] for each in report["results"]] == [None, "unmapped term", "aggregation", "unanswerable", None]


def test_what_was_not_measured_is_no_pass(shop, gate):
    cases = write_cases(shop, CASES[0])
    status, report = gate("benchmark", shop, "run", "--test-set", cases)
    assert (status, report["figures"]["schema_compliance"]["state"]) == (0, "unmeasured")
    assert gate("benchmark", shop, "run", "--test-set", cases, "--gate", "schema_compliance=0.9")[0] == 1
    assert gate("benchmark", shop, "run", "--test-set", cases, "--gate", "wrong=0", "--gate", "cost=off")[0] == 0
    assert gate("benchmark", shop, "run", "--test-set", cases, "--p95-threshold", 0)[0] == 1
    with pytest.raises(InputError, match="The figures are"):
        gate("benchmark", shop, "run", "--test-set", cases, "--gate", "speed=1")


def test_a_broken_binding_fails_validation(shop, gate):
    path = shop / "ontology/bindings.yaml"
    path.write_text(path.read_text().replace("SUM(amount)", "SUM(gone)"))
    status, report = gate("benchmark", shop, "run", "--test-set", write_cases(shop, CASES[0]))
    assert (status, values(report, "validation", "guard_activation")) == (1, [0, 1])


def test_a_fact_that_lost_its_term_lowers_compliance(shop, gate):
    path = shop / "ontology/glossary.ttl"
    kept = path.read_text()
    path.write_text(kept + ':Kiosk a skos:Concept ; skos:prefLabel "kiosk"@en .')
    with Nexus.open(shop) as nexus:
        nexus.triples.submit(
            {"subject": name, "predicate": "RelatedTo", "object": "store"} for name in ("kiosk", "order")
        )
    path.write_text(kept)
    status, report = gate("benchmark", shop, "run", "--test-set", write_cases(shop, CASES[0]))
    assert (status, values(report, "schema_compliance")) == (1, [0.5])


def test_with_a_model_its_route_is_scored_alone_and_a_judge_rates(tmp_path, gate, scripted_model):
    section = json.dumps(scripted_model.section(prices={"prompt": 1_000_000}))
    shop = write_shop(tmp_path, f"model: {section}\njudge: {section}")
    scripted_model.otherwise = lambda request: (
        '{"addresses": "partly"}' if "response_format" in request else "SELECT MAX(amount) FROM orders"
    )
    cases = write_cases(shop, CASES[0], {"question": "the heftiest order", "sql": "SELECT MAX(amount) FROM orders"})
    _, report = gate("benchmark", shop, "run", "--test-set", cases)
    assert values(report, "execution_accuracy", "model_accuracy", "answer_relevance", "exact_match") == [
        1,
        0.5,
        0.5,
        0.5,
    ]
    assert values(report, "prompt_tokens", "cache_hits", "cost") == [100, 0.4, 100]
    assert 0 < report["figures"]["context_precision"]["value"] <= 1
    assert report["figures"]["model_accuracy"]["state"] == "fail"


def test_outputs_keep_text_as_text(shop, gate):
    files = [shop / f"out/report.{ending}" for ending in ("xml", "md", "html")]
    gate("benchmark", shop, "run", "--test-set", write_cases(shop, *CASES), *(f"-o{path}" for path in files))
    junit = ElementTree.parse(files[0]).getroot()
    assert [case.get("name") for case in junit if case.get("classname") == "questions" and len(case)][
        -1
    ] == "<b>|: how many stores"
    assert int(junit.get("skipped")) == len(junit.findall(".//skipped")) > 0
    assert r"| \<b\>\| | how many stores |" in files[1].read_text()
    assert "&lt;b&gt;|" in files[2].read_text()
    assert "<svg" in files[2].read_text()


def test_comparison_fails_on_a_question_that_got_worse(shop, gate):
    cases, path = write_cases(shop, *CASES), shop / "ontology/bindings.yaml"
    gate("benchmark", shop, "run", "--test-set", cases, "-o", shop / "before.json")
    path.write_text(path.read_text().replace("SUM(amount)", "AVG(amount)"))
    gate("benchmark", shop, "run", "--test-set", cases, "-o", shop / "after.json")
    assert gate("benchmark", shop, "compare", shop / "before.json", shop / "before.json")[0] == 0
    status, report = gate("benchmark", shop, "compare", shop / "before.json", shop / "after.json")
    assert (status, [row[2:] for row in report["tables"][0]["rows"]]) == (1, [["right", "wrong"], ["wrong", "right"]])
    with pytest.raises(InputError, match="not a report"):
        gate("benchmark", shop, "compare", cases, cases)


def test_router_gate(shop, gate):
    cases = write_cases(shop, *CASES)
    assert gate("router", shop, "benchmark", "--test-set", cases, "--threshold", 0.5)[0] == 0
    status, report = gate("router", shop, "benchmark", "--test-set", cases)
    assert (status, report["tables"][0]["rows"][1]) == (1, ["GOVERNED_SQL", 0, 1, 0, 1])


def test_ablation_switches_sources_off(shop, gate):
    cases = write_cases(shop, CASES[0], {"question": "broader terms of big order", "mentions": ["order"]})
    _, report = gate("benchmark", shop, "ablate", "--test-set", cases, "-o", shop / "ablation.html")
    accuracy = {row[0]: row[2] for row in report["tables"][2]["rows"]}
    assert accuracy == dict.fromkeys(RUNS, 0.5) | {"none": 0, "A3": 0, "A4": 1, "M1": 1, "M2": 1}
    assert (shop / "ablation.html").read_text().count("<svg") == 2


def test_effects_and_front():
    def run(right, cost=0):
        return Run([True] * right + [False] * (100 - right), 0, 0, cost)

    found = {name: rest for name, *rest in effects(dict.fromkeys(RUNS, run(10)) | {"A1": run(40), "A4": run(90)})}
    assert found["LPG"] == pytest.approx([0.3, 0.21, 0.39], abs=0.015)
    assert (found["RDF"], found["LPG × RDF"][0]) == ([0, 0, 0], pytest.approx(0.5))
    front = pareto({"cheap": run(50, 1), "good": run(90, 5), "neither": run(50, 5)})
    assert [name for name, *_, leads in front if leads] == ["cheap", "good"]


@pytest.mark.parametrize(
    ("ours", "gold", "kind"),
    [
        ("SELECT a FROM t", "SELECT a FROM u", "schema linking"),
        ("SELECT a FROM t", "SELECT b FROM t", "schema linking"),
        ("SELECT a FROM t JOIN u ON t.x = u.x", "SELECT a FROM t JOIN u ON t.y = u.x", "join"),
        ("SELECT a FROM t WHERE a > 1", "SELECT a FROM t WHERE a > (SELECT AVG(a) FROM t)", "nesting"),
        ("SELECT a FROM t WHERE b = 'x'", "SELECT a FROM t WHERE b = 'y'", "entity resolution"),
        ("SELECT a FROM t WHERE a > 1", "SELECT a FROM t WHERE a >= 1", "filter"),
        ("MATCH (n) RETURN n", "SELECT a FROM t", "routing"),
    ],
)
def test_a_wrong_query_is_sorted_by_what_it_lacks(ours, gold, kind):
    answer = Answer("answered", "GOVERNED_SQL", "", query=ours)
    assert kind_of(Trial(Case(id="", question="", sql=gold), answer, "wrong", ()), "sqlite") == kind


def test_asking_back_is_an_ambiguous_relationship():
    answer = Answer("clarify", "GOVERNED_SQL", "", reason=Reason("ambiguous", ""))
    assert kind_of(Trial(Case(id="", question="", sql=TOTAL), answer, "declined", ()), "") == "ambiguous relationship"


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("순매출은 1억 2,346만 원이고 비중은 12.3%입니다.", []),
        ("순매출은 1억 2,446만 원입니다.", ["1억 2,446만 원"]),
        ('Returns take "within 14 days" [1].', []),
        ('Returns take "within a month", or 30 days.', ["30 days", "within a month"]),
    ],
)
def test_unsupported_statements(text, found):
    cited = (Citation("policy", "3", "Goods go back within 14 days."),)
    columns = (Column("net"), Column("share", "%"))
    answer = Answer("answered", "GOVERNED_SQL", text, columns=columns, rows=[(123456789, 0.1234)], citations=cited)
    assert unsupported("", answer) == found


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp949"])
@pytest.mark.parametrize("layout", ["[{0},\r\n{0}]", '{{"questions": [{0}, {0}]}}', "{0}\r\n\r\n{0}\r\n"])
def test_a_test_set_however_it_was_saved(tmp_path, encoding, layout):
    (tmp_path / "set").write_bytes(
        layout.format('{"question": "지난달 매장별 순매출은 얼마인가요", "gold_sql": "x"}').encode(encoding)
    )
    assert [(c.id, c.question[:3], c.sql) for c in read_cases(tmp_path / "set")] == [
        ("1", "지난달", "x"),
        ("2", "지난달", "x"),
    ]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("", "no questions"),
        ("{}\n{", "line 2"),
        ('[{"sql": 1}]', "Question 1: question"),
        ("[" * 100_000, "neither JSON"),
    ],
    ids=range(4),
)
@pytest.mark.usefixtures("collector_off")
def test_a_bad_test_set_is_named(tmp_path, text, said):
    (tmp_path / "set").write_text(text)
    with pytest.raises(InputError, match=said):
        read_cases(tmp_path / "set")


def test_gold_that_fails_is_the_test_sets_fault(shop, gate):
    cases = write_cases(shop, {"id": "typo", "question": "sales", "sql": "SELECT nothing FROM nowhere"})
    with pytest.raises(InputError, match="gold SQL of question typo"):
        gate("benchmark", shop, "run", "--test-set", cases)


@pytest.mark.parametrize("key", ["SQL", "query", "Gold_SQL"])
def test_gold_is_found_under_the_keys_that_people_use(tmp_path, key):
    (tmp_path / "set.json").write_text(json.dumps({"Question": "orders", key: "SELECT 1"}))
    assert read_cases(tmp_path / "set.json")[0].golds == ("SELECT 1",)
