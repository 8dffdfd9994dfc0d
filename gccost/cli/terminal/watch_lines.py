# SPDX-License-Identifier: GPL-2.0-or-later
"""`gccost watch` for a pipe, a log or a shared terminal: a line for each interval, then totals."""

import time
from typing import TextIO

from ..text import printable
from ..watching.interval import Counts, Interval
from . import watch_view, watch_words
from .layout import show
from .line import Text
from .table import place_label

_UNKNOWN = "GC unknown"
_SAMPLED = {
    "minor GC": "minor",
    "major GC": "major",
    "GC in kernel": "kernel",
    "lost samples": "lost",
    "resident": "resident",
}


def _line(interval: Interval) -> str:
    if interval.is_idle:
        return " | ".join(["idle", *map(" ".join, watch_words.memory_facts(interval).items())])
    if interval.gc_share is None:
        return f"{_UNKNOWN}: {interval.why_unknown}"
    facts = watch_words.facts(interval)
    fields = [f"GC {watch_words.gc_share(interval)}", f"CPU {facts.pop('CPU')}"]
    if isinstance(interval.work, Counts):
        phases = {name: watch_words.share(interval, n) for name, n in watch_words.phases(interval)}
        groups = [phases, facts]
        groups += ({"top cause": place_label(s).plain} for s, _ in interval.work.top_causes(1))
        groups += (
            {"growing": f"{place_label(each.site).plain} {watch_words.gain(each)}"}
            for each in (interval.memory.growing or [])[:1]
        )
    else:
        groups = [{short: facts[name] for name, short in _SAMPLED.items() if name in facts}]
    fields += (", ".join(map(" ".join, group.items())) for group in groups if group)
    return " | ".join(fields)


class Lines:
    def __init__(self, out: TextIO, subject: str) -> None:
        self._out, self._subject = out, subject
        self._said: str | None = None

    def show(self, interval: Interval, total: Interval) -> None:
        line = _line(interval)
        if line == self._said and line.startswith(_UNKNOWN):
            line = _UNKNOWN  # a cause is given once
        else:
            self._said = line
        self._out.write(f"{time.strftime('%T')} {printable(line)}\n")

    def finish(self, total: Interval) -> None:
        head = [Text(), *watch_view.head(self._subject, total)]
        show([head, *watch_view.tables({"Total": total})], self._out)
