# SPDX-License-Identifier: GPL-2.0-or-later
"""Makes the report's tables ready for the templates."""

from heapq import nlargest
from html import escape
from typing import NamedTuple, TypeVar

from markupsafe import Markup

from ..profile.places import FunctionId, Place
from ..tables.model import Bar, Cell, Column, Count, Label, Medium, Share, Size, Table, Tone, Words
from ..text import percent, printable, size

_Item = TypeVar("_Item")

_FIRST_ROWS = 1000
_ROWS_PER_COLUMN = 300
_CLASSES = {Tone.PLAIN: "", Tone.QUIET: "quiet", Tone.COLLECTOR: "gc", Tone.WARNING: "bad"}


class PageCell(NamedTuple):
    text: str = ""
    style: str = ""
    value: int | None = None  # what it is sorted by
    bar: float | None = None  # its length, as a percentage
    label: Label | None = None  # whose code is a Place


class PageTable(NamedTuple):
    headings: list[str]
    has_subject: bool  # the first cell of each row names it
    groups: list[list[list[PageCell]]]  # of rows; there are none if it is empty
    n_hidden: int
    base: str

    @property
    def places(self) -> set[Place]:
        labels = (cell.label for rows in self.groups for row in rows for cell in row if cell.label)
        named = (code for label in labels for code in (label.code, label.caller, label.via))
        return {code for code in named if isinstance(code, Place)}


def _cell(cell: Cell) -> PageCell:
    if isinstance(cell, Label):
        if isinstance(code := cell.code, FunctionId):
            cell = cell._replace(code=Place(code.name, code.file or code.binary, cell.line))
        return PageCell(label=cell)
    style = _CLASSES[cell.tone]
    if isinstance(cell, Words):
        return PageCell(cell.text, style)
    if isinstance(cell, Bar):
        return PageCell(style=style, bar=round(100 * cell.fraction, 2))
    if not cell.value:
        return PageCell("?" if cell.value is None else "0", _CLASSES[Tone.QUIET], cell.value)
    if isinstance(cell, Size):
        return PageCell(size(cell.value), style, cell.value)
    text = percent(cell.value, cell.whole) if isinstance(cell, Share) else f"{cell.value:,}"
    return PageCell(text, style, cell.value)


def _as_html(cell: PageCell) -> str:
    if cell.bar is not None:
        return f'<td class="bar {cell.style}"><div style="width: {cell.bar}%"></div></td>'
    value = "" if cell.value is None else f' data-value="{cell.value}"'
    style = f' class="{cell.style}"' if cell.style else ""
    return f"<td{value}{style}>{escape(printable(cell.text))}</td>"


def data_cells(cells: list[PageCell]) -> Markup:
    """A large page has tens of thousands, which take several times as long in the template."""
    return Markup("".join(map(_as_html, cells)))


def _value(cell: Cell) -> int:
    return (cell.value or 0) if isinstance(cell, (Count, Share, Size)) else 0


def _leading(rows: list[list[Cell]]) -> list[list[Cell]]:
    """The first rows, and those that lead any column, so that every order starts right."""
    if len(rows) <= _FIRST_ROWS:
        return rows
    kept = set(range(_FIRST_ROWS))
    kept.update(n for n, (name, *_) in enumerate(rows) if isinstance(name, Label) and name.remark)
    for column in zip(*rows, strict=True):
        values = {n: value for n, value in enumerate(map(_value, column)) if value}
        kept.update(nlargest(_ROWS_PER_COLUMN, values, key=values.__getitem__))
    return [rows[n] for n in sorted(kept)]


def _grid(table: Table[_Item]) -> tuple[list[Column[_Item]], list[list[Cell]]]:
    columns = sorted(table.columns_for(Medium.PAGE), key=lambda column: not column.is_subject)
    return columns, [[column.cell(item) for column in columns] for item in table.items]


def fixed(table: Table[_Item]) -> PageTable:
    """A short table, whose rows keep their order."""
    columns, rows = _grid(table)
    groups: list[list[list[PageCell]]] = []
    for item, row in zip(table.items, rows, strict=True):
        if not groups or (table.is_head and table.is_head(item)):
            groups.append([])
        groups[-1].append(list(map(_cell, row)))
    return PageTable(
        [column.heading for column in columns], columns[0].is_subject, groups, 0, table.base
    )


def sortable(table: Table[_Item]) -> PageTable:
    """One that the reader can sort. It starts in descending order of its first figure."""
    columns, rows = _grid(table)
    rows.sort(key=lambda row: -_value(row[1]))
    shown = [list(map(_cell, row)) for row in _leading(rows)]
    headings = [column.heading for column in columns]
    return PageTable(headings, True, [shown] if shown else [], len(rows) - len(shown), table.base)
