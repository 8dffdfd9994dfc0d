# SPDX-License-Identifier: GPL-2.0-or-later
"""C stubs, and their objects. A column that cannot be measured for the runtime is left out."""

from ..profile.ids import Capability
from ..profile.model import Profile
from ..profile.ordering import stubs_by_cost
from ..profile.places import Place
from ..profile.stubs import Stub
from ..text import count
from .model import (
    OF_THE_RUN,
    Cell,
    Column,
    Count,
    Label,
    Medium,
    Share,
    Size,
    Table,
    Tone,
    Words,
    amount,
)


def _place(stub: Stub) -> Place:
    name, file, binary = stub.function
    return Place(name, file, stub.line) if file else Place(name, binary, None)


def _count(heading: str, key: str) -> Column[Stub]:
    return Column(heading, lambda stub: Count(stub.counts[key]))


def _amount(heading: str, key: str, short_heading: str | None = None) -> Column[Stub]:
    return Column(heading, lambda stub: amount(stub.counts[key]), short_heading=short_heading)


def _size(heading: str, key: str, short_heading: str | None = None) -> Column[Stub]:
    return Column(heading, lambda stub: Size(stub.counts[key]), short_heading=short_heading)


def _needing(
    capability: Capability, profile: Profile, *columns: Column[Stub]
) -> list[Column[Stub]]:
    return list(columns) if capability in profile.can_measure else []


def _has_objects_or_roots(stub: Stub) -> bool:
    return any((stub.objects, stub.counts["plain_roots"], stub.counts["generational_roots"]))


def stub_table(profile: Profile, top: int = 0) -> Table[Stub]:
    """The `top` costliest, or all, and every one that has C objects or roots."""

    def caused(stub: Stub) -> Share:
        cost = profile.heap.causes_in(stub.function.name).total() if profile.heap else None
        return Share(cost, total, Tone.COLLECTOR)

    total, ranked = profile.total["Ir"], stubs_by_cost(profile)
    costs = {stub.function: cost for stub, cost in ranked}
    calls: Column[Stub] = Column("Calls", lambda stub: Count(stub.calls))
    columns: list[Column[Stub]] = [
        calls._replace(only=Medium.TERMINAL),  # the page is in the order of its first figure
        Column("Incl.", lambda stub: Share(costs[stub.function], total)),
        *_needing(Capability.SITES, profile, Column("GC caused", caused)),
        calls._replace(only=Medium.PAGE),
        *_needing(
            Capability.STUB_HEAP,
            profile,
            _size("Copied in", "bytes_to_ocaml"),
            _size("Copied out", "bytes_from_ocaml", "Out"),
            _amount("Plain roots", "plain_roots"),
            _amount("Generational roots", "generational_roots", "Gen."),
        ),
        Column("Stub", lambda stub: Label(_place(stub), stub.caller), is_subject=True),
    ]
    shown = [
        stub
        for rank, (stub, _) in enumerate(ranked)
        if top == 0 or rank < top or _has_objects_or_roots(stub)
    ]
    left_out = ""
    if hidden := len(ranked) - len(shown):
        roots = " or roots" if Capability.STUB_HEAP in profile.can_measure else ""
        left_out = f"{count(hidden, 'more stub')}, with no C objects{roots}"
    return Table(columns, shown, left_out, base=OF_THE_RUN)


def _leaked(stub: Stub) -> Count:
    leaked = stub.counts["leaked"]
    return Count(leaked, Tone.WARNING if leaked else Tone.PLAIN)


def _declared(stub: Stub) -> Cell:
    declared = stub.counts["declared_bytes"]
    return Words("a ratio") if declared is None else Size(declared)


def _wait(stub: Stub) -> Cell:
    """Where the fates are known, no wait means that no object has died."""
    wait = stub.counts["mean_wait_Ir"]
    return Words("") if wait is None and stub.counts["live"] is not None else amount(wait)


def object_table(profile: Profile) -> Table[Stub]:
    columns: list[Column[Stub]] = [
        Column("C objects", lambda stub: Count(stub.objects)),
        _count("Live", "live"),
        *_needing(Capability.STUB_HEAP, profile, _count("Awaiting GC", "awaiting_gc")),
        _count("Freed", "freed"),
        Column("Leaked", _leaked),
        Column("Owned", lambda stub: Size(stub.owned_bytes)),
        *_needing(
            Capability.STUB_HEAP,
            profile,
            Column("Declared", _declared),
            _size("Peak dead", "peak_dead_bytes"),
            Column("Wait Ir", _wait, Medium.TERMINAL),
            _amount("Finaliser Ir", "finaliser_Ir"),
        ),
        Column("Stub", lambda stub: Words(stub.function.name), Medium.TERMINAL, is_subject=True),
        Column("Stub", lambda stub: Label(_place(stub)), Medium.PAGE, is_subject=True),
    ]
    return Table(columns, [stub for stub, _ in stubs_by_cost(profile) if stub.objects])
