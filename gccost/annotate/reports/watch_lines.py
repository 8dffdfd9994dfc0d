# SPDX-License-Identifier: GPL-2.0-or-later
"""`gccost watch` for a pipe, a log or a shared terminal: a line for each interval, then totals."""

import time
from typing import TextIO

from rich.text import Text

from ..text import printable
from ..watching.interval import Counts, Interval
from . import watch_view, watch_words
from .causes import site_label
from .layout import show


def _line(interval: Interval) -> str:
    if interval.is_idle:
        return "idle"
    if interval.gc_share is None:
        return f"GC unknown: {watch_words.reason(interval)}"
    fields = [f"GC {watch_words.gc_share(interval):>5}"]
    figures = [f"{name} {words}" for name, words in watch_words.facts(interval).items()]
    fields.append(", ".join(figures))
    if isinstance(interval.work, Counts):
        phases = watch_words.phases(interval)
        fields.insert(1, ", ".join(f"{p} {watch_words.share(interval, n)}" for p, n in phases))
        fields += [f"top cause {site_label(site)}" for site, _ in interval.work.top_causes(1)]
    return " | ".join(filter(None, fields))


class Lines:
    def __init__(self, out: TextIO, subject: str) -> None:
        self._out, self._subject = out, subject

    def show(self, interval: Interval, total: Interval) -> None:
        print(time.strftime("%T"), printable(_line(interval)), file=self._out, flush=True)

    def finish(self, total: Interval) -> None:
        head = [Text(), *watch_view.head(self._subject, total)]
        show([head, *watch_view.tables({"Total": total})], self._out)
