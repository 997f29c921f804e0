"""The other way round: what a plan does, some word must have asked for."""

from datanexus.ontology.plan import Aggregate, Compare, Count, MetricOf, Not
from datanexus.reader.audit.check import check
from datanexus.reader.decided import Decided
from datanexus.reader.parts import Filter, Group, Trait
from datanexus.reader.rules.ranges import known_unit

_CALENDAR = ("day", "week", "month", "year")


@check("by")
def pairs_with_children(decided: Decided) -> bool:
    """ "Customers by orders" asks how many each has, not for a row for each order."""
    scene, plan = decided.scene, decided.plan
    first = next(iter(decided.things), None)
    groups = (each for each in decided.parts if isinstance(each, Group) and not each.each)
    rows = [each.field for each in groups if "link" not in scene.before(each)]
    return not plan.measures and any(
        first and each.term == plan.entity != first.entity and scene.leads(each.term, first.entity) for each in rows
    )


@check("by", "each", "each_after")
def row_for_each_amount(decided: Decided) -> bool:
    """ "Orders by postage" are sorted by it, or counted in bands. Nobody asks for a count of each amount."""
    scene, plan = decided.scene, decided.plan
    groups = [each.field for each in decided.parts if isinstance(each, Group) and each.field in plan.groups]
    numbers = (each.term for each in groups if scene.type_of(each) == "number")
    return bool(plan.measures) and any(map(scene.meanings.is_summed, numbers))


@check("per")
def row_for_each_event(decided: Decided) -> bool:
    """ "Sales per order" is one mean."""
    scene, plan = decided.scene, decided.plan
    per = [each.field for each in decided.parts if isinstance(each, Group) and each.per and each.field in plan.groups]
    events = [each for each in per if each.term in scene.bindings.entities and scene.meanings.is_event(each.term)]
    return bool(events) and not (plan.limit or plan.thresholds)


@check("link", "does", "across")
def column_of_a_clause(decided: Decided) -> bool:
    """In 한도 다 쓴 카드 and "cards that used their limit" the attribute says which rows. It is not asked for."""
    scene, plan = decided.scene, decided.plan
    asked = decided.parts[:-1] if scene.korean else decided.parts[1:]
    columns = (each for each in asked if isinstance(each, Trait) and each.field in plan.groups)
    gaps = (scene.marks(each) for each in columns if not plan.order and not plan.measures)
    return any(each & {"link", "across"} and not each & {"and", "stop", "including", "request"} for each in gaps)


@check("how", "in_what_way")
def count_for_how(decided: Decided) -> bool:
    """ "How did Japan do last year" names no measure, and a count of its rows is none."""
    scene = decided.scene
    is_asked = scene.spoken("word") or "total" in scene.said or scene.korean
    return (
        not is_asked
        and any(isinstance(each, Count) for each in decided.plan.measures)
        and not scene.said & {"across", "by"}
    )


@check("each", "each_after")
def nothing_for_each(decided: Decided) -> bool:
    """ "What do we make per store" asks for something of each store, which no word names."""
    return (
        len(decided.parts) == 1
        and isinstance(decided.parts[0], Group)
        and (decided.parts[0].per or "link" in decided.scene.said)
    )


@check("number")
def unnamed_length(decided: Decided) -> bool:
    """3개월 매출 and 입사 5년 넘은 are of the calendar, whatever attribute is held in months or years."""
    scene = decided.scene
    lengths = [each for each in scene.spoken("number") if known_unit(each.meaning.unit) in _CALENDAR]
    verbs = scene.spoken("verb")
    is_since = any(verb.end == each.start and "date" in dict(verb.meaning) for verb in verbs for each in lengths)
    return bool(lengths) and any(
        each.field.term not in decided.named
        and each.value in [length.meaning.value for length in lengths]
        and (is_since or (each.operator == "=" and decided.has(MetricOf)))
        for each in decided.all(Compare)
    )


@check()
def rows_of_no_noun(decided: Decided) -> bool:
    """ "List the kiosks" names rows by a value. A value after "for" or "except" only narrows down what is unnamed."""
    scene, values = decided.scene, [each for each in decided.parts if isinstance(each, Filter)]
    if decided.plan.measures or scene.korean or scene.asks_who or len(values) < len(decided.parts):
        return False
    return any("for" in scene.before(each) or isinstance(each.condition, Not) for each in values)


@check("extreme")
def date_beside_a_metric(decided: Decided) -> bool:
    """ "The latest sales" are not all the sales, with their last date."""
    scene, measures = decided.scene, decided.plan.measures
    dates = (each.field for each in measures if isinstance(each, Aggregate) and scene.is_time(each.field))
    flows = (each for each in measures if isinstance(each, MetricOf) and not scene.meanings.is_balance(each))
    return any(flows) and any(each.term not in decided.named for each in dates)
