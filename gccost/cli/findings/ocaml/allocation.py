# SPDX-License-Identifier: GPL-2.0-or-later
"""Blocks that reach the major heap only to die there. docs/findings.md has the rules."""

from collections.abc import Iterator

from ...profile.heap import Site
from ...profile.ids import Cause
from ...profile.library import users_of
from ...profile.model import Profile
from ...profile.values import sum_if_known
from ...text import abbreviated, percent
from ..costs import (
    HONEST_MARGIN,
    caused_by,
    sites_by_function,
    those_that_matter,
    worst_place,
)
from ..finding import Diagnosis
from .memory import heap_slack, is_growing
from .minor_heap import larger_minor_heap

# Data that is built once and dropped at the end has not churned, though all of it died.
_LEAST_TURNOVER = 2
_FEWEST_CYCLES = 2


def _words(sites: list[Site], name: str) -> int:
    return sum_if_known([site.words[name] for site in sites]) or 0


def _churning(profile: Profile, cause: Cause, died: str) -> list[tuple[list[Site], int]]:
    """Each function whose dead words have cost much, with that cost."""

    def churns(site: Site) -> bool:
        return site.died_before_end(died) > _LEAST_TURNOVER * (site.words["peak_live"] or 0)

    if ((profile.collections or {}).get("major") or 0) < _FEWEST_CYCLES:
        return []
    groups = (list(filter(churns, sites)) for sites in sites_by_function(profile))
    costs = ((sites, caused_by(sites, cause)) for sites in groups)
    return those_that_matter(costs, profile, HONEST_MARGIN)


def promotion(profile: Profile) -> Iterator[Diagnosis]:
    for sites, cost in _churning(profile, Cause.PROMOTION, "died_promoted"):
        place, promoted = worst_place(sites, Cause.PROMOTION), _words(sites, "promoted")
        advice = "Drop them before the next minor collection, or update old ones in place."
        if place.function in users_of(profile, "Stdlib.Queue.add"):
            advice += (
                " In a Queue that is never empty, one promoted cell gets all later ones promoted;"
                " use a ring in an array."
            )
        yield Diagnosis(
            place,
            promoted,
            cost,
            f"{abbreviated(promoted)} words, {percent(promoted, _words(sites, 'allocated'))} of "
            f"its own, are promoted; at most {abbreviated(_words(sites, 'peak_live'))} are live.",
            advice + larger_minor_heap(profile),
        )


def major_allocation(profile: Profile) -> Iterator[Diagnosis]:
    advice = "Use one buffer again, or keep blocks within 256 words."
    if not (is_growing(profile) or heap_slack(profile)):
        advice += (
            " Otherwise try OCAMLRUNPARAM=o=200, which lets the heap reach about 3 times the "
            "live data."
        )
    for sites, cost in _churning(profile, Cause.MAJOR_ALLOCATION, "died_major"):
        words = _words(sites, "major")
        yield Diagnosis(
            worst_place(sites, Cause.MAJOR_ALLOCATION),
            words,
            cost,
            f"{abbreviated(words)} words go straight to the major heap; "
            f"at most {abbreviated(_words(sites, 'peak_live'))} are live.",
            advice,
        )
