"""Counts of rows."""

from datanexus.language.text import key
from datanexus.ontology.plan import PERIOD, Aggregate, Count, Measure
from datanexus.reader.doubts import Ambiguous, Unmet, Unreadable
from datanexus.reader.parts import Bound, Figure, Filter, Group, Part, Rank, Sort, Thing, Trait, Word
from datanexus.reader.rules import Made, rule
from datanexus.reader.scene import Scene
from datanexus.reader.vocabulary import Sense, Vocabulary

_BEFORE_NOUN = ("distinct", "of", "all", "total", "their", "plain", "owning")
_AFTER_NOUN = ("owning", "subject", "topic", "object", "total", "all", "does", "distinct")


def count_of(thing: Thing) -> Measure:
    return Aggregate("count_distinct", thing.field) if thing.role else Count(thing.entity, thing.only)


@rule("count count")
def count_said_twice(scene: Scene, first: Word, last: Word) -> Made:
    """ "Count the number of"."""
    return last if scene.close(first, last, "plain", "total") else None


@rule("count|trait sorts", "sorts trait|count_after")
def kinds_of(scene: Scene, one: Part, other: Part) -> Made:
    """ "How many kinds of products", 채널 종류: each row, or each value, is a kind."""
    kept = other if "sorts" in one.kinds else one
    return kept if scene.close(one, other, "distinct", "subject", "topic") else None


@rule("count thing|trait|figure", mirrored="thing|trait|figure count_after")
def counted(scene: Scene, word: Word, noun: Thing | Trait | Figure) -> Made:
    """ "How many customers", 고객 수; "how many floors" asks for a number that is stored."""
    leading = word.start < noun.start
    if not scene.close(word, noun, *(_BEFORE_NOUN if leading else _AFTER_NOUN)) or not _fits(scene, word, noun):
        return None
    if _counts_leftwards(scene, word) if leading else "aux" in scene.before(noun):
        return None
    if isinstance(noun, Thing) and leading and "article" in scene.before(noun) and not scene.is_plural(noun):
        return None
    if isinstance(noun, Thing):
        _refuse_tallied(scene, noun)
        _refuse_as_people(scene, word, noun)
        return None if "amount" in word.tags and scene.meanings.amounts(noun.entity) else Figure(count_of(noun))
    if isinstance(noun, Figure):
        return None if scene.meanings.is_money_or_rate(noun.measure) else noun
    if (
        scene.is_number(noun)
        and "distinct" not in scene.between(word, noun)
        and not scene.meanings.is_code(noun.field.term)
    ):
        return Figure(Aggregate("sum", noun.field)) if "total" in scene.before(word) else noun
    return _count_of_values(scene, word, noun) if noun.field.term != PERIOD else None


def _count_of_values(scene: Scene, word: Word, trait: Trait) -> Made:
    """지역 수 counts the regions. 지역 인원 and 지역 건수 do not, and 성별 is itself "by sex"."""
    meanings, term = scene.meanings, trait.field.term
    if scene.korean and "kinds" not in word.tags and "distinct" not in scene.said:
        if scene.is_word(next(e for e in scene.tokens if e.end == trait.end), "labels", "sex"):
            return [Group(trait.field, owner=trait.owner).at(trait), word]
        names_rows = meanings.identifies(term) or meanings.is_code(term) or meanings.is_person(term)
        if word.tags.keys() & {"heads", "times"} and not names_rows:
            raise Unreadable("people or events, counted by an attribute")
    return Figure(Aggregate("count_distinct", trait.field))


def _refuse_as_people(scene: Scene, word: Word, thing: Thing) -> None:
    """지점 인원 and 상담 인원 are people, not branches or calls."""
    meanings, bindings = scene.meanings, scene.bindings
    if "heads" not in word.tags or meanings.is_person(thing.entity):
        return
    members = (each.child for each in bindings.children[thing.entity])
    doers = scene.joins.ancestors(thing.entity) if meanings.is_event(thing.entity) else ()
    if any(map(meanings.is_person, (*members, *doers))):
        raise Unmet("the people of some rows, who are not named")


def _refuse_tallied(scene: Scene, thing: Thing) -> None:
    """Where each row holds a "count" of its own, the rows may be tallies rather than the things themselves."""
    meanings = scene.meanings
    names = {"", *(key(" ".join(words)) for words in meanings.labels(thing.entity))}
    tallies = {name + "count" for name in names}
    if any(
        key(" ".join(words)) in tallies
        for each in meanings.attributes(thing.entity, "number")
        for words in meanings.labels(each)
    ):
        raise Unreadable("the rows, or the sum of their counts")


@rule("figure thing")
def counted_alike(scene: Scene, figure: Figure, thing: Thing) -> Made:
    """ "The number of customers and orders"."""
    gap, later = scene.between(figure, thing), scene.neighbour(thing, 1)
    is_listed = "and" in gap and gap <= {"and", "comma", "grammar", "following", "opens"} and scene.is_plural(thing)
    modifies = isinstance(later, Thing | Trait | Figure) and scene.close(thing, later, "owning")
    if scene.korean or thing.verbal or modifies or not is_listed or not isinstance(figure.measure, Count):
        return None
    return [figure, Figure(count_of(thing)).at(thing)] if figure.measure.term != thing.entity else None


