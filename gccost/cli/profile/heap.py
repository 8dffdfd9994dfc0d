# SPDX-License-Identifier: GPL-2.0-or-later
"""Allocation sites, the reasons for collections, and the heap over time."""

from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

from .places import Place
from .values import Record, number, number_or_none, sum_if_known, text_or_none

# Instructions as "Ir", and with the caches, misses as "L1m" and "LLm".
Work = dict[str, int]

NO_OWNER = "(no owner)"
WORD_BYTES = 8
WORD_COUNTS = ("allocated", "promoted", "major")
# These need a census, and are None without one.
LIFE_COUNTS = (
    "peak_live",
    "live_at_peak",
    "live_at_exit",
    "died_young",
    "died_promoted",
    "died_major",
)


@dataclass
class Site:
    id: Place
    caused: Work
    words: dict[str, int | None]  # by the names in WORD_COUNTS and LIFE_COUNTS
    causes: Counter[str]  # caused instructions, by what the site did
    stub: str | None  # the one that it is in


@dataclass
class Reason:
    collection: str | None  # None for work that is part of no collection
    reason: str
    count: int
    cost: Work


@dataclass
class HeapPoint:
    cycle: int | None  # None at exit
    instructions: int
    heap_words: int | None
    live_words: int
    sites: Counter[Place]  # those with at least a thousandth of the live words


@dataclass
class Heap:
    sites: list[Site] = field(default_factory=list)
    reasons: list[Reason] = field(default_factory=list)
    history: list[HeapPoint] = field(default_factory=list)

    @cached_property
    def by_function(self) -> list[list[Site]]:
        """The sites of each function. What has no owner is left out."""
        groups = defaultdict(list)
        for site in self.sites:
            if site.id.function != NO_OWNER:
                groups[site.id.function, site.id.file].append(site)
        return list(groups.values())

    @cached_property
    def by_stub(self) -> dict[str, list[Site]]:
        groups = defaultdict(list)
        for site in self.sites:
            if site.stub:
                groups[site.stub].append(site)
        return dict(groups)


def _add_work(terms: list[Work]) -> Work:
    return {key: sum(t[key] for t in terms) for key in terms[0] if all(key in t for t in terms)}


def _add_sites(sites: list[Site]) -> list[Site]:
    groups = defaultdict(list)
    for site in sites:
        groups[site.id].append(site)
    return [
        group[0]
        if len(group) == 1
        else Site(
            site_id,
            _add_work([site.caused for site in group]),
            {key: sum_if_known([site.words[key] for site in group]) for key in group[0].words},
            sum((site.causes for site in group), Counter()),
            next((site.stub for site in group if site.stub), None),
        )
        for site_id, group in groups.items()
    ]


def add_heaps(heaps: list[Heap]) -> Heap:
    """Separate processes have no history in common."""
    groups = defaultdict(list)
    for reason in (reason for heap in heaps for reason in heap.reasons):
        groups[reason.collection, reason.reason].append(reason)
    reasons = [
        Reason(*key, sum(each.count for each in group), _add_work([each.cost for each in group]))
        for key, group in groups.items()
    ]
    sites = _add_sites([site for heap in heaps for site in heap.sites])
    return Heap(sites, reasons)


def _work(values: Record) -> Work:
    keys = ("Ir", "L1m", "LLm") if "L1m" in values else ("Ir",)
    return {key: number(values[key]) for key in keys}


def read_heap(records: list[Record], name_of: Callable[[int], str]) -> Heap:
    heap = Heap()
    ids: dict[int, Place] = {}
    for record in records:
        match record["record"]:
            case "site":
                name = str(record["name"]) if "name" in record else name_of(record["function"])
                place = text_or_none(record["file"]), number_or_none(record["line"])
                ids[record["id"]] = site_id = Place(name, *place)
                words = {key: number_or_none(record[key]) for key in LIFE_COUNTS}
                words |= {key: number(record[key]) for key in WORD_COUNTS}
                causes = Counter({key: number(n) for key, n in record.get("causes", {}).items()})
                stub = name_of(record["stub"]) if "stub" in record else None
                heap.sites.append(Site(site_id, _work(record["caused"]), words, causes, stub))
            case "reason":
                texts = text_or_none(record["collection"]), str(record["reason"])
                heap.reasons.append(Reason(*texts, number(record["count"]), _work(record["cost"])))
            case "heap":
                sites: Counter[Place] = Counter()
                for site, live in record["sites"]:
                    sites[ids[site]] += number(live)
                when = number_or_none(record["cycle"]), number(record["Ir"])
                sizes = number_or_none(record["heap"]), number(record["live"])
                heap.history.append(HeapPoint(*when, *sizes, sites))
    # A line is recorded once in its own function, and once more where that was inlined.
    heap.sites = _add_sites(heap.sites)
    return heap
