# SPDX-License-Identifier: GPL-2.0-or-later
"""What every rule gives, and the test of whether a cost is worth a finding."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TypeVar

from ..profile.heap import Site
from ..profile.model import Profile
from ..profile.places import Place

_LEAST_SHARE = 0.1  # of the run
_LEAST_INSTRUCTIONS = 10_000_000  # a few milliseconds
HONEST_MARGIN = 2  # what every program does must cost twice as much to matter

_Item = TypeVar("_Item")


@dataclass(frozen=True)
class Finding:
    kind: str
    place: Place  # what to change
    count: int | None
    cost: int | None  # instructions
    message: str
    advice: str
    severity: str = "cost"
    caller: Place | None = None


def matters(instructions: int, profile: Profile) -> bool:
    return instructions >= max(_LEAST_INSTRUCTIONS, _LEAST_SHARE * profile.total["Ir"])


def those_that_matter(
    costs: Iterable[tuple[_Item, int]], profile: Profile, margin: int = 1
) -> list[tuple[_Item, int]]:
    """Those that reach half the threshold count too, if together they reach twice it."""
    near = [(item, cost) for item, cost in costs if matters(2 * cost // margin, profile)]
    if matters(sum(cost for _, cost in near) // (2 * margin), profile):
        return near
    return [(item, cost) for item, cost in near if matters(cost // margin, profile)]


def sites_by_function(profile: Profile) -> list[list[Site]]:
    return profile.heap.by_function if profile.heap else []


def caused_by(sites: list[Site], *causes: str) -> int:
    return sum(site.causes[cause] for site in sites for cause in causes)


def worst_place(sites: list[Site], *causes: str) -> Place:
    return max(sites, key=lambda site: caused_by([site], *causes)).id


def costly_functions(profile: Profile, cause: str) -> list[tuple[list[Site], int]]:
    """The sites and the cost of each function where this cause matters."""
    costs = ((sites, caused_by(sites, cause)) for sites in sites_by_function(profile))
    return those_that_matter(costs, profile)


def is_ocaml_5(profile: Profile) -> bool:
    return bool(profile.runtime and (profile.runtime.version or "").startswith("5"))
