# SPDX-License-Identifier: GPL-2.0-or-later
"""Runs every rule."""

from ..profile.model import Profile
from . import boundary, errors
from .finding import Finding

_RULES = (
    errors.broken_rules,
    boundary.custom_pressure,
    boundary.size_hidden,
    boundary.plain_roots,
    boundary.boundary_copy,
)


def findings_in(profile: Profile) -> list[Finding] | None:
    """The costliest first, or None if the profile has nothing that a rule could judge."""
    if profile.heap is None and profile.stubs is None and not profile.errors:
        return None
    found = [finding for rule in _RULES for finding in rule(profile)]
    return sorted(found, key=lambda finding: (-(finding.cost or 0), -(finding.count or 0)))
