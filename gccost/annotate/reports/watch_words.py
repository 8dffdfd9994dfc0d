# SPDX-License-Identifier: GPL-2.0-or-later
"""The figures of an interval in words, for the plain lines and for the live view."""

from ..profile.heap import WORD_BYTES
from ..text import percent, size
from ..watching.interval import Counts, Interval, Samples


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


def reason(interval: Interval) -> str:
    """Why the share is unknown."""
    return interval.problem or "the process ran too little to measure"


def phases(interval: Interval) -> list[tuple[str, int]]:
    """Those that ran, the largest first."""
    known = (interval.work.phases if interval.work else None) or {}
    return sorted(((name, n) for name, n in known.items() if n > 0), key=lambda each: -each[1])


def _per_second(rate: float | None) -> str:
    return "?" if rate is None else f"{rate:,.{1 if 0 < rate < 100 else 0}f}/s"


def _words_per_second(rate: float | None) -> str:
    return "?" if rate is None else f"{size(round(rate * WORD_BYTES))}/s"


def facts(interval: Interval) -> dict[str, str]:
    """All but the phases and the causes."""
    work = interval.work
    words = {"CPU": f"{interval.cpu_seconds / interval.seconds:.0%}"}
    if isinstance(work, Samples):
        words |= {
            "minor GC": share(interval, work.in_generation("minor")),
            "major GC": share(interval, work.in_generation("major")),
            "GC in kernel": share(interval, work.in_kernel(collector_only=True)),
            "all kernel": share(interval, work.in_kernel(collector_only=False)),
            "samples": f"{work.total:,}",
        }
        words |= {"lost samples": f"{work.lost:,}"} if work.lost else {}
    elif isinstance(work, Counts):
        words |= {
            "minor GCs": _per_second(interval.rate("minor")),
            "major GCs": _per_second(interval.rate("major")),
            "allocated": _words_per_second(interval.rate("allocated_words")),
            "promoted": _words_per_second(interval.rate("promoted_words")),
            "heap": "?" if work.heap_words is None else size(work.heap_words * WORD_BYTES),
            "C memory": "?" if work.c_bytes is None else size(work.c_bytes),
        }
    return words


def notes(interval: Interval) -> list[str]:
    if isinstance(interval.work, Samples) and not interval.work.sees_kernel:
        return ["Kernel time is left out; it needs sudo, or kernel.perf_event_paranoid=1."]
    return []
