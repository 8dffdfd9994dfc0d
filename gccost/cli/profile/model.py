# SPDX-License-Identifier: GPL-2.0-or-later
"""What a profile holds. None always means that something was not measured."""

from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from .dump import Dump
from .evidence import Evidence, Timing
from .generations import Generation
from .heap import Heap, Site
from .holders import Container, Holders, Snapshot
from .kernel import Kernel
from .memory import DroppedFibers, Memory
from .places import CallId, FunctionId, Place, Titled
from .process import Process
from .source_finder import SourceFinder
from .stubs import Coverage, Error, Stub
from .timeline import Timeline
from .values import Json, Record, text_or_none

# From event name to count.
Cost = dict[str, int]

L1_MISSES = ("I1mr", "D1mr", "D1mw")
LL_MISSES = ("ILmr", "DLmr", "DLmw")
# The events that the machine has. Other columns follow from the role.
MACHINE_EVENTS = ("Ir", "Dr", "Dw", *L1_MISSES, *LL_MISSES)
COLLECTION_KINDS = ("minor", "major", "compactions")


def add_costs(costs: list[Cost], events: list[str]) -> Cost:
    return {event: sum(cost[event] for cost in costs) for event in events}


@dataclass
class Function:
    id: FunctionId
    calls: int
    self_cost: Cost
    inclusive_cost: Cost
    callers: Counter[CallId] = field(default_factory=Counter)  # inclusive instructions
    line: int | None = None  # its first


@dataclass(frozen=True)
class Runtime:
    name: str
    title: str
    version: str | None
    mode: str | None

    @property
    def description(self) -> str:
        return " ".join(filter(None, (self.title, self.version, self.mode)))

    def as_json(self) -> Json:
        return {"name": self.name, "version": self.version, "mode": self.mode}


def read_runtime(record: Record) -> Runtime:
    version, mode = text_or_none(record["version"]), text_or_none(record["mode"])
    return Runtime(str(record["name"]), str(record["title"]), version, mode)


@dataclass
class Roles:
    """Costs by role, for the roles that this runtime lets the tool tell apart."""

    phases: dict[str, Cost]
    parts: dict[str, Cost]


class Unchecked(NamedTuple):
    check: str  # see ids.Check
    why: str  # a clause


@dataclass
class Profile:
    commands: list[str]  # one for each file added
    events: list[str]
    total: Cost
    functions: list[Function]
    runtime: Runtime | None = None
    roles: Roles | None = None
    # One field for each row of analyses/table.py.
    collections: dict[str, int | None] | None = None
    stubs: list[Stub] | None = None
    errors: list[Error] = field(default_factory=list)
    heap: Heap | None = None
    timeline: Timeline | None = None
    generations: list[Generation] | None = None
    domains: int | None = None  # that have run; of a sum, the most in one process
    kernel: Kernel | None = None
    memory: Memory | None = None
    holders: Holders | None = None
    dropped_fibers: list[DroppedFibers] | None = None
    evidence: Evidence | None = None
    timing: Timing | None = None
    unchecked: list[Unchecked] = field(default_factory=list)
    coverage: Coverage | None = None

    can_measure: frozenset[str] = frozenset()  # see ids.Capability
    mixed_runtimes: list[Runtime] = field(default_factory=list)  # of a sum with no one `runtime`
    dump: Dump | None = None  # None for a sum
    processes: list[Process] = field(default_factory=list)  # the first release tells of none
    unfinished: int = 0  # processes of a whole run that have written no last dump
    # Of a whole run: the files of the programs that its process ran before an exec. Their costs are
    # left out, but their errors count.
    predecessors: dict[Path, "Profile"] = field(default_factory=dict)
    line_instructions: dict[str, Counter[int]] = field(default_factory=dict)  # by file
    library: set[FunctionId] = field(default_factory=set)  # see library.py
    packages: set[str] = field(default_factory=set)  # the names of their functions; see packages.py
    source_roots: list[Path] = field(default_factory=list)  # where the user says that source is
    written_at: float = 0  # the file's modification time
    # The number that a name leaves out because none of its namesakes ran.
    hidden_ordinals: dict[FunctionId, int] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    @property
    def machine_events(self) -> list[str]:
        return [event for event in self.events if event in MACHINE_EVENTS]

    @cached_property
    def binaries(self) -> list[str]:
        return sorted({function.id.binary for function in self.functions if function.id.binary})

    @cached_property
    def _by_id(self) -> dict[FunctionId, Function]:
        return {function.id: function for function in self.functions}

    def inclusive_cost_of(self, function: FunctionId, event: str) -> int:
        return found.inclusive_cost.get(event, 0) if (found := self._by_id.get(function)) else 0

    @cached_property
    def first_lines(self) -> dict[str, Place]:
        """Of the functions that have titles, which several may share."""
        titled = (f for f in self.functions if isinstance(f.id.name, Titled))
        return {f.id.name: Place(f.id.name, f.id.file, f.line) for f in titled if f.line}

    @cached_property
    def source_finder(self) -> SourceFinder:
        return SourceFinder(self.binaries, self.source_roots, (f.id for f in self.functions))

    @property
    def owned_sites(self) -> list[Site]:
        return self.heap.owned_sites if self.heap else []

    @property
    def at_peak(self) -> Snapshot | None:
        return self.holders.peak if self.holders else None

    @property
    def containers_at_peak(self) -> list[Container]:
        return self.at_peak.containers if self.at_peak else []

    @property
    def peak_live_bytes(self) -> int | None:
        return self.memory.peak_live_bytes if self.memory else None

    @property
    def has_caches(self) -> bool:
        return set(MACHINE_EVENTS) <= set(self.events)

    @property
    def runtimes(self) -> list[Runtime]:
        return [self.runtime] if self.runtime else self.mixed_runtimes

    @property
    def has_several_domains(self) -> bool:
        return self.domains is not None and self.domains > 1

    @property
    def why_no_roles(self) -> str:
        """A clause."""
        if self.runtime:
            return f"the collector of {self.runtime.title} was not measured"
        return "no collector was recognised"

    def with_notes(self, refusal: str) -> str:
        """Ends a refusal with the notes, which say what would help."""
        return f"{refusal}. {' '.join(self.notes)}" if self.notes else refusal

    def sum_of(self, roles: dict[str, Cost]) -> Cost:
        return add_costs(list(roles.values()), self.machine_events)
