"""Verbs that speak of a date, a state or the rows of an entity."""

from dataclasses import replace

from datanexus.compiler.fields import fields_in
from datanexus.language.roots import is_verb
from datanexus.ontology.plan import PERIOD, Aggregate, Compare, Count, Field, InSegment, IsNull, MetricOf, Not
from datanexus.reader.doubts import Unreadable
from datanexus.reader.parts import Bound, Figure, Filter, Number, Part, Range, Rank, Thing, Trait, Verb, When
from datanexus.reader.rules import Made, rule
from datanexus.reader.rules.periods import in_years
from datanexus.reader.rules.verb_measures import one_term
from datanexus.reader.scene import Scene


@rule("verb filter", mirrored="filter verb")
def verb_with_value(scene: Scene, verb: Verb, value: Filter) -> Made:
    """ "Paid by card" is a payment method. With a period, the verb is kept for its date."""
    is_its = {field.term for field in fields_in([value.condition])} <= {*verb.terms("attribute")}
    return value if is_its and not (verb.terms("date") and scene.all(When)) and not scene.apart(verb, value) else None


@rule("verb trait", mirrored="trait verb")
def verb_with_unit_of_time(scene: Scene, verb: Verb, trait: Trait) -> Made:
    """ "Hire year", "year of opening", 가입 월."""
    grain = trait.field.grain
    stands = (
        scene.close(verb, trait, "does") and verb.start < trait.start
        if scene.korean
        else scene.close(verb, trait, "of")
    )
    if (
        trait.field.term != PERIOD
        or scene.is_plural(trait)
        or not stands
        or not (date := one_term(scene, verb, "date"))
    ):
        return None
    if scene.meanings.is_year(date):
        return Trait(Field(date)) if grain == "year" else None
    return Trait(Field(date, grain=None if grain == "day" else grain))


def _date(scene: Scene, verb: Verb) -> str | None:
    """Of an entity that the question names, else of one that those lead to, else of any."""
    is_everyday = scene.is_word(verb, "light", "link") and bool(scene.entities)
    for entities in (
        scene.entities,
        scene.near,
        () if verb.terms("entity") or is_everyday else scene.bindings.entities,
    ):
        own = tuple(each for each in verb.stems if scene.bindings.entity_of.get(each.term) in entities)
        if date := one_term(scene, replace(verb, stems=own), "date"):
            return date
    return None


@rule("verb")
def verb_with_date(scene: Scene, verb: Verb) -> Made:
    """ "Hired in 2024" and "when did it open" say which date is meant."""
    if not (date := _date(scene, verb)):
        return None
    if "copula" in scene.before(verb) and not _is_participle(scene, verb) and not scene.words("asks_when"):
        return None
    if asks := scene.words("asks_when"):
        scene.swap(asks[0], Trait(Field(date)))
        return []
    home, segments = scene.bindings.entity_of[date], scene.bindings.segments
    states = [Filter(InSegment(each)).at(verb) for each in verb.terms("segment") if segments[each].time == date][:1]
    whens = [each for each in scene.all(When) if each.field.term == PERIOD and not _is_anothers(scene, each, verb)]
    if home in verb.terms("entity") and (not whens or scene.bindings.entities[home].time == date):
        return None
    if whens:
        # A period stands after its verb in English, and before it in Korean.
        when = min(whens, key=lambda each: ((each.start < verb.start) != scene.korean, abs(each.start - verb.start)))
        _refuse_cohort(scene, when, verb)
        field, later = Field(date), scene.neighbour(verb, 1)
        dated = Filter(in_years(field, when)) if scene.meanings.is_year(date) else replace(when, field=field)
        if isinstance(later, Verb) and "and" in scene.between(verb, later) and _date(scene, later) and not whens[1:]:
            return [dated.at(verb), *states]  # "Opened and closed in May": the next verb has the period too.
        scene.swap(when, dated)
        return states
    by_time = any(each.tags.get("dimension") == "time" for each in scene.all(Rank)) or scene.words("every", "trend")
    if by_time or any(each.field.term == PERIOD for each in scene.all(Trait)):
        scene.aside.append(Trait(Field(date)).at(verb))
        return states
    return None


def _is_anothers(scene: Scene, when: When, verb: Verb) -> bool:
    """In "who ordered in March and left", March is of the ordering."""
    other = scene.neighbour(when, 1 if scene.korean else -1)
    return (
        isinstance(other, Verb)
        and other is not verb
        and when.start < verb.start
        and not (scene.korean and scene.apart(other, verb))
    )


def _refuse_cohort(scene: Scene, when: When, verb: Verb) -> None:
    """In "2025 members who left" and 작년 가입자 중 해지한, the period may be of joining."""
    noun = scene.neighbour(when, 1)
    modifies = isinstance(noun, Thing) and noun.start < verb.start and scene.close(when, noun)
    if noun and modifies and ("among" if scene.korean else "relative") in scene.after(noun):
        raise Unreadable("a period of the noun after it, or of the verb")


