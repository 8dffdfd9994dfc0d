# SPDX-License-Identifier: GPL-2.0-or-later
"""What advice rests on, beyond the sites: settings, major cycles, stores and mechanisms."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple, TypeVar

from .places import FunctionId, Place

# Estimates, from samples. A link is a store by which one dead block got another promoted.
STORE_COUNTS = ("integers", "boxes", "pointers", "links_from_young", "links_from_old")

_Key = TypeVar("_Key")


def added(rows: Iterable[tuple[_Key, Counter[str]]]) -> dict[_Key, Counter[str]]:
    sums: dict[_Key, Counter[str]] = {}
    for key, counts in rows:
        sums.setdefault(key, Counter()).update(counts)
    return sums


def store_count(counts: Counter[str]) -> int:
    return counts["integers"] + counts["boxes"] + counts["pointers"]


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

    @cached_property
    def all_stores(self) -> int:
        return sum(map(store_count, self.stores.values()))

    @property
    def all_cycles(self) -> Cycles:
        return Cycles(*map(sum, zip(Cycles(0, 0, 0, 0), *self.cycles, strict=True)))

    @cached_property
    def stores_by_function(self) -> dict[str, Counter[str]]:
        return added((place.function, counts) for place, counts in self.stores.items())

    @cached_property
    def _stores_by_line(self) -> dict[tuple[str | None, int | None], Counter[str]]:
        return added((place[1:], counts) for place, counts in self.stores.items())

    def stores_at(self, place: Place) -> Counter[str]:
        """Inlined code keeps its line, but not its function."""
        found = self._stores_by_line.get(place[1:]) if place.line else self.stores.get(place)
        return found or Counter()


class Timing(NamedTuple):
    """A native run of the same command, which was sampled."""

    cpu_nanoseconds: int
    samples: int
    gc_samples: int
    error_permille: int  # of the collector's share, at 95% confidence
