"""Everyday verbs that say more than that two things belong together."""

from itertools import product

from datanexus.language.roots import is_conjugated
from datanexus.language.text import key
from datanexus.ontology.plan import MetricOf
from datanexus.reader.audit.check import check
from datanexus.reader.decided import Decided
from datanexus.reader.parts import Trait, nouns_in
from datanexus.reader.vocabulary import Vocabulary


@check("link", "participle")
def adjective(decided: Decided) -> bool:
    """In "sales of used cars" the verb joins nothing: it says which cars."""
    scene = decided.scene
    nouns = {each.start for each in scene.spoken("term")}
    openers = {
        0,
        *(each.end for each in scene.fillers if each.meaning.keys() & {"of", "plain", "place", "total", "by"}),
    }
    openers |= {each.end for each in scene.spoken("word", "count", "each", "function", "except")}
    verbs = (
        each for each in scene.fillers if each.meaning.keys() & {"link", "participle"} and "have" not in each.meaning
    )
    return any(
        each.start in openers
        and each.end in nouns
        and scene.typed(each).endswith(("ed", "ing"))
        and "relative" not in each.meaning
        for each in verbs
    )


@check("joins")
def other_relation(decided: Decided) -> bool:
    """Professors "teach" students in courses, whatever role leads from a student straight to a professor."""
    scene, roles = decided.scene, decided.scene.bindings.roles
    named = decided.named | {
        stem.term for stem in scene.ontology.derived(Vocabulary).verb([scene.typed(scene.filler("joins"))])
    }
    for role in (roles[each] for each in decided.compiled.terms if each in roles and each not in named):
        siblings = (link for each in scene.bindings.children[role.child] for link in scene.bindings.parents[each.child])
        if any(each.parent != role.child and scene.leads(each.parent, role.parent) for each in siblings):
            return True
    return False


@check("moved")
def moved(decided: Decided) -> bool:
    """Sales may "move"; customers who "moved to" a plan are not all who have it."""
    return "how" not in decided.scene.said


@check("out")
def taken_out(decided: Decided) -> bool:
    """Sales "with cash taken out" may be all but those in cash."""
    scene = decided.scene
    senses = zip(scene.tokens, decided.choice, strict=True)
    named = (token for token, e in senses if e and (e.values or scene.bindings.kinds.get(e.term) == "segment"))
    return any(
        {"out", "takes"} <= scene.before(each)
        or ("out" in scene.after(each) and scene.after(each).isdisjoint({"from", "among", "by"}))
        for each in named
    )


@check("staffs")
def staff_at_work(decided: Decided) -> bool:
    """The "people" who work somewhere are not the customers."""
    scene = decided.scene
    people = (
        sense
        for token, sense in zip(scene.tokens, decided.choice, strict=True)
        if scene.is_word(token, "labels", "people")
    )
    return any(each and scene.meanings.says(each.term, "buyer") for each in people)


@check("also_noun")
def english_noun(decided: Decided) -> bool:
    """In "the offer" and "customer issues" the word is a noun, and one that the glossary lacks."""
    scene = decided.scene
    names_date = any(
        isinstance(each, Trait) and scene.type_of(each.field) == "date" for each in nouns_in(decided.parts)
    )
    for word in (each for each in scene.fillers if "also_noun" in each.meaning and not scene.korean):
        if names_date and "arrives" in word.meaning:  # "The release date" of what has one date
            continue
        light = (tag for each in scene.fillers if each.end == word.start for tag in each.meaning)
        if not {"article", "of", "from", "their", "owning"}.isdisjoint(light):
            return True
        noun = next((each for each in scene.spoken("term") if each.end == word.start), None)
        if noun and not noun.meaning[0].values and not scene.is_plural(noun) and "aux" not in scene.said:
            is_subject = scene.before(noun) & {"asking", "relative", "article", "any"} or scene.spoken("word", "each")
            if not (is_subject and scene.is_plural(word)):
                return True
    return False


@check("request", "link", "also_noun")
def korean_noun(decided: Decided) -> bool:
    """In 상품 조회 수 and 고객 분류별 a verb's bare stem is a noun, and one that the glossary lacks."""
    scene = decided.scene
    for word in scene.spoken("word", "each_after", "count_after", "quantity", "ranking") if scene.korean else ():
        stem = next((each for each in scene.fillers if each.end == word.start), None)
        if stem is None or "count" in word.meaning:
            continue
        if "each_after" in word.meaning and {"request", "link", "also_noun"} & {*stem.meaning}:
            return True
        if (
            {"request", "link"} & {*stem.meaning}
            and {"arrives", "also_noun"}.isdisjoint(stem.meaning)
            and not is_conjugated(scene.typed(stem))
        ):
            return True
    return False


