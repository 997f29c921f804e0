"""Conditions on rows: their own, and those about their child rows."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise, product

from datanexus.ontology.plan import PERIOD, AllOf, Condition, Field, Has, InSegment, IsNull, Not, Threshold
from datanexus.reader.doubts import Unreadable
from datanexus.reader.links import link
from datanexus.reader.parts import Bound, Figure, Filter, Group, Rank, Sort, Thing, When, Word, all_of, rerouted
from datanexus.reader.planning.children import by_child, each_of_both, share_periods, through, year_of
from datanexus.reader.planning.clauses import Clause, clause_about, clauses, fields_of, homes_of, is_far
from datanexus.reader.planning.outline import Outline, Restriction
from datanexus.reader.rules.periods import in_years, within
from datanexus.reader.scene import Scene


def restricted(
    outline: Outline, roots: Sequence[str], items: Sequence[Restriction], named: Iterable[str] = ()
) -> list[Condition]:
    """What the items ask of the rows of `roots`. Only rows that the question names can be picked by their children.

    A clause about a parent ("of customers who bought tea") picks that parent's rows, whatever is measured.
    """
    scene, rest = outline.scene, list(items)
    things = [*outline.all(Thing), *map(Thing, named)]
    own = [each for each in things if [each.entity] == list(roots) and not each.route]
    places = (each for each in outline.parts if isinstance(each, Figure | Rank | Group | Sort))
    stops = [each.end - 1 if scene.korean else each.start for each in (*places, *outline.thresholds)]
    of_parents: list[Condition] = []
    is_look_up = (
        not outline.figures
        and not any(each in own for each in outline.named_things)
        and {*roots} & {*outline.pinned_entities()}
    )
    for parent in (
        each for each in things if each not in own and not is_look_up and _may_have_clause(each, roots, scene)
    ):
        clause = clause_about(parent, rest, stops, scene) or ([] if own else _linked_to(parent, rest, roots, scene))
        if any(is_far(each, [parent.entity], scene) for each in clause):
            rest = [each for each in rest if each not in clause]
            of_parents += [rerouted(each, parent.route) for each in _on([parent.entity], clause, scene, named=True)]
    return [*_on(roots, rest, scene, named=bool(own)), *of_parents]


def _may_have_clause(thing: Thing, roots: Sequence[str], scene: Scene) -> bool:
    """In "order channels with a fee of 0", the clause is about the orders."""
    is_compound = thing.owner and thing.owner.entity in roots and "with" in scene.after(thing)
    return not thing.verbal and not is_compound and not is_far(thing, roots, scene)


def _linked_to(parent: Thing, items: Sequence[Restriction], roots: Sequence[str], scene: Scene) -> list[Restriction]:
    """ "Tea customers' orders": what the rows do not lead to, if the parent's children do."""
    far = [each for each in items if is_far(each, roots, scene)]
    linked = far and all(link([parent.entity, *homes_of(each, scene)[:1]], scene) for each in far)
    return [*far, *(each for each in items if isinstance(each, Word))] if linked else []


def _on(roots: Sequence[str], items: Sequence[Restriction], scene: Scene, *, named: bool) -> list[Condition]:
    found = clauses(items, roots, scene)
    if named:
        share_periods(roots[0], found, scene)
    conditions: list[Condition] = []
    for clause in found:
        denied, own = _denied(clause), clause.own
        if dated := _with_its_date(denied, own, scene):
            conditions.append(Not(AllOf(tuple(each for item in dated for each in _plain(item, roots, scene)))))
        elif denied:
            conditions.append(_opposite(denied, roots, scene))
        conditions += [
            each for item in own if item is not denied and item not in dated for each in _plain(item, roots, scene)
        ]
        negated = clause.negated and not denied
        if clause.far:
            far = _of_children(roots[0], clause, scene, negated=negated) if named else _unreached(clause.far)
            conditions += [Not(all_of(far))] if negated else far
    return conditions


def _denied(clause: Clause) -> Restriction | None:
    """The row's own item that "not" denies. In "not in the Seoul region" that is the value, not the region."""
    if not clause.negated or not clause.own:
        return None
    if clause.far and (
        clause.own[0].start != clause.items[0].start or getattr(clause.own[0], "field", None) == Field(PERIOD)
    ):
        return None
    described = [each.noun for each in clause.own if isinstance(each, Filter)]
    return next((each for each in clause.own if each not in described), clause.own[0])


def _with_its_date(denied: Restriction | None, items: Sequence[Restriction], scene: Scene) -> list[Restriction]:
    """ "Did not leave last year" denies the leaving and its date together."""
    states = [each for each in items if isinstance(each, Filter) and isinstance(each.condition, InSegment)]
    for state, when in product(states, (each for each in items if isinstance(each, When))):
        assert isinstance(state.condition, InSegment)
        if denied in (state, when) and scene.bindings.segments[state.condition.segment].time == when.field.term:
            return [state, when]
    return []


