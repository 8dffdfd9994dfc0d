# SPDX-License-Identifier: GPL-2.0-or-later
"""Whether a container was still growing at the end. docs/findings.md has the rule.

Time is the process's own work, in 20 periods. Two things are known of the site that adds to a
container: when the entries that are in it were born, and how much of the site walks saw live.

                            born                  kept
    a leak                  all along             rises to the end
    a queue that backs up   lately                rises to the end
    loaded, then used       early                 levels off
    a full cache, a ring    lately, or all along  levels off
    batches                 lately                rises and falls
"""

from itertools import groupby, pairwise
from statistics import mean, median
from typing import NamedTuple

from .heap import HeapPoint
from .holders import PERIODS, Container, Content
from .places import Place

_LEAST_SHARE = 0.1  # of the peak of live data
# From this period on, a site must have gained this share of the container's entries.
_LEAST_GAINS = {PERIODS // 2: 0.25, 3 * PERIODS // 4: 0.1}
_LEVEL = 0.99  # of its most, at which a site has stopped growing
_FIRST_JUDGED = 12  # the period from which entries must keep coming
# Of the mean rate of births, in the last quarter. A leak into a list that each step searches slows
# its program down, and still has 0.54.
_LEAST_PACE = 0.4
_FEWEST_RISES = 4  # different sizes that walks saw in the second half
_FEWEST_DOUBLINGS = 3  # of a Buffer's one block
_FEWEST_LULLS = 3  # between the rounds in which a container grows
_LULL = 0.25  # of the mean rate of births; a period seldom lies wholly between two rounds
_LAST_WALK = 800  # thousandths; the tool walks at least once in each fifth of the work
_RESIZE_PERIODS = 3  # that a table may take to move to a larger array
_FEW_BLOCKS = 2  # a block that is being replaced, and its successor
_CELL_WORDS = 3.5  # between a list's cell and a table's
_LARGEST_RECORD = 32  # in words; a larger block is taken for an array
_BLOCKS_PER_SLOT = 4  # that one element of an array may be made of
_FILLING = 10  # instructions for each word, in a program that does nothing but allocate


class _Standard(NamedTuple):
    least_bytes: int
    last_allocated: int  # in thousandths of the work


_LASTING = _Standard(4 * 2**20, 950)
# Many a short program builds a result in a local variable, and ends as soon as it has read it.
_LOCAL = _Standard(8 * 2**20, 980)

Series = list[int | None]  # by period, the most words that a walk saw; None if none fell there


def period_of(thousandths: int) -> int:
    return min(thousandths * PERIODS // 1000, PERIODS - 1)


class Ages(NamedTuple):
    """What the tool knows of one container's past."""

    born: list[int]  # its entries' words, by period
    kept: Series  # of its adder, in the whole heap
    own_words: int  # of its own block
    made: int  # the period of that block
    seen: int  # the period in which it was measured
    written_after: int  # of a Buffer: a time, in thousandths, since which it has changed


class SiteLife(NamedTuple):
    last_allocated: int  # in thousandths of the work
    died: int  # words, before the end and after leaving the minor heap


class Past(NamedTuple):
    """What the tool knows of the process."""

    sites: dict[Place, SiteLife]
    history: list[HeapPoint]
    instructions: int
    peak_bytes: int
    own_instructions: int  # without the collector's
    allocated_words: int

    def period_of_point(self, point: HeapPoint) -> int:
        by_instructions = 1000 * point.instructions // max(self.instructions, 1)
        return period_of(by_instructions if point.time is None else point.time)

    def series_of(self, site: Place) -> Series:
        series: Series = [None] * PERIODS
        for point in self.history:
            period = self.period_of_point(point)
            series[period] = max(series[period] or 0, point.sites[site])
        return series


def _resizing(born: list[int]) -> range:
    """The periods in which a table moved to its present array, which shows as a lump of births.

    Meanwhile it takes no entries, and a walk sees both arrays.
    """
    lump = born.index(max(born))
    others = [words for period, words in enumerate(born) if words and period != lump]
    is_lump = born[lump] > 2 * median(others or [0])
    return range(lump, min(lump + _RESIZE_PERIODS, PERIODS - 1)) if is_lump else range(0)


def _before_it_went(kept: Series) -> Series:
    """The walk at exit sees that a local variable has gone, which is no fall."""
    most = max(words or 0 for words in kept)
    return kept if kept[-1] == most else [*kept[:-1], None]


def _highs(kept: Series) -> list[int]:
    return [max(words or 0 for words in kept[: period + 1]) for period in range(PERIODS)]


def _was_dropped(kept: Series) -> bool:
    highs = _highs(kept)
    seen = ((words, high) for words, high in zip(kept, highs, strict=True) if words is not None)
    return any(2 * words < high and 5 * high >= highs[-1] for words, high in seen)


def _rises_to_the_end(kept: Series, words: int) -> bool:
    highs = _highs(kept)
    seen = [high for each, high in zip(kept, highs, strict=True) if each is not None]
    has_levelled = any(high >= _LEVEL * highs[-1] for high in seen[:-1])
    gains = (highs[-1] - highs[start - 1] >= share * words for start, share in _LEAST_GAINS.items())
    return not has_levelled and not _was_dropped(kept) and all(gains)


def _never_falls(site: Place, past: Past) -> bool:
    """Over the walks before the end, of which enough must be in the second half."""
    points = [point for point in past.history if point.cycle is not None]
    late = {point.sites[site] for point in points if 2 * past.period_of_point(point) >= PERIODS}
    steps = pairwise(point.sites[site] for point in points)
    return len(late) >= _FEWEST_RISES and all(b >= _LEVEL * a for a, b in steps)


def _keeps_coming(ages: Ages, entries: Content, life: SiteLife) -> bool:
    """The last of several batches may be born all through the end too, but has no old entries."""
    born, resizing = ages.born[: ages.seen + 1], _resizing(ages.born)
    is_busy = [words > 0 or period in resizing for period, words in enumerate(born)]
    tenths = (is_busy[start : start + 2] for start in range(_FIRST_JUDGED, ages.seen, 2))
    is_last_batch = not any(born[: PERIODS // 3]) and 2 * life.died >= entries.words
    return ages.seen > _FIRST_JUDGED and all(map(any, tenths)) and not is_last_batch


def _has_slowed(ages: Ages) -> bool:
    """As a memo table does while it fills. Walks may be too few to show that.

    A late resize is left out, since neither its lump nor its lull tells of the pace.
    """
    born, resizing = ages.born[: ages.seen + 1], _resizing(ages.born)
    if resizing and 2 * resizing.start > len(born):
        born = [words for period, words in enumerate(born) if period not in resizing]
    return mean(born[-max(len(born) // 4, 1) :]) < _LEAST_PACE * mean(born)


def _keeps_doubling(ages: Ages, kept: Series) -> bool:
    """A Buffer grows by replacing its block, so it is level for up to half of its life."""
    sizes = {words.bit_length() for words in kept if words}
    is_recent = any(ages.born[PERIODS // 2 - 1 :])
    return is_recent and len(sizes) >= _FEWEST_DOUBLINGS and not _was_dropped(kept)


def _is_a_stage(entries: Content, kept: Series, past: Past) -> bool:
    """The output of a compiler's pass begins late, or grows as its input dies."""
    totals = [
        point.live_words
        for point in past.history
        if point.cycle is not None and 10 * point.sites[entries.site] >= entries.words
    ]
    is_exchanged = len(totals) > 2 and 2 * (totals[-1] - min(totals)) < entries.words
    return is_exchanged or not any(kept[: PERIODS // 2])


def _grows_in_rounds(ages: Ages) -> bool:
    """The run may end in the lull between two rounds, if that is about as long as the others."""
    least = _LULL * mean(ages.born)
    born = (words if words > least else 0 for words in ages.born)
    stretches = [list(words) for _, words in groupby(born, key=bool)]
    last_lull = 0 if stretches[-1][0] else len(stretches.pop())
    lulls = [len(words) for words in stretches[1:] if not words[0]]
    rounds = [sum(words) for words in stretches if words[0]]
    if len(lulls) < _FEWEST_LULLS or last_lull > max(lulls) + 1 or _was_dropped(ages.kept):
        return False
    highs = _highs(ages.kept)
    before_last = highs[PERIODS - last_lull - len(stretches[-1]) - 1]
    return (
        rounds[-1] >= _LEAST_PACE * median(rounds)
        and 2 * (highs[-1] - before_last) >= rounds[-1]
        and highs[-1] - highs[PERIODS // 2 - 1] >= _LEAST_GAINS[PERIODS // 2] * sum(rounds)
    )


def _is_full_array(container: Container, ages: Ages) -> bool:
    """As from Array.init. One that is replaced when full has entries that are older than it."""
    slots, entries = ages.own_words, container.entries
    is_made_with_them = entries.site == container.site and slots > _LARGEST_RECORD
    is_full = slots <= 2 * entries.blocks
    has_slot_each = entries.blocks <= _BLOCKS_PER_SLOT * slots or is_made_with_them
    is_older = not any(ages.born[: max(ages.made - 1, 0)])
    return entries.blocks > _FEW_BLOCKS and is_full and has_slot_each and is_older


def _still_allocates(site: Place, past: Past, is_local: bool) -> bool:
    least = (_LOCAL if is_local else _LASTING).last_allocated
    return site in past.sites and past.sites[site].last_allocated >= least


def _adder_grows(container: Container, ages: Ages, past: Past, is_local: bool) -> bool:
    entries = container.entries
    kept = _before_it_went(ages.kept) if is_local else ages.kept
    still_allocates = _still_allocates(entries.site, past, is_local)
    if entries.blocks <= _FEW_BLOCKS:
        is_filling = still_allocates or ages.written_after >= _LAST_WALK
        is_most = 2 * entries.bytes >= container.own_bytes
        return is_filling and is_most and _keeps_doubling(ages, kept)
    if not still_allocates or (is_local and _is_a_stage(entries, kept, past)):
        return False
    resizing = _resizing(ages.born)
    kept = [None if period in resizing else words for period, words in enumerate(kept)]
    return _rises_to_the_end(kept, entries.words) and (
        _keeps_coming(ages, entries, past.sites[entries.site]) or _never_falls(entries.site, past)
    )


def _content_grows(content: Content, past: Past, is_local: bool) -> bool:
    """The history is by site, so it speaks for a container only if that has most of the site."""
    kept = past.series_of(content.site)
    kept = _before_it_went(kept) if is_local else kept
    return (
        _still_allocates(content.site, past, is_local)
        and not (is_local and _is_a_stage(content, kept, past))
        and 2 * content.words >= _highs(kept)[-1]
        and _rises_to_the_end(kept, content.words)
        and _never_falls(content.site, past)
    )


def _is_all_that_it_does(container: Container, past: Past) -> bool:
    """A program that only fills a variable, and then ends, has built its result."""
    words = container.retained_words
    # A later dump may hold more than it saw allocated, and then tells nothing.
    is_most = 0.8 * past.allocated_words <= words <= past.allocated_words
    return is_most and past.own_instructions < _FILLING * words


def growing_entries(container: Container, ages: Ages, past: Past, is_local: bool) -> Content | None:
    """Its adder's blocks, or others: a table of ten keys may have ten ever longer lists."""
    least = max((_LOCAL if is_local else _LASTING).least_bytes, _LEAST_SHARE * past.peak_bytes)
    if container.own_bytes < least or _is_full_array(container, ages):
        return None
    if is_local and _is_all_that_it_does(container, past):
        return None
    entries, has_slowed = container.entries, _has_slowed(ages)
    is_one_block = entries.blocks <= _FEW_BLOCKS
    if (is_one_block or not has_slowed) and _adder_grows(container, ages, past, is_local):
        return entries
    if not (is_one_block or is_local) and _grows_in_rounds(ages):
        return entries
    others = (each for each in container.contents if each.site != entries.site)
    growing = [content for content in others if _content_grows(content, past, is_local)]
    if 2 * sum(content.bytes for content in growing) < least:
        return None
    if not (is_one_block or has_slowed):
        return entries
    # The cells of a list or a table are small, and are made by the line to change.
    return min(
        growing, key=lambda content: abs(content.words / max(content.blocks, 1) - _CELL_WORDS)
    )
