"""What the bindings and labels tell of a term: that it is money, a year, a key, a person, a price."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cache, cached_property

from sqlglot import exp

from datanexus.answer.numbers import CURRENCY_SIGNS
from datanexus.compiler.expressions import expressions_of
from datanexus.compiler.formulas import dependencies
from datanexus.compiler.outputs import unit_of
from datanexus.language.lexicon import keys, phrases
from datanexus.language.text import is_hangul, key, words_of
from datanexus.ontology import Ontology
from datanexus.ontology.plan import Aggregate, Arithmetic, Count, Function, Measure, MetricOf
from datanexus.ontology.vocabulary import DEFINITION


class Meanings:
    def __init__(self, ontology: Ontology) -> None:
        self._ontology, self._bindings = ontology, ontology.bindings
        self._parsed = expressions_of(ontology)
        self.labels = cache(self._labels)
        self.says = cache(self._says)
        self.leaves = cache(self._leaves)
        self.counted_by = cache(self._counted_by)
        self.usual_function = cache(self._usual_function)
        self.counter = cache(self._counter)

    def _labels(self, term: str) -> tuple[tuple[str, ...], ...]:
        return tuple(words for label in self._ontology.term(term).labels if (words := tuple(words_of(label.text))))

    def _says(self, term: str, tag: str, value: str = "", *, last: bool = False) -> bool:
        """Whether a label has a word of that kind. A Korean one need only end a word: 판매가격 is a 가격."""
        listed = keys("labels", tag, value)
        words = [key(word) for label in self.labels(term) for word in (label[-1:] if last else label)]
        return any(
            word in listed or (is_hangul(word[-1]) and any(word[at:] in listed for at in range(1, len(word))))
            for word in words
        )

    def is_about(self, term: str, tag: str) -> bool:
        """Whether a label ends in a word of that kind, or in one and "rate": not so "complaint resolution rate"."""
        endings = ("", *keys("labels", "rate"), *keys("labels", "count"), *keys("labels", "amount_end"))
        listed = tuple(word + ending for word in keys("labels", tag) for ending in endings)
        return any(key(" ".join(words)).endswith(listed) for words in self.labels(term))

    def is_key(self, attribute: str) -> bool:
        entity = self._bindings.entities[self._bindings.entity_of[attribute]]
        return len(entity.key) == 1 and self.column(attribute) == entity.key[0].casefold()

    def column(self, attribute: str) -> str:
        return self._bindings.attributes[attribute].sql.strip('"`[]').casefold()

    def referred(self, attribute: str) -> str | None:
        """The entity whose key the attribute holds, if it is a foreign key with no role."""
        for each in self._bindings.parents.get(self._bindings.entity_of[attribute], ()):
            if [column.casefold() for column in each.columns] == [self.column(attribute)] and not each.role:
                return each.parent
        return None

    def is_code(self, attribute: str) -> bool:
        """Whether it is a number that only labels something."""
        numbered = self.says(attribute, "key", last=True) and not self.says(attribute, "additive")
        return self.is_key(attribute) or bool(self.referred(attribute)) or numbered

    def identifies(self, attribute: str) -> bool:
        return self._bindings.entities[self._bindings.entity_of[attribute]].name == attribute or self.is_key(attribute)

    def is_state(self, attribute: str) -> bool:
        return any(word in key(" ".join(label)) for label in self.labels(attribute) for word in keys("labels", "state"))

    def is_year(self, attribute: str) -> bool:
        words = [word for label in self.labels(attribute) for word in label]
        return (
            self._bindings.attributes[attribute].type != "date"
            and self.says(attribute, "year")
            and not any(word.casefold() == "years" for word in words)
        )

    def is_money(self, term: str) -> bool:
        bound = self._bindings.metrics.get(term) or self._bindings.attributes.get(term)
        if bound is None:
            return False
        return bound.unit in CURRENCY_SIGNS if bound.unit else self.says(term, "amount", last=True)

    def is_money_or_rate(self, measure: Measure) -> bool:
        is_money = isinstance(measure, MetricOf) and self.is_money(measure.metric)
        return is_money or unit_of(measure, self._bindings) == "%"

    def amounts(self, entity: str) -> list[str]:
        """The sums of money that its rows have."""
        return [*filter(self.is_money, (*self.metrics_on.get(entity, ()), *self.attributes(entity, "number")))]

    def counts(self, measure: Measure) -> str | None:
        """The entity whose rows the measure counts, if that is all that it does."""
        if isinstance(measure, MetricOf):
            return self.counted_by(measure.metric)
        return self._bindings.home(measure.term) if isinstance(measure, Count) else None

    @staticmethod
    def named_by(measure: Measure) -> str:
        """The term whose label names the measure, if one does."""
        if isinstance(measure, MetricOf | Count):
            return measure.metric if isinstance(measure, MetricOf) else measure.term
        return measure.field.term if isinstance(measure, Aggregate) else ""

    def unit(self, attribute: str) -> str | None:
        """Its declared unit or, for a length of time, the one that its labels or definition give."""
        if declared := self._bindings.attributes[attribute].unit:
            return declared
        term = self._ontology.term(attribute)
        words = {
            key(word)
            for text in (*(each.text for each in term.labels), *term.texts(DEFINITION))
            for word in words_of(text)
        }
        given = [
            unit for unit in ("second", "minute", "hour", "day") if words & (keys("numbers", "unit", unit) - {"시간"})
        ]
        return given[0] if len(given) == 1 and self.says(attribute, "dimension", "length") else None

    def is_in(self, attribute: str, unit: str) -> bool:
        """Whether its labels or definition name that unit of time. An age is in years."""
        term = self._ontology.term(attribute)
        said = key(" ".join([*(each.text for each in term.labels), *term.texts(DEFINITION)]))
        in_years = unit == "year" and (self.says(attribute, "dimension", "age") or self.says(attribute, "in_years"))
        return in_years or any(each in said for each in keys("numbers", "unit", unit) - {"시간"})

    def is_own_amount(self, attribute: str) -> bool:
        """Whether it is called just its entity's amount: a "loan amount", but not an order's "delivery fee"."""
        names = {"", *(key(" ".join(words)) for words in self.labels(self._bindings.entity_of[attribute]))}
        wanted = {name + word for name in names for word in keys("labels", "amount_end")}
        return any(key(" ".join(words)) in wanted for words in self.labels(attribute))

    def scale(self, attribute: str) -> int:
        """A million, of "budget in millions"."""
        scales = phrases("numbers").by_key
        said = (scales.get(key(words[-1]), {}).get("scale") for words in self.labels(attribute) if len(words[-1]) > 3)
        return int(next(filter(None, said), 1))

    def is_priced(self, entity: str) -> bool:
        return any(self.says(each, "dimension", "price") for each in self.attributes(entity, "number"))

    def is_event(self, entity: str) -> bool:
        """A booking happens, and has at most a number; a store lasts, and has a name."""
        bound = self._bindings.entities[entity]
        is_named = bound.name is not None and not self.is_key(bound.name) and not self.says(bound.name, "id", last=True)
        return bool(bound.time) and not is_named and not self.is_person(entity)

    def dates(self, entity: str) -> list[str]:
        """Those on which something happened to its rows, a birth aside."""
        return [each for each in self.attributes(entity, "date") if not self.says(each, "dimension", "birth")]

    def beginning(self, entity: str) -> str | None:
        """The date that is named after the entity: a booking's "booking date", but not its check-in."""
        wanted = {key(" ".join(words)) + word for words in self.labels(entity) for word in keys("labels", "date")}
        return next((e for e in self.dates(entity) if any(key(" ".join(w)) in wanted for w in self.labels(e))), None)

    def changes(self, entity: str) -> bool:
        """Whether its rows, all taken together, are a history rather than the present."""
        parents = (each.parent for each in self._bindings.parents[entity] if not self._bindings.entities[entity].name)
        return any(map(self.is_event, (entity, *parents))) or len(self.dates(entity)) > 1

    def has_states(self, entity: str) -> bool:
        segments = (name for name, each in self._bindings.segments.items() if each.entity == entity)
        return any(map(self.is_state, self.attributes(entity, "text"))) or any(self.says(e, "loose") for e in segments)

    def is_person(self, entity: str) -> bool:
        return self.says(entity, "person", last=True)

    def _leaves(self, metric: str) -> tuple[str, ...]:
        """The metrics, entities and segments that a metric is computed from, and that have no formula."""
        metrics = self._bindings.metrics
        named = (metric, *dependencies(self._bindings, metric))
        return tuple(each for each in named if each not in metrics or not metrics[each].formula)

    def homes(self, measure: Measure) -> tuple[str, ...]:
        """The entities whose rows a measure reads."""
        match measure:
            case MetricOf():
                terms: Iterable[str] = self.leaves(measure.metric)
            case Count():
                terms = [measure.term]
            case Aggregate():
                terms = [measure.entity or measure.field.term]
            case Arithmetic():
                terms = (*self.homes(measure.left), *self.homes(measure.right))
            case _:
                return self.homes(measure.measure)
        return tuple(dict.fromkeys(filter(None, map(self._bindings.home, terms))))

    def _counted_by(self, metric: str) -> str | None:
        """The entity whose rows the metric counts, if that is all that it does."""
        bound = self._bindings.metrics[metric]
        tree = self._parsed.metric(metric) if bound.sql else None
        return bound.entity if isinstance(tree, exp.Count) and not tree.find(exp.Distinct, exp.Case) else None

    def counts_distinct(self, metric: str) -> bool:
        """Whether it counts rows or values, each of them once."""
        return bool(self._bindings.metrics[metric].sql) and isinstance(self._parsed.metric(metric), exp.Count)

    def _counter(self, entity: str) -> str | None:
        """The metric that goes by the name of the entity's count, so that "how many orders" is the "order count"."""
        phrases = {key(" ".join(words)) for words in self.labels(entity)}
        for metric in self.metrics_on.get(entity, ()):
            for words in self.labels(metric) if self.counted_by(metric) else ():
                whole = key(" ".join(words))
                rests = (whole.replace(phrase, "", 1) for phrase in phrases if phrase in whole)
                if any(rest in keys("operators", "count") | keys("operators", "count_after") for rest in rests):
                    return metric
        return None

    def is_balance(self, measure: Measure) -> bool:
        metrics = self._bindings.metrics
        leaves = self.leaves(measure.metric) if isinstance(measure, MetricOf) else ()
        return bool(leaves) and all(each in metrics and metrics[each].over_time == "last" for each in leaves)

    def has_balance(self, measure: Measure) -> bool:
        leaves = self.leaves(measure.metric) if isinstance(measure, MetricOf) else ()
        return any(
            each in self._bindings.metrics and self._bindings.metrics[each].over_time in ("last", "first")
            for each in leaves
        )

    def is_additive(self, measure: Measure) -> bool:
        """Whether it grows with the number of rows, as a sum does and an average or a ratio does not."""
        if not isinstance(measure, MetricOf):
            return isinstance(measure, Count) or (
                isinstance(measure, Aggregate) and measure.function in ("sum", "count", "count_distinct")
            )
        metrics = self._bindings.metrics
        for name in (measure.metric, *dependencies(self._bindings, measure.metric)):
            if name in metrics and "/" in (metrics[name].formula or ""):
                return False
            if name in metrics and metrics[name].sql and not _sums(self._parsed.metric(name)):
                return False
        return True

    def _usual_function(self, attribute: str) -> Function | None:
        """What naming a number alone computes, where the bindings or its name leave no doubt."""
        if declared := self._bindings.attributes[attribute].aggregate:
            return None if declared == "none" else declared
        if self.is_summed(attribute):
            return "sum"
        if self.says(attribute, "level", last=True):
            return "avg"
        return "sum" if self.says(attribute, "additive") else None

    def is_summed(self, attribute: str) -> bool:
        """Whether the bindings themselves add it up."""
        bound = self._bindings.attributes[attribute]
        on_entity = self.metrics_on.get(self._bindings.entity_of[attribute], ())
        sums = ("".join((self._bindings.metrics[each].sql or "").casefold().split()) for each in on_entity)
        return bound.aggregate == "sum" or (not bound.aggregate and f"sum({bound.sql.casefold()})" in sums)

    def columns(self, *terms: str) -> set[tuple[str | None, str]]:
        """The columns that those of the terms read that are attributes or segments."""
        read = (each for each in terms if self._bindings.kinds.get(each) in ("attribute", "segment"))
        return {(self._bindings.home(each), name.casefold()) for each in read for name in self._parsed.columns_of(each)}

    def attributes(self, entity: str, kind: str) -> list[str]:
        return [name for name, each in self._bindings.entities[entity].attributes.items() if each.type == kind]

    def code_labels(self, attribute: str, language: str) -> dict[str, str]:
        values = self._bindings.values
        named = {str(values[each].value): self._ontology.label(each, language) for each in self._values_of[attribute]}
        return {**self._bindings.attributes[attribute].codes, **named}

    def siblings(self, attribute: str) -> list[str]:
        """The attributes that share a label or a broader term with this one."""
        glossary, term = self._ontology.glossary, self._ontology.term(attribute)
        alike = [each for label in term.labels for each in glossary.labelled(label.text)]
        alike += [glossary.terms[each] for broader in term.broader for each in glossary.narrower(broader)]
        return [name for name in dict.fromkeys(each.id for each in alike) if name in self._bindings.attributes]

    @cached_property
    def metrics_on(self) -> Mapping[str | None, list[str]]:
        found = defaultdict(list)
        for name, metric in self._bindings.metrics.items():
            found[metric.entity].append(name)
        return found

    @cached_property
    def _values_of(self) -> Mapping[str, list[str]]:
        found = defaultdict(list)
        for name, value in self._bindings.values.items():
            found[value.attribute].append(name)
        return found


def _sums(tree: exp.Expr) -> bool:
    ratio = any(each.expression.find(exp.AggFunc) for each in tree.find_all(exp.Div))
    return not ratio and all(isinstance(each, exp.Sum | exp.Count) for each in tree.find_all(exp.AggFunc))
