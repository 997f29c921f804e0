"""Everyday verbs that say more than that two things belong together."""

from datanexus.reader.audit.check import check
from datanexus.reader.decided import Decided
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
    named = {sense.term for each in scene.tokens if each.kind in ("term", "verb") for sense in each.meaning}
    named |= {stem.term for stem in scene.ontology.derived(Vocabulary).verb([scene.typed(scene.filler("joins"))])}
    for role in (roles[each] for each in decided.compiled.terms if each in roles and each not in named):
        siblings = (link for each in scene.bindings.children[role.child] for link in scene.bindings.parents[each.child])
        if any(each.parent != role.child and scene.leads(each.parent, role.parent) for each in siblings):
            return True
    return False


@check("moved")
def moved(decided: Decided) -> bool:
    """Sales may "move"; customers who "moved to" a plan are not all who have it."""
    return "how" not in decided.scene.said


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
