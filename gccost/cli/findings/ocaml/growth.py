# SPDX-License-Identifier: GPL-2.0-or-later
"""Containers that keep growing. docs/findings.md has the rule, and profile/trends.py applies it."""

from collections import Counter
from collections.abc import Iterator

from ...grouping import grouped
from ...profile.gaps import lacks_last_walk
from ...profile.heap import BYTECODE, NO_OWNER
from ...profile.holders import Container, Content, Growth, by_size
from ...profile.ids import RootKind
from ...profile.library import Use, library_calls_at, use_of_package, users_line
from ...profile.model import Profile
from ...profile.places import Place, shown
from ...text import size
from ..finding import Diagnosis

_FEW_DEATHS = 0.1  # of the entries' words
_LARGEST_YOUNG_BLOCK = 257  # words, with the header
_FEWEST_ENTRIES = 3  # fewer blocks are one that is being replaced
_CELL_WORDS = 3  # of a list, the smallest of any container
_NOTABLE_CONTENT = 0.15  # of its container
_MOST_CONTENTS = 2

_BUFFER = "Stdlib.Buffer."
# By the library function that the adding line calls.
_ADVICE_BY_CALLEE = {
    "Stdlib.Hashtbl.add": "Hashtbl.add keeps the old binding; Hashtbl.replace does not.",
    "Stdlib.Queue.add": "Take from the queue as fast as it is filled, or make the producer wait.",
    _BUFFER: "Write the buffer out now and then, and call Buffer.reset.",
    "Lwt.": "A pending promise keeps every callback that Lwt.map or Lwt.bind adds to it.",
}


def _roughly(number: int) -> str:
    """Three figures, since a few of an adder's blocks are not entries, such as a table's array."""
    return f"{int(float(f'{number:.3g}')):,}"


def _departures(entries: Content, profile: Profile) -> str:
    """Large blocks are left out, since a table outgrows its arrays. A later dump lacks the past."""
    heap = profile.heap and profile.heap.as_recorded
    sites = [site for site in heap.sites if site.id == entries.site] if heap else []
    if not sites or (profile.dump and profile.dump.number > 1):
        return ""
    died = (sites[0].words["died_young"] or 0) + sites[0].died_before_end("died_promoted")
    if entries.words > _LARGEST_YOUNG_BLOCK * entries.blocks:
        died += sites[0].died_before_end("died_major")
    if died > _FEW_DEATHS * entries.words:
        return ""
    return ", and next to none left" if died else ", and none left"


def _entry_count(container: Container, entries: Content) -> int:
    return container.entry_count if entries.site == container.entries.site else entries.blocks


def _sharer(container: Container, profile: Profile) -> Place | None:
    """The line that puts shared entries into one of their holders, and so makes a cell for each."""
    sites = profile.heap.as_recorded.sites if profile.heap and container.is_shared else []
    least = _CELL_WORDS * container.blocks
    above = (site for site in sites if [site.id] == container.path[-1:])
    return next((site.id for site in above if (site.words["allocated"] or 0) >= least), None)


def _other_contents(container: Container, entries: Content, profile: Profile) -> str:
    """They may be within the entries, or be the entries of another line. The record cannot tell."""
    made: Counter[Place] = Counter()
    for each in container.contents:
        made[users_line(profile, each.site)] += each.bytes
    others = [
        f"{size(n_bytes)} made by {line.located}"
        for line, n_bytes in made.most_common()
        if line != users_line(profile, entries.site)
        and line.function not in (NO_OWNER, BYTECODE)
        and n_bytes >= _NOTABLE_CONTENT * container.bytes
    ]
    return f" It also holds {', and '.join(others[:_MOST_CONTENTS])}." if others else ""


def _growth_message(
    container: Container, entries: Content, use: Use | None, profile: Profile
) -> str:
    adder = f"{use.place.located}, through {shown(use.callee)}" if use else entries.site.located
    by = "" if entries.site.function in (NO_OWNER, BYTECODE) else f" by {adder}"
    if entries.blocks < _FEWEST_ENTRIES:
        message = f"Its block keeps being replaced with a larger one{by and ','}{by}."
    else:
        noun = "entries" if entries.site == container.entries.site else "blocks"
        verb = "made" if container.is_shared else "added"
        message = f"About {_roughly(_entry_count(container, entries))} {noun} were {verb}{by}"
        message += _departures(entries, profile) + "."
    if sharer := _sharer(container, profile):
        message += f" {sharer.located} adds them to that holder."
    return message + _other_contents(container, entries, profile)


