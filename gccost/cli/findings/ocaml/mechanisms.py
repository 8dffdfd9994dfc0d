# SPDX-License-Identifier: GPL-2.0-or-later
"""Parts of the collector that are cheap in most programs. docs/findings.md has the rules."""

from collections.abc import Iterator

from ...profile.heap import NO_OWNER
from ...profile.library import uses_of
from ...profile.model import Profile
from ...profile.places import Place
from ...text import count
from ..costs import is_a_fifth, matters
from ..finding import Diagnosis
from .settings import in_force, set_to

_MAKE_EPHEMERONS = "caml_ephe_create", "caml_weak_create"
_SHORT_SEARCH = 50  # instructions: what an allocation from the free list takes at best
_POLICIES = {0: "Next-fit", 1: "First-fit"}
_BEST_FIT = 2
# Natively, waking a blocked domain and waiting for it takes as long as this many instructions.
_INSTRUCTIONS_PER_WAKING = 150_000


def ephemerons(profile: Profile) -> Iterator[Diagnosis]:
    if not (profile.evidence and profile.roles):
        return
    cost = profile.roles.phases.get("weak", {}).get("Ir", 0) + profile.evidence.ephemeron_marking
    if not matters(cost, profile):
        return
    makers = [function for function in profile.functions if function.id.name in _MAKE_EPHEMERONS]
    # One may pass its work on to the other.
    made = max((function.calls for function in makers), default=0)
    for use, _ in uses_of(profile, makers).most_common(1):
        message = (
            f"Every major cycle goes over the weak arrays and ephemerons, of which {made:,} are "
            "made, most of all here."
        )
        if any(function.id.name == "caml_ephe_set_data" for function in profile.functions):
            message += " It does so again for each step from one's data to another's key."
        advice = (
            "Keep the data in a field of its key. Or use an ordinary Hashtbl or array, and remove "
            "entries yourself."
        )
        yield Diagnosis(use.place, made, cost, message, advice)


def free_list(profile: Profile) -> Iterator[Diagnosis]:
    if not (profile.evidence and profile.heap and profile.heap.sites):
        return
    searchers = [f for f in profile.functions if f.id == profile.evidence.list_searcher]
    whole = sum(function.inclusive_cost["Ir"] for function in searchers)
    calls = sum(function.calls for function in searchers)
    policy = _POLICIES.get(in_force("allocation_policy", profile) or 0)
    if policy and matters(cost := whole - _SHORT_SEARCH * calls, profile):
        site = profile.heap.sites_by_cost[0].id
        yield Diagnosis(
            profile.evidence.setter or site,
            calls,
            cost,
            f"{policy} takes about {whole // max(calls, 1):,} instructions to find room for each "
            f"of {count(calls, 'block')}, since it walks past the holes that are too small.",
            f"{set_to(profile, allocation_policy=_BEST_FIT)}, which is best-fit.",
        )


def idle_domains(profile: Profile) -> Iterator[Diagnosis]:
    """It goes by counts, since spinning and waking under Valgrind are not as they are natively."""
    wakings = profile.evidence.idle_wakings if profile.evidence else 0
    minors = (profile.collections or {}).get("minor")
    saving = wakings * _INSTRUCTIONS_PER_WAKING
    if profile.evidence and minors and is_a_fifth(saving, profile):
        each = max(round(wakings / minors), 1)
        yield Diagnosis(
            profile.evidence.spawner or Place(NO_OWNER, None, None),
            wakings,
            None,
            f"Each of {count(minors, 'minor collection')} stops all domains, and wakes about "
            f"{each:,} that only wait. Instructions do not show this cost; 'gccost run --time' "
            "does.",
            "Start domains when there is work for them, and join them when it is done. The one "
            "that joins them should do a share of the work, and not only wait.",
            weight=count(wakings, "waking"),
            saving=saving,
        )
