from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import OSA, Indel

from datanexus import Nexus
from datanexus.answer.caller import Caller
from datanexus.enforcer.near import NearLabels
from datanexus.errors import AccessError
from datanexus.language.hangul import jamo
from tests.enforcer.shop import FILES, GLOSSARY, URN, submit, triple
from tests.workspaces import write_workspace


@pytest.fixture(scope="module")
def judge(tmp_path_factory):
    with Nexus.open(write_workspace(tmp_path_factory.mktemp("shop"), **FILES)) as nexus:
        yield lambda text, **more: nexus.triples.submit([triple(text, **more)], dry_run=True)[0]


@pytest.mark.parametrize(
    ("text", "status", "action", "subject"),
    [
        ("순매출 | CalculatedFrom | 총매출", "ACCEPT", "STORE", "순매출"),
        ("urn:li:glossaryTerm:Postage | IsA | 매출", "ACCEPT", "STORE", "Postage"),
        ("Net Sales | IsA | 매출", "REMAP", "STORE", "순매출"),
        ("ＮＥＴ  sales | IsA | 매출", "REMAP", "STORE", "순매출"),
        ("순 매출 | is a | 매출", "REMAP", "STORE", "순매출"),
        ("매상고 | RelatedTo | 우편료", "REMAP", "STORE", "매출"),
        ("순매출액 | IsA | 매출", "REVIEW", "QUEUE", None),
        ("순매츨 | IsA | 매출", "REVIEW", "QUEUE", None),
        ("딤 | IsA | 조직", "REVIEW", "QUEUE", None),
        ("통행세 | IsA | 매출", "REVIEW", "QUEUE", None),
        ("센터 | RelatedTo | 매출", "REVIEW", "QUEUE", None),
        ("센터 | 운영 | 강남점", "REMAP", "STORE", "Hub"),
        ("Revenue | IsA | 매출", "REJECT", "DISCARD", None),
        ("순매출액 | Devours | 매출", "REJECT", "DISCARD", None),
    ],
)
def test_names(judge, text, status, action, subject):
    verdict = judge(text)
    assert (verdict.status, verdict.action, verdict.subject_uri) == (status, action, subject and URN + subject)


def test_near_name_has_ranked_candidates(judge):
    verdict = judge("순매출액 | IsA | 매출")
    assert verdict.similarity_score >= 0.85
    assert verdict.candidates[0].uri == URN + "순매출"
    assert (verdict.subject_status, verdict.predicate_status, verdict.object_status) == ("REVIEW", "ACCEPT", "ACCEPT")


def test_inverse_is_turned_round(judge):
    verdict = judge("강남점 | 운영 주체 | 북부영업팀")
    assert (verdict.action, verdict.subject_uri, verdict.predicate_uri) == ("STORE", URN + "North", URN + "Runs")
    assert verdict.object_uri.startswith("urn:datanexus:row:Store:")


@pytest.mark.parametrize(
    ("text", "place", "shown"),
    [
        ("서울 | 운영 | 강남점", "subject", "조직"),
        ("북부영업팀 | 운영 | 서울", "object", "매장"),
        ("북부영업팀 | 운영 | 역전점", "object", "역전점"),
        ("조직 | IsA | 북부영업팀", "predicate", "조직 → 북부영업팀 → 팀 → 조직"),
        ("팀 | PartOf | 팀", "predicate", "팀 → 팀"),
        ("총매출 | CalculatedFrom | 순매출", "predicate", "총매출 → 순매출 → 총매출"),
        ("순매출 | CalculatedFrom | 우편료", "predicate", "총매출 - Returns"),
        ("남부영업팀 | 소재지 | 서울", "predicate", "부산"),
        ("북부영업팀 | IsA | 서울", "predicate", "지역"),
    ],
)
def test_conflict_is_shown(judge, text, place, shown):
    verdict = judge(text)
    assert (verdict.status, getattr(verdict, f"{place}_status")) == ("REVIEW", "REVIEW")
    assert shown in verdict.reason


