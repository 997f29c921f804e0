"""Conditions on rows."""

from dataclasses import replace
from typing import Literal, cast

from datanexus.compiler.fields import fields_in
from datanexus.ontology.bindings import Scalar
from datanexus.ontology.plan import (
    PERIOD,
    Aggregate,
    AllOf,
    AnyOf,
    Compare,
    Condition,
    Field,
    IsNull,
    Matches,
    Not,
    OneOf,
    Operator,
    Plan,
)
from datanexus.reader.doubts import Absent, Unreadable
from datanexus.reader.parts import (
    Bound,
    Figure,
    Filter,
    Joint,
    Number,
    Part,
    Quote,
    Range,
    Test,
    Thing,
    Trait,
    Verb,
    When,
    Word,
    all_of,
)
from datanexus.reader.rules import Made, apart, close, gap, rule
from datanexus.reader.rules.ranges import as_range, in_unit, is_currency, year_tests
from datanexus.reader.scene import Scene

_DIMENSIONS = {"age": "age", "point": "score", "day": "length", "hour": "length", "minute": "length"}


def tested(field: Field, tests: tuple[Test, ...], *, any_of: bool = False) -> Condition:
    mean = Plan(measures=(Aggregate("avg", Field(field.term)),))
    each = [Compare(field, operator, mean if value == "average" else value) for operator, value in tests]
    if any_of and all(operator == "=" for operator, _ in tests):
        return OneOf(field, tuple(value for _, value in tests))
    return AnyOf(tuple(each)) if any_of else all_of(each)


def _in_range(scene: Scene, trait: Trait, number: Number | Range) -> Made:
    range_, attribute = as_range(number), scene.bindings.attributes.get(trait.field.term)
    if attribute is None or trait.field.grain or apart(scene, trait, number):
        return None
    is_code = attribute.type == "text" and all(op == "=" for op, _ in range_.tests) and trait.start < number.start
    if is_code and range_.unit in (None, "number") and close(scene, trait, number, "copula", "subject", "of"):
        raise Absent(number, trait.field.term)
    if range_.dimension in ("age", "weight", "height") and not scene.meanings.says(
        trait.field.term, "dimension", range_.dimension
    ):
        return None
    tests = in_unit(range_, scene.meanings.unit(trait.field.term)) if attribute.type == "number" else None
    if (
        tests
        and "total" in scene.after(number) | scene.before(number) | gap(scene, trait, number)
        and scene.meanings.usual_function(trait.field.term) == "sum"
    ):
        return Bound(Aggregate("sum", trait.field), tests)
    return tests and Filter(tested(trait.field, tests, any_of=range_.any_of), trait.owner)


@rule("number|range trait")
def range_before_trait(scene: Scene, number: Number | Range, trait: Trait) -> Made:
    """ "More than 4 cylinders"."""
    later = scene.neighbour(trait, 1)
    describes = isinstance(later, Thing) and close(scene, trait, later) and later.entity == scene.home(trait.field)
    if (scene.korean and not (describes and isinstance(number, Number))) or not close(scene, number, trait, "dash"):
        return None
    counts_rows = isinstance(number, Number) and scene.before(number).isdisjoint({"have", "place"}) and not describes
    return None if counts_rows else _in_range(scene, trait, number)


@rule("trait range|number", mirrored="range trait")
def trait_in_range(scene: Scene, trait: Trait, number: Number | Range) -> Made:
    """ "A list price above $50", 만족도 5점."""
    later = scene.neighbour(number, 1)
    noun = later.noun if isinstance(later, Filter) else later
    if (
        not scene.korean
        and trait.start < number.start
        and isinstance(noun, Thing)
        and close(scene, number, noun, "distinct")
    ):
        return None
    if isinstance(number, Number) and number.unit in ("things", "people") and not scene.marks(number) & {"being"}:
        return None
    return _in_range(scene, trait, number) if "by" not in scene.before(trait) or scene.korean else None


