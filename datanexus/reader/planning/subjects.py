"""What a question is about: the rows that it lists or ranks, and the numbers that it implies."""

from dataclasses import replace
from itertools import pairwise

from datanexus.compiler.fields import fields_in
from datanexus.ontology.plan import PERIOD, Aggregate, AllOf, Count, Field, Has, MetricOf, Not, OneOf, Period, Within
from datanexus.reader.doubts import Ambiguous, Unreadable, Unsaid
from datanexus.reader.parts import Bound, Figure, Filter, Group, Number, Part, Rank, Sort, Thing, Trait, When, Word
from datanexus.reader.planning.outline import Outline, at_most_one
from datanexus.reader.rules.filters import of_dimension
from datanexus.reader.rules.measures import count_of, refuse_count_or_sum
from datanexus.reader.rules.ranges import COUNTERS
from datanexus.reader.rules.ranks import whole
from datanexus.reader.scene import Scene
from datanexus.reader.vocabulary import Sense

Noun = Thing | Trait


def is_asked(scene: Scene, part: Part) -> bool:
    """ "Which customers", "list the customers", 어느 매장; not "what did customers" or "for which of"."""
    before = scene.before(part)
    wanted = {"asking"} if scene.korean else {"asking", "request", "who"}
    return not before.isdisjoint(wanted) and (scene.korean or before.isdisjoint({"aux", "link", "by", "how_much"}))


def is_negated(outline: Outline, scene: Scene, part: Part) -> bool:
    for word in outline.words("not"):
        left, right = (part, word) if scene.korean else (word, part)
        nouns = [each for each in outline.parts if isinstance(each, Thing | Figure | Trait) and not _is_verbal(each)]
        between = [each for each in nouns if left.start < each.start < right.start]
        if left.start < right.start and not between and not scene.between(left, right) & {"among", "stop"}:
            if not scene.korean or not scene.after(part) & {"topic", "among"} or scene.close(left, right, "topic"):
                return True
    return False


def _is_verbal(part: Part) -> bool:
    return isinstance(part, Thing) and part.verbal


def is_pinned(outline: Outline, scene: Scene, thing: Thing) -> bool:
    """Whether the question picks its rows by name."""
    return any(each.noun is thing and scene.names_rows(each.condition) for each in outline.all(Filter))


def figure_as_event(outline: Outline, scene: Scene) -> None:
    """ "Products with no sales" and "how many stores had sales" ask about rows, not for the sales."""
    for figure in outline.figures:
        counts = [each for each in outline.figures if each is not figure and isinstance(each.measure, Count)]
        others = counts or [each for each in outline.all(Thing) if not each.verbal] or outline.all(Filter)
        if isinstance(figure.measure, Count) or not others or not scene.meanings.is_additive(figure.measure):
            continue
        marks = scene.marks(figure)
        had = (
            counts
            and marks & {"have", "link"}
            and not marks & {"and", "their"}
            and (counts[0].start > figure.start) == scene.korean
        )
        negated = is_negated(outline, scene, figure) and not any(
            min(word.start, figure.start) < each.start < max(word.start, figure.start)
            and "article" in scene.before(figure)
            for word in outline.words("not")
            for each in outline.all(Filter)
        )
        if had or (negated and (outline.all(Thing) or counts or not scene.korean or outline.all(Filter))):
            outline.swap(figure, Bound(figure.measure, (("<>", 0),), start=figure.start, end=figure.end))


def row_count(outline: Outline, scene: Scene) -> None:
    """A number that nothing else has used says how many rows: "the three dealers with the lowest score"."""
    number = at_most_one(outline.all(Number))
    if number is None:
        return
    rank, sort = outline.rank, next(iter(outline.all(Sort)), None)
    if (
        number.unit not in (*COUNTERS, "month", "day", "decade")
        or number.unit == "times"
        or (rank and rank.count not in (None, number.value))
    ):
        raise Unreadable("a number that counts nothing")
    outline.drop(number)
    if number.unit in ("month", "day"):
        outline.add(
            Trait(Field(PERIOD, grain="month" if number.unit == "month" else "day"), start=number.start, end=number.end)
        )
    if rank:
        outline.swap(rank, replace(rank, count=whole(number)))
    elif sort and not isinstance(sort.by, Thing):
        descending = sort.descending if sort.descending is not None else scene.korean or isinstance(sort.by, Figure)
        tags = {"dimension": sort.dimension} if sort.dimension else {}
        outline.swap(sort, Rank(descending, tags, sort.by, whole(number), start=sort.start, end=sort.end))
    else:
        raise Unreadable("a number that counts nothing")


