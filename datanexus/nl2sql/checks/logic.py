"""Rules on how conditions are combined: both, either and none."""

from collections.abc import Iterator
from itertools import combinations

from sqlglot import exp

from datanexus.compiler.trees import conjuncts
from datanexus.nl2sql.case import Case, finding
from datanexus.nl2sql.filters import Filter, number_in
from datanexus.nl2sql.grain import Grain
from datanexus.nl2sql.query import arms, columns_of, groups_of
from datanexus.ontology.glossary import fold
from datanexus.stores.model.repair import Finding


def contradiction(case: Case) -> Iterator[Finding]:
    """No one row meets both conditions. What is meant is nearly always that two different rows do."""
    for grain in case.grains:
        required = set(map(id, grain.conditions))
        filters = [each for each in case.filters if id(each.node) in required and not isinstance(each.node, exp.In)]
        for one, other in combinations(filters, 2):
            if one.subject == other.subject and (_excludes(one, other) or _excludes(other, one)):
                yield finding("contradiction", column=case.query.origin(one.subject) or one.subject.sql())
            elif one.subject == other.subject and one.operator == other.operator == "like":
                origin = case.query.origin(one.subject, exp.Lower, exp.Upper)
                if origin and case.probes.meets(origin, exp.and_(one.node, other.node)) is False:
                    yield finding("contradiction", column=origin)


def tautology(case: Case) -> Iterator[Finding]:
    """A column that is compared with itself, as an unqualified name in a subquery is, filters nothing."""
    for test in (each for grain in case.grains for each in grain.conditions if isinstance(each, exp.EQ)):
        if isinstance(test.left, exp.Column) and test.left == test.right:
            yield finding("tautology", column=case.query.origin(test.left) or test.left.name)


def loose_or(case: Case) -> Iterator[Finding]:
    """In `a = 1 OR a = 2 AND b = 3`, the last condition binds only the second choice."""
    for choice in case.query.written.find_all(exp.Or):
        for lone, several in ((choice.left, choice.right), (choice.right, choice.left)):
            if isinstance(several, exp.And) and isinstance(lone, exp.EQ):
                beside = conjuncts(several)[0 if lone is choice.left else -1]
                if isinstance(beside, exp.EQ) and beside.this == lone.this:
                    yield finding("loose_or", column=lone.this.sql())


def negated_child(case: Case) -> Iterator[Finding]:
    """To have a row that is not X is not the same as to have no row that is X."""
    for grain in (_picking(case) if case.hints.says("not") else case.listing) if case.hints.negated else ():
        for each in _on_children(case, grain):
            if each.operator in ("<>", "unlike") and each.text and not case.declares_filter(each):
                yield finding("negated_child", table=grain.name(columns_of(each.subject)[0].table))


def either_for_both(case: Case) -> Iterator[Finding]:
    """OR and UNION find what meets either condition. What meets both may need two rows, one for each."""
    hints, tree = case.hints, case.query.tree
    if hints.may_offer_a_choice or hints.says("each", "combined") or hints.negated or not hints.says("and", "both"):
        return
    for grain in _picking(case) if hints.says("both") else case.listing:
        shown = _shown(grain)
        shared = hints.says("both") or _shows_kinds(case, grain)
        filters = _restricting(case, grain) if shared else _on_children(case, grain)
        for each in (each for each in filters if each.subject not in shown and not case.declares_filter(each)):
            choice = each.node if isinstance(each.node, exp.In) else each.node.find_ancestor(exp.Or)
            options = [other for other in filters if choice and other.subject == each.subject and other.text]
            if len(options) == 2 and all(fold(option.text or "") in fold(case.question.text) for option in options):
                yield finding("either_for_both", column=case.query.origin(each.subject) or each.subject.sql())
    if isinstance(tree, exp.Union) and hints.says("both") and len(sides := arms(tree)) == 2:
        first, second = (case.query.origin(side.selects[0]) for side in sides)
        if first and first == second and all(side.args.get("where") for side in sides):
            yield finding("either_for_both", column=first)


