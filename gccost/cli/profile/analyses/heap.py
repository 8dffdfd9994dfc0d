# SPDX-License-Identifier: GPL-2.0-or-later
"""The analysis of sites: how its results add up over processes, and join over dumps."""

from collections import Counter
from dataclasses import replace

from ...grouping import grouped
from ..heap import WORK_EVENTS, Heap, HeapPoint, add_sites, add_work
from ..model import Profile
from ..paths import add_paths
from ..places import Place, Renaming, place_renamer
from .analysis import Analysis
from .heap_json import heap_as_json
from .heap_records import read_heap
from .paths import paths_add_up, renamed_paths


def _adds_up(heap: Heap, profile: Profile) -> bool:
    return paths_add_up(heap) and all(
        sum(site.caused.get(key, -1) for site in heap.sites) == profile.total.get(f"Gc{key}")
        for key in (WORK_EVENTS if profile.has_caches else ["Ir"])
    )


def _add(heaps: list[Heap], _: Profile) -> Heap:
    """Separate processes have no history in common."""
    groups = grouped((r for heap in heaps for r in heap.reasons), lambda r: (r.collection, r.id))
    reasons = [
        replace(
            group[0],
            count=sum(reason.count for reason in group),
            cost=add_work([reason.cost for reason in group]),
        )
        for group in groups.values()
    ]
    whole = Heap(add_sites([site for heap in heaps for site in heap.sites]), reasons, paths=None)
    if all(heap.paths is not None for heap in heaps):
        whole.paths = add_paths(path for heap in heaps for path in heap.paths or [])
    return whole


def _renamed(heap: Heap, new: Renaming) -> Heap:
    moved = place_renamer(new)
    history = [
        replace(
            point,
            sites=Counter({moved(site): n for site, n in point.sites.items()}),
            paths=renamed_paths(point.paths, moved),
        )
        for point in heap.history
    ]
    sites = [replace(site, id=moved(site.id)) for site in heap.sites]
    paths = heap.paths and renamed_paths(heap.paths, moved)
    return replace(heap, sites=sites, history=history, paths=paths)


def _without_state(heap: Heap) -> Heap:
    sites = [replace(site, words=site.words | {"live_at_exit": 0}) for site in heap.sites]
    paths = heap.paths and [path._replace(live_at_exit=0) for path in heap.paths]
    return replace(heap, sites=sites, paths=paths)


def _history(terms: list[Profile]) -> list[HeapPoint]:
    """Each dump counts its instructions and its major cycles from 0."""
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
    """A site with peaks of 5 and 7 words in two dumps has a peak of 7, where their sum says 12."""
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
    live = {path.frames: path.live_at_peak for path in add_paths(fullest.paths or [])}
    heap.paths = heap.paths and [p._replace(live_at_peak=live.get(p.frames, 0)) for p in heap.paths]


def _after_joining(whole: Profile, terms: list[Profile]) -> None:
    if not (heap := whole.heap):
        return
    if sum(site.caused["Ir"] for site in heap.sites) == whole.total["GcIr"]:
        heap.history = _history(terms)
        _restore_peaks(heap, terms)
    else:
        whole.heap = None
        whole.notes.append("Allocation sites are left out, since they need every thread's file.")


HEAP: Analysis[Heap] = Analysis(
    name="heap",
    record="sites",
    read=read_heap,
    add=_add,
    nothing=Heap,
    as_json=heap_as_json,
    title="allocation sites",
    adds_up=_adds_up,
    renamed=_renamed,
    without_state=_without_state,
    after_joining=_after_joining,
)
