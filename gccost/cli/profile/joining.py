# SPDX-License-Identifier: GPL-2.0-or-later
"""Joins the dumps of one process. What happened adds up; what exists is as in the last dump."""

from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import replace

from .dump import Dump
from .heap import Heap, HeapPoint
from .kernel import Kernel
from .model import COLLECTION_KINDS, Profile
from .places import Place
from .stubs import Stub
from .timeline import add_timelines

_LASTING_FATES = ("live", "awaiting_gc", "leaked")
_LASTING_ERRORS = ("leak", "root-leak")

Dumped = tuple[Dump, Profile]


def _runs(profiles: list[Profile]) -> list[list[Dumped]]:
    """A dump that comes twice is of another run with the same process id."""
    runs: dict[tuple[int, str, int], list[Dumped]] = defaultdict(list)
    repeats: Counter[tuple[int, str, int, int | None]] = Counter()
    for profile in profiles:
        if dump := profile.dump:
            identity = dump.pid, profile.commands[0], dump.number, dump.thread
            runs[dump.pid, profile.commands[0], repeats[identity]].append((dump, profile))
            repeats[identity] += 1
    return [sorted(run, key=lambda each: each[0].number) for run in runs.values()]


def _only_freed(stub: Stub) -> Stub:
    """The next dump has the other objects, and counts them as carried."""
    freed = stub.counts["freed"] or 0
    carried = {"carried_objects": freed - stub.new_objects}
    counts = stub.counts | dict.fromkeys(_LASTING_FATES, 0) | carried
    return replace(stub, objects=freed, counts=counts)


def _without_state(profile: Profile) -> Profile:
    heap = profile.heap and replace(
        profile.heap,
        sites=[replace(s, words=s.words | {"live_at_exit": 0}) for s in profile.heap.sites],
    )
    stubs = profile.stubs and list(map(_only_freed, profile.stubs))
    errors = [error for error in profile.errors if error.kind not in _LASTING_ERRORS]
    return replace(profile, heap=heap, stubs=stubs, errors=errors)


def _only_costs(profile: Profile) -> Profile:
    """Adds nothing to what another thread's file holds."""
    counts: dict[str, int | None] = dict.fromkeys(COLLECTION_KINDS, 0)
    return replace(
        profile,
        heap=Heap(),
        stubs=[],
        collections=counts,
        generations=[],
        timeline=add_timelines([]),
        kernel=Kernel(),
    )


def _terms(run: list[Dumped]) -> list[Profile]:
    of_process = [dump for dump, _ in run if dump.holds_process]
    with_process = {dump.number for dump in of_process}
    terms = []
    for dump, profile in run:
        notes = [note for note in profile.notes if note != dump.note]
        term = replace(profile, heap=profile.heap or dump.process_heap, notes=notes)
        if dump.holds_process and dump is not of_process[-1]:
            term = _without_state(term)
        elif not dump.holds_process and dump.number in with_process:
            term = _only_costs(term)
        terms.append(term)
    return terms


def _history(terms: list[Profile]) -> list[HeapPoint]:
    history, instructions, cycles = [], 0, 0
    for term in terms:
        points = term.heap.history if term.heap else []
        history += [
            replace(
                p, cycle=p.cycle and p.cycle + cycles, instructions=p.instructions + instructions
            )
            for p in points
        ]
        instructions += term.total["Ir"]
        cycles += max((point.cycle or 0 for point in points), default=0)
    return history


def _restore_peaks(heap: Heap, terms: list[Profile]) -> None:
    heaps = [term.heap for term in terms if term.heap and term.heap.history]
    if not heaps:
        return
    peaks: Counter[Place] = Counter()
    for site in (site for each in heaps for site in each.sites):
        peaks[site.id] = max(peaks[site.id], site.words["peak_live"] or 0)
    fullest = max(heaps, key=lambda each: sum(s.words["live_at_peak"] or 0 for s in each.sites))
    at_peak = {site.id: site.words["live_at_peak"] for site in fullest.sites}
    for site in heap.sites:
        site.words |= {"peak_live": peaks[site.id], "live_at_peak": at_peak.get(site.id, 0)}


def _join(run: list[Dumped], add: Callable[[list[Profile]], Profile]) -> Profile:
    if len(run) == 1:
        return run[0][1]
    terms = _terms(run)
    whole = add(terms)
    whole.commands = whole.commands[:1]
    for stub in whole.stubs or []:
        stub.counts["carried_objects"] = max(stub.counts["carried_objects"] or 0, 0)
    if heap := whole.heap:
        if sum(site.caused["Ir"] for site in heap.sites) == whole.total["GcIr"]:
            heap.history = _history(terms)
            _restore_peaks(heap, terms)
        else:
            whole.heap = None
            whole.notes.append(
                "Allocation sites are left out, since they need every thread's file."
            )
    return whole


def join_dumps(profiles: list[Profile], add: Callable[[list[Profile]], Profile]) -> list[Profile]:
    """One profile for each process."""
    return [_join(run, add) for run in _runs(profiles)] + [p for p in profiles if not p.dump]
