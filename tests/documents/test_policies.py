from dataclasses import replace
from unicodedata import normalize

import pytest

from datanexus import Nexus, documents
from datanexus.answer.caller import Caller
from datanexus.errors import NotFoundError
from tests.documents.samples import DECREE, FILES, HANDBOOK, locators, stocked
from tests.workspaces import write_workspace

SETTINGS = """
language: ko
documents: {collections: {closed: {documents: ["*시행령", handbook, kettle]}}}
policies: [{except_groups: [legal], hide_collections: [closed], contact: legal@example.com}]
"""
OUTSIDER = Caller("kim", "steward")


@pytest.fixture(scope="module")
def guarded(tmp_path_factory):
    with Nexus.open(write_workspace(tmp_path_factory.mktemp("guarded"), settings=SETTINGS)) as nexus:
        yield stocked(nexus)


@pytest.fixture(scope="module")
def without_them(tmp_path_factory):
    with Nexus.open(write_workspace(tmp_path_factory.mktemp("open"), settings=SETTINGS)) as nexus:
        yield stocked(nexus, {name: FILES[name] for name in ("act.md", "parks.md")})


@pytest.mark.parametrize(
    "question",
    [
        "도서관법 시행령 2조",
        "도서관법 3조를 인용하는 조문",
        "2조 검색",
        "SYS-001",
        "SYS-003",
        "시험이 없는 요구사항",
        "hotel",
        "Flihgts",
        "예약",
    ],
)
def test_an_outsider_is_answered_as_if_the_collection_were_not_there(guarded, without_them, question):
    seen, expected = (each.acting_as(OUTSIDER).docs.ask(question) for each in (guarded, without_them))
    assert replace(seen, elapsed_ms=0) == replace(expected, elapsed_ms=0)
    assert guarded.acting_as(Caller("lee", groups=("legal",))).docs.ask(question).to_json() != seen.to_json()


def test_confidence_does_not_tell_which_words_a_closed_document_holds(guarded):
    docs = guarded.acting_as(OUTSIDER).docs
    assert docs.search("야영 hotel").coverage == docs.search("야영 motel").coverage


def test_a_refusal_says_whom_to_ask(guarded):
    assert "legal@example.com" in guarded.acting_as(OUTSIDER).docs.ask("hotel").notes[-1]


def test_a_closed_document_cannot_be_listed_opened_replaced_or_removed(guarded):
    docs = guarded.acting_as(OUTSIDER).docs
    assert len(docs.list()) == len(documents.names(OUTSIDER, guarded.stores)) == 2
    assert "handbook" in documents.hidden(OUTSIDER, guarded.stores)
    assert all("시행령" not in link.name for link in docs.open(docs.search("도서관법 3조").citations[0].passage).links)
    with pytest.raises(NotFoundError):
        docs.open(guarded.docs.search("hotel").citations[0].passage)
    with pytest.raises(NotFoundError):
        docs.remove("handbook")
    assert docs.upload("x.md", DECREE.encode()).status == docs.upload("handbook.md", b"Mine.").status == "skipped"


def test_a_closed_document_reaches_no_prompt_and_no_similar_hit(open_workspace, scripted_model):
    nexus = open_workspace(settings=SETTINGS + scripted_model.settings(embedding="e"))
    stocked(nexus, {"handbook.md": HANDBOOK, "parks.md": FILES["parks.md"]})
    scripted_model.say("hotel night", "NONE")
    answer = nexus.acting_as(OUTSIDER).docs.ask("A hotel may cost what a night?")
    assert "Hotels" not in locators(answer)
    assert len(scripted_model.prompts) == 2
    assert not any("handbook" in prompt or "180" in prompt for prompt in scripted_model.prompts)


def test_a_verdict_does_not_tell_that_a_hidden_document_defines_a_name(guarded):
    given = [{"subject": "SYS-001", "predicate": "RelatedTo", "object": "SYS-001"}]
    outsider = replace(guarded, caller=OUTSIDER)
    statuses = [each.triples.submit(given, dry_run=True)[0].subject_status for each in (guarded, outsider)]
    assert statuses == ["ACCEPT", "REJECT"]


@pytest.mark.parametrize(
    "pattern", ["[대외비] HR 급여", "[대외비]*", "*급여.md", "*hr급여", normalize("NFD", "*급여")], ids=ascii
)
def test_a_collection_holds_a_document_however_its_name_is_typed(open_workspace, pattern):
    nexus = open_workspace(settings=SETTINGS.replace("*시행령", pattern))
    stocked(nexus, {"[대외비] HR 급여.md": HANDBOOK, "대출.md": HANDBOOK})
    assert documents.names(OUTSIDER, nexus.stores) == ["대출"]


def test_a_second_file_of_a_closed_name_is_closed_too(open_workspace, tmp_path):
    for year in ("2025", "2026"):
        (tmp_path / year).mkdir()
        (tmp_path / year / "handbook.md").write_text(HANDBOOK, "utf-8")
    nexus = open_workspace(settings=SETTINGS)
    assert [each.document for each in nexus.docs.add([tmp_path])] == ["handbook", "2026/handbook.md"]
    assert documents.names(OUTSIDER, nexus.stores) == []
