# SPDX-License-Identifier: GPL-2.0-or-later
"""Ranks the collector's share in a run among its shares in other workloads."""

from dataclasses import dataclass
from statistics import median
from typing import Literal

_HIGH_RANK = 0.75
_FAR_ABOVE_MEDIAN = 2  # so that one odd workload does not excuse a run


@dataclass(frozen=True)
class Verdict:
    kind: Literal["normal", "high", "abnormal"] | None
    text: str


def rank(share: float, shares: list[float], reference: str) -> Verdict:
    lower = sum(other < share for other in shares)
    among = f"{len(shares)} {reference} reference workloads (median {median(shares):.0%})."
    if lower == len(shares):
        return Verdict("abnormal", f"Not normal: above all {among}")
    if lower == len(shares) - 1 and share > _FAR_ABOVE_MEDIAN * median(shares):
        return Verdict("abnormal", f"Not normal: above {lower} of {among}")
    if lower >= _HIGH_RANK * len(shares):
        return Verdict("high", f"High: above {lower} of {among}")
    if lower == 0:
        return Verdict("normal", f"Normal: below all {among}")
    return Verdict("normal", f"Normal: above {lower} of {among}")
