# SPDX-License-Identifier: GPL-2.0-or-later
"""What advice rests on, beyond the sites: settings, major cycles, stores and mechanisms."""

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from .places import FunctionId, Place

# Estimates, from samples. A link is a store by which one dead block got another promoted.
STORE_COUNTS = ("integers", "boxes", "pointers", "links_from_young", "links_from_old")


class Cycles(NamedTuple):
    """One major cycle, or in a long run, several in a row."""

    number: int
    marked_words: int
    kept_words: int
    freed_words: int


@dataclass
class Evidence:
    # By the runtime's names. Those on which the terms of a sum disagree are left out.
    settings: dict[str, int] = field(default_factory=dict)
    setter: Place | None = None  # the line that chose them, if the program itself did
    cycles: list[Cycles] = field(default_factory=list)
    stores: dict[Place, Counter[str]] = field(default_factory=dict)  # by STORE_COUNTS
    list_searcher: FunctionId | None = None  # that walks the free list
    ephemeron_marking: int = 0  # instructions within the phase "mark"
    idle_wakings: int = 0
    spawner: Place | None = None  # of the most domains

    @property
    def all_cycles(self) -> Cycles:
        return Cycles(*map(sum, zip(Cycles(0, 0, 0, 0), *self.cycles, strict=True)))

    def stores_at(self, place: Place) -> Counter[str]:
        """Inlined code keeps its line, but not its function."""
        found: Counter[str] = Counter()
        for each, counts in self.stores.items():
            if each == place or (place.line and each[1:] == place[1:]):
                found.update(counts)
        return found


class Timing(NamedTuple):
    """A native run of the same command, which was sampled."""

    cpu_nanoseconds: int
    samples: int
    gc_samples: int
    error_permille: int  # of the collector's share, at 95% confidence