def test_literals(judge):
    assert judge("북부영업팀 | 예산 | 1,000").object_uri == "1000"
    assert judge("북부영업팀 | 예산 | 많음").status == "REJECT"
    assert judge("북부영업팀 | 소재지 | 12", datatype="xsd:integer").status == "REVIEW"


def test_unknown_name_with_a_known_type_is_a_new_instance(judge):
    assert judge("해외사업단 | 소재지 | 서울", subject_type="팀").status == "REVIEW"
    assert judge("해외사업단 | 소재지 | 서울", subject_type="행성").status == "REJECT"


@pytest.mark.parametrize("padding", [0, 600])
def test_earlier_triples_count(shop, padding):
    submit(shop, "북부영업팀 | PartOf | 남부영업팀")
    filler = [triple("팀 | RelatedTo | 매장", passage=str(n)) for n in range(padding)]
    chain = [triple("남부영업팀 | PartOf | 중앙물류팀"), triple("중앙물류팀 | PartOf | 북부영업팀")]
    assert [each.status for each in shop.triples.submit(chain + filler)[:2]] == ["ACCEPT", "REVIEW"]


def test_statements_at_different_times_do_not_conflict(shop):
    spring, summer = date(2025, 3, 1), date(2025, 6, 1)
    given = [
        triple("북부영업팀 | PartOf | 남부영업팀", valid_to=spring),
        triple("남부영업팀 | PartOf | 북부영업팀", valid_from=spring),
        triple("북부영업팀 | 소재지 | 서울", valid_to=summer),
        triple("북부영업팀 | 소재지 | 부산", valid_from=summer),
        triple("북부영업팀 | 소재지 | 부산", valid_from=spring),
    ]
    assert [each.action for each in shop.triples.submit(given)] == ["STORE"] * 4 + ["QUEUE"]


def test_shapes_apply(open_workspace):
    shape = """@prefix sh: <http://www.w3.org/ns/shacl#> .
    :TeamShape a sh:NodeShape ; sh:targetClass :Team ; sh:property [ sh:path :Budget ; sh:minInclusive 0 ] ."""
    shop = open_workspace(**FILES | {"glossary": GLOSSARY + shape})
    assert submit(shop, "북부영업팀 | 예산 | -5").status == "REVIEW"
    assert submit(shop, "남부영업팀 | 예산 | 5").status == "ACCEPT"


def test_submitting_twice_changes_nothing(shop):
    given = [triple(f"{name} | IsA | 매출") for name in ("순매출", "순매출", "순매출액", "Revenue")]

    def state():
        return shop.triples.facts("매출", ended=True), shop.review.items(), shop.triples.rejections()

    first, before = shop.triples.submit(given), state()
    assert [len(each) for each in before] == [1, 1, 1]
    assert (shop.triples.submit(given), state()) == (first, before)


def test_dry_run_changes_nothing(shop):
    shop.triples.submit([triple("순매출 | IsA | 매출"), triple("순매출액 | IsA | 매출")], dry_run=True)
    assert (shop.triples.facts("매출"), shop.review.items(), shop.triples.tally()) == ([], [], {})


def test_frequent_unknown_names_are_candidate_terms(shop):
    shop.triples.submit(map(triple, ["Revenue | IsA | 매출", "Revenue | IsA | 우편료", "Yield | IsA | 매출"]))
    assert shop.triples.candidate_terms() == [("Revenue", 2), ("Yield", 1)]


def test_a_viewer_cannot_submit(shop):
    with pytest.raises(AccessError):
        submit(shop.acting_as(Caller("v")), "순매출 | IsA | 매출")


_WORDS = st.sets(st.text("ab가각나", min_size=1, max_size=9), min_size=1, max_size=8)


@given(_WORDS, _WORDS)
def test_near_labels_are_just_those_of_the_rule(labels, names):
    def is_near(name, label):
        ratio = max(Indel.normalized_similarity(name, label, processor=way) for way in (None, jamo))
        return ratio >= 0.85 - 1e-9 or OSA.distance(jamo(name), jamo(label)) <= 1

    found = NearLabels(labels).of(names)
    assert {(n, x) for n in found for x in found[n]} == {(n, x) for n in names for x in labels if is_near(n, x)}
