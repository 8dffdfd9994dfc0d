# SPDX-License-Identifier: GPL-2.0-or-later
"""What sites cost, and whether a cost is worth a finding."""

from collections.abc import Iterable
from typing import TypeVar

from ..profile.heap import Site
from ..profile.ids import Cause
from ..profile.model import Profile
from ..profile.places import Place

_LEAST_SHARE = 0.1  # of the run
_LEAST_INSTRUCTIONS = 10_000_000  # a few milliseconds
# For what is nobody's fault. In a shorter run, building any data is a large share.
LEAST_BLAMELESS_INSTRUCTIONS = 50_000_000
# What even good programs do, such as promoting, must cost twice as much to matter.
HONEST_MARGIN = 2

_Item = TypeVar("_Item")


def matters(instructions: int, profile: Profile) -> bool:
    return instructions >= max(_LEAST_INSTRUCTIONS, _LEAST_SHARE * profile.total["Ir"])


def is_a_fifth(instructions: int, profile: Profile) -> bool:
    """Of the run. `HONEST_MARGIN` asks for the same share, but for twice the instructions."""
    return matters(instructions, profile) and 5 * instructions >= profile.total["Ir"]


def those_that_matter(
    costs: Iterable[tuple[_Item, int]], profile: Profile, margin: int = 1
) -> list[tuple[_Item, int]]:
    """One fault may be spread over a few functions, each of which is under the threshold.

    With a threshold of 10%, all that reach 5% count if together they reach 20%. So three functions
    at 7% are all named; two at 7% are not, nor are nine at 4%. `margin` multiplies the threshold.
    """
    near = [(item, cost) for item, cost in costs if cost and matters(2 * cost // margin, profile)]
    if matters(sum(cost for _, cost in near) // (2 * margin), profile):
        return near
    return [(item, cost) for item, cost in near if matters(cost // margin, profile)]


def sites_by_function(profile: Profile) -> list[list[Site]]:
    return profile.heap.by_function if profile.heap else []


def notable_functions(profile: Profile) -> list[list[Site]]:
    """The few that cause half the threshold in all, so that a rule need not read the thousands."""
    if not (heap := profile.heap):
        return []
    least = _LEAST_SHARE * profile.total["Ir"] / 2
    costs = zip(heap.by_function, heap.caused_by_function, strict=True)
    return [sites for sites, cost in costs if cost >= least]


def caused_by(sites: list[Site], *causes: Cause) -> int:
    total = 0
    for site in sites:
        for cause in causes:
            total += site.causes.get(cause, 0)
    return total


def worst_site(sites: list[Site], *causes: Cause) -> Site:
    return max(sites, key=lambda site: caused_by([site], *causes))


def worst_place(sites: list[Site], *causes: Cause) -> Place:
    return worst_site(sites, *causes).id


def costly_functions(profile: Profile, cause: Cause) -> list[tuple[list[Site], int]]:
    """The sites and the cost of each function where this cause matters."""
    costs = ((sites, caused_by(sites, cause)) for sites in notable_functions(profile))
    return those_that_matter(costs, profile)
