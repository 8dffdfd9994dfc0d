# SPDX-License-Identifier: GPL-2.0-or-later
"""The reasons for collections that the rules ask about."""

from ...profile.heap import Reason
from ...profile.ids import ReasonId
from ...profile.model import Profile

# For a minor collection before the minor heap is full.
FORCING = ReasonId.LARGE_ARRAY, ReasonId.C_REQUEST, ReasonId.EXPLICIT, ReasonId.CUSTOM_PRESSURE
COMPACTING = ReasonId.COMPACTION_CHECK, ReasonId.COMPACTION_ABANDONED, ReasonId.FRAGMENTATION


def reasons_among(profile: Profile, *ids: ReasonId) -> list[Reason]:
    return [r for r in profile.heap.reasons if r.id in ids] if profile.heap else []


def number_of(reasons: list[Reason], collection: str) -> int:
    return sum(reason.count for reason in reasons if reason.collection == collection)
