# SPDX-License-Identifier: GPL-2.0-or-later
"""Library code, which works for its callers: the runtime, the standard library and --library."""

import os
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import NamedTuple

from .holders import Container
from .ids import RootKind
from .model import Function, Profile
from .places import CallId, FunctionId, Place
from .source import path_of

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


def uses_of(
    profile: Profile,
    targets: Iterable[Function],
    calls_of: Callable[[Function], Counter[CallId]] = lambda function: function.callers,
) -> Counter[Use]:
    """Divides the targets' instructions among the user's lines that lead to them.

    A library function passes its portion to its callers in proportion to their inclusive cost.
    If the stores in Array.blit cost 30, and one line makes two thirds of the cost of all calls to
    Array.blit, that line gets 20. A stub's helper does the same. `calls_of` may give another cost.
    """
    helpers = _helpers(profile)
    passing = {f.id: f for f in profile.functions if f.id in profile.library or f.id in helpers}
    uses: Counter[Use] = Counter()
    portions = [(target, target.id.name, calls_of(target).total()) for target in targets]
    for _ in range(_MOST_FRAMES):
        passed: Counter[tuple[FunctionId, str]] = Counter()
        for callee, used, portion in portions:
            whole = calls_of(callee).total() or 1
            for (caller, file, line), instructions in calls_of(callee).items():
                share = portion * instructions // whole
                if caller in passing:
                    passed[caller, used if caller in helpers else caller.name] += share
                else:
                    uses[Use(Place(caller.name, file, line or None), used)] += share
        portions = [(passing[function], used, n) for (function, used), n in passed.items() if n]
    return uses


def _uses_of_package(profile: Profile, place: Place) -> list[Use]:
    """A package is code whose source is not on this machine, where its caller's is."""
    if not place.file or os.path.isfile(path_of(profile, place.file)):
        return []
    files = {function.id.file for function in profile.functions}
    here = {file for file in files if file and os.path.isfile(path_of(profile, file))}
    packages = {function.id for function in profile.functions if function.id.file not in here}
    targets = (function for function in profile.functions if function.id.name == place.function)
    uses = +uses_of(replace(profile, library=profile.library | packages), targets)
    return [use for use, _ in uses.most_common() if use.place.file in here]


def use_of_package(profile: Profile, place: Place) -> Use | None:
    """The user's line that most leads to a place in a package, such as Lwt; None for others."""
    return next(iter(_uses_of_package(profile, place)), None)


def declared_at(profile: Profile, container: Container) -> Place:
    """The line by which the user knows a container.

    For shared entries, that is the `let` of one of their holders. For what a package made, it is
    the line that asked for it, as `let quit, _ = Lwt.wait ()` does, if only one line can have.
    """
    root = container.root
    if root.kind != RootKind.GLOBAL or not root.place:
        return container.place
    if not root.has_let:
        lines = {use.place for use in _uses_of_package(profile, root.place)}
        lets = [line for line in lines if line.function == f"{root.unit}.entry"]
        return lets[0] if len(lets) == 1 else container.place
    return root.place if container.is_shared else container.place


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
