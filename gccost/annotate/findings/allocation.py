# SPDX-License-Identifier: GPL-2.0-or-later
"""Blocks that reach the major heap only to die there. docs/findings.md has the rules."""

from collections.abc import Iterator

from ..profile.heap import Site
from ..profile.model import Profile
from ..profile.values import sum_if_known
from ..text import abbreviated, percent
from .finding import (
    HONEST_MARGIN,
    Finding,
    caused_by,
    is_ocaml_5,
    matters,
    sites_by_function,
    worst_place,
)

# Data that is built once and dropped at the end has not churned, though all of it died.
_LEAST_TURNOVER = 2
_FEWEST_CYCLES = 2


def _words(sites: list[Site], name: str) -> int:
    return sum_if_known([site.words[name] for site in sites]) or 0


def _churning(profile: Profile, cause: str, died: str) -> Iterator[tuple[list[Site], int]]:
    """Each function whose dead words have cost much, with that cost."""
    if ((profile.collections or {}).get("major") or 0) < _FEWEST_CYCLES:
        return
    for group in sites_by_function(profile):
        sites = [
            site
            for site in group
            if _words([site], died) > _LEAST_TURNOVER * _words([site], "peak_live")
        ]
        cost = caused_by(sites, cause)
        if matters(cost // HONEST_MARGIN, profile):
            yield sites, cost


def promotion(profile: Profile) -> Iterator[Finding]:
    memory = "30 MiB more" + (" for each domain" if is_ocaml_5(profile) else "")
    for sites, cost in _churning(profile, "promotion", "died_promoted"):
        promoted = _words(sites, "promoted")
        yield Finding(
            "promotion",
            worst_place(sites, "promotion"),
            promoted,
            cost,
            f"{abbreviated(promoted)} words, {percent(promoted, _words(sites, 'allocated'))} of "
            f"its own, are promoted; at most {abbreviated(_words(sites, 'peak_live'))} are live.",
            "Drop them before the next minor collection, or update old ones in place. "
            f"Otherwise try a larger minor heap: OCAMLRUNPARAM=s=4M takes {memory}.",
        )


def major_allocation(profile: Profile) -> Iterator[Finding]:
    for sites, cost in _churning(profile, "major_allocation", "died_major"):
        words = _words(sites, "major")
        yield Finding(
            "major-allocation",
            worst_place(sites, "major_allocation"),
            words,
            cost,
            f"{abbreviated(words)} words go straight to the major heap; "
            f"at most {abbreviated(_words(sites, 'peak_live'))} are live.",
            "Use one buffer again, or keep blocks within 256 words. Otherwise try "
            "OCAMLRUNPARAM=o=200, which lets the heap reach about 3 times the live data.",
        )
