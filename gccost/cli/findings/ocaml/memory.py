# SPDX-License-Identifier: GPL-2.0-or-later
"""Memory that a program need not have, whatever the collector's share. See docs/leaks.md."""

from collections.abc import Callable, Iterator

from ...grouping import grouped
from ...profile.heap import NO_OWNER, WORD_BYTES, Site
from ...profile.holders import Container, Content, Growth, by_size
from ...profile.ids import RootKind
from ...profile.library import Use, use_of_package, users_of
from ...profile.model import Profile
from ...profile.places import Place
from ...text import count, size
from ..finding import Diagnosis
from .versions import can_compact

_MIB = 2**20
_FEW_DEATHS = 0.1  # of the entries' words
_LARGEST_YOUNG_BLOCK = 257  # words, with the header
_FEWEST_FIBERS = 100
_LEAST_FIBER_BYTES = _MIB

_LEAST_SLACK = 32 * _MIB
_PEAK_RATIO = 2.3  # of the heap to the peak of live data; the default settings aim at 2.2
_ADVISED_OVERHEAD = 40
_EMPTY_RATIO = 8  # of the heap to its live data, once most of that has died
_EMPTY_SHARE = 0.1  # of the run

# By the library function that the adder calls.
_ADVICE_BY_CALLEE = {
    "Stdlib.Hashtbl.add": "Hashtbl.add keeps the old binding; Hashtbl.replace does not.",
    "Stdlib.Queue.add": "Take from the queue as fast as it is filled, or make the producer wait.",
    "Stdlib.Buffer.": "Write the buffer out now and then, and call Buffer.reset.",
    "Lwt.": "A pending promise keeps every callback that Lwt.map or Lwt.bind adds to it.",
}


def _roughly(number: int) -> str:
    """Three figures, since a few of an adder's blocks are not entries, such as a table's array."""
    return f"{int(float(f'{number:.3g}')):,}"


def _departures(entries: Content, profile: Profile) -> str:
    """Large blocks are left out, since a table outgrows its arrays. A later dump lacks the past."""
    sites = [s for s in profile.heap.sites if s.id == entries.site] if profile.heap else []
    if not sites or (profile.dump and profile.dump.number > 1):
        return ""
    died = (sites[0].words["died_young"] or 0) + sites[0].died_before_end("died_promoted")
    if entries.words > _LARGEST_YOUNG_BLOCK * entries.blocks:
        died += sites[0].died_before_end("died_major")
    if died > _FEW_DEATHS * entries.words:
        return ""
    return ", and next to none left" if died else ", and none left"


def _growth_message(
    container: Container, entries: Content, use: Use | None, profile: Profile
) -> str:
    adder = f"{use.place.located}, through {use.callee}" if use else entries.site.located
    if entries.blocks < 3:
        message = f"Its block keeps being replaced with a larger one, by {adder}."
    else:
        is_adders = entries.site == container.entries.site
        number, noun = (
            (container.entry_count, "entries") if is_adders else (entries.blocks, "blocks")
        )
        message = f"About {_roughly(number)} {noun} were added by {adder}"
        message += _departures(entries, profile) + "."
    largest = container.contents[0] if container.contents else entries
    if largest.site != entries.site and largest.site.function != NO_OWNER:
        message += f" They hold {size(largest.bytes)} made by {largest.site.located}."
    return message


def _growth_advice(container: Container, adder: Place, profile: Profile) -> str:
    if container.root.kind == RootKind.FINALISER:
        return (
            "A finaliser's closure is kept until its value dies. If the closure mentions that "
            "value, it never does: copy out the fields that it needs first."
        )
    if container.root.kind == RootKind.C_ROOT and container.is_group:
        return "Remove each root when its value is no longer needed."
    hints = (
        f" {hint}"
        for callee, hint in _ADVICE_BY_CALLEE.items()
        if adder.function in users_of(profile, callee)
    )
    return "Remove or bound the entries." + next(hints, "")


def _is_a_leaked_root(container: Container, profile: Profile) -> bool:
    """The audit has that as an error, and one fault is one finding."""
    is_root = container.root.kind == RootKind.C_ROOT and container.is_group
    return is_root and any(error.kind == "root-leak" for error in profile.errors)


def _growing(profile: Profile) -> list[tuple[Container, Growth]]:
    containers = by_size(profile.holders.growing) if profile.holders else []
    return [(c, c.growth) for c in containers if c.growth and not _is_a_leaked_root(c, profile)]


def is_growing(profile: Profile) -> bool:
    return bool(_growing(profile))