@rule("trait thing range")
def trait_above_its_kind(scene: Scene, trait: Trait, thing: Thing, range_: Range) -> Made:
    """월정액이 전체 요금제 평균보다 비싼."""
    own = range_.tests[0][1] == "average" and scene.home(trait.field) == thing.entity
    return _in_range(scene, trait, range_) if own and scene.korean else None


@rule("filter trait")
def average_named_again(scene: Scene, value: Filter, trait: Trait) -> Made:
    """ "An age above the average age"."""
    condition = value.condition
    same = isinstance(condition, Compare) and isinstance(condition.value, Plan) and condition.field == trait.field
    return value if same and close(scene, value, trait) else None


def of_dimension(scene: Scene, dimension: str, entities: list[str]) -> str | None:
    """The one number attribute of these entities that is an age, a price or a length."""
    numbers = (name for entity in entities for name in scene.meanings.attributes(entity, "number"))
    found = [name for name in numbers if scene.meanings.says(name, "dimension", dimension)]
    if len(found) > 1:
        raise Unreadable(f"several kinds of {dimension}")
    return next(iter(found), None)


@rule("range|number")
def range_of_its_own(scene: Scene, number: Range | Number) -> Made:
    """30세 미만, "older than 30", "products over $50": the words say what is compared."""
    range_ = as_range(number)
    nouns = [each.noun if isinstance(each, Filter) else each for each in (scene.neighbour(number, s) for s in (-1, 1))]
    beside = [
        each.entity for each in nouns if isinstance(each, Thing) and close(scene, each, number, "being", "copula")
    ]
    numbers = [name for entity in beside or scene.entities for name in scene.meanings.attributes(entity, "number")]
    in_that_unit = [
        each for each in dict.fromkeys(numbers) if range_.unit and scene.bindings.attributes[each].unit == range_.unit
    ]
    if (
        len(in_that_unit) == 1
        and not is_currency(range_.unit)
        and range_.unit != "%"
        and not isinstance(scene.neighbour(number, -1), Figure)
    ):
        return Filter(tested(Field(in_that_unit[0]), range_.tests, any_of=range_.any_of))
    dimension = range_.dimension or _DIMENSIONS.get(range_.unit or "")
    if not dimension and is_currency(range_.unit) and isinstance(number, Range):
        dimension = "price"
    elif not dimension and not range_.unit and isinstance(number, Range) and not scene.korean:
        earlier = scene.neighbour(number, -1)
        home = (
            earlier.entity
            if isinstance(earlier, Thing)
            else scene.home(earlier.condition)
            if isinstance(earlier, Filter)
            else None
        )
        people = home and scene.meanings.is_person(home) and earlier and close(scene, earlier, number, "copula")
        dimension = (
            "age"
            if people
            and not (isinstance(nouns[1], Thing | Trait | Figure) and close(scene, number, nouns[1]))
            and _is_age(number)
            else None
        )
    if not dimension:
        return None
    above = [each for entity in scene.entities for each in scene.joins.ancestors(entity)]
    if dimension == "price" and not range_.dimension:
        beside = [each for each in beside if not scene.bindings.entities[each].time or scene.meanings.is_person(each)]
    tiers = [beside] if dimension != "age" and not range_.dimension else [beside, list(scene.entities), above]
    name = next(filter(None, (of_dimension(scene, dimension, [*dict.fromkeys(t)]) for t in tiers)), None)
    if not name and is_currency(range_.unit) and isinstance(number, Range):
        name = _own_amount(
            scene,
            [
                each.entity
                for each in nouns
                if isinstance(each, Thing) and close(scene, each, number, "being", "copula", "how_much")
            ],
        )
    tests = name and in_unit(range_, scene.meanings.unit(name))
    if (
        name
        and tests
        and "total" in scene.after(number) | scene.before(number)
        and scene.meanings.usual_function(name) == "sum"
    ):
        return Bound(Aggregate("sum", Field(name)), tests)
    return Filter(tested(Field(name), tests, any_of=range_.any_of)) if name and tests else None


