"""The ways in which a reading can end without a plan."""

from collections.abc import Iterable

from datanexus.language.text import Spanning
from datanexus.reader.vocabulary import Sense


class Unreadable(Exception):
    """The words do not fit together in this reading. The argument says why, for whoever works on the rules."""


class Unmet(Exception):
    """The plan does not do all that the question asks. No poorer reading may then take its place."""


class Misplaced(Unmet):
    """A phrase was taken in a sense that cannot be meant. One that ties with it may then be."""


class Ambiguous(Exception):
    """A phrase may mean any of several terms."""

    def __init__(self, phrase: Spanning, senses: Iterable[Sense]) -> None:
        self.start, self.end, self.senses = phrase.start, phrase.end, tuple(dict.fromkeys(senses))


class Unsaid(Exception):
    """A word is missing before a phrase. Each choice names a message that supplies one."""

    def __init__(self, phrase: Spanning, *choices: str) -> None:
        self.start, self.end, self.choices = phrase.start, phrase.end, choices


class Absent(Exception):
    """The question gives an attribute a value that it does not hold."""

    def __init__(self, phrase: Spanning, attribute: str) -> None:
        self.start, self.end, self.attribute = phrase.start, phrase.end, attribute
