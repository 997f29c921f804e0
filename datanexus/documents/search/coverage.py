"""How much of what a question speaks of a text holds."""

from collections.abc import Collection, Sequence

from datanexus.documents.search.index import TextIndex
from datanexus.documents.search.queries import SYNONYM, Topic, spelt
from datanexus.documents.search.words import pieces_of

MAX_TOPICS = 30
UNKNOWN_RARITY = 0.7
"""A word that no passage holds is missed nearly as much as the rarest one."""
UNKNOWN_VERB = 0.2
"""A spoken verb is in no document, whatever it asks about."""
_VERB_ENDINGS = ("나요", "가요", "까요", "어요", "아요", "니까", "죠", "야", "까", "줘", "꿔")


class Needs:
    """The question's topics, each with its worth and with the pieces of text that say it."""

    def __init__(self, topics: Sequence[Topic], index: TextIndex) -> None:
        worths = sorted(((_worth(topic, index), topic) for topic in topics), key=lambda each: -each[0])[:MAX_TOPICS]
        self._total = sum(worth for worth, _ in worths)
        self._sayings: dict[str, list[tuple[str, float, frozenset[str]]]] = {}
        for worth, topic in worths:
            for share, word in ((1.0, topic.said), *((SYNONYM, each) for each in topic.synonyms)):
                pieces = frozenset(pieces_of(word))
                for piece in pieces:
                    self._sayings.setdefault(piece, []).append((topic.said, worth * share, pieces))

    def pieces_in(self, text: str, among: Collection[str] | None = None) -> set[str]:
        return {piece for piece in (self._sayings if among is None else among) if piece in text}

    def met_by(self, found: set[str]) -> float:
        """From 0 to 1."""
        met: dict[str, float] = {}
        for piece in found:
            for topic, worth, pieces in self._sayings[piece]:
                met[topic] = max(met.get(topic, 0), worth * (len(pieces & found) / len(pieces)) ** 2)
        return round(sum(met.values()) / self._total, 6)


def _worth(topic: Topic, index: TextIndex) -> float:
    rarities = [max(index.rarity(token) for token, _ in spelt(word)) for word in (topic.said, *topic.synonyms)]
    unknown = UNKNOWN_VERB if topic.said.endswith(_VERB_ENDINGS) else UNKNOWN_RARITY
    return topic.weight * (rarities[0] or max(rarities) or index.greatest_rarity * unknown)