def _plain(item: Restriction, roots: Sequence[str], scene: Scene) -> list[Condition]:
    if isinstance(item, When):
        year = year_of(roots[0], scene) if item.field.term == PERIOD and roots else None
        return [in_years(Field(year), item) if year else within(item)]
    if isinstance(item, Thing) and item.role and "have" in scene.marks(item):
        return [Not(IsNull(item.field))]
    return [item.condition] if isinstance(item, Filter) else []


def _opposite(item: Restriction, roots: Sequence[str], scene: Scene) -> Condition:
    if isinstance(item, Thing):
        if item.entity in roots and not item.role:
            raise Unreadable("not, of the rows themselves")
        return IsNull(item.field)
    is_undated = isinstance(item, When) and item.field.term == PERIOD and not any(map(scene.meanings.is_event, roots))
    if is_undated and any("link" in scene.after(each) for each in scene.spoken("word", "not")):
        raise Unreadable("not, of a verb with nothing to speak of")
    match _plain(item, roots, scene)[0]:
        case Not(IsNull() as missing):
            return missing
        case condition:
            return Not(condition)


def _unreached(far: Sequence[Restriction]) -> list[Condition]:
    """Left to the compiler, which crosses a bridge or says why it cannot."""
    filters = [each for each in far if isinstance(each, Filter)]
    nouns = [each.noun for each in filters]
    if any(each not in filters and each not in nouns for each in far):
        raise Unreadable("child rows of something that is not named")
    return [each.condition for each in filters]


def _of_children(root: str, clause: Clause, scene: Scene, *, negated: bool) -> list[Condition]:
    """A patient who was "not discharged" may never have been, or may be in a bed now; only "never" is plain."""
    states = [each for each in clause.far if isinstance(each, Filter) and isinstance(each.condition, InSegment | Not)]
    unnamed = any(not each.noun for each in states) and not any(isinstance(each, Thing) for each in clause.far)
    unnamed = unnamed or (bool(states) and "yet" in scene.said)
    if negated and unnamed and "never" not in scene.said and not scene.spoken("word", "never"):
        raise Unreadable("none that did, or one that did not")
    things = [each for each in clause.far if isinstance(each, Thing) and not each.verbal]
    if negated and any(scene.between(*pair) & {"and", "adding"} for pair in pairwise(things)):
        raise Unreadable("neither, or not both")
    return [each for child, items in by_child(root, clause.far, scene) for each in _has(root, child, items, scene)]


def _has(root: str, child: str, items: list[Restriction], scene: Scene) -> Iterator[Condition]:
    if not all(scene.reaches(child, *fields_of(each)) for each in items):
        raise Unreadable("a role that the child rows do not lead to")
    choices = (choice for each in items if isinstance(each, Filter) and each.joint == "or" for choice in each.choices)
    if len({scene.reaches(root, each) for each in choices}) > 1:
        raise Unreadable("either something of its own, or of its children")
    bounds = [each for each in items if isinstance(each, Bound)]
    rest: list[Restriction] = [each for each in items if not isinstance(each, Bound | Thing)]
    if len(bounds) > 1 and any(isinstance(each, Filter) for each in rest):
        raise Unreadable("a condition on one of several totals")
    thresholds = tuple(Threshold(through(each.measure, root, scene), *test) for each in bounds for test in each.tests)
    child = scene.meanings.homes(thresholds[0].measure)[0] if thresholds else child
    only = [condition for each in items if isinstance(each, Thing) and each.entity == child for condition in each.only]
    for chosen in each_of_both(rest, root, scene):
        conditions = (*only, *_on([child], chosen, scene, named=not bounds))
        yield Has(Field(root), timed_segment(child, conditions, scene), conditions, thresholds=thresholds)
    if marked := _marked_only(rest, scene):
        others = _on([child], [each for each in rest if each is not marked], scene, named=True)
        yield Not(Has(Field(root), child, (*only, *others, Not(_plain(marked, [child], scene)[0]))))


def timed_segment(entity: str, conditions: Iterable[Condition], scene: Scene) -> str:
    """A segment with a date of its own stands for the rows, so that a period goes by that date."""
    own = (each.segment for each in conditions if isinstance(each, InSegment) and not each.via)
    segments = scene.bindings.segments
    return next((each for each in own if segments[each].entity == entity and segments[each].time), entity)


def _marked_only(items: Sequence[Restriction], scene: Scene) -> Restriction | None:
    """ "Who bought only tea" have no child row of anything else."""
    if "only" not in scene.said:
        return None
    said = [each for each in scene.tokens if "only" in scene.marks(each)]
    marked = [each for each in items if any(each.start <= one.start < each.end for one in said)]
    stands_apart = not marked and not scene.korean and _says_only(scene)
    if stands_apart or len(marked) > 1:
        raise Unreadable("only, of one of several things")
    return next(iter(marked), None)


def _says_only(scene: Scene) -> bool:
    return "only" in scene.after(scene.tokens[-1]) or any("only" in scene.before(each) for each in scene.parts[1:])
