"""What a question asks for without naming it."""

from dataclasses import replace
from itertools import pairwise, product

from datanexus.compiler.fields import fields_in
from datanexus.ontology.plan import Aggregate, Count, Field, Measure, MetricOf
from datanexus.reader.doubts import Unreadable
from datanexus.reader.parts import Bound, Figure, Filter, Group, Rank, Sort, Thing, Trait, Verb, When, Word
from datanexus.reader.planning.outline import Outline
from datanexus.reader.rules.counts import count_of, refuse_count_or_sum
from datanexus.reader.rules.thresholds import of_dimension
from datanexus.reader.vocabulary import Vocabulary

_ASKED_TYPES = {"measured": "number", "asks_when": "date", "asks_where": "text"}


def asked_attribute(outline: Outline) -> None:
    """ "How old", "when" and "where" ask for an attribute. After a noun, the last two only begin a clause."""
    scene = outline.scene
    for word in outline.take(*_ASKED_TYPES):
        kind = next(_ASKED_TYPES[tag] for tag in _ASKED_TYPES if tag in word.tags)
        follows = any(each.start < word.start for each in outline.parts) and not scene.before(word) & {"and", "stop"}
        if (
            kind == "number"
            and outline.figures
            and all(_is_no_length(each.measure, outline) for each in outline.figures)
        ):
            raise Unreadable("how long or how old, of money or of a count")
        is_level = kind == "text" and outline.figures and "stands" in scene.said  # "Where does the backlog stand?"
        if is_level or (follows and not scene.korean and kind != "number") or _is_named(kind, outline):
            continue
        name = _attribute(word, outline)
        if name is None or outline.figures or (kind == "date" and outline.ordering_figures):
            raise Unreadable("no one attribute answers it")
        outline.add(Trait(Field(name)).at(word))


def _is_no_length(measure: Measure, outline: Outline) -> bool:
    meanings = outline.scene.meanings
    return meanings.is_money_or_rate(measure) or bool(meanings.counts(measure))


def _is_named(kind: str, outline: Outline) -> bool:
    """개점일이 언제, 평균 나이가 몇 살."""
    fields = [each.field for each in outline.all(Trait)]
    fields += [each.measure.field for each in outline.figures if isinstance(each.measure, Aggregate)]
    return any(outline.scene.type_of(each) == kind for each in fields) or (kind == "number" and bool(outline.figures))


def _attribute(word: Word, outline: Outline) -> str | None:
    scene, meanings = outline.scene, outline.scene.meanings
    entities = [each.entity for each in outline.all(Thing)] or list(scene.entities)[:1]
    if "measured" in word.tags:
        return of_dimension(scene, word.tags["measured"], entities[:1])
    if "asks_where" in word.tags:
        texts = (name for each in entities[:1] for name in meanings.attributes(each, "text"))
        places = [each for each in texts if meanings.says(each, "dimension", "place")]
        return places[0] if len(places) == 1 else None
    entity = scene.finest(each for each in entities if scene.bindings.entities[each].time)
    happens = outline.has(Rank) or any(each.verbal for each in outline.all(Thing))
    is_plain = entity and (happens or len(meanings.attributes(entity, "date")) == 1)
    return scene.bindings.entities[entity].time if entity and is_plain else None


def earnings(outline: Outline) -> None:
    """ "How much did we make" asks for the sales. What a person makes may be a salary."""
    scene = outline.scene
    if not {"earns", "how_much"} <= scene.said or outline.has(Figure, Thing, Trait, Rank, Bound):
        return
    terms = Verb(scene.ontology.derived(Vocabulary).selling).terms("amount")
    if (
        len(terms) == 1
        and terms[0] in scene.bindings.metrics
        and not any(map(scene.meanings.is_person, outline.filter_homes()))
    ):
        outline.add(Figure(MetricOf(terms[0])).at(scene.head_place))


def implied_amount(outline: Outline) -> None:
    """ "How much was withdrawn" is the rows' own amount; "how much is Product B" its price."""
    scene, meanings = outline.scene, outline.scene.meanings
    asks = outline.words("money") or scene.said & {"how_much", "how_many"} == {"how_much"}
    if not asks or outline.has(Figure, Rank, Bound) or _is_named("number", outline):
        return
    entity = scene.finest([*(each.entity for each in outline.all(Thing)), *outline.filter_homes()])
    if entity is None:
        return
    numbers, pinned = meanings.attributes(entity, "number"), entity in outline.pinned_entities()
    found = [each for each in numbers if meanings.is_own_amount(each)]
    if not found and pinned and not (scene.joins.time_of(entity) or outline.has(When) or outline.all(Thing)[1:]):
        found = [each for each in numbers if meanings.says(each, "dimension", "price")]
    if len(found) == 1:
        outline.take("money")
        asked = Trait(Field(found[0])) if pinned else Figure(Aggregate("sum", Field(found[0])))
        outline.add(asked.at(scene.head_place))


def said_again(outline: Outline) -> None:
    """ "With their amounts" and "with their scores" ask for what is shown anyway."""
    scene = outline.scene
    measures = [each.measure for each in (*outline.figures, *outline.ordering_figures)]
    fields = [each.field for each in measures if isinstance(each, Aggregate)]
    for first, again in pairwise(outline.words("share")):
        between = (each for each in outline.all(Filter) if first.start < each.start < again.start)
        if not any("and" in scene.before(each) for each in between):
            outline.drop(again)
    outline.drop(*(each for each in outline.all(Trait) if each.field in fields and "their" in scene.before(each)))
    if measures or any(each.by for each in outline.all(Rank)):
        words = outline.words("amount", "quantity", "count_after")
        outline.drop(*(each for each in words if scene.before(each) & {"their", "with"}))


