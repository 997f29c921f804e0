import pytest

from datanexus.messages import say
from tests.enforcer.shop import triple


@pytest.mark.parametrize(
    ("name", "term", "expected"),
    [("Net Sales", "순매출", "순매출로"), ("x", "반품", "반품으로"), ("x", "ROI", "ROI(으)로")],
)
def test_a_particle_follows_the_sound_of_a_korean_name(name, term, expected):
    assert expected in say("enforcer.synonym", "ko", name=name, terms=[term])


def test_a_name_that_looks_like_an_undecided_particle_stays_as_it_is():
    assert say("enforcer.unknown", "ko", name="말은(는) 값").startswith("'말은(는) 값'은 ")


def test_a_reason_is_given_in_the_callers_language_and_logged_in_the_workspaces(shop):
    [verdict] = shop.triples.submit([triple("Revenue | IsA | 매출")], language="en")
    assert verdict.reason == "'Revenue' is not in the glossary."
    assert "용어집" in shop.triples.rejections()[0].reason
