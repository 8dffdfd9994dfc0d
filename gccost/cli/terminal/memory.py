# SPDX-License-Identifier: GPL-2.0-or-later
"""Where the memory goes."""

from bisect import bisect_right

from rich.text import Text

from ..profile.growth import growing_sites
from ..profile.heap import WORD_BYTES, Heap, Site
from ..profile.model import Profile
from ..text import abbreviated, count, percent
from .causes import place_label
from .layout import QUIET, WARNING, Cell, styled, table

_BARS = "▁▂▃▄▅▆▇█"
_CHART_WIDTH = 40
_LEAST_SHARE = 0.001  # of the live words, for a row that was not asked for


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
    return table(["", "Over the run, at each major cycle", "Peak", ""], rows, left={0, 1})


def _fates(site: Site) -> list[Cell]:
    words = site.words
    total = (words["allocated"] or 0) + (words["major"] or 0)
    fates = words["died_young"], words["died_promoted"], words["died_major"], words["live_at_exit"]
    return ["?" if n is None else percent(n, total) for n in fates]


def live_table(profile: Profile, heap: Heap, top: int) -> list[Text]:
    def row(site: Site) -> list[Cell]:
        label = place_label(site.id)
        if site.id in growing:
            label.append_text(styled("  keeps growing", WARNING))
        words = (abbreviated(site.words[key]) for key in ("peak_live", "live_at_exit"))
        return [*words, *_fates(site), label]

    growing = growing_sites(heap, profile.total["Ir"])
    peaks = {site.id: peak for site in heap.sites if (peak := site.words["peak_live"])}
    sites = sorted((site for site in heap.sites if site.id in peaks), key=lambda s: -peaks[s.id])
    if not sites:
        return []
    least = _LEAST_SHARE * sum(peaks.values())
    shown = [
        site
        for rank, site in enumerate(sites)
        if top == 0 or (rank < top and peaks[site.id] >= least) or site.id in growing
    ]
    fates = ["Died young", "Promoted, died", "Major, died", "Stayed"]
    headings = ["Peak live words", "At exit", *fates, "Site"]
    lines = table(headings, map(row, shown), left={len(headings) - 1})
    if hidden := len(sites) - len(shown):
        lines.append(styled(count(hidden, "more site"), QUIET))
    return lines
