# SPDX-License-Identifier: GPL-2.0-or-later
"""What a process did in an interval. Intervals add up to the totals."""

import math
from collections import Counter
from dataclasses import dataclass, field, replace
from typing import Self

from ..profile.model import Runtime
from ..profile.places import Place
from .memory import Levels
from .roles import EITHER, GENERATIONS, Role

IDLE_BELOW = 0.01  # of one CPU, which leaves room for a runtime's timer thread
_Z = 1.96  # for 95%


@dataclass
class Samples:
    counts: Counter[tuple[Role, bool]] = field(default_factory=Counter)  # True in the kernel
    visible_phases: frozenset[str] = frozenset()
    shows_generations: bool = True
    sees_kernel: bool = True
    lost: int = 0
    unsure: int = 0  # counted as the program, though their stacks could not tell

    @property
    def total(self) -> int:
        return self.counts.total()

    @property
    def phases(self) -> dict[str, int] | None:
        if not self.visible_phases:
            return None
        phases = dict.fromkeys(sorted(self.visible_phases), 0)
        for (role, _), n in self.counts.items():
            if role.is_collector:
                phases[role.name] += n
        return phases

    @property
    def parts(self) -> dict[str, int]:
        parts = Counter[str]()
        for (role, _), n in self.counts.items():
            if not role.is_collector:
                parts[role.name] += n
        return parts

    def in_generation(self, name: str) -> int | None:
        if not self.shows_generations or name not in map(GENERATIONS.get, self.visible_phases):
            return None
        if any(role.generation == EITHER for role, _ in self.counts):
            return None
        return sum(n for (role, _), n in self.counts.items() if role.generation == name)

    def in_kernel(self, *, collector_only: bool) -> int | None:
        if not self.sees_kernel:
            return None
        counts = ((role, n) for (role, in_kernel), n in self.counts.items() if in_kernel)
        return sum(n for role, n in counts if role.is_collector or not collector_only)

    def error(self, share: float) -> float:
        """The longer arm of Wilson's interval, which is not 0 at 0% or 100%, plus the unsure."""
        n = self.total
        spread = _Z * math.sqrt(n * share * (1 - share) + _Z**2 / 4)
        return (spread + _Z**2 * abs(0.5 - share)) / (n + _Z**2) + self.unsure / n

    def __add__(self, later: Self) -> "Samples":
        phases = self.visible_phases | later.visible_phases
        return Samples(
            self.counts + later.counts,
            phases,
            self.shows_generations and later.shows_generations,
            later.sees_kernel,
            self.lost + later.lost,
            self.unsure + later.unsure,
        )


@dataclass
class Counts:
    """The tool's exact figures."""

    seconds: float  # between the answers, which do not come exactly at the interval's ends
    total: int  # instructions
    phases: dict[str, int] | None
    events: dict[str, int | None]  # collections of each kind, and words
    # Instructions, by the site's id. They can fall, if the tool gives a site's cost to another.
    causes: dict[int, int] | None
    sites: dict[int, Place]
    heap_words: int | None  # this and the next are levels, at the end
    c_bytes: int | None

    def _with(self, earlier: Self, sign: int) -> Self:
        """A count that is None in `earlier`, before the runtime was recognised, is taken as 0."""
        phases, causes = Counter(self.phases or {}), Counter(self.causes or {})
        phases.update({name: sign * n for name, n in (earlier.phases or {}).items()})
        causes.update({key: sign * n for key, n in (earlier.causes or {}).items()})
        return replace(
            self,
            seconds=self.seconds + sign * earlier.seconds,
            total=self.total + sign * earlier.total,
            sites=earlier.sites | self.sites,
            phases=None if self.phases is None else dict(phases),
            events={
                name: None if n is None else n + sign * (earlier.events.get(name) or 0)
                for name, n in self.events.items()
            },
            causes=None if self.causes is None else dict(causes),
        )

    def __add__(self, later: Self) -> Self:
        return later._with(self, 1)

    def __sub__(self, earlier: Self) -> Self:
        return self._with(earlier, -1)

    def top_causes(self, limit: int | None = None) -> list[tuple[Place, int]]:
        by_site = Counter[Place]()
        for key, n in (self.causes or {}).items():
            by_site[self.sites[key]] += n
        return (+by_site).most_common(limit)


@dataclass
class Interval:
    seconds: float
    cpu_seconds: float
    runtime: Runtime | None
    work: Samples | Counts | None
    problem: str | None = None  # why the share is unknown: the cause and the remedy
    is_total: bool = False
    memory: Levels = field(default_factory=Levels)

    @property
    def is_idle(self) -> bool:
        return not self.is_total and self.cpu_seconds < IDLE_BELOW * self.seconds

    def share(self, part: int | None) -> float | None:
        if part is None or self.is_idle or self.problem or not self.work or not self.work.total:
            return None
        return part / self.work.total

    @property
    def gc(self) -> int | None:
        phases = self.work.phases if self.work else None
        return None if phases is None else sum(phases.values())

    def number(self, event: str) -> int | None:
        return (
            self.work.events.get(event)
            if isinstance(self.work, Counts) and not self.problem
            else None
        )

    def rate(self, event: str) -> float | None:
        """In a second."""
        n = self.number(event)
        if n is None or not isinstance(self.work, Counts) or self.work.seconds <= 0:
            return None
        return n / self.work.seconds

    @property
    def gc_share(self) -> float | None:
        return self.share(self.gc)

    @property
    def why_unknown(self) -> str:
        """For an interval that is not idle, and has no share."""
        return self.problem or "the process ran too little to measure"

    def as_total(self) -> Self:
        return replace(self, is_total=True)

    def __add__(self, later: Self) -> "Interval":
        work = later.work or self.work
        if self.work and later.work:
            work = self.work + later.work  # type: ignore[operator]  # a source has one kind
        seconds, cpu_seconds = self.seconds + later.seconds, self.cpu_seconds + later.cpu_seconds
        total = Interval(seconds, cpu_seconds, later.runtime or self.runtime, work, is_total=True)
        # A process that has ended has no memory, so the totals keep the last that was seen.
        total.memory = self.memory if later.memory.resident_bytes is None else later.memory
        if total.gc is None:
            total.problem = later.problem or self.problem
        return total