def _nouns(outline: Outline, scene: Scene) -> list[Noun]:
    nouns = [each for each in outline.parts if isinstance(each, Thing | Trait) and not _is_verbal(each)]
    return [
        each for each in nouns if not is_negated(outline, scene, each) or (len(nouns) == 1 and not outline.all(Filter))
    ]


def choose_head(outline: Outline, scene: Scene) -> None:
    """The noun that is asked for; else the first in English, and the last in Korean."""
    nouns = _nouns(outline, scene)
    nouns = [each for each in nouns if not (isinstance(each, Thing) and is_pinned(outline, scene, each))] or (
        [] if outline.figures or scene.asks_who else nouns
    )
    modifiers = {
        id(a)
        for a, b in zip(nouns, nouns[1:], strict=False)
        if isinstance(a, Thing)
        and scene.close(a, b, "owning")
        and a.end <= b.start
        and not any(a.end <= each.start < b.start for each in scene.tokens)
    }
    nouns = [each for each in nouns if id(each) not in modifiers]
    asked = [each for each in nouns if is_asked(scene, each)]
    if not scene.korean and not asked:
        # "Within sweets, ...", "For each customer, ..." set the scene.
        nouns.sort(
            key=lambda each: bool(scene.before(each) & {"among", "place", "of"} and "comma" in scene.after(each))
        )
    outline.head = next(iter(asked or (reversed(nouns) if scene.korean else nouns)), None)
    wants_rows = not outline.figures or outline.all(Rank) or outline.all(Bound)
    is_person = isinstance(outline.head, Thing) and (scene.meanings.is_person(outline.head.entity) or outline.head.role)
    if scene.asks_who and not is_person and (outline.head is None or not _is_called_who(outline, scene)):
        _who(outline, scene)
    elif outline.head is None and wants_rows and (goods := _goods(outline, scene)):
        outline.head = Thing(goods, start=0, end=0)
        outline.add(outline.head)
    elif outline.head is None and wants_rows and not outline.all(Group):
        _rows_holding_value(outline, scene)


def _is_called_who(outline: Outline, scene: Scene) -> bool:
    """ "Who are our top suppliers" and "suppliers who ..." name their own rows; "who placed orders" does not."""
    head = outline.head
    assert head
    return (
        (scene.korean and "object" not in scene.after(head))
        or isinstance(head, Trait)
        or (
            not scene.before(head) >= {"who", "link"}
            and not any(_is_verbal(each) and each.start < head.start for each in outline.parts)
        )
    )


def _who(outline: Outline, scene: Scene) -> None:
    ranks = [each.by for each in outline.all(Rank) if isinstance(each.by, Figure)]
    measures = [each.measure for each in (*outline.figures, *ranks, *outline.all(Bound))]
    sources = [home for each in measures for home in scene.meanings.homes(each)] or [
        each.entity for each in outline.all(Thing)
    ]
    dated = [scene.home(each.field) for each in outline.all(When)]
    sources = sources or [*filter(None, (*dated, *(scene.home(each.condition) for each in outline.all(Filter))))]
    sources = sources or [
        *filter(None, (scene.home(each.by.field) for each in outline.all(Rank) if isinstance(each.by, Trait))),
        *scene.entities,
    ]
    people = [each for source in sources for each in scene.joins.ancestors(source) if scene.meanings.is_person(each)]
    people = [each for each in people if each in sources] or people
    for side in ("buyer", "seller"):
        if any(scene.is_word(each, "labels", f"{side}_verb") for each in scene.tokens):
            people = [each for each in people if scene.meanings.says(each, "buyer") == (side == "buyer")] or people
    if not people:
        raise Unreadable("who, with no people")
    if len(set(people)) > 1:
        raise Ambiguous(scene.filler("who"), map(Sense, people))
    at = len(scene.text.key) if scene.korean else 0
    outline.head = Thing(people[0], start=at, end=at)
    outline.add(outline.head)


