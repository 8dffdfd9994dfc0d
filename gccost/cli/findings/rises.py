# SPDX-License-Identifier: GPL-2.0-or-later
"""Sites whose live data rises, for MLton and GHC, which show it only at some collections."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from ..profile.heap import NO_OWNER, WORD_BYTES, Heap, HeapPoint, Site
from ..profile.ids import Cause
from ..profile.model import Profile
from ..text import count, size

_LEAST_BYTES = 4 * 2**20
_LEAST_SHARE = 0.2  # of the peak of live data
_LEAST_STEP = 1.05
_FEWEST_STEPS = 2
_LONGEST_LULL = 150  # thousandths of the work


class Rise(NamedTuple):
    """The looks at the heap, up to a site's peak, between which it never fell."""

    site: Site
    points: list[HeapPoint]
    is_to_the_end: bool  # it was still rising at the last of them all, and had never been dropped

    @property
    def bytes(self) -> int:
        return self.points[-1].sites[self.site.id] * WORD_BYTES

    @property
    def message(self) -> str:
        first = self.points[0].sites[self.site.id] * WORD_BYTES
        return (
            f"Its live data rose from {size(first)} to {size(self.bytes)} "
            f"over {count(len(self.points), 'look')} at the heap in a row."
        )


def rises(profile: Profile) -> list[Rise]:
    """The largest first. An entry may be several objects, so their sizes count together."""
    found = list(_rises_of_any_size(profile))
    return found if sum(rise.bytes for rise in found) >= _LEAST_BYTES else []


def _rises_of_any_size(profile: Profile) -> Iterator[Rise]:
    heap = profile.heap or Heap()
    # GHC collects once more as it shuts down.
    points = [p for p in heap.history if p.cycle is not None and (p.time or 0) < 999]
    most = max((point.live_words for point in points), default=0)
    least = _LEAST_SHARE * max(most, _LEAST_BYTES / WORD_BYTES)
    large = (site for site in heap.sites if (site.words["peak_live"] or 0) >= least)
    for site in sorted(large, key=lambda site: -(site.words["peak_live"] or 0)):
        words = [point.sites[site.id] for point in points]
        if not words or site.id.function == NO_OWNER or Cause.STACK in site.causes:
            continue
        first = last = max(range(len(words)), key=lambda n: (words[n], n))
        while first and 0 < words[first - 1] <= words[first]:
            first -= 1
        steps = [n for n in range(first, last) if _LEAST_STEP * words[n] <= words[n + 1]]
        if len(steps) >= _FEWEST_STEPS and words[last] >= least:
            has_fallen = any(2 * later < each for each, later in pairwise(words[:last]))
            since_rising = (points[-1].time or 0) - (points[steps[-1] + 1].time or 0)
            is_to_the_end = since_rising < _LONGEST_LULL and not has_fallen
            yield Rise(site, points[first : last + 1], is_to_the_end and last == len(words) - 1)
