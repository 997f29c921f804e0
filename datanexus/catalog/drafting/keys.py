"""What tells one row from another, and which columns refer to another table's rows."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations, islice, takewhile
from typing import Literal

from datanexus.catalog.drafting.survey import Field, Surveyed, spelling
from datanexus.catalog.drafting.words import CLASSES, Words, in_singular, shortens
from datanexus.errors import Refusal

Key = tuple[str, ...]
MIN_MATCH = 0.8
"""The share of a column's rows that must find a parent."""
MIN_TEXT_MATCH = 0.5
"""The same for words and codes, which unlike small numbers seldom match by chance."""
PROBE_VALUES = 100
MAX_KEY_TRIALS = 30


@dataclass(frozen=True)
class Reference:
    child: Surveyed
    columns: Key
    parent: Surveyed
    key: Key
    match: float | Literal["declared"]


def keys_and_references(tables: Sequence[Surveyed]) -> tuple[dict[Surveyed, Key], list[Reference]]:
    """A table has one key, so references to any other of its unique columns are left out."""
    named = {in_singular(table.name.words) for table in tables if not table.table.is_view}
    candidates = {table: list(_own_keys(table, named)) for table in tables}
    references = list(_declared(tables))
    taken = {(each.child, each.columns) for each in references}
    index = _Index(candidates)
    references += [each for table in tables for each in index.inferred(table) if (table, each.columns) not in taken]
    used: dict[Surveyed, Counter[Key]] = {table: Counter() for table in tables}
    for each in references:
        used[each.parent][each.key] += 1
    keys = {table: max(used[table], key=used[table].__getitem__, default=()) for table in tables}
    kept = [each for each in references if each.key == keys[each.parent]]
    return {table: key or _unused_key(table, candidates[table]) for table, key in keys.items()}, kept