def _rows_holding_value(outline: Outline, scene: Scene) -> None:
    """ "List the franchises", "the top three VIPs"."""
    held = [each for each in outline.all(Filter) if not scene.names_rows(each.condition) or not outline.all(Rank)]
    held = [each for each in held if not is_negated(outline, scene, each) or len(held) == 1]
    value = next((each for each in (reversed(held) if scene.korean else held) if scene.home(each.condition)), None)
    rank = outline.rank
    if rank and (isinstance(rank.by, Trait) or "dimension" in rank.tags) and "function" in rank.tags:
        return
    if value and not (rank and isinstance(rank.by, Trait)):
        outline.head = Thing(str(scene.home(value.condition)), start=value.start, end=value.end)
        outline.add(outline.head)


def asked_attribute(outline: Outline, scene: Scene) -> None:
    """ "How old", "when" and "where" ask for an attribute without naming it."""
    for word in outline.take("measured", "asks_when", "asks_where"):
        follows = any(each.start < word.start for each in outline.parts) and not scene.before(word) & {"and", "stop"}
        if (follows and not scene.korean and "measured" not in word.tags) or _is_named(word, outline, scene):
            continue
        name = _asked_by(word, outline, scene)
        if (
            name is None
            or outline.figures
            or (any(isinstance(each.by, Figure) for each in outline.all(Rank)) and "asks_when" in word.tags)
        ):
            raise Unreadable("no one attribute answers it")
        outline.add(Trait(Field(name), start=word.start, end=word.end))


def _is_named(word: Word, outline: Outline, scene: Scene) -> bool:
    """개통일이 언제, 평균 나이가 몇 살."""
    measures = [each.measure for each in outline.figures]
    fields = [
        *(each.field for each in outline.all(Trait)),
        *(each.field for each in measures if isinstance(each, Aggregate)),
    ]
    kind = "date" if "asks_when" in word.tags else "number" if "measured" in word.tags else "text"
    return any(scene.type_of(each) == kind for each in fields) or (kind == "number" and bool(measures))


def _asked_by(word: Word, outline: Outline, scene: Scene) -> str | None:
    entities = [each.entity for each in outline.all(Thing)][:1] or list(scene.entities)[:1]
    if "measured" in word.tags:
        return of_dimension(scene, word.tags["measured"], entities)
    if "asks_where" in word.tags:
        texts = (name for each in entities for name in scene.meanings.attributes(each, "text"))
        places = [each for each in texts if scene.meanings.says(each, "dimension", "place")]
        return places[0] if len(places) == 1 else None
    entities = [each.entity for each in outline.all(Thing)] or entities
    timed = [each for each in entities if scene.bindings.entities[each].time]
    finest = [each for each in timed if all(scene.leads(each, other) for other in timed)]
    is_plain = finest and (
        len(scene.meanings.attributes(finest[0], "date")) == 1
        or outline.all(Rank)
        or any(each.verbal for each in outline.all(Thing))
    )
    return scene.bindings.entities[finest[0]].time if is_plain else None


def rank_basis(outline: Outline, scene: Scene) -> None:
    """What "top five" or "highest first" goes by, where it does not stand beside it."""
    rank = outline.rank
    if rank and rank.by is None:
        by = _basis(outline, scene, rank)
        tags = dict(rank.tags)
        flipped = isinstance(by, Trait) and (tags.get("dimension") == "youth") != _runs_backwards(
            scene, by, tags.get("dimension")
        )
        outline.drop(by)
        outline.swap(rank, replace(rank, by=by, descending=rank.descending != flipped))
    for sort in outline.all(Sort):
        if sort.by is None and not outline.rank:
            outline.swap(sort, _sorted_by(outline, scene, sort))


def _runs_backwards(scene: Scene, by: Trait, dimension: str | None) -> bool:
    """The oldest has the earliest date."""
    return dimension in ("age", "youth") and not scene.meanings.says(by.field.term, "dimension", "age")


def _numbers(outline: Outline, scene: Scene) -> list[Figure | Trait]:
    traits = [each for each in outline.all(Trait) if scene.type_of(each.field) != "text" and not each.field.grain]
    numbers: list[Figure | Trait] = [*outline.figures, *traits]
    return [each for each in numbers if "by" in scene.marks(each)] or numbers


