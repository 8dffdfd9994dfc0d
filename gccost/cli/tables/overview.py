# SPDX-License-Identifier: GPL-2.0-or-later
"""The facts at the head of a report."""

from ..profile.gaps import extent
from ..profile.model import Profile
from ..text import count


def run_facts(profile: Profile) -> list[str]:
    facts = list(filter(None, [extent(profile)]))
    if runtime := profile.runtime:
        facts.append(runtime.description)
    if profile.has_several_domains:
        facts.append(f"{profile.domains:,} domains")
    return [*facts, count(profile.total["Ir"], "instruction")]


def collection_counts(profile: Profile, *, is_brief: bool) -> list[str]:
    """As in "3 minor collections", or briefly, "3 minor"."""

    def counted(kind: str, number: int) -> str:
        if kind == "compactions":
            return count(number, "compaction")
        return f"{number:,} {kind}" if is_brief else count(number, f"{kind} collection")

    return [counted(kind, n) for kind, n in (profile.collections or {}).items() if n is not None]
