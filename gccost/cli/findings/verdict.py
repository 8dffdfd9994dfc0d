# SPDX-License-Identifier: GPL-2.0-or-later
"""Whether the collector's share is normal for its runtime."""

from ..profile.model import Profile
from .ranking import Verdict
from .runtimes import adviser_for

_SHORTEST_RUN = 50_000_000  # instructions; below this, building the program's data dominates


def has_reference(profile: Profile) -> bool:
    """Whether a run of this runtime can get a verdict at all."""
    return profile.runtime is not None and adviser_for(profile.runtime.name).verdict is not None


def verdict_on(profile: Profile) -> Verdict:
    runtime = profile.runtime
    if not profile.roles:
        return Verdict(None, "No verdict: the GC's cost is unknown.")
    if not (runtime and (judge := adviser_for(runtime.name).verdict)):
        subject = runtime.title if runtime else "this collector"
        return Verdict(None, f"No verdict: there is no reference for {subject}.")
    if profile.total["Ir"] < _SHORTEST_RUN:
        return Verdict(None, "No verdict: the run is too short to judge.")
    return judge(profile, runtime)
