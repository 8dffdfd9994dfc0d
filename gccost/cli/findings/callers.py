# SPDX-License-Identifier: GPL-2.0-or-later
"""Which caller is behind a finding, where several share its function."""

from collections import Counter
from collections.abc import Iterator

from ..grouping import grouped
from ..profile.library import uses_of
from ..profile.model import Profile
from ..profile.paths import CallPath
from ..profile.places import ROOT, Place
from .finding import Diagnosis

_MOST = 0.75
_FURTHEST = 4  # calls out from the finding's function


def main_caller(shares: Counter[Place]) -> Place | None:
    """The heaviest line of the function that has three quarters of the whole, if one has."""
    for lines in grouped(shares, lambda place: place.function).values():
        if sum(shares[line] for line in lines) >= _MOST * shares.total():
            return max(lines, key=shares.__getitem__)
    return None


def _callers(path: CallPath, profile: Profile) -> Iterator[Place]:
    """The user's, from the innermost."""
    seen = {path.site.function}
    for place in reversed(path.frames_to_site):
        if place.function not in seen and place.function not in profile.packages:
            seen.add(place.function)
            yield place


def _weighed_paths(diagnosis: Diagnosis, profile: Profile) -> list[tuple[CallPath, int]]:
    """There are none unless what they measure is most of what the finding is about."""
    paths = profile.heap.paths_by_site.get(diagnosis.place, []) if profile.heap else []
    if (holder := diagnosis.holder) and holder.growth:
        is_gone = holder.growth.is_local
        live = [(p, (p.live_at_peak if is_gone else p.live_at_exit) or 0) for p in paths]
        return live if holder.growth.entries.words >= _MOST * sum(n for _, n in live) else []
    paths = [
        path
        for path in (profile.heap.paths or [] if profile.heap else [])
        if path.site.function == diagnosis.place.function
    ]
    is_caused = diagnosis.cost and sum(path.caused for path in paths) >= _MOST * diagnosis.cost
    return [(path, path.caused) for path in paths] if is_caused else []


def caller_among(
    weighed: list[tuple[CallPath, int]], callee: str, profile: Profile, known: Place | None = None
) -> Place | None:
    """Goes outward to the first function that has several callers. With none, `known` stands."""
    callers = [(_callers(path, profile), weight) for path, weight in weighed]
    for _ in range(_FURTHEST if any(weight for _, weight in weighed) else 0):
        shares: Counter[Place] = Counter()
        for outward, weight in callers:
            shares[next(outward, Place(ROOT, None, None))] += weight
        caller = main_caller(shares)
        # A caller that seldom allocates may be in no path, but is in the call graph.
        named = [function for function in profile.functions if function.id.name == callee]
        lines = {use.place for use in uses_of(profile, named) if use.place.function != callee}
        if not caller or caller.function == ROOT:
            return None if len(shares) > 1 else known
        if len(shares) > 1 or len(lines) > 1:
            return caller
        if known:
            break
        callee = caller.function
    return known


def caller_behind(diagnosis: Diagnosis, profile: Profile) -> Place | None:
    weighed = _weighed_paths(diagnosis, profile)
    return caller_among(weighed, diagnosis.place.function, profile, diagnosis.caller)
