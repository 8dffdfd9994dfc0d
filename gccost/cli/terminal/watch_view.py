# SPDX-License-Identifier: GPL-2.0-or-later
"""`gccost watch` for a terminal: the last interval beside the totals, under a chart of the past."""

from collections import deque
from itertools import zip_longest
from typing import TextIO

from rich.console import Console, Group
from rich.live import Live
from rich.text import Text

from ..profile.heap import WORD_BYTES
from ..text import percent, size
from ..watching.interval import Counts, Interval
from . import watch_words
from .layout import COLLECTOR, HEADING, QUIET, WARNING, Cell, aligned, styled
from .table import place_label

_BLOCKS = " ▁▂▃▄▅▆▇█"
_ASCII_BLOCKS = " ...::###"
_CHART_ROWS = 5
_AXIS_WIDTH = 5
_LONGEST_HISTORY = 1000
_MOST_PHASES = 6
_MOST_CAUSES = 3


def head(subject: str, interval: Interval) -> list[Text]:
    title = [styled(subject, HEADING)]  # last, since it may be long
    if runtime := interval.runtime:
        title.insert(0, styled(runtime.description))
    line = styled(f"GC {watch_words.gc_share(interval)}", f"{HEADING} {COLLECTOR}")
    if interval.is_idle:
        line = styled("Idle", HEADING)
    elif interval.gc_share is None:
        line.append_text(styled(f": {interval.why_unknown}"))
    else:
        line = Text.assemble(line, f" of {watch_words.whole(interval)}")
        if interval.is_total:
            line.append(
                f", in {interval.seconds:.1f} s that used {interval.cpu_seconds:.1f} s of CPU"
            )
    notes = (styled(note, QUIET) for note in watch_words.notes(interval))
    return [styled("    ").join(title), line, *notes]


def _phase_table(columns: dict[str, Interval]) -> list[Text]:
    intervals = list(columns.values())
    names = dict.fromkeys(name for each in intervals for name, _ in watch_words.phases(each))
    rows: list[list[Cell]] = [[styled("GC", COLLECTOR), *map(watch_words.gc_share, intervals)]]
    for name in list(names)[: None if len(columns) == 1 else _MOST_PHASES]:
        shares = (watch_words.share(i, dict(watch_words.phases(i)).get(name, 0)) for i in intervals)
        rows.append([f"  {name}", *shares])
    return aligned(["Phase", *columns], rows, left={0})


def _fact_table(columns: dict[str, Interval]) -> list[Text]:
    facts = [watch_words.facts(interval) for interval in columns.values()]
    rows = [[name, *(each.get(name, "-") for each in facts)] for name in facts[-1]]
    return aligned(["", *columns], rows, left={0})


def _cause_table(interval: Interval) -> list[Text]:
    causes = interval.work.top_causes() if isinstance(interval.work, Counts) else []
    if not causes or interval.gc_share is None:
        return []
    whole = sum(n for _, n in causes)
    rows: list[list[Cell]] = [
        [styled(percent(n, whole), COLLECTOR), place_label(site)]
        for site, n in causes[:_MOST_CAUSES]
    ]
    return aligned(["GC caused", "Site"], rows, left={1})


def _growth_table(interval: Interval) -> list[Text]:
    rows: list[list[Cell]] = [
        [
            styled(watch_words.gain(each), WARNING),
            size(each.live_words * WORD_BYTES),
            place_label(each.site),
        ]
        for each in (interval.memory.growing or [])[:_MOST_CAUSES]
    ]
    return aligned(["Growing", "Live", "Site"], rows, left={2}) if rows else []


def tables(columns: dict[str, Interval]) -> list[list[Text]]:
    """The last column is the totals."""
    intervals = list(columns.values())
    if intervals[-1].gc_share is None:
        return [
            [styled(" ".join(fact)) for fact in watch_words.memory_facts(intervals[-1]).items()]
        ]
    left, right = _phase_table(columns), _fact_table(columns)
    width = max(line.cell_len for line in left) + 4
    pairs = zip_longest(left, right, fillvalue=Text())
    beside = [Text.assemble(a, " " * (width - a.cell_len), b) for a, b in pairs]
    return [beside, _cause_table(intervals[0]), _growth_table(intervals[-1])]


def chart(history: list[float | str], period: float, blocks: str) -> list[Text]:
    """A column for each interval: its share, or a mark on the floor."""
    steps = len(blocks) - 1
    lines = []
    for row in reversed(range(_CHART_ROWS)):
        label = {_CHART_ROWS - 1: "100%", 0: "0%"}.get(row, "")
        line = Text.assemble((f"{label:>{_AXIS_WIDTH - 1}} ", QUIET))
        for share in history:
            if isinstance(share, str):
                line.append(" " if row else share, QUIET)
            else:
                height = max(1, round(share * steps * _CHART_ROWS)) - row * steps
                line.append(blocks[min(steps, max(0, height))], COLLECTOR)
        lines.append(line)
    legend = f"GC share, a column each {period:g} s; . is idle, ? unknown"
    return [*lines, styled(" " * _AXIS_WIDTH + legend, QUIET)]


class View:
    def __init__(self, out: TextIO, subject: str, period: float) -> None:
        self._subject, self._period = subject, period
        self._history = deque[float | str](maxlen=_LONGEST_HISTORY)
        self._console = Console(file=out, highlight=False)
        self._live = Live(
            Group(styled(subject, HEADING), styled("Measuring", QUIET)),
            console=self._console,
            auto_refresh=False,
            redirect_stdout=False,
            redirect_stderr=False,
        )
        self._live.start(refresh=True)
        self._console.show_cursor()  # or it would stay hidden if we were killed

    def _draw(self, columns: dict[str, Interval]) -> None:
        history = list(self._history)[-max(1, self._console.width - _AXIS_WIDTH - 1) :]
        blocks = _ASCII_BLOCKS if self._console.options.ascii_only else _BLOCKS
        title, *summary = head(self._subject, next(iter(columns.values())))
        sections = [chart(history, self._period, blocks), *filter(None, tables(columns))]
        body = Text("\n\n").join(Text("\n").join(section) for section in sections)
        for text in title, body:
            text.no_wrap, text.overflow = True, "crop"
        self._live.update(Group(title, *summary, Text(), body), refresh=True)

    def show(self, interval: Interval, total: Interval) -> None:
        mark = "." if interval.is_idle else "?"
        self._history.append(mark if interval.gc_share is None else interval.gc_share)
        self._draw({"Now": interval, "So far": total})

    def finish(self, total: Interval) -> None:
        self._draw({"Total": total})
        self._live.stop()
