# SPDX-License-Identifier: GPL-2.0-or-later
"""A watched process's memory, and which sites keep more and more of it."""

from typing import NamedTuple

from ..profile.heap import WORD_BYTES
from ..profile.places import Place

_FEWEST_RISES = 3
_LEAST_GAIN = 2**20 // WORD_BYTES
_LEAST_RISE = 1.01
_PATIENCE = 2  # walks without a new high, after which a site has levelled off


class Growing(NamedTuple):
    site: Place
    live_words: int
    gained_words: int  # since it began to rise, or since watching did


class Levels(NamedTuple):
    """At the end of an interval. Live data is as of the tool's last walk of the heap."""

    resident_bytes: int | None = None
    live_words: int | None = None
    live_c_bytes: int | None = None
    growing: list[Growing] | None = None

    @property
    def live_bytes(self) -> int | None:
        words = self.live_words
        return None if words is None else words * WORD_BYTES + (self.live_c_bytes or 0)


class _Climb(NamedTuple):
    start: int
    high: int
    rises: int = 0
    stalls: int = 0

    def after(self, words: int) -> "_Climb":
        if words >= _LEAST_RISE * self.high:
            return _Climb(self.start, words, self.rises + 1)
        if 2 * words < self.high or self.stalls + 1 >= _PATIENCE:
            return _Climb(self.high, self.high)  # the next batch must pass this one to count
        return self._replace(stalls=self.stalls + 1)


class Trends:
    """A site is growing once three walks have each found it at a new high."""

    def __init__(self) -> None:
        self._climbs: dict[Place, _Climb] = {}
        self._latest: tuple[dict[Place, int], int | None] = {}, None

    def growing(self, live: dict[Place, int], walks: int | None) -> list[Growing]:
        """Takes the words of the largest sites, and the number of walks so far."""
        if (live, walks) != self._latest:
            self._latest = live, walks
            for site in self._climbs.keys() | live.keys():
                words, climb = live.get(site, 0), self._climbs.get(site)
                self._climbs[site] = climb.after(words) if climb else _Climb(words, words)
        found = [
            Growing(site, live[site], live[site] - climb.start)
            for site, climb in self._climbs.items()
            if climb.rises >= _FEWEST_RISES and live.get(site, 0) - climb.start >= _LEAST_GAIN
        ]
        return sorted(found, key=lambda each: -each.gained_words)
