"""Sentences that are made of known words, and do not ask for data."""

from datanexus.language.lexicon import keys
from datanexus.reader.audit.check import check
from datanexus.reader.decided import Decided
from datanexus.reader.parts import Figure, Thing

_OPENING = frozenset({"filler", "opens", "following"})
_DETERMINING = frozenset({"filler", "grammar", "plain", "article", "any", "all", "deictic"})


@check("aux", "copula")
def yes_or_no(decided: Decided) -> bool:
    """ "Do members pay a fee?" and "is a store a customer?" are answered by no total and no list. "Is there" is."""
    scene = decided.scene
    opens = scene.fillers and scene.fillers[0].start == 0 and {"aux", "copula"} & {*scene.fillers[0].meaning}
    asks = scene.spoken("word", "count", "growth", "compare") or scene.said & {"asking", "request", "how_much"}
    return bool(opens) and not (asks and decided.plan.measures) and not scene.said & {"request", "there"}


@check()
def command(decided: Decided) -> bool:
    """ "Create a ticket" and 선우 해지해 줘 ask for a change to the data."""
    scene = decided.scene
    if scene.korean:
        acts = scene.tokens[-1].kind in ("term", "verb") and not scene.said & {"request", "to", "only", "total"}
        last = scene.tokens[-1]
        is_bare = (
            last.kind == "verb"
            and not decided.plan.measures
            and scene.after(last) <= {"filler", "request", "alone", "clings"}
        )
        is_for_one = is_bare and any(scene.names_rows(each) for each in decided.plan.conditions)
        return is_for_one or (acts and scene.text.key.endswith(tuple(keys("closings", "command"))))
    opening = (each for each in scene.fillers if each.end <= scene.tokens[0].start and "opens" not in each.meaning)
    verb = next((each for each in opening if each.meaning.keys() != {"filler"}), None)
    if verb is None or scene.typed(verb).endswith(("ed", "ing")):
        return False
    return bool({"link", "adding"} & {*verb.meaning}) and not {"request", "filler", "and"} & {*verb.meaning}


@check()
def procedure(decided: Decided) -> bool:
    """ "환불은 어떤 수단으로 하나요?" asks how a thing is done, and the rows only tell how it was."""
    scene = decided.scene
    works = "how" in scene.said and "work" in scene.after(scene.tokens[-1])
    return works or scene.text.key.endswith(tuple(keys("closings", "procedure")))


@check()
def unknown_state(decided: Decided) -> bool:
    """ "How many are done" ends in a state, of which the glossary says nothing."""
    scene = decided.scene
    return scene.tokens[-1].end < len(scene.text.key) and scene.text.key.endswith(tuple(keys("closings", "state")))


@check()
def permission(decided: Decided) -> bool:
    """신선식품도 반품 되나요 asks whether it is allowed. 얼마나 되나요 and 어떻게 되나요 ask for a figure."""
    scene = decided.scene
    if not scene.text.key.endswith(tuple(keys("closings", "permission"))):
        return False
    asks = scene.said & {"how_much", "asking", "who", "request", "in_what_way"}
    return not asks and not scene.spoken("word", "count", "count_after", "share", "asks_when", "measured", "ratio")


@check("link")
def what_did_it(decided: Decided) -> bool:
    """ "What caused the last outage" asks for something that the question does not name."""
    scene = decided.scene
    opening = scene.before(scene.tokens[0]) & {"asking", "link", "who", "request", "aux", "copula", "have"}
    return opening == {"asking", "link"} and not scene.korean


@check()
def label_as_command(decided: Decided) -> bool:
    """ "Cancel Kim's order" and "refund the order" open with a verb, though a label has the same word."""
    scene = decided.scene
    if scene.korean or len(scene.tokens) < 2 or not scene.before(scene.tokens[0]) <= _OPENING:
        return False
    first, second = scene.tokens[:2]
    if first.kind not in ("verb", "term") or scene.typed(first).lower().endswith(("ed", "ing", "s")):
        return False
    gap = scene.between(first, second)
    has_article = bool(gap & {"plain", "deictic"}) and gap <= _DETERMINING
    return (has_article and second.kind == "term") or (
        first.kind == "verb" and not gap and not decided.plan.measures and second.kind == "term"
    )


@check("indefinite")
def one_that_is_not_there(decided: Decided) -> bool:
    """ "I want a refund" and "what is a valid order" ask for no figure, and for no list."""
    scene, plan = decided.scene, decided.plan
    articles = {each.end for each in scene.fillers if "indefinite" in each.meaning}
    asked = [each for each in decided.parts if isinstance(each, Thing | Figure)]
    is_plain = len(plan.measures) + len(plan.groups) == 1 and not scene.spoken("period") and not plan.order
    is_plain = is_plain and "there" not in scene.said
    return len(asked) == 1 and asked[0].start in articles and is_plain and _is_shown(asked[0], decided)


def _is_shown(noun: Thing | Figure, decided: Decided) -> bool:
    return isinstance(noun, Figure) or noun.field in decided.plan.groups
