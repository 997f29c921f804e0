import json
import signal
import subprocess
import sys
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook

from datanexus import Nexus
from datanexus.enforcer.triple_file import BadLine, read_triples, triple_of
from datanexus.errors import InputError
from datanexus.ontology.triple import Triple
from tests.enforcer.shop import FILES, triple
from tests.workspaces import write_workspace

EXPECTED = [Triple("북부영업팀", "PartOf", "중앙물류팀", valid_from=date(2025, 3, 1))]


def read(path):
    return list(read_triples(path.read_bytes(), path))


@pytest.mark.parametrize(
    ("name", "text", "encoding"),
    [
        ("a.csv", "subject,predicate,object,valid_from\n북부영업팀,PartOf,중앙물류팀,2025-03-01\n", "utf-8"),
        (
            "a.CSV",
            "조직 변경\r\n\r\n주어;술어;목적어;시작일\r\n북부영업팀;PartOf;중앙물류팀;2025. 3. 1.\r\n;;;\r\n",
            "cp949",
        ),
        ("a.txt", "Subject\tPredicate\tObject\tValid From\n북부영업팀\tPartOf\t중앙물류팀\t20250301\n", "utf-16"),
        (
            "a.jsonl",
            json.dumps(triple("북부영업팀 | PartOf | 중앙물류팀", valid_from="2025/3/1")) + "\r\n\r\n",
            "utf-8-sig",
        ),
        (
            "a.json",
            json.dumps([triple("북부영업팀 | PartOf | 중앙물류팀", valid_from="2025년 3월 1일")], indent=1),
            "utf-8",
        ),
    ],
)
def test_files_as_people_save_them(tmp_path, name, text, encoding):
    (tmp_path / name).write_bytes(text.encode(encoding))
    assert read(tmp_path / name) == EXPECTED


def test_workbook(tmp_path):
    book = Workbook()
    book.active.append(["subject", "predicate", "object", "valid_from"])
    book.active.append(["북부영업팀", "PartOf", "중앙물류팀", date(2025, 3, 1)])
    book.save(tmp_path / "a.xlsx")
    assert read(tmp_path / "a.xlsx") == EXPECTED


def days_in(tmp_path, *written):
    (tmp_path / "a.csv").write_text("subject,predicate,object,valid_from\n" + "".join(f"a,b,c,{x}\n" for x in written))
    return [x.error.text() if isinstance(x, BadLine) else str(x.valid_from) for x in read(tmp_path / "a.csv")]


@pytest.mark.parametrize(
    "written", [("01/02/2024", "25/12/2026"), ("2/1/2024 0:00", "12/25/2026"), ("1.2.2024", "25.12.2026")]
)
def test_one_day_settles_the_order_of_its_file(tmp_path, written):
    assert days_in(tmp_path, *written) == ["2024-02-01", "2026-12-25"]


@pytest.mark.parametrize("others", [("03/03/2026",), ("25/12/2026", "12/25/2026")])
def test_a_day_that_could_be_either_is_not_guessed(tmp_path, others):
    refused, *rest = days_in(tmp_path, "01/02/2024", *others)
    assert "could be 2024-01-02 or 2024-02-01" in refused
    assert {*rest} <= {"2026-03-03", "2026-12-25"}


def test_objects_that_are_days_follow_the_order_too(open_workspace, tmp_path):
    opened = ':Opened a owl:DatatypeProperty ; skos:prefLabel "개점일"@ko ; rdfs:range xsd:date .'
    nexus = open_workspace(**FILES | {"glossary": FILES["glossary"] + opened})
    (tmp_path / "a.csv").write_text("주어,술어,목적어\n강남점,개점일,01/02/2024\n서울,개점일,25/12/2026\n", "utf-8")
    assert [each.object_uri for each in nexus.triples.submit_file(tmp_path / "a.csv")] == ["2024-02-01", "2026-12-25"]


def test_a_small_workbook_that_repeats_a_long_text_is_refused(tmp_path):
    book = Workbook()
    book.active["A1"], book.active["Z2000"] = "x" * 30_000, "x"
    book.active.merged_cells.add("A1:Y2000")
    book.save(tmp_path / "a.xlsx")
    with pytest.raises(InputError, match="MB of memory"):
        read(tmp_path / "a.xlsx")


_VALUES = st.none() | st.booleans() | st.floats() | st.text(st.characters()) | st.lists(st.integers())


@given(st.dictionaries(st.sampled_from(["subject", "predicate", "object", "valid_to", "datatype", "x"]), _VALUES))
def test_any_record_is_a_triple_or_a_named_error(record):
    try:
        assert len(triple_of(record).key) == 32
    except InputError as error:
        assert error.text("ko")


def test_command_line(cli, tmp_path):
    root = write_workspace(tmp_path, **FILES)
    lines = [json.dumps(triple("Net Sales | IsA | 매출")), "{oops", json.dumps(triple("순매출액 | IsA | 매출"))]
    (root / "t.jsonl").write_text("\n".join(lines))
    done = cli("-w", root, "triples", "submit", root / "t.jsonl", "--json")
    assert [json.loads(line)["status"] for line in done.stdout.splitlines()] == ["REMAP", "REVIEW"]
    assert (done.returncode, done.stderr[:7]) == (2, "Line 2:")
    item = json.loads(cli("-w", root, "review", "list", "--json").stdout)
    assert "Triples stored: 1" in cli("-w", root, "review", "approve", item["id"]).stdout
    again = cli("-w", root, "review", "approve", item["id"])
    assert (again.returncode, "already approved" in again.stderr) == (1, True)


def test_kill_during_a_submission_loses_nothing_acknowledged(tmp_path):
    root = write_workspace(tmp_path, **FILES)
    lines = (json.dumps(triple("팀 | RelatedTo | 우편료", passage=str(n))) for n in range(25_000))
    (root / "t.jsonl").write_text("\n".join(lines))
    command = [sys.executable, "-m", "datanexus", "-w", root, "triples", "submit", root / "t.jsonl", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        acknowledged = [process.stdout.readline() for _ in range(9_900)]
        process.send_signal(signal.SIGKILL)
        acknowledged += process.stdout.readlines()
    with Nexus.open(root) as nexus:
        stored = len(nexus.triples.facts("우편료", limit=25_000))
        assert 9_900 <= len(acknowledged) <= stored == nexus.triples.tally()["ACCEPT"] < 25_000


APPROVING = """
import sys
from datanexus import Nexus
with Nexus.open(sys.argv[1]) as nexus:
    for item in nexus.review.items(limit=None):
        nexus.review.approve(item.id)
        print(item.proposal.title, flush=True)
"""


def test_kill_during_approvals_leaves_each_whole(tmp_path):
    root = write_workspace(tmp_path, **FILES)
    with Nexus.open(root) as nexus:
        nexus.triples.submit(triple(f"임시{n} | RelatedTo | 우편료", subject_type="팀") for n in range(200))
    with subprocess.Popen([sys.executable, "-c", APPROVING, root], stdout=subprocess.PIPE, encoding="utf-8") as process:
        acknowledged = {process.stdout.readline().strip() for _ in range(5)}
        process.send_signal(signal.SIGKILL)
    with Nexus.open(root) as nexus:
        decided = {item.proposal.title for item in nexus.review.items(state="created", limit=None)}
        assert acknowledged <= decided == {fact.subject_label for fact in nexus.triples.facts("우편료")}
        assert all(nexus.ontology.glossary.labelled(name) for name in decided)