def _is_age(range_: Range) -> bool:
    return all(not isinstance(value, str) and 10 <= value <= 100 for _, value in range_.tests)


@rule("trait when", mirrored="when trait")
def trait_in_period(scene: Scene, trait: Trait, when: When) -> Made:
    """ "A ship date in March", 가입일이 작년인, "whose birth year is 1948"."""
    term, earlier = trait.field.term, scene.neighbour(trait, -1)
    if term == PERIOD or trait.field.grain or when.field.term != PERIOD or apart(scene, trait, when):
        return None
    later = scene.neighbour(trait, 1)
    noun = later.noun if isinstance(later, Filter) else later
    qualifies = "by" in scene.marks(trait) or (
        noun is not None and "each_after" not in noun.kinds and close(scene, trait, noun, "link", "does")
    )
    if trait.start > when.start and not (close(scene, trait, when, "place") and qualifies):
        return None
    asked = earlier is None and not scene.korean and "of" in gap(scene, trait, when)
    if asked or (isinstance(earlier, Word) and "each" in earlier.tags):
        return None
    if scene.type_of(trait.field) == "date":
        dated = replace(when, field=trait.field, start=min(trait.start, when.start), end=max(trait.end, when.end))
        return [trait.owner, dated] if trait.owner else dated
    if not scene.meanings.is_year(term):
        return None
    choices = (
        tuple(in_years(trait.field, replace(when, periods=(each,))) for each in when.periods) if when.joint else ()
    )
    return Filter(in_years(trait.field, when), trait.owner, choices, when.joint)


def in_years(field: Field, when: When) -> Condition:
    each = [year_tests(replace(when, periods=(dated,))) for dated in when.periods]
    if not each or None in each:
        raise Unreadable("a period finer than the years that are stored")
    conditions = tuple(tested(field, tests) for tests in each if tests)
    return conditions[0] if len(conditions) == 1 else AnyOf(conditions)


@rule("trait compare|order trait")
def trait_against_trait(scene: Scene, left: Trait, word: Word, right: Trait) -> Made:
    """ "Units in stock below the reorder level"."""
    operator = word.tags.get("order") or word.tags.get("compare") or word.tags.get("order_after")
    operator = operator or word.tags["compare_after"]
    if scene.type_of(left.field) != scene.type_of(right.field) or left.field == right.field:
        return None
    if scene.type_of(left.field) == "text" and operator not in ("=", "<>"):
        return None
    if PERIOD in (left.field.term, right.field.term) or (apart(scene, left, right) and not scene.korean):
        return None
    return Filter(Compare(left.field, cast("Operator", operator), right.field), left.owner)


@rule("trait trait compare_after|order_after")
def trait_against_trait_before(scene: Scene, left: Trait, right: Trait, word: Word) -> Made:
    """재고가 재주문점보다 적은."""
    return trait_against_trait.join(scene, left, word, right) if "subject" in scene.after(left) else None


@rule("match quote|filter", mirrored="quote|filter match_after")
def text_to_match(scene: Scene, word: Word, text: Quote | Filter) -> Made:
    """ "Starting with 'A'" waits for its attribute as a condition on none."""
    where = word.tags.get("match") or word.tags["match_after"]
    if isinstance(text, Filter) and (text.noun or text.joint or not _may_be_text(scene, word, text)):
        return None
    typed = text.text if isinstance(text, Quote) else scene.typed(text)
    return Filter(Matches(Field(""), typed, cast("Literal['anywhere', 'start', 'end']", where)))


def _may_be_text(scene: Scene, word: Word, value: Filter) -> bool:
    """ "Orders containing Chai" have it as a row; only "names containing Chai" have it as text."""
    first = min(word, value, key=lambda part: part.start)
    earlier = scene.neighbour(first, -1)
    return isinstance(earlier, Trait | Word) or word.tags.get("match", word.tags.get("match_after")) != "anywhere"


