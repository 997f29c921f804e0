"""HTML and HWPX leave out a cell that one above it covers, so the cells after it would stand under other headings."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

MAX_COLUMNS = 100
"""Further right, a merged cell is not carried down."""


class Cell(NamedTuple):
    text: str
    down: int
    across: int


class Table:
    """Is shown each row in turn, and gives its cells with an empty one for each that reaches down into it."""

    def __init__(self) -> None:
        self._reaching: dict[int, Cell] = {}

    def filled(self, cells: Iterable[Cell]) -> Iterator[str]:
        above, own, column = self._reaching, iter(cells), 0
        self._reaching = {}
        while cell := above.get(column) or next(own, None):
            if cell.down > 1 and column < MAX_COLUMNS:
                self._reaching[column] = Cell("", cell.down - 1, cell.across)
            column += max(cell.across, 1)
            yield cell.text
