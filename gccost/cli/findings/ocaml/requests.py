# SPDX-License-Identifier: GPL-2.0-or-later
"""Collections that allocation alone would not have caused. docs/findings.md has the rules."""

from collections.abc import Iterator

from ...profile.heap import NO_OWNER, Reason, Site
from ...profile.ids import Cause, ReasonId
from ...profile.library import library_calls_at, uses_of
from ...profile.model import Profile
from ...profile.places import Place
from ...text import count
from ..costs import (
    HONEST_MARGIN,
    caused_by,
    costly_functions,
    matters,
    notable_functions,
    sites_by_function,
    worst_place,
    worst_site,
)
from ..finding import Diagnosis
from .allocation import churns
from .growth import is_growing
from .settings import NEVER_COMPACT, set_to
from .slack import heap_slack
from .versions import is_ocaml_5

_FEWEST_FORCED = 100
_MOSTLY = 0.9
_MAKES_ARRAY = {"caml_make_vect", "caml_array_make"}
_INSTRUCTIONS_PER_STORE = 50  # of a young value in an old block, with its collection
# To see whether to compact, OCaml 4 finishes a major cycle at once. A growing heap would have
# needed one or two of those cycles anyway.
_FEWEST_CHECKS = 3
_COMPACTING = ReasonId.COMPACTION_CHECK, ReasonId.COMPACTION_ABANDONED, ReasonId.FRAGMENTATION


def _reasons_among(profile: Profile, *ids: ReasonId) -> list[Reason]:
    return [r for r in profile.heap.reasons if r.id in ids] if profile.heap else []


def _number_of(reasons: list[Reason], collection: str) -> int:
    return sum(reason.count for reason in reasons if reason.collection == collection)


def _own_count(number: int, sites: list[Site], cause: Cause, profile: Profile) -> int | None:
    """Collections are counted for the whole run, so that is unknown if others forced some too."""
    whole = sum(caused_by(each, cause) for each in sites_by_function(profile))
    return number if caused_by(sites, cause) >= _MOSTLY * whole else None


def _array_advice(site: Site, profile: Profile) -> str:
    """On OCaml 4, arrays that are dropped would pile up without the minor collections."""
    if not (site.block and churns(site, "died_major")):
        return "Make the array from a constant or an old value, then set its elements."
    advice = "Make one array outside the loop, and set its elements each time."
    return advice + (
        " Or make each from a constant or an old value." if is_ocaml_5(profile) else ""
    )


def _refilling(site: Site, profile: Profile) -> int:
    """What it would cost to store a young value in each element, which Array.make need not do."""
    if churns(site, "died_major") or not library_calls_at(profile, site.id) & _MAKES_ARRAY:
        return 0
    return _INSTRUCTIONS_PER_STORE * (site.words["major"] or 0)


def forced_minor(profile: Profile) -> Iterator[Diagnosis]:
    """Array.make 1000 x empties the minor heap first if x is in it, as caml_minor_collection does.

    OCaml 4 starts a major cycle only after a minor collection. So where nearly all of those are
    forced, the major cycles that collect the dropped arrays are part of the cost.
    """
    minors = (profile.collections or {}).get("minor") or 0
    for sites in notable_functions(profile):
        cost = caused_by(sites, Cause.FORCED_MINOR)
        if cost == 0:
            continue
        is_in_stub = any(site.stub for site in sites)
        forced = _number_of(
            _reasons_among(profile, ReasonId.C_REQUEST if is_in_stub else ReasonId.LARGE_ARRAY),
            "minor",
        )
        if not is_ocaml_5(profile) and forced >= max(_FEWEST_FORCED, _MOSTLY * minors):
            dropped = [s for s in sites if s.causes[Cause.FORCED_MINOR] and churns(s, "died_major")]
            cost += caused_by(dropped, Cause.MAJOR_ALLOCATION)
        site = worst_site(sites, Cause.FORCED_MINOR)
        if not (matters(cost, profile) and matters(cost - _refilling(site, profile), profile)):
            continue
        why = "making an array of over 256 elements from a young value"
        advice = _array_advice(site, profile)
        if is_in_stub:
            why, advice = "C code", "Do not ask for a collection; register values as roots."
        message = f"{count(forced, 'minor collection')} in this run were forced by {why}."
        own = _own_count(forced, sites, Cause.FORCED_MINOR, profile)
        yield Diagnosis(site.id, own, cost, message, advice)


def _stat_diagnosis(place: Place, cost: int, profile: Profile) -> Diagnosis | None:
    """If the calls of Gc.stat on this line are most of the cost."""
    stats = [function for function in profile.functions if function.id.name == "caml_gc_stat"]
    uses = uses_of(profile, stats)
    own = sum(n for use, n in uses.items() if use.place == place or use.place[1:] == place[1:])
    if 2 * own < cost:
        return None
    calls = sum(stat.calls for stat in stats) if own >= _MOSTLY * uses.total() else None
    subject = f"Each of {count(calls, 'call')}" if calls else "Each call"
    work = "runs full major collections" if is_ocaml_5(profile) else "walks the whole heap"
    advice = "Call Gc.quick_stat, which has the counters and the heap's size at no cost."
    return Diagnosis(place, calls, cost, f"{subject} of Gc.stat {work}.", advice)


def explicit_collection(profile: Profile) -> Iterator[Diagnosis]:
    reasons = _reasons_among(profile, ReasonId.EXPLICIT)
    minors, cycles, compactions = (_number_of(reasons, k) for k in ("minor", "major", "compaction"))
    costliest = max(reasons, key=lambda reason: reason.cost["Ir"], default=None)
    is_mainly_minor = costliest is not None and costliest.collection == "minor"
    number = minors if is_mainly_minor else compactions or cycles or minors
    for sites, cost in costly_functions(profile, Cause.EXPLICIT):
        place = worst_place(sites, Cause.EXPLICIT)
        yield _stat_diagnosis(place, cost, profile) or Diagnosis(
            place,
            _own_count(number, sites, Cause.EXPLICIT, profile),
            cost,
            f"Calls to Gc in this run made {count(cycles, 'major cycle')}, "
            f"{count(compactions, 'compaction')} and {count(minors, 'minor collection')}.",
            "Remove the call, or make it rarely; memory is then given back later. "
            "For statistics, use Gc.quick_stat.",
        )


def compaction(profile: Profile) -> Iterator[Diagnosis]:
    """Any site can tip the runtime into it, so the finding names the one that causes most.

    A leak brings on such checks too. Where memory is the trouble, turning them off would add to it.
    """
    if is_growing(profile) or heap_slack(profile):
        return
    reasons = _reasons_among(profile, *_COMPACTING)
    cost = sum(reason.cost["Ir"] for reason in reasons)
    cycles, done = _number_of(reasons, "major"), _number_of(reasons, "compaction")
    is_repeated = max(cycles, done) >= _FEWEST_CHECKS
    if is_repeated and matters(cost // HONEST_MARGIN, profile):
        top = max(profile.owned_sites, key=lambda site: site.caused["Ir"], default=None)
        yield Diagnosis(
            top.id if top else Place(NO_OWNER, None, None),
            max(cycles, done),
            cost,
            f"The runtime ran {count(cycles, 'extra major cycle')} to see whether to compact, "
            f"and made {count(done, 'compaction')}. This is part of what the sites cause.",
            f"{set_to(profile, max_overhead=NEVER_COMPACT)}. The heap then never shrinks.",
        )
