"""Each noun must leave its trace in the plan."""

from datanexus.ontology.plan import Aggregate, Limit, MetricOf, Over, Share
from datanexus.reader.audit.check import check
from datanexus.reader.decided import Decided
from datanexus.reader.doubts import Unsaid
from datanexus.reader.parts import Figure, Filter, Thing, Trait


@check()
def unused_role(decided: Decided) -> bool:
    """A role that is named twice, as in "reports to Kim's manager", would have to be taken twice."""
    roles = [each.term for each in decided.choice if each and each.term in decided.scene.bindings.roles]
    verbs = [stem.term for each in decided.scene.spoken("verb") for stem in each.meaning]
    twice = any(each in verbs and "owning" in decided.scene.said for each in roles) and not decided.scene.korean
    return twice or any(
        each.role and not each.verbal and each.role not in decided.compiled.terms for each in decided.things
    )


@check()
def unshown_subject(decided: Decided) -> bool:
    """ "Which customers ..." is answered with customers, and "who is the captain of ..." with a captain."""
    scene, things, shown = decided.scene, decided.things, decided.shown | {decided.plan.entity}
    if scene.asks_who and not decided.plan.groups:
        return True
    if scene.korean:
        asked = [
            each
            for each in things[-1:]
            if each.end == scene.tokens[-1].end and scene.before(each) & {"does", "link", "being"}
        ]
    else:
        asked = [each for each in things if scene.is_which(each)]
        first = decided.parts[0]
        if isinstance(first, Filter) and {"who", "copula", "article"} <= scene.before(first):
            asked.append(Thing(str(scene.home(first.condition))))
    return any(not each.verbal and each.entity not in shown for each in asked)


@check("any", "and", "have")
def idle_thing(decided: Decided) -> bool:
    """ "Sales of stores" are just sales, but "orders and stores" or "orders per a customer" say more than "orders"."""
    scene = decided.scene
    used = {scene.bindings.home(each) for each in decided.compiled.terms}
    for thing in decided.things:
        if thing.verbal or thing.entity in decided.shown or thing.entity in decided.subjects or scene.korean:
            continue
        before = scene.before(thing)
        is_described = any(isinstance(each, Filter) and each.noun == thing for each in decided.parts)
        if {"aux", "any"} <= before and not is_described:
            return True
        is_tied = any(scene.leads(str(scene.bindings.home(has.child)), thing.entity) for has in decided.child_tests)
        if thing.entity not in used and not is_tied and before & {"and", "have"}:
            return True
    return False


@check("and")
def second_subject(decided: Decided) -> bool:
    """In "customers in Seoul and suppliers in Busan" the suppliers are asked for too. They pick no customers."""
    scene, things = decided.scene, [each for each in decided.things if not each.verbal]
    nouns = [each for each in decided.parts if each in things or isinstance(each, Figure)]
    if scene.korean or len(nouns) < 2 or not isinstance(second := nouns[1], Thing) or not decided.child_tests:
        return False
    joined = scene.before(second) & {"and", "comma", "link", "relative", "aux", "of"} == {"and"}
    return joined and second.entity not in decided.shown and scene.is_plural(second)


@check("count", "count_after")
def uncounted(decided: Decided) -> bool:
    """ "How many" is answered by a measure, or by the number that a row holds."""
    scene, plan = decided.scene, decided.plan
    counts = scene.spoken("word", "count", "count_after")
    numbers = [each for each in decided.parts if isinstance(each, Trait) and any(e.start == each.start for e in counts)]
    of_events = bool(plan.entity) and scene.meanings.is_event(str(scene.bindings.home(str(plan.entity))))
    is_long = of_events and not (
        plan.limit or any(map(scene.names_rows, plan.conditions)) or scene.spoken("word", "each")
    )
    for number in filter(scene.is_number, numbers):
        if plan.distinct or is_long or Aggregate("avg", number.field) in plan.measures:
            raise Unsaid(number, "sum", "avg")
    is_counted = plan.measures or any(each.thresholds for each in decided.child_tests)
    return bool(counts) and not is_counted and "number" not in map(scene.type_of, plan.groups)


@check("grain", "rate_of")
def length_of_time(decided: Decided) -> bool:
    """In "within 30 days of", the days are no unit to group by. "Orders a day" are a rate, not a row for each day."""
    scene, plan = decided.scene, decided.plan
    units = scene.spoken("word", "grain")
    is_length = not plan.limit and any(number.end == each.start for number in scene.spoken("number") for each in units)
    is_rate = scene.spoken("word", "rate_of") and not any(isinstance(each, Over) for each in plan.measures)
    return is_length or bool(is_rate)


