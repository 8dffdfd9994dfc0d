# SPDX-License-Identifier: GPL-2.0-or-later
"""Collections by generation, youngest first."""

from typing import NamedTuple


class Generation(NamedTuple):
    collections: int
    instructions: int | None
    # Objects, which only CPython's collector is followed closely enough to count.
    examined: int | None = None
    freed: int | None = None


# A list ends at the oldest generation that was collected.
UNCOLLECTED = Generation(0, 0, 0, 0)