def _counts_leftwards(scene: Scene, word: Word) -> bool:
    """In 주문 몇 건 고객별로 the counter belongs to the noun before it; in 고객이 몇 번 주문했어, to the verb."""
    earlier, later = scene.neighbour(word, -1), scene.neighbour(word, 1)
    of_verb = isinstance(later, Thing) and later.verbal and "times" in word.tags
    return scene.korean and isinstance(earlier, Thing | Figure) and not of_verb


def _fits(scene: Scene, word: Word, noun: Part) -> bool:
    """몇 명 counts people, and 몇 번 events, where the question has both."""
    if not isinstance(noun, Thing) or len({scene.meanings.is_person(each.entity) for each in scene.all(Thing)}) < 2:
        return True
    return ("times" if scene.meanings.is_person(noun.entity) else "heads") not in word.tags


@rule("count_after|times")
def counted_from_afar(scene: Scene, word: Word) -> Made:
    """주문이 직원별로 몇 건씩인지; "orders last week: how many?"."""
    if not (scene.korean or "times" in word.tags or scene.before(word) & {"stop", "dash", "comma"}):
        return None
    verbal = [each for each in scene.all(Thing) if each.verbal]
    earlier = (each for each in scene.parts[::-1] if each.start < word.start and isinstance(each, Thing | Figure))
    nouns = [
        each for each in earlier if each not in verbal and _fits(scene, word, each) and "by" not in scene.before(each)
    ]
    is_doer = any(isinstance(each, Thing) and scene.meanings.is_person(each.entity) for each in nouns[:1])
    verbs_first = "times" in word.tags and (is_doer or not scene.korean)
    noun = next(iter([*verbal, *nouns] if verbs_first else [*nouns, *verbal]), None)
    if isinstance(noun, Figure):
        return None if scene.meanings.is_money_or_rate(noun.measure) else []
    if noun is None or ("heads" in word.tags and noun.verbal):
        return None
    scene.swap(noun, Figure(count_of(noun)))
    return []


@rule("count_after|count")
def bare_count(scene: Scene, word: Word) -> Made:
    """ "And the count", "by frequency", 채널별 건수: of what is already counted, or else of the finest thing named."""
    inner = [each.by for each in scene.parts if isinstance(each, Rank | Sort)]
    measures = [each.measure for each in (*scene.parts, *inner) if isinstance(each, Figure | Bound)]
    opens = "count" in word.tags and word is scene.parts[0] and not scene.all(Figure)
    if any(map(scene.meanings.counts, measures)) and not opens:
        return []
    later = scene.neighbour(word, 1)
    if isinstance(later, Thing | Trait | Figure) and not scene.apart(word, later):
        return None
    entity = scene.finest(_countable(scene) or [home for each in measures for home in scene.meanings.homes(each)])
    if entity is None or ("heads" in word.tags and (measures or not scene.meanings.is_person(entity))):
        return None
    return Figure(Count(entity))


def _countable(scene: Scene) -> list[str]:
    fields = [
        each.field for each in scene.parts if isinstance(each, Trait | Group) and scene.type_of(each.field) != "rows"
    ]
    values = [each.condition for each in scene.aside if isinstance(each, Filter) and not _may_be_quantity(scene, each)]
    things = [each.entity for each in scene.all(Thing)]
    return things or [*filter(None, map(scene.home, fields))] or [*filter(None, map(scene.home, values))]


def _may_be_quantity(scene: Scene, row: Filter) -> bool:
    """B제품 몇 개 asks how many were sold or are in stock, wherever the data could say."""
    if not scene.names_rows(row.condition):
        return False
    entity = str(scene.home(row.condition))
    numbers = scene.meanings.attributes(entity, "number")
    return bool(scene.bindings.children[entity]) or any(map(scene.meanings.usual_function, numbers))


@rule("thing")
def total_of_rows(scene: Scene, thing: Thing) -> Made:
    """ "Total orders"."""
    later = scene.neighbour(thing, 1)
    modifies = later is not None and not isinstance(later, Group) and scene.close(thing, later, "owning")
    if scene.before(thing) & {"total", "link", "does"} != {"total"} or thing.verbal or modifies:
        return None
    if scene.all(Figure) and "and" not in scene.before(thing) | scene.after(thing):
        return None
    refuse_count_or_sum(scene, thing)
    return Figure(count_of(thing))


def refuse_count_or_sum(scene: Scene, thing: Thing) -> None:
    """ "Total refunds" may be how many or how much."""
    stems = scene.ontology.derived(Vocabulary).verb(words[-1] for words in scene.meanings.labels(thing.entity))
    amounts = [each.term for each in stems if each.aspect == "amount"]
    if scene.meanings.says(thing.entity, "amount", last=True):
        amounts += scene.meanings.amounts(thing.entity)
    if amounts:
        raise Ambiguous(thing, map(Sense, [*amounts, thing.entity]))
