"""A follow-up is written into the question before it, which is then read like any other."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import timedelta
from typing import NamedTuple

from datanexus.compiler.fields import fields_in
from datanexus.language.calendar import MONTHS, shifted
from datanexus.language.lexicon import keys
from datanexus.language.text import Spanning, key
from datanexus.messages import say
from datanexus.ontology.plan import Not
from datanexus.reader.attaching import attach
from datanexus.reader.deciding import Decided
from datanexus.reader.doubts import Absent, Ambiguous, Unreadable
from datanexus.reader.parts import Figure, Filter, Group, Number, Part, Rank, Sort, Thing, Trait, When, Word
from datanexus.reader.scene import Scene
from datanexus.reader.senses import parts_of
from datanexus.reader.tokens import Token


class Edit(NamedTuple):
    """Offsets in the earlier question as typed."""

    start: int
    end: int
    text: str


def fragment(scene: Scene) -> list[Part] | None:
    """The parts of a question that leans on the one before it; None if it stands alone."""
    choice = tuple(each.meaning[0] if each.kind == "term" else None for each in scene.tokens)
    try:
        wanted = _wanted(parts_of(scene, choice))
        parts = attach(list(wanted), scene)
    except (Unreadable, Absent, Ambiguous):
        return None
    nouns = [each for each in _nouns(parts) if not any(getattr(other, "noun", None) is each for other in parts)]
    opening = scene.before(scene.tokens[0]) if scene.tokens else frozenset()
    marked = (
        len(wanted) < len(scene.tokens)
        or "following" in (scene.said if scene.korean else opening)
        or bool(scene.said & {"replacing", "again"})
    )
    if not parts and "listing" in scene.said:
        return [Word({"listing": ""})]
    if not parts or (len(nouns) > 1 and not all(isinstance(each, Figure) for each in nouns)):
        return None
    if not nouns:
        return parts if marked or "listing" not in scene.said else None
    is_bare = len(parts) == 1 and scene.said.isdisjoint({"asking", "request", "how_much", "total", "all", "listing"})
    return (
        parts
        if marked
        or (
            is_bare
            and (
                (isinstance(nouns[0], Figure) and len(scene.tokens) == 1)
                or (scene.after(scene.tokens[-1]) & {"topic"} and len(scene.tokens) <= 2)
            )
        )
        else None
    )


def _wanted(parts: list[Part]) -> list[Part]:
    """Of "A instead of B" and B 말고 A, only A."""
    parts = [each for each in parts if "swap" not in each.kinds]
    for at, part in enumerate(parts):
        if isinstance(part, Word) and "instead" in part.tags:
            return parts[:at]
        if isinstance(part, Word) and "instead_after" in part.tags and parts[at + 1 :]:
            return parts[at + 1 :]
    return parts


def _nouns(parts: Sequence[Part]) -> list[Part]:
    """Those inside a ranking too."""
    inner = [each.by for each in parts if isinstance(each, Rank | Sort) and each.by]
    return [each for each in (*parts, *inner) if isinstance(each, Figure | Thing | Trait)]


def merged(earlier: Decided, parts: Sequence[Part], scene: Scene) -> str | None:
    """The earlier question, with each part in place of its like or, where there is none, added."""
    old = earlier.scene
    edits: list[Edit] = []
    added: list[tuple[Part, str]] = []
    if "listing" in parts[0].kinds:
        counts = [
            Edit(*_extent(each, old), "")
            for each in old.tokens
            if each.kind == "word" and {"count", "count_after"} & {*each.meaning}
        ]
        text = _written(old, counts, []) if counts else None
        return text and say("reader.listing", "ko" if old.korean else "en", question=text)
    if len(parts) == 1 and isinstance(parts[0], Word) and parts[0].tags.get("function") == "sum":
        groups = [Edit(*_extent(each, old), "") for each in earlier.parts if isinstance(each, Group)]
        return _written(old, groups, []) if groups and not earlier.plan.limit else None
    described = [each.noun for each in parts if isinstance(each, Filter)]
    for part in (each for each in parts if each not in described):
        if isinstance(part, Number) and (
            rank := next((each for each in earlier.parts if isinstance(each, Rank)), None)
        ):
            part = replace(rank, by=None)
        places = _places(part, earlier, scene)
        if isinstance(part, Rank) and not part.by and places:
            edits += _reranked(part, places[0], old, scene)
            continue
        if edit := _period_before(part, earlier):
            edits.append(edit)
            continue
        typed = _in_earlier_year(part, _typed(part, scene), earlier)
        if isinstance(part, Figure | Filter) and "adding" in scene.said and places:
            end = old.text.ends[places[-1].end]
            edits.append(Edit(end, end, f", {typed}" if isinstance(part, Figure) else f" vs {typed}"))
        elif places:
            edits += [Edit(*_extent(each, old), "" if at else typed) for at, each in enumerate(places)]
        elif isinstance(part, Figure | Thing):
            return None
        else:
            added.append((part, typed))
    return _written(old, sorted(edits), added)


def _extent(part: Spanning, scene: Scene) -> tuple[int, int]:
    start = scene.with_by(part) if isinstance(part, Group) else part.start
    return scene.text.starts[start], scene.text.ends[part.end]


def _typed(part: Part, scene: Scene) -> str:
    start, end = _extent(part, scene)
    by_suffix = isinstance(part, Group) and scene.korean and "by" in scene.after(part)
    return scene.text.raw[start:end] + " 기준" * by_suffix


def _places(part: Part, earlier: Decided, scene: Scene) -> Sequence[Spanning]:
    """What the part replaces."""
    old = earlier.parts
    if isinstance(part, Filter):
        if isinstance(part.condition, Not):
            return [each for each in old if isinstance(each, Filter) and each.condition == part.condition.condition]
        return list(_alike(part, earlier, scene)) or _displaced(part, earlier, scene)
    if isinstance(part, When):
        tokens = [each for each in earlier.scene.tokens if each.kind == "period"]
        whens = [each for each in old if isinstance(each, When)][:1]
        return [each for each in tokens if whens and whens[0].start <= each.start < whens[0].end]
    if isinstance(part, Group):
        groups = [each for each in old if isinstance(each, Group)]
        alike = [each for each in groups if bool(each.field.grain) == bool(part.field.grain)]
        return (
            (alike or groups)
            if _replaces(scene)
            else []
            if "adding" in scene.said and not (alike and part.field.grain)
            else alike
        )
    if isinstance(part, Figure):
        return [each for each in _nouns(old) if isinstance(each, Figure)] or _numbers(old, earlier.scene)
    if isinstance(part, Trait) and scene.type_of(part.field) == "number":
        return [each for each in _nouns(old) if isinstance(each, Figure)] or _numbers(old, earlier.scene)
    if isinstance(part, Thing) or (isinstance(part, Trait) and "topic" in scene.after(part) and earlier.plan.measures):
        things = [each for each in old if isinstance(each, Thing) and not each.verbal]
        plain = [each for each in old if isinstance(each, Group) and not each.field.grain]
        grouped = [each for each in earlier.scene.spoken("term") if any(g.start <= each.start < g.end for g in plain)]
        return things if len(things) == 1 else grouped if len(grouped) == 1 else []
    return [each for each in old if type(each) is type(part) and not isinstance(each, Word | Trait)]


def _numbers(parts: Sequence[Part], scene: Scene) -> list[Part]:
    return [each for each in _nouns(parts) if isinstance(each, Trait) and scene.type_of(each.field) == "number"]


def _alike(new: Filter, earlier: Decided, scene: Scene) -> Iterator[Spanning]:
    """The earlier values and segments on the same columns; or the whole of an earlier condition on a number."""
    inside = [each for each in scene.tokens if new.start <= each.start < new.end and each.kind == "term"]
    kinds = scene.bindings.kinds
    terms = [sense.term for each in inside for sense in each.meaning] or [
        each.term for each in fields_in([new.condition])
    ]
    columns = set().union(
        *(scene.meanings.columns(each) for each in terms if kinds.get(each) in ("attribute", "segment"))
    )
    values = [
        token
        for token, sense in zip(earlier.scene.tokens, earlier.choice, strict=True)
        if sense and (sense.values or kinds[sense.term] == "segment") and scene.meanings.columns(sense.term) & columns
    ]
    filters = [each for each in earlier.parts if isinstance(each, Filter)]
    excluded = [each for each in filters if isinstance(each.condition, Not)]
    for token in values:
        yield next((each for each in excluded if each.start <= token.start < each.end), token)
    if not values:
        numbers = {
            each
            for each in terms
            if each in scene.bindings.attributes and scene.bindings.attributes[each].type == "number"
        }
        yield from (each for each in filters if numbers & {field.term for field in fields_in([each.condition])})


def _reranked(new: Rank, rank: Spanning, old: Scene, scene: Scene) -> Iterator[Edit]:
    """ "Top 10" changes the number, and "the lowest" the direction; each keeps the rest."""
    assert isinstance(rank, Rank)

    def first(where: Scene, kind: str) -> Token | None:
        return next(
            (each for each in where.tokens if each.kind == kind and (kind != "word" or "extreme" in each.meaning)), None
        )

    word, number = first(old, "word"), first(old, "number")
    new_word, new_number = first(scene, "word"), first(scene, "number")
    if word and new_word and new.descending != rank.descending:
        yield Edit(*_extent(word, old), scene.typed(new_word))
    if new_number and number and (rank.count or any(isinstance(each, Number) for each in old.parts)):
        yield Edit(*_extent(number, old), scene.typed(new_number))
    elif new_number:
        yield Edit(len(old.text.raw), len(old.text.raw), f" {scene.typed(new_number)}")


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


def may_stand_alone(parts: Sequence[Part]) -> bool:
    return any(isinstance(each, Figure) for each in _nouns(parts))


def is_yes(reply: str) -> bool:
    return key(reply) in keys("replies", "yes")


def _replaces(scene: Scene) -> bool:
    words = (each.meaning for each in scene.tokens if each.kind == "word")
    return "replacing" in scene.said or any({"swap", "instead", "instead_after"} & {*each} for each in words)


def _period_before(part: Part, earlier: Decided) -> Edit | None:
    """ "And the month before?" is the earlier question's period, moved back."""
    grain = part.earlier if isinstance(part, When) else part.tags.get("base") if isinstance(part, Word) else None
    tokens = [each for each in earlier.scene.tokens if each.kind == "period"]
    if not grain or len(tokens) != 1:
        return None
    period, grain = tokens[0].meaning.period, tokens[0].meaning.grain if grain == "period" else grain
    if not (grain and period.start and period.end) or (
        grain in MONTHS and (period.start.day, period.end.day) != (1, 1)
    ):
        return None
    return Edit(
        *_extent(tokens[0], earlier.scene),
        f"{shifted(period.start, grain, -1)} ~ {shifted(period.end, grain, -1) - timedelta(1)}",
    )


