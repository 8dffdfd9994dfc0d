# SPDX-License-Identifier: GPL-2.0-or-later
"""Which lines cause the collector's work, why collections happened, and whose words stay."""

from collections.abc import Callable, Container

from ..profile.growth import growing_sites
from ..profile.heap import Heap, Reason, Site
from ..profile.ids import Cause
from ..profile.model import L1_MISSES, LL_MISSES, Profile
from ..profile.places import Place
from ..text import count
from .model import (
    OF_THE_RUN,
    Cell,
    Column,
    Count,
    Label,
    Medium,
    Share,
    Table,
    Tone,
    Words,
    size_of,
)

# Of the GC's cost or of the live words. A smaller row is shown only if all are asked for.
LEAST_SHARE = 0.001
_OLD_DEATHS = "died_promoted", "died_major"
_RUN_EVENTS = {"Ir": ("Ir",), "L1m": L1_MISSES, "LLm": LL_MISSES}
_CAUSE_TITLES: dict[str, str] = {
    Cause.MAJOR_ALLOCATION: "direct major",
    Cause.PLAIN_ROOTS: "roots",
    Cause.GENERATIONAL_ROOTS: "roots",
    Cause.STACK: "deep stack",
    Cause.EXPLICIT: "explicit call",
}


def _main_cause(site: Site) -> Words:
    cause = site.main_cause
    return Words(_CAUSE_TITLES.get(cause, cause.replace("_", " ")), Tone.QUIET)


SITE_ORDERS: dict[str, Callable[[Site], int]] = {
    "caused": lambda site: site.caused["Ir"],
    "allocated": lambda site: site.all_words,
    "promoted": lambda site: site.words["promoted"] or 0,
    "marked": lambda site: site.words["marked"] or 0,
}


def _block(site: Site) -> Words:
    return Words(f"{site.block.kind} {site.block.words:,}" if site.block else "", Tone.QUIET)


def _words(heading: str, key: str, only: Medium | None = None) -> Column[Site]:
    return Column(heading, lambda site: size_of(site.words[key]), only)


def _label(site: Site, heap: Heap, growing: Container[Place] = ()) -> Label:
    remark = "keeps growing" if site.id in growing else ""
    return Label(site.id, remark=remark, via=heap.main_package_line(site.id))


def _left_out(sites: list[Site], shown: list[Site]) -> str:
    return count(len(sites) - len(shown), "more site") if len(shown) < len(sites) else ""


def site_table(profile: Profile, heap: Heap, top: int = 0, order: str = "caused") -> Table[Site]:
    """The `top` first, or all. The page has no `live_table`, so it gets more columns here."""

    def caused(heading: str, event: str, tone: Tone = Tone.PLAIN) -> Column[Site]:
        whole = sum(profile.total[each] for each in _RUN_EVENTS[event])
        return Column(heading, lambda site: Share(site.caused[event], whole, tone))

    growing = growing_sites(heap, profile.total["Ir"])
    shows_misses = profile.has_caches and order == "caused"
    columns: list[Column[Site]] = [
        caused("GC caused", "Ir", Tone.COLLECTOR),
        *([caused("L1 misses", "L1m"), caused("LL misses", "LLm")] if shows_misses else []),
        _words("Allocated", "allocated"),
        _words("Promoted", "promoted"),
        _words("Direct major", "major"),
        _words("Marked", "marked", None if order == "marked" else Medium.PAGE),
        Column("Block, words", _block, Medium.PAGE if order == "caused" else None, is_text=True),
        Column("Mainly by", _main_cause, None if order == "caused" else Medium.PAGE, is_text=True),
        _words("Peak live", "peak_live", Medium.PAGE),
        _words("Live at exit", "live_at_exit", Medium.PAGE),
        Column("Site", lambda site: _label(site, heap), Medium.TERMINAL, is_subject=True),
        Column("Site", lambda site: _label(site, heap, growing), Medium.PAGE, is_subject=True),
    ]
    measure = SITE_ORDERS[order]
    sites = heap.sites_by_cost
    if order != "caused":
        sites = sorted(sites, key=measure, reverse=True)
    least = LEAST_SHARE * sum(map(measure, sites))
    shown = [site for site in sites[:top] if measure(site) >= least] if top else sites
    return Table(columns, shown, _left_out(sites, shown), base=OF_THE_RUN)


def sum_note(profile: Profile) -> str:
    """The line on memory and the holders are of the largest process, and so may be smaller."""
    if len(profile.commands) == 1:
        return ""
    return "Live sizes are added over the processes. What a worker inherits counts in it too."


def _stayed(site: Site) -> int:
    """What a worker inherited, or an earlier dump saw allocated, is live but was not made here."""
    died = (site.words["died_young"] or 0) + sum(map(site.died_before_end, _OLD_DEATHS))
    live = (site.words["live_at_exit"] or 0) + (site.words["died_at_end"] or 0)
    return max(min(live, site.all_words - died), 0)


def live_table(profile: Profile, heap: Heap, top: int = 0) -> Table[Site]:
    """The `top` with the most live words, or all, and every one that keeps growing."""

    def fate(heading: str, words: Callable[[Site], int]) -> Column[Site]:
        return Column(heading, lambda site: Share(min(words(site), site.all_words), site.all_words))

    growing = growing_sites(heap, profile.total["Ir"])
    columns: list[Column[Site]] = [
        _words("Peak live", "peak_live"),
        _words("At exit", "live_at_exit"),
        _words("Marked", "marked"),
        fate("Died young", lambda site: site.words["died_young"] or 0),
        fate("Promoted, died", lambda site: site.died_before_end("died_promoted")),
        fate("Major, died", lambda site: site.died_before_end("died_major")),
        fate("Stayed", _stayed),
        Column("Site", lambda site: _label(site, heap, growing), is_subject=True),
    ]
    peaks = {site.id: peak for site in heap.sites if (peak := site.words["peak_live"])}
    sites = sorted((site for site in heap.sites if site.id in peaks), key=lambda s: -peaks[s.id])
    least = LEAST_SHARE * sum(peaks.values())
    shown = [
        site
        for rank, site in enumerate(sites)
        if top == 0 or (rank < top and peaks[site.id] >= least) or site.id in growing
    ]
    base = "shares of its own words"
    return Table(columns, shown, _left_out(sites, shown), base=base)


def reason_table(profile: Profile, heap: Heap, least: float = 1) -> Table[Reason]:
    """A reason that began no collection is shown if it cost at least `least` instructions."""

    def collections(reason: Reason) -> Cell:
        return Count(reason.count) if reason.collection else Words("")

    def in_one(reason: Reason) -> Label:
        return Label(Place(": ".join(filter(None, (reason.collection, reason.text))), None, None))

    run = profile.total["Ir"]
    columns: list[Column[Reason]] = [
        Column("GC cost", lambda reason: Share(reason.cost["Ir"], run, Tone.COLLECTOR)),
        Column("Collections", collections, short_heading="Count"),
        Column("Collection", lambda r: Words(r.collection or ""), Medium.TERMINAL, is_text=True),
        Column("Reason", lambda reason: Words(reason.text), Medium.TERMINAL, is_subject=True),
        Column("Reason", in_one, Medium.PAGE, is_subject=True),
    ]
    reasons = [r for r in heap.reasons_by_cost() if r.count or r.cost["Ir"] >= least]
    return Table(columns, reasons, base=OF_THE_RUN)
