"""An answer's rows as a file. The caller sends them back, since results are not stored and a second run may differ."""

from typing import Literal

from fastapi import APIRouter, Response
from pydantic import Field

from datanexus.answer import Cell, Column
from datanexus.messages import Language
from datanexus.server.parameters import Body
from datanexus.server.roles import Viewer
from datanexus.workspace.answer_sheet import answer_sheet

_MEDIA_TYPES = {"csv": "text/csv", "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"}

router = APIRouter(tags=["asking"])


class Sheet(Body):
    format: Literal["csv", "xlsx"]
    columns: list[Column] = Field(min_length=1, max_length=2000)
    rows: list[list[Cell]]
    about: list[str] = Field([], max_length=100, description="Lines for a workbook's second sheet.")
    language: Language = "en"


@router.post(
    "/api/sheets", response_class=Response, responses={200: {"content": {x: {} for x in _MEDIA_TYPES.values()}}}
)
def sheet(_: Viewer, sheet: Sheet) -> Response:
    """Labels stand in place of codes, numbers are unrounded, and no cell is a formula."""
    content = answer_sheet(sheet.columns, sheet.rows, sheet.format, sheet.about, sheet.language)
    headers = {"Content-Disposition": f'attachment; filename="answer.{sheet.format}"'}
    return Response(content, media_type=_MEDIA_TYPES[sheet.format], headers=headers)
