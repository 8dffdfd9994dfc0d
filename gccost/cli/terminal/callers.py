# SPDX-License-Identifier: GPL-2.0-or-later
"""gccost annotate --callers: what one function costs, and the paths that lead to it."""

from ..profile.heap import WORD_BYTES
from ..profile.model import Profile
from ..profile.paths import METRICS
from ..profile.places import shown
from ..tables.callers import Outward, caller_table, shortened
from ..tables.functions import Selection
from ..text import percent, size
from .layout import HEADING, QUIET, styled, wrapped
from .line import Text
from .table import drawn


def caller_lines(
    profile: Profile, function: str, start: list[Outward], selection: Selection
) -> list[Text]:
    if not start:
        return [
            styled(f"{shown(function)} ran, but no allocation was sampled in it or beneath it.")
        ]
    paths = [path for path, _ in start]
    caused = sum(path.caused for path in paths)
    run, gc = (percent(caused, profile.total[event]) for event in ("Ir", "GcIr"))
    sizes = (
        f"{metric.title}: {'?' if words is None else size(words * WORD_BYTES)}"
        for metric in METRICS.values()
        if metric.is_words
        for words in [metric.total(paths)]
    )
    heading = f"{shown(function)}, with all that it calls, causes {gc} of the GC's cost"
    lines = wrapped(styled(f"{heading}, {run} of the run", HEADING))
    lines += wrapped(styled("    ".join(sizes)))
    brief = [shortened(each, profile.packages) for each in start] if selection.top else start
    table = caller_table(function, brief, selection.top, selection.threshold)
    if not (table.items or table.left_out):
        return [*lines, styled("None of your code calls it.")]
    legend = "Each row calls the one above it. A < marks one of several callers."
    if brief != start:
        legend += " Calls within packages are left out; --top all shows them."
    return [*lines, Text(), *drawn(table), *wrapped(styled(legend, QUIET))]
