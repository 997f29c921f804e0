"""Words that point at something outside the question."""

from datanexus.reader.audit.check import check
from datanexus.reader.decided import Decided
from datanexus.reader.parts import Figure, Thing, Trait


@check("deictic")
def deictic(decided: Decided) -> bool:
    """ "This product" and "my orders" are some that the question does not name."""
    scene = decided.scene
    for word in (each for each in scene.fillers if "deictic" in each.meaning and not scene.text.joined(each.start)):
        noun = next((each for each in decided.parts if each.start == word.end), None)
        if scene.typed(word).lower() == "my" and isinstance(noun, Thing | Figure | Trait):
            return True
        is_new = (
            isinstance(noun, Thing)
            and not noun.verbal
            and sum(each.entity == noun.entity for each in decided.things) == 1
        )
        if (
            noun
            and is_new
            and not scene.is_plural(noun)
            and not any(getattr(e, "noun", None) == noun for e in decided.parts)
        ):
            return True
    return False


@check("they")
def they(decided: Decided) -> bool:
    """With one noun in the question, "they" are someone else."""
    return sum(not each.values for each in decided.choice if each) < 2


@check("pointing")
def pointing(decided: Decided) -> bool:
    """ "Sales then" and "how many was that" lean on something that was said before."""
    return "pointing" in decided.scene.after(decided.scene.tokens[-1]) and "link" not in decided.scene.said


@check("again", "anaphor")
def of_those(decided: Decided) -> bool:
    """ "Of those" and "their" open a question about an earlier answer."""
    scene = decided.scene
    opening = scene.before(scene.tokens[0])
    return "again" in opening or ({"anaphor", "their"} <= opening and len(scene.tokens) == 1)


@check("weekdays", "grain")
def one_of_those_days(decided: Decided) -> bool:
    """ "This weekend", "last Monday" and 첫 주 are one, which no rule places."""
    scene = decided.scene
    steps = {each.end for each in scene.spoken("word", "extreme") if each.meaning.get("dimension") == "time"}
    steps |= {each.end for each in scene.fillers if "deictic" in each.meaning and not scene.text.joined(each.start)}
    days = scene.spoken("word", "weekdays", *(["grain"] if decided.plan.measures and decided.plan.limit else []))
    return any(each.start in steps for each in days)