def _hint(entries: Content, use: Use | None, profile: Profile, adder: Place) -> str:
    """A Buffer is one block, so a line that adds many only formats with one."""
    callees = {use.callee} if use else library_calls_at(profile, adder)
    is_one_block = entries.blocks < _FEWEST_ENTRIES
    for prefix, hint in _ADVICE_BY_CALLEE.items():
        if is_one_block == (prefix == _BUFFER) and any(c.startswith(prefix) for c in callees):
            return f" {hint}"
    return ""


def _has_returned(container: Container, growth: Growth, profile: Profile) -> bool:
    is_gone = growth.is_local and not lacks_last_walk(profile)
    return is_gone and container.root.kind == RootKind.STACK


def _growth_advice(container: Container, growth: Growth, hint: str, profile: Profile) -> str:
    if container.root.kind == RootKind.FINALISER:
        return (
            "A finaliser's closure is kept until its value dies. If the closure mentions that "
            "value, it never does: copy out the fields that it needs first."
        )
    if container.root.kind == RootKind.C_ROOT and container.is_group and not container.is_shared:
        return "Remove each root when its value is no longer needed."
    change = "the entries" + (", in every holder." if container.is_shared else ".") + hint
    if _has_returned(container, growth, profile):
        return f"None, if this is the function's result. Otherwise remove or bound {change}"
    return f"Remove or bound {change}"


def _is_a_leaked_root(container: Container, profile: Profile) -> bool:
    """The audit has that as an error, and one fault is one finding."""
    is_root = container.root.kind == RootKind.C_ROOT and container.is_group
    return is_root and leaks_roots(profile)


def _growing(profile: Profile) -> list[tuple[Container, Growth]]:
    containers = by_size(profile.holders.growing) if profile.holders else []
    return [(c, c.growth) for c in containers if c.growth and not _is_a_leaked_root(c, profile)]


def is_growing(profile: Profile) -> bool:
    return bool(_growing(profile))


def leaks_roots(profile: Profile) -> bool:
    return any(error.kind == "root-leak" for error in profile.errors)


def _outermost(group: list[tuple[Container, Growth]]) -> list[tuple[Container, Growth]]:
    """A container's size has those within it."""
    inner: set[Container] = set()
    pending = [child for container, _ in group for child in container.children]
    while pending:
        inner.add(child := pending.pop())
        pending += child.children
    return [each for each in group if each[0] not in inner]


def _twins(
    container: Container, growth: Growth, profile: Profile
) -> list[tuple[Container, Growth]]:
    """Of a line's containers that are gone at exit, as one in each domain, only one is judged."""
    peak = profile.at_peak if growth.is_local else None
    if not peak or container not in peak.containers:
        return []
    return [
        (each, growth._replace(entries=each.entries))
        for each in peak.holders
        if not each.growth
        and (each.entries.site, each.root) == (growth.entries.site, container.root)
        and 2 * each.bytes >= container.bytes >= each.bytes / 2
    ]


def _growth_weight(n_bytes: int, container: Container, growth: Growth, profile: Profile) -> str:
    """What is gone at exit was measured at some earlier walk, and may have grown after it."""
    if not growth.is_local:
        when = "at exit" if growth.is_at_exit else "at this dump"
        return f"{size(n_bytes)}, and still growing {when}"
    if _has_returned(container, growth, profile):
        return f"At least {size(n_bytes)}, and it grew until its function returned"
    return f"At least {size(n_bytes)}, and still growing when last seen"


def _growth_title(container: Container, n_holders: int) -> str | None:
    if container.is_group:
        return "several holders share it" if container.is_shared else "a root keeps each entry"
    return f"{n_holders:,} holders keep it" if n_holders > 1 else None


def growth(profile: Profile) -> Iterator[Diagnosis]:
    """One line may feed several containers, or the same one in several workers."""
    for site, fed in grouped(_growing(profile), lambda each: each[1].entries.site).items():
        group = _outermost(fed + _twins(*fed[0], profile))
        container, seen = max(group, key=lambda each: each[0].bytes)
        sharer = _sharer(container, profile)
        use = use_of_package(profile, sharer or site)
        adder = use.place if use else sharer or site
        message = _growth_message(container, seen.entries, None if sharer else use, profile)
        if len(group) > 1:
            where = "Over all processes, the" if len(profile.commands) > 1 else "The"
            message = f"{where} largest of {len(group):,} has {size(container.bytes)}. {message}"
        n_bytes = sum(each.bytes for each, _ in group)
        yield Diagnosis(
            adder,
            sum(_entry_count(each, its.entries) for each, its in group),
            None,
            message,
            _growth_advice(container, seen, _hint(seen.entries, use, profile, adder), profile),
            holder=container,
            weight=_growth_weight(n_bytes, container, seen, profile),
            bytes=n_bytes,
            title=_growth_title(container, len(group)),
        )
