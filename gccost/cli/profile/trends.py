# SPDX-License-Identifier: GPL-2.0-or-later
"""Whether a container was still growing at the end. docs/leaks.md has the rule.

Time is the process's own work, in 20 periods. Two things are known of the site that adds to a
container: when the entries that are in it were born, and how much of the site walks saw live.

                            born                  kept
    a leak                  all along             rises to the end
    a queue that backs up   lately                rises to the end
    loaded, then used       early                 levels off
    a full cache, a ring    lately, or all along  levels off
    batches                 lately                rises and falls
"""

from itertools import pairwise
from typing import NamedTuple

from .heap import HeapPoint
from .holders import PERIODS, Container, Content
from .places import Place

_LEAST_BYTES = 2 * 2**20
_LEAST_SHARE = 0.1  # of the peak of live data
_STILL_ALLOCATING = 950  # thousandths of the work
# From this period on, a site must have gained this share of the container's entries.
_LEAST_GAINS = {PERIODS // 2: 0.25, 3 * PERIODS // 4: 0.1}
_LEVEL = 0.99  # of its most, at which a site has stopped growing
_FIRST_JUDGED = 12  # the period from which entries must keep coming
_FEWEST_RISES = 4
_FEW_BLOCKS = 2  # a Buffer grows by replacing one block
_BLOCKS_PER_SLOT = 4

Series = list[int | None]  # by period, the most words that a walk saw; None if none fell there


class Ages(NamedTuple):
    """What the tool knows of one container's past."""

    born: list[int]  # its entries' words, by period
    kept: Series  # of its adder, in the whole heap
    own_words: int  # of its own block
    made: int  # the period of that block
    seen: int  # the period in which it was measured


class SiteLife(NamedTuple):
    last_allocated: int  # in thousandths of the work
    died: int  # words, before the end and after leaving the minor heap


class Past(NamedTuple):
    """What the tool knows of the process."""

    sites: dict[Place, SiteLife]
    history: list[HeapPoint]
    instructions: int
    peak_bytes: int

    def series_of(self, site: Place) -> Series:
        series: Series = [None] * PERIODS
        for point in self.history:
            period = min(PERIODS * point.instructions // max(self.instructions, 1), PERIODS - 1)
            series[period] = max(series[period] or 0, point.sites[site])
        return series


def _before_it_went(kept: Series) -> Series:
    """The walk at exit sees that a local variable has gone, which is no fall."""
    most = max(words or 0 for words in kept)
    return kept if kept[-1] == most else [*kept[:-1], None]


def _rises_to_the_end(kept: Series, words: int) -> bool:
    highs = [max(each or 0 for each in kept[: period + 1]) for period in range(PERIODS)]
    seen = [(each, high) for each, high in zip(kept, highs, strict=True) if each is not None]
    has_levelled = any(high >= _LEVEL * highs[-1] for _, high in seen[:-1])
    was_dropped = any(2 * each < high and 5 * high >= highs[-1] for each, high in seen)
    gains = (highs[-1] - highs[start - 1] >= share * words for start, share in _LEAST_GAINS.items())
    return not has_levelled and not was_dropped and all(gains)


def _never_falls(site: Place, past: Past) -> bool:
    """Over the walks before the end, of which enough must be in the second half."""
    points = [point for point in past.history if point.cycle is not None]
    late = {point.sites[site] for point in points if 2 * point.instructions >= past.instructions}
    steps = pairwise(point.sites[site] for point in points)
    return len(late) >= _FEWEST_RISES and all(b >= _LEVEL * a for a, b in steps)


def _keeps_coming(ages: Ages, entries: Content, life: SiteLife) -> bool:
    """The last of several batches may be born all through the end too, but has no old entries."""
    born = ages.born[: ages.seen + 1]
    tenths = (born[start : start + 2] for start in range(_FIRST_JUDGED, ages.seen, 2))
    is_last_batch = not any(born[: PERIODS // 3]) and 2 * life.died >= entries.words
    return ages.seen > _FIRST_JUDGED and all(map(any, tenths)) and not is_last_batch


def _is_full_array(container: Container, ages: Ages) -> bool:
    """As from Array.init. One that is replaced when full has entries that are older than it."""
    slots, entries = ages.own_words, container.entries
    is_made_with_them = entries.site == container.site and slots > PERIODS
    is_full = slots <= 2 * entries.blocks
    has_slot_each = entries.blocks <= _BLOCKS_PER_SLOT * slots or is_made_with_them
    is_older = not any(ages.born[: max(ages.made - 1, 0)])
    return entries.blocks > _FEW_BLOCKS and is_full and has_slot_each and is_older


def growing_entries(container: Container, ages: Ages, past: Past, is_local: bool) -> Content | None:
    """Its adder's blocks, or its largest contents: a table of ten keys may have ten long lists."""

    def rises(content: Content, kept: Series) -> bool:
        life = past.sites.get(content.site)
        if life is None or life.last_allocated < _STILL_ALLOCATING:
            return False
        return _rises_to_the_end(_before_it_went(kept) if is_local else kept, content.words)

    def is_replaced_by_larger() -> bool:
        sizes = {words for words in ages.kept if words}
        return entries.blocks <= _FEW_BLOCKS and len(sizes) >= _FEWEST_RISES

    least = max(_LEAST_BYTES, _LEAST_SHARE * past.peak_bytes)
    if container.own_bytes < least or _is_full_array(container, ages):
        return None
    entries = container.entries
    if rises(entries, ages.kept) and (
        _keeps_coming(ages, entries, past.sites[entries.site])
        or _never_falls(entries.site, past)
        or (is_replaced_by_larger() and 2 * entries.bytes >= container.own_bytes)
    ):
        return entries
    for content in container.contents:
        kept = past.series_of(content.site)
        is_mostly_here = 2 * content.words >= max(words or 0 for words in kept)
        is_large = content.site != entries.site and 2 * content.bytes >= least
        if (
            is_large
            and is_mostly_here
            and rises(content, kept)
            and _never_falls(content.site, past)
        ):
            return content
    return None
