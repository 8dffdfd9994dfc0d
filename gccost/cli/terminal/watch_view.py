# SPDX-License-Identifier: GPL-2.0-or-later
"""What `gccost watch` shows: the last interval beside the totals, and a chart of the past."""

from itertools import zip_longest

from ..profile.heap import WORD_BYTES
from ..text import percent, size
from ..watching.interval import Counts, Interval
from . import watch_words
from .layout import COLLECTOR, HEADING, QUIET, WARNING, Cell, aligned, styled
from .line import Text
from .table import place_label

_CHART_ROWS = 5
AXIS_WIDTH = 5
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
        line += styled(f": {interval.why_unknown}")
    else:
        line += f" of {watch_words.whole(interval)}"
        if interval.is_total:
            line += f", in {interval.seconds:.1f} s that used {interval.cpu_seconds:.1f} s of CPU"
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
    width = max(line.width for line in left) + 4
    pairs = zip_longest(left, right, fillvalue=Text())
    beside = [a + " " * (width - a.width) + b for a, b in pairs]
    return [beside, _cause_table(intervals[0]), _growth_table(intervals[-1])]


def chart(history: list[float | str], period: float, blocks: str) -> list[Text]:
    """A column for each interval: its share, or a mark on the floor."""
    steps = len(blocks) - 1
    lines = []
    for row in reversed(range(_CHART_ROWS)):
        label = {_CHART_ROWS - 1: "100%", 0: "0%"}.get(row, "")
        spans = [(f"{label:>{AXIS_WIDTH - 1}} ", QUIET)]
        for share in history:
            if isinstance(share, str):
                spans.append((" " if row else share, QUIET))
            else:
                height = max(1, round(share * steps * _CHART_ROWS)) - row * steps
                spans.append((blocks[min(steps, max(0, height))], COLLECTOR))
        lines.append(Text.of(spans))
    legend = f"GC share, a column each {period:g} s; . is idle, ? unknown"
    return [*lines, styled(" " * AXIS_WIDTH + legend, QUIET)]
