# SPDX-License-Identifier: GPL-2.0-or-later
"""What resident memory is made of, and what holds the live data."""

from collections import Counter
from typing import NamedTuple

from ..profile.heap import NO_OWNER, WORD_BYTES
from ..profile.holders import Container, Snapshot
from ..profile.library import use_of_package
from ..profile.model import Profile
from ..profile.places import Place
from ..text import count, percent, size
from .model import Bar, Cell, Column, Label, Medium, Share, Size, Table, Tone, Words, size_of

_PART_TITLES = {
    "live": "Live data",
    "free_heap": "Free or dead heap",
    "minor_heaps": "Minor heaps",
    "c": "C memory",
    "stacks": "Stacks and fibers",
    "other": "Code, and the rest",
}
_NOTABLE_PARTS = {"c": "C memory", "stacks": "stacks"}
_NOTABLE_SHARE = 0.1  # of resident memory
_MOST_OWNERS = 3
_OWNERS_FIT = 0.9  # of the owners' C memory, which the resident peak must have
_NEAR_PEAK = 0.98
# By how much the peak of live data must pass what was live at the resident peak, to be named too.
_HIGHER_PEAK, _LEAST_HIGHER_BYTES = 1.1, 2**20


class Part(NamedTuple):
    title: str
    bytes: int | None
    is_owner: bool = False  # of some of the part before it


def _resident_summary(profile: Profile) -> str:
    memory = profile.memory
    if not memory or memory.peak_resident_bytes is None:
        return "peak unknown"
    peak, parts = memory.peak_resident_bytes, memory.resident or {}
    summary = f"peak {size(peak)} resident"
    if len(profile.commands) > 1:
        summary += " in the largest process"
    if (live := parts.get("live")) is not None:
        summary += f", {size(live)} of it live"
    for name, title in _NOTABLE_PARTS.items():
        if (n_bytes := parts.get(name) or 0) > _NOTABLE_SHARE * peak:
            summary += f", {size(n_bytes)} {title}"
    # Live data may peak at another time, or have pages that were never touched.
    shown = sum(parts.get(name) or 0 for name in ("live", *_NOTABLE_PARTS))
    is_far_higher = _peak_live(profile) > max(_HIGHER_PEAK * shown, shown + _LEAST_HIGHER_BYTES)
    holders = profile.holders.peak.holders if profile.holders and profile.holders.peak else ()
    largest = max((each.bytes for each in holders), default=0)
    is_outweighed = live is not None and largest > max(_HIGHER_PEAK * shown, _LEAST_HIGHER_BYTES)
    if is_far_higher or is_outweighed:
        summary += f"; live data peaks at {size(_peak_live(profile))}"
    return summary


def memory_summary(profile: Profile) -> str:
    """As in "peak 104 MiB resident, 96 MiB of it live; 2.1 GiB allocated, 5.0% promoted"."""
    summary, heap = _resident_summary(profile), profile.heap
    if heap and (words := heap.all_words):
        # A stretch of a run may promote what was allocated before it, so there may be no share.
        moved = heap.words("promoted")
        promoted = percent(moved, words) if moved <= words else size(moved * WORD_BYTES)
        summary += f"; {size(words * WORD_BYTES)} allocated, {promoted} promoted"
    return summary


def _c_owners(profile: Profile, c_bytes: int) -> list[Part]:
    """Owners are known at the peak of live data, so they are shown only if they fit this peak."""
    owners: Counter[Place] = Counter()
    for container in profile.containers_at_peak:
        for content in container.contents:
            owners[content.site] += content.c_bytes
    if _OWNERS_FIT * owners.total() > c_bytes:
        return []
    return [
        Part(f"owned by {site.located}", min(n_bytes, c_bytes), is_owner=True)
        for site, n_bytes in (+owners).most_common(_MOST_OWNERS)
    ]


def resident_table(profile: Profile) -> Table[Part]:
    memory, parts = profile.memory, []
    for name, n_bytes in ((memory.resident if memory else None) or {}).items():
        parts.append(Part(_PART_TITLES[name], n_bytes))
        parts += _c_owners(profile, n_bytes) if name == "c" and n_bytes else []
    peak = (memory.peak_resident_bytes if memory else None) or 0
    columns: list[Column[Part]] = [
        Column("Resident at the peak", lambda part: Words(part.title), is_subject=True),
        Column("", lambda p: Bar((p.bytes or 0) / max(peak, 1), Tone.QUIET), only=Medium.PAGE),
        Column("Size", lambda part: Size(part.bytes)),
        Column("Of the peak", lambda part: Share(part.bytes, peak)),
    ]
    return Table(columns, parts, is_head=lambda part: not part.is_owner)


def _peak_live(profile: Profile) -> int:
    return profile.peak_live_bytes or 0


def is_near_peak(profile: Profile, snapshot: Snapshot) -> bool:
    """To save time, the tool does not look for holders at every new peak."""
    return snapshot.bytes >= _NEAR_PEAK * _peak_live(profile)


def holders_caption(profile: Profile, snapshot: Snapshot) -> str:
    if not is_near_peak(profile, snapshot):
        peak = size(_peak_live(profile))
        return f"Holders when {size(snapshot.bytes)} was live, of a peak of {peak}"
    return f"Holders at the peak of live data, {size(snapshot.bytes)}"


def maker_of(container: Container, profile: Profile) -> Label:
    """What a package made is the user's line's, with the package's beside it."""
    use = use_of_package(profile, container.place)
    remark = "keeps growing" if container.growth else ""
    return Label(use.place if use else container.place, remark=remark, via=use and container.place)


def held_by(container: Container) -> str:
    if container.is_group and not container.is_shared:
        return f"{container.held_by}; {count(container.blocks, 'block')}"
    return container.held_by


def _mostly(container: Container) -> Cell:
    site = container.contents[0].site if container.contents else None
    if site is None or site.function == NO_OWNER or site == container.place:
        return Words("")
    return Words(site.position or site.function, Tone.QUIET)


def holder_table(profile: Profile, snapshot: Snapshot, top: int = 0) -> Table[Container]:
    """The `top` largest, or all, and every one that keeps growing."""
    columns: list[Column[Container]] = [
        Column("Retains", lambda container: Size(container.bytes)),
        Column("Of live", lambda container: Share(container.bytes, snapshot.bytes)),
        Column("Marked", lambda container: size_of(container.marked_words)),
        Column("Held by", lambda container: Words(held_by(container)), is_text=True),
        Column("Mostly from", _mostly, is_text=True),
        Column("Made by", lambda container: maker_of(container, profile), is_subject=True),
    ]
    holders = snapshot.holders
    shown = [each for rank, each in enumerate(holders) if top == 0 or rank < top or each.growth]
    hidden = len(holders) - len(shown)
    return Table(columns, shown, count(hidden, "more holder") if hidden else "")
