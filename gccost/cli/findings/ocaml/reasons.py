# SPDX-License-Identifier: GPL-2.0-or-later
"""The tool's reasons for collections that the rules ask about."""

from ...profile.heap import Reason
from ...profile.model import Profile

LARGE_ARRAY = "large array of a young value"
ASKED_BY_C = "asked for by C code"
EXPLICIT = "explicit call"
FORCING = LARGE_ARRAY, ASKED_BY_C, EXPLICIT, "custom-block pressure"
COMPACTING = "compaction check", "compaction check, abandoned", "fragmentation"


def reasons_named(profile: Profile, *texts: str) -> list[Reason]:
    return [r for r in profile.heap.reasons if r.reason in texts] if profile.heap else []


def number_of(reasons: list[Reason], collection: str) -> int:
    return sum(reason.count for reason in reasons if reason.collection == collection)
