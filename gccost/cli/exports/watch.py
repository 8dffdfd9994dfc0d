# SPDX-License-Identifier: GPL-2.0-or-later
"""`gccost watch --json`: an object on a line for each interval."""

import json
import time
from dataclasses import asdict
from typing import TextIO

from ..profile.model import COLLECTION_KINDS
from ..profile.values import Json
from ..watching.interval import Counts, Interval, Samples
from .report import FORMAT_VERSION

_WORDS = "allocated_words", "promoted_words"
_MOST_CAUSES = 10


def _shares(interval: Interval, parts: dict[str, int] | None) -> Json | None:
    if parts is None or interval.gc_share is None:
        return None
    return {name: interval.share(n) for name, n in parts.items()}


def _sampled(interval: Interval, samples: Samples) -> Json:
    share, gc = interval.gc_share, interval.gc
    gc_kernel = None if gc is None else samples.in_kernel(collector_only=True)
    return {
        "gc_share_error": None if share is None else samples.error(share),
        "minor_share": interval.share(samples.in_generation("minor")),
        "major_share": interval.share(samples.in_generation("major")),
        "gc_user_share": interval.share(gc and gc - (gc_kernel or 0)),
        "gc_kernel_share": interval.share(gc_kernel),
        "kernel_share": interval.share(samples.in_kernel(collector_only=False)),
        "kernel_sampled": samples.sees_kernel,
        "parts": _shares(interval, samples.parts),
        "samples": samples.total,
        "lost_samples": samples.lost,
    }


def _growing(interval: Interval) -> list[Json] | None:
    if interval.memory.growing is None:
        return None
    return [
        site._asdict() | {"live_words": words, "gained_words": gained}
        for site, words, gained in interval.memory.growing
    ]


def _counted(interval: Interval, counts: Counts | None) -> Json:
    causes = None
    if counts and counts.causes is not None and not interval.problem:
        causes = [site._asdict() | {"caused_Ir": n} for site, n in counts.top_causes(_MOST_CAUSES)]
    return {
        "Ir": counts and counts.total,
        "collections": {kind: interval.number(kind) for kind in COLLECTION_KINDS},
        "collections_per_second": {kind: interval.rate(kind) for kind in COLLECTION_KINDS},
        **{words: interval.number(words) for words in _WORDS},
        **{f"{words}_per_second": interval.rate(words) for words in _WORDS},
        "heap_words": counts and counts.heap_words,
        "c_bytes": counts and counts.c_bytes,
        "live_words": interval.memory.live_words,
        "live_c_bytes": interval.memory.live_c_bytes,
        "growing": _growing(interval),
        "causes": causes,
    }


class JsonLines:
    def __init__(self, out: TextIO, pid: int, source: str, *, with_totals: bool) -> None:
        self._out, self._with_totals = out, with_totals
        self._constants = {"format": FORMAT_VERSION, "source": source, "pid": pid}

    def show(self, interval: Interval, total: Interval) -> None:
        work, is_measured = interval.work, interval.is_idle or interval.gc_share is not None
        line = self._constants | {
            "total": interval.is_total,
            "time": round(time.time(), 3),
            "seconds": round(interval.seconds, 6),
            "cpu_seconds": round(interval.cpu_seconds, 6),
            "idle": interval.is_idle,
            "runtime": interval.runtime and asdict(interval.runtime),
            "problem": interval.problem if is_measured else interval.why_unknown,
            "resident_bytes": interval.memory.resident_bytes,
            "gc_share": interval.gc_share,
            "phases": _shares(interval, work.phases if work else None),
        }
        line |= _sampled(interval, work) if isinstance(work, Samples) else _counted(interval, work)
        self._out.write(f"{json.dumps(line)}\n")  # at once, since the program may write there too

    def finish(self, total: Interval) -> None:
        if self._with_totals:
            self.show(total, total)
