# SPDX-License-Identifier: GPL-2.0-or-later
"""What "costliest first" means for each list."""

from collections import Counter, defaultdict

from .heap import Heap, Reason, Site
from .model import Cost, Profile
from .stubs import Stub


def roles_by_cost(roles: dict[str, Cost]) -> dict[str, Cost]:
    return dict(sorted(roles.items(), key=lambda role: -role[1]["Ir"]))


def stubs_by_cost(profile: Profile) -> list[tuple[Stub, int]]:
    """Each stub with its inclusive instructions."""
    costs = {function.id: function.inclusive_cost["Ir"] for function in profile.functions}
    stubs = [(stub, costs.get(stub.function, 0)) for stub in profile.stubs or []]
    return sorted(stubs, key=lambda entry: (-entry[1], entry[0].function.name))


def stub_causes(profile: Profile) -> defaultdict[str | None, Counter[str]] | None:
    """The collector's instructions that each stub caused, by its name."""
    if not profile.heap:
        return None
    causes: defaultdict[str | None, Counter[str]] = defaultdict(Counter)
    for site in profile.heap.sites:
        causes[site.stub].update(site.causes)
    return causes


def sites_by_cost(heap: Heap) -> list[Site]:
    return sorted(heap.sites, key=lambda site: (-site.caused["Ir"], site.id.function))


def reasons_by_cost(heap: Heap) -> list[Reason]:
    return sorted(heap.reasons, key=lambda reason: -reason.cost["Ir"])