def match_share(child: Surveyed, columns: Key, parent: Surveyed, key: Key) -> float:
    """Of the child's sampled rows that have a value, the share that the parent holds."""
    counts = Counter(row for row in child.tuples(columns) if None not in row and "" not in row)
    if parent.whole or not counts:
        held = parent.tuples(key)
    else:
        counts = Counter(dict(list(counts.items())[:: len(counts) // PROBE_VALUES + 1]))
        try:
            held = parent.inspection.held(parent.table, key, counts)
        except Refusal:
            return 0.0
    known = {tuple(map(spelling, row)) for row in held}
    return sum(n for row, n in counts.items() if tuple(map(spelling, row)) in known) / (counts.total() or 1)


def stem(field: Field) -> Words:
    """What a column identifies: "customer" of "customer id", and "c" of "cid"."""
    words = in_singular(field.name.words)
    if words[-1] in CLASSES["identifier"] | {"name"}:
        return words[:-1]
    return (words[0][:-2],) if _is_short_id(words) else words


def identifies(field: Field) -> bool:
    counts = field.name.words[0] == "number" and len(field.name.words) > 1
    return (field.name.is_a("identifier") and not counts) or _is_short_id(field.name.words)


def _is_short_id(words: Words) -> bool:
    return len(words) == 1 and words[0].endswith("id") and len(words[0]) == 3


def _owns(table: Surveyed, field: Field, named: set[Words]) -> bool:
    """Whether the column is named after this table rather than another."""
    words, own = stem(field), in_singular(table.name.words)
    if not words or words == own:
        return True
    if words in named:
        return False
    return words in (own[-len(words) :], own[: len(words)]) or shortens("".join(words), own)


def _own_keys(table: Surveyed, named: set[Words]) -> Iterator[Key]:
    declared = table.spelt(table.table.primary_key)
    if declared:
        yield declared
    fields = list(table.fields.values())
    is_link = sum(map(identifies, fields)) == len(fields) == 2
    if scoped := () if declared else _scoped_key(table, named):
        yield scoped
    for field in sorted(fields, key=lambda field: not identifies(field)):
        naming = identifies(field) or (field.name.head == "name" and bool(stem(field)))
        leads = not (declared or scoped) and field is fields[0] and naming and stem(field) not in named
        named_after = _owns(table, field, named) and (identifies(field) or bool(stem(field)))
        key = (field.column.name,)
        if key != declared and (leads or named_after) and not is_link and table.is_unique(key):
            yield key


def _scoped_key(table: Surveyed, named: set[Words]) -> Key:
    """Its own id, where that is unique only within the ids before it: a branch's code within its company's."""
    leading = list(takewhile(identifies, table.fields.values()))[:3]
    own = next((at for at, field in enumerate(leading) if stem(field) and _owns(table, field, named)), 0)
    key = tuple(field.column.name for field in leading[: own + 1])
    return key if own and not table.is_unique(key[-1:]) and table.is_unique(key) else ()


def _unused_key(table: Surveyed, candidates: Sequence[Key]) -> Key:
    """For a table that nothing refers to."""
    for key in candidates:
        field = table.fields[key[0]]
        if table.table.primary_key or identifies(field) or field.name.head == "name":
            return key
    parts = [name for name, field in table.fields.items() if identifies(field) or field.name.is_a("date")]
    pairs = (key for size in (2, 3) for key in combinations(parts, size))
    trials = (key for key in pairs if any(identifies(table.fields[column]) for column in key))
    return next(filter(table.is_unique, islice(trials, MAX_KEY_TRIALS)), ())


def _declared(tables: Sequence[Surveyed]) -> Iterator[Reference]:
    by_name = {(table.table.schema, table.table.name.lower()): table for table in tables}
    for child in tables:
        for given in dict.fromkeys(child.table.foreign_keys):
            name = given.table.lower()
            parent = by_name.get((given.schema or child.table.schema, name)) or by_name.get((given.schema, name))
            if parent is None:
                continue
            primary = parent.spelt(parent.table.primary_key)
            columns, key = child.spelt(given.columns), parent.spelt(given.referred) or primary
            if not key or len(columns) != len(key):
                continue
            if set(key) == set(primary):
                yield Reference(child, tuple(columns[key.index(part)] for part in primary), parent, primary, "declared")
            elif parent.is_unique(key):
                yield Reference(child, columns, parent, key, "declared")


class _Index:
    """Keys by the names under which other tables would refer to them."""

    def __init__(self, candidates: Mapping[Surveyed, Sequence[Key]]) -> None:
        self._candidates = candidates
        self._by_words: dict[Words, dict[tuple[Surveyed, Key], None]] = defaultdict(dict)
        self._compound: dict[str, list[tuple[Surveyed, Key]]] = defaultdict(list)
        for table, keys in candidates.items():
            for key in keys:
                if len(key) > 1:
                    self._compound[key[0].lower()].append((table, key))
                    continue
                for words in _reference_names(table, table.fields[key[0]]):
                    self._by_words[words][table, key] = None

    def inferred(self, child: Surveyed) -> Iterator[Reference]:
        for name, field in child.fields.items():
            if best := _best(child, (name,), self._parents(child, field)):
                yield best
            for parent, key in self._compound.get(name.lower(), ()):
                columns = child.spelt(key)
                sibling = any(set(columns) == set(own) for own in self._candidates[child])
                if columns and not sibling and (best := _best(child, columns, [(parent, key)])):
                    yield best

    def _parents(self, child: Surveyed, field: Field) -> list[tuple[Surveyed, Key]]:
        words, column = in_singular(field.name.words), (field.column.name,)
        if not identifies(field) and not field.name.says("superior") and _is_measure(field):
            return []
        is_own_key = column in self._candidates[child]
        for start in range(1 if is_own_key else len(words)):
            found = [each for each in self._by_words.get(words[start:], ()) if each != (child, column)]
            if is_own_key:
                found = [
                    (parent, key)
                    for parent, key in found
                    if stem(field) == in_singular(parent.name.words) and parent is not child
                ]
            if found:
                return found
        if CLASSES["superior"].issuperset(set(stem(field)) - {"to"}) and stem(field):
            return [(child, key) for key in self._candidates[child][:1] if len(key) == 1 and key != column]
        return []


def _is_measure(field: Field) -> bool:
    """Small counts fall within any table's ids by chance."""
    name = field.name
    counts = name.words[0] == "number" or name.words[-1:] != in_singular(name.words[-1:])
    return (counts or name.says("additive") or name.says("not_additive")) and _is_numeric(field)


def _is_numeric(field: Field) -> bool:
    return all(type(value) is int or spelling(value).isdigit() for value in field.present)


def _reference_names(table: Surveyed, key: Field) -> Iterator[Words]:
    own, words = in_singular(table.name.words), in_singular(key.name.words)
    if stem(key):
        yield words
    for name in {own, own[:-1] if own[-1] in CLASSES["table_suffix"] else own}:
        yield name
        yield from ((*name, kind) for kind in {words[-1], "id"})


def _best(child: Surveyed, columns: Key, parents: Sequence[tuple[Surveyed, Key]]) -> Reference | None:
    """The one parent that the data bears out. Among several, only one that the column is named after."""
    # A view may restate a table, and hold only some of its rows.
    stored = [each for each in parents if not each[0].table.is_view]
    parents = stored or ([] if parents and child.is_unique(columns) else parents)
    if not parents:
        return None
    if len(parents) > 1:
        called = stem(child.fields[columns[0]])
        parents = [each for each in parents if called[-len(each[0].name.words) :] == each[0].name.words] or parents
    shares = [(match_share(child, columns, parent, key), parent, key) for parent, key in parents[:MAX_KEY_TRIALS]]
    least = MIN_MATCH if _is_numeric(child.fields[columns[0]]) else MIN_TEXT_MATCH
    fitting = [Reference(child, columns, parent, key, share) for share, parent, key in shares if share >= least]
    return fitting[0] if len({each.parent for each in fitting}) == 1 else None
