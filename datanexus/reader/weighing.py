"""Where one phrase has several kinds of meaning, which of them yields."""

from collections import defaultdict
from collections.abc import Mapping

from datanexus.language.lexicon import keys
from datanexus.language.text import Text
from datanexus.reader.tokens import LABEL, LAST_RESORT, STORED, WORD, Span, Token


def weighed(text: Text, tokens: list[Token]) -> list[Token]:
    """A word is taken for a filler, and a label for a verb, only when it can be read as nothing else."""
    spans: dict[str, set[Span]] = defaultdict(set)
    for each in tokens:
        is_label = each.kind == "term" and each.cost <= STORED
        spans["label" if is_label else "weak" if each.cost == LAST_RESORT else each.kind].add((each.start, each.end))
        if each.kind == "word" and not _OVER_LABELS.isdisjoint(each.meaning):
            spans["operator"].add((each.start, each.end))
    costs = ((each, _WEIGHERS[each.kind](text, each, spans, tokens)) for each in tokens if each.kind in _WEIGHERS)
    others = [each for each in tokens if each.kind not in _WEIGHERS]
    return others + [each if cost == each.cost else each._replace(cost=cost) for each, cost in costs if cost]


def _as_filler(text: Text, token: Token, spans: Mapping[str, set[Span]], tokens: list[Token]) -> float | None:
    span, tags, typed = (token.start, token.end), token.meaning, text.typed(token.start, token.end)
    commands = typed.isascii() and tags.keys() <= {"request", "listing", "adding"}
    if commands and not _may_be_imperative(text, token, tokens):
        return None
    rivals = {kind for kind in ("label", "term", "word", "number", "verb") if span in spans[kind]}
    later = (each for each in tokens if each.start == token.end and each.kind in ("light", "word"))
    joined = any(each.meaning.keys() & _AFTER_A_NOUN for each in later)
    asks = "request" in tags and not typed.endswith("s") and not (joined and "label" in rivals)
    if not rivals or (asks and _opens_clause(text, token, is_name=bool(rivals & {"label", "term"}))):
        return token.cost
    if "grammar" in tags and not ("label" in rivals and typed.isupper() and not text.raw.isupper()):
        return token.cost
    # "Where" at the start asks for a place, and "over" before a number compares.
    compares = any(start == token.end for start, _ in spans["number"] - spans["period"])
    if "word" in rivals and (compares or text.key[: token.end] in keys("operators", "asks_where")):
        return None
    if "label" in rivals or ("term" in rivals and text.key[token.start : token.end] in keys("labels", "name")):
        return LAST_RESORT if asks or "grammar" in tags else None
    return LAST_RESORT - 0.1 if rivals != {"verb"} or "link" in tags else token.cost


def _opens_clause(text: Text, token: Token, *, is_name: bool) -> bool:
    earlier = text.raw[: text.starts[token.start]].replace("?", ".").rpartition(".")[2]
    after_comma = "," in text.gap(token.start) and ("filler" in token.meaning or not is_name)
    return after_comma or earlier.strip().lower() in ("", "please")


def _as_verb(text: Text, token: Token, spans: Mapping[str, set[Span]], tokens: list[Token]) -> float | None:
    """A label is a verb only by its form, or by the word after it."""
    span, typed = (token.start, token.end), text.typed(token.start, token.end).lower()
    if text.key[token.start : token.end] in keys("light", "naming") and any(
        start == token.end for start, _ in spans["label"]
    ):
        return None  # "A player called Kim" made no call.
    if token.cost <= LABEL or not any(span in spans[kind] for kind in ("label", "word", "period")):
        return token.cost
    following = [each for each in tokens if each.start == token.end]
    cues = {tag for each in following if each.kind in ("word", "ending") for tag in each.meaning}
    if typed.isascii():
        inverted = any(each.kind == "light" and "aux" in each.meaning and each.end < token.start for each in tokens)
        is_verb = typed.endswith(("ed", "ing")) or (inverted and not typed.endswith("s"))
    else:
        describes = {"date", "segment"} & {*dict(token.meaning)} and any(each.kind == "term" for each in following)
        is_cued = cues & {"count_after", "not", "does", "object", "extreme"}
        is_verb = span not in spans["label"] or bool(describes or is_cued)
    return token.cost if is_verb or cues & {"amount", "quantity", "grain"} else None


def _as_number(text: Text, token: Token, spans: Mapping[str, set[Span]], tokens: list[Token]) -> float | None:
    """What can be a year is a number only where something is compared with it."""
    if (token.start, token.end) not in spans["period"] or token.meaning.unit not in (None, "year"):
        return token.cost
    if token.meaning.unit and token.meaning.value > _LONGEST_YEARS:
        return None
    beside = (each for each in tokens if each.end == token.start or each.start == token.end)
    cues = {"compare", "compare_after", "between", "through", "and", "copula", "naming"}
    is_compared = any(
        (each.kind == "term" and not token.meaning.unit) or (each.kind in ("word", "light") and cues & {*each.meaning})
        for each in beside
    )
    return token.cost if is_compared else None


def _as_term(text: Text, token: Token, spans: Mapping[str, set[Span]], tokens: list[Token]) -> float:
    """A column may be called "average" or "highest"."""
    return max(token.cost, WORD + 0.02) if (token.start, token.end) in spans["operator"] else token.cost


def _as_ending(text: Text, token: Token, spans: Mapping[str, set[Span]], tokens: list[Token]) -> float | None:
    """Standing by itself, 과 is a department if a label says so, and 중인 a word."""
    span = token.start, token.end
    if " " not in text.gap(token.start):
        return token.cost
    return LAST_RESORT if span in spans["label"] else token.cost + 0.01 * (span in spans["light"])


_LONGEST_YEARS = 200
_AFTER_A_NOUN = frozenset({"and", "by", "for", "from", "place", "with", "copula", "except", "per"})
_OVER_LABELS = frozenset({"function", "extreme", "count"})
_WEIGHERS = {"number": _as_number, "light": _as_filler, "verb": _as_verb, "term": _as_term, "ending": _as_ending}


def _may_be_imperative(text: Text, token: Token, tokens: list[Token]) -> bool:
    """ "Share" and "return" ask for something only where a sentence or a clause begins."""
    if token.start == 0 or text.gap(token.start).strip(" -'’"):
        return True
    return any(each.end == token.start and each.kind == "light" and "opens" in each.meaning for each in tokens)
