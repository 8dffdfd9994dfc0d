# SPDX-License-Identifier: GPL-2.0-or-later
"""The figures of an interval in words, for the plain lines and for the live view."""

from ..profile.heap import WORD_BYTES
from ..text import percent, size
from ..watching.interval import Counts, Interval, Samples
from ..watching.memory import Growing


def share(interval: Interval, part: int | None) -> str:
    if part is None or not interval.work or interval.share(part) is None:
        return "-" if interval.is_idle else "?"
    return percent(part, interval.work.total)


def gc_share(interval: Interval) -> str:
    """With the sampling error, in points."""
    if interval.gc_share is None:
        return "idle" if interval.is_idle else "unknown"
    words = share(interval, interval.gc)
    if isinstance(interval.work, Samples):
        words += f" ± {100 * interval.work.error(interval.gc_share):.1f}"
    return words


def whole(interval: Interval) -> str:
    """What the shares are of."""
    if isinstance(interval.work, Samples):
        return "CPU time" if interval.work.sees_kernel else "user CPU time"
    return "instructions"


def phases(interval: Interval) -> list[tuple[str, int]]:
    """Those that ran, the largest first."""
    known = (interval.work.phases if interval.work else None) or {}
    return sorted(((name, n) for name, n in known.items() if n > 0), key=lambda each: -each[1])


def _per_second(rate: float | None) -> str:
    return "?" if rate is None else f"{rate:,.{1 if 0 < rate < 100 else 0}f}/s"


def _words_per_second(rate: float | None) -> str:
    return "?" if rate is None else f"{size(round(rate * WORD_BYTES))}/s"


def _sampled_facts(interval: Interval, samples: Samples) -> dict[str, str]:
    parts = {
        "minor GC": samples.in_generation("minor"),
        "major GC": samples.in_generation("major"),
        "GC in kernel": samples.in_kernel(collector_only=True),
        "all kernel": samples.in_kernel(collector_only=False),
    }
    words = {name: share(interval, n) for name, n in parts.items() if n is not None}
    words["samples"] = f"{samples.total:,}"
    return words | ({"lost samples": f"{samples.lost:,}"} if samples.lost else {})


def _counted_facts(interval: Interval, counts: Counts) -> dict[str, str]:
    rates = (
        ("minor GCs", "minor", _per_second),
        ("major GCs", "major", _per_second),
        ("allocated", "allocated_words", _words_per_second),
        ("promoted", "promoted_words", _words_per_second),
    )
    words = {
        name: in_words(interval.rate(event))
        for name, event, in_words in rates
        if counts.events.get(event) is not None
    }
    levels = {
        "heap": counts.heap_words and counts.heap_words * WORD_BYTES,
        "C memory": counts.c_bytes,
    }
    return words | {name: size(n) for name, n in levels.items() if n is not None}


def memory_facts(interval: Interval) -> dict[str, str]:
    levels = {"resident": interval.memory.resident_bytes, "live": interval.memory.live_bytes}
    return {name: size(n) for name, n in levels.items() if n is not None}


def gain(growing: Growing) -> str:
    return f"+{size(growing.gained_words * WORD_BYTES)}"


def facts(interval: Interval) -> dict[str, str]:
    """All that is measured for this runtime, but the phases and the causes."""
    words = {"CPU": f"{interval.cpu_seconds / interval.seconds:.0%}"}
    if isinstance(interval.work, Samples):
        words |= _sampled_facts(interval, interval.work)
    elif isinstance(interval.work, Counts):
        words |= _counted_facts(interval, interval.work)
    return words | memory_facts(interval)


def notes(interval: Interval) -> list[str]:
    if isinstance(interval.work, Samples) and not interval.work.sees_kernel:
        return ["Kernel time is left out; it needs sudo, or kernel.perf_event_paranoid=1."]
    return []
