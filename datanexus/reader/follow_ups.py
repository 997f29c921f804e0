"""A follow-up is written into the question before it, which is then read like any other."""

from collections.abc import Iterator, Sequence
from datetime import timedelta
from typing import NamedTuple

from datanexus.language.calendar import MONTHS, shifted
from datanexus.language.lexicon import keys
from datanexus.language.numbers import find_numbers
from datanexus.language.text import Spanning, key
from datanexus.messages import say
from datanexus.ontology.plan import Not
from datanexus.reader.attaching import attach
from datanexus.reader.decided import Decided
from datanexus.reader.doubts import Absent, Ambiguous, Unmet, Unreadable
from datanexus.reader.follow_up_doubts import is_another_count, is_doubtful, loses_a_word
from datanexus.reader.hearing import Heard
from datanexus.reader.parts import Figure, Filter, Group, Number, Part, Rank, Thing, Trait, When, Word, nouns_in
from datanexus.reader.replacements import replaced_by, replaces
from datanexus.reader.scene import Scene
from datanexus.reader.senses import parts_of


class Edit(NamedTuple):
    """Offsets in the earlier question as typed."""

    start: int
    end: int
    text: str


def fragment(scene: Scene) -> tuple[list[Part], bool]:
    """The parts of a question that may lean on the one before it, and whether it plainly does."""
    choice = tuple(each.meaning[0] if each.kind == "term" else None for each in scene.tokens)
    try:
        parts = attach(_wanted(parts_of(scene, choice)), scene)
    except (Unreadable, Unmet, Absent, Ambiguous):
        return [], False
    if leaning := _leaning(parts, scene):
        return leaning, True
    is_bare = len(parts) == 1 and isinstance(parts[0], Figure | Trait)
    return parts if is_bare and not scene.said & {"total", "all", "all_time", "listing"} else [], False


def is_of_its_rows(part: Part, earlier: Decided | None) -> bool:
    """After "sales in Seoul", "what were the discounts" are those in Seoul. The stock need not be."""
    if not earlier or not (earlier.plan.conditions or earlier.plan.limit):
        return False
    scene = earlier.scene
    if isinstance(part, Trait):
        return any(scene.reaches(each, part.field) for each in filter(None, earlier.shown))
    return isinstance(part, Figure) and {*scene.meanings.homes(part.measure)} <= {*earlier.subjects}


def _leaning(parts: list[Part], scene: Scene) -> list[Part] | None:
    if not parts:
        return [Word({"listing": ""})] if "listing" in scene.said else None
    described = [each.noun for each in parts if isinstance(each, Filter)]
    nouns = [each for each in nouns_in(parts) if each not in described]
    if len(nouns) > 1 and not all(isinstance(each, Figure) for each in nouns):
        return None
    if _counts_a_value(scene):
        return parts
    leans = _is_bare(parts, scene) if nouns else "listing" not in scene.said
    return parts if leans or _is_marked(scene) else None


def _counts_a_value(scene: Scene) -> bool:
    """남성은 몇 명이야 names no rows but by a value, so it counts those that were counted before."""
    first, *others = scene.tokens
    is_value = first.kind == "term" and any(each.values for each in first.meaning) and "topic" in scene.after(first)
    return is_value and len(others) == 1 and others == scene.spoken("word", "count_after")


def _is_marked(scene: Scene) -> bool:
    """ "What about", "instead", "for all stores", "... then", 그럼."""
    opening = scene.said if scene.korean else scene.before(scene.tokens[0])
    is_phrase = (
        not scene.korean
        and not opening & {"request", "asking"}
        and bool(opening & {"of", "all"})
        and not scene.spoken("word")
    )
    points = "pointing" in scene.after(scene.tokens[-1])
    return "following" in opening or "again" in scene.said or replaces(scene) or is_phrase or points


def _is_bare(parts: Sequence[Part], scene: Scene) -> bool:
    """ "Returns?", 직원 수는?; and "how many orders?", as all that ever were are seldom meant."""
    if scene.after(scene.tokens[-1]) & {"topic", "request", "how_much", "asking", "who"} == {
        "topic"
    } and not scene.spoken("period"):
        return True
    if len(parts) > 1 or scene.said & {"total", "all", "listing", "there"}:
        return False
    if "adding" in scene.after(scene.tokens[-1]):  # 부서도, "salary too"
        return True
    (part,), meanings = parts, scene.meanings
    homes = meanings.homes(part.measure) if isinstance(part, Figure) else ()
    if (
        any(map(meanings.changes, homes))
        and ("topic" in scene.said or scene.spoken("word", "count"))
        and "request" not in scene.said
    ):
        return True
    is_word = isinstance(part, Figure) and len(scene.tokens) == 1
    return is_word and not scene.said & {"asking", "request", "how_much"}