@rule("match filter")
def match_said_twice(scene: Scene, word: Word, value: Filter) -> Made:
    """ "Contains the word 'Hey'"."""
    return value if isinstance(value.condition, Matches) and not value.condition.field.term else None


@rule("trait|thing filter", mirrored="filter trait")
def matched_text(scene: Scene, noun: Trait | Thing, value: Filter) -> Made:
    condition, later = value.condition, scene.neighbour(value, 1)
    if not isinstance(condition, Matches) or condition.field.term or apart(scene, noun, value):
        return None
    if isinstance(noun, Trait):
        is_text = scene.type_of(noun.field) == "text"
        return Filter(replace(condition, field=noun.field), noun.owner) if is_text else None
    name = scene.bindings.entities[noun.entity].name
    if name is None or (isinstance(later, Trait) and "place" in scene.before(later)):
        return None
    return Filter(replace(condition, field=Field(name, noun.route)), noun)


@rule("trait|thing quote", "trait not|except quote", mirrored="quote trait|thing")
def absent_value(scene: Scene, noun: Trait | Thing, *rest: Word | Quote) -> Made:
    """Text that is given as an attribute's value, and is none."""
    name = noun.field.term if isinstance(noun, Trait) else scene.bindings.entities[noun.entity].name
    allowed = ("naming",) if isinstance(noun, Thing) else ("naming", "copula", "subject", "of")
    if name in scene.bindings.attributes and (len(rest) > 1 or close(scene, noun, rest[-1], *allowed)):
        raise Absent(rest[-1], str(name))
    return None


@rule("trait null", mirrored="null trait")
def missing_value(scene: Scene, trait: Trait, word: Word) -> Made:
    """ "With a missing phone number"."""
    return None if apart(scene, trait, word) else Filter(IsNull(trait.field), trait.owner)


@rule("not trait", mirrored="trait not")
def no_value(scene: Scene, word: Word, trait: Trait) -> Made:
    """ "Without a phone number", 전화번호가 없는. A number that is not there may be null or 0."""
    if scene.korean == (word.start < trait.start) or trait.field.term == PERIOD or apart(scene, word, trait):
        return None
    if isinstance(scene.neighbour(word, -1), Figure) and scene.type_of(trait.field) == "number":
        raise Unreadable("less that amount, or with none of it")
    missing: Condition = IsNull(trait.field)
    if scene.type_of(trait.field) == "number" and scene.meanings.usual_function(trait.field.term) != "avg":
        missing = AnyOf((missing, Compare(trait.field, "=", 0)))
    return Filter(missing, trait.owner)


@rule("trait")
def some_value(scene: Scene, trait: Trait) -> Made:
    """ "That have a phone number", 전화번호가 있는."""
    marks, later = scene.marks(trait), scene.neighbour(trait, 1)
    if trait.field.term == PERIOD or "have" not in marks or len(scene.parts) == 1 or "their" in marks:
        return None
    if (
        (later is None or (isinstance(later, Word) and "count_after" not in later.tags))
        if scene.korean
        else "any" not in marks
    ):
        return None
    if scene.type_of(trait.field) == "number" and scene.meanings.usual_function(trait.field.term) != "avg":
        return Filter(Compare(trait.field, ">", 0), trait.owner)
    return Filter(Not(IsNull(trait.field)), trait.owner)


def joint_of(scene: Scene, first: Part, last: Part) -> Joint | None:
    between = gap(scene, first, last)
    if "or" in between:
        return "or"
    if scene.korean and "adding" in scene.after(first) & scene.after(last):
        return "both"
    if "both" in scene.before(first) | scene.after(last) and "and" in between:
        return "both"
    return "and" if "and" in between else None


