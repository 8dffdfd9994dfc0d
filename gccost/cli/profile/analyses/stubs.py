# SPDX-License-Identifier: GPL-2.0-or-later
"""What the FFI audit measured for each stub."""

from dataclasses import replace

from ...grouping import grouped
from ..model import Profile
from ..ordering import stubs_by_cost
from ..places import Renaming, read_caller
from ..stubs import STUB_COUNTS, Stub
from ..values import Json, Record, number, number_or_none, sum_if_known
from .analysis import Analysis, Reading

_LASTING_FATES = ("live", "awaiting_gc", "leaked")


def _read_stub(entry: Record, reading: Reading) -> Stub:
    return Stub(
        reading.function(entry["function"]),
        number_or_none(entry.get("line")),
        read_caller(entry),
        number(entry["calls"]),
        number(entry["objects"]),
        number(entry["owned_bytes"]),
        {name: number_or_none(entry.get(name)) for name in STUB_COUNTS},
    )


def _add_stub(group: list[Stub]) -> Stub:
    """Separate processes do not share a peak, so the one with the highest stands for them."""
    counts = {name: sum_if_known([stub.counts[name] for stub in group]) for name in STUB_COUNTS}
    highest = max(group, key=lambda stub: stub.counts["peak_dead_bytes"] or 0)
    counts |= {name: highest.counts[name] for name in ("peak_dead_bytes", "mean_wait_Ir")}
    busiest = max(group, key=lambda stub: stub.calls)
    return Stub(
        busiest.function,
        busiest.line,
        busiest.caller,
        sum(stub.calls for stub in group),
        sum(stub.objects for stub in group),
        sum(stub.owned_bytes for stub in group),
        counts,
    )


def _add(terms: list[list[Stub]], _: Profile) -> list[Stub]:
    groups = grouped((stub for term in terms for stub in term), lambda stub: stub.function)
    return list(map(_add_stub, groups.values()))


def _renamed(stubs: list[Stub], new: Renaming) -> list[Stub]:
    return [replace(stub, function=new.get(stub.function, stub.function)) for stub in stubs]


def _only_freed(stub: Stub) -> Stub:
    """The next dump has the other objects again, and counts them as carried.

    If this dump made 10 objects and freed 7, it keeps the 7, and gets -3 carried objects to cancel
    the next dump's 3.
    """
    freed = stub.counts["freed"] or 0
    carried = {"carried_objects": freed - stub.new_objects}
    counts = stub.counts | dict.fromkeys(_LASTING_FATES, 0) | carried
    return replace(stub, objects=freed, counts=counts)


def _after_joining(whole: Profile, _: list[Profile]) -> None:
    """If a dump is missing, what `_only_freed` took away was never added."""
    for stub in whole.stubs or []:
        stub.counts["carried_objects"] = max(stub.counts["carried_objects"] or 0, 0)


def _as_json(profile: Profile) -> Json:
    def entry(stub: Stub, instructions: int) -> Json:
        causes = profile.heap.causes_in(stub.function.name) if profile.heap else None
        return {
            "function": stub.function.name,
            "file": stub.function.file,
            "line": stub.line,
            "caller": stub.caller and stub.caller._asdict(),
            "calls": stub.calls,
            "inclusive_Ir": instructions,
            "objects": stub.objects,
            "owned_bytes": stub.owned_bytes,
            **stub.counts,
            "caused_Ir": None if causes is None else causes.total(),
            "causes": causes,
        }

    entries = [entry(*each) for each in stubs_by_cost(profile)]
    return {"stubs": None if profile.stubs is None else entries}


STUBS: Analysis[list[Stub]] = Analysis(
    name="stubs",
    record="stubs",
    read=lambda record, reading: [_read_stub(entry, reading) for entry in record["stubs"]],
    add=_add,
    nothing=list,
    as_json=_as_json,
    title="FFI audit",
    renamed=_renamed,
    without_state=lambda stubs: list(map(_only_freed, stubs)),
    after_joining=_after_joining,
)
