"""What a verb speaks of: an amount, a date, a state or the rows of an entity."""

from collections.abc import Sequence
from dataclasses import replace

from datanexus.compiler.fields import fields_in
from datanexus.language.lexicon import phrases
from datanexus.language.text import key
from datanexus.ontology.plan import PERIOD, Aggregate, Compare, Count, Field, InSegment, IsNull, MetricOf, Not
from datanexus.reader.doubts import Ambiguous, Unreadable
from datanexus.reader.parts import Bound, Figure, Filter, Number, Part, Range, Rank, Thing, Trait, Verb, When, Word
from datanexus.reader.rules import Made, apart, close, rule
from datanexus.reader.rules.filters import in_years
from datanexus.reader.rules.ranges import is_currency
from datanexus.reader.scene import Scene
from datanexus.reader.vocabulary import Aspect, Sense, Vocabulary


def one_term(scene: Scene, verb: Verb, *aspects: Aspect) -> str | None:
    """Metrics win over attributes, and terms of the entities that the question names over others."""
    terms = [term for aspect in aspects for term in verb.terms(aspect)]
    terms = [term for term in terms if term in scene.bindings.metrics] or terms
    if len(terms) > 1 and terms[0] not in scene.bindings.metrics:
        terms = [term for term in terms if scene.bindings.home(term) in scene.entities] or terms
    if len(set(terms)) > 1:
        raise Ambiguous(verb, map(Sense, terms))
    return next(iter(terms), None)


def _number(scene: Scene, verb: Verb, *aspects: Aspect) -> Figure | Trait | None:
    if not (term := one_term(scene, verb, *aspects)):
        return None
    made = Figure(MetricOf(term)) if term in scene.bindings.metrics else Trait(Field(term))
    return replace(made, start=verb.start, end=verb.end)


def _words(scene: Scene, *tags: str) -> list[Word]:
    return [each for each in scene.parts if isinstance(each, Word) and not each.tags.keys().isdisjoint(tags)]


def _things(scene: Scene) -> list[Thing]:
    nouns = (each.noun if isinstance(each, Filter) else each for each in scene.parts)
    return [each for each in nouns if isinstance(each, Thing)]


def _has_number(scene: Scene) -> bool:
    return any(
        isinstance(each, Figure) or (isinstance(each, Trait) and scene.type_of(each.field) == "number")
        for each in scene.parts
    )


@rule("verb filter", mirrored="filter verb")
def verb_with_value(scene: Scene, verb: Verb, value: Filter) -> Made:
    """ "Shipped to Germany" is a ship country."""
    if not {field.term for field in fields_in([value.condition])} <= {*verb.terms("attribute")}:
        return None
    dates = verb.terms("date") and any(isinstance(each, When) for each in scene.parts)
    return None if dates or apart(scene, verb, value) else value


@rule("verb range|number", "rank verb", "verb rank", mirrored="range verb")
def verb_as_number(scene: Scene, one: Verb | Rank, other: Verb | Range | Number | Rank) -> Made:
    """ "Weighing less than 3500", "the highest rated"."""
    verb, beside = (one, other) if isinstance(one, Verb) else (other, one)
    assert isinstance(verb, Verb)
    if isinstance(scene.neighbour(min(verb, beside, key=lambda part: part.start), -1), Figure) and not scene.typed(
        verb
    ).endswith(("ed", "ing")):
        return None
    near = {each for entity in scene.entities for each in scene.joins.ancestors(entity)}
    own = replace(verb, stems=tuple(each for each in verb.stems if scene.bindings.home(each.term) in near))
    is_counted = bool(verb.terms("entity")) and (
        (isinstance(beside, Rank) and "many" in beside.tags) or getattr(beside, "unit", "") == "times"
    )
    trait = None if apart(scene, verb, beside) or is_counted else _number(scene, own, "number")
    if isinstance(trait, Trait) and "total" in scene.after(beside):
        trait = Figure(Aggregate("sum", trait.field), start=trait.start, end=trait.end)
    return trait and sorted([trait, beside], key=lambda part: part.start)


