"""Finds everything that each stretch of a question could be, overlaps included."""

import re
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping
from itertools import pairwise, permutations
from typing import TypeVar

from datanexus.language.chart import Chart
from datanexus.language.labels import label_phrases
from datanexus.language.lexicon import keys, phrases, spaced
from datanexus.language.numbers import Quantity, number_chart
from datanexus.language.periods import Calendar, periods_in
from datanexus.language.roots import as_stem, root
from datanexus.language.text import Text, is_hangul, key, plain
from datanexus.ontology import Ontology
from datanexus.ontology.bindings import Scalar
from datanexus.reader.meanings import Meanings
from datanexus.reader.tokens import (
    LABEL,
    LAST_RESORT,
    LIGHT,
    NUMBER,
    SHORT,
    STORED,
    UNBOUND,
    VERB,
    WORD,
    Kind,
    Span,
    Token,
)
from datanexus.reader.values import Values
from datanexus.reader.vocabulary import PARTICLES, Sense, Stem, Vocabulary
from datanexus.reader.weighing import weighed

T = TypeVar("T")
_SPLIT = re.compile(r"(?<=much )(\w+) (?:was|were|is|(?:has|have|had) (?:been|we)) (\w+ed)\b")
_PAUSE = re.compile(r"[?;,] ")
_QUOTED = re.compile(r"""(?<![A-Za-z0-9])(?:``|["“‘'「])\s*([^"“”‘「」]+?)\s*(?:''|["”’'」])(?![A-Za-z0-9])""")


def tag(text: Text, ontology: Ontology, calendar: Calendar, values: Values | None) -> list[Token]:
    vocabulary = ontology.derived(Vocabulary)
    words = list(_function_words(text))
    senses, unbound = _labels(text, ontology, vocabulary)
    tokens = [*words, *unbound, *_quantities(text, calendar, vocabulary), *_verbs(text, words, vocabulary)]
    stored: dict[Span, list[Sense]] = {}
    if values:
        values.search_around(_homes(senses, ontology))
        stored = _stored(text, values)
        _add_siblings(senses, ontology.derived(Meanings), values)
    tokens += _terms(text, senses, stored, tokens, ontology.bindings.attributes)
    return _quoted(text, weighed(text, tokens))


def looked_up(text: Text, spans: Iterable[Span], values: Values) -> list[Token]:
    """The values of large columns that any of the spans spell."""
    by_key = {text.key[start:end]: (start, end) for start, end in spans}
    found: dict[Span, dict[str, list[Scalar]]] = defaultdict(lambda: defaultdict(list))
    for attribute, value in values.in_large_columns(text.typed(*span) for span in by_key.values()):
        if span := by_key.get(key(str(value))):
            found[span][attribute].append(value)
    costs = {span: LAST_RESORT if text.typed(*span).isdigit() else STORED for span in found}
    return [Token(*span, "term", tuple(_as_typed(text, span, held)), costs[span]) for span, held in found.items()]


def _function_words(text: Text) -> Iterator[Token]:
    sections: tuple[tuple[str, Kind, float], ...] = (
        ("operators", "word", WORD),
        ("light", "light", LIGHT),
        ("endings", "ending", LIGHT),
    )
    for section, kind, cost in sections:
        for start, end, tags in phrases(section).find(text):
            is_noun = "sort_before" in tags and _is_noun(text, start, end)
            # 다 by itself is "all", and ends no word before it.
            is_all = kind == "ending" and not text.joined(end - 1) and text.key[end - 1] in keys("light", "all")
            is_unit = "share" in tags and text.key[start:end] in keys("numbers", "unit", "%")
            is_unit = is_unit and text.key[:start].rstrip("·")[-1:].isdigit()
            is_other = text.typed(start, end).isalpha() and text.key[start:end] in spaced(section)
            if not (is_noun or is_all or is_unit or is_other):
                yield Token(start, end, kind, tags, LAST_RESORT if "sorts" in tags else cost)


def _is_noun(text: Text, start: int, end: int) -> bool:
    """ "Orders by month" and "an order by month" sort nothing."""
    first = text.typed(start, end).split()[0].lower()
    return first.endswith("s") or (first == "order" and text.key[:start].endswith(tuple(keys("labels", "determiner"))))


