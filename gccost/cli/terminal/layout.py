# SPDX-License-Identifier: GPL-2.0-or-later
"""Lines and columns for a terminal or a pipe. Text is never read as markup, and never cut."""

from collections.abc import Iterable, Sequence
from typing import TextIO

from rich.cells import cell_len
from rich.console import Console
from rich.segment import Segments
from rich.text import Text

from ..text import printable

HEADING = "bold"
QUIET = "dim"
COLLECTOR = "yellow"
WARNING = "bold red"

SCREEN_COLUMNS = 100

Cell = str | Text


def styled(text: str, style: str = "") -> Text:
    return Text(printable(text), style)


def aligned(headings: Sequence[str], rows: Iterable[Sequence[Cell]], left: set[int]) -> list[Text]:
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


def wrapped(text: Text, indent: str = "") -> list[Text]:
    """Breaks a line to fit the screen, within a word only if that is wider than the screen."""
    width = SCREEN_COLUMNS - len(indent)
    lines = [text] if text.cell_len <= width else [*text.wrap(Console(), width, overflow="fold")]
    for line in lines:
        line.rstrip()
    return [Text(indent).append_text(line) for line in lines]


def show(sections: Iterable[list[Text]], out: TextIO) -> None:
    """Prints the sections that have any lines, with a blank line between them."""
    lines = [line for section in sections if section for line in (Text(), *section)][1:]
    console = Console(file=out, highlight=False)
    if console.is_terminal:
        # Printing text would measure and divide it all again, which is several times slower.
        segments = (s for line in lines for s in Text().append_text(line).render(console, "\n"))
        console.print(Segments(segments), crop=False)
    else:
        out.write("".join(f"{line.plain}\n" for line in lines))
        out.flush()