def _values(condition: Condition) -> tuple[Field | None, tuple[Scalar, ...]]:
    match condition:
        case Compare(field, "=", str() | int() | float() as value):
            return field, (value,)
        case OneOf(field, tuple() as values):
            return field, values
    return None, ()


@rule("filter filter", "filter against filter")
def alternatives(scene: Scene, first: Filter, *rest: Word | Filter) -> Made:
    """ "Seoul and Busan" is either, as no row is both. Conditions on different things are joined only by "or"."""
    last = cast("Filter", rest[-1])
    joint = "versus" if len(rest) > 1 else joint_of(scene, first, last)
    (field, values), (other, more) = _values(first.condition), _values(last.condition)
    choices = (*(first.choices or [first.condition]), last.condition)
    if field and other and field.term == other.term and other.via in (field.via, ()):
        moves = "from" in scene.marks(first) and "to" in scene.marks(last)
        if (not joint and gap(scene, first, last)) or moves:
            return None
        condition: Condition = OneOf(field, tuple(dict.fromkeys((*values, *more))))
    elif joint in ("or", "versus") or (joint and _are_alike(scene, first, last)):
        condition = AnyOf(choices)
    else:
        return None
    joint = first.joint if first.joint == "both" or ("both" in scene.before(first) and first.joint) else joint
    return Filter(condition, last.noun or first.noun, choices, joint or "and")


def _are_alike(scene: Scene, first: Filter, last: Filter) -> bool:
    """Whether both speak of the same columns, as "VIP customers and new customers" or 20대와 30대 do."""
    terms = [[field.term for field in fields_in([each.condition])] for each in (first, last)]
    if PERIOD in terms[0] + terms[1] or "" in terms[0] + terms[1]:
        return terms[0][:1] == terms[1][:1] == [PERIOD]
    if first.noun and last.noun and first.noun.entity == last.noun.entity and first.noun.start != last.noun.start:
        return True
    kinds = scene.bindings.kinds
    if any(kinds[term] not in ("attribute", "segment") for term in terms[0] + terms[1]):
        return False
    columns = [set().union(*map(scene.meanings.columns, each)) for each in terms]
    open_ended = any(
        isinstance(each.condition, Compare | Not) and not _values(each.condition)[0] for each in (first, last)
    )
    same_way = scene.routes([first.condition])[0] == scene.routes([last.condition])[0]
    return columns[0] == columns[1] and not open_ended and same_way


@rule("except filter", mirrored="filter except_after")
def excluded(scene: Scene, word: Word, value: Filter) -> Made:
    """ "Except Seoul", 서울 빼고."""
    return None if apart(scene, word, value) else Filter(Not(value.condition), value.noun)


@rule("trait not filter")
def is_not(scene: Scene, trait: Trait, word: Word, value: Filter) -> Made:
    """ "Whose hometown is not Bolton"."""
    field, _ = _values(value.condition)
    if field is None or field.term != trait.field.term:
        return None
    return [trait, Filter(Not(value.condition), value.noun, start=word.start, end=value.end)]


@rule("comparative trait|figure than")
def comparison_around(scene: Scene, word: Word, noun: Trait | Figure, than: Word) -> Made:
    """ "A higher price than" is "a price higher than"."""
    compare = Word({"compare": word.tags["comparative"]}, start=than.start, end=than.end)
    return [replace(noun, start=word.start), compare]


@rule("compare filter", mirrored="filter compare_after")
def than_a_row(scene: Scene, word: Word, row: Filter) -> Made:
    """ "Dearer than Chai", Chai보다 가격이 높은: with the named row's own value."""
    entity, earlier = scene.home(row.condition), scene.neighbour(min(word, row, key=lambda part: part.start), -1)
    if not entity or not scene.names_rows(row.condition) or not isinstance(row.condition, Compare):
        return None
    if isinstance(earlier, Trait) and scene.type_of(earlier.field) == "number" and scene.home(earlier.field) == entity:
        name: str | None = earlier.field.term
        scene.parts[scene.parts.index(earlier)] = Word({"spent": ""})
    else:
        name = of_dimension(scene, word.tags["dimension"], [entity]) if "dimension" in word.tags else None
    operator = cast("Operator", word.tags.get("compare") or word.tags["compare_after"])
    theirs = Plan(
        measures=(Aggregate("max" if ">" in operator else "min", Field(name or "")),), conditions=(row.condition,)
    )
    return Filter(Compare(Field(name), operator, theirs)) if name else None