def _labels(text: Text, ontology: Ontology, vocabulary: Vocabulary) -> tuple[dict[Span, list[Sense]], list[Token]]:
    senses: dict[Span, list[Sense]] = defaultdict(list)
    others = []
    labels = ontology.derived(label_phrases)
    for start, end, iris in (*labels.find(text), *_split_labels(text, labels.by_key)):
        if verbs := vocabulary.hidden_verbs.get(text.key[start:end]):
            usual = _as_event(text.key[start:end], vocabulary.verb([as_stem(text.typed(start, end))]))
            others.append(
                Token(start, end, "verb", (*verbs, *(e for e in usual if e.aspect not in dict(verbs))), LABEL)
            )
        elif found := [sense for iri in iris for sense in vocabulary.senses(iri)]:
            # "Customers, countries" are no "customer country".
            if found[0].values or not _PAUSE.search(text.typed(start, end)):
                senses[start, end] += found
        elif not all(ontology.glossary.terms[iri].is_predicate for iri in iris):
            others.append(Token(start, end, "unbound", iris, UNBOUND))
    _add_overlapped(senses, ontology.bindings.metrics)
    for start, end, short in vocabulary.short_forms.find(text):
        senses[start, end] += short
    return senses, others


def _split_labels(text: Text, labels: Mapping[str, T]) -> Iterator[tuple[int, int, T]]:
    """ "How much rent was collected" names the "rent collected"."""
    for start, end, match in Chart(text).matches(_SPLIT) if "much" in text.key else ():
        if found := labels.get(key(f"{match[1]} {match[2]}")):
            yield start, end, found


def _add_overlapped(senses: dict[Span, list[Sense]], metrics: Container[str]) -> None:
    """In "sick leave days", one word is of both the value "sick leave" and the metric "leave days"."""
    for (start, end), (later, last) in permutations(list(senses), 2):
        overlaps = start < later < end < last and any(each.term in metrics for each in senses[later, last])
        if overlaps and (held := [each._replace(fit="short") for each in senses[start, end] if each.values]):
            senses[start, later] += held


def _as_event(phrase: str, stems: tuple[Stem, ...]) -> tuple[Stem, ...]:
    """To open an account is not to leave it open, nor is all that was run still running."""
    return (
        tuple(each for each in stems if each.aspect not in ("segment", "value"))
        if phrase in keys("light", "link")
        else stems
    )


def _homes(senses: Mapping[Span, list[Sense]], ontology: Ontology) -> list[str]:
    """The entities that the question names, those of its least ambiguous phrases first."""
    bindings, meanings = ontology.bindings, ontology.derived(Meanings)
    named = [[each.term for each in found if each.fit == "label"] for found in senses.values() if len(found) < 10]
    terms = (term for group in sorted(named, key=len) for term in group)
    leaves = (leaf for term in terms for leaf in (meanings.leaves(term) if term in bindings.metrics else [term]))
    return list(dict.fromkeys(filter(None, map(bindings.home, leaves))))


def _quantities(text: Text, calendar: Calendar, vocabulary: Vocabulary) -> Iterator[Token]:
    chart = number_chart(text)
    numbers = list(chart["quantity"])
    yield from (Token(start, end, "number", quantity, NUMBER) for start, end, quantity in numbers)
    for at, end, unit in vocabulary.units.find(text) if numbers else ():
        bare = (each for each in numbers if each.end == at and not each.value.unit)
        # Where a term is held in metres, 300m is more likely those than 300 million.
        cost = NUMBER - 0.01 if text.key[at:end] in keys("numbers", "scale") else UNBOUND
        yield from (Token(each.start, end, "number", Quantity(each.value.value, unit), cost) for each in bare)
    yield from (Token(start, end, "period", dated, LABEL) for start, end, dated in periods_in(chart, calendar))


def _verbs(text: Text, words: list[Token], vocabulary: Vocabulary) -> Iterator[Token]:
    """An everyday verb that the glossary has no stem for still links the things around it."""
    stems: dict[Span, list[str]] = defaultdict(list)
    for start, end in zip(text.starts, text.ends, strict=True):
        if text.key[start].isascii() and end - start > 2:
            stems[start, end].append(text.typed(start, end))
    for (start, end), (_, last) in pairwise(zip(text.starts, text.ends, strict=True)):
        if text.key[end:last] in PARTICLES and (text.gap(end) == "-" or text.key[:end].endswith("ed")):
            stems[start, last].append(root(text.typed(start, end)) + text.typed(end, last).lower())
    for start, end, stem in vocabulary.korean_stems.find(text):
        stems[start, end].append(stem)
    for start, end, listed in phrases("verbs").find(text):
        stems[start, end] += [stem for each in listed for stem in each.split()]
    conjugated = {
        each.start
        for each in words
        if ("does" in each.meaning and "and" not in each.meaning) or {"but", "not"} & each.meaning.keys()
    }
    for (start, end), found in stems.items():
        senses = _as_event(text.key[start:end], vocabulary.verb(found))
        if not senses and text.key[start:end] in keys("labels", "reporting"):
            yield Token(start, end, "unbound", (), LIGHT)
        if senses:
            yield Token(start, end, "verb", senses, LABEL - 0.05 if end in conjugated and text.joined(end) else VERB)


