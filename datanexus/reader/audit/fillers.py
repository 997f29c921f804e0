"""A light word that is not always idle: where one is said, the plan must already do what it could mean."""

from datanexus.compiler.fields import fields_in
from datanexus.ontology.plan import PERIOD, Compare, Count, Has, InSegment, IsNull, MetricOf, Not, Within
from datanexus.reader.decided import Decided
from datanexus.reader.doubts import Ambiguous
from datanexus.reader.parts import Figure, nouns_in
from datanexus.reader.scene import NONE
from datanexus.reader.vocabulary import Sense


def how_much(decided: Decided) -> bool:
    """ "How much" is not answered by a count of rows, nor by a list of names."""
    scene, plan = decided.scene, decided.plan
    numbers = any(not isinstance(each, Count) for each in plan.measures) or "number" in map(scene.type_of, plan.groups)
    counts = scene.spoken("word", "count", "count_after") or "how_many" in scene.said
    return not (numbers or counts or scene.spoken("number"))


def in_total(decided: Decided) -> bool:
    """ "In total" asks for something to be added up."""
    adds_up = decided.plan.measures or any(each.thresholds for each in decided.child_tests)
    return "all" not in decided.scene.said and not adds_up


def nothing_apart(decided: Decided) -> bool:
    """ "Compare" and "respectively" ask for more than one number."""
    return len(decided.plan.measures) == 1 and not decided.plan.groups


def together(decided: Decided) -> bool:
    """What sells "together" is pairs of rows, and a ranking of single ones does not tell."""
    scene, plan = decided.scene, decided.plan
    of_ranking = plan.limit or any("pairs" in scene.before(each) for each in scene.spoken("word", "extreme"))
    return bool("combination" in scene.said or of_ranking) and len(plan.groups) < 2


def including(decided: Decided) -> bool:
    """ "Including Seoul" does not mean Seoul alone. Child rows may be included, though."""
    scene = decided.scene
    marked = [each for each in scene.tokens if "including" in scene.marks(each)]
    included = {sense.term for each in marked if each.kind == "term" for sense in each.meaning}
    own = fields_in(each for each in decided.plan.conditions if not isinstance(each, Has | Not))
    is_measure = not scene.korean and not included.isdisjoint(scene.bindings.metrics) and len(scene.tokens) == 1
    return is_measure or any(each.kind == "verb" for each in marked) or any(each.term in included for each in own)


def with_and_without(decided: Decided) -> bool:
    scene = decided.scene
    return any({"with", "and"} <= scene.before(each) for each in scene.spoken("word", "not"))


def _is_held(decided: Decided) -> bool:
    """Whether it reads something that stands at a level, as stock and balances do."""
    meanings, terms = decided.scene.meanings, decided.compiled.terms
    return any(map(meanings.has_balance, decided.plan.measures)) or any(meanings.says(each, "held") for each in terms)


def right_now(decided: Decided) -> bool:
    """ "Current sales" are not all sales ever, and "members right now" not those who have left too."""
    scene, plan, meanings = decided.scene, decided.plan, decided.scene.meanings
    if _is_held(decided) or decided.compiled.times or decided.child_tests or scene.text.key.startswith("now"):
        return False
    if not plan.measures and any(not scene.identifies(each) for each in plan.groups):
        return False
    narrowed = {scene.home(each) for each in plan.conditions}
    return any(meanings.changes(each) and each not in narrowed for each in decided.subjects)


def remaining(decided: Decided) -> bool:
    """ "Tickets left" are some of them, and the question must say which."""
    in_state = any(
        isinstance(each, InSegment | IsNull)
        or (isinstance(each, Not) and not isinstance(each.condition, IsNull))
        or (isinstance(each, Compare) and decided.scene.meanings.is_state(each.field.term))
        for each in decided.plan.conditions
    )
    return not (in_state or _is_held(decided))


def moved(decided: Decided) -> bool:
    """Sales may "move"; customers who "moved to" a plan are not all who have it."""
    return "how" not in decided.scene.said


