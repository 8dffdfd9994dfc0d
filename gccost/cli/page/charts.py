# SPDX-License-Identifier: GPL-2.0-or-later
"""Charts over the run's instructions. Positions are percentages, from the top left as in SVG."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import count
from typing import NamedTuple

from ..profile.heap import WORD_BYTES, HeapPoint
from ..profile.model import Profile
from ..profile.places import Place
from ..text import abbreviated, size

_MOST_STEPS = 5  # along an axis
_NAMED_SITES = 4  # page.css has a colour for each
_LEAST_SHARE = 0.02  # of the peak of live words, for a named site

Points = list[tuple[int, int]]  # instructions, and a value


class Series(NamedTuple):
    label: str
    style: str
    points: str  # as in <polyline>


@dataclass(frozen=True)
class Chart:
    title: str
    series: list[Series]  # from the back to the front
    x_ticks: list[tuple[float, str]]
    y_ticks: list[tuple[float, str]]


def _step(most: int, steps: Iterable[int]) -> int:
    return next(step for step in steps if step * _MOST_STEPS >= most)


def _decimal_step(most: int) -> int:
    return _step(most, (digit * 10**power for power in count() for digit in (1, 2, 5)))


def _binary_step(most: int) -> int:
    return _step(most, (2**power for power in count()))


def _chart(
    title: str,
    series: list[tuple[str, str, Points]],
    instructions: int,
    step_for: Callable[[int], int],
    y_label: Callable[[int], str],
) -> Chart:
    def x(time: int) -> float:
        return round(100 * time / right, 2)

    def y(value: int) -> float:
        return round(100 - 100 * value / top, 2)

    most = max(1, *(value for _, _, points in series for _, value in points))
    step = step_for(most)
    top, right = most + -most % step, max(instructions, 1)
    return Chart(
        title,
        [
            Series(label, style, " ".join(f"{x(time)},{y(value)}" for time, value in points))
            for label, style, points in series
        ],
        [(x(time), abbreviated(time)) for time in range(0, right + 1, _decimal_step(right))],
        [(y(value), y_label(value) if value else "0") for value in range(0, top + 1, step)],
    )


def _largest_sites(history: list[HeapPoint]) -> list[Place]:
    peaks: Counter[Place] = Counter()
    for point in history:
        peaks |= point.sites
    least = _LEAST_SHARE * max(point.live_words for point in history)
    return [site for site, words in peaks.most_common(_NAMED_SITES) if words >= least]


def heap_size(profile: Profile) -> Chart | None:
    """The major heap as a line, over its live words stacked by site."""

    def area(words: list[int]) -> Points:
        edge = [(p.instructions, n * WORD_BYTES) for p, n in zip(history, words, strict=True)]
        return [(edge[0][0], 0), *edge, (edge[-1][0], 0)]

    history = profile.heap.history if profile.heap else []
    if len(history) < 2:
        return None
    named = _largest_sites(history)
    rest = "Live, from other sites" if named else "Live"
    series = [(rest, "area", area([point.live_words for point in history]))]
    for n in range(len(named), 0, -1):
        stacked = [sum(point.sites[site] for site in named[:n]) for point in history]
        series.append((named[n - 1].located, f"area site{n}", area(stacked)))
    if sizes := [(p.instructions, p.heap_words * WORD_BYTES) for p in history if p.heap_words]:
        series.append((f"Major heap, at most {size(max(n for _, n in sizes))}", "line", sizes))
    return _chart("Heap size and live data", series, profile.total["Ir"], _binary_step, size)


def major_cycles(profile: Profile) -> Chart | None:
    history = profile.heap.history if profile.heap else []
    ends = [(point.instructions, point.cycle) for point in history if point.cycle is not None]
    if not ends:
        return None
    points = [(0, 0)]
    for time, cycle in ends:
        # The heap is not walked in every cycle, and a slope stands for those between two walks.
        if cycle == points[-1][1] + 1:
            points.append((time, cycle - 1))
        points.append((time, cycle))
    # The last may be unfinished, so this can pass the runtime's own count by one.
    series = [("Major cycles", "line gc", points)]
    return _chart("Collections", series, profile.total["Ir"], _decimal_step, abbreviated)
