# SPDX-License-Identifier: GPL-2.0-or-later
"""How long the collector holds up the program."""

from ..profile.ids import Capability
from ..profile.model import Profile
from ..profile.timeline import PERCENTILES, Pause, Span, Timeline
from ..text import abbreviated
from .model import Column, Size, Table, Tone, Words, size_of

_LONGEST_SHOWN = 5


def pause_lengths(timeline: Timeline) -> str:
    return ", ".join(
        f"{name} {abbreviated(timeline.percentile(p))}" for name, p in PERCENTILES.items()
    )


def _main_span(pause: Pause) -> Span:
    return max(pause.spans, key=lambda span: span.length)


def _heap(pause: Pause) -> Size:
    return size_of(pause.spans[-1].heap_words)


def _collection(pause: Pause) -> Words:
    main = _main_span(pause)
    work = main.kind if main.phase == main.kind else f"{main.kind} ({main.phase})"
    return Words(work + (f", and {len(pause.spans) - 1} more" if len(pause.spans) > 1 else ""))


def _reason(pause: Pause) -> Words:
    return Words(_main_span(pause).reason or "?")


def pause_table(profile: Profile) -> Table[Pause]:
    """The longest pauses."""
    knows_heap = Capability.SITES in profile.can_measure
    knows_reasons = Capability.REASONS in profile.can_measure
    columns: list[Column[Pause]] = [
        Column("Longest", lambda pause: Words(abbreviated(pause.length), Tone.COLLECTOR)),
        Column("Began at", lambda pause: Words(abbreviated(pause.spans[0].start))),
        Column("Thread", lambda pause: Words(str(pause.thread))),
        *([Column("Heap", _heap)] if knows_heap else []),
        Column("Collection", _collection, is_text=True),
        *([Column("Reason", _reason, is_text=True)] if knows_reasons else []),
    ]
    return Table(columns, profile.timeline.longest(_LONGEST_SHOWN) if profile.timeline else [])
