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


def _pause_facts(pause: Pause) -> dict[str, str]:
    main, heap = max(pause.spans, key=lambda span: span.length), pause.spans[-1].heap_words
    work = main.kind if main.phase == main.kind else f"{main.kind} ({main.phase})"
    more = f", and {len(pause.spans) - 1} more" if len(pause.spans) > 1 else ""
    return {
        "Longest": abbreviated(pause.length),
        "Began at": abbreviated(pause.spans[0].start),
        "Thread": str(pause.thread),
        "Heap": "?" if heap is None else size(heap * WORD_BYTES),
        "Collection": work + more,
        "Reason": main.reason or "?",
    }


def longest_pauses(profile: Profile, timeline: Timeline) -> list[dict[str, str]]:
    """A row for each, by heading."""
    absent = () if profile.is_ocaml else ("Heap", "Reason")
    return [
        {heading: text for heading, text in _pause_facts(pause).items() if heading not in absent}
        for pause in timeline.longest(_LONGEST_SHOWN)
    ]


def pause_lengths(timeline: Timeline) -> str:
    return ", ".join(
        f"{name} {abbreviated(timeline.percentile(p))}" for name, p in PERCENTILES.items()
    )


def pause_table(profile: Profile, timeline: Timeline) -> list[Text]:
    def row(length: str, *others: str) -> list[Cell]:
        return [styled(length, COLLECTOR), *others]

    longest = longest_pauses(profile, timeline)
    if not longest:
        return []
    title = f"{count(timeline.lengths.total(), 'pause')}, in instructions: "
    headings = list(longest[0])
    words = set(range(headings.index("Collection"), len(headings)))
    return [
        styled(title, HEADING).append_text(styled(pause_lengths(timeline), "not bold")),
        *table(headings, (row(*facts.values()) for facts in longest), left=words),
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
