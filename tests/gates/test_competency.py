import pytest
import yaml

from datanexus import Nexus
from datanexus.catalog.competency.questions import read_suite
from datanexus.cq.drafting import draft
from datanexus.errors import ProblemsError

SUITE = """\
questions:
  # Kept by hand.
  - {id: F, type: foundational, priority: Critical, question: how many stores, concepts: [store, big order], rows: [[2]]}
  - {id: R, type: relationship, priority: Critical, question: what is a big order, relationships: [[Order, Store], [big order, IsA, order]], path: [Order, Store]}
  - {id: V, type: validating, priority: Critical, question: sales last month, today: 2026-03-05, term: sales, formula: sum(AMOUNT), definition: all orders,
     sql: "SELECT SUM(amount) FROM orders WHERE day >= date('{today}', 'start of month', '-1 month')"}
  - {id: M, type: metaproperty, priority: Critical, question: what is a big order, term: big order, condition: amount>=20, properties: [definition, order date]}
  - {id: D, type: validating, question: profit last month, today: 2026-03-05, refused: true}
"""


@pytest.fixture
def suite(shop):
    (shop / "competency_questions.yaml").write_text(SUITE)
    return shop


def test_a_sound_workspace_passes(suite, gate):
    status, report = gate("cq", suite, "validate")
    assert (status, [each["failures"] for each in report["results"]]) == (0, [[]] * 5)


@pytest.mark.parametrize(
    ("file", "old", "new", "broken", "said"),
    [
        ("glossary.ttl", '"store"@en', '"outlet"@en', "F", "yaml:3: The glossary has no term 'store'"),
        (
            "bindings.yaml",
            "relationships:\n  - {from: Order, to: Store, columns: [store]}\n",
            "",
            "R",
            "lacks the relationship Order → Store",
        ),
        ("glossary.ttl", "skos:broader :Order ;", "", "R", "lacks the relationship big order → IsA → order"),
        ("bindings.yaml", "SUM(amount)", "MAX(amount)", "V", "should be sum(AMOUNT), but is MAX(amount)"),
        (
            "bindings.yaml",
            "table: orders,",
            "table: orders, where: id > 2,",
            "V",
            "The rows should be [[50]], but are [[30]]",
        ),
        ("glossary.ttl", "all orders", "some orders", "V", "should say 'all orders'"),
        ("bindings.yaml", "amount >= 20", "amount > 20", "M", "should be amount>=20, but is amount > 20"),
        ("glossary.ttl", '; skos:definition "An order of 20 or more"@en', "", "M", "has no definition"),
    ],
)
def test_each_type_fails_on_a_broken_ontology(suite, gate, file, old, new, broken, said):
    path = suite / "ontology" / file
    path.write_text(path.read_text().replace(old, new))
    status, report = gate("cq", suite, "validate")
    assert (status, report["figures"]["critical"]["state"]) == (1, "fail")
    assert said in " ".join(next(each for each in report["results"] if each["id"] == broken)["failures"])


def test_a_lost_term_that_a_server_holds_still_fails(suite, gate):
    with Nexus.open(suite) as served:
        served.operations.warm_up()
    path = suite / "ontology/glossary.ttl"
    path.write_text(path.read_text().replace(':Store a skos:Concept ; skos:prefLabel "store"@en .', ""))
    assert gate("cq", suite, "validate")[0] == 1


def test_a_question_that_is_not_critical_counts_only_overall(suite, gate):
    path = suite / "ontology/glossary.ttl"
    path.write_text(path.read_text().replace('"sales"@en', '"sales"@en ; skos:altLabel "profit"@en'))
    assert gate("cq", suite, "validate", "--overall-threshold", 0.8)[0] == 0
    assert gate("cq", suite, "validate", "--overall-threshold", 0.81)[0] == 1


def test_no_questions_is_no_pass(shop, gate):
    (shop / "competency_questions.yaml").write_text("questions: []")
    assert gate("cq", shop, "validate")[0] == 1


@pytest.mark.parametrize(
    ("lines", "said"),
    [
        ("- {id: A, type: foundational, question: q}", "needs one of: concepts"),
        ("- {id: A, type: validating, question: q, formula: x}", "need a term"),
        ("- {id: A, type: validating, question: q, refused: true}\n" * 2, "stands twice"),
    ],
)
def test_a_question_that_could_not_fail_is_refused(tmp_path, lines, said):
    (tmp_path / "cq.yaml").write_text(f"questions:\n{lines}")
    with pytest.raises(ProblemsError, match=said):
        read_suite(tmp_path / "cq.yaml")


def test_drafts_are_added_once_and_pass(suite, gate):
    path = suite / "competency_questions.yaml"
    with Nexus.open(suite) as nexus:
        nexus.queries.verify("the largest single amount", "SELECT MAX(amount) FROM orders")
        assert (draft(path, nexus, 10), draft(path, nexus, 10)) == (6, 0)
    drafted = yaml.safe_load(path.read_text())["questions"][5:]
    assert {each["type"] for each in drafted} == {"foundational", "relationship", "validating", "metaproperty"}
    assert drafted[-1]["sql"] == "SELECT MAX(amount) FROM orders"
    assert "# Kept by hand." in path.read_text()
    assert gate("cq", suite, "validate", "--overall-threshold", 1)[0] == 0


def test_drafting_leaves_the_file_as_it_was_typed_and_quotes_what_yaml_would_misread(open_workspace):
    nexus = open_workspace(
        glossary=':No a skos:Concept ; skos:prefLabel "refusal"@en .',
        bindings="entities: {'No': {table: refusals, key: [id]}}",
        data="CREATE TABLE refusals (id INTEGER PRIMARY KEY); INSERT INTO refusals VALUES (1);",
        settings="language: en",
    )
    typed = b"questions:\r\n- id:   A\r\n  type: validating\r\n  question: why\r\n  refused: yes\r\n"
    (path := nexus.stores.root / "competency_questions.yaml").write_bytes(typed)
    assert draft(path, nexus, 1) == 1
    assert (path.read_bytes().startswith(typed), read_suite(path).questions[1].concepts) == (True, ("No",))
