# SPDX-License-Identifier: GPL-2.0-or-later
"""Collections by generation, youngest first."""

from typing import NamedTuple


class Generation(NamedTuple):
    collections: int
    instructions: int | None


# A list ends at the oldest generation that was collected.
UNCOLLECTED = Generation(0, 0)
