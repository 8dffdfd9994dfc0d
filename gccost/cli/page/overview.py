# SPDX-License-Identifier: GPL-2.0-or-later
"""The facts at the head of the page."""

from ..profile.gaps import extent
from ..profile.model import Profile
from ..text import count


def facts_of(profile: Profile) -> list[str]:
    facts = list(filter(None, [extent(profile)]))
    if runtime := profile.runtime:
        facts.append(runtime.description)
    if profile.has_several_domains:
        facts.append(f"{profile.domains:,} domains")
    facts.append(count(profile.total["Ir"], "instruction"))
    return facts + [
        count(number, "compaction" if kind == "compactions" else f"{kind} collection")
        for kind, number in (profile.collections or {}).items()
        if number is not None
    ]
