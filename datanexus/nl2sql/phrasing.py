"""Where a question's labels, numbers and cue words stand, for the checks that depend on their order."""

import re
import tomllib
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from datanexus.language.labels import find_labels, longest
from datanexus.language.numbers import find_numbers
from datanexus.ontology import Ontology

COMPARISONS = (">", ">=", "<", "<=")


@dataclass(frozen=True)
class Mention:
    start: int
    end: int
    typed: str
    senses: tuple[str, ...]
    """A query answers to the word if it uses any of them."""


class Phrasing:
    def __init__(self, text: str, terms: Collection[str], ontology: Ontology) -> None:
        """`terms` are those that the reader found, which leaves out what the caller may not see."""
        self._text = text
        spans = longest(find_labels(text, ontology))
        senses = [tuple(term for iri in span.iris if (term := ontology.term(iri).id) in terms) for span in spans]
        pairs = zip(spans, senses, strict=True)
        self.mentions = [Mention(s.start, s.end, text[s.start : s.end], each) for s, each in pairs if each]

    def says(self, cue: str) -> bool:
        return cued(cue, self._text)

    def says_outside_labels(self, cue: str) -> bool:
        found = _cues()[cue].finditer(self._text)
        return any(all(m.end <= each.start() or each.end() <= m.start for m in self.mentions) for each in found)

    def after(self, cue: str) -> list[Mention]:
        """Those that directly follow the cue, and do not merely qualify the next label."""
        ends = {each.end() + 1 for each in _cues()[cue].finditer(self._text)}
        return [each for each in self.mentions if each.start in ends and not self._qualifies(each)]

    def before(self, cue: str) -> list[Mention]:
        return [each for each in self.mentions if _cues()[cue].match(self._text, each.end)]

    def listed(self) -> Iterator[Mention]:
        """The columns that a question such as "Show the name and age of…" opens with."""
        at, between = 0, "opening"
        for mention in self.mentions:
            gap = self._text[at : mention.start]
            if not gap.strip() or _cues()[between].sub("", gap).strip(" ,") or self._qualifies(mention):
                return
            yield mention
            at, between = mention.end, "joining"

    def thresholds(self) -> Iterator[tuple[str, float]]:
        """Each number that is plainly a bound, with its operator."""
        for number in find_numbers(self._text):
            for operator in COMPARISONS:
                for each in _cues()[operator].finditer(self._text):
                    gap = number.start - each.end() if each[0].isascii() else each.start() - number.end
                    if gap in (0, 1):
                        yield operator, number.value / (100 if number.unit == "%" else 1)

    def _qualifies(self, mention: Mention) -> bool:
        return any(each.start == mention.end + 1 for each in self.mentions)


def cued(cue: str, text: str) -> bool:
    return bool(_cues()[cue].search(text))


@cache
def _cues() -> dict[str, re.Pattern[str]]:
    listed = tomllib.loads(Path(__file__).with_name("cues.toml").read_text("utf-8"))
    spelled = {cue: (rf"\b{word}\b" if word.isascii() else word for word in words) for cue, words in listed.items()}
    return {cue: re.compile("|".join(words), re.IGNORECASE | re.ASCII) for cue, words in spelled.items()}
