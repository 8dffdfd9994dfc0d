# SPDX-License-Identifier: GPL-2.0-or-later
"""Where most of the collector's cost comes from, in at most three entries.

A real program's cost is spread thinly over its lines, and gathers along its call paths. So if no
three lines or functions cause half of it, the entries are calls that divide it well.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from typing import NamedTuple

from ..profile.groups import module_of
from ..profile.heap import BYTECODE, NO_OWNER, Heap
from ..profile.model import Profile
from ..profile.places import Place
from ..text import count, percent
from .callers import caller_among
from .calls import dividing_calls
from .costs import matters
from .finding import Finding

_MOST_ENTRIES = 3
_ENOUGH = 0.505  # of the GC's cost, so that rounded shares still add up to half
_LEAST_ENTRY = 0.05  # of the GC's cost
_NEARLY_ALL = 0.9  # of the GC's cost
_INNER_MODULES = 2  # that are named for a call


class Entry(NamedTuple):
    kind: str  # "line", "function", "call" or "module"
    place: Place
    cost: int  # none of which is in another entry
    modules: list[str]  # within a call, those whose lines cause most
    caller: Place | None = None  # of a shared line or function, if one is behind it


def _added_by(key: Callable[[Place], Place], costs: Counter[Place]) -> Counter[Place]:
    sums: dict[Place, int] = {}
    for place, cost in costs.items():
        group = key(place)
        sums[group] = sums.get(group, 0) + cost
    return Counter(sums)


def _largest(kind: str, costs: Counter[Place], whole: int) -> list[Entry]:
    largest = costs.most_common(_MOST_ENTRIES)
    # A site that has no line, as in C that was built without -g, is a whole function.
    return [
        Entry("function" if kind == "line" and not place.line else kind, place, n, [])
        for place, n in largest
        if n >= _LEAST_ENTRY * whole
    ]


def _calls(heap: Heap, profile: Profile) -> list[Entry]:
    paths = [path for path in heap.paths or [] if path.caused and path.site[0] != NO_OWNER]
    chosen = dividing_calls(paths, profile, _MOST_ENTRIES, _ENOUGH)
    lines = {function: Counter[Place]() for function in chosen}
    sites = {function: Counter[Place]() for function in chosen}
    for path in paths if chosen else ():
        if place := next((each for each in path.frames if each[0] in lines), None):
            lines[place.function][place] += path.caused
            sites[place.function][path.site] += path.caused
    entries = []
    for function in filter(lines.get, chosen):
        modules: Counter[str] = Counter()
        for site, cost in sites[function].items():
            modules[module_of(site.function, site.file)] += cost
        library = function.partition(".")[0] + "."
        main = [name.removeprefix(library) for name, _ in modules.most_common(_INNER_MODULES)]
        entries.append(Entry("call", lines[function].most_common(1)[0][0], modules.total(), main))
    return sorted(entries, key=lambda entry: -entry.cost)


def _ways(heap: Heap, profile: Profile, whole: int) -> Iterator[list[Entry]]:
    """The finest first."""
    named = (site for site in heap.sites if site.id.function not in (NO_OWNER, BYTECODE))
    costs = Counter({site.id: cost for site in named if (cost := site.caused["Ir"])})
    yield _largest("line", costs, whole)
    costs = _added_by(lambda place: Place(place.function, place.file, None), costs)
    yield _largest("function", costs, whole)
    yield _calls(heap, profile)
    costs = _added_by(lambda place: Place(module_of(place.function, place.file), None, None), costs)
    yield _largest("module", costs, whole)


def _with_caller(entry: Entry, heap: Heap, profile: Profile) -> Entry:
    if entry.kind not in ("line", "function"):
        return entry
    function, _, line = entry.place
    own = (p for p in heap.paths or [] if p.site[0] == function and line in (None, p.site.line))
    return entry._replace(caller=caller_among([(p, p.caused) for p in own], function, profile))


def _fewest_enough(entries: list[Entry], whole: int) -> list[Entry]:
    """One line that is most of the cost needs no others beside it."""
    return entries[:1] if entries and entries[0].cost >= _NEARLY_ALL * whole else entries


def focus_of(profile: Profile, findings: list[Finding]) -> list[Entry]:
    """Nothing if the collector costs little, or the findings account for half of it."""
    whole, heap = profile.total.get("GcIr", 0), profile.heap or Heap()
    if not (heap.sites and matters(whole, profile)):
        return []
    leaks = {finding.place for finding in findings if finding.is_leak}
    explained = sum(site.caused["Ir"] for site in heap.sites if site.id in leaks)
    # A setting that saves part of the whole run's cost does not say where that comes from.
    placed = (each for each in findings if not 0 < each.saving < (each.cost or 0))
    if explained + sum(finding.cost or 0 for finding in placed) >= _ENOUGH * whole:
        return []

    tried = []
    for entries in _ways(heap, profile, whole):
        tried.append(entries)
        if sum(entry.cost for entry in entries) >= _ENOUGH * whole:
            return [_with_caller(each, heap, profile) for each in _fewest_enough(entries, whole)]
    return max(tried, key=lambda entries: sum(entry.cost for entry in entries))


def focus_heading(entries: list[Entry], profile: Profile) -> str:
    share = percent(sum(entry.cost for entry in entries), profile.total["GcIr"])
    kinds = Counter(entry.kind for entry in entries)
    several = " and ".join(count(n, kind) for kind, n in kinds.items())
    subject = f"One {entries[0].kind} causes" if len(entries) == 1 else f"{several} cause"
    return f"{subject} {share} of the GC's cost:"


def focus_weight(entry: Entry, profile: Profile) -> str:
    gc, run = (percent(entry.cost, profile.total[event]) for event in ("GcIr", "Ir"))
    return f"{gc} ({run} of the run)"
