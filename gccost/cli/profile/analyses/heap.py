# SPDX-License-Identifier: GPL-2.0-or-later
"""Sites, the reasons for collections, and the heap over time."""

from collections import Counter, defaultdict
from dataclasses import replace
from operator import itemgetter

from ...grouping import grouped
from ..growth import growing_sites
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
)
from ..model import Profile
from ..paths import add_paths
from ..places import Place, Renaming, place_renamer, read_place
from ..values import Json, Record, number, number_or_none, numbers, sum_if_known, text_or_none
from .analysis import Analysis, Reading
from .paths import (
    Stacks,
    paths_add_up,
    paths_as_json,
    read_live_paths,
    read_paths,
    read_stacks,
    renamed_paths,
)

_WORK_EVENTS = "Ir", "L1m", "LLm"
_SITE_COUNTS = *LIFE_COUNTS, *WORD_COUNTS, *TRAIT_COUNTS
_words_made = itemgetter(*WORD_COUNTS)


def _read_work(values: Record) -> Work:
    work = {"Ir": number(values["Ir"])}
    if "L1m" in values:
        work["L1m"], work["LLm"] = number(values["L1m"]), number(values["LLm"])
    return work


def _file_key(function: str, file: str) -> tuple[str, str]:
    """The top module and the base name, as in ("Z", "z.ml")."""
    return function.partition(".")[0], file.rpartition("/")[2]


def _real_paths(reading: Reading) -> dict[tuple[str, str], str]:
    """By `_file_key`, where only one file fits.

    Code inlined from another folder's compilation, such as a package's, has a path that starts from
    the wrong folder. Functions that were not inlined have the right one.
    """
    known = {(function.id.name, function.id.file) for function in reading.profile.functions}
    known |= {
        (reading.function(record["function"]).name, text_or_none(record["file"]))
        for record in reading.contents.records
        if record["record"] == "site" and "name" not in record
    }
    paths: defaultdict[tuple[str, str], set[str]] = defaultdict(set)
    for name, file in known:
        if file:
            paths[_file_key(name, file)].add(file)
    return {key: files.pop() for key, files in paths.items() if len(files) == 1}


def places_by_id(reading: Reading) -> dict[int, Place]:
    """Other records name a site by its id."""

    def place_of(record: Record) -> Place:
        if "name" not in record:
            return read_place(reading.function(record["function"]).name, record)
        name, file, line = read_place(str(record["name"]), record)
        return Place(name, file and paths.get(_file_key(name, file), file), line)

    if reading.places is None:
        paths = _real_paths(reading)
        records = reading.contents.records
        sites = [record for record in records if record["record"] == "site"]
        sites += (frame for r in records if r["record"] == "paths" for frame in r["frames"])
        reading.places = {record["id"]: place_of(record) for record in sites}
    return reading.places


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


def _read(opening: Record, reading: Reading) -> Heap | None:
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


def _adds_up(heap: Heap, profile: Profile) -> bool:
    return paths_add_up(heap) and all(
        sum(site.caused.get(key, -1) for site in heap.sites) == profile.total.get(f"Gc{key}")
        for key in (_WORK_EVENTS if profile.has_caches else ["Ir"])
    )


def _add_work(terms: list[Work]) -> Work:
    return {key: sum(t[key] for t in terms) for key in terms[0] if all(key in t for t in terms)}


def add_sites(sites: list[Site]) -> list[Site]:
    return [
        group[0]
        if len(group) == 1
        else Site(
            place,
            _add_work([site.caused for site in group]),
            {key: sum_if_known([site.words[key] for site in group]) for key in group[0].words},
            sum((site.causes for site in group), Counter()),
            next((site.stub for site in group if site.stub), None),
            max(group, key=lambda s: (s.words["allocated"] or 0) + (s.words["major"] or 0)).block,
            max(group, key=lambda s: s.words["promoted"] or 0).promoted_block,
            max(group, key=lambda s: s.words["major"] or 0).major_block,
            max(site.last_allocated for site in group),
            max(site.last_promoted for site in group),
        )
        for place, group in grouped(sites, lambda site: site.id).items()
    ]


def _add(heaps: list[Heap], _: Profile) -> Heap:
    """Separate processes have no history in common."""
    groups = grouped((r for heap in heaps for r in heap.reasons), lambda r: (r.collection, r.id))
    reasons = [
        replace(
            group[0],
            count=sum(reason.count for reason in group),
            cost=_add_work([reason.cost for reason in group]),
        )
        for group in groups.values()
    ]
    whole = Heap(add_sites([site for heap in heaps for site in heap.sites]), reasons, paths=None)
    if all(heap.paths is not None for heap in heaps):
        whole.paths = add_paths(path for heap in heaps for path in heap.paths or [])
    return whole


