# SPDX-License-Identifier: GPL-2.0-or-later
"""Memory in the terminal: its summary, its holders, and the heap over the run as bars."""

from bisect import bisect_right

from ..profile.heap import BYTECODE, NO_OWNER, WORD_BYTES, Heap
from ..profile.holders import Container
from ..profile.library import use_of_package
from ..profile.model import Profile
from ..profile.places import shown
from ..tables.memory import holder_table, holders_caption, is_near_peak, memory_summary
from ..text import size
from .layout import HEADING, Cell, aligned, styled, wrapped
from .line import Text
from .table import drawn

_BARS = "▁▂▃▄▅▆▇█"
_CHART_WIDTH = 40
_NOTABLE_BYTES = 2**20  # for a holder on the first screen, which also needs this share of live data
_NOTABLE_SHARE = 0.25


def _made_by(container: Container, profile: Profile) -> str:
    if use := use_of_package(profile, container.place):
        return f", made by {use.place.located} through {shown(use.callee)}"
    return "" if container.place.function == BYTECODE else f", made by {container.place.located}"


def memory_lines(profile: Profile) -> list[Text]:
    """A holder that grows is left to its finding."""
    lines = [f"Memory: {memory_summary(profile)}"]
    if (holders := profile.holders) and holders.peak and not holders.growing:
        least = max(_NOTABLE_BYTES, _NOTABLE_SHARE * holders.peak.bytes)
        bound = "" if is_near_peak(profile, holders.peak) else "at least "
        lines += (
            f"Largest holder: {bound}{size(each.bytes)}{_made_by(each, profile)}; {each.held_by}"
            for each in holders.peak.holders[:1]
            if each.bytes >= least and each.place.function != NO_OWNER
        )
    return [part for line in lines for part in wrapped(styled(line))]


def holder_lines(profile: Profile, top: int) -> list[Text]:
    snapshot = profile.at_peak
    if not (snapshot and snapshot.containers):
        return []
    return [
        styled(holders_caption(profile, snapshot), HEADING),
        *drawn(holder_table(profile, snapshot, top)),
    ]


def _chart(title: str, points: list[tuple[int, int]], instructions: int, most: int) -> list[Cell]:
    """`points` are (instructions, words). Each column shows the last one that it has reached."""
    times = [time for time, _ in points]
    columns = ""
    for column in range(1, _CHART_WIDTH + 1):
        reached = bisect_right(times, instructions * column // _CHART_WIDTH)
        columns += _BARS[points[reached - 1][1] * (len(_BARS) - 1) // most] if reached else " "
    peak = max(words for _, words in points)
    return [title, columns, size(peak * WORD_BYTES)]


def heap_charts(profile: Profile, heap: Heap) -> list[Text]:
    series = {
        "Major heap": [(p.instructions, p.heap_words) for p in heap.history if p.heap_words],
        "Live": [(point.instructions, point.live_words) for point in heap.history],
    }
    if len(heap.history) < 2:
        return []
    most = max(1, *(words for points in series.values() for _, words in points))
    rows = [_chart(title, s, profile.total["Ir"], most) for title, s in series.items() if s]
    return aligned(["", "Over the run", "Peak"], rows, left={0, 1})
