# SPDX-License-Identifier: GPL-2.0-or-later
"""pprof's format: a protocol buffer, compressed. The field numbers are those of profile.proto."""

import gzip
from collections import defaultdict
from collections.abc import Iterable
from functools import cache, lru_cache
from itertools import count

from ..profile.heap import WORD_BYTES
from ..profile.model import Profile
from ..profile.paths import CallPath, frame_names, measured_metrics
from ..profile.places import Place
from ..text import printable


@lru_cache(maxsize=4096)
def _varint(number: int) -> bytes:
    digits = bytearray()
    while number > 0x7F:
        digits.append(number & 0x7F | 0x80)
        number >>= 7
    return bytes([*digits, number])


def _message(fields: Iterable[tuple[int, int | bytes]]) -> bytes:
    return b"".join(
        _varint(key << 3) + _varint(value)
        if isinstance(value, int)
        else _varint(key << 3 | 2) + _varint(len(value)) + value
        for key, value in fields
    )


def _in_order(*values: int | bytes) -> bytes:
    """A message whose fields are numbered from 1."""
    return _message(enumerate(values, 1))


def pprof(profile: Profile, paths: list[CallPath], first_metric: str) -> bytes:
    """Holds each metric that was measured. Words become bytes, which pprof knows how to show."""
    strings = defaultdict(count(1).__next__, {"": 0})
    functions: defaultdict[tuple[str, str | None], int] = defaultdict(count(1).__next__)
    locations: defaultdict[Place, bytes] = defaultdict(map(_varint, count(1)).__next__)
    metrics = measured_metrics(paths)
    fields: list[tuple[int, int | bytes]] = [
        (1, _in_order(strings[name], strings["bytes" if metric.is_words else "instructions"]))
        for name, metric in metrics.items()
    ]
    for path in paths:
        stack = b"".join(map(locations.__getitem__, reversed(path.frames)))
        values = ((m.of(path) or 0) * (WORD_BYTES if m.is_words else 1) for m in metrics.values())
        fields.append((2, _in_order(stack, b"".join(map(_varint, values)))))
    for number, place in enumerate(locations, 1):
        line = _in_order(functions[place.function, place.file], place.line or 0)
        fields.append((4, _message([(1, number), (4, line)])))
    names, path_of = frame_names(paths, profile.first_lines), cache(profile.source_finder.path_of)
    for (function, file), number in functions.items():
        found = file and path_of(file)
        # With no system name, pprof does not take the name for C++ and shorten it.
        name, path_name = strings[names[function]], strings[str(found or file or "")]
        fields.append((5, _in_order(number, name, 0, path_name)))
    fields += [(13, strings[profile.commands[0]]), (14, strings[first_metric])]
    fields += ((6, printable(text).encode()) for text in strings)
    return gzip.compress(_message(fields), mtime=0)
