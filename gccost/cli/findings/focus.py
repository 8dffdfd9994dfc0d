# SPDX-License-Identifier: GPL-2.0-or-later
"""Where most of the collector's cost comes from, in at most three entries.

A real program's cost is spread thinly over its lines, and gathers along its call paths. So if no
three lines or functions cause half of it, the entries are calls that divide it well.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from itertools import groupby, islice
from math import log
from typing import NamedTuple

from ..profile.groups import module_of
from ..profile.heap import BYTECODE, NO_OWNER, Heap
from ..profile.model import Profile
from ..profile.paths import CallPath
from ..profile.places import Place
from ..profile.titles import is_anonymous
from ..text import percent
from .costs import matters
from .finding import Finding

_MOST_ENTRIES = 3
_ENOUGH = 0.505  # of the GC's cost, so that rounded shares still add up to half
_LEAST_ENTRY = 0.05  # of the GC's cost
_LARGEST_CALL = 0.9  # of the GC's cost; a larger one says no more than "main"
_MOST_OVERLAP = 0.1  # of a call, with those chosen before it
_SAME_CALL = 0.95
_MANY_USERS = 10
_INNER_MODULES = 2


class Entry(NamedTuple):
    kind: str  # "line", "function", "call" or "module"
    place: Place
    cost: int  # none of which is in another entry
    modules: list[str]  # within a call, those whose lines cause most


class _Call(NamedTuple):
    function: str
    paths: frozenset[int]
    cost: int
    depth: float  # the mean, over its paths


def _largest(kind: str, heap: Heap, key: Callable[[Place], Place], whole: int) -> list[Entry]:
    costs: Counter[Place] = Counter()
    for site in heap.sites:
        if site.id.function not in (NO_OWNER, BYTECODE):
            costs[key(site.id)] += site.caused["Ir"]
    largest = costs.most_common(_MOST_ENTRIES)
    return [Entry(kind, place, n, []) for place, n in largest if n >= _LEAST_ENTRY * whole]


def _calls(paths: list[CallPath], packages: set[str], whole: int) -> list[_Call]:
    """Every function with enough cost beneath it, the costliest first."""
    members: defaultdict[str, list[int]] = defaultdict(list)
    depths: Counter[str] = Counter()
    for n, path in enumerate(paths):
        for depth, function in enumerate(dict.fromkeys([place[0] for place in path.frames])):
            members[function].append(n)
            depths[function] += depth
    costs = [path.caused for path in paths]
    calls = [
        _Call(function, frozenset(its), cost, depths[function] / len(its))
        for function, its in members.items()
        if _LEAST_ENTRY * whole
        <= (cost := sum(map(costs.__getitem__, its)))
        < _LARGEST_CALL * whole
        and function not in packages
    ]
    return sorted(calls, key=lambda call: -call.cost)


def _utilities(profile: Profile) -> set[str]:
    """The modules that many others call, such as Misc."""
    users: defaultdict[str, set[str]] = defaultdict(set)
    for function in profile.functions:
        callers = (call.caller.name.rpartition(".")[0] for call in function.callers)
        users[function.id.name.rpartition(".")[0]].update(callers)
    return {module for module, its in users.items() if len(its) > _MANY_USERS}


class _Chooser:
    def __init__(self, paths: list[CallPath], profile: Profile) -> None:
        self.paths, self.whole, self.utilities = paths, profile.total["GcIr"], _utilities(profile)
        self.costs = [path.caused for path in paths]
        self.calls = _calls(paths, profile.packages, self.whole)

    def cost_of(self, paths: Iterable[int]) -> int:
        return sum(map(self.costs.__getitem__, paths))

    def covers(self, chosen: list[_Call]) -> int:
        return self.cost_of(frozenset().union(*(call.paths for call in chosen)))

    def greedily(self, candidates: list[_Call]) -> list[_Call]:
        chosen: list[_Call] = []
        taken: frozenset[int] = frozenset()
        for call in candidates:
            if len(chosen) < _MOST_ENTRIES and (
                self.cost_of(call.paths & taken) <= _MOST_OVERLAP * call.cost
            ):
                chosen.append(call)
                taken |= call.paths
        return chosen

    def information(self, chosen: list[_Call]) -> float:
        """It is greatest for three calls of a third each: larger ones say less, as do tiny ones."""
        return -sum(call.cost / self.whole * log(call.cost / self.whole) for call in chosen)

    def innermost_like(self, call: _Call, candidates: list[_Call]) -> _Call:
        """Passes through the functions that do little but call the next."""
        like = [c for c in candidates if _SAME_CALL <= c.cost / call.cost <= 1 / _SAME_CALL]
        inner = (c for c in like if self.cost_of(c.paths & call.paths) >= _SAME_CALL * call.cost)
        return max(
            inner, key=lambda c: (c.function.rpartition(".")[0] not in self.utilities, c.depth)
        )

    def best(self) -> list[_Call]:
        # A wrapper, such as one that times each pass, is called for many unrelated things.
        for candidates in [c for c in self.calls if not self.is_wrapper(c)], self.calls:
            choices = [
                self.greedily(candidates[first:])
                for first, call in enumerate(candidates)
                if _MOST_ENTRIES * call.cost >= _ENOUGH * self.whole
            ]
            if enough := [each for each in choices if self.covers(each) >= _ENOUGH * self.whole]:
                chosen = max(enough, key=self.information)
                inner = [self.innermost_like(call, candidates) for call in chosen]
                return inner if self.covers(inner) >= _ENOUGH * self.whole else chosen
        return []

    def is_wrapper(self, call: _Call) -> bool:
        """It is anonymous or an operator, or it mostly calls back into its caller's module."""
        calling_back = 0
        for path in (self.paths[n] for n in call.paths):
            at = [place.function for place in path.frames].index(call.function)
            modules = (module_of(*place[:2]) for place in path.frames[max(at - 1, 0) :])
            around = [module for module, _ in islice(groupby(modules), 3)]
            is_entered = at > 0 and around[0] != module_of(*path.frames[at][:2])
            calling_back += path.caused * (is_entered and around[2:] == around[:1])
        is_operator = not call.function.rpartition(".")[2][:1].isidentifier()
        return is_anonymous(call.function) or is_operator or 2 * calling_back > call.cost

    def entries(self) -> list[Entry]:
        entries, taken = [], frozenset[int]()
        for call in self.best():
            own = [self.paths[n] for n in call.paths - taken]
            taken |= call.paths
            lines: Counter[Place] = Counter()
            modules: Counter[str] = Counter()
            for path in own:
                lines[next(p for p in path.frames if p.function == call.function)] += path.caused
                modules[module_of(*path.site[:2])] += path.caused
            library = call.function.partition(".")[0] + "."
            main = [name.removeprefix(library) for name, _ in modules.most_common(_INNER_MODULES)]
            entries.append(Entry("call", lines.most_common(1)[0][0], lines.total(), main))
        return sorted(entries, key=lambda entry: -entry.cost)


