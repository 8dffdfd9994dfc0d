# SPDX-License-Identifier: GPL-2.0-or-later
"""Runs every rule."""

from ..profile.model import Profile
from . import ffi as errors
from .finding import Finding
from .ocaml import allocation, boundary, mutation, requests

_RULES = (
    errors.broken_rules,
    boundary.custom_pressure,
    boundary.size_hidden,
    boundary.plain_roots,
    boundary.boundary_copy,
    allocation.promotion,
    allocation.major_allocation,
    mutation.deep_stack,
    mutation.write_barrier,
    requests.forced_minor,
    requests.explicit_collection,
    requests.compaction,
)


def findings_in(profile: Profile) -> list[Finding] | None:
    """The costliest first, or None if the profile has nothing that a rule could judge."""
    if profile.heap is None and profile.stubs is None and not profile.errors:
        return None
    found = [finding for rule in _RULES for finding in rule(profile)]
    # These have the cost of allocation in them, or are the thing to change first.
    deeper = {f.place.function for f in found if f.kind in ("boundary-copy", "forced-minor")}
    found = [
        finding
        for finding in found
        if finding.kind not in ("promotion", "major-allocation")
        or finding.place.function not in deeper
    ]
    return sorted(found, key=lambda finding: (-(finding.cost or 0), -(finding.count or 0)))
