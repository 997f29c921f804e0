"""From the parts of a question to a plan."""

from datanexus.ontology.plan import Matches, Plan
from datanexus.reader.doubts import Unreadable
from datanexus.reader.parts import Bound, Filter, Number, Part, Quote, Range, Thing, Verb, When, Word
from datanexus.reader.planning import (
    events,
    growth,
    heads,
    implied,
    numbers,
    orders,
    rankings,
    reach,
    shares,
    times,
    value_sets,
)
from datanexus.reader.planning.listings import listing
from datanexus.reader.planning.outline import Outline
from datanexus.reader.planning.totals import totals
from datanexus.reader.scene import Scene

STEPS = (
    reach.negation,
    reach.nested_negation,
    reach.plural_number,
    events.first_time,
    orders.one_order,
    implied.said_again,
    times.trend,
    growth.comparison,
    times.named_date,
    times.date_of_its_noun,
    times.date_of_the_subject,
    times.closing_balance,
    implied.asked_attribute,
    implied.earnings,
    implied.implied_amount,
    orders.row_count,
    events.figure_as_event,
    events.summed_child,
    implied.count_beside_a_measure,
    implied.distribution,
    heads.every_row,
    heads.choose_head,
    heads.each_alone,
    value_sets.of_all_its_rows,
    shares.share_of_rows,
    orders.basis,
    orders.polarity,
    rankings.choose_ranked,
    numbers.named_number,
    implied.implied_count,
    times.segment_date,
    times.periods_apart,
    times.in_each_year,
    times.within_its_year,
    times.running_until,
    implied.counting_metric,
)
_USED_LATER = {"not", "but", "share", "running"}


def plan_of(parts: list[Part], scene: Scene) -> Plan:
    if not parts:
        raise Unreadable("nothing but fillers")
    outline = Outline(parts, scene)
    for step in STEPS:
        step(outline)
    if unused := next((each for each in outline.parts if _is_unused(each, outline)), None):
        raise Unreadable(f"no rule takes {scene.typed(unused)!r}")
    if outline.figures or outline.ordering_figures or (outline.has(Bound) and _totals_are_shown(outline)):
        return totals(outline)
    if outline.growth or outline.words("share", "running"):
        raise Unreadable("nothing is measured")
    return listing(outline)


def _is_unused(part: Part, outline: Outline) -> bool:
    """Also "by March" and "to March", which are ends, unless a noun follows: "by 2025 revenue"."""
    if isinstance(part, When) and outline.scene.before(part) & {"by", "to"} and not outline.scene.korean:
        return not any(each.start == part.end for each in outline.scene.tokens)
    if isinstance(part, Word):
        return _USED_LATER.isdisjoint(part.tags)
    if isinstance(part, Filter):
        return isinstance(part.condition, Matches) and not part.condition.field.term
    return isinstance(part, Number | Range | Quote | Verb)


def _totals_are_shown(outline: Outline) -> bool:
    """Rows with no children at all have no total to show, so a bound that they may meet only picks rows."""
    scene, head, bounds = outline.scene, outline.head, outline.all(Bound)
    if not isinstance(head, Thing):
        return not head or not any(each.entity == scene.home(head.field) for each in outline.all(Thing))
    numbers = [(operator, value) for operator, value in bounds[0].tests if isinstance(value, int | float)]
    above = all(operator in (">", ">=") and value > 0 for operator, value in numbers)
    return above and len(bounds) == 1 and not outline.words("not", "but") and not outline.rank