def _stored(text: Text, values: Values) -> dict[Span, list[Sense]]:
    found = {(start, end): list(_as_typed(text, (start, end), held)) for start, end, held in values.spans(text)}
    for start, end, senses in phrases("places").find(text):
        held = (values.with_key(key(name)) for name in senses["place"].split("|"))
        if (start, end) not in found and (named := [Sense(a, tuple(v)) for each in held for a, v in each.items()]):
            found[start, end] = named
    return found


def _as_typed(text: Text, span: Span, held: Mapping[str, list[Scalar]]) -> Iterator[Sense]:
    """A key leaves out punctuation and plurals, so of "A" and "A-" the longest that was typed is taken."""
    rest = plain(text.raw[text.starts[span[0]] :])
    for attribute, values in held.items():
        typed = [value for value in values if rest.startswith(plain(str(value)).strip())]
        longest = max((len(str(value).strip()) for value in typed), default=0)
        yield Sense(attribute, tuple([value for value in typed if len(str(value).strip()) == longest] or values))


def _add_siblings(senses: Mapping[Span, list[Sense]], meanings: Meanings, values: Values) -> None:
    for found in senses.values():
        for sense in [each for each in found if each.values]:
            alike = (name for name in meanings.siblings(sense.term) if values.holds(name, sense.values[0]))
            found += [Sense(name, sense.values) for name in alike]


def _terms(
    text: Text,
    senses: dict[Span, list[Sense]],
    stored: Mapping[Span, list[Sense]],
    others: list[Token],
    attributes: Container[str],
) -> Iterator[Token]:
    """A value that is also a common word or a number counts only as a last resort, unless its capitals say so."""
    common = {(each.start, each.end) for each in others if each.kind not in ("verb", "unbound")}
    for span in {*senses, *stored}:
        named, held = senses.get(span, []), stored.get(span, [])
        typed = text.typed(*span)
        labelled = [each for each in named if each.fit == "label"]
        if labelled and not any(each.values for each in labelled):
            named = [each for each in named if each.fit != "head" or any(one.term in attributes for one in labelled)]
            yield Token(*span, "term", tuple(dict.fromkeys(named)), LABEL)
            named = []
        elif named and not labelled:
            yield Token(*span, "term", tuple(dict.fromkeys(named)), SHORT)
            named = []
        if named or held:
            held = [each for each in held if each.term not in {sense.term for sense in named}]
            marked = typed.isupper() and (span[0] > 0 or len(typed) > 1)
            weak = span in common and not marked and not (named and (is_hangul(typed[0]) or len(typed) > 3))
            cost = LAST_RESORT if weak else LABEL if named else STORED
            yield Token(*span, "term", tuple(dict.fromkeys([*named, *held])), cost)


def _quoted(text: Text, tokens: list[Token]) -> list[Token]:
    """What stands in quotes is one value or one term, or else mere text."""
    is_text = any(each.kind == "word" and {"match", "match_after"} & {*each.meaning} for each in tokens)
    for match in _QUOTED.finditer(text.raw):
        starts = [at for at, offset in text.starts.items() if match.start(1) <= offset < match.end(1)]
        ends = [at for at, offset in text.ends.items() if match.start(1) < offset <= match.end(1)]
        if starts and ends:
            start, end = starts[0], ends[-1]
            whole = [each for each in tokens if (each.start, each.end) == (start, end) and each.kind != "light"]
            tokens = [each for each in tokens if each.end <= start or each.start >= end]
            for each in whole:
                is_value = each.kind == "term" and any(sense.values for sense in each.meaning)
                tokens += [each._replace(cost=0.9 if is_value else 1.1)] * (each.kind in ("term", "period", "number"))
            if is_text or not any(each.kind == "term" for each in whole):
                tokens.append(Token(start, end, "quote", match[1], 1.2))
    return tokens
