# SPDX-License-Identifier: GPL-2.0-or-later
"""Draws the report's tables as lines of text."""

from typing import TypeVar

from ..profile.places import FunctionId, Place, Titled, base_name, shown
from ..tables.model import Bar, Cell, Column, Label, Medium, Share, Size, Table, Tone, Words
from ..text import abbreviated, percent, size
from .layout import COLLECTOR, HEADING, QUIET, WARNING, aligned, styled
from .line import Text

_Item = TypeVar("_Item")

_STYLES = {Tone.PLAIN: "", Tone.QUIET: QUIET, Tone.COLLECTOR: COLLECTOR, Tone.WARNING: WARNING}


def place_label(place: Place) -> Text:
    return styled(shown(place.function)) + styled(f"  {place.position}", QUIET)


def function_label(function: FunctionId, line: int | None = None) -> Text:
    """The name, then its source file, or else its binary."""
    file = base_name(function.file or function.binary)
    text = styled(shown(function.name))
    if line and function.file and isinstance(function.name, Titled):
        file += f":{line}"
    if file not in function.name:
        text += styled(f"  {file}", QUIET)
    return text


def _label(label: Label) -> Text:
    code = label.code
    text = place_label(code) if isinstance(code, Place) else function_label(code, label.line)
    if label.lead:
        text = Text(label.lead) + text
    if label.via:
        text += styled(f"  via {label.via.position or shown(label.via.function)}", QUIET)
    if label.caller:
        text += styled("  from ", QUIET) + place_label(label.caller)
    if label.remark:
        text += styled(f"  {label.remark}", WARNING)
    return text


def _text(cell: Cell) -> Text:
    if isinstance(cell, Label):
        return _label(cell)
    if isinstance(cell, Words):
        text = cell.text
    elif isinstance(cell, Bar):
        text = ""
    elif cell.value is None:
        text = "?"
    elif isinstance(cell, Size):
        text = size(cell.value) if cell.value else "0"
    elif isinstance(cell, Share):
        text = percent(cell.value, cell.whole)
    else:
        text = abbreviated(cell.value) if cell.may_round else f"{cell.value:,}"
    return styled(text, _STYLES[cell.tone])


def drawn(table: Table[_Item]) -> list[Text]:
    """Has its headings even if it has no rows."""

    def text(column: Column[_Item], item: _Item) -> Text:
        cell = _text(column.cell(item))
        if not (table.is_head and column.is_subject):
            return cell
        return cell.adding_style(HEADING) if table.is_head(item) else Text("  ") + cell

    columns = table.columns_for(Medium.TERMINAL)
    lines = aligned(
        [column.short_heading or column.heading for column in columns],
        ([text(column, item) for column in columns] for item in table.items),
        left={n for n, column in enumerate(columns) if column.is_text or column.is_subject},
    )
    if table.base:
        lines[0] += styled(f"  ({table.base})", QUIET)
    return [*lines, styled(table.left_out, QUIET)] if table.left_out else lines


def drawn_unless_empty(table: Table[_Item]) -> list[Text]:
    return drawn(table) if table.items or table.left_out else []
