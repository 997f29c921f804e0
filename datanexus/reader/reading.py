"""What the reader makes of a question: a plan, a reason why there is none, or the words that it does not know."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import islice

from datanexus.answer import Answer, Reason, Status
from datanexus.answer.question import Question
from datanexus.compiler.compiled import Compiled
from datanexus.compiler.plans import compile_plan
from datanexus.errors import Refusal
from datanexus.language.roots import is_verb
from datanexus.messages import Message, language_of
from datanexus.ontology import Ontology
from datanexus.ontology.paths import AmbiguousPath
from datanexus.ontology.plan import Growth, Plan, RunningTotal, Share, Within
from datanexus.reader import follow_ups, options
from datanexus.reader.conflicts import conflict
from datanexus.reader.decided import Decided
from datanexus.reader.deciding import Doubt, area_of, decide, scenes
from datanexus.reader.doubts import Absent, Ambiguous, Unmet, Unsaid
from datanexus.reader.follow_up_doubts import is_faithful
from datanexus.reader.hearing import Heard, hear
from datanexus.reader.meanings import Meanings
from datanexus.reader.namesakes import namesakes, told_apart
from datanexus.reader.parts import Part
from datanexus.reader.rivals import contested
from datanexus.reader.values import Values
from datanexus.stores import Stores
from datanexus.stores.warehouse.visibility import visibility

MAX_OPTIONS = 6
MAX_LISTED_VALUES = 12
_MAX_TRIED = 24
_REPLY_WORDS = 3
_CODES = {"which_way": "ambiguous", "ambiguous_path": "ambiguous", "absent_value_among": "absent_value"}
_MEASURING = frozenset({"count", "count_after", "function", "each_after", "extreme", "growth", "share", "trend"})


@dataclass(frozen=True)
class Understood:
    plan: Plan
    template_id: str
    compiled: Compiled = field(compare=False)
    area: str | None = None
    """The subject area, if it settled what a word means."""
    notes: tuple[Message, ...] = ()
    period: str | None = None
    """The one period that the question gives, in its own words."""


@dataclass(frozen=True)
class Declined:
    answer: Answer


@dataclass(frozen=True)
class Unread:
    unknown_words: tuple[str, ...]
    options: tuple[str, ...]
    """Answerable questions that are a slip away."""
    about_data: bool


@dataclass(frozen=True)
class _Attempt:
    """A question that stands alone, and how far it was read."""

    question: Question
    heard: Heard
    outcome: Decided | Doubt | None


def read(question: Question, ontology: Ontology, stores: Stores) -> Understood | Declined | Unread:
    if not ontology.bindings.entities:
        return Unread((), (), about_data=False)
    return _Reader(ontology, Values(ontology, stores, question.caller)).read(question)


@dataclass(frozen=True)
class _Reader:
    ontology: Ontology
    values: Values

    def read(self, question: Question) -> Understood | Declined | Unread:
        attempt = self.in_conversation(question)
        if isinstance(attempt.outcome, Decided):
            doubt = conflict(attempt.outcome, self.values) or contested(attempt.outcome, self.values)
            if not doubt:
                return self.understood(attempt.outcome, attempt)
            attempt = replace(attempt, outcome=None if isinstance(doubt, Unmet) else doubt)
        elif attempt.heard.partial:
            attempt = replace(attempt, heard=replace(attempt.heard, covers=[]), outcome=None)
        if isinstance(attempt.outcome, Doubt):
            answer = self.declined(attempt.outcome, attempt)
            if answer.options or not isinstance(attempt.outcome, Ambiguous | Unsaid):
                return Declined(answer)
        mended = self.offered(attempt)
        if not mended and (absent := self.unknown_value(attempt.heard)):
            return Declined(self.declined(absent, replace(attempt, outcome=absent)))
        return Unread(attempt.heard.unknown_words, mended, self.is_about_data(attempt.heard))

    def alone(self, question: Question, text: str) -> _Attempt:
        question = replace(question, text=text, previous=())
        heard = hear(question, self.ontology, self.values)
        return _Attempt(question, heard, decide(heard, question, self.ontology))

    def in_conversation(self, question: Question) -> _Attempt:
        """The question before is read only if this one leans on it, or may be the reply to it."""
        heard = hear(question, self.ontology, self.values)
        scene = next((each for _, each in scenes(heard, question, self.ontology)), None) if question.previous else None
        parts, leans = follow_ups.fragment(scene) if scene else ([], False)
        refers = scene and follow_ups.refers_back(scene)
        if question.previous and (parts or refers or len(question.text.split()) <= _REPLY_WORDS):
            *earlier, last = question.previous
            language = language_of(last, question.language)
            before = self.in_conversation(replace(question, text=last, previous=tuple(earlier), language=language))
            decided = before.outcome if isinstance(before.outcome, Decided) else None
            parts = parts if leans or (parts and follow_ups.is_of_its_rows(parts[0], decided)) else []
            if scene and decided and decided.plan.limit and "anaphor" in scene.said:
                text = follow_ups.of_the_ranked(decided, scene)
                return self.alone(before.question, text) if text else _Attempt(question, heard, None)
            if refers and not parts:
                return _Attempt(question, heard, None)
            if text := follow_ups.picked(heard, self.asked_back(before), last):
                return self.alone(before.question, text)
            if decided and parts and scene and (text := follow_ups.merged(decided, parts, scene)):
                later = self.alone(before.question, text)
                is_sound = not isinstance(later.outcome, Decided) or is_faithful(decided, parts, scene, later.outcome)
                return later if is_sound else _Attempt(question, heard, None)
            if parts and not follow_ups.may_stand_alone(parts, decided):
                return _Attempt(question, heard, None)
        return _Attempt(question, heard, decide(heard, question, self.ontology))

    def understood(self, decided: Decided, attempt: _Attempt) -> Understood | Declined:
        plan, compiled, notes = decided.plan, decided.compiled, []
        if found := namesakes(plan, self.ontology, self.values):
            named = {"name": found.name.value, "count": found.count}
            offered = self.answerable(options.for_namesakes(found, decided, attempt.question), attempt.question, 0)
            if len(offered) == found.count:
                return Declined(_answer(Message("reader.same_name", named), offered, attempt.question))
            apart = told_apart(plan, found)
            with suppress(Refusal):
                plan, compiled = (apart, compile_plan(apart, self.ontology)) if apart else (plan, compiled)
            notes.append(Message("reader.namesakes" if plan is apart else "reader.namesakes_together", named))
        shared = any(len(each.meaning) > 1 for each in decided.scene.tokens if each.kind == "term")
        area = area_of(attempt.question, self.ontology) if shared else None
        whens = [each for each in decided.scene.tokens if each.kind == "period"]
        is_plain = len(whens) == 1 and Within(whens[0].meaning.period) in plan.conditions
        period = decided.scene.typed(whens[0]) if is_plain and not whens[0].meaning.closing else None
        return Understood(plan, _template(plan), compiled, area, tuple(notes), period)

    def asked_back(self, attempt: _Attempt) -> tuple[str, ...]:
        if not isinstance(attempt.outcome, Decided):
            return self.offered(attempt)
        reading = self.understood(attempt.outcome, attempt)
        return reading.answer.options if isinstance(reading, Declined) else ()

    def offered(self, attempt: _Attempt, depth: int = 1) -> tuple[str, ...]:
        doubt, heard = attempt.outcome, attempt.heard
        if isinstance(doubt, Ambiguous | Unsaid | AmbiguousPath):
            candidates = options.settling(doubt, heard, attempt.question, self.ontology)
        elif isinstance(doubt, Absent):
            candidates = options.for_absent(doubt, heard, self.values)
        else:
            candidates = options.mended(heard, self.ontology, self.values)
        return self.answerable(candidates, attempt.question, depth)

    def answerable(self, candidates: Iterable[options.Variants], question: Question, depth: int) -> tuple[str, ...]:
        """The first variant of each that the caller can ask. One that leaves another doubt is settled further."""
        seen = visibility(self.ontology, question.caller)
        found: dict[object, str] = {}
        for variants in islice(candidates, _MAX_TRIED):
            attempts = [self.alone(question, text) for text in variants]
            for attempt in attempts:
                if isinstance(attempt.outcome, Decided) and not any(map(seen.hides, attempt.outcome.compiled.terms)):
                    found.setdefault(attempt.outcome.plan, attempt.question.text)
                    break
            else:
                further = self.offered(attempts[0], depth - 1) if attempts and depth and attempts[0].outcome else ()
                found |= {each: each for each in further}
            if len(found) >= MAX_OPTIONS:
                break
        return tuple(dict.fromkeys(found.values()))[:MAX_OPTIONS]

    def declined(self, doubt: Doubt, attempt: _Attempt) -> Answer:
        language, offered = attempt.question.language, self.offered(attempt)
        if isinstance(doubt, Absent):
            message = self.absence(doubt, attempt)
        elif isinstance(doubt, Refusal):
            params = {name: self.labelled(value, language) for name, value in doubt.message.params.items()}
            message = Message("reader.which_way" if isinstance(doubt, AmbiguousPath) else doubt.message.key, params)
        else:
            message = Message("reader.ambiguous", {"phrase": attempt.heard.text.typed(doubt.start, doubt.end)})
        return _answer(message, offered, attempt.question)

    def labelled(self, value: object, language: str) -> object:
        is_term = isinstance(value, str) and value in self.ontology.bindings.kinds
        return self.ontology.label(str(value), language) if is_term else value

    def absence(self, doubt: Absent, attempt: _Attempt) -> Message:
        language = attempt.question.language
        if not self.values.may_show(doubt.attribute):
            raise visibility(self.ontology, attempt.question.caller).refusal(
                self.ontology.label(doubt.attribute, language)
            )
        params = {
            "value": attempt.heard.text.typed(doubt.start, doubt.end),
            "attribute": self.ontology.label(doubt.attribute, language),
        }
        held = self.values.shown(doubt.attribute, language, MAX_LISTED_VALUES + 1)
        if 0 < len(held) <= MAX_LISTED_VALUES:
            return Message("reader.absent_value_among", {**params, "held": held})
        return Message("reader.absent_value", params)

    def unknown_value(self, heard: Heard) -> Absent | None:
        """A name that stands just where an attribute's value would: 대전 지역, "the Platinum tier"."""
        if len(heard.unknown) != 1:
            return None
        ((start, end),), bindings = heard.unknown, self.ontology.bindings
        typed = heard.text.typed(start, end)
        beside = [
            each
            for each in heard.best
            if each.kind == "term" and each.start == end and len({sense.term for sense in each.meaning}) == 1
        ]
        named = [each.meaning[0] for each in beside if not each.meaning[0].values]
        names = [bindings.entities[each.term].name if each.term in bindings.entities else each.term for each in named]
        name = next((each for each in names if each in bindings.attributes), None)
        is_name = typed.istitle() and start > 0 if typed.isascii() else " " not in typed and not is_verb(typed)
        if not name or not is_name or bindings.attributes[name].type != "text" or not self.is_about_data(heard):
            return None
        few = 0 < len(self.values.sample(name, MAX_LISTED_VALUES * 2 + 1)) <= MAX_LISTED_VALUES * 2
        is_place = self.ontology.derived(Meanings).says(named[0].term, "dimension", "place")
        is_term = any(each.kind == "unbound" for each in heard.best)
        return (
            Absent(Part(start=start, end=end), name)
            if few and not is_term and (is_place or name in (each.term for each in named))
            else None
        )

    def is_about_data(self, heard: Heard) -> bool:
        terms = [each.meaning[0].term for each in heard.best if each.kind == "term" and each.meaning[0].fit == "label"]
        measures = any(
            each.kind == "period" or (each.kind == "word" and _MEASURING & {*each.meaning}) for each in heard.best
        )
        return bool(terms) and (measures or any(each in self.ontology.bindings.metrics for each in terms))


def _template(plan: Plan) -> str:
    kinds = {type(each) for each in plan.measures}
    names = (
        (Growth in kinds, "GROWTH"),
        (Share in kinds, "SHARE"),
        (RunningTotal in kinds, "RUNNING_TOTAL"),
        (plan.limit is not None, "TOP_N"),
        (not plan.measures, "LISTING"),
        (any(each.grain for each in plan.groups), "TREND"),
        (bool(plan.groups), "AGGREGATION_BY_GROUP"),
    )
    return next((name for applies, name in names if applies), "AGGREGATION")


def _answer(message: Message, offered: tuple[str, ...], question: Question) -> Answer:
    text, name = message.text(question.language), message.key.partition(".")[2]
    reason = Reason(_CODES.get(name, name), text)
    status: Status = "clarify" if offered else "refused"
    return Answer(status, "GOVERNED_SQL", text, options=offered, reason=reason, language=question.language)
