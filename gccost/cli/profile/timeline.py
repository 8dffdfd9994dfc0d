# SPDX-License-Identifier: GPL-2.0-or-later
"""The collector's pauses. Times and lengths are in instructions."""

from collections import Counter
from dataclasses import dataclass
from itertools import accumulate
from typing import NamedTuple

PERCENTILES = {"median": 50, "p90": 90, "p99": 99, "max": 100}


class Span(NamedTuple):
    """One collection, or one slice of one."""

    kind: str
    phase: str  # the one that took longest
    start: int  # counts all threads of the process
    length: int  # counts its own thread
    reason: str | None  # for display only
    heap_words: int | None


class Pause(NamedTuple):
    """Spans with none of the program between them."""

    length: int
    pid: int
    thread: int
    spans: list[Span]


@dataclass
class Timeline:
    """A long run keeps only some of its pauses. The other fields still cover them all."""

    pauses: list[Pause]
    lengths: Counter[int]  # to within 0.4% if not all pauses were kept
    span_counts: Counter[str]  # by kind
    span_instructions: Counter[str]

    def longest(self, limit: int) -> list[Pause]:
        return sorted(self.pauses, key=lambda pause: -pause.length)[:limit]

    def percentile(self, percent: int) -> int | None:
        """The shortest length that this share of the pauses stay within."""
        if not self.pauses:
            return None
        longest = max(pause.length for pause in self.pauses)
        lengths = sorted(self.lengths)
        ranks = accumulate(self.lengths[length] for length in lengths)
        least = percent * self.lengths.total()
        found = next(n for n, rank in zip(lengths, ranks, strict=True) if 100 * rank >= least)
        return longest if percent == 100 else min(found, longest)
