from datetime import date

import pytest

from datanexus.answer.caller import Caller
from datanexus.errors import ConflictError, InputError, NotFoundError
from datanexus.ontology.edits import AmendTerm, PutTerm
from datanexus.ontology.term import Label, Term
from datanexus.review.rulings import Decision
from datanexus.stores.ledger import edits
from tests.enforcer.shop import FILES, URN, submit, triple


def edit(nexus, *made):
    with nexus.stores.ledger.write() as tx:
        edits.record(tx, made, "someone", "test")


def test_one_name_is_one_decision_and_the_heaviest_comes_first(shop):
    shop.triples.submit(
        map(triple, ["북부영업탐 | IsA | 팀", "순매출액 | IsA | 매출", "우편료 | RelatedTo | 순 매출액"])
    )
    assert [(i.proposal.title, i.proposal.weight) for i in shop.review.items()] == [("순매출액", 2), ("북부영업탐", 1)]


def test_approval_teaches_and_releases_and_undo_takes_all_back(shop):
    (item,) = submit(shop, "순매출액 | IsA | 매출").review_ids
    assert shop.acting_as(Caller("mina", "steward")).review.approve(item).released == 1
    assert [(f.subject, f.approved_by) for f in shop.triples.facts("매출")] == [(URN + "순매출", "mina")]
    assert shop.ask("순매출액은?").rows == [[155]]
    assert submit(shop, "순매출액 | RelatedTo | 우편료").status == "REMAP"

    shop.review.undo(item)
    assert shop.triples.facts("순매출") == []
    assert not shop.ontology.glossary.labelled("순매출액")
    assert [(i.id, i.proposal.weight) for i in shop.review.items()] == [(item, 2)]
    assert [(e.actor, e.action) for e in shop.review.trail(item)] == [("operator", "undone"), ("mina", "approved")]


def test_the_second_steward_is_told_and_a_bulk_decision_is_all_or_nothing(shop):
    (one,), (other,) = (submit(shop, f"{name} | RelatedTo | 우편료").review_ids for name in ("순매출액", "북부영업탐"))
    shop.acting_as(Caller("mina", "steward")).review.reject(one)
    with pytest.raises(ConflictError, match="mina"):
        shop.review.approve([other, one])
    assert [item.id for item in shop.review.items()] == [other]
    with pytest.raises(NotFoundError):
        shop.review.approve(10**30)


def test_a_triple_waits_for_both_of_its_names(shop):
    first, second = submit(shop, "순매출액 | RelatedTo | 북부영업탐").review_ids
    assert (shop.review.approve(first).released, shop.review.remap(second, "남부영업팀").released) == (0, 1)
    assert shop.triples.facts("순매출")[0].object == URN + "South"


def test_rejection_holds_for_later_triples_until_undone(shop):
    first, second = submit(shop, "순매출액 | RelatedTo | 북부영업탐").review_ids
    shop.review.reject(first)
    assert shop.review.items() == []
    assert submit(shop, "순매출액 | IsA | 매출").action == "DISCARD"
    shop.review.undo(first)
    assert [(i.id, i.proposal.weight) for i in shop.review.items()] == [(first, 2), (second, 1)]


def test_a_shared_label_is_settled_for_its_waiting_triples_only(shop):
    (item,) = submit(shop, "센터 | RelatedTo | 우편료").review_ids
    with pytest.raises(InputError, match="equally near"):
        shop.review.approve(item)
    with pytest.raises(InputError, match="predicate"):
        shop.review.remap(item, "PartOf")
    assert shop.review.remap(item, "Hub").released == 1
    assert submit(shop, "센터 | RelatedTo | 우편료").action == "STORE"
    assert submit(shop, "센터 | RelatedTo | 반품").review_ids == (item,)


def test_new_instance_and_new_term(shop):
    shop.review.approve(submit(shop, "해외사업단 | 운영 | 강남점", subject_type="팀").review_ids)
    assert shop.ontology.glossary.labelled("해외사업단")[0].broader == (URN + "Team",)
    assert len(shop.triples.facts("강남점")) == 1

    (item,) = submit(shop, "순매출액 | RelatedTo | 우편료").review_ids
    shop.review.decide([Decision(item, "create", term="매출", text="조정 순매출", definition="조정한 값")])
    made = shop.ontology.glossary.labelled("순매출액")[0]
    assert (made.label("ko"), made.definition("ko")) == ("조정 순매출", "조정한 값")
    assert shop.triples.facts("우편료")[0].subject == made.iri