def _renamed(heap: Heap, new: Renaming) -> Heap:
    moved = place_renamer(new)
    history = [
        replace(
            point,
            sites=Counter({moved(site): n for site, n in point.sites.items()}),
            paths=renamed_paths(point.paths, moved),
        )
        for point in heap.history
    ]
    sites = [replace(site, id=moved(site.id)) for site in heap.sites]
    paths = heap.paths and renamed_paths(heap.paths, moved)
    return replace(heap, sites=sites, history=history, paths=paths)


def _without_state(heap: Heap) -> Heap:
    sites = [replace(site, words=site.words | {"live_at_exit": 0}) for site in heap.sites]
    paths = heap.paths and [path._replace(live_at_exit=0) for path in heap.paths]
    return replace(heap, sites=sites, paths=paths)


def _history(terms: list[Profile]) -> list[HeapPoint]:
    """Each dump counts its instructions and its major cycles from 0."""
    history, instructions, cycles = [], 0, 0
    for term in terms:
        points = term.heap.history if term.heap else []
        history += [
            replace(
                p, cycle=p.cycle and p.cycle + cycles, instructions=p.instructions + instructions
            )
            for p in points
        ]
        instructions += term.total["Ir"]
        cycles += max((point.cycle or 0 for point in points), default=0)
    return history


def _restore_peaks(heap: Heap, terms: list[Profile]) -> None:
    """A site with peaks of 5 and 7 words in two dumps has a peak of 7, where their sum says 12."""
    heaps = [term.heap for term in terms if term.heap and term.heap.history]
    if not heaps:
        return
    peaks: Counter[Place] = Counter()
    for site in (site for each in heaps for site in each.sites):
        peaks[site.id] = max(peaks[site.id], site.words["peak_live"] or 0)
    fullest = max(heaps, key=lambda each: sum(s.words["live_at_peak"] or 0 for s in each.sites))
    at_peak = {site.id: site.words["live_at_peak"] for site in fullest.sites}
    for site in heap.sites:
        site.words |= {"peak_live": peaks[site.id], "live_at_peak": at_peak.get(site.id, 0)}
    live = {path.frames: path.live_at_peak for path in add_paths(fullest.paths or [])}
    heap.paths = heap.paths and [p._replace(live_at_peak=live.get(p.frames, 0)) for p in heap.paths]


def _after_joining(whole: Profile, terms: list[Profile]) -> None:
    if not (heap := whole.heap):
        return
    if sum(site.caused["Ir"] for site in heap.sites) == whole.total["GcIr"]:
        heap.history = _history(terms)
        _restore_peaks(heap, terms)
    else:
        whole.heap = None
        whole.notes.append("Allocation sites are left out, since they need every thread's file.")


def site_as_json(site: Site) -> Json:
    return {
        **site.id._asdict(),
        **{f"{name}_words": words for name, words in site.words.items()},
        "caused_Ir": site.caused["Ir"],
    }


def _point_as_json(point: HeapPoint) -> Json:
    return {
        "cycle": point.cycle,
        "Ir": point.instructions,
        "heap_words": point.heap_words,
        "live_words": point.live_words,
        "sites": [
            {**site._asdict(), "live_words": words} for site, words in point.sites.most_common()
        ],
    }


def _as_json(profile: Profile) -> Json:
    if not (heap := profile.heap):
        return dict.fromkeys(("sites", "reasons", "heap", "paths"))
    growing = growing_sites(heap, profile.total["Ir"])
    sites = [
        {
            **site_as_json(site),
            "caused_L1m": site.caused.get("L1m"),
            "caused_LLm": site.caused.get("LLm"),
            "causes": site.causes,
            "block": site.block and site.block._asdict(),
            "promoted_block": site.promoted_block and site.promoted_block._asdict(),
            "major_block": site.major_block and site.major_block._asdict(),
            "via": [
                {**line._asdict(), "caused_Ir": sum(path.caused for path in paths)}
                for line, paths in heap.package_lines(site.id)
            ],
            "growing": site.id in growing if heap.history else None,
        }
        for site in heap.sites_by_cost()
    ]
    reasons = [
        {"collection": r.collection, "reason": r.text, "count": r.count, "cost": r.cost}
        for r in heap.reasons_by_cost()
    ]
    history = list(map(_point_as_json, heap.history))
    paths = heap.paths and paths_as_json(heap.paths)
    knows_reasons = reasons or not profile.total["GcIr"]
    return {
        "sites": sites,
        "reasons": reasons if knows_reasons else None,
        "heap": history or None,
        "paths": paths,
    }


HEAP: Analysis[Heap] = Analysis(
    name="heap",
    record="sites",
    read=_read,
    add=_add,
    nothing=Heap,
    as_json=_as_json,
    title="allocation sites",
    adds_up=_adds_up,
    renamed=_renamed,
    without_state=_without_state,
    after_joining=_after_joining,
)
