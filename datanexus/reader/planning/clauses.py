"""How far "not" reaches, and which conditions make one clause."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from datanexus.ontology.plan import Condition, Field
from datanexus.reader.doubts import Unreadable
from datanexus.reader.parts import Bound, Filter, Thing, When, Word
from datanexus.reader.planning.outline import Restriction, is_verbal
from datanexus.reader.scene import Scene


@dataclass
class Clause:
    items: list[Restriction]
    """From the "not" outwards."""
    negated: bool = False
    own: list[Restriction] = field(default_factory=list)
    """The items that the rows themselves lead to."""
    far: list[Restriction] = field(default_factory=list)
    """Those that only their child rows do."""


def fields_of(item: Restriction) -> list[Field | Condition]:
    return [item.condition] if isinstance(item, Filter) else [item.field] if isinstance(item, Thing | When) else []


def homes_of(item: Restriction, scene: Scene) -> list[str]:
    if isinstance(item, Bound):
        return list(scene.meanings.homes(item.measure))
    return [home for home, _ in scene.routes(fields_of(item))]


def is_far(item: Restriction, roots: Sequence[str], scene: Scene) -> bool:
    return isinstance(item, Bound) or not all(scene.reaches(root, *fields_of(item)) for root in roots)


def clauses(items: Sequence[Restriction], roots: Sequence[str], scene: Scene) -> list[Clause]:
    """ "Not" covers what follows it in English, and what precedes it in Korean, up to the next joint."""
    found = [Clause([])]
    telling = [each for each in items if not _says_nothing(each, roots, scene)]
    for item in sorted(telling, key=lambda each: _place(each, telling, scene), reverse=scene.korean):
        if isinstance(item, Word):
            found.append(Clause([], "not" in item.tags))
            continue
        if found[-1].items and _begins_clause(item, scene):
            found.append(Clause([]))
        found[-1].items.append(item)
    if any(each.negated and not each.items for each in found):
        raise Unreadable("not, of nothing")
    return [_parted(each, roots, scene) for each in found if each.items]


def _says_nothing(item: Restriction, roots: Sequence[str], scene: Scene) -> bool:
    """Every order was "ordered". Alone with its subject, though, a role's verb asks whether the role is filled."""
    if not isinstance(item, Thing) or not item.verbal:
        return False
    return not is_far(item, roots, scene) and not (item.role and len(scene.parts) < 3)


def _place(item: Restriction, items: Sequence[Restriction], scene: Scene) -> float:
    """In 안 팔린 and 미구매, the word stands before its verb, and counts as after it."""
    if not scene.korean and is_verbal(item):
        # "Sold no books" is "did not sell books".
        denials = (each for each in items if isinstance(each, Word) and each.start == item.end and "not" in each.tags)
        return next((each.start + 0.5 for each in denials), item.start)
    if not scene.korean and isinstance(item, Filter) and _is_doer(item, scene):
        # "Books that Kim has never bought" is "books never bought by Kim".
        denials = (
            each for each in items if isinstance(each, Word) and "not" in each.tags and scene.follows(item, each)
        )
        return next((each.start + 0.25 for each in denials), item.start)
    is_prefix = scene.korean and isinstance(item, Word) and "prefix" in item.tags
    verbs = (each for each in items if is_prefix and each.start == item.end and not scene.before(each))
    return next((each.start + 0.5 for each in verbs), item.start)


def _is_doer(value: Filter, scene: Scene) -> bool:
    """Whether a name opens a clause about the noun before it."""
    follows_noun = any(scene.follows(each, value) for each in scene.spoken("term"))
    is_marked = scene.before(value) & {"of", "place", "from", "to", "by", "with", "naming", "copula"}
    return (
        follows_noun
        and not is_marked
        and scene.names_rows(value.condition)
        and not scene.after(value) & {"and", "with"}
    )


def _begins_clause(item: Restriction, scene: Scene) -> bool:
    marks = scene.marks(item)
    if scene.korean:
        return "among" in marks or {"and", "does"} <= marks or {"have", "topic"} <= marks
    return "stop" in marks or ("and" in marks and (is_verbal(item) or bool(marks & {"link", "aux", "relative"})))


def _parted(clause: Clause, roots: Sequence[str], scene: Scene) -> Clause:
    far = [each for each in clause.items if is_far(each, roots, scene)]
    children = [home for each in far if isinstance(each, Thing | Bound) for home in homes_of(each, scene)]
    for item in clause.items:
        of_child = item in far or any(_bypasses(child, item, roots, scene) for child in children)
        (clause.far if of_child else clause.own).append(item)
    return clause


def _bypasses(child: str, item: Restriction, roots: Sequence[str], scene: Scene) -> bool:
    """ "Customers who bought in Seoul": the order leads to a region of its own, so that is the one meant."""
    paths = [path for route in scene.routes(fields_of(item)) for path in scene.joins.between(child, *route)]
    return bool(paths) and not any({child, *(step.parent for step in path)} & {*roots} for path in paths)


def clause_about(thing: Thing, items: Sequence[Restriction], stops: Sequence[int], scene: Scene) -> list[Restriction]:
    """The relative clause that follows a noun in English, or precedes it in Korean, as far as the next of `stops`."""
    if scene.korean:
        edge = max((each for each in stops if each < thing.start), default=-1)
        clause = [each for each in items if edge < each.start < thing.start]
        ends_in_verb = any(isinstance(each, Bound | Word) or is_verbal(each) for each in clause[-1:])
        return clause if ends_in_verb or scene.before(thing) & {"does", "link"} else []
    edge = min((each for each in stops if each > thing.start), default=len(scene.text.key))
    clause = [each for each in items if thing.end <= each.start < edge]
    return clause if "relative" in scene.after(thing) or any(isinstance(each, Word) for each in clause[:1]) else []
