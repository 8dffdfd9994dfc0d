# SPDX-License-Identifier: GPL-2.0-or-later
"""What "costliest first" means for roles, functions and stubs."""

from .model import Cost, Function, Profile
from .stubs import Stub


def roles_by_cost(roles: dict[str, Cost]) -> dict[str, Cost]:
    return dict(sorted(roles.items(), key=lambda role: -role[1]["Ir"]))


def functions_by_cost(profile: Profile) -> list[Function]:
    return sorted(profile.functions, key=lambda f: (-f.self_cost["Ir"], f.id.name))


def stubs_by_cost(profile: Profile) -> list[tuple[Stub, int]]:
    """Each stub with its inclusive instructions."""
    stubs = [(stub, profile.inclusive_cost_of(stub.function, "Ir")) for stub in profile.stubs or []]
    return sorted(stubs, key=lambda entry: (-entry[1], entry[0].function.name))
