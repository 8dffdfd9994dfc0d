# SPDX-License-Identifier: GPL-2.0-or-later
"""Collections by generation, youngest first."""

from itertools import zip_longest
from typing import NamedTuple

from .values import Record, number, number_or_none, sum_if_known


class Generation(NamedTuple):
    collections: int
    instructions: int | None


# A list ends at the oldest generation that was collected.
UNCOLLECTED = Generation(0, 0)


def read_generations(record: Record) -> list[Generation]:
    return [
        Generation(number(entry["collections"]), number_or_none(entry["Ir"]))
        for entry in record["generations"]
    ]


def add_generations(terms: list[list[Generation]]) -> list[Generation]:
    return [
        Generation(
            sum(each.collections for each in group),
            sum_if_known([each.instructions for each in group]),
        )
        for group in zip_longest(*terms, fillvalue=UNCOLLECTED)
    ]
