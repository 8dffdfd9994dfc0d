# SPDX-License-Identifier: GPL-2.0-or-later
"""What the FFI audit measured for each stub, and the rules that were broken."""

from dataclasses import dataclass

from .places import FunctionId, Place
from .values import Record, number, number_or_none, sum_if_known, text_or_none

FATES = ("live", "awaiting_gc", "freed", "leaked")
# docs/format.md gives their meanings.
_COMMON_COUNTS = (*FATES, "carried_objects")
STUB_COUNTS = (
    *_COMMON_COUNTS,
    "declared_bytes",
    "declarations",
    "all_declared_bytes",
    "declared_microcycles",
    "bytes_to_ocaml",
    "bytes_from_ocaml",
    "plain_roots",
    "generational_roots",
    "finaliser_Ir",
    "peak_dead_bytes",
    "mean_wait_Ir",
)


@dataclass
class Stub:
    function: FunctionId
    line: int | None
    caller: Place | None  # of its most frequent call
    calls: int
    objects: int
    owned_bytes: int
    counts: dict[str, int | None]  # by the names in STUB_COUNTS

    @property
    def new_objects(self) -> int:
        """Those that its bytes are of. A dump also has the objects left from earlier ones."""
        return self.objects - (self.counts["carried_objects"] or 0)


@dataclass
class Error:
    kind: str
    severity: str
    place: Place
    count: int
    bytes: int
    detail: str
    runtime: str | None = None  # a sum of profiles may have several


def _place(function: str, record: Record) -> Place:
    return Place(function, text_or_none(record["file"]), number_or_none(record["line"]))


def read_stub(function: FunctionId, entry: Record, is_ocaml: bool) -> Stub:
    measured = STUB_COUNTS if is_ocaml else _COMMON_COUNTS
    caller = entry.get("caller")
    return Stub(
        function,
        number_or_none(entry.get("line")),
        None if caller is None else _place(str(caller["function"]), caller),
        number(entry["calls"]),
        number(entry["objects"]),
        number(entry["owned_bytes"]),
        dict.fromkeys(STUB_COUNTS) | {name: number_or_none(entry.get(name)) for name in measured},
    )


def read_error(function: FunctionId, record: Record, runtime: str | None) -> Error:
    return Error(
        str(record["kind"]),
        str(record["severity"]),
        _place(function.name, record),
        number(record["count"]),
        number(record["bytes"]),
        str(record["detail"]),
        runtime,
    )


def add_stubs(group: list[Stub]) -> Stub:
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