def refers_back(scene: Scene) -> bool:
    """ "Their returns", 그 상품들의 재고."""
    return any("anaphor" in scene.before(each) for each in scene.tokens[:1])


def _wanted(parts: list[Part]) -> list[Part]:
    """Of "A instead of B" and B 말고 A, only A. To "drop B" is to leave it out."""
    parts = [each for each in parts if "swap" not in each.kinds]
    if parts and "remove" in parts[0].kinds:
        return [Word({"except": ""}).at(parts[0]), *parts[1:]]
    for at, part in enumerate(parts):
        if isinstance(part, Word) and "instead" in part.tags:
            return parts[:at]
        if isinstance(part, Word) and "instead_after" in part.tags and parts[at + 1 :]:
            return parts[at + 1 :]
    return parts


def merged(earlier: Decided, parts: Sequence[Part], scene: Scene) -> str | None:
    """The earlier question, with each part in place of its like or, where there is none, added."""
    word = parts[0] if len(parts) == 1 else None
    if isinstance(word, Word) and ("listing" in word.tags or word.tags.get("function") == "sum"):
        return _as_list(earlier) if "listing" in word.tags else _as_total(earlier)
    if loses_a_word(parts, scene):
        return None
    edits: list[Edit] = []
    added: list[tuple[Part, str]] = []
    described = [each.noun for each in parts if isinstance(each, Filter)]
    if _counts_a_value(scene):
        counted = [each for each in parts if isinstance(each, Figure)]
        if [scene.meanings.counts(each.measure) for each in counted] != [
            *map(scene.meanings.counts, earlier.plan.measures)
        ]:
            return None
        parts = [each for each in parts if each not in counted]
    for part in (each for each in parts if each not in described):
        typed = _in_earlier_year(part, _typed(part, scene), earlier)
        if is_doubtful(part, earlier, scene):
            return None
        if (made := _edits(part, typed, earlier, scene)) is not None:
            edits += made
        elif isinstance(part, Figure | Thing) or is_another_count(part, earlier, scene):
            return None
        else:
            added.append((part, typed))
    return _written(earlier.scene, sorted(edits), added)


def _as_list(earlier: Decided) -> str | None:
    """ "List them"."""
    old = earlier.scene
    counts = [Edit(*_extent(each, old), "") for each in old.spoken("word", "count", "count_after")]
    text = _written(old, counts, []) if counts else None
    return text and say("reader.listing", "ko" if old.korean else "en", question=text)


def _as_total(earlier: Decided) -> str | None:
    """합계는?"""
    groups = [each for each in earlier.parts if isinstance(each, Group)]
    narrowed = any(
        isinstance(one, Filter) and each.start <= one.start < each.end for each in groups for one in earlier.parts
    )
    edits = [Edit(*_extent(each, earlier.scene), "") for each in groups]
    return _written(earlier.scene, edits, []) if groups and not (earlier.plan.limit or narrowed) else None


def _edits(part: Part, typed: str, earlier: Decided, scene: Scene) -> list[Edit] | None:
    """None if the earlier question has nothing like it."""
    old, rank = earlier.scene, next((each for each in earlier.parts if isinstance(each, Rank)), None)
    if rank and (isinstance(part, Number) or (isinstance(part, Rank) and not part.by)):
        return list(_reranked(part if isinstance(part, Rank) else rank, rank, old, scene))
    if edit := _period_before(part, earlier):
        return [edit]
    if not (places := replaced_by(part, earlier, scene)):
        return None
    if isinstance(part, Figure | Filter | When) and "adding" in scene.said:
        end = old.text.ends[places[-1].end]
        return [Edit(end, end, f" vs {typed}" if isinstance(part, Filter) else f", {typed}")]
    return [Edit(*_extent(each, old), "" if at else typed) for at, each in enumerate(places)]


def _extent(part: Spanning, scene: Scene) -> tuple[int, int]:
    start = scene.with_its_word(part, "by" if isinstance(part, Group) and not scene.korean else "most")
    return scene.text.starts[start], scene.text.ends[part.end]


def _typed(part: Part, scene: Scene) -> str:
    start, end = _extent(part, scene)
    if verb := next((each for each in scene.spoken("word", "remove") if each.start == part.start), None):
        return say("reader.except", "en", condition=scene.text.raw[scene.text.ends[verb.end] : end].strip())
    by_suffix = isinstance(part, Group) and scene.korean and "by" in scene.after(part)
    return scene.text.raw[start:end] + " 기준" * by_suffix