@rule("verb trait", mirrored="trait verb")
def verb_with_unit_of_time(scene: Scene, verb: Verb, trait: Trait) -> Made:
    """ "Hire year", 가입 월."""
    grain = trait.field.grain
    if (
        trait.field.term != PERIOD
        or scene.is_plural(trait)
        or not close(scene, verb, trait, *(["does"] if scene.korean else ["of"]))
    ):
        return None
    if (scene.korean and trait.start < verb.start) or not (date := one_term(scene, verb, "date")):
        return None
    is_year = scene.meanings.is_year(date)
    return (
        None if is_year and grain != "year" else Trait(Field(date, grain=None if is_year or grain == "day" else grain))
    )


@rule("verb amount|quantity|count_after", mirrored="amount|quantity verb")
def verb_with_measure(scene: Scene, verb: Verb, word: Word) -> Made:
    """수납한 금액, "units sold", 개통한 건수."""
    if apart(scene, verb, word) or "heads" in word.tags or "kinds" in word.tags:
        return None
    aspects: list[Aspect] = ["amount"] if "amount" in word.tags and "count_after" not in word.tags else []
    aspects += ["quantity"] if "quantity" in word.tags else []
    if "count_after" in word.tags and not _things(scene):
        aspects.append("count")
    return next(filter(None, (_number(scene, verb, aspect) for aspect in aspects)), None)


@rule("verb")
def verb_as_measure(scene: Scene, verb: Verb) -> Made:
    """ "How much did we collect", 몇 개 팔렸어, "who spent the most": nothing else says what is measured."""
    aspects, used = _asked_of(scene, verb) if not _has_number(scene) else ([], [])
    made = _number(scene, verb, *aspects)
    # "Borrowed more than a million" may be at once or in all; "in total" settles it.
    if isinstance(made, Trait) and "total" in scene.said:
        made = Figure(Aggregate("sum", made.field))
    if made and len(aspects) > 1 and verb.terms("entity") and _own_entity(scene, verb):
        raise Ambiguous(verb, map(Sense, [*(t for each in aspects for t in verb.terms(each)), *verb.terms("entity")]))
    for word in used if made else ():
        scene.parts[scene.parts.index(word)] = replace(word, tags={"spent": ""})
    return made


def _own_entity(scene: Scene, verb: Verb) -> bool:
    return bool(verb.terms("entity")) and not scene.is_word(verb, "labels", "trading")


def _asked_of(scene: Scene, verb: Verb) -> tuple[list[Aspect], Sequence[Word]]:
    """What the rest of the question would measure by the verb, and the words that say so."""
    counts, quantities = _words(scene, "count", "count_after"), _words(scene, "quantity")
    ranges = [each for each in scene.parts if isinstance(each, Range)]
    ranks = [each for each in scene.parts if isinstance(each, Rank) and "many" in each.tags]
    counted = [
        thing
        for word in counts
        for thing in _things(scene)
        if close(scene, word, thing, "distinct", "subject", "topic", "object")
    ]
    if (
        verb.terms("number")
        and (_words(scene, "function", "measured") or "how_much" in scene.said)
        and not verb.terms("amount")
    ):
        return ["number"], [
            each
            for each in (*counts, *_words(scene, "measured"))
            if not any(close(scene, each, thing) for thing in _things(scene))
        ]
    if amounts := [each for each in _words(scene, "amount") if "count_after" not in each.tags]:
        return ["amount"], amounts
    if any("count_after" not in each.tags for each in quantities):
        return ["quantity"], [*quantities, *(each for each in counts if scene.neighbour(each, 1) in quantities)]
    if counts and verb.terms("quantity") and not _words(scene, "times", "heads", "kinds", "not"):
        goods = [each for each in counted if scene.meanings.is_priced(each.entity)]
        if not counted or (goods and scene.korean and counts[0].start < verb.start):
            return ["quantity"], counts
        if goods and "distinct" not in scene.said:
            raise Unreadable("either units or kinds of goods")
    paying = scene.is_word(verb, "labels", "paying")
    if any(is_currency(each.unit) or (paying and not each.unit and close(scene, verb, each)) for each in ranges):
        return ["amount"], []
    if any(each.unit == "things" and "건" not in scene.typed(each) for each in ranges):
        return ["quantity"], []
    open_ranks = [each for each in ranks if not _counts_a_thing(scene, each)]
    if open_ranks and not counts:
        if verb.terms("quantity") and any(_is_goods(scene, each.entity) for each in _things(scene)) and not paying:
            return ["quantity"], []
        return ["amount"] if paying else ["amount", "quantity", "count"], []
    opening = scene.before(scene.parts[0])
    asks_what = (
        {"asking", "aux"} <= opening
        and not scene.korean
        and (paying or not scene.is_word(verb, "labels", "trading"))
        and not verb.terms("entity")
    )
    if not counts and (
        asks_what or "how_much" in scene.said or _words(scene, "function") or (paying and "total" in scene.said)
    ):
        return ["amount"] if verb.terms("amount") else ["quantity"], []
    return [], []


