"""Light words that are not always idle: where one is said, the plan must already do what it could mean."""

from datanexus.compiler.fields import fields_in
from datanexus.ontology.plan import Aggregate, Compare, Count, Has, InSegment, Not
from datanexus.reader.audit.check import check
from datanexus.reader.decided import Decided
from datanexus.reader.parts import Figure, Filter, Trait


@check("how_much")
def how_much(decided: Decided) -> bool:
    """ "How much" is not answered by a count of rows, nor by a list of names."""
    scene, plan = decided.scene, decided.plan
    numbers = any(not isinstance(each, Count) for each in plan.measures) or "number" in map(scene.type_of, plan.groups)
    counts = scene.spoken("word", "count", "count_after") or "how_many" in scene.said
    return not (numbers or counts or scene.spoken("number"))


@check("total")
def in_total(decided: Decided) -> bool:
    """ "In total" asks for something to be added up."""
    adds_up = decided.plan.measures or any(each.thresholds for each in decided.child_tests)
    return "all" not in decided.scene.said and not adds_up


@check("apart")
def nothing_apart(decided: Decided) -> bool:
    """ "Compare" and "respectively" ask for more than one number."""
    return len(decided.plan.measures) == 1 and not decided.plan.groups


@check("dividing")
def divided(decided: Decided) -> bool:
    """지역으로 나눠 is "by region", but 수량으로 나눠 may be a division."""
    scene = decided.scene
    return bool(scene.spoken("word", "dividing")) and "number" in map(scene.type_of, decided.plan.groups)


@check("pairs")
def together(decided: Decided) -> bool:
    """What sells "together" is pairs of rows, and a ranking of single ones does not tell."""
    scene, plan = decided.scene, decided.plan
    of_ranking = plan.limit or any("pairs" in scene.before(each) for each in scene.spoken("word", "extreme"))
    of_rows = (
        "pairs" in scene.after(scene.tokens[-1]) and len(decided.parts) == len(decided.things) and not scene.korean
    )
    return bool("combination" in scene.said or of_ranking or (of_rows and not plan.measures)) and len(plan.groups) < 2


@check("including")
def including(decided: Decided) -> bool:
    """ "Including Seoul" does not mean Seoul alone. Child rows may be included, though."""
    scene = decided.scene
    marked = [each for each in scene.tokens if "including" in scene.marks(each)]
    included = {sense.term for each in marked if each.kind == "term" for sense in each.meaning}
    own = fields_in(each for each in decided.plan.conditions if not isinstance(each, Has | Not))
    is_measure = not scene.korean and not included.isdisjoint(scene.bindings.metrics) and len(scene.tokens) == 1
    is_shown = not included.isdisjoint(decided.shown) and bool(decided.plan.measures)
    return (
        is_measure
        or is_shown
        or any(each.kind == "verb" for each in marked)
        or any(each.term in included for each in own)
    )


@check("with")
def with_and_without(decided: Decided) -> bool:
    scene = decided.scene
    return any({"with", "and"} <= scene.before(each) for each in scene.spoken("word", "not"))


@check("distinct")
def distinct(decided: Decided) -> bool:
    """ "Unique clicks" are fewer than the sum of the clicks, and "a different reviewer" is not just any."""
    scene, plan = decided.scene, decided.plan
    marked = [
        each
        for token, each in zip(scene.tokens, decided.choice, strict=True)
        if each and "distinct" in scene.before(token)
    ]
    if any(each.term in scene.bindings.metrics and not scene.meanings.counts_distinct(each.term) for each in marked):
        return True
    counted = [each.field for each in decided.all(Aggregate) if each.function == "count_distinct"]
    once = {
        *decided.subjects,
        *map(scene.home, (*plan.groups, *counted)),
        *(scene.bindings.home(e.term) for e in decided.all(Count)),
    }
    roles = {each.term for each in (*plan.groups, *counted)} | {
        step for each in (*plan.groups, *counted) for step in each.via
    }
    return any(
        each.term not in roles if each.term in scene.bindings.roles else scene.bindings.home(each.term) not in once
        for each in marked
        if each.term not in scene.bindings.metrics
    )


@check("more")
def more_than_what(decided: Decided) -> bool:
    """여성이 더 많은 지역 are not all the regions, in order."""
    is_marked = any("more" in decided.scene.before(each) for each in decided.scene.spoken("word", "extreme"))
    return is_marked and not decided.plan.limit


@check("noun")
def noun_asked_for(decided: Decided) -> bool:
    """기준은, 어떤 기준으로 and 매출 기준 알려줘 ask for the rule or the class itself."""
    scene, ending = decided.scene, decided.scene.after(decided.scene.tokens[-1])
    nouns = (each for each in scene.fillers if "noun" in each.meaning)
    is_topic = any(scene.text.joined(each.end) and scene.text.key[each.end] in "은는이가" for each in nouns)
    return is_topic or ("by" in ending and ("asking" in ending or len(scene.tokens) == 1))


