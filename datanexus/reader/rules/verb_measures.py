"""Verbs that say what is measured: "units sold", 할인해 준 금액, "how much did they spend"."""

from collections.abc import Sequence

from datanexus.ontology.plan import Aggregate, Field, MetricOf
from datanexus.reader.doubts import Ambiguous, Unmet
from datanexus.reader.parts import Figure, Number, Range, Rank, Thing, Trait, Verb, Word, noun_of
from datanexus.reader.rules import Made, in_order, rule
from datanexus.reader.rules.ranges import is_currency
from datanexus.reader.scene import Scene
from datanexus.reader.vocabulary import Aspect, Sense, Vocabulary

Asked = tuple[list[Aspect], Sequence[Word]]
"""What the rest of the question would measure by a verb, and the words that say so."""


def one_term(scene: Scene, verb: Verb, *aspects: Aspect) -> str | None:
    """Metrics win over attributes, and terms of the entities that the question names over others."""
    terms = verb.terms(*aspects)
    metrics = [term for term in terms if term in scene.bindings.metrics]
    terms = metrics or [term for term in terms if scene.bindings.home(term) in scene.entities] or terms
    if len(set(terms)) > 1:
        raise Ambiguous(verb, map(Sense, terms))
    return next(iter(terms), None)


def _number(scene: Scene, verb: Verb, *aspects: Aspect, in_total: bool = False) -> Figure | Trait | None:
    """ "Borrowed over a million" may be at once or in all; "in total" settles it."""
    if not (term := one_term(scene, verb, *aspects)):
        return None
    if term in scene.bindings.metrics:
        return Figure(MetricOf(term)).at(verb)
    return Figure(Aggregate("sum", Field(term))).at(verb) if in_total else Trait(Field(term)).at(verb)


@rule("selling")
def best_selling(scene: Scene, word: Word) -> Made:
    """ "Best-selling" is "that sold the most"."""
    most = Word({"extreme": word.tags["extreme"], "many": ""})
    return [most.at(word), Verb(scene.ontology.derived(Vocabulary).selling).at(word)]


@rule("verb range|number|rank", "rank verb", mirrored="range verb")
def verb_as_number(scene: Scene, *parts: Verb | Range | Number | Rank) -> Made:
    """ "Weighing less than 5", "the highest rated"; but in "margin rate below 10" the word is a noun."""
    verb = next(each for each in parts if isinstance(each, Verb))
    beside = next(each for each in parts if not isinstance(each, Verb))
    follows_figure = isinstance(scene.neighbour(in_order(verb, beside)[0], -1), Figure)
    counts = "many" in beside.tags if isinstance(beside, Rank) else beside.unit == "times"
    if (follows_figure and not scene.typed(verb).endswith(("ed", "ing"))) or (counts and verb.terms("entity")):
        return None
    own = verb.among(lambda term: scene.bindings.home(term) in scene.near)
    number = (
        None if scene.apart(verb, beside) else _number(scene, own, "number", in_total="total" in scene.after(beside))
    )
    return in_order(number, beside) if number else None


@rule("verb amount|quantity|count_after", mirrored="amount|quantity verb")
def verb_with_measure(scene: Scene, verb: Verb, word: Word) -> Made:
    """할인한 금액, "units sold", 반품한 건수."""
    tags = word.tags
    if scene.apart(verb, word) or "heads" in tags or "kinds" in tags:
        return None
    said: dict[Aspect, bool] = {
        "amount": "amount" in tags and "count_after" not in tags,
        "quantity": "quantity" in tags,
        "count": "count_after" in tags and not scene.things,
    }
    return next(filter(None, (_number(scene, verb, aspect) for aspect in said if said[aspect])), None)


