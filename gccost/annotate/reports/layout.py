# SPDX-License-Identifier: GPL-2.0-or-later
"""Lines and tables for a terminal or a pipe. Text is never read as markup, and never cut."""

from collections.abc import Iterable, Sequence
from typing import TextIO

from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from ..text import printable

HEADING = "bold"
QUIET = "dim"
COLLECTOR = "yellow"
WARNING = "bold red"

Cell = str | Text


def styled(text: str, style: str = "") -> Text:
    return Text(printable(text), style)


def table(headings: Sequence[str], rows: Iterable[Sequence[Cell]], left: set[int]) -> list[Text]:
    """Aligns the columns numbered in `left` to the left, and the others to the right."""
    grid = [[styled(heading, HEADING) for heading in headings]]
    grid += [[styled(cell) if isinstance(cell, str) else cell for cell in row] for row in rows]
    widths = [max(cell_len(cell.plain) for cell in column) for column in zip(*grid, strict=True)]
    lines = []
    for row in grid:
        line = Text()
        for index, cell in enumerate(row):
            padding = " " * (widths[index] - cell_len(cell.plain))
            before, after = ("", padding) if index in left else (padding, "")
            line.append(before).append_text(cell).append(after + "  ")
        line.rstrip()
        lines.append(line)
    return lines


def show(sections: Iterable[list[Text]], out: TextIO) -> None:
    """Prints the sections that have any lines, with a blank line between them."""
    text = Text("\n\n").join(Text("\n").join(section) for section in sections if section)
    Console(file=out, highlight=False).print(text, soft_wrap=True)