@check("departs")
def departed(decided: Decided) -> bool:
    """플랫폼팀에서 나간 직원 are no longer in it."""
    meanings = decided.scene.meanings
    return not decided.child_tests and any(meanings.is_person(each) for each in decided.subjects)


@check("from")
def came_from(decided: Decided) -> bool:
    """Where their changes are recorded, subscribers who "came from" a plan are not those who are on it."""
    scene, roles = decided.scene, decided.scene.bindings.roles
    origins = [each for name, each in roles.items() if scene.meanings.says(name, "origin")]
    if any(each.role in decided.compiled.terms for each in origins):
        return False
    senses = zip(scene.tokens, decided.choice, strict=True)
    sources = {scene.bindings.home(e.term) for token, e in senses if e and {"from", "link"} <= scene.marks(token)}
    return any(each.parent in sources and scene.leads(each.child, one) for each in origins for one in decided.subjects)


@check("joins")
def paid(decided: Decided) -> bool:
    """What was "paid" for claims is not the amount that they claim."""
    scene = decided.scene
    is_paid = any(scene.is_word(each, "labels", "paying") for each in scene.fillers)
    return is_paid and "how_much" in scene.said and not any(map(scene.is_number, decided.parts))


@check("uses")
def used_or_held(decided: Decided) -> bool:
    """Members who "used" a card have payments with it. Having one is less."""
    scene, bindings = decided.scene, decided.scene.bindings
    touched = {bindings.home(each) for each in decided.compiled.terms}
    held = (each.meaning[0].term for each in scene.spoken("term") if not scene.before(each) & {"place", "by", "of"})
    for entity in (each for each in held if each in bindings.entities and bindings.entities[each].time):
        uses = {each.child for each in bindings.children[entity] if bindings.entities[each.child].time}
        if (
            uses
            and (entity not in decided.subjects or decided.plan.limit)
            and touched.isdisjoint(uses)
            and any(each.parent in touched for each in bindings.parents[entity])
        ):
            return True
    return False


@check("period")
def date_by_another_name(decided: Decided) -> bool:
    """Where rows have a "created at", those "created in March" do not go by their usual date."""
    scene, entities = decided.scene, decided.scene.bindings.entities
    if not decided.compiled.times or scene.korean:
        return False
    words = {key(scene.typed(each)) for each in scene.fillers if not each.meaning.keys() & {"grammar", "request"}}
    held = (name for each in decided.subjects if words and each in entities for name in entities[each].attributes)
    dates = (
        each for each in held if each not in decided.compiled.terms and scene.meanings.says(each, "date", last=True)
    )
    return any(key(label[0]) in words for each in dates for label in scene.meanings.labels(each))


@check("link")
def date_of_the_rows(decided: Decided) -> bool:
    """In "refunds of orders placed in May" the period is of the orders, whatever date refunds go by."""
    scene, entities = decided.scene, decided.scene.bindings.entities
    is_metric = any(isinstance(each, MetricOf) for each in decided.plan.measures) and not scene.korean
    return is_metric and any(
        thing.entity in decided.subjects
        and "arrives" in scene.after(thing)
        and scene.follows(thing, period)
        and entities[thing.entity].time not in (None, *decided.compiled.terms)
        for thing, period in product(decided.things, scene.spoken("period"))
    )


@check("link", "naming")
def verb_of_other_rows(decided: Decided) -> bool:
    """Where calls are recorded, those who "called" made one."""
    scene, vocabulary = decided.scene, decided.scene.ontology.derived(Vocabulary)
    verbs = (scene.typed(each) for each in scene.fillers if each.meaning.keys() & {"link", "naming"})
    stems = (stem for each in verbs if each.endswith("ed") for stem in vocabulary.verb([each]))
    spoken = {scene.bindings.home(each.term) for each in stems if each.aspect == "entity"}
    is_named = any("naming" in scene.before(each) for each in scene.spoken("term") if each.meaning[0].values)
    return bool(spoken) and not is_named and spoken.isdisjoint(map(scene.bindings.home, decided.compiled.terms))