@rule("verb")
def verb_as_state(scene: Scene, verb: Verb) -> Made:
    """What is left of a verb: its doer, a segment, a value, the rows of an entity, or a date that is set."""
    _refuse_compound(scene, verb)
    if any(each.field.term in verb.terms("attribute") for each in scene.all(Trait)):
        return []
    made = _doer(scene, verb) or _state(scene, verb) or _rows(scene, verb) or _happened(scene, verb)
    is_noun = not scene.korean and verb.terms("number") and not scene.typed(verb).endswith(("ed", "ing"))
    if not made and is_noun and scene.before(verb) & {"and", "by", "of", "their"}:
        raise Unreadable("a noun that is only part of several labels")
    return made or _measured(scene, verb)


def _thing(scene: Scene, term: str, *, verbal: bool) -> Thing:
    home = str(scene.bindings.home(term))
    return Thing(home, role=None if term == home else term, verbal=verbal)


def _doer(scene: Scene, verb: Verb) -> Thing | None:
    """ "Who manages" asks for a manager; "whom does Kim manage" does not, nor "who ordered" for an order."""
    terms = [each for each in verb.terms("entity") if each not in (thing.entity for thing in scene.things)]
    if not scene.asks_who or not terms or " " in scene.typed(verb) or not all(each.verbal for each in scene.things):
        return None
    if any("aux" in scene.before(each) and each.start < verb.start for each in scene.all(Filter)):
        return None
    is_agent = any(words[-1].endswith(("er", "or")) and len(words[-1]) > 5 for words in scene.meanings.labels(terms[0]))
    return _thing(scene, terms[0], verbal=False) if is_agent or scene.meanings.is_person(terms[0]) else None


def _state(scene: Scene, verb: Verb) -> Filter | None:
    own = verb.among(lambda term: not scene.near or scene.bindings.home(term) in scene.near)
    if segment := one_term(scene, own, "segment"):
        return Filter(InSegment(segment))
    value = scene.bindings.values.get(one_term(scene, own, "value") or "")
    return Filter(Compare(Field(value.attribute), "=", value.value)) if value else None


def _rows(scene: Scene, verb: Verb) -> Thing | None:
    """ "Bought" is about what the sales count, unless it is the times of buying that are counted."""
    is_counted = scene.words("times") or any(isinstance(scene.neighbour(verb, s), Range | Number) for s in (-1, 1))
    trades = scene.is_word(verb, "labels", "trading") and verb.terms("count", "quantity", "amount")
    term = None if trades and not is_counted else one_term(scene, verb, "entity")
    return _thing(scene, term, verbal=True) if term else None


def _happened(scene: Scene, verb: Verb) -> Part | None:
    if not (date := _date(scene, verb)) or scene.is_word(verb, "labels", "trading"):
        return None
    if (
        scene.typed(verb).isascii()
        and scene.before(verb) & {"copula", "filler", "aux"} in ({"filler"}, {"copula", "filler"})
        and not _is_participle(scene, verb)
    ):
        raise Unreadable("a state that only a date's name hints at")
    home = scene.bindings.entity_of[date]
    always = scene.bindings.entities[home].time == date or scene.meanings.is_year(date)
    return Thing(home, verbal=True) if always and not scene.words("not") else Filter(Not(IsNull(Field(date))))


def _measured(scene: Scene, verb: Verb) -> Made:
    """Who "was discounted" has some discount; who "bought" has rows that the sales count."""
    term = next(iter(verb.terms("count", "quantity", "amount")), None)
    if term is None:
        raise Unreadable("a verb with nothing to speak of")
    metrics, homes = scene.bindings.metrics, scene.meanings.homes
    if scene.is_word(verb, "labels", "trading") or verb.terms("count"):
        leaf = scene.meanings.leaves(term)[0] if term in metrics else term
        only = tuple(map(InSegment, metrics[leaf].only)) if leaf in metrics else ()
        return Thing(str(scene.bindings.home(leaf)), verbal=True, only=only)
    measure = MetricOf(term) if term in metrics else Aggregate("sum", Field(term))
    alike = [each for each in scene.all(Figure) if {*homes(measure)} <= {*homes(each.measure)}]
    if alike and {each.term for each in verb.stems}.isdisjoint(scene.meanings.named_by(each.measure) for each in alike):
        raise Unreadable("a measure of just the rows that have another")
    return [] if alike else Bound(measure, ((">", 0),))


def _refuse_compound(scene: Scene, verb: Verb) -> None:
    """배송 지역 and "opening region" are nouns that the glossary lacks, not a region of things that were opened."""
    later = scene.neighbour(verb, 1)
    if not isinstance(later, Trait | Figure | Thing) or not scene.close(verb, later):
        return
    if scene.typed(verb).lower().endswith(("ed", "s")) or scene.is_word(verb, "labels", "trading"):
        return
    if isinstance(later, Thing):
        related = any(scene.bindings.home(each.term) == later.entity for each in verb.stems)
        if related or scene.meanings.is_person(later.entity) or len(scene.things) > 1:
            return
    if not (isinstance(later, Figure) and isinstance(later.measure, Count)):
        raise Unreadable("a compound that is no label")


def _is_participle(scene: Scene, verb: Verb) -> bool:
    """ "Were opened in 2024" is an event, and "were open in 2024" a state."""
    typed = scene.typed(verb).lower()
    return typed.split()[0].endswith(("ed", "ing")) or is_verb(typed)
