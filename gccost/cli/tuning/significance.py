# SPDX-License-Identifier: GPL-2.0-or-later
"""Wilcoxon's signed-rank test, which assumes no shape for the noise."""

import math


def chance_of_ranks(ratios: list[float]) -> float:
    """How often noise alone would put the ratios this far below 1. A tie counts as a loss."""
    ranked = sorted(ratios, key=lambda ratio: abs(math.log(ratio)))
    lost = sum(rank for rank, ratio in enumerate(ranked, 1) if ratio >= 1)
    chances = [1.0] + [0.0] * lost  # of each sum of the ranks lost, up to that
    for rank in range(1, len(ranked) + 1):
        chances = [
            (chance + (chances[total - rank] if total >= rank else 0)) / 2
            for total, chance in enumerate(chances)
        ]
    return sum(chances)
