# SPDX-License-Identifier: GPL-2.0-or-later
"""Allocation sites, the reasons for collections, and the heap over time."""

from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from ..grouping import grouped
from .paths import CallPath
from .places import Place
from .values import sum_if_known

Work = dict[str, int]  # by WORK_EVENTS
WORK_EVENTS = "Ir", "L1m", "LLm"  # instructions, and only with the caches, misses at each level

NO_OWNER = "(no owner)"
BYTECODE = "(bytecode)"  # the one site of all that the interpreter allocates
WORD_BYTES = 8
WORD_COUNTS = ("allocated", "promoted", "major")
# These are None unless the tool could count the heap's live blocks.
LIFE_COUNTS = (
    "peak_live",
    "live_at_peak",
    "live_at_exit",
    "died_young",
    "died_promoted",
    "died_major",
    "died_at_end",  # those of the last two that only the walk at exit found dead
)
# These are None in a profile from the first release.
TRAIT_COUNTS = (
    "marked",  # by major cycles, in all; a block with no fields to scan counts as one word
    "marked_integer",  # those of them in large blocks that held next to no pointers
    "copied",  # by collections of any kind; only for MLton and GHC
    "boxed_float",
    "boxed_integer",
    "boxed_promoted",  # those of the last two
    "promoted_dead",  # an estimate of those that were already dead as they were promoted
)


class Block(NamedTuple):
    """The kind of block that has the most of a site's words."""

    kind: str  # a BlockKind, unless the tool is newer
    words: int  # the mean size, with the header


@dataclass
class Site:
    id: Place
    caused: Work
    words: dict[str, int | None]  # by the names in WORD_COUNTS, LIFE_COUNTS and TRAIT_COUNTS
    causes: Counter[str]  # caused instructions, by what the site did
    stub: str | None  # the one that it is in
    block: Block | None = None
    # The same for the words that were promoted, and for those that went straight to the major heap.
    promoted_block: Block | None = None
    major_block: Block | None = None
    # In thousandths of the process's own work. The second is 0 for OCaml.
    last_allocated: int = 0
    last_promoted: int = 0

    @property
    def all_words(self) -> int:
        """Those allocated in either heap."""
        return (self.words["allocated"] or 0) + (self.words["major"] or 0)

    @property
    def main_cause(self) -> str:
        return max(self.causes, key=self.causes.__getitem__, default="")

    def died_before_end(self, fate: str) -> int:
        """Of "died_promoted" or "died_major". Data that lives until the last line is left out."""
        both = (self.words["died_promoted"] or 0) + (self.words["died_major"] or 0)
        early = max(both - (self.words["died_at_end"] or 0), 0)
        return (self.words[fate] or 0) * early // max(both, 1)


def add_work(terms: list[Work]) -> Work:
    return {key: sum(t[key] for t in terms) for key in terms[0] if all(key in t for t in terms)}


def add_sites(sites: list[Site]) -> list[Site]:
    return [
        group[0]
        if len(group) == 1
        else Site(
            place,
            add_work([site.caused for site in group]),
            {key: sum_if_known([site.words[key] for site in group]) for key in group[0].words},
            sum((site.causes for site in group), Counter()),
            next((site.stub for site in group if site.stub), None),
            max(group, key=lambda s: s.all_words).block,
            max(group, key=lambda s: s.words["promoted"] or 0).promoted_block,
            max(group, key=lambda s: s.words["major"] or 0).major_block,
            max(site.last_allocated for site in group),
            max(site.last_promoted for site in group),
        )
        for place, group in grouped(sites, lambda site: site.id).items()
    ]


@dataclass
class Reason:
    collection: str | None  # None for work that is part of no collection
    id: str  # a ReasonId, unless the tool is newer
    text: str  # for display only
    count: int
    cost: Work


@dataclass
class HeapPoint:
    cycle: int | None  # the major cycle in progress; None at a dump or exit
    instructions: int
    heap_words: int | None
    live_words: int
    sites: Counter[Place]  # those with at least a thousandth of the live words
    time: int | None = None  # in thousandths of the process's own work, up to this point's dump
    # A sample of how the sites with several paths divide. Their words are in `live_at_peak`.
    paths: list[CallPath] = field(default_factory=list)


@dataclass
class Heap:
    sites: list[Site] = field(default_factory=list)
    reasons: list[Reason] = field(default_factory=list)
    history: list[HeapPoint] = field(default_factory=list)
    paths: list[CallPath] | None = field(default_factory=list[CallPath])  # not in old profiles
    original: "Heap | None" = None  # before packages' sites were charged to their callers

    @property
    def as_recorded(self) -> "Heap":
        return self.original or self

    @cached_property
    def paths_by_site(self) -> dict[Place, list[CallPath]]:
        return grouped(self.paths or [], lambda path: path.site)

    def package_lines(self, site: Place) -> list[tuple[Place, list[CallPath]]]:
        """The lines that allocated for this one, with their paths, the costliest first."""
        paths = self.paths_by_site.get(site, []) if self.original else []
        lines = grouped((p for p in paths if p.frames[-1] != site), lambda path: path.frames[-1])
        return sorted(lines.items(), key=lambda each: -sum(p.caused + 1 for p in each[1]))

    def main_package_line(self, site: Place) -> Place | None:
        """If packages' lines cause most of what is charged to this one, the costliest of them."""
        lines = self.package_lines(site)
        theirs = sum(p.caused or p.all_words for _, paths in lines for p in paths)
        whole = sum(p.caused or p.all_words for p in self.paths_by_site[site]) if lines else 0
        return lines[0][0] if 2 * theirs > whole else None

    @cached_property
    def owned_sites(self) -> list[Site]:
        return [site for site in self.sites if site.id.function != NO_OWNER]

    @cached_property
    def by_function(self) -> list[list[Site]]:
        """The sites of each function. What has no owner is left out."""
        return list(
            grouped(self.owned_sites, lambda site: (site.id.function, site.id.file)).values()
        )

    @cached_property
    def caused_by_function(self) -> list[int]:
        """The instructions of each of `by_function`."""
        return [sum([site.caused["Ir"] for site in sites]) for sites in self.by_function]

    @cached_property
    def by_place(self) -> dict[Place, Site]:
        return {site.id: site for site in self.sites}

    @cached_property
    def by_stub(self) -> dict[str | None, list[Site]]:
        return grouped(self.sites, lambda site: site.stub)

    @cached_property
    def _word_sums(self) -> dict[str, int]:
        return {}

    def words(self, name: str) -> int:
        if name not in self._word_sums:
            self._word_sums[name] = sum([site.words[name] or 0 for site in self.sites])
        return self._word_sums[name]

    @cached_property
    def all_words(self) -> int:
        return sum(site.all_words for site in self.sites)

    @cached_property
    def sites_by_cost(self) -> list[Site]:
        return sorted(self.sites, key=lambda site: (-site.caused["Ir"], site.id.function))

    def reasons_by_cost(self) -> list[Reason]:
        return sorted(self.reasons, key=lambda reason: -reason.cost["Ir"])

    def causes_in(self, stub: str) -> Counter[str]:
        """The collector's instructions that the sites in this stub caused."""
        causes: Counter[str] = Counter()
        for site in self.by_stub.get(stub, []):
            causes.update(site.causes)
        return causes
