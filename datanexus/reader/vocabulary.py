"""What the glossary's labels let a question say beyond the labels themselves: their short forms, and their verbs."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Literal, NamedTuple

from datanexus.language.lexicon import keys, phrases
from datanexus.language.phrases import Phrases
from datanexus.language.roots import conjugated, is_verb, root, roots
from datanexus.language.text import is_hangul, key, plain
from datanexus.ontology import Ontology, depends_on
from datanexus.ontology.bindings import Scalar
from datanexus.ontology.term import Term
from datanexus.reader.meanings import Meanings

Aspect = Literal["entity", "date", "attribute", "number", "segment", "value", "amount", "quantity", "count"]
Fit = Literal["label", "short", "head"]
"""How a phrase names a term: by a label, by a label less its entity's name, or by one word of a label."""
PARTICLES = frozenset(map(key, ("up", "in", "out")))


class Sense(NamedTuple):
    term: str
    values: tuple[Scalar, ...] = ()
    """If set, the phrase stands for these stored values, and `term` is their attribute."""
    fit: Fit = "label"


class Stem(NamedTuple):
    """A term that a verb may speak of: "returned" of the return date, the returns or their rows."""

    aspect: Aspect
    term: str


class _Forms(NamedTuple):
    made_of: tuple[Term, Term]
    """The term and its entity. Beside these, only the bindings are read."""
    short: list[tuple[str, Sense]]
    verbs: list[tuple[str, Stem]]
    hidden_verbs: list[tuple[str, Stem]]


@depends_on("bindings")
def _known_forms(_: Ontology) -> dict[str, _Forms]:
    return {}


