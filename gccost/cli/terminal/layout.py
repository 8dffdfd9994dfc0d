# SPDX-License-Identifier: GPL-2.0-or-later
"""Lines and columns for a terminal or a pipe. Text is never read as markup, and never cut."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import TextIO

from rich.cells import cell_len

from ..text import printable
from .line import Span, Text

HEADING = "bold"
QUIET = "dim"
COLLECTOR = "yellow"
WARNING = "bold red"

SCREEN_COLUMNS = 100
_WORD = re.compile(r"\s*\S+\s*")

Cell = str | Text


def styled(text: str, style: str = "") -> Text:
    return Text(printable(text), style)


def aligned(headings: Sequence[str], rows: Iterable[Sequence[Cell]], left: set[int]) -> list[Text]:
    """Aligns the columns numbered in `left` to the left, and the others to the right."""
    grid = [[styled(heading, HEADING) for heading in headings]]
    grid += [[styled(cell) if isinstance(cell, str) else cell for cell in row] for row in rows]
    widths = [max(cell.width for cell in column) for column in zip(*grid, strict=True)]
    lines = []
    for row in grid:
        spans: list[Span] = []
        for index, cell in enumerate(row):
            padding = " " * (widths[index] - cell.width)
            before, after = ("", padding) if index in left else (padding, "")
            spans += (before, ""), *cell.spans, (after + "  ", "")
        lines.append(Text.of(spans).rstrip())
    return lines


def _line_starts(plain: str, width: int) -> Iterator[int]:
    """Of each line but the first."""
    used = 0
    for word in _WORD.finditer(plain):
        visible = word[0].rstrip()
        if used and used + cell_len(visible) > width:
            yield word.start()
            used = 0
        for at, character in enumerate(word[0], word.start()):
            used += (own := cell_len(character))
            if used > width and at < word.start() + len(visible):
                yield at
                used = own


def wrapped(text: Text, indent: str = "") -> list[Text]:
    """Breaks a line to fit the screen, within a word only if that is wider than the screen."""
    width = SCREEN_COLUMNS - len(indent)
    starts = _line_starts(text.plain, width) if text.width > width else ()
    bounds = pairwise([0, *starts, len(text.plain)])
    return [Text(indent) + text.between(start, end).rstrip() for start, end in bounds]


def is_dumb_terminal() -> bool:
    return os.environ.get("TERM", "").lower() in ("dumb", "unknown")


def show(sections: Iterable[list[Text]], out: TextIO) -> None:
    """Prints the sections that have any lines, with a blank line between them."""
    lines = [line for section in sections if section for line in (Text(), *section)][1:]
    has_styles = (out.isatty() or os.environ.get("FORCE_COLOR")) and not is_dumb_terminal()
    has_colour = not os.environ.get("NO_COLOR")
    written = (ln.with_escapes(has_colour=has_colour) if has_styles else ln.plain for ln in lines)
    out.write("".join(f"{line}\n" for line in written))
    out.flush()
