# SPDX-License-Identifier: GPL-2.0-or-later
"""The collector's pauses. Times and lengths are in instructions."""

from collections import Counter
from dataclasses import dataclass
from itertools import accumulate
from typing import NamedTuple

from .values import Record, number, number_or_none, text_or_none


class Span(NamedTuple):
    """One collection, or one slice of one."""

    kind: str
    phase: str  # the one that took longest
    start: int  # counts all threads of the process
    length: int  # counts its own thread
    reason: str | None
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


def _pause(pid: int, thread: int, *rows: list[object]) -> Pause:
    spans = [
        Span(
            str(kind), str(phase), number(start), number(n), text_or_none(why), number_or_none(heap)
        )
        for kind, phase, start, n, why, heap in rows
    ]
    if not spans:
        raise ValueError("an empty pause")
    return Pause(sum(span.length for span in spans), pid, number(thread), spans)


def read_timeline(record: Record, pid: int) -> Timeline:
    pauses = [_pause(pid, *row) for row in record["pauses"]]
    lengths = Counter({number(length): number(n) for length, n in record.get("lengths", [])})
    totals = record["totals"].items()
    return Timeline(
        pauses,
        lengths or Counter(pause.length for pause in pauses),
        Counter({kind: number(spans) for kind, (spans, _) in totals}),
        Counter({kind: number(instructions) for kind, (_, instructions) in totals}),
    )


def add_timelines(timelines: list[Timeline]) -> Timeline:
    total = Timeline([], Counter(), Counter(), Counter())
    for timeline in timelines:
        total.pauses += timeline.pauses
        total.lengths.update(timeline.lengths)
        total.span_counts.update(timeline.span_counts)
        total.span_instructions.update(timeline.span_instructions)
    return total