class Vocabulary:
    def __init__(self, ontology: Ontology) -> None:
        self._ontology, self._bindings = ontology, ontology.bindings
        self._meanings = ontology.derived(Meanings)
        self.senses = cache(self._senses)
        short: dict[str, dict[Sense, None]] = defaultdict(dict)
        self.stems: dict[str, dict[Stem, None]] = defaultdict(dict)
        every = [self._forms(term) for term in self._bindings.kinds]
        for forms in every:
            for phrase, sense in forms.short:
                short[phrase][sense] = None
            for spelt, stem in forms.verbs:
                self.stems[spelt][stem] = None
        self.hidden_verbs: dict[str, tuple[Stem, ...]] = {}
        for verb, stem in (pair for forms in every for pair in forms.hidden_verbs):
            self.hidden_verbs[key(verb)] = (*self.hidden_verbs.get(key(verb), ()), stem)
            for form in conjugated(verb):
                self.stems[root(form)][stem] = None
        self.short_forms = Phrases({phrase: tuple(senses) for phrase, senses in short.items()})
        self.korean_stems = Phrases({stem: stem for stem in self.stems if len(stem) > 1 and is_hangul(stem[-1])})
        units = {each.unit for each in self._bindings.attributes.values()}
        units |= {each.unit for each in self._bindings.metrics.values()}
        self.units = Phrases({key(each): unit for unit in units if unit for each in (unit, plain(unit))})

    def _forms(self, term: str) -> _Forms:
        known = self._ontology.derived(_known_forms)
        made_of = self._ontology.term(term), self._ontology.term(self._bindings.home(term) or term)
        if (forms := known.get(term)) is None or forms.made_of != made_of:
            verbs = [(stem, Stem(aspect, term)) for stem, aspect in self._verbs(term)]
            forms = known[term] = _Forms(made_of, [*self._short_forms(term)], verbs, [*self._hidden_verbs(term)])
        return forms

    def _senses(self, iri: str) -> tuple[Sense, ...]:
        """A term that is not bound stands for the nearest bound ones under it."""
        glossary, kinds = self._ontology.glossary, self._bindings.kinds
        found, waiting = [], [iri]
        for each in waiting:
            if (term := glossary.terms[each].id) in kinds:
                found.append(term)
            else:
                waiting += [below for below in glossary.narrower(each) if below not in waiting]
        values = self._bindings.values
        return tuple(
            Sense(values[term].attribute, (values[term].value,)) if term in values else Sense(term)
            for term in found
            if kinds[term] != "area"
        )

    def _short_forms(self, term: str) -> Iterator[tuple[str, Sense]]:
        kind = self._bindings.kinds[term]
        if kind in ("attribute", "segment"):
            yield from ((key(" ".join(rest)), Sense(term, fit="short")) for rest in self._without_entity(term))
        if kind == "entity" and self._meanings.is_person(term):
            yield from ((phrase, Sense(term, fit="short")) for phrase in keys("labels", "people"))
        if kind == "metric" and self._bindings.metrics[term].unit == "%":
            stems = [rest for words in self._meanings.labels(term) if (rest := _trimmed(words, "rate")) != words]
            yield from ((key(" ".join(rest)) + word, Sense(term)) for rest in stems for word in keys("labels", "rate"))
        if kind == "attribute":
            yield from ((phrase, Sense(term, fit="short")) for phrase in self._general_names(term))
            if any(key(" ".join(rest)) in keys("labels", "type") for rest in self._without_entity(term)):
                yield from ((phrase, Sense(term, fit="short")) for phrase in keys("labels", "type"))
            yield from ((phrase, Sense(term, fit="head")) for phrase in self._heads(term))
            for code, name in self._bindings.attributes[term].codes.items():
                yield key(name), Sense(term, (code,))

    def _general_names(self, attribute: str) -> Iterable[str]:
        entity = self._bindings.entity_of[attribute]
        if self._bindings.entities[entity].name == attribute and not self._meanings.is_key(attribute):
            return keys("labels", "name")
        return keys("labels", "key") if self._meanings.is_key(attribute) else ()

    def _heads(self, attribute: str) -> Iterator[str]:
        """ "List price" is a price, and a "phone number" a phone."""
        for words in (*self._meanings.labels(attribute), *self._without_entity(attribute)):
            forms = [words[-1:]] if len(words) > 1 else []
            forms += [rest] if (rest := _trimmed(words, "qualifier", leading=False)) != words else []
            is_number = self._bindings.attributes[attribute].type == "number"
            forms += [rest] if is_number and (rest := _trimmed(words, "count")) != words else []
            phrases = (key(" ".join(form)) for form in forms)
            yield from (phrase for phrase in phrases if len(phrase) > 1 and phrase not in keys("labels", "vague"))

    def _without_entity(self, term: str) -> Iterator[tuple[str, ...]]:
        """Each label less its entity's name, before or after it: "type" of "store type", 취소 of 취소 주문."""
        for words in self._meanings.labels(term):
            for name in self._meanings.labels(self._bindings.home(term) or term):
                if rest := _less(words, name):
                    yield rest

    def _verbs(self, term: str) -> Iterator[tuple[str, Aspect]]:
        kind, labels = self._bindings.kinds[term], self._meanings.labels(term)
        forms: list[tuple[tuple[str, ...], Aspect]] = []
        if kind in ("entity", "role"):
            forms = [(words[-1:], "entity") for words in labels]
        elif kind == "segment":
            forms = [(rest[:1], "segment") for rest in self._without_entity(term) if _is_event(rest)]
            forms += [((words[0][:-1],), "segment") for words in labels if len(words) == 1 and words[0][-1] == "자"]
        elif kind == "value":
            forms = [(words, "value") for words in labels]
        elif kind == "metric":
            forms = [self._measured(term, words) for words in labels]
        elif kind == "attribute":
            forms = [form for words in (*labels, *self._without_entity(term)) for form in self._described(term, words)]
        for words, aspect in forms:
            if len(words) == 1:
                yield from ((stem, aspect) for stem in roots(words[0]))
            elif len(words) == 2 and key(words[1]) in PARTICLES:
                yield from ((stem, aspect) for stem in {root("".join(words)), root(words[0]) + words[1].lower()})

    def _hidden_verbs(self, term: str) -> Iterator[tuple[str, Stem]]:
        """A hidden label that is a verb speaks of its term as any verb does: 등록한 of the registration date."""
        kind, attribute = self._bindings.kinds[term], self._bindings.attributes.get(term)
        verbs = [each.text for each in self._ontology.term(term).labels if each.kind == "hidden" and is_verb(each.text)]
        aspect: Aspect | None = "entity" if kind in ("entity", "role") else None
        if verbs and kind == "metric":
            aspect = self._measured(term, ())[1]
        elif attribute:
            aspect = "date" if attribute.type == "date" else "number" if attribute.type == "number" else "attribute"
        return ((verb, Stem(aspect, term)) for verb in verbs if aspect)

    def _measured(self, metric: str, words: tuple[str, ...]) -> tuple[tuple[str, ...], Aspect]:
        if self._meanings.is_money(metric):
            return _trimmed(words, "amount_end"), "amount"
        if self._meanings.counted_by(metric):
            return _trimmed(words, "count"), "count"
        if (rest := _trimmed(words, "amount_end")) != words:
            return rest, "amount"
        return _trimmed(words, "quantity") if self._bindings.metrics[metric].unit != "%" else (), "quantity"

    def _described(self, attribute: str, words: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], Aspect]]:
        kind = self._bindings.attributes[attribute].type
        if kind == "date" or self._meanings.is_year(attribute):
            yield _trimmed(words, "date"), "date"
        elif kind == "number" and (rest := _trimmed(words, "amount_end")) != words:
            yield rest, "amount"
        elif kind == "number" and (rest := _trimmed(words, "quantity")) != words:
            yield rest, "quantity"
        elif kind == "number" and not self._meanings.is_code(attribute):
            named = (words[-1:], _trimmed(words, "qualifier"))
            yield from ((each, "number") for each in named if not {*map(key, each)} & keys("labels", "rate"))
        elif kind == "text" and len(words) <= 2 and not self._meanings.identifies(attribute):
            yield words[:1], "attribute"

    @property
    def selling(self) -> tuple[Stem, ...]:
        return self.verb(next(iter(phrases("verbs").by_key[key("sold")])).split())

    def verb(self, stems: Iterable[str]) -> tuple[Stem, ...]:
        """For each aspect, the terms of the first stem that has any."""
        found: list[Stem] = []
        for at, stem in enumerate(stems):
            # A state is named by the verb itself; a related word may mean something else: "earned", "salaried".
            known = {each.aspect for each in found} | ({"value", "segment"} if at and stem.isascii() else set())
            found += [each for each in self.stems.get(root(stem), ()) if each.aspect not in known]
        return tuple(found)


