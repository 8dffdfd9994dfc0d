# SPDX-License-Identifier: GPL-2.0-or-later
"""Collections that allocation alone would not have caused. docs/findings.md has the rules."""

from collections.abc import Iterator

from ..profile.heap import NO_OWNER, Reason
from ..profile.ids import SiteId
from ..profile.model import Profile
from ..text import count
from .finding import (
    Finding,
    caused_by,
    costly_functions,
    is_ocaml_5,
    matters,
    sites_by_function,
    worst_place,
)

_FEWEST_FORCED = 100
_MOSTLY = 0.9
_LARGE_ARRAY = "large array of a young value"
_ASKED_BY_C = "asked for by C code"
_COMPACTING = "compaction check", "compaction check, abandoned", "fragmentation"


def _reasons(profile: Profile, *texts: str) -> list[Reason]:
    return [r for r in profile.heap.reasons if r.reason in texts] if profile.heap else []


def _number(reasons: list[Reason], collection: str) -> int:
    return sum(reason.count for reason in reasons if reason.collection == collection)


def forced_minor(profile: Profile) -> Iterator[Finding]:
    """OCaml 4 starts a major cycle only after a minor collection, so forcing those hurries it."""
    minors = (profile.collections or {}).get("minor") or 0
    for sites in sites_by_function(profile):
        cost = caused_by(sites, "forced_minor")
        if cost == 0:
            continue
        is_in_stub = any(site.stub for site in sites)
        forced = _number(_reasons(profile, _ASKED_BY_C if is_in_stub else _LARGE_ARRAY), "minor")
        if not is_ocaml_5(profile) and forced >= max(_FEWEST_FORCED, _MOSTLY * minors):
            cost += caused_by([s for s in sites if s.causes["forced_minor"]], "major_allocation")
        if not matters(cost, profile):
            continue
        why = "making an array of over 256 elements from a young value"
        advice = "Make the array from a constant or an old value, then set its elements."
        if is_in_stub:
            why, advice = "C code", "Do not ask for a collection; register values as roots."
        message = f"{count(forced, 'minor collection')} in this run were forced by {why}."
        yield Finding(
            "forced-minor", worst_place(sites, "forced_minor"), forced, cost, message, advice
        )


def explicit_collection(profile: Profile) -> Iterator[Finding]:
    reasons = _reasons(profile, "explicit call")
    minors, cycles, compactions = (_number(reasons, k) for k in ("minor", "major", "compaction"))
    for place, cost in costly_functions(profile, "explicit"):
        yield Finding(
            "explicit-collection",
            place,
            compactions or cycles or minors,
            cost,
            f"Calls to Gc in this run made {count(cycles, 'major cycle')}, "
            f"{count(compactions, 'compaction')} and {count(minors, 'minor collection')}.",
            "Remove the call, or make it rarely; memory is then given back later. "
            "For statistics, use Gc.quick_stat.",
        )


def compaction(profile: Profile) -> Iterator[Finding]:
    """Any site can tip the runtime into it, so the finding names the one that causes most."""
    reasons = _reasons(profile, *_COMPACTING)
    cost = sum(reason.cost["Ir"] for reason in reasons)
    if profile.heap and matters(cost, profile):
        sites = [site for site in profile.heap.sites if site.id.function != NO_OWNER]
        top = max(sites, key=lambda site: site.caused["Ir"], default=None)
        cycles, done = _number(reasons, "major"), _number(reasons, "compaction")
        yield Finding(
            "compaction",
            top.id if top else SiteId(NO_OWNER, None, None),
            max(cycles, done),
            cost,
            f"The runtime ran {count(cycles, 'extra major cycle')} to see whether to compact, "
            f"and made {count(done, 'compaction')}. This is part of what the sites cause.",
            "Turn it off with OCAMLRUNPARAM=O=1000000. The heap then never shrinks.",
        )
