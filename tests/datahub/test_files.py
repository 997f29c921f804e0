import json

import pytest

from datanexus.errors import InputError, ProblemsError
from tests.datahub.double import TERM, change_log, info, models
from tests.glossary.shop import SHOP

YAML = """\
version: 1
source: Finance
nodes:
  - name: 매출
    description: 버는 돈
    terms:
      - {name: 순매출, description: 새 정의, custom_properties: {synonyms: "넷매출, NS"}}
      - {name: 미수금, description: 받을 돈, inherits: [매출.순매출]}
"""


@pytest.fixture
def sync(open_workspace):
    nexus = open_workspace(**SHOP)

    def sync(text, name="glossary.yml", encoding="utf-8"):
        (nexus.stores.root / name).write_text(text, encoding)
        return nexus.glossary.sync(nexus.stores.root / name)

    sync.nexus = nexus
    return sync


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp949", "utf-16"])
def test_yaml_gives_the_urns_that_datahub_would(sync, encoding):
    assert sync(YAML, encoding=encoding).added == 2
    glossary = sync.nexus.ontology.glossary
    assert glossary.get("NetSales").texts("urn:datanexus:datahubUrn") == (TERM + "056bd25f9a7324bcd512ef0e33d8a0d1",)
    assert glossary.labelled("넷매출") == (glossary.get("NetSales"),)
    assert glossary.labelled("미수금")[0].broader == (TERM + "NetSales",)


def test_a_term_that_moves_in_the_yaml_stays_itself_and_one_that_leaves_it_goes(sync):
    sync(YAML)
    iri = sync.nexus.ontology.glossary.labelled("미수금")[0].iri
    job = sync(YAML.replace("name: 매출", "name: 수익").replace("매출.순매출", "수익.순매출"))
    assert (job.added, job.removed) == (0, 0)
    assert [term.iri for term in sync.nexus.ontology.glossary.labelled("미수금")] == [iri]
    assert sync(YAML[: YAML.index("      - {name: 미수금")]).removed == 1


def test_a_misspelt_key_is_placed_and_mended(sync):
    with pytest.raises(ProblemsError, match=r"glossary\.yml:8: Unknown key .* Did you mean inherits"):
        sync(YAML.replace("inherits", "inherit"))


def test_snapshots_and_proposals_share_one_file(sync):
    snapshot = {
        "urn": TERM + "a",
        "aspects": [{"com.linkedin.pegasus2avro.glossary.GlossaryTermInfo": info("A").to_obj()}],
    }
    proposal = {"entityUrn": TERM + "b", "changeType": "UPSERT", "aspectName": "glossaryTermInfo"}
    records = [
        {"proposedSnapshot": {"com.linkedin.pegasus2avro.metadata.snapshot.GlossaryTermSnapshot": snapshot}},
        proposal | {"aspect": {"json": info("B").to_obj()}},
        change_log(TERM + "b", models.GlossaryRelatedTermsClass(isRelatedTerms=[TERM + "a"]), 1),
    ]
    assert sync(json.dumps(records), "mce.json").added == 2
    assert sync.nexus.ontology.term("b").broader == (TERM + "a",)


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("[]", "empty_file"),
        ("[{", "bad_json"),
        ("[" * 100_000, "bad_json"),
        ('[{"hello": 1}]', "bad_record"),
        (json.dumps(change_log(TERM + "a", info("A"), 1) | {"created": {"time": 2**63}}), "bad_record"),
        (json.dumps(change_log(TERM + "a", info("A"), 1) | {"aspect": {"json": {"name": 3}}}), "bad_record"),
    ],
    ids=lambda each: each[:12],
)
@pytest.mark.usefixtures("collector_off")
def test_a_bad_file_names_its_fault(sync, text, code):
    with pytest.raises(InputError) as raised:
        sync(text, "mce.json")
    assert raised.value.code == code
