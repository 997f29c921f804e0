import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from datanexus import Nexus
from datanexus.errors import InputError, ProblemsError
from datanexus.workspace import parse_cache, text
from datanexus.workspace.assembly import load_ontology
from tests.glossary.shop import BINDINGS, GLOSSARY, SHOP, said
from tests.workspaces import write_workspace


def problems(root):
    with pytest.raises(ProblemsError) as raised:
        load_ontology(root)
    return [each.text() for each in raised.value.problems]


def test_every_files_problems_come_at_once_with_line_and_suggestion(tmp_path):
    bindings = BINDINGS.replace("table: customers", "tabel: customers").replace("columns: [customer]", "role: R")
    found = problems(write_workspace(tmp_path, glossary=":A a skos:Concept\n:B a skos:Concept .", bindings=bindings))
    assert found[0].startswith("ontology/glossary.ttl:8: Not valid Turtle")
    assert found[1:] == [
        "ontology/bindings.yaml:3: Unknown key entities.Customer.tabel. Did you mean table?",
        "ontology/bindings.yaml:10: relationships.0.columns is missing.",
    ]


@pytest.mark.parametrize(
    ("settings", "problem"),
    [
        ("language: ko\ntimezon: UTC", "datanexus.yaml:2: Unknown key timezon. Did you mean timezone?"),
        ("language: ko\ndatahub:\n  tokn: x", "datanexus.yaml:3: Unknown key datahub.tokn. Did you mean token?"),
        ("language: ko\nlanguage: en", "datanexus.yaml:2: The key language stands twice."),
        ("language: ko\ndatabase: ${NO_SUCH}", "datanexus.yaml:2: The environment variable NO_SUCH is not set."),
        ("language: fr", "datanexus.yaml:1: language: Input should be 'ko' or 'en'."),
        ("language: ko\nsources: graph", "datanexus.yaml:2: sources: Input should be a list, as in [a, b]."),
        ("language: ko\n\tx: 1", "datanexus.yaml:2: Not valid YAML"),
        ("language: ko\nx: 2026-13-45", "datanexus.yaml:2: Not valid YAML"),
        ("", "datanexus.yaml: language is missing."),
    ],
)
def test_bad_settings(tmp_path, settings, problem):
    assert problems(write_workspace(tmp_path, settings=settings))[0].startswith(problem)


@given(st.text(st.characters(codec="utf-8", exclude_categories=["C"])))
@example('{"name": "Daë Vägö-Fuçgülé"}')
def test_valid_utf8_is_never_taken_for_another_encoding(written):
    assert text.decode(written.encode(), "file") == written


@pytest.mark.parametrize(("written", "encoding"), [("용어\n매출\n", "cp949"), ("term\nCafé crème\n", "cp1252")])
def test_short_files_in_windows_encodings(written, encoding):
    assert text.decode(written.encode(encoding), "file") == written


def test_a_folder_that_is_no_workspace(tmp_path):
    with pytest.raises(InputError, match="datanexus init"):
        Nexus.open(tmp_path)


def test_a_binding_may_name_a_term_by_a_preferred_label_that_only_it_has(tmp_path):
    write_workspace(tmp_path, glossary=GLOSSARY, bindings=BINDINGS.replace("Returns", "반품액"))
    assert load_ontology(tmp_path).term("반품액").iri.endswith(":Returns")
    write_workspace(
        tmp_path, glossary=GLOSSARY + ':B skos:prefLabel "반품액" .', bindings=BINDINGS.replace("Returns", "반품액")
    )
    assert "bindings.yaml:16: 반품액 is the preferred label of several terms" in problems(tmp_path)[0]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp949", "utf-16"])
def test_files_saved_by_windows_read_the_same(tmp_path, encoding):
    clean = load_ontology(write_workspace(tmp_path, **SHOP))
    for file in (tmp_path / "datanexus.yaml", *(tmp_path / "ontology").iterdir()):
        file.write_text(file.read_text("utf-8"), encoding, newline="\r\n")
    saved = load_ontology(tmp_path)
    assert (said(saved.glossary), saved.bindings.model_dump()) == (said(clean.glossary), clean.bindings.model_dump())


@pytest.mark.parametrize(
    "bindings",
    [
        "[" * 100,
        "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n},' * 10}]\n" for n in range(12)),
        "a: &a [*a]",
        "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}]\n" for n in range(50)),
    ],
    ids=["deep", "aliases", "endless", "deep by aliases"],
)
def test_yaml_past_its_limits_is_refused(tmp_path, bindings):
    assert "past the limits for YAML" in problems(write_workspace(tmp_path, bindings=bindings))[0]


def test_a_file_past_the_size_limit_is_refused_unread(tmp_path):
    with (write_workspace(tmp_path) / "ontology/huge.ttl").open("wb") as file:
        file.truncate(text.MAX_FILE_BYTES + 1)
    assert "larger than the limit" in problems(tmp_path)[0]


def test_the_parse_cache_follows_the_files_and_survives_damage(tmp_path, monkeypatch):
    monkeypatch.setattr(parse_cache, "WORTH_CACHING_BYTES", 0)
    first = said(load_ontology(write_workspace(tmp_path, **SHOP)).glossary)
    assert said(load_ontology(tmp_path).glossary) == first
    cache = tmp_path / ".cache/parsed/glossary.ttl"
    cache.write_bytes(cache.read_bytes()[:200])
    assert said(load_ontology(tmp_path).glossary) == first
    write_workspace(tmp_path, glossary=GLOSSARY.replace("재무", "회계"), bindings=BINDINGS)
    assert load_ontology(tmp_path).label("Finance", "ko") == "회계"
