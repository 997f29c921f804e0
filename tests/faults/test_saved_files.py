"""Every kind of file that users bring reads the same as Notepad and Excel save it."""

import json
import unicodedata
from datetime import date

import pytest
from typer.testing import CliRunner

from datanexus import Nexus
from datanexus.answer.caller import Caller
from datanexus.benchmark.cases import read_cases
from datanexus.catalog.competency.questions import read_suite
from datanexus.cli import app
from datanexus.errors import ProblemsError
from datanexus.workspace.days import read_day
from datanexus.workspace.yaml_file import read_yaml
from tests.stores.warehouse.chain import BINDINGS, CHAIN
from tests.workspaces import PREFIXES, write_workspace

FILES = CHAIN | {"glossary": CHAIN["glossary"] + ':Revenue skos:altLabel "매출액"@ko .'}
TEMPLATE = """\
id: LEAVES
parameters: {top: term}
phrasings: {ko: [<top>의 말단 용어], en: [leaves of <top>]}
cypher: |
  MATCH ({iri: $top})<-[:IsA]-(n)
  RETURN n
example: {question: 매출액의 말단 용어, expect: [revenue]}
"""
DATAHUB = (
    'version: "1"\nsource: DataHub\nowners: {}\nterms:\n  - {name: 우수 고객, id: Vip, description: 많이 산 고객}\n'
)
ASKED = '{"question": "매출액"}\n{"question": "지난 달 매출액", "today": "2026/02/03"}\n'


def run(root, *words):
    done = CliRunner().invoke(app, ["-w", str(root), *map(str, words)], catch_exceptions=False)
    assert done.exit_code == 0, done.output
    return done.output


def terms(nexus, _):
    return [(sorted(label.text for label in term.labels), term.definition("ko")) for term in nexus.ontology.glossary]


def answers(nexus, file):
    return [json.loads(line)["text"] for line in run(nexus.stores.root, "ask", "--batch", file).splitlines()]


def facts(nexus, _):
    return [(fact.object, fact.document, fact.valid_from) for fact in nexus.triples.facts("store")]


def passages(nexus, _):
    return [(each.locator, each.text) for each in nexus.docs.search("반품 기간").citations]


KINDS = {
    "datanexus.yaml": ("language: ko\npolicies:\n  - {groups: [영업 본부]}\n", "", lambda n, _: n.stores.settings.policies),
    "ontology/bindings.yaml": (BINDINGS.replace("north", "북부"), "", lambda n, _: n.ontology.bindings.segments),
    "ontology/more.ttl": (PREFIXES + ':Vip a skos:Concept ; skos:prefLabel "우수 고객"@ko ;\n skos:definition """많이\n산 고객"""@ko .', "", terms),
    "templates/leaves.yaml": (TEMPLATE, "", lambda n, _: [each.example for each in n.templates.list() if each.id == "LEAVES"]),
    "glossary.csv": ("용어,정의,동의어\n고객,물건을 산 사람,손님\n", "glossary import", terms),
    "datahub.yml": (DATAHUB, "glossary sync", terms),
    "dictionary.csv": ("테이블명,컬럼명,논리명,설명\nstores,name,매장명,매장의 이름\n", "import dictionary --accept", terms),
    "triples.csv": ("주어,술어,목적어,시작일,출처\nstore,RelatedTo,매출액,2024-09-15,운영 지침\n", "triples submit", facts),
    "triples.jsonl": ('{"subject": "store", "predicate": "RelatedTo", "object": "매출액", "document": "지침"}\n', "triples submit", facts),
    "batch.jsonl": (ASKED, "", answers),
    "array.json": (f"[{ASKED.replace('}', '},', 1)}]", "", answers),
    "cq.yaml": ("questions:\n  - {id: A, type: validating, priority: High, question: 매출액, rows: [[1]]}\n", "", lambda _, f: read_suite(f)),
    "cases.json": ('[{"id": "A", "question": "매출액", "today": "2026. 2. 3.", "route": "GOVERNED_SQL"}]', "", lambda _, f: read_cases(f)),
    "규정.txt": ("제1조(목적) 반품을 정한다.\n제2조(반품 기간) ① 30일이다.\n② 예외는 없다.\n", "docs add", passages),
    "규정.html": ("<p>제1조(목적) 반품을 정한다.</p>\n<p>제2조(반품 기간) 30일이다.</p>\n", "docs add", passages),
}  # fmt: skip


@pytest.mark.parametrize("name", KINDS)
def test_encodings_and_line_ends_change_nothing(tmp_path, name):
    text, command, outcome = KINDS[name]

    def read(encoding, newline):
        file = write_workspace(tmp_path / encoding, **FILES) / name
        file.parent.mkdir(exist_ok=True)
        file.write_text(text, encoding, newline=newline)
        if command:
            run(tmp_path / encoding, *command.split(), file)
        with Nexus.open(tmp_path / encoding) as nexus:
            return outcome(nexus, file)

    clean = read("utf-8", "\n")
    assert any("가" <= letter <= "힣" for letter in str(clean).replace("['revenue', '매출액']", ""))
    for encoding in ("utf-8-sig", "utf-16", "cp949"):
        assert read(encoding, "\r\n") == clean, encoding


@pytest.mark.parametrize(
    "written", ["2026/02/03", "2026. 2. 3.", "2026년 2월 3일", "3 Feb 2026", "3-Feb-2026", "February 3, 2026"]
)
def test_a_day_is_read_however_it_is_written(written):
    assert read_day(written) == date(2026, 2, 3)


@pytest.mark.parametrize("written", ["03/02/2026", "3-Feb-26", "46056"])
def test_a_day_that_could_be_another_is_refused(written):
    with pytest.raises(ValueError, match="YYYY-MM-DD"):
        read_day(written)


@pytest.mark.parametrize(("text", "code"), [("a:\n\tb: 1\n", "U+0009"), ("a:\xa01\nb: 2\n", "U+00A0")])
def test_a_space_that_yaml_does_not_take_is_named(tmp_path, text, code):
    (tmp_path / "a.yaml").write_text(text, "utf-8")
    with pytest.raises(ProblemsError) as raised:
        read_yaml(tmp_path / "a.yaml")
    assert code in raised.value.text()


@pytest.mark.parametrize("pasted", ["영업\xa0본부", unicodedata.normalize("NFD", "영업 본부")])
def test_a_pasted_name_does_not_void_a_policy(open_workspace, pasted):
    policy = f"language: en\npolicies:\n  - {{groups: [{pasted}], hide: [Salary], hide_collections: [{pasted}]}}"
    nexus = open_workspace(**CHAIN | {"settings": policy})
    nexus.docs.upload("minutes.md", b"# Minutes\n\nThe board agreed.", "영업 본부")
    member = nexus.acting_as(Caller("nora", groups=("영업 본부",)))
    assert (member.ask("payroll").reason.code, member.docs.list()) == ("no_access", [])