@check("until")
def as_well(decided: Decided) -> bool:
    """취소까지 합쳐서 is not the cancelled ones alone."""
    scene = decided.scene
    values = (each for each in decided.parts if isinstance(each, Filter) and "until" in scene.after(each))
    return any(
        isinstance(each.condition, InSegment) or "total" in scene.said or scene.spoken("word", "function")
        for each in values
    )


@check("between")
def between(decided: Decided) -> bool:
    """ "Between Monday and Friday" is more than the two of them."""
    scene = decided.scene
    listed = (each for each in decided.parts if isinstance(each, Filter) and each.joint == "and")
    return any("between" in scene.marks(each) for each in listed) and not decided.plan.groups


@check("both", "any")
def both(decided: Decided) -> bool:
    """Those who are "both gold and senior" are not all who are either. A sum "in both towns" is, though."""
    plan = decided.plan
    listed = (each for each in decided.parts if isinstance(each, Filter) and each.joint == "both")
    picks_rows = not plan.measures or plan.thresholds or decided.scene.spoken("word", "count", "count_after")
    return bool(picks_rows) and any(each.condition in plan.conditions for each in listed)


@check("roughly")
def roughly(decided: Decided) -> bool:
    """ "About 20" is not 20."""
    scene = decided.scene
    near = (each for each in scene.spoken("number") if "roughly" in scene.before(each) | scene.after(each))
    return any(near) and not decided.plan.limit


@check("all_or_before")
def before_all(decided: Decided) -> bool:
    """The 전 of 전 매장 is "all", and that of 할인 전 매출 and 탈퇴 전 방문 "before"."""
    scene, word = decided.scene, decided.scene.filler("all_or_before")
    senses = list(zip(scene.tokens, decided.choice, strict=True))
    of_rows = any(
        token.start == word.end and sense and sense.term not in scene.bindings.metrics for token, sense in senses
    )
    return not of_rows or any(
        token.end == word.start and token.kind != "period" and not (sense and sense.values) for token, sense in senses
    )


@check("by")
def by_nothing(decided: Decided) -> bool:
    """In "orders by table" the only word after "by" was taken for a filler."""
    scene = decided.scene
    for word in (each for each in scene.fillers if "by" in each.meaning and not scene.korean):
        later = next((each for each in scene.tokens if each.start >= word.end), None)
        skipped = [
            each.meaning
            for each in scene.fillers
            if word.end <= each.start < (later.start if later else len(scene.text.key))
        ]
        if skipped and "grammar" not in skipped[0] and (later is None or any("and" in each for each in skipped)):
            return True
    return False


@check("until", "from", "to", "all_or_before")
def open_range(decided: Decided) -> bool:
    """30세까지 and "from 30" are not just 30."""
    scene = decided.scene
    ends = {
        each.meaning.value
        for each in scene.spoken("number")
        if scene.marks(each) & {"until", "from", "through", "all_or_before"}
    }
    equal = (each for each in decided.plan.conditions if isinstance(each, Compare) and each.operator == "=")
    return any(
        isinstance(each.value, int | float) and each.value in ends and not scene.names_rows(each) for each in equal
    )


@check("only")
def nothing_else(decided: Decided) -> bool:
    """결제만 한 회원 did nothing else, of whatever else there is to do."""
    scene = decided.scene
    parents = {str(scene.home(each.parent)) for each in decided.child_tests}
    marked = (each for each in decided.things if "only" in scene.marks(each) and scene.korean)
    alone = [each for each in marked if not any(getattr(one, "noun", None) == each for one in decided.parts)]
    return any(each.entity != parent and scene.leads(each.entity, parent) for each in alone for parent in parents)


@check("over")
def over_a_number(decided: Decided) -> bool:
    """ "Over budget" compares with it."""
    scene = decided.scene
    numbers = (each for each in decided.parts if isinstance(each, Trait | Figure) and scene.is_number(each))
    return any(
        "over" in scene.before(each) for each in numbers if not isinstance(getattr(each, "measure", None), Count)
    )


@check("to", "from")
def loose_direction(decided: Decided) -> bool:
    """ "Which plan did they change to" asks for one of two roles."""
    scene, roles = decided.scene, decided.scene.bindings.roles
    if (
        scene.korean
        or not scene.after(scene.tokens[-1]) & {"to", "from"}
        or not roles.keys().isdisjoint(decided.compiled.terms)
    ):
        return False
    children = {each.child for each in decided.child_tests}
    return any(each.parent in decided.shown and each.child in children for each in roles.values())