def _counts_a_thing(scene: Scene, rank: Rank) -> bool:
    later = scene.neighbour(rank, 1)
    noun = later.noun if isinstance(later, Filter) else later
    return isinstance(noun, Thing) and close(scene, rank, noun) and ("object" in scene.after(noun) or not scene.korean)


@rule("spent")
def spent_word(scene: Scene, word: Word) -> Made:
    return []


@rule("verb")
def verb_with_date(scene: Scene, verb: Verb) -> Made:
    """ "Hired in 1993" and "when was it shipped" say which date is meant."""
    date = _date(scene, verb)
    if date is None:
        return None
    if asks := _words(scene, "asks_when"):
        scene.parts[scene.parts.index(asks[0])] = Trait(Field(date), start=asks[0].start, end=asks[0].end)
        return []
    whens = [each for each in scene.parts if isinstance(each, When) and each.field.term == PERIOD]
    home = scene.bindings.entity_of[date]
    if home in verb.terms("entity") and scene.bindings.entities[home].time == date and whens:
        return None
    states = [Filter(InSegment(each), start=verb.start, end=verb.end) for each in verb.terms("segment")]
    states = [each for each in states if scene.bindings.segments[each.condition.segment].time == date]  # type: ignore[union-attr]
    if whens:
        when = min(whens, key=lambda each: _distance(scene, verb, each))
        dated = (
            Filter(in_years(Field(date), when)) if scene.meanings.is_year(date) else replace(when, field=Field(date))
        )
        scene.parts[scene.parts.index(when)] = replace(dated, start=when.start, end=when.end)
        return states[:1]
    grains = [each for each in scene.parts if isinstance(each, Trait) and each.field.term == PERIOD]
    if (grains or _words(scene, "every", "trend") or _by_time(scene)) and home not in verb.terms("entity"):
        scene.aside.append(Trait(Field(date), start=verb.start, end=verb.end))
        return states[:1]
    return None


def _by_time(scene: Scene) -> bool:
    return any(isinstance(each, Rank) and each.tags.get("dimension") == "time" for each in scene.parts)


def _distance(scene: Scene, verb: Verb, when: When) -> tuple[bool, int]:
    """A period stands after its verb in English, and before it in Korean."""
    return (when.start < verb.start) != scene.korean, abs(when.start - verb.start)


def _date(scene: Scene, verb: Verb) -> str | None:
    near = [*scene.entities, *(each for entity in scene.entities for each in scene.joins.ancestors(entity))]
    for entities in (scene.entities, near, [] if verb.terms("entity") else scene.bindings.entities):
        if found := [
            each for each in verb.stems if each.aspect == "date" and scene.bindings.home(each.term) in entities
        ]:
            return one_term(scene, replace(verb, stems=tuple(found)), "date")
    return None


