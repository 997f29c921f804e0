"""Values that are missing, listed or left out."""

from datanexus.compiler.fields import fields_in
from datanexus.ontology.bindings import Scalar
from datanexus.ontology.plan import PERIOD, AnyOf, Compare, Condition, Field, IsNull, Not, OneOf
from datanexus.reader.doubts import Unreadable
from datanexus.reader.parts import Figure, Filter, Joint, Part, Thing, Trait, Word
from datanexus.reader.rules import Made, in_order, rule
from datanexus.reader.scene import Scene


def _is_amount(scene: Scene, trait: Trait) -> bool:
    """Having none of an amount is having 0 of it, which is not so of a score or an age."""
    return scene.is_number(trait) and scene.meanings.usual_function(trait.field.term) != "avg"


@rule("trait null", mirrored="null trait")
def missing_value(scene: Scene, trait: Trait, word: Word) -> Made:
    """ "With a missing phone number"."""
    return None if scene.apart(trait, word) else Filter(IsNull(trait.field), trait.owner)


@rule("not trait", mirrored="trait not")
def no_value(scene: Scene, word: Word, trait: Trait) -> Made:
    """ "Without a phone number", 전화번호가 없는."""
    if scene.korean == (word.start < trait.start) or trait.field.term == PERIOD or scene.apart(word, trait):
        return None
    if isinstance(scene.neighbour(word, -1), Figure) and scene.is_number(trait):
        raise Unreadable("less that amount, or with none of it")
    missing = IsNull(trait.field)
    return Filter(AnyOf((missing, Compare(trait.field, "=", 0))) if _is_amount(scene, trait) else missing, trait.owner)


@rule("trait")
def some_value(scene: Scene, trait: Trait) -> Made:
    """ "That have a phone number", 전화번호가 있는."""
    marks, later = scene.marks(trait), scene.neighbour(trait, 1)
    if trait.field.term == PERIOD or marks & {"have", "their"} != {"have"} or len(scene.parts) == 1:
        return None
    describes = later is not None and (not isinstance(later, Word) or "count_after" in later.tags)
    if not (describes if scene.korean else "any" in marks):
        return None
    return Filter(Compare(trait.field, ">", 0) if _is_amount(scene, trait) else Not(IsNull(trait.field)), trait.owner)


def joint_of(scene: Scene, first: Part, last: Part) -> Joint | None:
    gap = scene.between(first, last)
    if "or" in gap:
        return "or"
    if scene.korean and "adding" in scene.after(first) & scene.after(last):
        return "both"
    if "and" not in gap:
        return None
    if "how_much" in gap:  # 서울은 얼마고 부산은 얼마
        return "versus"
    is_another = "any" in scene.before(last) and not scene.korean  # "A red and a blue one".
    return "both" if is_another or "both" in scene.before(first) | scene.after(last) else "and"


def _values(condition: Condition) -> tuple[Field | None, tuple[Scalar, ...]]:
    match condition:
        case Compare(field, "=", str() | int() | float() as value):
            return field, (value,)
        case OneOf(field, tuple() as values):
            return field, values
    return None, ()


