# SPDX-License-Identifier: GPL-2.0-or-later
"""Which caller is behind a finding, where several share its function."""

from collections import Counter

from ..grouping import grouped
from ..profile.library import uses_of
from ..profile.model import Profile
from ..profile.places import ROOT, Place
from .finding import Diagnosis

_MOST = 0.75


def main_caller(shares: Counter[Place]) -> Place | None:
    """The heaviest line of the function that has three quarters of the whole, if one has."""
    for lines in grouped(shares, lambda place: place.function).values():
        if sum(shares[line] for line in lines) >= _MOST * shares.total():
            return max(lines, key=shares.__getitem__)
    return None


def caller_behind(diagnosis: Diagnosis, profile: Profile) -> Place | None:
    """The rule's own choice stands unless the function's caused cost has several callers."""
    named = [f for f in profile.functions if f.id.name == diagnosis.place.function]
    own = sum(function.self_cost.get("CausedIr", 0) for function in named)
    whole = sum(function.inclusive_cost.get("CausedIr", 0) for function in named)
    # The call graph divides all that is caused beneath a function, so this must be most of it.
    if not diagnosis.cost or min(own, diagnosis.cost) < _MOST * max(whole, diagnosis.cost):
        return diagnosis.caller
    if len({use.place for use in uses_of(profile, named)}) < 2:
        return diagnosis.caller
    shares: Counter[Place] = Counter()
    for use, caused in uses_of(profile, named, lambda function: function.causers).items():
        shares[use.place] += caused
    caller = main_caller(shares) if shares else diagnosis.caller
    return None if caller and caller.function == ROOT else caller
