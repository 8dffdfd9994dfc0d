# SPDX-License-Identifier: GPL-2.0-or-later
"""A major heap that is far larger than its live data. docs/findings.md has the rule."""

from collections.abc import Callable

from ...profile.heap import NO_OWNER, WORD_BYTES, Site
from ...profile.model import Profile
from ...profile.places import Place
from ...text import size
from ..finding import Diagnosis
from .settings import set_to
from .versions import can_compact

_LEAST_SLACK = 32 * 2**20
_PEAK_RATIO = 2.3  # of the heap to the peak of live data; the default settings aim at 2.2
_ADVISED_OVERHEAD = 40
_EMPTY_RATIO = 8  # of the heap to its live data, once most of that has died
_EMPTY_SHARE = 0.1  # of the run


def _site_with_most(profile: Profile, words: Callable[[Site], int]) -> Place:
    sites = profile.owned_sites
    return max(sites, key=words).id if sites else Place(NO_OWNER, None, None)


def _garbage(site: Site) -> int:
    return site.died_before_end("died_promoted") + site.died_before_end("died_major")


def _slack_at_peak(profile: Profile) -> Diagnosis | None:
    """Garbage piles up between major cycles."""
    memory = profile.memory
    if not (memory and memory.resident and memory.peak_live_words):
        return None
    heap = (memory.resident["live"] or 0) + (memory.resident["free_heap"] or 0)
    live = memory.peak_live_words * WORD_BYTES
    if heap < _PEAK_RATIO * live or heap - live < _LEAST_SLACK:
        return None
    advice = "Make less garbage in the major heap, as by using blocks again."
    if (memory.space_overhead or 0) > _ADVISED_OVERHEAD:
        advice = (
            f"{set_to(profile, space_overhead=_ADVISED_OVERHEAD)}; space_overhead is "
            f"{memory.space_overhead} now. The collector then works harder. Or make less garbage."
        )
    return Diagnosis(
        _site_with_most(profile, _garbage),
        (heap - live) // WORD_BYTES,
        None,
        f"The major heap reaches {size(heap)}, {heap / live:.1f} times the most that is live, "
        f"{size(live)}. This line leaves the most garbage in it.",
        advice,
        weight=f"{size(heap - live)} of slack",
        bytes=heap - live,
    )


def _slack_at_end(profile: Profile) -> Diagnosis | None:
    """Most data has died, and the heap has not shrunk. Exit itself proves nothing: locals die."""
    memory, history = profile.memory, profile.heap.history if profile.heap else []
    if not (memory and memory.end and (heap := memory.end.heap_bytes) and history):
        return None
    start = (1 - _EMPTY_SHARE) * profile.total["Ir"]
    before = [n for n, point in enumerate(history) if point.instructions <= start]
    late = history[before[-1] :] if before else []
    live = WORD_BYTES * max((point.live_words for point in late), default=0)
    has_died = WORD_BYTES * (memory.peak_live_words or 0) >= 2 * live
    if len(late) < 2 or not has_died or heap < _EMPTY_RATIO * live or heap - live < _LEAST_SLACK:
        return None
    advice = "Keep less at once, as by filtering data while it is loaded."
    if can_compact(profile):
        advice = "Call Gc.compact once, after the data has died. Or keep less of it at once."
    return Diagnosis(
        _site_with_most(profile, lambda s: (s.words["live_at_peak"] or 0) - late[0].sites[s.id]),
        (heap - live) // WORD_BYTES,
        None,
        f"The major heap stays at {size(heap)}, {heap / max(live, 1):,.0f} times its live data, "
        f"{size(live)}, to the end. It grew for data from this line, which has died.",
        advice,
        weight=f"{size(heap - live)} of slack",
        bytes=heap - live,
    )


def heap_slack(profile: Profile) -> list[Diagnosis]:
    return list(filter(None, [_slack_at_peak(profile) or _slack_at_end(profile)]))
