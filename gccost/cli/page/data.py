# SPDX-License-Identifier: GPL-2.0-or-later
"""What the page's scripts draw: the call paths, and what was live at each moment."""

from collections import defaultdict
from itertools import count

from ..profile.heap import WORD_BYTES, Heap
from ..profile.model import Profile
from ..profile.paths import CallPath, frame_names, measured_metrics, places_on, without_inner_calls
from ..profile.places import Place, shown
from ..profile.values import Json
from ..text import abbreviated, percent, printable, size
from .listings import AnnotatedSource

_SITES_AT_A_MOMENT = 12


def places_drawn(heap: Heap | None) -> set[Place]:
    if not heap:
        return set()
    live = {site for p in heap.history for site, _ in p.sites.most_common(_SITES_AT_A_MOMENT)}
    return live | places_on(heap.paths or [])


def _place(place: Place, name: str, source: AnnotatedSource) -> list[str | None]:
    return [printable(name), printable(place.position), source.anchor_of(place)]


def _drawn_frames(path: CallPath, packages: set[str]) -> tuple[Place, ...]:
    outer = path.frames_to_site if packages and path.site.function not in packages else ()
    return *without_inner_calls(outer, packages), *path.frames[len(outer) :]


def flame_data(profile: Profile, source: AnnotatedSource) -> Json | None:
    """A call is its caller's number, from 1, and a place. A path is a call and its figures."""
    if not (paths := profile.heap and profile.heap.paths):
        return None
    metrics = measured_metrics(paths)
    places: defaultdict[Place, int] = defaultdict(count().__next__)
    calls: defaultdict[tuple[int, int], int] = defaultdict(count(1).__next__)
    rows = []
    for path in paths:
        call = 0
        for place in _drawn_frames(path, profile.packages):
            call = calls[call, places[place]]
        rows.append([call, *(metric.of(path) for metric in metrics.values())])
    names = frame_names(paths, profile.first_lines)
    return {
        "metrics": [{"id": name, "isWords": metric.is_words} for name, metric in metrics.items()],
        "run": profile.total["Ir"],
        "places": [
            [*_place(place, names[place.function], source), place.function in profile.packages]
            for place in places
        ],
        "calls": [number for call in calls for number in call],
        "paths": rows,
    }


def moment_data(profile: Profile, source: AnnotatedSource) -> Json | None:
    """One moment for each point of the heap's chart. The page opens at the peak."""
    history = profile.heap.history if profile.heap else []
    if len(history) < 2:
        return None
    places: defaultdict[Place, int] = defaultdict(count().__next__)
    moments = []
    for point in history:
        largest = point.sites.most_common(_SITES_AT_A_MOMENT)
        rest = point.live_words - sum(words for _, words in largest)
        rows = [(places[site], n) for site, n in largest] + [(-1, rest)] * (rest > 0)
        caption = f"After {abbreviated(point.instructions)} instructions, "
        moments.append(
            {
                "x": round(100 * point.instructions / max(profile.total["Ir"], 1), 2),
                "caption": f"{caption}{size(point.live_words * WORD_BYTES)} was live",
                "rows": [[p, size(n * WORD_BYTES), percent(n, point.live_words)] for p, n in rows],
            }
        )
    return {
        "peak": max(range(len(history)), key=lambda n: history[n].live_words),
        "places": [_place(place, shown(place.function), source) for place in places],
        "moments": moments,
    }