def test_an_approved_contradiction_supersedes_only_what_it_contradicts(shop):
    moved = date(2025, 7, 1)
    shop.triples.submit([triple("북부영업팀 | 소재지 | 서울", document="a"), triple("북부영업팀 | 예산 | 5")])
    (item,) = submit(shop, "북부영업팀 | 소재지 | 부산", valid_from=moved).review_ids
    shop.review.approve(item)

    def held(**options):
        return [(f.object_label, f.valid_from, f.valid_to, f.state) for f in shop.triples.facts("North", **options)]

    assert held(ended=True) == [
        ("서울", None, None, "superseded"),
        ("5", None, None, "current"),
        ("서울", None, moved, "current"),
        ("부산", moved, None, "current"),
    ]
    shop.review.undo(item)
    assert held() == [("서울", None, None, "current"), ("5", None, None, "current")]


def test_a_fact_never_changes_a_metric(shop):
    shop.review.approve(submit(shop, "순매출 | CalculatedFrom | 우편료").review_ids)
    assert len(shop.triples.facts("순매출")) == 1
    assert shop.ask("순매출은?").rows == [[155]]


def test_retraction_keeps_the_history(shop):
    submit(shop, "순매출 | IsA | 매출")
    shop.triples.retract(shop.triples.facts("매출")[0].id)
    submit(shop, "순매출 | IsA | 매출")
    assert [fact.state for fact in shop.triples.facts("매출", ended=True)] == ["retracted"]


def test_a_glossary_change_judges_the_queue_again(shop):
    submit(shop, "순매출액 | IsA | 매출")
    edit(shop, AmendTerm(URN + "순매출", Term(URN + "순매출", (Label("순매출액", "ko", "alt"),))))
    assert shop.review.items() == []
    assert len(shop.triples.facts("매출")) == 1


@pytest.mark.parametrize(
    ("decision", "left"), [({"action": "remap", "term": "남부영업팀"}, ["남부영업팀"]), ({"action": "reject"}, [])]
)
def test_facts_that_lose_a_term_are_flagged(shop, decision, left):
    submit(shop, "북부영업팀 | 운영 | 강남점")
    edit(shop, PutTerm("glossary", URN + "North", None))
    (item,) = shop.review.items()
    assert (item.proposal.kind, item.proposal.title) == ("orphan", "북부영업팀")
    shop.review.decide([Decision(item.id, **decision)])
    assert [fact.subject_label for fact in shop.triples.facts("강남점")] == left
    shop.review.undo(item.id)
    assert [fact.subject_label for fact in shop.triples.facts("강남점")] == ["북부영업팀"]


def test_teaching_a_word_fixes_the_questions_that_it_stopped(shop):
    assert shop.ask("매장별 알짜소득").status != "answered"
    assert [(each.word, each.examples) for each in shop.words.missing()] == [("알짜소득", ("매장별 알짜소득",))]
    taught = shop.words.teach("알짜소득", "Net Sales")
    assert (taught.asked, taught.fixed, shop.words.missing()) == (1, 1, [])
    assert shop.ask("매장별 알짜소득").status == "answered"
    shop.review.undo(taught.item)
    assert shop.ask("매장별 알짜소득").status != "answered"


def test_drafts_wait_in_the_queue(open_workspace, scripted_model):
    shop = open_workspace(**FILES, settings="language: ko\n" + scripted_model.settings())
    scripted_model.say(
        {"definition": "판 금액의 합", "synonyms": ["총판매액", "반품"], "korean": "", "english": "gross"}
    )
    assert shop.review.draft(limit=1) == 3
    definition, synonym, translation = (item.id for item in shop.review.items("draft"))
    shop.review.decide(
        [
            Decision(definition, "correct", text="할인 전 금액"),
            Decision(synonym, "approve"),
            Decision(translation, "reject"),
        ]
    )
    term = shop.ontology.glossary.labelled("총판매액")[0]
    assert (term.id, term.definition("ko")) == ("총매출", "할인 전 금액")
    assert shop.review.backlog().drafts_unchanged == pytest.approx(1 / 3)


@pytest.mark.parametrize("meant", [None, "강남점"])
def test_a_misspelt_row_waits_with_the_row_as_its_candidate_and_teaches_no_synonym(shop, meant):
    verdict = submit(shop, "북부영업팀 | 운영 | 강냠점")
    assert (verdict.status, [each.label for each in verdict.candidates]) == ("REVIEW", ["강남점"])
    [item], terms = verdict.review_ids, len(shop.ontology.glossary.terms)
    assert (shop.review.remap(item, meant) if meant else shop.review.approve(item)).released == 1
    assert [fact.object_label for fact in shop.triples.facts("강남점")] == ["강남점"]
    assert len(shop.ontology.glossary.terms) == terms


def test_a_misspelt_name_that_several_rows_bear_is_queued_too(shop):
    assert [each.label for each in submit(shop, "북부영업팀 | 운영 | 역젼점").candidates] == ["역전점"]
