"""The ways to account for the whole of a question. One word left over means that there is none."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from operator import itemgetter

from datanexus.language.text import Text, is_hangul
from datanexus.reader.tokens import Token

Cover = tuple[Token, ...]
MAX_COVERS = 10
MARGIN = 2.6
"""How much more than the best cover another may cost and still be tried."""
_UNKNOWN = 10.0


def covers(text: Text, tokens: Iterable[Token]) -> list[Cover]:
    """The cheapest first. Of those that differ only in their fillers, one is kept."""
    starting: dict[int, list[Token]] = defaultdict(list)
    for token in tokens:
        if _may_stand(text, token):
            starting[token.start].append(token)
    paths: dict[int, list[tuple[float, Cover, tuple[int, ...]]]] = {len(text.key): [(0.0, (), ())]}
    for start in sorted(starting, reverse=True):
        found = [
            (cost + token.cost, (token, *rest), meant if token.kind in ("light", "ending") else (id(token), *meant))
            for token in starting[start]
            for cost, rest, meant in paths.get(token.end, ())
            if not rest or _may_follow(text, token, rest[0])
        ]
        found.sort(key=itemgetter(0))
        kept = {(path[2], path[1][0].kind == "ending"): path for path in reversed(found)}
        paths[start] = sorted(kept.values(), key=itemgetter(0))[:MAX_COVERS]
    whole = paths.get(0, []) if text.key else []
    return [cover for cost, cover, _ in whole if cost <= whole[0][0] + MARGIN]


def partial_cover(text: Text, tokens: Sequence[Token]) -> Cover:
    """The cover that leaves the least unknown. A Korean word is unknown from its start, or from a term's end."""
    ends, unknown = list(text.ends), []
    for index, start in enumerate(text.starts):
        for length, end in enumerate(ends[index:], 1):
            inside = text.joined(start)
            unknown.append(Token(start, end, "unknown", None, _UNKNOWN + length * 1.0 + inside * 3))
            if not text.joined(end):
                break
    return next(iter(covers(text, [*tokens, *unknown])), ())


def _is_syllable(text: Text, token: Token) -> bool:
    return token.end - token.start == 1 and is_hangul(text.key[token.start])


def _tags(token: Token) -> Iterable[str]:
    return token.meaning if token.kind in ("word", "light") else ()


def _may_stand(text: Text, token: Token) -> bool:
    """Korean is matched syllable by syllable, so the rules here keep 한도 from being read as 한 and 도."""
    if token.kind == "ending":
        begins_word = token.start == 0 or " " in text.gap(token.start)
        return token.start > 0 and not (begins_word and text.joined(token.end))
    if token.kind != "unknown" and _is_syllable(text, token) and text.joined(token.start):
        return "clings" in _tags(token)
    return True


def _may_follow(text: Text, left: Token, right: Token) -> bool:
    if not text.joined(left.end):
        return True
    if left.kind == "unknown":
        return (
            right.kind == "ending"
            or (right.kind != "unknown" and not _is_syllable(text, right))
            or "each_after" in _tags(right)
        )
    if left.kind == "ending":
        return right.kind not in ("ending", "unknown") and not _is_syllable(text, right)
    if not _is_syllable(text, left):
        return right.kind != "unknown" or left.kind == "term"
    if right.kind == "ending":
        return "alone" not in _tags(left) or text.joined(left.start)
    if right.kind == "unknown":
        return False
    return "prefix" in _tags(left) or text.joined(left.start) or "each_after" in _tags(right)
