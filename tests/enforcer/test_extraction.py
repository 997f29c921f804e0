import pytest

from datanexus.enforcer.extraction import without_model
from tests.enforcer.shop import FILES, URN


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("순매출은 매출의 일종이다.", ["순매출 IsA 매출"]),
        ("순매출은 매출의 일종이 아니다.", []),
        ("Net sales are a kind of sales.", ["순매출 IsA 매출"]),
        ("Net sales are not a kind of sales.", []),
        (
            '① "순매출"이란 총매출에서 반품을 뺀 금액을 말한다.',
            ["순매출 CalculatedFrom 총매출", "순매출 CalculatedFrom 반품"],
        ),
        ("순매출 = 총매출 − 반품", ["순매출 CalculatedFrom 총매출", "순매출 CalculatedFrom 반품"]),
        ("북부영업팀은 중앙물류팀에 속한다.", ["북부영업팀 PartOf 중앙물류팀"]),
        ("내년부터 북부영업팀은 중앙물류팀에 속한다.", []),
        ("북부영업팀의 소재지는 서울이다.", ["북부영업팀 BasedIn 서울"]),
        (
            "| 팀 | 운영 | 예산 | 비고 |\n|---|---|---|---|\n| 북부영업팀 | 강남점, 역전점 | 1,000 | 없음 |",
            ["북부영업팀 운영 강남점", "북부영업팀 운영 역전점", "북부영업팀 예산 1,000"],
        ),
    ],
)
def test_without_a_model(shop, text, expected):
    found = without_model(text, shop.ontology)
    assert [f"{t.subject} {t.predicate} {t.object}".replace(URN, "") for t in found] == expected


def test_facts_keep_their_source_and_leave_with_it(shop, tmp_path):
    (tmp_path / "안내.md").write_text("# 안내\n\n## 조직\n\n북부영업팀의 소재지는 서울이다.\n", "utf-8")
    shop.docs.add([tmp_path / "안내.md"])
    assert [verdict.action for verdict in shop.triples.extract().verdicts] == ["STORE"]
    (fact,) = shop.triples.facts("서울")
    assert (fact.document, fact.extractor, fact.evidence) == ("안내", "sentence", "북부영업팀의 소재지는 서울이다.")
    assert shop.docs.open(fact.passage).passage.document == "안내"
    shop.docs.remove("안내")
    assert shop.triples.facts("서울") == []


def test_a_models_triple_needs_its_evidence(open_workspace, scripted_model, tmp_path):
    shop = open_workspace(**FILES, settings="language: ko\n" + scripted_model.settings())
    sentence = "올해부터 강남점은 북부영업팀이 맡아 꾸린다."
    (tmp_path / "소식.md").write_text(f"# 소식\n\n{sentence}\n", "utf-8")
    shop.docs.add([tmp_path / "소식.md"])
    blank = dict.fromkeys(("subject_type", "object_type", "valid_from", "valid_to"))
    found = [("북부영업팀", sentence), ("북부영업팀", "지어낸 문장이다."), ("남부영업팀", sentence)]
    scripted_model.say(
        {"triples": [blank | {"subject": s, "predicate": "운영", "object": "강남점", "evidence": e} for s, e in found]}
    )
    extraction = shop.triples.extract()
    assert ([verdict.subject for verdict in extraction.verdicts], extraction.dropped) == (["북부영업팀"], 2)
    assert "운영" in scripted_model.prompts[0]
    assert "우편료" not in scripted_model.prompts[0]