def count_beside_a_measure(outline: Outline) -> None:
    """ "Orders and sales by month" asks how many orders. "Stores and sales by region" may ask how many, or which."""
    scene = outline.scene
    traits = outline.all(Trait)
    sums = [each for each in traits if scene.is_number(each) and scene.meanings.is_summed(each.field.term)]
    if outline.has(Rank, Bound) or (traits and (traits != sums or not outline.has(Group))):
        return
    figures: list[Figure | Trait] = [*outline.figures, *sums]
    for thing, figure in product(outline.named_things, figures):
        gap = scene.between(thing, figure) & {"and", "their", "with", "stop", "asking", "request", "link", "of", "by"}
        first, last = sorted((thing, figure), key=lambda each: each.start)
        is_bare = thing in outline.parts and not thing.role and (scene.korean or scene.is_plural(thing))
        if gap != {"and"} or not is_bare or not scene.follows(first, last):
            continue
        is_count = isinstance(figure, Figure) and scene.meanings.counts(figure.measure)
        if is_count or scene.marks(thing) & {"of", "place", "from", "by", "asking"}:
            continue
        if scene.meanings.is_event(thing.entity) and "listing" not in scene.said and outline.has(Group, When):
            refuse_count_or_sum(scene, thing)
            outline.swap(thing, Figure(count_of(thing)))
        elif outline.has(Group):
            raise Unreadable("how many of them, or which")


def distribution(outline: Outline) -> None:
    """국가별 고객 분포 and "age distribution" ask how many rows each group has."""
    scene, groups = outline.scene, outline.all(Group)
    if not scene.spoken("word", "spread") or outline.has(Rank, Bound) or (groups and outline.figures):
        return
    if not groups:
        raise Unreadable("a distribution, but not by what")
    things = [*outline.all(Thing), *(each.owner for each in groups if each.owner)]
    homes = [*(each.entity for each in things), *filter(None, (scene.home(each.field) for each in groups))]
    entity = scene.finest(homes)
    if entity is None or outline.has(Trait) or any(scene.meanings.is_money(each.field.term) for each in groups):
        raise Unreadable("a distribution, but not of what or in which bands")
    nouns: list[Thing | Group] = [*outline.all(Thing), *groups]
    rows = [each for each in nouns if each.field == Field(entity)]
    if all(each in rows for each in groups):
        raise Unreadable("a distribution, but not by what")
    outline.drop(*rows)
    outline.add(Figure(Count(entity)).at(rows[0] if rows else scene.head_place))


def implied_count(outline: Outline) -> None:
    """ "Orders by month" and a bare "orders last week" ask how many."""
    scene, head = outline.scene, outline.head
    if not isinstance(head, Thing) or outline.has(Figure, Trait, Bound, Rank):
        return
    if "listing" in scene.said or scene.asks_who or ("asking" in scene.before(head) and not outline.words("share")):
        return
    pairs = (pair for pair in pairwise(outline.all(Thing)) if scene.between(*pair))
    listed = [each for pair in pairs if scene.close(pair[0], pair[1], "and", "comma") for each in pair]
    groups = [each for each in outline.all(Group) if each.field != head.field]
    by = groups and not any(each.each and scene.type_of(each.field) == "rows" for each in groups)
    unique = not scene.korean and scene.before(head) & {"distinct", "request", "asking"} == {"distinct"}
    changes = outline.growth or outline.words("running")
    if by or unique or changes or "how_many" in scene.said or _is_terse(outline, listed=bool(listed)):
        for thing in dict.fromkeys([head, *listed]):
            if "how_many" not in scene.said and scene.meanings.says(thing.entity, "amount", last=True):
                refuse_count_or_sum(scene, thing)
            outline.swap(thing, Figure(count_of(thing)))


def _is_terse(outline: Outline, *, listed: bool) -> bool:
    """A noun and a period, with no verb."""
    scene = outline.scene
    has_verb = scene.said & {"request", "asking", "link", "does", "relative"} or scene.spoken("verb")
    alone = listed or len(outline.all(Thing)) == 1
    return alone and outline.has(When) and not (has_verb or outline.words("not") or outline.has(Sort))


def counting_metric(outline: Outline) -> None:
    """ "How many orders" is the glossary's "order count", unless the question is about rows that that leaves out."""
    for part in outline.parts:
        if isinstance(part, Figure | Bound):
            if (measure := _counted(part.measure, outline)) != part.measure:
                outline.swap(part, replace(part, measure=measure))
        elif isinstance(part, Rank | Sort) and isinstance(part.by, Figure):
            outline.swap(part, replace(part, by=replace(part.by, measure=_counted(part.by.measure, outline))))


def _counted(measure: Measure, outline: Outline) -> Measure:
    meanings = outline.scene.meanings
    entity = None if getattr(measure, "conditions", ()) else meanings.counts(measure)
    metric = meanings.counter(entity) if entity else None
    if not entity or not metric or (isinstance(measure, MetricOf) and measure.metric != metric):
        return measure
    bound = outline.scene.bindings.metrics[metric]
    fields = [each.field for each in outline.parts if isinstance(each, Group | Trait)]
    read = meanings.columns(*(each.term for each in fields_in([*fields, *(f.condition for f in outline.all(Filter))])))
    return (
        MetricOf(metric) if (bound.only or bound.time) and not read & meanings.columns(*bound.only) else Count(entity)
    )
