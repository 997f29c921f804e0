"""The rows that a question is about."""

from dataclasses import replace
from itertools import pairwise

from datanexus.reader.doubts import Ambiguous, Unreadable
from datanexus.reader.parts import Bound, Figure, Filter, Group, Rank, Sort, Thing, Trait, When
from datanexus.reader.planning.outline import Outline, is_verbal
from datanexus.reader.scene import Scene
from datanexus.reader.vocabulary import Sense


def every_row(outline: Outline) -> None:
    """ "Every store with under two employees" lists stores."""
    match outline.all(Group):
        case [Group(each=True) as group] if outline.has(Bound) and not outline.figures:
            if group.field.term in outline.scene.bindings.entities:
                outline.swap(group, Thing(group.field.term))


def choose_head(outline: Outline) -> None:
    """The noun that is asked for; else the first in English, and the last in Korean."""
    scene = outline.scene
    nouns = [each for each in outline.nouns if not outline.is_pinned(each)]
    nouns = nouns or ([] if outline.figures or scene.asks_who else outline.nouns)
    modifiers = [a for a, b in pairwise(nouns) if isinstance(a, Thing) and scene.compound(a, b)]
    nouns = [each for each in nouns if each not in modifiers]
    in_order = nouns[::-1] if scene.korean else sorted(nouns, key=scene.is_framing)
    outline.head = next(filter(scene.is_asked, nouns), next(iter(in_order), None))
    if scene.asks_who and not _names_who(outline):
        _who(outline)
    elif outline.head is None and not outline.has(Group) and (not outline.figures or outline.has(Rank, Bound)):
        _goods(outline)
        _rows_holding_value(outline)


def _names_who(outline: Outline) -> bool:
    """ "Who are our top suppliers" names its own rows; "who placed orders" does not."""
    scene, head = outline.scene, outline.head
    if not isinstance(head, Thing):
        return head is not None and head not in scene.aside
    if head.role or scene.meanings.is_person(head.entity) or (scene.korean and "object" not in scene.after(head)):
        return True
    follows_verb = any(is_verbal(each) and each.start < head.start for each in outline.parts)
    return not follows_verb and not scene.before(head) >= {"who", "link"}


def _who(outline: Outline) -> None:
    """The one entity of people that the rest of the question reaches. Buyers buy, and the others sell."""
    scene, sources = outline.scene, _sources(outline)
    people = [each for source in sources for each in scene.joins.ancestors(source) if scene.meanings.is_person(each)]
    people = [each for each in people if each in sources] or people
    for verbs, buys in (("buyer_verb", True), ("seller_verb", False)):
        if any(scene.is_word(each, "labels", verbs) for each in scene.tokens):
            people = [each for each in people if scene.meanings.says(each, "buyer") == buys] or people
    if "staffs" in scene.said:
        people = [each for each in people if not scene.meanings.says(each, "buyer")]
    if outline.figures and not outline.has(Rank, Sort, Bound) and not outline.growth and not scene.spoken("verb"):
        raise Unreadable("who, of a total")
    if not people:
        raise Unreadable("who, with no people")
    if len(set(people)) > 1:
        raise Ambiguous(scene.filler("who"), map(Sense, people))
    outline.add_head(Thing(people[0]).at(scene.head_place))


def _sources(outline: Outline) -> list[str]:
    """The entities that are measured; failing those, the ones that are named; failing those, any that are read."""
    scene = outline.scene
    measured: list[Figure | Bound] = [*outline.figures, *outline.ordering_figures, *outline.all(Bound)]
    dated = [each.field for each in outline.all(When)]
    dated += [each.field for each in scene.aside if isinstance(each, Trait)]
    ranked = [each.by.field for each in outline.all(Rank) if isinstance(each.by, Trait)]
    return (
        [home for each in measured for home in scene.meanings.homes(each.measure)]
        or [each.entity for each in outline.all(Thing)]
        or [*filter(None, map(scene.home, dated)), *outline.filter_homes()]
        or [*filter(None, map(scene.home, ranked)), *scene.entities]
    )


def _goods(outline: Outline) -> None:
    """ "What did Kim buy" asks for the one kind of thing that has a price."""
    scene = outline.scene
    trading = any(each.kind in ("verb", "word") and scene.is_word(each, "labels", "trading") for each in scene.tokens)
    if (
        not trading
        or outline.has(Figure, Bound)
        or scene.tokens[0].end + 1 >= len(scene.text.key)
        or "how_much" in scene.said
    ):
        return
    below = [step.child for entity in scene.entities for step in scene.bindings.children[entity]]
    near = {each for entity in (*scene.entities, *below) for each in scene.joins.ancestors(entity)}
    goods = [each for each in near if scene.meanings.is_priced(each) and not scene.joins.time_of(each)]
    if len(goods) == 1:
        outline.add_head(Thing(goods[0]))


def _rows_holding_value(outline: Outline) -> None:
    """ "List the franchises", "the top three VIPs"."""
    scene, rank = outline.scene, outline.rank
    is_of_values = rank and (isinstance(rank.by, Trait) or {"dimension", "function"} <= rank.tags.keys())
    if outline.head:
        return
    held = [each for each in outline.all(Filter) if not (rank and scene.names_rows(each.condition))]
    if rank and not rank.count and scene.korean and any(each.choices for each in held):
        return  # 서울과 부산 중 어디 ranks those two.
    if rank and is_of_values:
        held = [each for each in held if _is_ranked(each, rank, scene)]
    held = [each for each in held if scene.home(each.condition) and (len(held) == 1 or not outline.is_negated(each))]
    if held:
        value = held[-1 if scene.korean else 0]
        outline.add_head(Thing(str(scene.home(value.condition))).at(value))


def _is_ranked(value: Filter, rank: Rank, scene: Scene) -> bool:
    """ "The senior with the highest salary" asks who; "the highest salary of seniors" how much."""
    if scene.korean:
        return rank.end <= value.start
    return value.end <= rank.start and bool(scene.after(value) & {"relative", "have"} or scene.is_which(value))


def each_alone(outline: Outline) -> None:
    """ "Each", left alone, makes a row of each of the listed values, or of the things that the question is about."""
    words = outline.take("each", "each_after")
    ones = {each.end for each in outline.scene.spoken("number")}  # 한 명당
    is_suffix = outline.scene.korean and outline.has(Group)
    loose = (each.tags for each in words if each.start not in ones)
    if any("per" in each or (is_suffix and "each_after" in each) for each in loose):
        raise Unreadable("per nothing")
    if not words or outline.has(Group):
        return
    if listed := [each for each in outline.all(Filter) if each.choices]:
        outline.swap(listed[0], replace(listed[0], joint="versus"))
    elif isinstance(outline.head, Thing):
        outline.shown.append(outline.head)
    elif outline.head is None and not any(each.joint for each in outline.all(When)):
        raise Unreadable("each of nothing")
