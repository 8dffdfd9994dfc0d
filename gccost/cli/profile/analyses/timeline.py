# SPDX-License-Identifier: GPL-2.0-or-later
"""The collector's pauses."""

from collections import Counter

from ..model import Profile
from ..timeline import PERCENTILES, Pause, Span, Timeline
from ..values import Json, Record, number, number_or_none, text_or_none
from .analysis import Analysis, Reading

_LONGEST_PAUSES = 10  # in the JSON


def _pause(pid: int, thread: int, *rows: list[object]) -> Pause:
    spans = [
        Span(
            str(kind), str(phase), number(start), number(n), text_or_none(why), number_or_none(heap)
        )
        for kind, phase, start, n, why, heap in rows
    ]
    if not spans:
        raise ValueError("an empty pause")
    return Pause(sum(span.length for span in spans), pid, number(thread), spans)


def _read(record: Record, reading: Reading) -> Timeline | None:
    if not (dump := reading.profile.dump):
        return None
    pauses = [_pause(dump.pid, *row) for row in record["pauses"]]
    lengths = Counter({number(length): number(n) for length, n in record.get("lengths", [])})
    totals = [(reading.id("span", kind), total) for kind, total in record["totals"].items()]
    return Timeline(
        pauses,
        lengths or Counter(pause.length for pause in pauses),
        Counter({kind: number(spans) for kind, (spans, _) in totals}),
        Counter({kind: number(instructions) for kind, (_, instructions) in totals}),
    )


def _empty() -> Timeline:
    return Timeline([], Counter(), Counter(), Counter())


def _add(timelines: list[Timeline], _: Profile) -> Timeline:
    total = _empty()
    for timeline in timelines:
        total.pauses += timeline.pauses
        total.lengths.update(timeline.lengths)
        total.span_counts.update(timeline.span_counts)
        total.span_instructions.update(timeline.span_instructions)
    return total


def _pauses(timeline: Timeline) -> Json:
    return {
        "count": timeline.lengths.total(),
        "kept": len(timeline.pauses),
        "total_Ir": timeline.span_instructions.total(),
        **{name: timeline.percentile(percent) for name, percent in PERCENTILES.items()},
        "kinds": {
            kind: {"spans": timeline.span_counts[kind], "Ir": instructions}
            for kind, instructions in timeline.span_instructions.most_common()
        },
        "longest": [
            {
                "Ir": pause.length,
                "thread": pause.thread,
                "spans": [span._asdict() for span in pause.spans],
            }
            for pause in timeline.longest(_LONGEST_PAUSES)
        ],
    }


TIMELINE: Analysis[Timeline] = Analysis(
    name="timeline",
    record="timeline",
    read=_read,
    add=_add,
    nothing=_empty,
    as_json=lambda profile: {"pauses": profile.timeline and _pauses(profile.timeline)},
)