@check("function")
def mean_of_means(decided: Decided) -> bool:
    """ "The average rate across stores" and 매장 평균 may weigh each store alike, as the plain rate does not."""
    scene = decided.scene
    words = [each for each in scene.spoken("word", "function") if each.meaning["function"] == "avg"]
    if not words or any(isinstance(each, Over) for each in decided.plan.measures) or decided.plan.thresholds:
        return False
    others = [
        each for each in decided.things if each.entity not in (*decided.subjects, *decided.shown) and not each.verbal
    ]
    others = [each for each in others if not any(isinstance(e, Filter) and e.noun == each for e in decided.parts)]
    if scene.korean:
        return (
            any(scene.follows(each, words[0]) and scene.close(each, words[0]) for each in others)
            and not decided.child_tests
        )
    is_metric = any(isinstance(each, MetricOf) for each in decided.plan.measures)
    return is_metric and any("across" in scene.before(each) for each in others)


@check()
def lost_term(decided: Decided) -> bool:
    """The query rests on every attribute, value, segment and metric that the question names."""
    bindings, meanings = decided.scene.bindings, decided.scene.meanings
    named = {each.term for each in decided.choice if each and bindings.kinds[each.term] not in ("entity", "role")}
    as_text = decided.scene.spoken("word", "match", "match_after")
    lost = set() if as_text else named.difference(decided.compiled.terms)
    # A count of rows stands for the metric that counts them, and a row for its name or key.
    counted = {each for each in lost if each in bindings.metrics and meanings.counted_by(each)}
    return any(each not in bindings.attributes or not meanings.identifies(each) for each in lost - counted)


@check("per", "per_head")
def per_holder_of_a_role(decided: Decided) -> bool:
    """ "Students per professor by department" sets them against its professors, not against their own advisors."""
    scene, roles = decided.scene, decided.scene.bindings.roles
    per = {field.term for each in decided.plan.measures if isinstance(each, Over) for field in each.per}
    taken = (roles[each] for each in decided.compiled.terms if each in roles)
    return bool(decided.plan.groups) and any(each.parent in per for each in taken) and not scene.spoken("verb")


@check("period")
def year_or_code(decided: Decided) -> bool:
    """ "Order number 2020" is no year."""
    scene = decided.scene
    return any(
        later.kind == "period"
        and scene.typed(later).isdigit()
        and scene.close(noun, later)
        and sense
        and sense.term in scene.bindings.attributes
        and scene.meanings.says(sense.term, "id", last=True)
        and not sense.values
        for noun, sense, later in zip(scene.tokens, decided.choice, scene.tokens[1:], strict=False)
    )


@check("quantity")
def rows_for_units(decided: Decided) -> bool:
    """몇 장 팔렸어 asks for units, of which one order may hold several."""
    scene, meanings = decided.scene, decided.scene.meanings
    is_sold = any(scene.is_word(each, "labels", "trading") for each in scene.spoken("verb"))
    nouns = {sense.term for each in scene.spoken("term") for sense in each.meaning}
    counted = filter(None, map(meanings.counts, decided.plan.measures))
    return is_sold and any(meanings.is_event(each) and each not in nouns for each in counted)


@check("new")
def not_the_new_ones(decided: Decided) -> bool:
    """ "New customers who ordered in May" are picked by a date of their own."""
    scene, entities = decided.scene, decided.scene.bindings.entities
    words = {each.end for each in scene.spoken("word", "new")}
    nouns = (
        sense.term for token, sense in zip(scene.tokens, decided.choice, strict=True) if sense and token.start in words
    )
    return any(each in entities and entities[each].time not in decided.compiled.terms for each in nouns)


@check("share")
def share_of_another_whole(decided: Decided) -> bool:
    """ "As a share of the town" is not of all the towns."""
    scene = decided.scene
    used = {scene.bindings.home(each) for each in decided.compiled.terms}
    words = scene.spoken("word", "share")
    wholes = (each for each in decided.things if any(scene.follows(word, each) for word in words))
    return not scene.korean and any(each.entity not in used and "of" in scene.before(each) for each in wholes)


@check()
def lost_head(decided: Decided) -> bool:
    """The noun that a whole question describes is what it asks for: "berths with a long wait", 대기가 긴 선석."""
    scene, head = decided.scene, decided.parts[-1 if decided.scene.korean else 0]
    if not isinstance(head, Thing) or head.verbal or head.entity in (*decided.shown, *decided.subjects):
        return False
    if scene.korean:
        return not scene.after(head) & {"among", "to", "by", "only", "place"} and not decided.has(Share, Limit)
    is_described = len(decided.parts) > 1 and not scene.close(head, decided.parts[1], "owning")
    return is_described and not scene.before(head) & {"among", "of", "place", "from", "distinct"}
