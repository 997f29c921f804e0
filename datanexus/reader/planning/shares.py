"""Which of a question's conditions make the part of a share, and which the whole."""

from collections.abc import Sequence

from datanexus.compiler.outputs import unit_of
from datanexus.ontology.plan import Aggregate, Count
from datanexus.reader.doubts import Unmet, Unreadable
from datanexus.reader.parts import Bound, Figure, Filter, Group, Part, Thing, Trait, When, Word
from datanexus.reader.planning.clauses import is_far
from datanexus.reader.planning.outline import Outline, Restriction
from datanexus.reader.rules.counts import count_of
from datanexus.reader.scene import Scene


def share_of_rows(outline: Outline) -> None:
    """ "What percent of orders" is of their count. Beside a rate, "what percent" adds nothing."""
    scene, words = outline.scene, outline.words("share")
    figures = [*outline.figures, *outline.ordering_figures]
    if not words:
        return
    amounts = [
        each
        for each in outline.all(Trait)
        if scene.is_number(each) and scene.meanings.usual_function(each.field.term) == "sum"
    ]
    if not amounts and not figures:
        _refuse_unnamed_rows(outline)
    if amounts and not figures:
        outline.swap(amounts[0], Figure(Aggregate("sum", amounts[0].field)))
    elif figures:
        if all(unit_of(each.measure, scene.bindings) == "%" for each in figures):
            outline.drop(*words)
    elif thing := _whole(words[0], outline):
        outline.swap(thing, Figure(count_of(thing)))
        outline.drop(*(each for each in outline.named_things if each.field == thing.field))
        outline.head = outline.head if outline.head in outline.parts else None
    else:
        homes = {*outline.filter_homes()} or {*filter(None, (scene.home(each.field) for each in outline.all(Group)))}
        if len(homes) != 1:
            raise Unreadable("a share of nothing")
        outline.add(Figure(Count(homes.pop())).at(words[0]))


def _refuse_unnamed_rows(outline: Outline) -> None:
    """ "The labour share" is more likely of the costs than of the number of their entries."""
    scene = outline.scene
    is_named = any(
        not each.meaning[0].values
        for each in scene.spoken("term")
        if not any(e.start <= each.start < e.end for e in outline.all(Group))
    )
    homes = () if is_named or scene.spoken("verb") else outline.filter_homes()
    if any(scene.meanings.is_event(each) and scene.meanings.amounts(each) for each in homes):
        raise Unmet("a share of the rows, or of their amounts")


def _whole(word: Word, outline: Outline) -> Thing | None:
    scene, things = outline.scene, outline.named_things
    marked = [
        each for each in things if (scene.after(each) & {"among", "from"} if scene.korean else each.start > word.start)
    ]
    return next(iter(marked or [each for each in things[::-1] if each.start < word.start]), None)


def part_of(word: Word, outline: Outline, measured: Figure, *, grouped: bool) -> list[Restriction]:
    scene, roots = outline.scene, outline.scene.meanings.homes(measured.measure)
    if "ratio" in word.tags and not scene.korean and any("to" in scene.before(each) for each in scene.tokens[1:]):
        raise Unreadable("a ratio of one part to another")
    items = [each for each in outline.restrictions if not isinstance(each, When)]
    telling: list[Restriction] = [each for each in items if not isinstance(each, Thing) or is_far(each, roots, scene)]
    if grouped:
        telling = [each for each in telling if _is_within_groups(each, word, measured, outline)]
    part = _in_korean(telling, measured, outline) if scene.korean else _in_english(telling, word, measured, scene)
    filters = [each for each in part if isinstance(each, Filter)]
    has_child = any(isinstance(each, Thing | Bound) for each in part)
    is_marked = scene.korean and any("among" in scene.after(each) for each in outline.parts)
    if (len(filters) > 1 and not has_child and not is_marked) or not (part or grouped):
        raise Unreadable("a share with no one part")
    if any(
        each.joint == "versus"
        or (each.joint and "apart" in scene.said)
        or (each.joint == "and" and "combined" not in scene.said and not grouped)
        for each in filters
    ):
        raise Unreadable("shares of several parts")
    precedes = scene.korean and all(each.start < measured.start for each in part)
    return [*part, *(each for each in outline.all(When) if has_child and (precedes or each.start > measured.start))]


def _is_within_groups(item: Restriction, word: Word, measured: Figure, outline: Outline) -> bool:
    """A condition makes a part of each group, unless a group stands between it and the word for the share."""
    scene = outline.scene
    named: list[Part] = [*outline.all(Group), *filter(None, (outline.ranked, outline.head))]
    groups = [each for each in named if each.start != measured.start]
    if not scene.korean and any(each.end <= word.start and scene.close(each, word, "owning") for each in groups):
        return False
    low, high = sorted((item.start, word.start))
    frames = item.start < word.start and scene.after(item) & {"comma", "among"}
    return not frames and not any(low < each.start < high for each in groups)


def _in_korean(items: Sequence[Restriction], measured: Figure, outline: Outline) -> list[Restriction]:
    """The whole is what stands before 중, or before 에서."""
    scene = outline.scene
    wholes = [each for each in outline.parts if "among" in scene.after(each)]
    edge = wholes[-1].end if wholes else measured.end if "from" in scene.after(measured) else 0
    return [each for each in items if each.start >= edge]


def _in_english(items: Sequence[Restriction], word: Word, measured: Figure, scene: Scene) -> list[Restriction]:
    """ "Tea's share of ..."; else what follows the verb of "what share of ... came from", or else the noun."""
    if before := [
        each for each in items if each.start < word.start and not scene.before(each) & {"among", "of", "place"}
    ]:
        return before
    items = [each for each in items if each.start > word.start and "among" not in scene.before(each)] or items
    verbs = [each for each in items if each.start > measured.start and scene.before(each) & {"link", "copula", "aux"}]
    is_one_clause = any(isinstance(each, Word | Thing) for each in items)
    edge = verbs[0 if is_one_clause else -1].start if verbs else measured.end
    return [each for each in items if each.start >= edge] or list(items)
