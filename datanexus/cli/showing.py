"""An Answer, for a person at a terminal."""

from collections.abc import Sequence

import typer

from datanexus.answer import Answer, Cell, Column
from datanexus.answer.numbers import spell
from datanexus.cli.session import print_table, printable
from datanexus.messages import Language, say

SHOWN_ROWS = 100


def show(answer: Answer) -> None:
    if answer.parts:
        for part in answer.parts:
            show(part)
            print()
        return
    language = answer.language
    typer.secho(printable(answer.text), bold=True)
    if answer.route != "DOCUMENT_SEARCH" and answer.rows and (len(answer.rows) > 1 or len(answer.columns) > 1):
        _table(answer)
    _listed("", [f"{number}. {option}" for number, option in enumerate(answer.options, 1)])
    _listed(say("cli.notes", language), answer.notes)
    _listed(say("cli.sources", language), [f"{each.document} {each.locator}" for each in answer.citations])
    _listed(say("cli.reading", language), [answer.reading] if answer.reading else [])
    _listed(say(f"cli.query_{answer.trust or 'governed'}", language), (answer.query or "").splitlines())
    _listed(say("cli.suggestions", language), answer.suggestions if answer.status != "answered" else ())


def _table(answer: Answer) -> None:
    rows, language = answer.rows[:SHOWN_ROWS], answer.language
    cells = ([_cell(*each, language) for each in zip(row, answer.columns, strict=True)] for row in rows)
    print_table([column.name for column in answer.columns], cells)
    if len(answer.rows) > SHOWN_ROWS:
        print(say("cli.more_rows", language, shown=SHOWN_ROWS, count=len(answer.rows)))


def _cell(value: Cell, column: Column, language: Language) -> Cell:
    if isinstance(value, int | float) and (column.kind == "measure" or column.unit):
        return spell(value, column.unit, language)
    return (column.labels or {}).get(str(value), value)


def _listed(heading: str, lines: Sequence[str]) -> None:
    if lines and heading:
        typer.secho(heading, dim=True)
    for line in lines:
        print(f"  {printable(line)}")
