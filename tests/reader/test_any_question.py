from hypothesis import given, settings
from hypothesis import strategies as st

from datanexus.errors import NexusError
from datanexus.reader.hearing import MAX_PIECES
from datanexus.reader.reading import Understood, Unread, read
from datanexus.reader.wording import Wording
from tests.reader.library import TODAY
from tests.reader.test_rules import CASES

QUESTIONS = [case[0] for case in CASES]
WORDS = sorted({word for case in CASES for word in f"{case[0]} {case[2]}".split()})
texts = st.lists(st.sampled_from(WORDS), min_size=1, max_size=9).map(" ".join)


def reading(library, text, *previous):
    return read(library.question(text, TODAY, previous=previous), library.ontology, library.stores)


@st.composite
def spliced(draw):
    first, last = (draw(st.sampled_from(QUESTIONS)).split() for _ in range(2))
    return " ".join(first[: draw(st.integers(1, len(first)))] + last[draw(st.integers(0, len(last))) :])


@settings(max_examples=400)
@given(st.one_of(texts, spliced()), st.lists(st.sampled_from(QUESTIONS), max_size=1))
def test_any_words_give_a_reading_or_a_refusal(library, text, previous):
    try:
        found = reading(library, text, *previous)
    except NexusError:
        return
    if isinstance(found, Understood):
        assert all(Wording(library.ontology, each, found.compiled.times).plan(found.plan) for each in ("en", "ko"))


@given(st.sampled_from(QUESTIONS), st.sampled_from(["zorblat", "뷁퀙"]), st.integers(0, 12))
def test_an_unknown_word_is_never_skipped(library, question, word, at):
    words = question.replace("'", "").split()
    assert (
        not isinstance(reading(library, " ".join([*words[:at], word, *words[at:]])), Understood)
        or "whose title" in question
    )


def test_a_text_past_the_limit_is_not_read(library):
    assert isinstance(reading(library, "sales " + "the " * (MAX_PIECES - 1)), Understood)
    assert isinstance(reading(library, "sales " + "the " * MAX_PIECES), Unread)
