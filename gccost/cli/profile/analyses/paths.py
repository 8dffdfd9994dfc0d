# SPDX-License-Identifier: GPL-2.0-or-later
"""The `paths` record, and the paths in the JSON report. They are part of the analysis of sites."""

from collections import Counter
from collections.abc import Callable

from ..heap import Heap, Site
from ..paths import MOST_FRAMES, CallPath, add_paths, places_on
from ..places import Place
from ..values import Json, Record, number, numbers

Stacks = list[tuple[Place, ...]]  # the frames of each call, by its number


def read_stacks(record: Record, places: dict[int, Place]) -> Stacks:
    stacks: Stacks = [()]
    alone = {site: (place,) for site, place in places.items()}
    calls = numbers(record["calls"])
    for caller, site in zip(calls[::2], calls[1::2], strict=True):
        stacks.append(stacks[caller][1 - MOST_FRAMES :] + alone[site])
    return stacks


def read_live_paths(point: Record, stacks: Stacks) -> list[CallPath]:
    live = ((stacks[number(call)], number(words)) for call, words in point.get("paths", ()))
    return [CallPath(frames, frames[-1], 0, 0, 0, 0, words, None) for frames, words in live]


def read_paths(record: Record, stacks: Stacks, sites: list[Site]) -> list[CallPath]:
    knows_peak, knows_exit = (
        all(site.words[key] is not None for site in sites)
        for key in ("live_at_peak", "live_at_exit")
    )
    paths = []
    for row in record["paths"]:
        call, caused, allocated, promoted, major, at_peak, at_exit = numbers(row[:7])
        live = at_peak if knows_peak else None, at_exit if knows_exit else None
        frames = stacks[call]
        paths.append(CallPath(frames, frames[-1], caused, allocated, promoted, major, *live))
    return paths


def paths_add_up(heap: Heap) -> bool:
    if not heap.paths:
        return True
    rest = Counter({site.id: site.caused["Ir"] for site in heap.sites})
    for path in heap.paths:
        if path.site not in rest:
            return False
        rest[path.site] -= path.caused
    return not any(rest.values())


def renamed_paths(paths: list[CallPath], moved: Callable[[Place], Place]) -> list[CallPath]:
    new = {place: moved(place) for place in places_on(paths)}
    return [
        p._replace(frames=tuple(map(new.__getitem__, p.frames)), site=new[p.site]) for p in paths
    ]


def paths_as_json(paths: list[CallPath]) -> list[Json]:
    places = {place: place._asdict() for place in places_on(paths)}
    return [
        {
            "frames": list(map(places.__getitem__, path.frames)),
            "site": places[path.site],
            "caused_Ir": path.caused,
            "allocated_words": path.allocated,
            "promoted_words": path.promoted,
            "major_words": path.major,
            "live_at_peak_words": path.live_at_peak,
            "live_at_exit_words": path.live_at_exit,
        }
        for path in sorted(add_paths(paths), key=lambda path: (-path.caused, -path.all_words))
    ]