def _basis(outline: Outline, scene: Scene, rank: Rank) -> Figure | Trait:
    dimension = rank.tags.get("dimension")
    numbers = [] if "mode" in rank.tags and not outline.figures else _numbers(outline, scene)
    marked = [each for each in numbers if "by" in scene.marks(each)]
    if dimension and not marked and (found := _by_dimension(outline, scene, dimension)):
        return found
    sort = next((each for each in outline.all(Sort) if isinstance(each.by, Figure | Trait)), None)
    if sort and isinstance(sort.by, Figure | Trait) and not marked and not dimension and "many" not in rank.tags:
        return sort.by
    head = outline.head
    if (
        "common" in rank.tags
        and isinstance(head, Trait)
        and not any(isinstance(each, Figure) and each.start < rank.start for each in numbers)
    ):
        others = [each for each in outline.all(Thing) if scene.reaches(each.entity, head.field)]
        return Figure(
            count_of(others[0]) if others else Count(str(scene.home(head.field))), start=rank.start, end=rank.end
        )
    figures = [each for each in numbers if isinstance(each, Figure)]
    if (marked or dimension in (None, "length", "price")) and (len(numbers) == 1 or (len(figures) == 1 and marked)):
        if isinstance(numbers[0], Figure) or marked or scene.korean or numbers[0].start > rank.start:
            return numbers[0]
    raise Unreadable("a ranking by nothing")


def _by_dimension(outline: Outline, scene: Scene, dimension: str) -> Trait | None:
    named = [each for each in outline.all(Trait) if not each.field.grain]
    things = [each for each in outline.all(Thing) if not is_pinned(outline, scene, each)]
    rank = next(iter([*outline.all(Rank), *outline.all(Sort)]))
    things.sort(key=lambda each: (each.start < rank.start, abs(each.start - rank.start)))
    entities = [each.entity for each in things[:1]] or list(scene.entities)
    if dimension == "time":
        dates = [
            each for each in named if scene.type_of(each.field) == "date" or scene.meanings.is_year(each.field.term)
        ]
        time = next(filter(None, (scene.bindings.entities[each].time for each in entities)), None)
        return dates[0] if len(dates) == 1 else Trait(Field(time)) if time and not dates else None
    wanted = "age" if dimension == "youth" else dimension
    if said := [each for each in named if scene.meanings.says(each.field.term, "dimension", wanted)]:
        return replace(said[0]) if len(said) == 1 else None
    if name := of_dimension(scene, wanted, entities):
        return Trait(Field(name))
    if wanted != "age" or not entities:
        return None
    bound = scene.bindings.entities[entities[0]]
    born = [
        each
        for each in bound.attributes
        if scene.meanings.says(each, "dimension", "birth") and bound.attributes[each].type != "text"
    ]
    name = born[0] if born else None if scene.meanings.is_person(entities[0]) else bound.time
    return Trait(Field(name)) if name else None


def _sorted_by(outline: Outline, scene: Scene, sort: Sort) -> Sort:
    if sort.dimension and (found := _by_dimension(outline, scene, sort.dimension)):
        backwards = _runs_backwards(scene, found, sort.dimension)
        return replace(sort, by=replace(found), descending=sort.descending != backwards)
    if sort.dimension == "time" and (grains := [each for each in outline.all(Group) if each.field.grain]):
        return replace(sort, by=Trait(grains[0].field))
    numbers, typed = _numbers(outline, scene), scene.typed(sort).lower()
    nouns = [each for each in (*outline.all(Trait), *outline.all(Group), outline.head) if each]
    if any(mark in typed for mark in ("alph", "lexico", " z", "z ", "가나다", "알파벳")) or not numbers:
        if not nouns or sort.dimension or ((len(outline.all(Trait)) > 1 and not outline.all(Group)) and numbers):
            raise Unreadable("a sorting by nothing")
        return replace(sort, by=Trait(nouns[0].field))
    if len(numbers) > 1 and not (scene.korean and len(outline.figures) == 1):
        raise Unreadable("a sorting by one of several")
    return replace(sort, by=replace(numbers[0]))


