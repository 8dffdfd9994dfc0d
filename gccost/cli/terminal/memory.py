# SPDX-License-Identifier: GPL-2.0-or-later
"""The size of the heap over the run, as a row of bars."""

from bisect import bisect_right

from rich.text import Text

from ..profile.heap import WORD_BYTES, Heap
from ..profile.model import Profile
from ..text import abbreviated
from .layout import Cell, aligned

_BARS = "▁▂▃▄▅▆▇█"
_CHART_WIDTH = 40


def _chart(title: str, points: list[tuple[int, int]], instructions: int, most: int) -> list[Cell]:
    """`points` are (instructions, words). Each column shows the last one that it has reached."""
    times = [time for time, _ in points]
    columns = ""
    for column in range(1, _CHART_WIDTH + 1):
        reached = bisect_right(times, instructions * column // _CHART_WIDTH)
        columns += _BARS[points[reached - 1][1] * (len(_BARS) - 1) // most] if reached else " "
    peak = max(words for _, words in points)
    return [title, columns, f"{abbreviated(peak)} words", f"{peak * WORD_BYTES / 2**20:,.1f} MiB"]


def heap_charts(profile: Profile, heap: Heap) -> list[Text]:
    series = {
        "Major heap": [(p.instructions, p.heap_words) for p in heap.history if p.heap_words],
        "Live": [(point.instructions, point.live_words) for point in heap.history],
    }
    if len(heap.history) < 2:
        return []
    most = max(1, *(words for points in series.values() for _, words in points))
    rows = [_chart(title, s, profile.total["Ir"], most) for title, s in series.items() if s]
    return aligned(["", "Over the run, at each major cycle", "Peak", ""], rows, left={0, 1})
