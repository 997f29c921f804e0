import json
import re
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from datanexus.cypher import library, template_problems
from datanexus.cypher.expansion import Expansion
from datanexus.cypher.phrasing import Grammar, required
from datanexus.cypher.relations import Relation
from datanexus.cypher.statement import MAX_CYPHER_CHARACTERS, MAX_NESTING, MAX_TOKENS, parse
from datanexus.errors import InputError
from tests.cypher.asking import add_template, concepts, matched, names

LEAVES = "MATCH ({iri: $top})<-[:IsA*1..5]-(leaf) WHERE NOT EXISTS { MATCH (leaf)<-[:IsA]-() } RETURN leaf"


def template(cypher=LEAVES, **changes):
    written = {
        "id": "LEAVES",
        "parameters": {"top": "term"},
        "phrasings": {"ko": ["<top>의 말단 항목은 무엇인가?"], "en": ["What are the leaves of <top>?"]},
        "cypher": cypher,
        "example": {"question": "leaves of Top", "expect": ["Low"]},
    }
    return json.dumps(written | changes, ensure_ascii=False, indent=1)


@pytest.fixture
def nexus(open_workspace):
    return open_workspace(glossary=concepts("Top", "Middle Top", "Low Middle", "Lone Top"))


def test_a_file_is_all_that_it_takes(nexus):
    assert add_template(nexus, template()) == []
    for question in ("Top의 말단 항목은 무엇인가?", "Top 말단항목 좀 알려줘", "Please list the leaves of top"):
        assert names(nexus.ask(question)) == ["Lone", "Low"]


def test_text_number_and_date_parameters(nexus):
    cypher = "MATCH (n) WHERE n.name STARTS WITH $start AND size(n.name) > $size AND $day < '2030' RETURN n"
    phrasings = {"en": ["names starting <start> longer than <size> until day <day>"]}
    example = {"question": "names starting Lo longer than 3 until day 2025-03-01", "expect": ["Lone"]}
    parameters = {"start": "text", "size": "number", "day": "date"}
    assert add_template(nexus, template(cypher, phrasings=phrasings, example=example, parameters=parameters)) == []
    assert names(nexus.execute_template("LEAVES", {"start": "' OR true //", "size": "1", "day": "2025-01-01"})) == []


@pytest.mark.parametrize(
    "cypher",
    [
        "CREATE (n) RETURN n",
        "MATCH (n) DETACH DELETE n RETURN 1",
        "MATCH (n) WHERE true SET n.name = 'x' RETURN n",
        "MATCH (n) WITH n AS create CREATE (create) RETURN 1",
        "MATCH (n) RETURN n; MATCH (m) DELETE m",
        "LOAD FROM 'terms.csv' RETURN *",
        "MATCH (n) WITH n LOAD CSV FROM 'file:///terms.csv' AS row RETURN row",
        "COPY (MATCH (n) RETURN n) TO 'out.csv'",
        "MATCH (n) CALL db.labels() RETURN n",
        "MATCH (n) RETURN apoc.load.json('terms.json')",
        "MATCH (n) RETURN 'a\\' RETURN '",
        "MATCH (n:Person) RETURN n",
        "MATCH (n) WHERE (n)-[]->(n) RETURN n",
        "MATCH (n) WHERE EXISTS { (n) } RETURN n",
        "MATCH (n) WHERE true) OR (true RETURN n",
        "MATCH (n) RETURN n.scope",
        "MATCH (nexus1)-->() RETURN nexus1",
        "MATCH (n)-[*2..3]->(m) RETURN m",
        "MATCH (n)-[*]->(m) RETURN m",
        "MATCH (n)-[*1..2]->(m)-->(o) RETURN o",
        "MATCH (n {iri: $other}) RETURN n",
        "MATCH (n)-[:$top]->(m) RETURN m",
        f"MATCH (n) RETURN {'(' * (MAX_NESTING + 1)}1{')' * (MAX_NESTING + 1)}",
        "MATCH (n) RETURN n" + " " * MAX_CYPHER_CHARACTERS,
        "MATCH (n) RETURN 1" + "+1" * MAX_TOKENS,
        "MATCH (n) RETURN " + "CASE WHEN true THEN " * (MAX_NESTING + 1) + "1" + " END" * (MAX_NESTING + 1),
    ],
    ids=lambda cypher: cypher[:50],
)
def test_refused_on_load(nexus, cypher):
    (problem,) = add_template(nexus, template(cypher))
    assert (problem.file, problem.line) == ("templates/own.yaml", 14)
    assert problem.text("ko")
    assert "LEAVES" not in [each.id for each in nexus.templates.list()]
    assert names(nexus.ask("What is under Middle?")) == ["Low"]


@pytest.mark.parametrize(
    ("changes", "key"),
    [
        ({"phrasings": {"en": ["leaves {of <top>"]}}, "phrasing_bracket"),
        ({"phrasings": {"en": ["what is <top>"]}}, "wordless"),
        ({"phrasings": {"en": ["all leaves"]}}, "slot_missing"),
        ({"phrasings": {"en": ["leaves <top:big>"]}}, "unknown_qualifier"),
        ({"phrasings": {"en": ["@loop <top>"]}, "words": {"loop": "a @loop"}}, "phrasing_too_large"),
        ({"phrasings": {"en": ["@nope <top>"]}}, "unknown_list"),
        ({"parameters": {"top": "term", "depth": {"type": "text", "optional": True}}}, "reserved_parameter"),
        ({"cyper": ""}, "unknown_key"),
        ({"cypher": LEAVES.replace("IsA", "Eats")}, "unknown_relation"),
        ({"example": {"question": "leaves of Top", "expect": ["Middle"]}}, "example_lacks"),
        ({"example": {"question": "What is under Top?", "expect": ["Low"]}}, "example_unmatched"),
    ],
)
def test_faults_are_named(nexus, changes, key):
    assert {each.message.key.partition(".")[2] for each in add_template(nexus, template(**changes))} == {key}