def choose_ranked(outline: Outline, scene: Scene) -> None:
    """The rows that are ranked. Where there are none, "the highest price" is itself the answer."""
    rank = outline.rank
    if rank is None:
        return
    outline.ranked = _ranked(outline, scene, rank)
    if outline.ranked:
        return
    by = rank.by
    if isinstance(by, Trait) and rank.place == 1 and not rank.count and not _asks_whose(outline, scene):
        if scene.korean and "open_ended" in rank.tags and "most" not in scene.said:
            raise Unreadable("high, but not the highest")
        outline.swap(rank, _extreme(rank))
        outline.head = None if isinstance(outline.head, Thing) else outline.head
    elif isinstance(by, Trait):
        outline.ranked = outline.head = Thing(str(scene.home(by.field)), start=rank.start, end=rank.end)
        outline.add(outline.head)
    else:
        raise Unreadable("a ranking of nothing")


def _ranked(outline: Outline, scene: Scene, rank: Rank) -> Thing | Trait | Group | None:
    nouns = [
        each for each in _nouns(outline, scene) if not (isinstance(each, Thing) and is_pinned(outline, scene, each))
    ]
    after = [each for each in nouns if each.start >= rank.end]
    before = [each for each in nouns if each.start < rank.start]
    touching = [
        each
        for each in after[:1]
        if scene.close(rank, each, "plain", "does", "link", "being", "filler")
        if scene.korean or not scene.between(rank, each) & {"of", "place", "among", "by", "link"}
    ]
    if scene.korean:
        found = (
            [each for each in nouns if is_asked(scene, each)]
            or after
            or ([] if isinstance(rank.by, Trait) and "function" in rank.tags else before[-1:])
        )
        found = (
            [each for each in found if isinstance(each, Thing) or each.owner] + found
            if after and isinstance(after[0], Thing)
            else found
        )
    else:
        head, described = outline.head, [each.noun for each in outline.all(Filter)]
        things = [
            each for each in reversed(before) if isinstance(each, Thing) and (each is head or each not in described)
        ]
        framing = [
            each for each in before if scene.before(each) & {"among", "place", "of"} and "comma" in scene.after(each)
        ]
        asked = (
            [head]
            if isinstance(head, Thing)
            and head in before
            and scene.before(head) & {"asking", "who"}
            and "copula" not in scene.before(head)
            else []
        )
        found = [each for each in (*touching, *asked, *things, *before) if each not in framing]
        if not found and rank.count and after and rank.by and rank.by.start > after[0].start:
            found = after
    if found:
        first = found[0]
        return (
            first.owner
            if first.owner
            and (scene.korean or (isinstance(first, Trait) and scene.meanings.identifies(first.field.term)))
            else first
        )
    listed = [each for each in outline.all(Filter) if isinstance(each.condition, OneOf) and each.choices]
    if len(listed) == 1 and not outline.all(Group) and isinstance(rank.by, Figure):
        outline.add(Group(next(fields_in([listed[0].condition])), start=listed[0].start, end=listed[0].end))
    groups = outline.all(Group)
    if groups and (isinstance(rank.by, Figure) or rank.count):
        return (
            groups[-1]
            if scene.korean or (groups[-1].start > rank.start and len(groups) == 1)
            else groups[0]
            if len(groups) == 1
            else None
        )
    return None


def named_number(outline: Outline, scene: Scene) -> None:
    """A number attribute is listed for its own rows, and added up or averaged for anything coarser."""
    rank = outline.rank
    if (
        rank
        and isinstance(rank.by, Trait)
        and outline.ranked
        and (figure := _per(outline, scene, rank.by, [outline.ranked]))
    ):
        outline.swap(rank, replace(rank, by=figure))
    for trait in outline.all(Trait):
        if scene.type_of(trait.field) != "number" or trait is outline.ranked:
            continue
        rows = [*outline.all(Group), *filter(None, [outline.ranked])]
        if figure := _per(outline, scene, trait, rows) if rows else _overall(outline, scene, trait):
            outline.swap(trait, figure)
    for sort in outline.all(Sort):
        rows = [*outline.all(Group), *(each for each in [outline.head] if isinstance(each, Thing))]
        if isinstance(sort.by, Trait) and rows and not any(each.field == sort.by.field for each in rows):
            outline.swap(sort, replace(sort, by=_per(outline, scene, sort.by, rows) or sort.by))