@rule("filter filter", "filter against filter")
def alternatives(scene: Scene, first: Filter, *rest: Word | Filter) -> Made:
    """ "Seoul and Busan" is either, as no row is both. Conditions on different things are joined only by "or"."""
    last = next(each for each in rest if isinstance(each, Filter))
    is_compared = "apart" in scene.before(first) and "with" in scene.before(last)  # "Compare A with B"
    joint = "versus" if len(rest) > 1 or is_compared else joint_of(scene, first, last)
    (field, values), (other, more) = _values(first.condition), _values(last.condition)
    choices = (*(first.choices or [first.condition]), last.condition)
    if field and other and field.grain == other.grain == "weekday" and len(values) > 1 and joint != "or":
        condition: Condition = AnyOf(choices)
        joint = "both" if joint == "both" else "versus"  # Weekdays and weekends, taken together, are every day.
    elif field and other and field.term == other.term and other.via in (field.via, ()):
        moves = "from" in scene.marks(first) and "to" in scene.marks(last)
        if moves or (not joint and (scene.between(first, last) or scene.type_of(field) == "number")):
            return None
        condition = OneOf(field, tuple(dict.fromkeys((*values, *more))))
        if joint in ("and", None) and scene.meanings.says(field.term, "sex") and "combined" not in scene.said:
            joint = "versus"  # Taken together they would be everyone.
    elif joint in ("or", "versus") or (joint and _are_alike(scene, first, last)):
        beside = (scene.neighbour(first, -1), first), (last, scene.neighbour(last, 1))
        if joint == "or" and any(
            isinstance(a, Filter) and isinstance(b, Filter) and scene.close(a, b) for a, b in beside
        ):
            raise Unreadable("either of two words, or of two phrases")
        condition = AnyOf(choices)
    else:
        return None
    return Filter(condition, last.noun or first.noun, choices, "both" if first.joint == "both" else joint or "and")


def _are_alike(scene: Scene, first: Filter, last: Filter) -> bool:
    """Whether both speak of the same columns, as "VIP customers and new customers" or 20대와 30대 do."""
    one, other = ([field.term for field in fields_in([each.condition])] for each in (first, last))
    if {PERIOD, ""} & {*one, *other}:
        return one[0] == other[0] == PERIOD
    if first.noun and last.noun and first.noun.entity == last.noun.entity:
        return True
    one_sided = any(isinstance(e.condition, Compare | Not) and not _values(e.condition)[0] for e in (first, last))
    same_way = scene.routes([first.condition])[0] == scene.routes([last.condition])[0]
    columns = scene.meanings.columns(*one)
    return same_way and not one_sided and bool(columns) and columns == scene.meanings.columns(*other)


@rule("except filter filter", mirrored="filter filter except_after")
def both_excluded(scene: Scene, word: Word, near: Filter, far: Filter) -> Made:
    """ "Excluding VIP customers and online orders"."""
    if scene.between(near, far) & {"and", "comma", "being", "place", "link"} != {"and"} or scene.apart(word, near):
        return None
    return in_order(word, Filter(AnyOf((near.condition, far.condition))).at(near, far))


@rule("except filter", mirrored="filter except_after")
def excluded(scene: Scene, word: Word, value: Filter) -> Made:
    """ "Except Seoul", 서울 빼고."""
    beyond = scene.neighbour(value, 1 if word.start < value.start else -1)
    is_kept = isinstance(beyond, Filter) and not isinstance(beyond.condition, Not)
    if beyond and is_kept and scene.close(value, beyond) and not scene.is_word(word, "labels", "prefix"):
        raise Unreadable("one of two words left out, or both together")
    earlier = scene.neighbour(word, -1)
    if "arithmetic" in word.tags and isinstance(earlier, Filter | Thing) and scene.close(earlier, word):
        raise Unreadable("one figure less another, or rows left out")
    return None if scene.apart(word, value) else Filter(Not(value.condition), value.noun)


@rule("trait not filter")
def is_not(scene: Scene, trait: Trait, word: Word, value: Filter) -> Made:
    """ "Whose channel is not web"."""
    field, _ = _values(value.condition)
    is_its = field is not None and field.term == trait.field.term
    return [trait, Filter(Not(value.condition), value.noun).at(word, value)] if is_its else None


@rule("except thing", mirrored="thing except_after")
def except_those_who(scene: Scene, word: Word, thing: Thing) -> Made:
    """ "Except customers who placed an order" is "customers who placed no order"."""
    if scene.apart(word, thing):
        return None
    if not scene.korean:
        return [thing, Word({"not": ""}, start=thing.end, end=thing.end)] if "relative" in scene.after(thing) else None
    has_clause = scene.before(thing) & {"does", "link"} or isinstance(scene.neighbour(thing, -1), Thing)
    return [Word({"not": ""}, start=thing.start, end=thing.start), thing] if has_clause else None