@rule("verb")
def verb_as_state(scene: Scene, verb: Verb) -> Made:
    """What is left of a verb: a segment, a value, the rows of an entity, or a date that is set."""
    _refuse_compound(scene, verb)
    if any(isinstance(each, Trait) and each.field.term in verb.terms("attribute") for each in scene.parts):
        return []
    bindings = scene.bindings
    agents = [each for each in verb.terms("entity") if each not in (thing.entity for thing in _things(scene))]
    if (
        scene.asks_who
        and agents
        and not any(not each.verbal for each in _things(scene))
        and _is_agent(scene, verb, agents[0])
    ):
        return _thing(scene, agents[0], verbal=False)
    near = {each for entity in scene.entities for each in scene.joins.ancestors(entity)} or bindings.entities
    states = replace(verb, stems=tuple(each for each in verb.stems if bindings.home(each.term) in near))
    if segment := one_term(scene, states, "segment"):
        return Filter(InSegment(segment))
    if value := one_term(scene, states, "value"):
        return Filter(Compare(Field(bindings.values[value].attribute), "=", bindings.values[value].value))
    measured = [term for aspect in ("count", "quantity", "amount") for term in verb.terms(aspect)]  # type: ignore[arg-type]
    if verb.terms("entity") and (
        _own_entity(scene, verb) or not measured or _words(scene, "times") or _is_counted(scene, verb)
    ):
        return _thing(scene, str(one_term(scene, verb, "entity")), verbal=True)
    if date := _date(scene, verb):
        is_own = bindings.entities[bindings.entity_of[date]].time == date or scene.meanings.is_year(date)
        return (
            _thing(scene, bindings.entity_of[date], verbal=True)
            if is_own and not _words(scene, "not")
            else Filter(Not(IsNull(Field(date))))
        )
    if not measured:
        raise Unreadable("a verb with nothing to speak of")
    if not scene.is_word(verb, "labels", "trading") and not verb.terms("count"):
        measure = MetricOf(measured[0]) if measured[0] in bindings.metrics else Aggregate("sum", Field(measured[0]))
        is_asked = any(
            isinstance(each, Figure) and set(scene.meanings.homes(measure)) <= set(scene.meanings.homes(each.measure))
            for each in scene.parts
        )
        return [] if is_asked else Bound(measure, ((">", 0),))
    leaf = scene.meanings.leaves(measured[0])[0] if measured[0] in bindings.metrics else measured[0]
    only = tuple(map(InSegment, bindings.metrics[leaf].only)) if leaf in bindings.metrics else ()
    return Thing(str(bindings.home(leaf)), verbal=True, only=only)


def _is_agent(scene: Scene, verb: Verb, entity: str) -> bool:
    """ "Who supplies" asks for a supplier; "who ordered" does not ask for an order."""
    if " " in scene.typed(verb):
        return False
    return scene.meanings.is_person(entity) or any(
        words[-1].endswith(("er", "or")) and len(words[-1]) > 5 for words in scene.meanings.labels(entity)
    )


def _is_counted(scene: Scene, verb: Verb) -> bool:
    return any(isinstance(each, Range | Number) for each in (scene.neighbour(verb, -1), scene.neighbour(verb, 1)))


def _thing(scene: Scene, term: str, *, verbal: bool) -> Thing:
    home = str(scene.bindings.home(term))
    return Thing(home, role=None if term == home else term, verbal=verbal)


def _refuse_compound(scene: Scene, verb: Verb) -> None:
    """배송 지역 and "shipping region" are nouns that the glossary lacks, not a region of things that were shipped."""
    later: Part | None = scene.neighbour(verb, 1)
    if not isinstance(later, Trait | Figure | Thing) or not close(scene, verb, later):
        return
    typed = scene.typed(verb).lower()
    is_noun = (
        (scene.korean and not scene.text.joined(verb.end)) or typed.endswith("ing") or not typed.endswith(("ed", "s"))
    )
    if isinstance(later, Thing):
        related = any(scene.bindings.home(each.term) == later.entity for each in verb.stems)
        is_noun = is_noun and not related and not scene.meanings.is_person(later.entity) and not _things(scene)[:-1]
    elif isinstance(later, Figure) and isinstance(later.measure, Count):
        is_noun = False
    if is_noun and not scene.is_word(verb, "labels", "trading"):
        raise Unreadable("a compound that is no label")


def _is_goods(scene: Scene, entity: str) -> bool:
    """What is sold, or a class of it: it has a price, or is the only thing with no people above what has one."""
    below = [entity, *(each.child for each in scene.bindings.children[entity])]
    return not scene.meanings.is_person(entity) and any(
        scene.meanings.is_priced(each) and not scene.joins.time_of(each) for each in below
    )


@rule("selling")
def best_selling(scene: Scene, word: Word) -> Made:
    """ "Best-selling" is "that sold the most"."""
    stems = next(iter(phrases("verbs").by_key[key("sold")])).split()
    rank = Word({"extreme": word.tags["extreme"], "many": ""}, start=word.start, end=word.end)
    return [rank, Verb(scene.ontology.derived(Vocabulary).verb(stems), start=word.start, end=word.end)]
