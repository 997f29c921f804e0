from hypothesis import given
from hypothesis import strategies as st

from datanexus.language.phrases import Phrases
from datanexus.language.text import Text

words = st.text("가나다", min_size=1, max_size=3)
OTHERS = {f"other{number}": 0 for number in range(100)}


@given(st.lists(st.dictionaries(words, st.integers(), max_size=6), min_size=1), st.text("가나다 ", max_size=12))
def test_phrases_built_on_earlier_ones_find_what_fresh_ones_do(editions, text):
    phrases = None
    for edition in editions:
        phrases = Phrases(OTHERS | edition, phrases)
        assert phrases.find(Text(text)) == Phrases(edition).find(Text(text))