def _displaced(new: Filter, earlier: Decided, scene: Scene) -> list[Token]:
    """After one store, "and Seoul?" means all of Seoul; after a category, a product stands for itself."""
    home, found = scene.home(new.condition), []
    tokens = zip(earlier.scene.tokens, earlier.choice, strict=True)
    for token, sense in tokens if home and not scene.said & {"only", "among", "again"} else ():
        if sense and sense.values and home:
            theirs = scene.bindings.entity_of[sense.term]
            finer = scene.meanings.identifies(sense.term) and scene.leads(theirs, home)
            found += [token] * (
                finer
                or (
                    scene.names_rows(new.condition)
                    and scene.leads(home, theirs)
                    and not scene.meanings.is_person(theirs)
                )
            )
    return found


def _in_earlier_year(part: Part, typed: str, earlier: Decided) -> str:
    """After March 2025, "and April?" is April 2025."""
    periods = [each.meaning.period for each in earlier.scene.tokens if each.kind == "period"]
    if not isinstance(part, When) or len(part.periods) != 1 or part.periods[0].has_year or len(periods) != 1:
        return typed
    start, end = periods[0].start, periods[0].end
    if not start or not end or (end - timedelta(1)).year != start.year:
        return typed
    return f"{typed} {start.year}" if typed.isascii() else f"{start.year}년 {typed}"
