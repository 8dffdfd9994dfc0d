# SPDX-License-Identifier: GPL-2.0-or-later
"""Library code, which works for its callers: the runtime, the standard library and packages."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from .holders import Container
from .ids import RootKind
from .model import Function, Profile
from .places import ROOT, CallId, FunctionId, Place

_MOST_FRAMES = 16


class Use(NamedTuple):
    """A line of the user's code, and the library function that it or its helper calls."""

    place: Place
    callee: str


def _helpers(profile: Profile) -> set[FunctionId]:
    """The C functions that stubs call, and that so work for them."""
    stubs = {stub.function for stub in profile.stubs or []} - profile.library
    callees: defaultdict[FunctionId, set[FunctionId]] = defaultdict(set)
    for function in profile.functions if stubs else []:
        if function.id not in profile.library and function.id not in stubs:
            for call in function.callers:
                callees[call.caller].add(function.id)
    found: set[FunctionId] = set()
    pending = list(stubs)
    while pending:
        new = callees[pending.pop()] - found
        found |= new
        pending += new
    return found


def uses_of(profile: Profile, targets: Iterable[Function]) -> Counter[Use]:
    """Divides the targets' instructions among the user's lines that lead to them.

    A library function passes its portion to its callers in proportion to their inclusive cost.
    If the stores in Array.blit cost 30, and one line makes two thirds of the cost of all calls to
    Array.blit, that line gets 20. A stub's helper does the same.
    """
    helpers = _helpers(profile)
    passing = {f.id: f for f in profile.functions if f.id in profile.library or f.id in helpers}
    uses: Counter[Use] = Counter()
    portions = [(target, target.id.name, target.callers.total()) for target in targets]
    for _ in range(_MOST_FRAMES):
        passed: Counter[tuple[FunctionId, str]] = Counter()
        for callee, used, portion in portions:
            whole = callee.callers.total() or 1
            for (caller, file, line), instructions in callee.callers.items():
                share = portion * instructions // whole
                if caller in passing:
                    passed[caller, used if caller in helpers else caller.name] += share
                else:
                    uses[Use(Place(caller.name, file, line or None), used)] += share
        portions = [(passing[function], used, n) for (function, used), n in passed.items() if n]
    return uses


def _uses_of_package(profile: Profile, place: Place) -> list[Use]:
    """By the call graph, which has every caller, the costliest first."""
    if place.function not in profile.packages:
        return []
    targets = (function for function in profile.functions if function.id.name == place.function)
    uses = +uses_of(profile, targets)
    return [use for use, _ in uses.most_common() if use.place.function != ROOT]


def use_of_package(profile: Profile, place: Place) -> Use | None:
    """The user's line for which a package's line keeps most alive; None for any other place."""
    if place.function not in profile.packages:
        return None
    live: Counter[Use] = Counter()
    for path in profile.heap.paths or [] if profile.heap else []:
        if path.frames[-1] == place != path.site:
            callee = path.frames[len(path.frames_to_site)].function
            live[Use(path.site, callee)] += (path.live_at_peak or 0) + (path.live_at_exit or 0)
    uses = [use for use, _ in (+live).most_common(1)] or _uses_of_package(profile, place)
    return next(iter(uses), None)


def users_line(profile: Profile, place: Place) -> Place:
    """The place itself, unless it is in a package."""
    return use.place if (use := use_of_package(profile, place)) else place


def declared_at(profile: Profile, container: Container) -> Place:
    """The line by which the user knows a container.

    For shared entries, that is the `let` of one of their holders. For what a package made, it is
    the line that asked for it, as `let quit, _ = Lwt.wait ()` does, if only one line can have.
    """
    root, made = container.root, users_line(profile, container.place)
    if root.kind != RootKind.GLOBAL or not root.place:
        return made
    if not root.has_let:
        lines = {use.place for use in _uses_of_package(profile, root.place)}
        lets = [line for line in lines if line.function == f"{root.unit}.entry"]
        return lets[0] if len(lets) == 1 else made
    return root.place if container.is_shared else made


def library_calls_at(profile: Profile, place: Place) -> set[str]:
    """The library functions that this very line calls. With no line, those of its function."""

    def is_there(call: CallId) -> bool:
        if call.caller in profile.library:
            return False
        if place.line:  # inlined code keeps its line, but not its function
            return (call.file, call.line) == (place.file, place.line)
        return call.caller.name == place.function

    library = (function for function in profile.functions if function.id in profile.library)
    return {function.id.name for function in library if any(map(is_there, function.callers))}


def users_of(profile: Profile, *prefixes: str) -> set[str]:
    """The names of the user's functions that lead to a function with such a name."""
    targets = (function for function in profile.functions if function.id.name.startswith(prefixes))
    return {use.place.function for use, portion in uses_of(profile, targets).items() if portion}
