"""A test set: questions, and what each should get."""

from pathlib import Path
from typing import Any, Literal

from pydantic import AliasChoices, BaseModel, ConfigDict, Field, ValidationError

from datanexus.answer import Authority, Cell, Route
from datanexus.errors import InputError, Problem, ProblemsError
from datanexus.messages import Message
from datanexus.workspace.days import Day, in_one_order
from datanexus.workspace.json_lines import json_values
from datanexus.workspace.yaml_file import cause_of


class Cited(BaseModel):
    document: str | None = None
    locator: str


class Case(BaseModel):
    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True)

    id: str
    question: str
    today: Day | None = None
    previous: tuple[str, ...] = ()
    tier: Literal["governed", "open", "decline"] = "governed"
    """An open question may go unanswered; one to decline must."""
    sql: str | None = Field(None, validation_alias=AliasChoices("sql", "gold_sql", "query"))
    sql_alternatives: tuple[str, ...] = ()
    rows: tuple[tuple[Cell, ...], ...] | None = None
    ordered: bool = False
    citations: tuple[Cited, ...] = ()
    mentions: tuple[str, ...] = ()
    conflict: tuple[Authority, Authority] | None = None
    """The source that should win, and the one that should be shown to lose."""
    route: Route | None = None
    template: str | None = None
    group: str | None = None
    """Shared by paraphrases."""
    hops: int = 1

    @property
    def golds(self) -> tuple[str, ...]:
        return self.sql_alternatives or ((self.sql,) if self.sql else ())

    @property
    def has_expectation(self) -> bool:
        return bool(self.golds or self.citations or self.mentions or self.rows is not None or self.tier == "decline")


def read_cases(path: Path) -> list[Case]:
    """From a JSON list, an object with a list under `questions`, or JSON Lines."""
    cases, problems = {}, []
    for position, given in enumerate(_objects(path), 1):
        try:
            case = Case.model_validate({"id": position} | given if isinstance(given, dict) else given)
        except ValidationError as error:
            causes = [f"{'.'.join(map(str, each['loc']))}: {cause_of(each)}" for each in error.errors()]
            problems.append(Problem(Message("gates.bad_case", {"position": position, "causes": causes}), path.name))
            continue
        if case.id in cases:
            problems.append(Problem(Message("competency.repeated_id", {"id": case.id}), path.name))
        cases[case.id] = case
    if problems:
        raise ProblemsError(problems)
    if not cases:
        raise InputError("gates.no_cases", file=path)
    return list(cases.values())


def _objects(path: Path) -> list[Any]:
    listed = (value.get("questions", value) if isinstance(value, dict) else value for value in json_values(path))
    given = (each for value in listed for each in (value if isinstance(value, list) else [value]))
    # An unknown key is ignored, so gold under "SQL" would leave its question unjudged.
    folded = [{key.lower(): x for key, x in each.items()} if isinstance(each, dict) else each for each in given]
    return in_one_order(folded, "today")