def _per(outline: Outline, scene: Scene, trait: Trait, rows: list[Thing | Trait | Group]) -> Figure | None:
    home, term = scene.home(trait.field), trait.field.term
    if scene.type_of(trait.field) != "number" or scene.meanings.is_code(term) or scene.meanings.is_year(term):
        return None
    for each in rows:
        field = each.field
        is_row = scene.type_of(field) == "rows" or (field.term != PERIOD and scene.meanings.identifies(field.term))
        if field.term == term or (is_row and scene.leads(str(scene.home(field)), str(home))):
            return None
    own_rows = any(each.entity == home and not each.verbal for each in outline.all(Thing))
    function = scene.meanings.usual_function(term)
    is_ranked = bool(outline.rank and outline.rank.by is trait)
    if is_ranked and (function is None or (own_rows and function == "avg") or "dimension" in outline.all(Rank)[0].tags):
        return None
    if function is None:
        raise Unsaid(trait, "sum", "avg")
    return Figure(Aggregate(function, trait.field), start=trait.start, end=trait.end)


def _overall(outline: Outline, scene: Scene, trait: Trait) -> Figure | None:
    home, term = str(scene.home(trait.field)), trait.field.term
    function = scene.meanings.usual_function(term)
    pinned = [scene.home(each.condition) for each in outline.all(Filter) if scene.names_rows(each.condition)]
    if (
        function is None
        or "distinct" in scene.before(trait)
        or (any(scene.leads(str(each), home) for each in pinned) and not outline.figures)
    ):
        return None
    things = [*outline.all(Thing), *filter(None, [trait.owner])]
    own_rows = [each for each in things if not each.verbal and scene.leads(each.entity, home)]
    if own_rows and not outline.figures:
        alone = (
            len(outline.all(Trait)) == 1 and outline.head is trait and not outline.all(Sort) and not outline.all(Bound)
        )
        if not alone or not scene.meanings.is_summed(term) or "listing" in scene.said:
            return None
    if any(
        scene.meanings.identifies(each.field.term) and scene.home(each.field) == home
        for each in outline.all(Trait)
        if not each.field.grain
    ):
        return None
    return Figure(Aggregate(function, trait.field), start=trait.start, end=trait.end)


def implied_count(outline: Outline, scene: Scene) -> None:
    """ "Orders by month" and a bare "orders last week" ask how many."""
    head = outline.head
    if outline.figures or not isinstance(head, Thing) or outline.all(Trait) or outline.all(Bound) or outline.rank:
        return
    if "listing" in scene.said or scene.asks_who or ("asking" in scene.before(head) and not outline.words("share")):
        return
    groups = [each for each in outline.all(Group) if each.field != head.field]
    by = groups and not any(each.each and scene.type_of(each.field) == "rows" for each in groups)
    things = outline.all(Thing)
    listed = [
        each
        for pair in pairwise(things)
        if scene.close(*pair, "and", "comma") and scene.between(*pair)
        for each in pair
    ]
    has_verb = scene.said & {"request", "asking", "link", "does", "relative"} or any(
        each.kind == "verb" for each in scene.tokens
    )
    terse = (
        not has_verb
        and not outline.words("not")
        and outline.all(When)
        and (len(things) == 1 or listed)
        and not outline.all(Sort)
    )
    unique = not scene.korean and scene.before(head) & {"distinct", "request", "asking"} == {"distinct"}
    terse = (terse and not any(not each.noun and each.end == head.start for each in outline.all(Filter))) or (
        terse and not scene.meanings.says(head.entity, "amount")
    )
    if by or terse or unique or outline.growth or outline.words("running") or "how_many" in scene.said:
        for thing in dict.fromkeys([head, *listed]):
            if "how_many" not in scene.said and scene.meanings.says(thing.entity, "amount", last=True):
                refuse_count_or_sum(scene, thing)
            outline.swap(thing, Figure(count_of(thing), start=thing.start, end=thing.end))


def counting_metric(outline: Outline, scene: Scene) -> None:
    """ "How many orders" is the glossary's "order count", unless the question asks for the rows that that leaves out."""
    terms = [field.term for each in outline.all(Filter) for field in fields_in([each.condition])]
    terms += [each.field.term for each in (*outline.all(Group), *outline.all(Trait))]
    read = set().union(
        *(scene.meanings.columns(each) for each in terms if scene.bindings.kinds.get(each) in ("attribute", "segment"))
    )

    def settled(figure: Figure) -> Figure:
        measure = figure.measure
        metric = (
            measure.metric
            if isinstance(measure, MetricOf)
            else scene.meanings.counter(measure.term)
            if isinstance(measure, Count) and not measure.conditions
            else None
        )
        entity = metric and scene.meanings.counted_by(metric)
        if not metric or not entity or scene.meanings.counter(entity) != metric:
            return figure
        bound = scene.bindings.metrics[metric]
        clashes = any(scene.meanings.columns(each) & read for each in bound.only)
        return replace(figure, measure=Count(entity) if clashes or not (bound.only or bound.time) else MetricOf(metric))

    for part in outline.parts:
        if isinstance(part, Figure):
            outline.swap(part, settled(part))
        elif isinstance(part, Rank | Sort) and isinstance(part.by, Figure):
            outline.swap(part, replace(part, by=settled(part.by)))
        elif isinstance(part, Bound):
            outline.swap(part, replace(part, measure=settled(Figure(part.measure)).measure))


