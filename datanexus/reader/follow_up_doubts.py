"""Follow-ups with two meanings, which are never written into the question before them."""

from collections.abc import Sequence

from datanexus.compiler.fields import fields_in
from datanexus.language.lexicon import keys
from datanexus.language.text import key
from datanexus.ontology.plan import Count, MetricOf, Not, Share, Within
from datanexus.reader.decided import Decided
from datanexus.reader.parts import Figure, Filter, Group, Part, Rank, Thing, Trait, When, Word, is_set, nouns_in
from datanexus.reader.replacements import replaces
from datanexus.reader.scene import Scene

_ALSO = frozenset({"adding", "request", "both", "following"})
_NOT_CARRIED = frozenset({"remaining", "distinct", "roughly", "all_or_before", "they", "moved", "including", "or"})


def loses_a_word(parts: Sequence[Part], scene: Scene) -> bool:
    """Only a follow-up's parts are written into the earlier question, and not the light words between them."""
    outside = (each for each in scene.fillers if not any(one.start <= each.start < one.end for one in parts))
    return any(not _NOT_CARRIED.isdisjoint(each.meaning) for each in outside)


def is_doubtful(part: Part, earlier: Decided, scene: Scene) -> bool:
    """Whether writing it into the earlier question would pick one of two meanings."""
    plan, meanings = earlier.plan, scene.meanings
    if plan.limit and _leaves_the_ranking_open(part, scene):
        return True
    match part:
        case Filter(Not()):
            return False
        case Filter(condition):  # 부산까지 adds it. After "except Seoul", so may "and Busan".
            fields = {*fields_in(each for each in plan.conditions if isinstance(each, Not) and not is_set(each))}
            is_excluded = not fields.isdisjoint(fields_in([condition])) and not scene.said & {"adding", "only"}
            return is_excluded or "until" in scene.after(part) or "combined" in scene.said
        case Thing() | Trait():  # "All regions": by region, or no longer just Seoul; 지점도: not in their place
            return "all" in scene.before(part) or (isinstance(part, Thing) and "adding" in scene.after(part))
        case Group():  # 둘 다 월별로, after one measure has replaced another
            return "both" in scene.before(part) and len(plan.measures) == 1 and not plan.groups
        case Rank() if not plan.limit:  # The worst of all the rows, or within each group
            return sum(isinstance(each, Group) for each in earlier.parts) > 1
        case Word(tags):  # "Including Busan", "plus Busan"; 몇 개야: the rows of the answer
            return bool(tags.keys() & {"match", "match_after", "arithmetic"} or ("count" in tags and plan.measures))
        case When() if "combined" in scene.said:  # 1월까지 합치면
            return True
        case When(periods=(dated,)) if dated.grain == "year":  # After "Q3 last year": this year, or its Q3
            named = [
                each for each in earlier.scene.spoken("period") if each.meaning.grain in ("month", "quarter", "half")
            ]
            return any(_names_a_part(earlier.scene.typed(each)) for each in named)
        case Figure() if scene.korean and plan.conditions and scene.said & _ALSO == {"adding", "request"}:
            return True  # 할인도 보여줘: under the same conditions, or a question of its own
        case Figure(measure):
            is_dated = bool(earlier.compiled.times) and not earlier.child_tests  # A period of the sales, or of joining
            if isinstance(measure, Count) and is_dated:
                return not meanings.is_event(measure.term) and measure.term not in earlier.subjects
    return False


def _leaves_the_ranking_open(part: Part, scene: Scene) -> bool:
    """Whether it may speak of the rows that were ranked first, as well as ask for a new ranking."""
    if isinstance(part, Filter):
        return bool(scene.said & {"again", "among", "asking"})
    if isinstance(part, Group):
        return not (part.each or replaces(scene))
    if isinstance(part, Figure):
        is_column = "adding" in scene.said and not scene.korean
        return not ("by" in scene.marks(part) or replaces(scene) or is_column)
    return isinstance(part, Rank) and part.place > 1


def _names_a_part(period: str) -> bool:
    """ "March 2025" does, and "last month" does not."""
    return any(each.isdigit() for each in period) or any(each in key(period) for each in keys("calendar", "named"))


def is_another_count(part: Part, earlier: Decided, scene: Scene) -> bool:
    """After "signups", "and cancellations?" does not ask for the signups that were cancelled."""
    if (
        not isinstance(part, Filter)
        or not part.noun
        or scene.said & {"only", "among", "again"}
        or " " in scene.typed(part)
    ):
        return False
    named = [
        each.measure
        for each in nouns_in(earlier.parts)
        if isinstance(each, Figure) and isinstance(each.measure, MetricOf)
    ]
    return part.noun.entity in map(scene.meanings.counts, named)


def is_faithful(earlier: Decided, parts: Sequence[Part], scene: Scene, later: Decided) -> bool:
    """The question that a follow-up was written into does what it asks, and keeps what it does not speak of."""
    kinds, segments = {type(each) for each in parts}, scene.bindings.segments
    picks = {each.term for each in earlier.choice if each and (each.values or each.term in segments)}
    shared = {each for share in later.all(Share) for each in share.part}
    faults = (
        Filter not in kinds and not picks <= {*later.compiled.terms},
        When not in kinds and earlier.has(Within) and not later.has(Within),
        Word in kinds and later.plan == earlier.plan,
        scene.asks_who and not later.plan.groups,
        # "What share of them are women" is a part of the earlier rows, and not the other way round.
        Filter in kinds and not earlier.has(Share) and not shared.isdisjoint(earlier.plan.conditions),
    )
    return not any(faults)