@rule("except thing", mirrored="thing except_after")
def except_those_who(scene: Scene, word: Word, thing: Thing) -> Made:
    """ "Except stadiums that had a concert" is "stadiums that had no concert"."""
    clause = scene.before(thing) & {"does", "link"} if scene.korean else scene.after(thing) & {"relative"}
    if not (clause or (isinstance(scene.neighbour(thing, -1), Thing) and scene.korean)) or apart(scene, word, thing):
        return None
    at = thing.start if scene.korean else thing.end
    denial = Word({"not": ""}, start=at, end=at)
    return [denial, thing] if scene.korean else [thing, denial]


@rule("except filter filter", mirrored="filter filter except_after")
def both_excluded(scene: Scene, word: Word, near: Filter, far: Filter) -> Made:
    """ "Excluding VIP customers and online orders"."""
    if (
        "and" not in gap(scene, near, far)
        or gap(scene, near, far) & {"comma", "being", "place", "link"}
        or apart(scene, word, near)
    ):
        return None
    return sorted(
        [
            word,
            Filter(
                AnyOf((near.condition, far.condition)), start=min(near.start, far.start), end=max(near.end, far.end)
            ),
        ],
        key=lambda part: part.start,
    )


@rule("against_after trait|figure extreme")
def comparison_split(scene: Scene, than: Word, noun: Trait | Figure, adjective: Word) -> Made:
    """평균보다 연봉이 높은 is 연봉이 평균보다 높은."""
    earlier = scene.neighbour(than, -1)
    if scene.typed(than) != "보다" or earlier is None or "open_ended" not in adjective.tags:
        return None
    tags = {"compare_after": ">" if adjective.tags["extreme"] == "desc" else "<"}
    scene.parts[scene.parts.index(earlier)] = replace(noun, start=earlier.start, end=earlier.start)
    return [earlier, Word(tags, start=than.start, end=adjective.end)]


@rule("same trait|thing filter", mirrored="filter same_after trait|thing")
def same_as_a_row(scene: Scene, *parts: Part) -> Made:
    """ "In the same region as Gangnam", 강남점과 같은 지역: the others that share it."""
    row = next(each for each in parts if isinstance(each, Filter))
    noun = next(each for each in parts if isinstance(each, Trait | Thing))
    entity = scene.home(row.condition)
    if not entity or not scene.names_rows(row.condition) or not scene.reaches(entity, noun.field):
        return None
    theirs = Plan(groups=(noun.field,), conditions=(row.condition,), entity=entity, distinct=True)
    return Filter(AllOf((OneOf(noun.field, theirs), Not(row.condition))))


def _own_amount(scene: Scene, entities: list[str]) -> str | None:
    own = [
        name
        for each in entities
        for name in scene.meanings.attributes(each, "number")
        if scene.meanings.is_own_amount(name)
    ]
    return own[0] if len(own) == 1 else None


@rule("quote trait")
def text_in_trait(scene: Scene, quote: Quote, trait: Trait) -> Made:
    """ "With 'View' in the name"."""
    is_inside = (
        "place" in gap(scene, quote, trait)
        and "have" in scene.before(quote)
        and not isinstance(scene.neighbour(quote, -1), Verb)
        and scene.type_of(trait.field) == "text"
    )
    return Filter(Matches(trait.field, quote.text), trait.owner) if is_inside else None
