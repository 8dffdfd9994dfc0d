# SPDX-License-Identifier: GPL-2.0-or-later
"""Prints a report as `json.dumps` would, a piece at a time.

A large report is mostly the frames of its paths: a few thousand places, each named hundreds of
times. So each place is encoded once, and the whole text is never in memory.
"""

import json
from collections.abc import Iterator
from typing import TextIO

from ..profile.values import Json

_PATHS_AT_ONCE = 64  # the stream may have no buffer


def _paths(paths: list[Json]) -> Iterator[str]:
    """Each path's first key is its frames, and they share one object for each place."""
    places: dict[int, Json] = {}
    for path in paths:
        places.update(zip(map(id, path["frames"]), path["frames"], strict=True))
    texts = {identity: json.dumps(place) for identity, place in places.items()}

    def text_of(path: Json) -> str:
        frames = ", ".join(map(texts.__getitem__, map(id, path["frames"])))
        return json.dumps(path | {"frames": []}).replace("[]", f"[{frames}]", 1)

    for start in range(0, len(paths), _PATHS_AT_ONCE):
        yield ", " if start else "["
        yield ", ".join(map(text_of, paths[start : start + _PATHS_AT_ONCE]))
    yield "]"


def print_json(report: Json, out: TextIO) -> None:
    for n, (key, value) in enumerate(report.items()):
        out.write(f"{', ' if n else '{'}{json.dumps(key)}: ")
        out.writelines(_paths(value) if key == "paths" and value else [json.dumps(value)])
    print("}", file=out, flush=True)
