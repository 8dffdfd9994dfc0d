# SPDX-License-Identifier: GPL-2.0-or-later
"""Collections that the program asks for, in a runtime that knows only the line that asks."""

from collections.abc import Iterator

from ..profile.ids import Cause
from ..profile.model import Profile
from .costs import costly_functions, worst_place
from .finding import Diagnosis, Rule


def explicit_collection(call: str) -> Rule:
    def diagnose(profile: Profile) -> Iterator[Diagnosis]:
        for sites, cost in costly_functions(profile, Cause.EXPLICIT):
            yield Diagnosis(
                worst_place(sites, Cause.EXPLICIT),
                None,
                cost,
                f"Each call of {call} goes over live data, however little is garbage.",
                "Remove the call, or make it less often.",
            )

    return Rule("explicit-collection", "the program asks for collections", diagnose)
