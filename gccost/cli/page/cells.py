# SPDX-License-Identifier: GPL-2.0-or-later
"""What a table is made of."""

from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass
from heapq import nlargest
from typing import NamedTuple

from ..profile.places import Place
from ..text import percent

_FIRST_ROWS = 1000
_ROWS_PER_COLUMN = 300


class Cell(NamedTuple):
    text: str
    value: int | None = None  # what it is sorted by
    style: str = ""


class Row(NamedTuple):
    place: Place
    cells: list[Cell]
    remark: str = ""
    caller: Place | None = None


@dataclass(frozen=True)
class Table:
    subject: str  # the heading of the first column, which names each row's place
    headings: list[str]
    rows: list[Row]
    n_hidden: int = 0

    def without(self, absent: Container[str]) -> "Table":
        """Leaves out the columns with those headings."""
        kept = [index for index, heading in enumerate(self.headings) if heading not in absent]
        rows = [row._replace(cells=[row.cells[index] for index in kept]) for row in self.rows]
        return Table(self.subject, [self.headings[index] for index in kept], rows, self.n_hidden)


def number(value: int | None, style: str = "") -> Cell:
    if value is None:
        return Cell("?", style="quiet")
    return Cell(f"{value:,}", value, style if value else "quiet")


def share(part: int | None, whole: int, style: str = "") -> Cell:
    return Cell(percent(part, whole), part, style) if part else number(part)


def table(subject: str, headings: Sequence[str], rows: Iterable[Row]) -> Table:
    """Keeps the first rows, and those that lead any column, so that every order starts right."""
    rows = list(rows)
    kept = set(range(_FIRST_ROWS))
    for column in zip(*(row.cells for row in rows), strict=True):
        values = {index: cell.value for index, cell in enumerate(column) if cell.value}
        kept.update(nlargest(_ROWS_PER_COLUMN, values, key=values.__getitem__))
    shown = [row for index, row in enumerate(rows) if index in kept or row.remark]
    return Table(subject, list(headings), shown, len(rows) - len(shown))