def leftover_words(outline: Outline, scene: Scene) -> None:
    """ "Each", left alone, makes a row of each of the things that the question is about."""
    if outline.take("each", "each_after") and not outline.all(Group):
        listed = [each for each in outline.all(Filter) if each.choices]
        if listed:
            outline.swap(listed[0], replace(listed[0], joint="versus"))
        elif isinstance(outline.head, Thing):
            outline.shown.append(outline.head)
        elif outline.head is None and not any(each.joint for each in outline.all(When)):
            raise Unreadable("each of nothing")
    has_number = outline.figures or any(each.by for each in outline.all(Rank))
    for word in outline.words("amount", "quantity", "count_after"):
        if has_number and ("their" in scene.before(word) or "with" in scene.before(word)):
            outline.drop(word)


def one_order(outline: Outline, scene: Scene) -> None:
    """A ranking or a sorting may be said in two places: 제일 많이 나온 주문 top5; "rank stores by sales, lowest first"."""
    ranks = outline.all(Rank)
    rows = [each for each in outline.all(Thing) if ranks and (each.start > ranks[0].start) == scene.korean]
    if len(ranks) > 1 and not rows and all(isinstance(each.by, Trait) and not each.count for each in ranks):
        for each in ranks:
            outline.swap(each, _extreme(each))
    match outline.all(Rank):
        case [one, other]:
            plain, telling = (one, other) if one.count and not one.by else (other, one)
            if (
                plain.by
                or "dimension" in plain.tags
                or telling.count
                or not (plain.descending or not telling.descending)
            ):
                raise Unreadable("two rankings")
            outline.drop(plain)
            outline.swap(telling, replace(telling, count=plain.count, place=max(plain.place, telling.place)))
    match outline.all(Sort):
        case [one, other] if not (one.by and other.by):
            descending = one.descending if other.descending is None else other.descending
            outline.drop(one)
            outline.swap(
                other,
                replace(
                    other, by=one.by or other.by, descending=descending, dimension=one.dimension or other.dimension
                ),
            )
    outline.drop(*outline.words("share")[1:])
    fields = [
        each.measure.field
        for each in (*outline.figures, *(rank.by for rank in outline.all(Rank)))
        if isinstance(each, Figure) and isinstance(each.measure, Aggregate)
    ]
    outline.drop(*(each for each in outline.all(Trait) if each.field in fields and "their" in scene.before(each)))


def first_time(outline: Outline, scene: Scene) -> None:
    """ "Customers who first ordered in 1997" have an order then, and none before."""
    marks = [each for each in outline.parts if isinstance(each, Rank | Word) and "first_time" in each.tags]
    things, when = outline.all(Thing), next(iter(outline.all(When)), None)
    if (
        len(marks) != 1
        or not when
        or len(when.periods) != 1
        or getattr(marks[0], "count", None)
        or outline.words("not")
    ):
        return
    child = next(
        (each for each in things if each.start >= marks[0].end and scene.close(marks[0], each, "to", "filler")), None
    )
    counted = [Thing(each.measure.term) for each in outline.figures if isinstance(each.measure, Count)]
    parents = [
        each
        for each in (*counted, *things)
        if child and each.entity != child.entity and scene.leads(child.entity, each.entity)
    ]
    start, described = when.periods[0].period.start, [each.noun for each in outline.all(Filter)]
    if (
        not child
        or len(parents) != 1
        or not start
        or not (child.verbal or "their" in scene.before(marks[0]) or (scene.korean and "object" in scene.after(child)))
    ):
        return
    if child in described or not all(scene.reaches(parents[0].entity, each.condition) for each in outline.all(Filter)):
        raise Unreadable("the first of some rows or of all")
    then, before = (
        Has(parents[0].field, child.entity, (*child.only, Within(each, when.field)))
        for each in (when.periods[0].period, Period(None, start))
    )
    outline.drop(marks[0], child, when)
    outline.add(Filter(AllOf((then, Not(before))), start=child.start, end=child.end))


