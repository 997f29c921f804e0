"""Nouns that narrow each other down: "the manager's name", "VIP customers", "from Seoul to Busan"."""

from dataclasses import replace
from typing import cast

from datanexus.ontology.paths import via_of
from datanexus.ontology.plan import PERIOD, Compare, Field, Grain, MetricOf, Not, OneOf
from datanexus.reader.doubts import Unreadable
from datanexus.reader.parts import Figure, Filter, Number, Range, Rank, Thing, Trait, Verb, When, Word, rerouted
from datanexus.reader.rules import Made, rule
from datanexus.reader.rules.ranks import whole
from datanexus.reader.scene import Scene


@rule("grain")
def unit_of_time(scene: Scene, word: Word) -> Made:
    """ "Weekdays" are Monday to Friday; "by weekday" is a grain."""
    if "weekdays" in word.tags and "by" not in scene.before(word) and "asking" not in scene.before(word):
        earlier = scene.neighbour(word, -1)
        if not (isinstance(earlier, Word) and "each" in earlier.tags):
            return None
    return Trait(Field(PERIOD, grain=cast("Grain", word.tags["grain"])))


@rule("weekdays")
def day_of_week(scene: Scene, word: Word) -> Made:
    return Filter(OneOf(Field(PERIOD, grain="weekday"), tuple(map(int, word.tags["weekdays"].split()))))


def way_to(scene: Scene, thing: Thing, entity: str | None) -> tuple[str, ...] | None:
    """How the thing's own rows lead to an entity, if in just one way."""
    paths = scene.joins.between(thing.entity, entity) if entity else ()
    return thing.route + via_of(paths[0]) if len(paths) == 1 else None


@rule("thing trait")
def owned_trait(scene: Scene, thing: Thing, trait: Trait) -> Made:
    """ "Store type", 매니저의 이름."""
    if trait.field.term == PERIOD or trait.owner or thing.verbal or not scene.close(thing, trait, "owning"):
        return None
    home = scene.home(trait.field)
    if (via := way_to(scene, thing, home)) is not None:
        return Trait(replace(trait.field, via=via), thing)
    if home and not scene.leads(home, thing.entity) and not scene.leads(thing.entity, home) and not scene.korean:
        raise Unreadable("an attribute that the thing does not have")
    return None


@rule("trait thing")
def trait_of_role(scene: Scene, trait: Trait, thing: Thing) -> Made:
    """ "The name of the manager"."""
    via = way_to(scene, thing, scene.home(trait.field)) if thing.role else None
    if via is None or scene.korean or trait.owner or "of" not in scene.between(trait, thing):
        return None
    return Trait(replace(trait.field, via=via), thing)


@rule("thing thing")
def owned_thing(scene: Scene, owner: Thing, thing: Thing) -> Made:
    """ "Customer region", "the employee's manager", and "client customers", which says one thing twice."""
    if owner.verbal or thing.verbal or not scene.close(owner, thing, "owning"):
        return None
    if owner.entity == thing.entity and not thing.role:
        return owner
    later = scene.neighbour(thing, 1)
    is_counted = (
        isinstance(later, Rank | Range | Number)
        or scene.beside(thing, 1, "count_after")
        or "among" in scene.after(thing)
    )
    if scene.korean and is_counted and not thing.role and scene.meanings.is_event(owner.entity):
        return [replace(owner, verbal=True), thing]  # 주문 고객 수 is 주문한 고객 수.
    via = way_to(scene, owner, scene.bindings.roles[thing.role].child if thing.role else thing.entity)
    return None if via is None else replace(thing, via=via, owner=owner)


@rule("thing number|range", mirrored="number thing")
def numbered_row(scene: Scene, thing: Thing, number: Number | Range) -> Made:
    """ "Order 1000", 1000번 주문."""
    numbered = number.unit == "number" or (number.unit == "times" and scene.typed(number).rstrip("번 ").isdigit())
    if not scene.close(thing, number) or not (numbered or (number.unit is None and thing.start < number.start)):
        return None
    if not scene.korean and number.start < thing.start:
        return [Rank(True, {}, place=whole(number)).at(number), thing] if isinstance(number, Number) else None
    # In 주문 3번 한 고객, 번 counts.
    counts = number.unit == "times" and "does" in scene.after(thing) | scene.after(number)
    if counts or (isinstance(number, Range) and not number.any_of):
        return None
    values = tuple(value for _, value in number.tests) if isinstance(number, Range) else (number.value,)
    if len(scene.bindings.entities[thing.entity].key) != 1 or not all(isinstance(each, int) for each in values):
        return None
    held = Compare(thing.field, "=", values[0]) if len(values) == 1 else OneOf(thing.field, values)
    return Filter(held, replace(thing, verbal=True))


