# SPDX-License-Identifier: GPL-2.0-or-later
"""The figures at the head of the page."""

from dataclasses import dataclass, field

from ..profile.model import L1_MISSES, LL_MISSES, Profile
from ..text import count, percent


@dataclass
class Overview:
    facts: list[str]
    gc_share: str | None = None
    miss_shares: dict[str, str] = field(default_factory=dict)


def _facts(profile: Profile) -> list[str]:
    facts = []
    if len(profile.commands) > 1:
        facts.append(f"and {count(len(profile.commands) - 1, 'more profile')}")
    if runtime := profile.runtime:
        facts.append(runtime.description)
    facts.append(count(profile.total["Ir"], "instruction"))
    return facts + [
        count(number, "compaction" if kind == "compactions" else f"{kind} collection")
        for kind, number in (profile.collections or {}).items()
        if number is not None
    ]


def overview_of(profile: Profile) -> Overview:
    def share(*events: str) -> str:
        return percent(sum(gc[e] for e in events), sum(profile.total[e] for e in events))

    if not profile.roles:
        return Overview(_facts(profile))
    gc = profile.sum_of(profile.roles.phases)
    levels = {"L1": L1_MISSES, "last-level": LL_MISSES} if profile.has_caches else {}
    misses = {name: share(*events) for name, events in levels.items()}
    return Overview(_facts(profile), share("Ir"), misses)