@rule("verb")
def verb_as_measure(scene: Scene, verb: Verb) -> Made:
    """ "How much did we sell", 몇 개 팔렸어, "who spent the most": nothing else says what is measured."""
    if any(map(scene.is_number, scene.parts)):
        return None
    asked = _by_words(scene, verb) or _by_counting(scene, verb) or _by_operators(scene, verb) or _by_asking(scene, verb)
    aspects, used = asked or ([], [])
    made = _number(scene, verb, *aspects, in_total="total" in scene.said)
    if made and len(aspects) > 1 and verb.terms("entity") and not scene.is_word(verb, "labels", "trading"):
        raise Ambiguous(verb, map(Sense, verb.terms(*aspects, "entity")))
    for word in used if made else ():
        scene.use_up(word)
    return made


def _by_words(scene: Scene, verb: Verb) -> Asked | None:
    counts, quantities = scene.words("count", "count_after"), scene.words("quantity")
    if (
        verb.terms("number")
        and not verb.terms("amount")
        and (scene.words("function", "measured") or "how_much" in scene.said)
    ):
        words = [*counts, *scene.words("measured")]
        return ["number"], [each for each in words if not any(scene.close(each, thing) for thing in scene.things)]
    if amounts := [each for each in scene.words("amount") if each not in counts]:
        return ["amount"], amounts
    if any(each not in counts for each in quantities):
        return ["quantity"], [*quantities, *(each for each in counts if scene.neighbour(each, 1) in quantities)]
    return None


def _by_counting(scene: Scene, verb: Verb) -> Asked | None:
    """ "How many were sold" is a quantity; "how many products were sold" may also be how many kinds."""
    counts = scene.words("count", "count_after")
    if not counts or not verb.terms("quantity") or scene.words("times", "heads", "kinds", "not"):
        return None
    marks = ("distinct", "subject", "topic", "object")
    counted = [each for each in scene.things if any(scene.close(word, each, *marks) for word in counts)]
    goods = any(scene.meanings.is_priced(each.entity) for each in counted)
    if not counted or (goods and scene.korean and counts[0].start < verb.start):
        return ["quantity"], counts
    if goods and "distinct" not in scene.said:
        raise Unmet("either units or kinds of goods")
    return None


def _by_operators(scene: Scene, verb: Verb) -> Asked | None:
    paying, ranges = scene.is_word(verb, "labels", "paying"), scene.all(Range)
    if any(is_currency(each.unit) or (paying and not each.unit and scene.close(verb, each)) for each in ranges):
        return ["amount"], []
    if any(each.unit == "things" and "건" not in scene.typed(each) for each in ranges):
        return ["quantity"], []
    if scene.words("count", "count_after") or not any(_is_open(scene, each) for each in scene.all(Rank)):
        return None
    if not paying and verb.terms("quantity") and any(_is_goods(scene, each.entity) for each in scene.things):
        return ["quantity"], []
    return ["amount"] if paying else ["amount", "quantity", "count"], []


def _by_asking(scene: Scene, verb: Verb) -> Asked | None:
    """ "What did we refund" is an amount, but "what did we sell" a list."""
    paying = scene.is_word(verb, "labels", "paying")
    has_goods = verb.terms("entity") or (scene.is_word(verb, "labels", "trading") and not paying)
    asks_what = {"asking", "aux"} <= scene.before(scene.parts[0]) and not has_goods
    asks = asks_what or "how_much" in scene.said or scene.words("function") or (paying and "total" in scene.said)
    if not asks or scene.words("count", "count_after"):
        return None
    return ["amount"] if verb.terms("amount") else ["quantity"], []


def _is_open(scene: Scene, rank: Rank) -> bool:
    """ "The most", with no noun after it that it counts."""
    noun = noun_of(scene.neighbour(rank, 1))
    counts = isinstance(noun, Thing) and scene.close(rank, noun) and ("object" in scene.after(noun) or not scene.korean)
    return "many" in rank.tags and not counts


def _is_goods(scene: Scene, entity: str) -> bool:
    """What has a price and no date, or a class of such things."""
    below = [entity, *(each.child for each in scene.bindings.children[entity])]
    priced = any(scene.meanings.is_priced(each) and not scene.joins.time_of(each) for each in below)
    return priced and not scene.meanings.is_person(entity)


@rule("used_up")
def used_up(scene: Scene, word: Word) -> Made:
    return []
