# SPDX-License-Identifier: GPL-2.0-or-later
"""How live data differs: between two runs at their peaks, or two dumps of one process."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from ..profile.heap import WORD_BYTES, Site
from ..profile.holders import Container, Snapshot
from ..profile.model import Function, Profile
from .alignment import Pair
from .matching import match_holders
from .sides import Sides

_Item = TypeVar("_Item")

# Walks can miss one minor heap of a peak, so two equal runs may seem to differ by this much.
LEAST_LIVE_GROWTH = 2 * 2**20
_LEAST_RESIDENT_GROWTH = 8 * 2**20  # free heap comes and goes with the timing of major cycles
_NOTABLE_GROWTH = 1.25


@dataclass(frozen=True)
class SizeChange(Sides[_Item]):
    """An item that is too small to be listed counts as absent."""

    old_bytes: int | None
    new_bytes: int | None

    @property
    def bytes(self) -> int:
        return (self.new_bytes or 0) - (self.old_bytes or 0)


@dataclass(frozen=True)
class MemoryComparison:
    at_ends: bool  # of two dumps; otherwise at the peaks
    resident: tuple[int | None, int | None]  # old and new bytes, or None if unknown
    live: tuple[int | None, int | None]  # with the C memory that it owns
    holders: list[SizeChange[Container]] | None
    sites: list[SizeChange[Site]] | None

    @property
    def has_more_live(self) -> bool:
        return _has_grown(*self.live, LEAST_LIVE_GROWTH)

    @property
    def has_more_resident(self) -> bool:
        """As when fibers or C blocks are lost, which are not live."""
        least = LEAST_LIVE_GROWTH if None in self.live else _LEAST_RESIDENT_GROWTH
        return _has_grown(*self.resident, least)


def _has_grown(old: int | None, new: int | None, least: int) -> bool:
    return old is not None and new is not None and new >= max(_NOTABLE_GROWTH * old, old + least)


def _are_dumps_of_one_process(old: Profile, new: Profile) -> bool:
    a, b = old.dump, new.dump
    return (
        bool(a and b and a.pid == b.pid and a.number != b.number) and old.commands == new.commands
    )


def _levels(profile: Profile, at_end: bool) -> tuple[int | None, int | None]:
    """Resident, and live."""
    memory = profile.memory
    if not (memory and memory.end):
        return None, None
    if not at_end:
        return memory.peak_resident_bytes, memory.peak_live_bytes
    words, c_bytes, resident, _ = memory.end
    return resident, None if words is None else words * WORD_BYTES + (c_bytes or 0)


def _snapshot(profile: Profile, at_end: bool) -> Snapshot | None:
    return (profile.holders.end if at_end else profile.holders.peak) if profile.holders else None


def _changes(pairs: list[Pair[_Item]], size: Callable[[_Item], int]) -> list[SizeChange[_Item]]:
    changes = [SizeChange(a, b, size(a) if a else None, size(b) if b else None) for a, b in pairs]
    sized = [change for change in changes if change.old_bytes or change.new_bytes]
    return sorted(sized, key=lambda change: (-abs(change.bytes), -size(change.latest)))


def compare_memory(
    old: Profile, new: Profile, functions: list[Pair[Function]], sites: list[Pair[Site]] | None
) -> MemoryComparison:
    at_ends = _are_dumps_of_one_process(old, new)
    resident, live = zip(_levels(old, at_ends), _levels(new, at_ends), strict=True)
    by_holder = by_site = None
    if (before := _snapshot(old, at_ends)) and (after := _snapshot(new, at_ends)):
        pairs = match_holders(before.holders, after.holders, functions)
        by_holder = _changes(pairs, lambda container: container.bytes)
    if sites is not None and None not in live:
        key = "live_at_exit" if at_ends else "live_at_peak"
        by_site = _changes(sites, lambda site: (site.words[key] or 0) * WORD_BYTES)
    return MemoryComparison(at_ends, resident, live, by_holder, by_site)