def distinct(decided: Decided) -> bool:
    """ "Unique clicks" are fewer than the sum of the clicks."""
    scene = decided.scene
    metrics = (
        each for each in nouns_in(decided.parts) if isinstance(each, Figure) and isinstance(each.measure, MetricOf)
    )
    inside = (token for each in metrics for token in scene.tokens if each.start <= token.start < each.end)
    marked = [token.meaning[0].term for token in inside if token.kind == "term" and "distinct" in scene.before(token)]
    return any(each in scene.bindings.metrics and not scene.meanings.counts_distinct(each) for each in marked)


def noun_asked_for(decided: Decided) -> bool:
    """기준은, 어떤 기준으로 and 매출 기준 알려줘 ask for the rule or the class itself."""
    scene, ending = decided.scene, decided.scene.after(decided.scene.tokens[-1])
    nouns = (each for each in scene.fillers if "noun" in each.meaning)
    is_topic = any(scene.text.joined(each.end) and scene.text.key[each.end] in "은는이가" for each in nouns)
    return is_topic or ("by" in ending and ("asking" in ending or len(scene.tokens) == 1))


def span_of_time(decided: Decided) -> bool:
    """ "The warranty period" and 가입 기간 are lengths of time, which no period in the question gives."""
    scene = decided.scene
    nouns = (each for each in scene.tokens if each.kind in ("term", "verb") and each.end == scene.filler("span").start)
    return any(scene.bindings.kinds[sense.term] != "period" for each in nouns for sense in each.meaning)


def they(decided: Decided) -> bool:
    """With one noun in the question, "they" are someone else."""
    return sum(not each.values for each in decided.choice if each) < 2


def pointing(decided: Decided) -> bool:
    """ "Sales then" and "how many was that" lean on something that was said before."""
    return "pointing" in decided.scene.after(decided.scene.tokens[-1]) and "link" not in decided.scene.said


def before_all(decided: Decided) -> bool:
    """The 전 of 전 매장 is "all", and that of 할인 전 매출 "before"."""
    scene = decided.scene
    return any(
        "all_or_before" in scene.before(each)
        for each in decided.parts
        if isinstance(each, Figure) and not isinstance(each.measure, Count)
    )


def staff_at_work(decided: Decided) -> bool:
    """The "people" who work somewhere are not the customers."""
    scene = decided.scene
    people = (
        sense
        for token, sense in zip(scene.tokens, decided.choice, strict=True)
        if scene.is_word(token, "labels", "people")
    )
    return any(each and scene.meanings.says(each.term, "buyer") for each in people)


def date_of_a_verb(decided: Decided) -> bool:
    """A period beside a verb is when that happened. "Members we had in May" did not all join in May."""
    scene, plan, meanings = decided.scene, decided.plan, decided.scene.meanings
    periods = scene.spoken("period")
    counted = [
        each.measure.term for each in decided.parts if isinstance(each, Figure) and isinstance(each.measure, Count)
    ]
    entity = next(iter(counted), plan.entity or "")
    is_open = any(isinstance(each, Within) and each.field.term == PERIOD for each in plan.conditions)
    if not (periods and is_open and entity in scene.bindings.entities):
        return False
    if decided.compiled.times != (scene.bindings.entities[entity].time,) or scene.spoken("word", "new"):
        return False
    beside = NONE.union(scene.marks(periods[0]), scene.after(scene.tokens[-1]))
    if not meanings.is_event(entity):
        is_dated = any(isinstance(each, Count) and each.term != entity for each in plan.measures) or scene.spoken(
            "verb"
        )
        return bool(beside & {"link", "there", "by"}) and "arrives" not in beside and not is_dated
    leaves = "departs" in beside and not meanings.says(decided.compiled.times[0], "departing")
    if (leaves or "joins" in beside) and len(dates := meanings.dates(entity)) > 1:
        raise Ambiguous(periods[0], map(Sense, dates))
    return False


CHECKS = {
    "how_much": how_much,
    "total": in_total,
    "apart": nothing_apart,
    "pairs": together,
    "including": including,
    "with": with_and_without,
    "now": right_now,
    "remaining": remaining,
    "moved": moved,
    "distinct": distinct,
    "noun": noun_asked_for,
    "span": span_of_time,
    "they": they,
    "pointing": pointing,
    "all_or_before": before_all,
    "staffs": staff_at_work,
    "link": date_of_a_verb,
    "there": date_of_a_verb,
    "by": date_of_a_verb,
}
"""By the tag of the words that each is about."""