@rule("trait filter", mirrored="filter trait")
def trait_with_value(scene: Scene, trait: Trait, value: Filter) -> Made:
    """ "A payment method of card", 서울 지역."""
    condition = value.condition
    held = getattr(getattr(condition, "condition", condition), "field", None)
    if not isinstance(held, Field) or held.term != trait.field.term or _is_shown(scene, trait, value):
        return None
    return replace(value, condition=rerouted(condition, trait.field.via), noun=trait.owner or value.noun)


def _is_shown(scene: Scene, trait: Trait, value: Filter) -> bool:
    """In "by region for Seoul and Busan" the attribute is more than the value's name."""
    earlier, later = scene.neighbour(trait, -1), scene.neighbour(trait, 1)
    if isinstance(later, Word) and "each_after" in later.tags:
        return True
    if trait.start > value.start:
        return not scene.close(trait, value, "rest" if scene.korean else "copula") or "and" in scene.between(
            trait, value
        )
    grouped = "by" in scene.before(trait) or (isinstance(earlier, Word) and "each" in earlier.tags)
    asked = not scene.korean and earlier is None and scene.before(trait) & {"asking", "aux"} == {"asking"}
    return scene.apart(trait, value) or (
        (grouped or asked) and (isinstance(value.condition, Not) or not scene.close(trait, value))
    )


@rule("thing filter", mirrored="filter thing")
def role_with_value(scene: Scene, thing: Thing, value: Filter) -> Made:
    """ "Whose manager is Kim", 김이 상사인; but not "Kim's manager" or "the manager of Kim"."""
    via = way_to(scene, thing, scene.home(value.condition)) if thing.role else None
    if via is None or scene.apart(thing, value) or scene.routes([value.condition])[0][1]:
        return None
    gap = scene.between(thing, value)
    if scene.bindings.roles[str(thing.role)].child != thing.entity:
        applies = thing.verbal or scene.close(thing, value, "subject", "topic", "being", "copula", "of", "place")
    elif thing.verbal and value.start < thing.start and not scene.korean:
        if not {"who", "aux"} <= scene.before(value):
            raise Unreadable("the holder of a role, or those under it")
        if " " in scene.typed(thing):  # In "who does Kim report to", Kim is under the role's holder.
            return [value, replace(thing, verbal=False)]
        applies = True
    elif thing.verbal:
        if not scene.korean and "by" not in gap and " " not in scene.typed(thing):
            raise Unreadable("the holder of a role, or those under it")
        applies = True
    elif thing.start < value.start:
        applies = "of" not in gap and not (thing is scene.parts[0] and scene.before(thing) & {"asking", "who"})
    else:
        applies = "being" in scene.after(thing)
    choices = tuple(rerouted(each, via) for each in value.choices)
    return replace(value, condition=rerouted(value.condition, via), choices=choices) if applies else None


@rule("filter")
def origin_or_destination(scene: Scene, value: Filter) -> Made:
    """ "From A to B" picks two roles, by the words in their labels."""
    side = {"from": "origin", "to": "destination"}
    said = [side[tag] for tag in side if tag in scene.marks(value)]
    routes = scene.routes([value.condition])
    if len(said) != 1 or not routes or routes[0][1]:
        return None
    links = [link for entity in scene.near for link in scene.bindings.parents[entity] if link.role]
    fitting = [link for link in links if scene.leads(link.parent, routes[0][0])]
    roles = [str(link.role) for link in fitting if scene.meanings.says(str(link.role), said[0])]
    roles = [each for each in roles if not all(scene.meanings.says(each, end) for end in side.values())] or roles
    if len(roles) != 1 or len(fitting) < 2:
        return None
    return replace(value, condition=rerouted(value.condition, (roles[0],)))


