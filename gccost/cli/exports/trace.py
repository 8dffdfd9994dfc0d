# SPDX-License-Identifier: GPL-2.0-or-later
"""The timeline in the JSON trace format that Perfetto opens."""

from collections.abc import Iterator

from ..profile.heap import WORD_BYTES
from ..profile.timeline import Pause, Timeline
from ..profile.values import Json
from ..text import printable

# The format has no other unit than time.
CLOCK = "the clock is instructions: 1 us is 1 instruction"


def _names(timeline: Timeline, command: str) -> Iterator[Json]:
    kept, all_pauses = len(timeline.pauses), timeline.lengths.total()
    thinning = f"; {kept:,} of {all_pauses:,} pauses" if kept < all_pauses else ""
    threads = sorted({(pause.pid, pause.thread) for pause in timeline.pauses})
    for pid in dict.fromkeys(pid for pid, _ in threads):
        name = f"[{CLOCK}{thinning}] {printable(command)}"
        yield {"ph": "M", "name": "process_name", "pid": pid, "args": {"name": name}}
    for pid, thread in threads:
        arguments = {"name": "GC on thread"}
        yield {"ph": "M", "name": "thread_name", "pid": pid, "tid": thread, "args": arguments}


def _events(pause: Pause) -> Iterator[Json]:
    for span in pause.spans:
        details = {"phase": span.phase, "reason": span.reason, "heap_words": span.heap_words}
        yield {
            "ph": "X",
            "cat": "gc",
            "name": span.kind,
            "pid": pause.pid,
            "tid": pause.thread,
            "ts": span.start,
            "dur": span.length,
            "args": {"instructions": span.length, **details},
        }
        if span.heap_words is not None:
            yield {
                "ph": "C",
                "name": "major heap",
                "pid": pause.pid,
                "ts": span.start + span.length,
                "args": {"bytes": span.heap_words * WORD_BYTES},
            }


def trace(timeline: Timeline, command: str) -> Json:
    pauses = sorted(timeline.pauses, key=lambda pause: pause.spans[0].start)
    return {
        "traceEvents": [*_names(timeline, command), *(e for p in pauses for e in _events(p))],
        "otherData": {
            "clock": CLOCK,
            "pauses": timeline.lengths.total(),
            "pauses_kept": len(pauses),
            "spans": timeline.span_counts,
            "instructions": timeline.span_instructions,
        },
    }
