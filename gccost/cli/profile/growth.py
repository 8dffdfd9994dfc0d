# SPDX-License-Identifier: GPL-2.0-or-later
"""Sites whose live words keep growing."""

from itertools import pairwise

from .heap import Heap, HeapPoint
from .places import Place

_POINTS = 4
_LEAST_GAP = 0.12  # of the run, between two of the points
_LEAST_STEP = 1.05
_LEAST_SHARE = 0.02  # of the live words
_LEAST_WORDS = 10_000


def _last_points(history: list[HeapPoint], instructions: int) -> list[HeapPoint]:
    """The last four measurements of the heap that are well apart.

    There are none if the very last is in the first half of the run, where data is still loading.
    """
    chosen: list[HeapPoint] = []
    for point in reversed(history):
        if not chosen or chosen[-1].instructions - point.instructions >= _LEAST_GAP * instructions:
            chosen.append(point)
    if len(chosen) < _POINTS or 2 * chosen[0].instructions < instructions:
        return []
    return chosen[_POINTS - 1 :: -1]


def _growing_over(points: list[HeapPoint]) -> set[Place]:
    return {
        site
        for site, words in (points[-1].sites.items() if points else ())
        if words >= max(_LEAST_WORDS, _LEAST_SHARE * points[-1].live_words)
        and all(b.sites[site] >= _LEAST_STEP * a.sites[site] > 0 for a, b in pairwise(points))
    }


def growing_sites(heap: Heap, instructions: int) -> set[Place]:
    """A structure that is dropped just before exit has still grown, so exit may be left out."""
    cycles = [point for point in heap.history if point.cycle is not None]
    return set().union(
        *(_growing_over(_last_points(h, instructions)) for h in (cycles, heap.history))
    )
