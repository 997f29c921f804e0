"""After a glossary change only some queued triples are judged again. The outcome must be that of judging them all."""

import pytest

from datanexus import Nexus
from datanexus.catalog.browsing import Name
from datanexus.catalog.editing import BindingDraft, TermDraft
from datanexus.enforcer import upkeep
from tests.enforcer.shop import FILES, triple
from tests.workspaces import write_workspace

QUEUED = [
    "순매출액 | IsA | 매출", "북부영업탐 | 운영 | 강남점", "남부영업탐 | 소재지 | 부산", "센터 | RelatedTo | 매출",
    "순매출 | CalculatedFrom | 우편료", "서울 | 운영 | 강남점", "북부영업팀 | 소재즈 | 서울",
]  # fmt: skip
DRAFTS = {
    "a synonym": TermDraft("순매출", (Name("순매출", "ko"), Name("순매출액", "ko", "alt"))),
    "a nearer term": TermDraft("Other", (Name("북부영업탑", "ko"),)),
    "a term with that id": TermDraft("순매출액", (Name("알짜", "ko"),)),
    "a lost label": TermDraft("Seoul", (Name("서울", "ko"),)),
    "a renamed candidate": TermDraft("North", (Name("경기사업단", "ko"),)),
    "a move": TermDraft("Seoul", broader=("Team",)),
    "a formula": BindingDraft("metrics", "순매출", {"formula": "총매출 - Returns - Postage"}),
    "a predicate": TermDraft("BasedIn", (Name("소재지", "ko"), Name("소재즈", "ko", "alt"))),
    "a renamed predicate": TermDraft("Runs", (Name("관할", "ko"),)),
}


def queue_of(nexus):
    return sorted((x.proposal.title, x.proposal.weight, x.proposal.detail["reason"]) for x in nexus.review.items())


@pytest.mark.parametrize("draft", DRAFTS.values(), ids=DRAFTS)
def test_judging_some_gives_what_judging_all_does(draft, tmp_path):
    outcomes = []
    for name in ("some", "all"):
        with Nexus.open(write_workspace(tmp_path / name, **FILES)) as nexus:
            nexus.triples.submit(map(triple, QUEUED))
            before = queue_of(nexus)
            nexus.glossary.edit([draft])
            if name == "all":
                nexus.stores.shared(upkeep.LastInStep).ontology = None
            outcomes.append((queue_of(nexus), nexus.triples.tally()))
    assert outcomes[0] == outcomes[1]
    assert outcomes[0][0] != before


@pytest.mark.parametrize(
    ("draft", "expected"),
    [(TermDraft("매출", definitions={"ko": "판 금액"}), []), (DRAFTS["a predicate"], ["소재즈"])],
    ids=["a definition", "a predicate"],
)
def test_only_what_a_change_bears_on_is_judged_again(shop, monkeypatch, draft, expected):
    shop.triples.submit(map(triple, QUEUED))
    judged = []
    monkeypatch.setattr(upkeep, "judge_again", lambda _, submissions, __: judged.extend(submissions))
    shop.glossary.edit([draft])
    assert (len(shop.review.items()), [each.triple.predicate for each in judged]) == (len(QUEUED), expected)


def test_judging_again_commits_as_it_goes_and_is_taken_up_after_a_crash(shop, monkeypatch):
    shop.triples.submit(triple("순매출액 | IsA | 매출", passage=str(number)) for number in range(3))
    shop.glossary.edit([DRAFTS["a synonym"]])
    turns = iter([upkeep.judge_again])
    with monkeypatch.context() as patch, pytest.raises(StopIteration):
        patch.setattr(upkeep, "MANY", 2)
        patch.setattr(upkeep, "judge_again", lambda *given: next(turns)(*given))
        shop.review.items()
    assert shop.triples.tally() == {"REMAP": 2, "REVIEW": 1}
    assert (shop.review.items(), shop.triples.tally()) == ([], {"REMAP": 3})
