import pytest


def disputes(answer):
    return [(each.winner.authority, each.loser.authority) for each in answer.conflicts]


def test_the_glossary_beats_a_document_and_the_stewards_are_told_once(company):
    nexus = company(지침="순매출은 총매출에서 반품을 뺀 금액이다.")
    answer, _ = (nexus.ask("순매출은 어떻게 계산해?") for _ in range(2))
    assert disputes(answer) == [("glossary", "document")]
    assert "지침" in " ".join(answer.notes)
    assert [item.proposal.title for item in nexus.review.items("conflict")] == ["순매출"]


def test_a_document_that_agrees_is_no_conflict(company):
    assert disputes(company(지침="순매출은 총매출에서 반품과 할인을 뺀 금액이다.").ask("순매출은 어떻게 계산해?")) == []


@pytest.mark.parametrize(("days", "found"), [(90, [("glossary", "document")]), (180, [])])
def test_a_definition_with_another_figure(company, days, found):
    nexus = company(지침=f"휴면고객은 마지막 주문 뒤 {days}일이 지난 고객이다.")
    assert disputes(nexus.ask("휴면고객의 정의는?")) == found


@pytest.mark.parametrize(
    ("sentence", "found"),
    [
        ("2025년 순매출은 6,000만 원이다.", [("warehouse", "document")]),
        ("2025년 순매출은 5,034만 원이다.", []),
        ("2025년 순매출은 약 5천만 원이다.", []),
        ("2024년 순매출은 6,000만 원이다.", []),
        ("2025년 순매출 목표는 6,000만 원이다.", []),
    ],
)
def test_the_warehouse_beats_a_figure_stated_for_the_same_total(company, sentence, found):
    answer = company(보고서=sentence).ask("작년 순매출", "2026-03-05")
    assert (answer.rows, disputes(answer)) == ([[50340000]], found)


def test_the_glossary_beats_a_fact_that_was_stored_before_it_spoke(company):
    nexus = company()
    nexus.triples.submit([{"subject": "제1공장", "predicate": "소재지", "object": "동부"}])
    assert disputes(nexus.ask("제1공장의 정의는?")) == []
    with (nexus.stores.root / "ontology/glossary.ttl").open("a") as file:
        file.write(":Plant :LocatedIn :West .\n")
    with type(nexus).open(nexus.stores.root) as again:
        assert disputes(again.ask("제1공장의 정의는?")) == [("glossary", "extracted_fact")]


def test_without_joining_sources_are_not_compared(company):
    nexus = company("sources: [graph, ontology, documents]", 지침="순매출은 총매출에서 반품을 뺀 금액이다.")
    assert disputes(nexus.ask("순매출은 어떻게 계산해?")) == []
    assert nexus.ask("순매출의 정의와 지난달 금액은?").parts == ()