@rule("filter thing", mirrored="thing filter")
def described_thing(scene: Scene, value: Filter, thing: Thing) -> Made:
    """ "VIP customers", "customers in Seoul": the value is the thing's own, or reached from it."""
    leading = value.start < thing.start
    if thing.verbal or thing.role or (value.noun and value.noun.entity != thing.entity):
        return None
    if not scene.close(
        value, thing, *(("being", "place", "resides") if leading else ("place", "copula", "from", "naming"))
    ):
        return None
    routes, later = scene.routes([value.condition]), scene.neighbour(thing, 1)
    via = way_to(scene, thing, routes[0][0]) if len({home for home, _ in routes}) == 1 else None
    if via is None or (scene.korean and not leading and via):
        return None
    is_grouped = isinstance(later, Word) and "each_after" in later.tags
    if via and (is_grouped or routes[0][1]):
        return None
    noun = replace(thing, start=min(value.start, thing.start), end=max(value.end, thing.end))
    choices = tuple(rerouted(each, via) for each in value.choices)
    return replace(value, condition=rerouted(value.condition, via), noun=noun, choices=choices)


@rule("filter")
def value_as_noun(scene: Scene, value: Filter) -> Made:
    """In "how many franchises", 가맹점 몇 개 and 가맹점별, a value stands for the rows that hold it."""
    home, earlier, later = scene.home(value.condition), scene.neighbour(value, -1), scene.neighbour(value, 1)
    modifies = isinstance(later, Thing | Trait | Figure | Filter) and scene.close(value, later, "owning")
    if value.noun or home is None or modifies or scene.names_rows(value.condition):
        return None
    if scene.korean:
        ends_clause = scene.beside(value, -1, "not") or scene.before(value) & {"does", "link"}
        counted = scene.beside(value, 1, "count_after") and (
            bool(ends_clause) or not any(scene.leads(e.entity, home) for e in scene.things)
        )
        is_head = later is None and earlier is not None and bool(scene.before(value) & {"does", "link"})
        stands = (
            counted
            or (is_head and not scene.all(Figure))
            or (scene.beside(value, 1, "each_after") and not scene.after(value))
        )
    else:
        is_head = earlier is None and later is not None and ("relative" in scene.after(value) or scene.is_which(value))
        stands = (is_head and scene.is_plural(value)) or (
            earlier is not None and scene.beside(value, -1, "count", "each") and scene.close(earlier, value, "filler")
        )
    return replace(value, noun=Thing(home).at(value)) if stands else None


@rule("direct thing", mirrored="thing direct")
def direct_role(scene: Scene, word: Word, thing: Thing) -> Made:
    """직속 상사: a self-join goes one step anyway."""
    return thing if thing.role and scene.close(word, thing) else None


@rule("trait trait")
def compound(scene: Scene, first: Trait, last: Trait) -> Made:
    """A "country name" is a country. Any other two attributes run together name something that the glossary lacks."""
    if not scene.close(first, last) or PERIOD in (first.field.term, last.field.term):
        return None
    if scene.korean:
        return first if scene.is_word(last, "operators", "sorts") and scene.type_of(first.field) == "text" else None
    if scene.is_word(last, "labels", "name") or first.field == last.field:
        return first
    later = scene.neighbour(last, 1)
    if len(scene.said) > 2 and not isinstance(later, Range | Number | Word):
        raise Unreadable("a compound that is no label")
    return None


@rule("new thing|verb|figure")
def new_in_period(scene: Scene, word: Word, noun: Thing | Verb | Figure) -> Made:
    """ "New customers last month" are those whose own date is then."""
    timed = any(
        isinstance(each, When) or {"every", "trend"} & {*each.kinds} or (isinstance(each, Trait) and each.field.grain)
        for each in scene.parts
    )
    if not timed or not scene.close(word, noun):
        return None
    if isinstance(noun, Thing):
        alone = sum(isinstance(each, Thing | Figure) for each in scene.parts) == 1
        return noun if scene.bindings.entities[noun.entity].time and alone else None
    is_count = (
        isinstance(noun, Figure)
        and isinstance(noun.measure, MetricOf)
        and scene.meanings.counted_by(noun.measure.metric)
    )
    return noun if is_count or (isinstance(noun, Verb) and noun.terms("date")) else None
