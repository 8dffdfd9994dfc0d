# SPDX-License-Identifier: GPL-2.0-or-later
"""How long the collector holds up the program, and what the kernel does for each role."""

from collections import Counter

from rich.text import Text

from ..profile.heap import WORD_BYTES
from ..profile.kernel import Kernel
from ..profile.model import Profile
from ..profile.timeline import Pause, Timeline
from ..text import abbreviated, count, size
from .layout import COLLECTOR, HEADING, QUIET, Cell, styled, table

PERCENTILES = {"median": 50, "p90": 90, "p99": 99, "max": 100}
_LONGEST_SHOWN = 5


def _pause_row(pause: Pause) -> list[Cell]:
    main, heap = max(pause.spans, key=lambda span: span.length), pause.spans[-1].heap_words
    work = main.kind if main.phase == main.kind else f"{main.kind} ({main.phase})"
    more = f", and {len(pause.spans) - 1} more" if len(pause.spans) > 1 else ""
    return [
        styled(abbreviated(pause.length), COLLECTOR),
        abbreviated(pause.spans[0].start),
        str(pause.thread),
        "?" if heap is None else size(heap * WORD_BYTES),
        work + more,
        main.reason or "?",
    ]


def pause_table(timeline: Timeline) -> list[Text]:
    if not timeline.pauses:
        return []
    lengths = [f"{name} {abbreviated(timeline.percentile(p))}" for name, p in PERCENTILES.items()]
    title = f"{count(timeline.lengths.total(), 'pause')}, in instructions: "
    headings = ["Longest", "Began at", "Thread", "Heap", "Collection", "Reason"]
    return [
        styled(title, HEADING).append_text(styled(", ".join(lengths), "not bold")),
        *table(headings, map(_pause_row, timeline.longest(_LONGEST_SHOWN)), left={4, 5}),
        styled("'gccost trace' puts them on a timeline.", QUIET),
    ]


def kernel_table(profile: Profile, kernel: Kernel) -> list[Text]:
    def row(role: str) -> list[Cell]:
        is_phase = profile.roles is not None and role in profile.roles.phases
        return [
            styled(f"GC {role}", COLLECTOR) if is_phase else role if profile.roles else "all",
            f"{calls[role]:,}",
            f"{nanoseconds[role] / 1e6:,.2f}",
            f"{kernel.calls[role, 'memory']:,}",
            f"{kernel.nanoseconds[role, 'memory'] / 1e6:,.2f}",
        ]

    calls: Counter[str] = Counter()
    nanoseconds: Counter[str] = Counter()
    for key in kernel.calls:
        calls[key[0]] += kernel.calls[key]
        nanoseconds[key[0]] += kernel.nanoseconds[key]
    roles = [role for role, _ in nanoseconds.most_common()]
    headings = ["Kernel work for", "System calls", "CPU ms", "For memory", "CPU ms"]
    return table(headings, map(row, roles), left={0}) if roles else []
