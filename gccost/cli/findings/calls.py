# SPDX-License-Identifier: GPL-2.0-or-later
"""Chooses a few calls that divide the collector's cost well, such as a compiler's passes."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import groupby
from math import log
from typing import NamedTuple

from ..profile.groups import module_of
from ..profile.model import Profile
from ..profile.paths import CallPath
from ..profile.titles import is_anonymous

# The collector's cost is cut into this many equal slices, and a call is a set of them, as bits.
_SLICES = 400
_SMALLEST = 20  # in slices, as are the next two
_LARGEST = 360  # a larger call says no more than "main"
_MARGIN = 10  # beyond the share that is asked for, since the slices only sample the paths
_MOST_OVERLAP = 0.1  # of a call, with those chosen before it
_ALIKE = 0.95  # of their slices, which two calls share if one does little but call the other
_MANY_USERS = 10  # modules that call into one, which make it a module of utilities


class _Call(NamedTuple):
    function: str
    slices: int
    size: int
    depth: float  # the mean, over its slices
    is_vague: bool  # its name does not tell what runs beneath it, as for one that times each pass


def _sliced(paths: list[CallPath], whole: int) -> Iterator[tuple[CallPath, int]]:
    """Each path that has the start of a slice in it, with those slices."""
    cost = taken = 0
    for path in paths:
        cost += path.caused
        if (end := cost * _SLICES // whole) > taken:
            yield path, (1 << end) - (1 << taken)
            taken = end


def _calling_back(path: CallPath) -> Iterator[str]:
    """The functions by which a module is entered, only to call back into the module before it."""
    runs = groupby(path.frames, lambda place: module_of(place.function, place.file))
    entries = [(module, next(run).function) for module, run in runs]
    triples = zip(entries, entries[1:], entries[2:], strict=False)
    return (function for (before, _), (_, function), (after, _) in triples if before == after)


def _utilities(functions: Iterable[str], profile: Profile) -> set[str]:
    """Those that are in a module that many others call, such as Misc, other than its top level."""
    modules = {function: function.rpartition(".")[0] for function in functions}
    users: dict[str, set[str]] = {module: set() for module in modules.values()}
    for function in profile.functions:
        if (module := function.id.name.rpartition(".")[0]) in users:
            users[module].update(call.caller.name.rpartition(".")[0] for call in function.callers)
    shared = (name for name, module in modules.items() if len(users[module]) > _MANY_USERS)
    return {name for name in shared if not name.endswith(".entry")}


def _candidates(paths: list[CallPath], profile: Profile) -> list[_Call]:
    """The largest first."""
    slices: Counter[str] = Counter()
    depths: Counter[str] = Counter()
    callbacks: Counter[str] = Counter()
    for path, own in _sliced(paths, profile.total["GcIr"]):
        for depth, function in enumerate(dict.fromkeys([place[0] for place in path.frames])):
            slices[function] |= own
            depths[function] += depth * own.bit_count()
        callbacks.update(dict.fromkeys(_calling_back(path), own.bit_count()))
    sizes = {function: own.bit_count() for function, own in slices.items()}
    fitting = [f for f in sizes if _SMALLEST <= sizes[f] < _LARGEST and f not in profile.packages]
    calls, utilities = [], _utilities(fitting, profile)
    for function in fitting:
        size, is_operator = sizes[function], not function.rpartition(".")[2][:1].isidentifier()
        is_general = is_operator or function in utilities or 2 * callbacks[function] > size
        is_vague = is_general or is_anonymous(function)
        calls.append(_Call(function, slices[function], size, depths[function] / size, is_vague))
    return sorted(calls, key=lambda call: -call.size)


def _covered(calls: list[_Call]) -> int:
    union = 0
    for call in calls:
        union |= call.slices
    return union


def _greedily(candidates: list[_Call], most: int) -> list[_Call]:
    chosen: list[_Call] = []
    for call in candidates:
        if (call.slices & _covered(chosen)).bit_count() <= _MOST_OVERLAP * call.size:
            chosen.append(call)
        if len(chosen) == most:
            break
    return chosen


def _information(calls: list[_Call]) -> float:
    """It is greatest for calls of about a third each: larger ones say less, and so do tiny ones."""
    return -sum(call.size * log(call.size / _SLICES) for call in calls)


def _innermost_like(call: _Call, candidates: list[_Call]) -> _Call:
    """Passes through the functions that do little but call the next."""
    alike = (
        other
        for other in candidates
        if (other.slices & call.slices).bit_count() >= _ALIKE * max(other.size, call.size)
    )
    return max(alike, key=lambda other: other.depth)


def dividing_calls(paths: list[CallPath], profile: Profile, most: int, share: float) -> list[str]:
    """At most so many functions, with this share of the collector's cost beneath them; or none."""

    def is_enough(calls: list[_Call]) -> bool:
        return _covered(calls).bit_count() >= share * _SLICES + _MARGIN

    every = _candidates(paths, profile)
    for candidates in [call for call in every if not call.is_vague], every:
        choices = (_greedily(candidates[first:], most) for first in range(len(candidates)))
        if chosen := max(filter(is_enough, choices), key=_information, default=None):
            inner = [_innermost_like(call, candidates) for call in chosen]
            return [call.function for call in (inner if is_enough(inner) else chosen)]
    return []
