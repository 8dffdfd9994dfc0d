# SPDX-License-Identifier: GPL-2.0-or-later
"""Collections by generation, youngest first."""

from typing import NamedTuple


class Generation(NamedTuple):
    collections: int
    instructions: int | None
    # Objects, which only CPython's collector is followed closely enough to count.
    examined: int | None = None
    freed: int | None = None

    def as_reported(self) -> "Generation":
        """Objects are not counted as CPython shuts down, and in a short script all the full
        collections come then. Their 0 is right for a sum of profiles, but is no measurement."""
        is_uncounted = self.collections > 0 and self.examined == 0
        return self._replace(examined=None, freed=None) if is_uncounted else self


# A list ends at the oldest generation that was collected.
UNCOLLECTED = Generation(0, 0, 0, 0)
