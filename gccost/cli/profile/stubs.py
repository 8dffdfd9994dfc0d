# SPDX-License-Identifier: GPL-2.0-or-later
"""What the FFI audit measured for each stub, and the rules that were broken."""

from dataclasses import dataclass

from .places import FunctionId, Place

FATES = ("live", "awaiting_gc", "freed", "leaked")
# docs/json.md gives their meanings.
STUB_COUNTS = (
    *FATES,
    "carried_objects",
    "declared_bytes",
    "declarations",
    "all_declared_bytes",
    "declared_microcycles",
    "dependent_bytes",
    "speed_adjustments",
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
    caller: Place | None  # the user's line that leads to most of its calls
    calls: int
    objects: int
    owned_bytes: int
    counts: dict[str, int | None]  # by the names in STUB_COUNTS

    @property
    def new_objects(self) -> int:
        """Those made since the last dump, which are the ones that `owned_bytes` covers."""
        return self.objects - (self.counts["carried_objects"] or 0)


@dataclass
class Error:
    kind: str
    severity: str
    place: Place
    count: int
    bytes: int
    detail_id: str  # the way in which the rule was broken
    detail: str  # that in words, for display only
    runtime: str | None = None  # a sum of profiles may have several
    caller: Place | None = None  # the user's line that called the stub
    other: Place | None = None  # such as where the value could have moved; it depends on the kind


@dataclass
class Coverage:
    has_run: dict[Place, bool]  # for each of the program's stubs

    @property
    def ran(self) -> int:
        return sum(self.has_run.values())

    @property
    def not_run(self) -> list[Place]:
        stubs = (stub for stub, has_run in self.has_run.items() if not has_run)
        return sorted(stubs, key=lambda stub: (stub.file is None, stub.file or "", stub.function))