def _fewest_enough(entries: list[Entry], whole: int) -> list[Entry]:
    """One line that is most of the cost needs no others beside it."""
    return entries[:1] if entries and entries[0].cost >= _LARGEST_CALL * whole else entries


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

    def calls() -> list[Entry]:
        paths = [path for path in heap.paths or [] if path.caused and path.site[0] != NO_OWNER]
        return _Chooser(paths, profile).entries()

    ways: list[Callable[[], list[Entry]]] = [
        lambda: _largest("line", heap, lambda place: place, whole),
        lambda: _largest("function", heap, lambda place: place._replace(line=None), whole),
        calls,
        lambda: _largest("module", heap, lambda p: Place(module_of(*p[:2]), None, None), whole),
    ]
    tried = []
    for way in ways:
        tried.append(entries := way())
        if sum(entry.cost for entry in entries) >= _ENOUGH * whole:
            return _fewest_enough(entries, whole)
    return max(tried, key=lambda entries: sum(entry.cost for entry in entries))


def focus_heading(entries: list[Entry], profile: Profile) -> str:
    share = percent(sum(entry.cost for entry in entries), profile.total["GcIr"])
    kind = entries[0].kind
    subject = f"One {kind} causes" if len(entries) == 1 else f"{len(entries)} {kind}s cause"
    return f"{subject} {share} of the GC's cost:"


def focus_weight(entry: Entry, profile: Profile) -> str:
    gc, run = (percent(entry.cost, profile.total[event]) for event in ("GcIr", "Ir"))
    return f"{gc} ({run} of the run)"
