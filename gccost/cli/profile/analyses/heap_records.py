# SPDX-License-Identifier: GPL-2.0-or-later
"""Reads the records of sites, of the reasons for collections, and of the heap over time."""

from collections import Counter
from operator import itemgetter

from ..heap import (
    LIFE_COUNTS,
    TRAIT_COUNTS,
    WORD_COUNTS,
    Block,
    Heap,
    HeapPoint,
    Reason,
    Site,
    Work,
    add_sites,
)
from ..places import Place
from ..values import Record, number, number_or_none, numbers, text_or_none
from .analysis import Reading
from .paths import Stacks, read_live_paths, read_paths, read_stacks
from .site_places import places_by_id

_SITE_COUNTS = *LIFE_COUNTS, *WORD_COUNTS, *TRAIT_COUNTS
_words_made = itemgetter(*WORD_COUNTS)


def _read_work(values: Record) -> Work:
    work = {"Ir": number(values["Ir"])}
    if "L1m" in values:
        work["L1m"], work["LLm"] = number(values["L1m"]), number(values["LLm"])
    return work


def _read_block(entry: Record | None, reading: Reading) -> Block | None:
    return Block(reading.id("block", entry["kind"]), number(entry["words"])) if entry else None


def _read_site(record: Record, reading: Reading) -> Site:
    counts = numbers(map(record.get, _SITE_COUNTS), may_lack=True)
    words = dict(zip(_SITE_COUNTS, counts, strict=False))
    if None in _words_made(words):
        raise ValueError("a site lacks its words")
    causes: Counter[str] = Counter()
    for cause, cost in record.get("causes", {}).items():
        causes[reading.id("cause", cause)] = number(cost)
    stub = reading.function(record["stub"]).name if "stub" in record else None
    caused = _read_work(record["caused"])
    block = _read_block(record.get("block"), reading)
    promoted = _read_block(record.get("promoted_block"), reading)
    major = _read_block(record.get("major_block"), reading)
    times = number(record.get("last_allocated", 0)), number(record.get("last_promoted", 0))
    place = places_by_id(reading)[record["id"]]
    return Site(place, caused, words, causes, stub, block, promoted, major, *times)


def _read_reason(record: Record, reading: Reading) -> Reason:
    return Reason(
        text_or_none(record["collection"]),
        reading.id("reason", record["id"]),
        str(record["reason"]),
        number(record["count"]),
        _read_work(record["cost"]),
    )


def _read_point(record: Record, places: dict[int, Place], stacks: Stacks) -> HeapPoint:
    sites: Counter[Place] = Counter()
    for site, live in record["sites"]:
        sites[places[site]] += number(live)
    when = number_or_none(record["cycle"]), number(record["Ir"])
    words = number_or_none(record["heap"]), number(record["live"])
    time = number_or_none(record.get("time"))
    return HeapPoint(*when, *words, sites, time, read_live_paths(record, stacks))


def _has_haskell_line(site: Site) -> bool:
    return bool(site.id.line) and (site.id.file or "").endswith(("hs", "hsc"))


def read_heap(opening: Record, reading: Reading) -> Heap | None:
    """The `sites` record says whether there are `site`, `reason` and `heap` records."""
    notes, runtime = reading.profile.notes, reading.profile.runtime
    if opening["off_id"] is not None:
        reading.id("sites-off", opening["off_id"])
        notes.append(f"Allocation sites are off: {opening['off']}.")
        return None
    if not opening["has_lines"] and runtime and runtime.mode == "bytecode":
        notes.append(f"{runtime.title} lines need native code; bytecode has only its C sites.")
    heap, places = Heap(paths=None), places_by_id(reading)
    stacks: Stacks = []
    for record in reading.contents.records:
        match record["record"]:
            case "site":
                heap.sites.append(_read_site(record, reading))
            case "paths":
                stacks = read_stacks(record, places)
                heap.paths = read_paths(record, stacks, heap.sites)
            case "reason":
                heap.reasons.append(_read_reason(record, reading))
            case "heap":
                heap.history.append(_read_point(record, places, stacks))
    if runtime and runtime.name == "ghc" and not any(_has_haskell_line(s) for s in heap.sites):
        notes.append(
            "Sites have no lines. Compile with -g for them, or in GHC 9.10 with "
            "-finfo-table-map -fdistinct-constructor-tables."
        )
    # A line is recorded once in its own function, and once more where that was inlined.
    heap.sites = add_sites(heap.sites)
    return heap
