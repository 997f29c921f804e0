"""From the parts of a question to a plan."""

from datanexus.ontology.plan import Plan
from datanexus.reader.doubts import Unreadable
from datanexus.reader.parts import Bound, Figure, Number, Part, Quote, Range, Rank, Sort, Verb, When
from datanexus.reader.planning import shares, subjects, times
from datanexus.reader.planning.listings import listing
from datanexus.reader.planning.outline import Outline
from datanexus.reader.planning.totals import totals
from datanexus.reader.scene import Scene

STEPS = (
    subjects.first_time,
    subjects.one_order,
    times.trend,
    times.comparison,
    times.named_date,
    times.date_of_its_noun,
    times.closing_balance,
    subjects.asked_attribute,
    subjects.implied_amount,
    subjects.row_count,
    subjects.figure_as_event,
    subjects.every_row,
    subjects.choose_head,
    subjects.leftover_words,
    shares.share_of_rows,
    subjects.rank_basis,
    subjects.polarity,
    subjects.choose_ranked,
    subjects.named_number,
    subjects.implied_count,
    times.segment_date,
    times.periods_apart,
    subjects.counting_metric,
)
_USED_LATER = {"not", "but", "share", "running"}


def plan_of(parts: list[Part], scene: Scene) -> Plan:
    if not parts:
        raise Unreadable("nothing but fillers")
    outline = Outline(parts)
    for step in STEPS:
        step(outline, scene)
    for part in outline.parts:
        is_word = part.kinds is not part.kind
        if isinstance(part, Number | Range | Quote | Verb) or (is_word and _USED_LATER.isdisjoint(part.kinds)):
            raise Unreadable(f"no rule takes {scene.typed(part)!r}")
        if (
            isinstance(part, When)
            and "by" in scene.before(part)
            and not scene.korean
            and not _leads_a_noun(part, outline)
        ):
            raise Unreadable("by a date")
    measured = any(isinstance(each.by, Figure) for each in (*outline.all(Rank), *outline.all(Sort)))
    if outline.figures or measured or (outline.all(Bound) and totals_are_shown(outline, scene)):
        return totals(outline, scene)
    if outline.growth or outline.words("share", "running"):
        raise Unreadable("nothing is measured")
    return listing(outline, scene)


def _leads_a_noun(when: When, outline: Outline) -> bool:
    starts = (each.by.start if isinstance(each, Rank | Sort) and each.by else each.start for each in outline.parts)
    return any(when.end <= start <= when.end + 1 for start in starts)


def totals_are_shown(outline: Outline, scene: Scene) -> bool:
    """Rows with no children at all have no total to show, so a bound that they may meet only picks rows."""
    tests = [test for each in outline.all(Bound) for test in each.tests]
    above = all(
        not isinstance(value, int | float) or (operator in (">", ">=") and value > 0) for operator, value in tests
    )
    rows = outline.head and scene.type_of(outline.head.field) == "rows"
    owned = (
        any(each.entity == scene.home(outline.head.field) for each in outline.all(subjects.Thing))
        if outline.head
        else False
    )
    if not rows and not owned:
        return True
    return (
        above and not outline.words("not", "but") and not outline.rank and len(outline.all(Bound)) == 1 and bool(rows)
    )
