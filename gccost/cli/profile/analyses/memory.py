# SPDX-License-Identifier: GPL-2.0-or-later
"""The peaks of memory."""

from dataclasses import replace

from ..memory import RESIDENT_PARTS, Levels, Memory
from ..model import Profile
from ..values import Json, Record, number_or_none
from .analysis import Analysis, Reading

_PEAKS = (
    *("peak_live_words", "peak_live_bytes", "peak_heap_words"),
    *("peak_c_bytes", "peak_resident_bytes"),
)


def _read(record: Record, _: Reading) -> Memory:
    parts = record["resident"]
    live_words, live_bytes, heap, c, resident = (number_or_none(record[key]) for key in _PEAKS)
    return Memory(
        live_words,
        live_bytes,
        heap,
        c,
        resident,
        None if parts is None else {name: number_or_none(parts[name]) for name in RESIDENT_PARTS},
        number_or_none(record["space_overhead"]),
        Levels(*(number_or_none(record["end"][name]) for name in Levels._fields)),
    )


def _add(terms: list[Memory], _: Profile) -> Memory:
    """Neither dumps nor processes share a peak, so the highest stands for them."""

    def highest(key: str) -> int | None:
        values = [getattr(term, key) for term in terms]
        return None if None in values else max(values)

    live_words, live_bytes, heap, c, resident = map(highest, _PEAKS)
    fullest = max(terms, key=lambda term: term.peak_resident_bytes or 0)
    ends = [term.end for term in terms if term.end]
    return Memory(
        live_words,
        live_bytes,
        heap,
        c,
        resident,
        None if resident is None else fullest.resident,
        fullest.space_overhead,
        ends[-1] if ends else None,
    )


def _after_joining(whole: Profile, dumps: list[Profile]) -> None:
    """A short dump may have no walk of the heap. Had the peak risen in it, it would have one."""
    walked = [dump.memory for dump in dumps if dump.memory and dump.memory.peak_live_words]
    if whole.memory and walked and whole.memory.peak_live_words is None:
        known = _add(walked, whole)
        whole.memory = replace(
            whole.memory,
            peak_live_words=known.peak_live_words,
            peak_live_bytes=known.peak_live_bytes,
            peak_heap_words=known.peak_heap_words,
        )


def _as_json(profile: Profile) -> Json:
    memory, heap = profile.memory, profile.heap
    words: Json = {
        "allocated_words": heap and heap.all_words,
        "promoted_words": heap and heap.words("promoted"),
    }
    peaks = {key: getattr(memory, key, None) for key in (*_PEAKS, "resident")}
    if peaks["peak_c_bytes"] is None:
        peaks["peak_live_bytes"] = None  # it lacks what live blocks own
    return {"memory": words | peaks | {"end": memory and memory.end and memory.end._asdict()}}


MEMORY: Analysis[Memory] = Analysis(
    name="memory",
    record="memory",
    read=_read,
    add=_add,
    nothing=Memory,
    as_json=_as_json,
    after_joining=_after_joining,
)
