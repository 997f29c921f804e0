"""A template's file, and the template that it stands for."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from datanexus.cypher.phrasing import Grammar, Run, required
from datanexus.cypher.statement import Statement, parse
from datanexus.errors import InputError, Problem, ProblemsError
from datanexus.messages import Language, Message
from datanexus.workspace.yaml_file import YamlFile, read_yaml

T = TypeVar("T")
Type = Literal["term", "relation", "text", "number", "date"]
Gives = Literal["findings", "parts", "meaning"]
"""What an answer holds of its term, which decides what a follow-up is about."""
COMMON: Mapping[str, Type] = {"as_of": "date", "depth": "number", "kind": "term"}
"""Every template takes these."""
QUALIFIERS = {
    "term": ("class", "metric", "segment", "segmented", "defined", "thing", "whole", "leaf", "unbound", "bound"),
    "relation": ("reversed", "either"),
}
_PLACEHOLDER = re.compile(r"\{(\w+)\}")

_Lines = Annotated[tuple[str, ...], BeforeValidator(lambda x: x.strip().splitlines() if isinstance(x, str) else x)]
_Several = BeforeValidator(lambda given: given if isinstance(given, list) else [given])
_Name = Annotated[str, Field(pattern=r"^[a-z][a-z0-9_]*$")]


class _Part(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Parameter(_Part):
    type: Type
    default: Any = None
    optional: bool = False
    sure_if: Literal["defined", "bound", "unbound"] | None = None
    """For any other term, documents and data come first."""


class Wording(_Part):
    ko: _Lines = ()
    en: _Lines = ()

    def lines(self, language: Language) -> tuple[str, ...]:
        return (self.ko or self.en) if language == "ko" else (self.en or self.ko)


class Phrasings(Wording):
    given: dict[str, Any] = Field({}, alias="with")
    prefer: dict[str, Any] = {}
    """Values that are dropped again if they find nothing."""
    loose: bool = False
    """It could as well be a question about data, which then comes first."""
    yes_or_no: bool = False
    """It fits no question that has "what", "which" or the like, though those are fillers elsewhere."""


class Offer(Wording):
    """The plain form of the question, to suggest when nothing answers one that names a term and holds a cue."""

    cues: tuple[str, ...]


class Example(_Part):
    question: str
    today: date | None = None
    expect: tuple[str | int | float, ...] = Field(min_length=1)


class TemplateFile(_Part):
    id: str = Field(pattern=r"^[A-Z][A-Z0-9_]*$")
    description: Wording = Wording()
    gives: Gives = "findings"
    parameters: dict[
        _Name, Annotated[Parameter, BeforeValidator(lambda x: {"type": x} if isinstance(x, str) else x)]
    ] = {}
    words: dict[str, str] = {}
    phrasings: Annotated[tuple[Phrasings, ...], _Several]
    modifiers: tuple[Phrasings, ...] = ()
    cypher: Annotated[tuple[str, ...], _Several, Field(min_length=1)]
    columns: dict[str, Wording] = {}
    reply: Wording = Wording()
    nothing: Wording = Wording()
    suggest: Wording = Wording()
    offer: Offer | None = None
    example: Example


class Phrasing(NamedTuple):
    run: Run
    needs: tuple[frozenset[str], ...]
    """A question that holds nothing of one of these sets cannot fit."""
    group: Phrasings


@dataclass(frozen=True, eq=False)
class Template:
    file: str
    written: TemplateFile
    parameters: Mapping[str, Parameter]
    statements: tuple[Statement, ...]
    """Tried in order, until one finds something. One that lacks a parameter is passed over."""
    phrasings: tuple[Phrasing, ...]
    keys: frozenset[str]

    @property
    def id(self) -> str:
        return self.written.id


def filled(lines: Sequence[str], values: Mapping[str, str]) -> list[str]:
    """A line that names something with no value is left out."""
    whole = (line for line in lines if all(map(values.get, _PLACEHOLDER.findall(line))))
    return [_PLACEHOLDER.sub(lambda name: values[name[1]], line) for line in whole]


def read_template(path: Path, name: str) -> Template:
    file = read_yaml(path, name)
    written, problems = file.parsed(TemplateFile), list[Problem]()
    parameters = {key: Parameter(type=kind, optional=True) for key, kind in COMMON.items()} | written.parameters
    grammar = Grammar(written.words)

    def attempt(key: str, read: Callable[..., T], *given: object) -> list[T]:
        try:
            return [read(*given)]
        except InputError as error:
            problems.append(file.problem([key], error.message))
            return []

    statements = [each for text in written.cypher for each in attempt("cypher", _statement, text, parameters)]
    lines = [(line, group) for group in written.phrasings for line in (*group.ko, *group.en)]
    phrasings = [each for pair in lines for each in attempt("phrasings", _phrasing, *pair, grammar, parameters)]
    if problems := [*problems, *_misnamed(file, written, grammar, parameters)]:
        raise ProblemsError(problems)
    return Template(name, written, parameters, tuple(statements), tuple(phrasings), frozenset(grammar.keys))


def _statement(cypher: str, parameters: Mapping[str, Parameter]) -> Statement:
    statement = parse(cypher)
    if unknown := statement.parameters - parameters.keys():
        raise InputError("templates.unknown_parameter", found=sorted(unknown), known=list(parameters))
    for name in (each[1:] for link in statement.links for each in link.types if each.startswith("$")):
        if parameters[name].type != "relation":
            raise InputError("templates.not_a_relation", name=name)
    names = [token.text for token in statement.tokens]
    for chain in statement.chains:
        returned = (
            chain.variable in names[len(names) - [each.mark for each in statement.tokens][::-1].index("RETURN") :]
        )
        if any(link.walks and not link.bound for link in chain.links) and not returned and "depth" not in names:
            raise InputError("templates.blind_walk")
    return statement


def _phrasing(line: str, group: Phrasings, grammar: Grammar, parameters: Mapping[str, Parameter]) -> Phrasing:
    run = grammar.parse(line)
    relations = {f"<{name}>" for name, each in parameters.items() if each.type == "relation"}
    needs = [
        frozenset("<relation>" if key in relations else key for key in keys)
        for keys in required(run)
        if not any(key.startswith("<") for key in keys - relations)
    ]
    if not needs:
        raise InputError("templates.wordless", phrasing=line)
    for name, each in parameters.items():
        if not (each.optional or each.default is not None or name in group.given or f"<{name}" in line or "@" in line):
            raise InputError("templates.slot_missing", phrasing=line, name=name)
    marks = {"<korean>": line not in group.en, "<yes or no>": group.yes_or_no}
    return Phrasing(run, (*sorted(needs, key=len), *(frozenset({mark}) for mark in marks if marks[mark])), group)


def _misnamed(
    file: YamlFile, written: TemplateFile, grammar: Grammar, parameters: Mapping[str, Parameter]
) -> Iterator[Problem]:
    groups = (*written.phrasings, *written.modifiers)
    named = {slot.name for slot in grammar.slots}.union(*({*group.given, *group.prefer} for group in groups))
    if unknown := sorted(named - parameters.keys()):
        message = Message("templates.unknown_parameter", {"found": unknown, "known": list(parameters)})
        yield file.problem(["phrasings"], message)
    for name, qualifier in grammar.slots:
        if qualifier and name in parameters and qualifier not in QUALIFIERS.get(parameters[name].type, ()):
            yield file.problem(["phrasings"], Message("templates.unknown_qualifier", {"found": f"{name}:{qualifier}"}))
    for name, each in written.parameters.items():
        if name.startswith("nexus") or COMMON.get(name, each.type) != each.type:
            yield file.problem(["parameters", name], Message("templates.reserved_parameter", {"name": name}))
