"""`competency_questions.yaml`: the questions that must stay answerable."""

from collections import Counter
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, model_validator

from datanexus.answer import Cell, Route
from datanexus.errors import ProblemsError
from datanexus.messages import Message
from datanexus.workspace.days import Day, in_one_order
from datanexus.workspace.yaml_file import YamlFile, read_yaml

FILE = "competency_questions.yaml"
Kind = Literal["foundational", "relationship", "validating", "metaproperty"]
_AnyCase = BeforeValidator(lambda text: text.lower() if isinstance(text, str) else text)
_NEEDS: dict[Kind, tuple[str, ...]] = {
    "foundational": ("concepts",),
    "relationship": ("relationships", "path"),
    "validating": ("definition", "formula", "rows", "sql", "refused"),
    "metaproperty": ("condition", "properties"),
}


class CompetencyQuestion(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", coerce_numbers_to_str=True)

    id: str
    question: str
    type: Annotated[Kind, _AnyCase]
    priority: Annotated[Literal["critical", "high", "medium", "low"], _AnyCase] = "medium"
    today: Day | None = None
    previous: tuple[str, ...] = ()

    # Of the ontology. A term is named by its id or by a label.
    concepts: tuple[str, ...] = ()
    relationships: tuple[tuple[str, str, str] | tuple[str, str], ...] = ()
    """Subject, predicate and object; or a child entity and its parent."""
    path: tuple[str, str] | None = None
    term: str | None = None
    definition: str | None = None
    formula: str | None = None
    condition: str | None = None
    properties: tuple[str, ...] = ()

    # Of the answer.
    route: Route | None = None
    template: str | None = None
    rows: tuple[tuple[Cell | date, ...], ...] | None = None
    sql: str | None = None
    ordered: bool = False
    mentions: tuple[str, ...] = ()
    refused: bool = False

    @property
    def critical(self) -> bool:
        return self.priority == "critical"

    @model_validator(mode="after")
    def _can_fail(self) -> Self:
        given = {key for key in self.model_fields_set if getattr(self, key) or key == "rows"}
        if given.isdisjoint(_NEEDS[self.type]):
            raise ValueError(f"a {self.type} question needs one of: {', '.join(_NEEDS[self.type])}")
        if not self.term and (self.definition or self.formula or self.condition or self.properties):
            raise ValueError("definition, formula, condition and properties need a term")
        return self


class _Listing(BaseModel):
    model_config = ConfigDict(extra="forbid")

    questions: tuple[CompetencyQuestion, ...]


@dataclass(frozen=True)
class Suite:
    questions: tuple[CompetencyQuestion, ...]
    file: YamlFile


def read_suite(path: Path) -> Suite:
    file = read_yaml(path, path.name)
    if isinstance(file.content, dict) and isinstance(listed := file.content.get("questions"), list):
        file.content["questions"] = in_one_order(listed, "today")
    questions = file.parsed(_Listing).questions
    counts = Counter(each.id for each in questions)
    if repeated := [at for at, each in enumerate(questions) if counts[each.id] > 1]:
        said = (Message("competency.repeated_id", {"id": questions[at].id}) for at in repeated)
        raise ProblemsError(file.problem(("questions", at), each) for at, each in zip(repeated, said, strict=True))
    return Suite(questions, file)


def workspace_suite(root: Path) -> Suite:
    """Empty if the workspace has no such file."""
    return read_suite(root / FILE) if (root / FILE).exists() else Suite((), YamlFile(FILE))