def _is_event(words: tuple[str, ...]) -> bool:
    return len(words) == 1 or words[1:] == ("완료",)


def _less(words: tuple[str, ...], name: tuple[str, ...]) -> tuple[str, ...]:
    whole, part = key(" ".join(words)), key(" ".join(name))
    if not part or whole == part or part not in whole:
        return ()
    if is_hangul(part[0]) and is_hangul(part[-1]):
        rest = " ".join(words).removeprefix(" ".join(name)) if whole.startswith(part) else " ".join(words)
        rest = rest if whole.startswith(part) else rest.removesuffix(" ".join(name))
        return tuple(rest.split()) if 1 < len(key(rest)) < len(whole) else ()
    if key(" ".join(words[: len(name)])) == part:
        return words[len(name) :]
    return words[: -len(name)] if key(" ".join(words[-len(name) :])) == part else ()


def _trimmed(words: tuple[str, ...], tag: str, *, leading: bool = True) -> tuple[str, ...]:
    """The words less those of a kind. In Korean, such a word may also be the end of the last one: 입사일."""
    listed = keys("labels", tag)
    kept = tuple(
        each for at, each in enumerate(words) if key(each) not in listed or (not leading and at < len(words) - 1)
    )
    if kept == words and words and is_hangul((last := words[-1])[-1]):
        cut = next((at for at in range(2, len(last)) if last[at:] in listed), None)
        return (*words[:-1], last[:cut])
    return kept
