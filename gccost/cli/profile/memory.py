# SPDX-License-Identifier: GPL-2.0-or-later
"""How much memory a process had, at its peak and at the end. None means not measured."""

from dataclasses import dataclass
from typing import NamedTuple

from .places import Place

# What resident memory is made of. With the audit off, `c` is unknown and within `other`.
RESIDENT_PARTS = ("live", "free_heap", "minor_heaps", "c", "stacks", "other")


class Levels(NamedTuple):
    """At a dump, or at exit."""

    live_words: int | None
    live_c_bytes: int | None
    resident_bytes: int | None
    heap_bytes: int | None  # the resident part of the major heap


@dataclass(frozen=True)
class Memory:
    """The peaks need not fall at one moment."""

    peak_live_words: int | None = 0
    peak_live_bytes: int | None = 0  # with the C memory that live blocks own
    peak_heap_words: int | None = 0
    peak_c_bytes: int | None = 0
    peak_resident_bytes: int | None = 0
    resident: dict[str, int | None] | None = None  # at that peak, by RESIDENT_PARTS
    space_overhead: int | None = None  # the free space that the collector aims at, in percent
    end: Levels | None = None


class DroppedFibers(NamedTuple):
    """Fibers that nothing could resume, while the program still ran."""

    place: Place  # that started them
    number: int
    bytes: int
