import json

import pytest

from datanexus import Nexus
from datanexus.answer.caller import Caller
from datanexus.errors import AccessError, NotFoundError
from tests.documents.samples import ACT, ACT_NAME, DECREE, FILES, HANDBOOK, locators, stocked
from tests.workspaces import write_workspace


def test_a_changed_file_replaces_its_passages_and_links(open_workspace):
    docs = stocked(open_workspace()).docs
    kept = docs.search("도서관법 6조").citations[0].passage
    assert docs.upload("act.md", ACT.encode()).status == "unchanged"
    outcome = docs.upload("new.md", ACT.replace("제5조를 위반한", "제6조를 위반한").replace("훼손", "반출").encode())
    assert outcome.status == "replaced"
    assert "act.md" in outcome.warnings[0]
    assert locators(docs.ask("도서관법 7조가 인용하는 조문")) == ["제6조"]
    assert (locators(docs.search("훼손")), locators(docs.search("반출"))) == ([], ["제5조"])
    assert docs.open(kept).passage.locator == "제6조"


def test_links_hold_in_either_order_and_go_with_their_document(open_workspace):
    docs = stocked(open_workspace(), {"decree.md": DECREE, "act.md": ACT}).docs
    assert locators(docs.ask("도서관법 3조를 시행하는 조문")) == ["제2조"]
    docs.remove(f"{ACT_NAME} 시행령")
    assert [each.name for each in docs.list()] == [ACT_NAME]
    assert docs.ask("도서관법 3조를 시행하는 조문").citations == docs.search("예약").citations == ()
    with pytest.raises(NotFoundError):
        docs.remove("nothing")


def test_files_of_one_name_in_two_folders_are_both_kept(open_workspace, tmp_path):
    for folder in ("hr", "it", ".git"):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "guide.md").write_text(f"Ask {folder}.")
    docs = open_workspace().docs
    assert [each.document for each in docs.add([tmp_path])] == ["guide", "it/guide.md"]
    assert {each.status for each in docs.add([tmp_path])} == {"unchanged"}


def test_statutes_of_one_title_in_two_files_of_a_batch_do_not_overwrite_each_other(open_workspace, tmp_path):
    for name in ("seoul", "busan"):
        (tmp_path / f"{name}.md").write_text(f"# 취업규칙\n제1조(목적) {name}에 적용한다.\n제2조(휴일) 쉰다.", "utf-8")
    first, second = open_workspace().docs.add([tmp_path])
    assert (first.status, second.status) == ("added", "skipped")
    assert "busan.md" in second.reason


def test_an_upload_is_named_without_its_folders(open_workspace):
    assert open_workspace().docs.upload("C:\\Users\\me\\..\\guide.md", b"Words.").file == "guide.md"


def test_another_process_sees_a_change_and_a_damaged_index_is_rebuilt(tmp_path):
    root = write_workspace(tmp_path)
    with Nexus.open(root) as one, Nexus.open(root) as other:
        assert other.docs.search("hotel").citations == ()
        one.docs.upload("handbook.md", HANDBOOK.encode())
        assert locators(other.docs.search("hotel")) == ["Hotels"]
        next(one.stores.cache.glob("passages-*/meta.json")).write_text("{")
    with Nexus.open(root) as again:
        assert locators(again.docs.search("hotel")) == ["Hotels"]


def test_a_viewer_changes_nothing(library):
    docs = library.acting_as(Caller("kim")).docs
    for change in (lambda: docs.upload("a.md", b"a"), lambda: docs.remove("handbook"), lambda: docs.add(["."])):
        with pytest.raises(AccessError):
            change()


def test_the_command_line(tmp_path):
    from typer.testing import CliRunner

    from datanexus.cli import app

    def run(*arguments):
        return CliRunner().invoke(app, ["-w", str(root), "docs", *map(str, arguments)], catch_exceptions=False)

    root = write_workspace(tmp_path / "w")
    for name, text in (FILES | {"broken.pdf": "x"}).items():
        (tmp_path / name).write_text(text, "utf-8")
    added = run("add", *tmp_path.glob("*.*"), "--collection", "all")
    assert (added.exit_code, "broken.pdf" in added.stderr) == (0, True)
    assert run("add", tmp_path / "broken.pdf").exit_code == 2
    assert {each["collection"] for each in json.loads(run("list", "--json").stdout)} == {"all"}
    assert "kettle" in run("list").stdout
    assert "180" in run("search", "hotel").stdout
    (tmp_path / "q").write_text('{"question": "hotel"}\n{"question": "SYS-001"}\n')
    lines = run("search", "-k", 1, "--batch", tmp_path / "q").stdout.splitlines()
    assert [json.loads(line)["citations"][0]["locator"] for line in lines] == ["Hotels", "SYS-001"]
    assert run("remove", "handbook").exit_code == 0
    assert run("search", "hotel", "--json").exit_code == 1


@pytest.mark.engines
def test_on_a_postgresql_ledger(tmp_path, postgres_url):
    with Nexus.open(write_workspace(tmp_path), ledger=postgres_url) as nexus:
        docs = stocked(nexus).docs
        assert docs.upload("handbook.md", HANDBOOK.replace("180", "1\x0090").encode()).status == "replaced"
        assert "190" in docs.search("hotel").citations[0].text
        assert locators(docs.ask("도서관법 8조가 인용하는 조문")) == ["제3조", "제3조의2", "제5조"]
        assert locators(docs.ask("Which tests verify SYS-001?")) == ["TC-1"]
        docs.remove("kettle")
        assert docs.search("SYS-001").citations == ()
