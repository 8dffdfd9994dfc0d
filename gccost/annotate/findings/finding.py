# SPDX-License-Identifier: GPL-2.0-or-later
"""What every rule gives, and the test of whether a cost is worth a finding."""

from collections.abc import Iterator
from dataclasses import dataclass

from ..profile.heap import NO_OWNER, Site
from ..profile.ids import SiteId
from ..profile.model import Profile

_LEAST_SHARE = 0.1  # of the run
_LEAST_INSTRUCTIONS = 10_000_000  # a few milliseconds
HONEST_MARGIN = 2  # plain allocation, which every program does, must cost twice as much to matter


@dataclass(frozen=True)
class Finding:
    kind: str
    place: SiteId  # what to change
    count: int | None
    cost: int | None  # instructions
    message: str
    advice: str
    severity: str = "cost"
    caller: SiteId | None = None


def matters(instructions: int, profile: Profile) -> bool:
    return instructions >= max(_LEAST_INSTRUCTIONS, _LEAST_SHARE * profile.total["Ir"])


def sites_by_function(profile: Profile) -> list[list[Site]]:
    groups: dict[tuple[str, str | None], list[Site]] = {}
    for site in profile.heap.sites if profile.heap else []:
        if site.id.function != NO_OWNER:
            groups.setdefault((site.id.function, site.id.file), []).append(site)
    return list(groups.values())


def caused_by(sites: list[Site], *causes: str) -> int:
    return sum(site.causes[cause] for site in sites for cause in causes)


def worst_place(sites: list[Site], *causes: str) -> SiteId:
    return max(sites, key=lambda site: caused_by([site], *causes)).id


def costly_functions(profile: Profile, cause: str) -> Iterator[tuple[SiteId, int]]:
    """For each function where this cause matters: its worst line, and the cost."""
    for sites in sites_by_function(profile):
        if matters(cost := caused_by(sites, cause), profile):
            yield worst_place(sites, cause), cost


def is_ocaml_5(profile: Profile) -> bool:
    return bool(profile.runtime and (profile.runtime.version or "").startswith("5"))