def growth(profile: Profile) -> Iterator[Diagnosis]:
    """One line may feed several containers, or the same one in several workers."""
    for adder, group in grouped(_growing(profile), lambda each: each[1].entries.site).items():
        container, (entries, _, is_at_exit) = group[0]
        when = "at exit" if is_at_exit else "at this dump"
        use = use_of_package(profile, adder)
        adder = use.place if use else adder
        yield Diagnosis(
            adder,
            container.entry_count if entries.site == container.entries.site else entries.blocks,
            None,
            _growth_message(container, entries, use, profile),
            _growth_advice(container, adder, profile),
            holder=container,
            weight=f"{size(container.bytes)}, and still growing {when}",
        )


def fiber_leak(profile: Profile) -> Iterator[Diagnosis]:
    """A few are what a scheduler leaves as it stops."""
    for place, number, n_bytes in profile.dropped_fibers or []:
        if number >= _FEWEST_FIBERS or n_bytes >= _LEAST_FIBER_BYTES:
            yield Diagnosis(
                place,
                number,
                None,
                f"The continuations of {count(number, 'fiber')} started here became unreachable, "
                "and the collector never frees a fiber's stack.",
                "End each continuation that is not resumed, with discontinue k Exit.",
                weight=f"{size(n_bytes)} of stacks",
            )


def _site_with_most(profile: Profile, words: Callable[[Site], int]) -> Place:
    sites = [s for s in profile.heap.sites if s.id.function != NO_OWNER] if profile.heap else []
    return max(sites, key=words).id if sites else Place(NO_OWNER, None, None)


def _garbage(site: Site) -> int:
    return site.died_before_end("died_promoted") + site.died_before_end("died_major")


def _slack_at_peak(profile: Profile) -> Diagnosis | None:
    """Garbage piles up between major cycles."""
    memory = profile.memory
    if not (memory and memory.resident and memory.peak_live_words):
        return None
    heap = (memory.resident["live"] or 0) + (memory.resident["free_heap"] or 0)
    live = memory.peak_live_words * WORD_BYTES
    if heap < _PEAK_RATIO * live or heap - live < _LEAST_SLACK:
        return None
    advice = "Make less garbage in the major heap, as by using blocks again."
    if (memory.space_overhead or 0) > _ADVISED_OVERHEAD:
        advice = (
            f"Try OCAMLRUNPARAM=o={_ADVISED_OVERHEAD}, or that space_overhead in Gc.set; it is "
            f"{memory.space_overhead} now. The collector then works harder. Or make less garbage."
        )
    return Diagnosis(
        _site_with_most(profile, _garbage),
        (heap - live) // WORD_BYTES,
        None,
        f"The major heap reaches {size(heap)}, {heap / live:.1f} times the most that is live, "
        f"{size(live)}. This line leaves the most garbage in it.",
        advice,
        weight=f"{size(heap - live)} of slack",
    )


def _slack_at_end(profile: Profile) -> Diagnosis | None:
    """Most data has died, and the heap has not shrunk. Exit itself proves nothing: locals die."""
    memory, history = profile.memory, profile.heap.history if profile.heap else []
    if not (memory and memory.end and (heap := memory.end.heap_bytes) and history):
        return None
    start = (1 - _EMPTY_SHARE) * profile.total["Ir"]
    before = [n for n, point in enumerate(history) if point.instructions <= start]
    late = history[before[-1] :] if before else []
    live = WORD_BYTES * max((point.live_words for point in late), default=0)
    has_died = WORD_BYTES * (memory.peak_live_words or 0) >= 2 * live
    if len(late) < 2 or not has_died or heap < _EMPTY_RATIO * live or heap - live < _LEAST_SLACK:
        return None
    advice = "Keep less at once, as by filtering data while it is loaded."
    if can_compact(profile):
        advice = "Call Gc.compact once, after the data has died. Or keep less of it at once."
    return Diagnosis(
        _site_with_most(profile, lambda s: (s.words["live_at_peak"] or 0) - late[0].sites[s.id]),
        (heap - live) // WORD_BYTES,
        None,
        f"The major heap stays at {size(heap)}, {heap / max(live, 1):,.0f} times its live data, "
        f"{size(live)}, to the end. It grew for data from this line, which has died.",
        advice,
        weight=f"{size(heap - live)} of slack",
    )


def heap_slack(profile: Profile) -> list[Diagnosis]:
    return list(filter(None, [_slack_at_peak(profile) or _slack_at_end(profile)]))