def unasked_or(case: Case) -> Iterator[Finding]:
    """Conditions on different things must all hold, unless the question offers a choice."""
    offered = any(hints.may_offer_a_choice or hints.negated for hints in (case.hints, *case.earlier))
    for grain in case.grains if case.question.text and not offered else ():
        for choice in (each for each in grain.conditions if isinstance(each, exp.Or)):
            sides = [each for each in case.filters if each.node.parent is choice and not case.declares_filter(each)]
            apart = len({each.subject for each in sides}) == len({each.text for each in sides} - {None}) == 2
            if apart and not grain.select.find(exp.Case, exp.Filter, exp.Having):
                yield finding("unasked_or", conditions=[each.node.sql().replace('"', "") for each in sides])


def both_for_either(case: Case) -> Iterator[Finding]:
    """A question that offers a choice of conditions needs a query that does."""
    tree = case.query.tree
    demanded = [each for each in case.filters if each.operator != "<>" and each.text and not case.declares_filter(each)]
    chooses = tree.find(exp.Or, exp.Union, exp.In, exp.Case, exp.Between, exp.Subquery)
    said = [each for each in demanded if fold((each.text or "").strip("%")) in fold(case.question.text)]
    offered = any(each.has("or") and each.kind == "light" for each in case.hints.phrases) and not case.hints.negated
    if offered and len(said) == 2 and (tree.find(exp.Intersect) or not chooses) and not tree.find(exp.Or, exp.Union):
        yield finding("both_for_either")


def _picking(case: Case) -> list[Grain]:
    """The SELECTs that pick the things asked about: to list them, to count them, or for an IN that keeps them."""

    def picks(select: exp.Select) -> bool:
        if select is case.query.tree:
            return len(select.selects) == 1 and bool(select.selects[0].find(exp.Distinct))
        test = select.parent and select.parent.parent
        kept = isinstance(test, exp.In) and not select.find_ancestor(exp.Not, exp.SetOperation, exp.Case)
        return kept and not case.query.tree.find(exp.Having)

    return [each for each in case.grains if each in case.listing or (picks(each.select) and not groups_of(each.select))]


def _shown(grain: Grain) -> list[exp.Expr]:
    """What it lists, or counts the different ones of."""
    outputs = ((each, each.find(exp.Distinct)) for each in grain.select.selects)
    return [part for each, counted in outputs for part in (counted.expressions if counted else [each.unalias()])]


def _shows_kinds(case: Case, grain: Grain) -> bool:
    """Whether it lists the values that rows share, by conditions that no one row could both meet."""
    pairs = combinations(_restricting(case, grain), 2)
    apart = any(a.operator != "=" and a.subject == b.subject and (_excludes(a, b) or _excludes(b, a)) for a, b in pairs)
    return apart and len(_shown(grain)) == 1 and bool(grain.given((), _shown(grain)).unsettled)


def _excludes(one: Filter, other: Filter) -> bool:
    if one.text is None or other.text is None:
        return False
    low, high = number_in(one.text), number_in(other.text)
    above = low > high if low is not None and high is not None else one.text[:10] > other.text[:10]
    both_equal = one.operator == other.operator == "="
    return above and (both_equal or (one.operator in (">", ">=", "=") and other.operator in ("<", "<=", "=")))


def _restricting(case: Case, grain: Grain) -> list[Filter]:
    within = (each for each in case.filters if each.node.parent_select is grain.select and columns_of(each.subject))
    return [each for each in within if isinstance(each.node.find_ancestor(exp.Where, exp.Select), exp.Where)]


def _on_children(case: Case, grain: Grain) -> list[Filter]:
    """The filters on rows of which each listed thing may have many."""
    shown = _shown(grain)
    whole = {column.table for each in shown for column in columns_of(each) if not _refers(case, column)}
    many = grain.given(whole, shown).unsettled if _restricting(case, grain) else set()
    return [each for each in _restricting(case, grain) if columns_of(each.subject)[0].table in many]


def _refers(case: Case, column: exp.Column) -> bool:
    """A foreign key lists its parent, not the row that holds it."""
    origin = case.query.origin(column)
    return bool(origin and len(case.schema.domain(origin)) > 1)
