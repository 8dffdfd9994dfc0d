# SPDX-License-Identifier: GPL-2.0-or-later
"""The analyses. Nothing else that reads, adds, joins or renames profiles lists them."""

from typing import Any

from ..model import Profile
from . import (
    checks,
    counts,
    coverage,
    errors,
    evidence,
    fibers,
    heap,
    holders,
    kernel,
    memory,
    stubs,
    timeline,
    timing,
)
from .analysis import Analysis

ANALYSES: tuple[Analysis[Any], ...] = (
    counts.COLLECTIONS,
    counts.GENERATIONS,
    counts.DOMAINS,
    heap.HEAP,
    evidence.EVIDENCE,
    timing.TIMING,
    memory.MEMORY,
    holders.HOLDERS,
    fibers.FIBERS,
    timeline.TIMELINE,
    kernel.KERNEL,
    stubs.STUBS,
    coverage.COVERAGE,
    errors.ERRORS,
    checks.CHECKS,
)


def results_in(profile: Profile) -> list[tuple[Analysis[Any], Any]]:
    """Each analysis that ran, with its results."""
    pairs = ((analysis, getattr(profile, analysis.name)) for analysis in ANALYSES)
    return [(analysis, results) for analysis, results in pairs if results is not None]


def evidence_in(profile: Profile) -> list[str]:
    """The titles of the analyses that ran, of those that findings rest on."""
    return [analysis.title for analysis, _ in results_in(profile) if analysis.title]