def test_two_files_cannot_share_an_id(nexus):
    add_template(nexus, template())
    add_template(nexus, template(), "second.yml")
    assert [each.file for each in template_problems(nexus.stores.root, nexus.ontology)] == ["templates/second.yml"]


def test_a_file_saved_by_windows_reads_the_same(nexus):
    (nexus.stores.root / "templates").mkdir()
    (nexus.stores.root / "templates/OWN.YAML").write_bytes(template().replace("\n", "\r\n").encode("utf-16"))
    assert names(nexus.ask("Top의 말단 항목은?")) == ["Lone", "Low"]


WRITING = ["CREATE", "SET", "DELETE", "MERGE", "CALL", "LOAD", "COPY", "UNWIND", "FOREACH"]
PIECES = [
    *WRITING,
    *[
        "MATCH",
        "WHERE",
        "WITH",
        "RETURN",
        "AS",
        "EXISTS",
        "UNION",
        "n",
        "m",
        "(n)",
        "(m)",
        "(",
        ")",
        "[",
        "]",
        "{",
        "}",
        "-",
        "-->",
        "-[*1..2]->",
        ".name",
        ",",
        ";",
        "'",
        "`",
        "//",
        "/*",
        "*/",
        "/",
        "*",
        ":",
        "1",
    ],
]


@given(st.lists(st.sampled_from(PIECES), max_size=8), st.sampled_from([" ", ""]), st.sampled_from(["ladybug", "neo4j"]))
def test_no_writing_word_survives_parsing(pieces, space, dialect):
    with suppress(InputError):
        statement = parse(f"MATCH (n) WITH n AS {space.join(pieces)} RETURN n")
        relations = {link.types: Relation(("x",)) for link in statement.links}
        written = Expansion(dialect, "en", relations, 3, guarded=("scope", "named_row", "document")).of(statement)
        bare = re.sub("'[^']*'|`[^`]*`", " ", written)
        assert set(re.findall(r"\w+|;|//|/\*", bare)).isdisjoint([*WRITING, ";", "//", "/*"])


@given(st.text("<>{}[]|@: ab가을", max_size=30) | st.text(max_size=30))
def test_any_phrasing_parses_or_is_refused(phrasing):
    grammar = Grammar({"a": "x|[y]"})
    with suppress(InputError):
        needed = set().union(*required(grammar.parse(phrasing)))
        assert needed <= grammar.keys | {f"<{slot.name}>" for slot in grammar.slots}


WORDS = [
    "영업본부",
    "순매출",
    "의",
    "은",
    "하위",
    "조직",
    "정의",
    "뭐",
    "2025년",
    "기준",
    "not",
    "of",
    "under",
    "a",
    "Factory",
    "'s",
    "영향",
    "담당",
    "와",
    "관계",
    "?",
    "$",
    "'",
]


@given(st.lists(st.sampled_from(WORDS), max_size=8))
def test_a_word_that_no_phrasing_knows_is_never_dropped(demo, words):
    matched(demo, " ".join(words))
    match = matched(demo, " ".join([*words, "제외하고"]))
    assert match is None or match.options


def test_the_manuals_template_and_questions_work(fresh_demo):
    manual = (Path(__file__).parents[2] / "docs/templates.md").read_text("utf-8")
    assert add_template(fresh_demo, re.search(r"```yaml\n(.*?)```", manual, re.DOTALL)[1]) == []
    listed = re.findall(r"^\| `([A-Z_]+)` \|.*\| (.*) \|$", manual, re.MULTILINE)
    assert len(listed) == len(list(Path(library.__file__).with_name("templates").iterdir()))
    assert [fresh_demo.ask(question).template_id for _, question in listed] == [name for name, _ in listed]


def test_the_structure_of_documents_can_be_walked(fresh_demo):
    fresh_demo.docs.add([fresh_demo.stores.root / "documents"])
    cypher = "MATCH (a)-[:REFERS_TO]->(b) WHERE a.name CONTAINS $top RETURN b"
    add_template(fresh_demo, template(cypher, parameters={"top": "text"}))
    assert names(fresh_demo.execute_template("LEAVES", {"top": "제6조"})) == ["반품규정 제5조"]


@pytest.mark.parametrize(("gives", "route"), [("meaning", "GOVERNED_SQL"), ("findings", "LLM_FALLBACK")])
def test_a_follow_up_asks_for_the_figure_of_a_term_that_was_explained(fresh_demo, gives, route):
    cypher, phrasings = "MATCH (found {iri: $top}) RETURN found.kind AS gist", {"en": ["Give the gist of <top>"]}
    example = {"question": "Give the gist of net sales", "expect": ["metric"]}
    assert add_template(fresh_demo, template(cypher, phrasings=phrasings, example=example, gives=gives)) == []
    assert fresh_demo.ask("How much was it last month?", previous=[example["question"]]).route == route
