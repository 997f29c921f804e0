"""What a model is told for one question. All of it comes from the ontology, so nothing is trained or goes stale."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import chain, filterfalse, islice
from pathlib import Path

from sqlglot import exp

from datanexus.answer.question import Question
from datanexus.nl2sql.examples import Example, examples_for
from datanexus.nl2sql.hints import Hints, hints
from datanexus.nl2sql.probes import Probes
from datanexus.nl2sql.retrieval import LEADING, homes, ranked_entities, ranked_tables
from datanexus.nl2sql.tables import MAX_CODES, MAX_COLUMNS, Describer, terms_on
from datanexus.ontology import Ontology
from datanexus.reader.meanings import Meanings
from datanexus.reader.values import StoredValue, Values
from datanexus.stores import Stores
from datanexus.stores.model import estimate_tokens
from datanexus.stores.model.repair import DECLINING
from datanexus.stores.warehouse.visibility import visibility

MAX_PROMPT_TOKENS = 5800
MAX_NOTE_TOKENS = 800
MAX_EARLIER_QUESTIONS = 3
MAX_SENSES = 12
MAX_DEFINITION_CHARACTERS = 300
IN_FULL = 6

Blocks = dict[str, list[str]]
"""For each entity, its DDL and then its definitions."""


@dataclass(frozen=True)
class Context:
    """In the prompt's order, from what never changes to what always does, so that a provider's prefix cache hits."""

    instructions: str | None
    entities: Sequence[str]
    ddl: Sequence[str]
    documentation: Sequence[str]
    examples: Sequence[Example]
    request: str


def context_of(question: Question, ontology: Ontology, stores: Stores) -> Context:
    earlier = question.previous[-MAX_EARLIER_QUESTIONS:]
    heard = [hints(replace(question, text=text, previous=()), ontology, stores) for text in (question.text, *earlier)]
    named = {term for each in heard for term in each.terms} | {v.attribute for each in heard for v in each.values}
    describer = Describer(ontology, visibility(ontology, question.caller), question.language, named)
    ranked = ranked_entities(" ".join((question.text, *earlier)), heard, ontology)
    instructions = Path(__file__).with_name("instructions.txt").read_text("utf-8")
    instructions = instructions.format(dialect=describer.schema.dialect, declining=DECLINING)
    examples = examples_for(question, heard[0], ontology, stores)
    asked = "\n".join([*(f"Earlier question: {text}" for text in earlier), f"Question: {question.text}"])
    fixed = "".join([instructions, asked, *(each.question + each.sql for each in examples)])
    room = MAX_PROMPT_TOKENS - MAX_NOTE_TOKENS - estimate_tokens(fixed)
    blocks = _described(ranked, describer, room)
    leading = [name for name in ranked if name in blocks][:LEADING]
    notes = [
        f"Today is {question.today}.",
        *(note for each in heard for note in _understood(each, blocks, describer)),
        *_codes(leading, question, describer, stores),
    ]
    request = "\n".join([*_within(dict.fromkeys(notes), MAX_NOTE_TOKENS), asked])
    documentation = [line for block in blocks.values() for line in block[1:]]
    return Context(instructions, [*blocks], [block[0] for block in blocks.values()], documentation, examples, request)


def plain_context(question: Question, ontology: Ontology, stores: Stores) -> Context:
    """What Vanna has without an ontology: bare DDL, under its own instructions."""
    describer = Describer(ontology, visibility(ontology, question.caller), question.language, ())
    ranked = ranked_tables(question.text, ontology)
    blocks = _fitting(_visible(ranked, describer), MAX_PROMPT_TOKENS, lambda name: [describer.bare_ddl(name)])
    return Context(None, [*blocks], [block[0] for block in blocks.values()], (), (), question.text)


def _described(ranked: Sequence[str], describer: Describer, room: int) -> Blocks:
    """Every table in full if all fit. Otherwise the best in full, and as many more as fit in bare DDL."""

    @cache
    def full(name: str) -> list[str]:
        return [describer.ddl(name), *describer.definitions(name)]

    visible = _visible(ranked, describer)
    if len(blocks := _fitting(visible, room, full)) == len(visible):
        return blocks
    # A bare table would leave its metrics and segments untold, and the model would make up its own.
    governed = describer.ontology.derived(terms_on).keys()
    best = {*visible[:IN_FULL], *governed}
    return _fitting(visible, room, lambda name: full(name) if name in best else [describer.bare_ddl(name)])


def _visible(ranked: Sequence[str], describer: Describer) -> list[str]:
    names = dict.fromkeys(chain(ranked, describer.ontology.bindings.entities))
    return list(filterfalse(describer.seen.hides, names))


def _fitting(names: Sequence[str], room: int, describe: Callable[[str], list[str]]) -> Blocks:
    """The first that fit, in an order that no question changes. A small schema is thus always the same text."""
    blocks: Blocks = {}
    for name in names:
        block = describe(name)
        room -= estimate_tokens("\n\n".join([*block, ""]))
        if room < 0 and blocks:
            break
        blocks[name] = block
    return dict(sorted(blocks.items()))


def _understood(heard: Hints, entities: Collection[str], describer: Describer) -> Iterator[str]:
    ontology = describer.ontology
    bindings, model = ontology.bindings, ontology.settings.model

    def shown(values: Iterable[StoredValue]) -> list[StoredValue]:
        return [each for each in values if bindings.entity_of[each.attribute] in entities][:MAX_SENSES]

    for typed, period in heard.periods:
        bounds = [f">= '{period.start}'"] * bool(period.start) + [f"< '{period.end}'"] * bool(period.end)
        yield f'"{typed}" means dates {" and ".join(bounds)}.'
    for verb, values in (("means", heard.values), ("may mean", heard.near_values)):
        for each in shown(values):
            stored = exp.convert(each.value).sql() if model and model.share_values else "a withheld value"
            yield f'"{each.text}" {verb} {each.attribute} = {stored}.'
    for term in [each for each in heard.terms if set(homes(each, ontology)) <= set(entities)][:MAX_SENSES]:
        if term in bindings.periods:
            yield f"{describer.term(term)}: {', '.join(f'{a} to {b}' for a, b in bindings.periods[term].ranges)}"
        elif definition := ontology.term(term).definition(describer.language):
            yield f"{describer.term(term)}: {' '.join(definition.split())[:MAX_DEFINITION_CHARACTERS]}"
        elif term in bindings.metrics:
            yield f"The question names MEASURE({term})."


def _codes(entities: Sequence[str], question: Question, describer: Describer, stores: Stores) -> Iterator[str]:
    """Codes are few and repeat. The names or phone numbers in a small table are few too, but are not codes."""
    ontology, model = describer.ontology, describer.ontology.settings.model
    values, probes = Values(ontology, stores, question.caller), Probes(question, ontology, stores)
    for entity in entities if model and model.share_values else ():
        bound = ontology.bindings.entities[entity]
        for column, name in islice(
            describer.schema.attributes(describer.schema.tables.of[entity]).items(), MAX_COLUMNS
        ):
            attribute = ontology.bindings.attributes[name]
            if attribute.type != "text" or attribute.personal or name == bound.name or describer.seen.hides(name):
                continue
            codes = [] if ontology.derived(Meanings).code_labels(name, "en") else values.sample(name, MAX_CODES + 1)
            origin = describer.schema.origin(entity, column)
            if 0 < len(codes) <= MAX_CODES and 2 * len(codes) <= len(probes.sample(origin)):
                yield f"{name} holds {', '.join(exp.convert(code).sql() for code in codes)}."


def _within(notes: Iterable[str], room: int) -> Iterator[str]:
    for note in notes:
        if (size := estimate_tokens(note + "\n")) <= room:
            room -= size
            yield note