def _asks_whose(outline: Outline, scene: Scene) -> bool:
    """ "The lowest price, and its product code" asks for the row."""
    return (
        any(scene.type_of(each.field) != "number" for each in outline.all(Trait))
        and not outline.figures
        and not outline.all(Group)
    )


def every_row(outline: Outline, scene: Scene) -> None:
    """ "Every course with under two sections" lists courses."""
    groups = outline.all(Group)
    if (
        len(groups) == 1
        and groups[0].each
        and outline.all(Bound)
        and not outline.figures
        and groups[0].field.term in scene.bindings.entities
    ):
        outline.swap(groups[0], Thing(groups[0].field.term, start=groups[0].start, end=groups[0].end))


def _goods(outline: Outline, scene: Scene) -> str | None:
    """ "What did Kim buy" and "what sells best" ask for the one kind of thing that has a price."""
    trading = any(each.kind in ("verb", "word") and scene.is_word(each, "labels", "trading") for each in scene.tokens)
    if not trading or outline.figures or outline.all(Group) or outline.all(Bound) or "how_much" in scene.said:
        return None
    near = {each for entity in scene.entities for each in scene.joins.ancestors(entity)}
    near |= {
        each
        for entity in scene.entities
        for step in scene.bindings.children[entity]
        for each in scene.joins.ancestors(step.child)
    }
    goods = [each for each in near if scene.meanings.is_priced(each) and not scene.joins.time_of(each)]
    return goods[0] if len(goods) == 1 else None


def _extreme(rank: Rank) -> Figure:
    assert isinstance(rank.by, Trait)
    return Figure(Aggregate("max" if rank.descending else "min", rank.by.field), start=rank.start, end=rank.end)


def implied_amount(outline: Outline, scene: Scene) -> None:
    """ "How much was withdrawn": the one sum of money that the rows in question have."""
    numbers = [each for each in outline.all(Trait) if scene.type_of(each.field) == "number"]
    asks = outline.words("money") or ("how_much" in scene.said and "how_many" not in scene.said)
    if not asks or outline.figures or numbers or outline.all(Rank) or outline.all(Bound):
        return
    homes = [
        *(each.entity for each in outline.all(Thing)),
        *filter(None, (scene.home(each.condition) for each in outline.all(Filter))),
    ]
    finest = [each for each in dict.fromkeys(homes) if all(scene.leads(each, other) for other in homes)]
    if len(finest) != 1:
        return
    own = [each for each in scene.meanings.attributes(finest[0], "number") if scene.meanings.is_own_amount(each)]
    pinned = any(
        scene.names_rows(each.condition) and scene.home(each.condition) == finest[0] for each in outline.all(Filter)
    )
    prices = [
        each
        for each in scene.meanings.attributes(finest[0], "number")
        if scene.meanings.says(each, "dimension", "price")
    ]
    found = own or (
        prices
        if pinned and not scene.joins.time_of(finest[0]) and not outline.all(When) and not outline.all(Thing)[1:]
        else []
    )
    if len(found) == 1:
        outline.take("money")
        at = len(scene.text.key) if scene.korean else 0
        outline.add(
            Trait(Field(found[0]), start=at, end=at)
            if pinned
            else Figure(Aggregate("sum", Field(found[0])), start=at, end=at)
        )


def polarity(outline: Outline, scene: Scene) -> None:
    """The best sales are the highest, but the best return rate is the lowest. Where the label does not tell, ask."""
    judging = [each for each in scene.tokens if each.kind == "word" and "judging" in each.meaning]
    for by in (each.by for each in (*outline.all(Rank), *outline.all(Sort))) if judging else ():
        named = by.field if isinstance(by, Trait) else getattr(by, "measure", None)
        named = getattr(named, "field", named)
        term = getattr(named, "metric", None) or getattr(named, "term", "")
        if not scene.meanings.says(term, "wanted") or scene.meanings.says(term, "unwanted"):
            raise Unsaid(judging[0], "highest", "lowest")
