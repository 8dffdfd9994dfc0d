# SPDX-License-Identifier: GPL-2.0-or-later
"""Call paths. Each site's figures are divided among the paths that lead to it."""

from collections.abc import Callable, Iterable, Iterator
from itertools import groupby, islice
from typing import NamedTuple

from ..grouping import grouped
from .places import Place, shown
from .values import sum_if_known

MOST_FRAMES = 1000  # a longer path keeps its innermost


class CallPath(NamedTuple):
    frames: tuple[Place, ...]  # outermost first; the last one allocated
    site: Place  # the last frame, or else the user's line that led to a package's
    caused: int  # instructions; the rest are words, as in Site.words
    allocated: int
    promoted: int
    major: int
    live_at_peak: int | None
    live_at_exit: int | None

    @property
    def all_words(self) -> int:
        return self.allocated + self.major

    @property
    def frames_to_site(self) -> tuple[Place, ...]:
        """Without those of a package at its end."""
        return self.frames[: len(self.frames) - self.frames[::-1].index(self.site)]


class Metric(NamedTuple):
    title: str
    of: Callable[[CallPath], int | None]
    is_words: bool = True  # and otherwise instructions

    def total(self, paths: Iterable[CallPath]) -> int | None:
        return sum_if_known([self.of(path) for path in paths])


METRICS = {
    "caused": Metric("GC caused", lambda path: path.caused, is_words=False),
    "allocated": Metric("Allocated", lambda path: path.all_words),
    "promoted": Metric("Promoted", lambda path: path.promoted),
    "live": Metric("Live at the peak", lambda path: path.live_at_peak),
}


def measured_metrics(paths: list[CallPath]) -> dict[str, Metric]:
    return {name: metric for name, metric in METRICS.items() if metric.total(paths) is not None}


def places_on(paths: Iterable[CallPath]) -> set[Place]:
    return set().union(*(path.frames for path in paths))


def _sum(group: list[CallPath]) -> CallPath:
    return CallPath(
        group[0].frames,
        group[0].site,
        sum(path.caused for path in group),
        sum(path.allocated for path in group),
        sum(path.promoted for path in group),
        sum(path.major for path in group),
        sum_if_known([path.live_at_peak for path in group]),
        sum_if_known([path.live_at_exit for path in group]),
    )


def add_paths(paths: Iterable[CallPath]) -> list[CallPath]:
    """Those with the same frames become one."""
    groups = grouped(paths, lambda path: path.frames).values()
    return [group[0] if len(group) == 1 else _sum(group) for group in groups]


def without_inner_calls(frames: Iterable[Place], packages: set[str]) -> Iterator[Place]:
    """Of the packages' frames on the way to a callback, the first is enough."""
    for is_package, run in groupby(frames, lambda place: place.function in packages):
        yield from islice(run, 1 if is_package else None)


def frame_names(paths: list[CallPath], first_lines: dict[str, Place]) -> dict[str, str]:
    """A name for each function that tells it from the others, where its frame has no line."""
    functions = {place.function for place in places_on(paths)}
    return {
        name: first_lines[name].located if name in first_lines else shown(name)
        for name in functions
    }
