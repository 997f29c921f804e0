"""Which of a question's conditions make the part of a share, and which the whole."""

from collections.abc import Sequence

from datanexus.compiler.outputs import unit_of
from datanexus.reader.doubts import Unreadable
from datanexus.reader.parts import Bound, Figure, Filter, Group, Rank, Sort, Thing, When, Word
from datanexus.reader.planning.outline import Outline, Restriction
from datanexus.reader.rules.measures import count_of
from datanexus.reader.scene import Scene


def share_of_rows(outline: Outline, scene: Scene) -> None:
    """ "What percent of orders" is of their count. Beside a rate, "what percent" adds nothing."""
    words = outline.words("share")
    if not words:
        return
    figures = [
        *outline.figures,
        *(each.by for each in (*outline.all(Rank), *outline.all(Sort)) if isinstance(each.by, Figure)),
    ]
    if figures and all(unit_of(each.measure, scene.bindings) == "%" for each in figures):
        outline.drop(*words)
    elif not figures:
        things = [each for each in outline.all(Thing) if not each.verbal and each is not outline.ranked]
        later = [each for each in things if each.start > words[0].start and not scene.korean]
        wholes = [each for each in things if scene.korean and scene.after(each) & {"among", "from"}]
        if thing := next(
            iter(later or wholes or reversed([each for each in things if each.start < words[0].start])), None
        ):
            outline.swap(thing, Figure(count_of(thing), start=thing.start, end=thing.end))
            outline.drop(*(each for each in things if each.field == thing.field))
            outline.head = outline.head if outline.head in outline.parts else None
        elif homes := {scene.home(each.condition) for each in outline.all(Filter)} or {
            scene.home(each.field) for each in outline.all(Group)
        }:
            if len(homes) > 1 or None in homes:
                raise Unreadable("a share of nothing")
            outline.add(Figure(count_of(Thing(str(homes.pop()))), start=words[0].start, end=words[0].end))


def part_of(word: Word, outline: Outline, scene: Scene, measured: Figure, *, grouped: bool) -> list[Restriction]:
    """With groups, a condition makes a part only if none of them stands between it and the word for the share."""
    items = [each for each in outline.restrictions if not isinstance(each, When)]
    telling = [each for each in items if not isinstance(each, Thing) or not _is_reached(each, measured, scene)]
    if (
        not scene.korean
        and any("to" in scene.before(each) and each.start > word.start for each in scene.tokens)
        and "ratio" in word.tags
    ):
        raise Unreadable("a ratio of one part to another")
    if grouped:
        groups = [
            each
            for each in (*outline.all(Group), outline.ranked, outline.head)
            if each and each.start != measured.start
        ]
        owned = not scene.korean and any(
            each.end <= word.start and scene.close(each, word, "owning") for each in groups
        )
        telling = [
            each
            for each in telling
            if not owned
            and not (each.start < word.start and scene.after(each) & {"comma", "among"})
            and not any(min(each.start, word.start) < group.start < max(each.start, word.start) for group in groups)
        ]
    part = _after_the_whole(telling, word, measured, outline, scene) if telling else []
    filters = [each for each in part if isinstance(each, Filter)]
    has_child = any(isinstance(each, Thing | Bound) for each in part)
    if (len(filters) > 1 and not has_child and not _is_marked(outline, scene)) or (not part and not grouped):
        raise Unreadable("a share with no one part")
    if any(each.joint == "versus" or (each.joint == "and" and "apart" in scene.said) for each in filters):
        raise Unreadable("shares of several parts")
    periods = [each for each in outline.all(When) if has_child and _is_inside(each, part, measured, scene)]
    return [*part, *periods]


def _is_reached(thing: Thing, measured: Figure, scene: Scene) -> bool:
    return all(scene.reaches(home, thing.field) for home in scene.meanings.homes(measured.measure))


def _is_marked(outline: Outline, scene: Scene) -> bool:
    return scene.korean and any(scene.after(each) & {"among"} for each in outline.parts)


def _is_inside(when: When, part: Sequence[Restriction], measured: Figure, scene: Scene) -> bool:
    return when.start > measured.start or (scene.korean and measured.start > max(each.start for each in part))


def _after_the_whole(
    items: list[Restriction], word: Word, measured: Figure, outline: Outline, scene: Scene
) -> list[Restriction]:
    if scene.korean:
        marked = [each for each in outline.parts if "among" in scene.after(each)]
        marked = marked or [each for each in outline.parts if "from" in scene.after(each) and each is measured]
        return [each for each in items if not marked or each.start >= marked[-1].end]
    if before := [
        each for each in items if each.start < word.start and not scene.before(each) & {"among", "of", "place"}
    ]:
        return before
    items = [each for each in items if each.start > word.start and "among" not in scene.before(each)] or items
    verbs = [each for each in items if each.start > measured.start and scene.before(each) & {"link", "copula", "aux"}]
    later = [each for each in items if each.start >= (verbs[-1].start if verbs else measured.end)]
    if verbs and len(verbs) > 1:
        later = (
            [each for each in items if each.start >= verbs[0].start]
            if any(isinstance(each, Word | Thing) for each in items)
            else later
        )
    return later or items