def _reranked(new: Rank, rank: Rank, old: Scene, scene: Scene) -> Iterator[Edit]:
    """ "Top 10" changes the number, and "the lowest" the direction; each keeps the rest."""
    if new.descending != rank.descending:
        for word, typed in zip(old.spoken("word", "extreme")[:1], scene.spoken("word", "extreme"), strict=False):
            yield Edit(*_extent(word, old), scene.typed(typed))
    counted = old.spoken("number") if rank.count or old.all(Number) else []
    for number in scene.spoken("number")[:1]:
        place = _extent(counted[0], old) if counted else (len(old.text.raw), len(old.text.raw))
        yield Edit(*place, " " * (not counted) + scene.typed(number))


def _written(old: Scene, edits: Sequence[Edit], added: Sequence[tuple[Part, str]]) -> str | None:
    text, at = "", 0
    for start, end, typed in dict.fromkeys(edits):
        if start < at:
            return None
        text, at = text + old.text.raw[at:start] + typed, end
    text = (text + old.text.raw[at:]).rstrip("?.! ")
    for part, typed in added:
        if old.korean:
            text = f"{typed} {text}" if isinstance(part, Filter | When | Group) else f"{text} {typed}"
        else:
            plain = isinstance(part, When) or (isinstance(part, Filter) and not isinstance(part.condition, Not))
            text = f"{text} {'for ' * plain}{'and ' * isinstance(part, Trait)}{typed}"
    return " ".join(text.split())


def may_stand_alone(parts: Sequence[Part], earlier: Decided | None) -> bool:
    """A measure may, unless that would silently drop what the earlier question had narrowed down."""
    is_narrowed = earlier and (earlier.plan.conditions or earlier.plan.limit)
    return not is_narrowed and any(isinstance(each, Figure) for each in nouns_in(parts))


def picked(reply: Heard, offered: Sequence[str], asked: str) -> str | None:
    """The option that a reply gives by its number, by "yes", or by words that only it has."""
    text, said = reply.text, [each for each in reply.best if each.kind not in ("light", "ending")]
    if len(offered) == 1 and text.key in keys("replies", "yes"):
        return offered[0]
    numbers = find_numbers(text.raw)
    if len(numbers) == 1 and len(said) <= 1 and numbers[0].value in range(1, len(offered) + 1):
        return offered[int(numbers[0].value) - 1]
    words = [text.key[each.start : each.end] for each in said]
    holding = [each for each in offered if all(word in key(each) for word in words)]
    return holding[0] if len(holding) == 1 and any(word not in key(asked) for word in words) else None


def _period_before(part: Part, earlier: Decided) -> Edit | None:
    """ "And the month before?" is the earlier question's period, moved back."""
    grain = part.earlier if isinstance(part, When) else part.tags.get("base") if isinstance(part, Word) else None
    tokens = [each for each in earlier.scene.tokens if each.kind == "period"]
    if not grain or len(tokens) != 1:
        return None
    period, grain = tokens[0].meaning.period, tokens[0].meaning.grain if grain == "period" else grain
    if MONTHS.get(str(grain), 0) < MONTHS.get(str(tokens[0].meaning.grain), 0):
        return None
    if not (grain and period.start and period.end) or (
        grain in MONTHS and (period.start.day, period.end.day) != (1, 1)
    ):
        return None
    return Edit(
        *_extent(tokens[0], earlier.scene),
        f"{shifted(period.start, grain, -1)} ~ {shifted(period.end, grain, -1) - timedelta(1)}",
    )


def _in_earlier_year(part: Part, typed: str, earlier: Decided) -> str:
    """After March 2025, "and April?" is April 2025."""
    periods = [each.meaning.period for each in earlier.scene.tokens if each.kind == "period"]
    if not isinstance(part, When) or len(part.periods) != 1 or part.periods[0].has_year or len(periods) != 1:
        return typed
    start, end = periods[0].start, periods[0].end
    if not start or not end or (end - timedelta(1)).year != start.year:
        return typed
    return f"{typed} {start.year}" if typed.isascii() else f"{start.year}년 {typed}"


def of_the_ranked(earlier: Decided, scene: Scene) -> str | None:
    """After a ranking, "their returns" is one more column of the same rows."""
    senses = [each.meaning[0].term for each in scene.spoken("term")]
    if scene.korean or earlier.scene.korean or len(scene.tokens) != 1 or not {*senses} & {*scene.bindings.metrics}:
        return None
    is_marked = any(isinstance(each, Figure) and "by" in earlier.scene.before(each) for each in earlier.parts)
    text = earlier.scene.text.raw.rstrip("?.! ")
    return say("reader.and_their", "en", question=text, of=scene.typed(scene.tokens[0])) if is_marked else None
