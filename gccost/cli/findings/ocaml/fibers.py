# SPDX-License-Identifier: GPL-2.0-or-later
"""Continuations that are dropped, and whose stacks so stay. docs/findings.md has the rule."""

from collections.abc import Iterator

from ...profile.library import users_line
from ...profile.model import Profile
from ...text import count, size
from ..finding import Diagnosis

_FEWEST_FIBERS = 100
_LEAST_FIBER_BYTES = 2**20


def fiber_leak(profile: Profile) -> Iterator[Diagnosis]:
    """A few are what a scheduler leaves as it stops."""
    for place, number, n_bytes in profile.dropped_fibers or []:
        if number >= _FEWEST_FIBERS or n_bytes >= _LEAST_FIBER_BYTES:
            yield Diagnosis(
                users_line(profile, place),
                number,
                None,
                f"The continuations of {count(number, 'fiber')} started here became unreachable, "
                "and the collector never frees a fiber's stack.",
                "End each continuation that is not resumed, with discontinue k Exit.",
                weight=f"{size(n_bytes)} of stacks",
                bytes=n_bytes,
            )
