# SPDX-License-Identifier: GPL-2.0-or-later
"""The source files that a profile names, and the GC cost that each of their lines caused."""

import stat
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from ..text import printable
from .heap import Heap
from .model import Profile
from .places import Place

_LARGEST_FILE = 64 << 20
_LONGEST_QUOTE = 60


@dataclass(frozen=True)
class SourceFile:
    lines: list[str]
    has_changed: bool  # since the profile was written

    def numbers_among(self, wanted: Iterable[int] | None) -> list[int]:
        """The `wanted` line numbers that the file has, or all, in order."""
        numbers = range(1, len(self.lines) + 1)
        return list(numbers) if wanted is None else sorted(n for n in set(wanted) if n in numbers)

    def text_of(self, number: int) -> str:
        return printable(self.lines[number - 1].rstrip().expandtabs())


def read_source(profile: Profile, file: str, copy: Path | None = None) -> SourceFile | None:
    """The text of the profile's `file`, or of the user's copy; None if that cannot be read."""
    if not (path := copy or profile.source_finder.path_of(file)):
        return None
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode) or status.st_size > _LARGEST_FILE:
            return None
        text = path.read_bytes().decode("utf-8-sig", "backslashreplace")
    except (OSError, ValueError):  # the latter for a name that no file can have
        return None
    # Compilers count only line feeds.
    lines = text.removesuffix("\n").split("\n")
    # Copying a profile renews its time, so also look for costs past the end of the file.
    last_run = max(profile.line_instructions.get(file, ()), default=0)
    return SourceFile(lines, status.st_mtime > profile.written_at or last_run > len(lines) + 1)


def quoted(profile: Profile, place: Place) -> str | None:
    """The start of the place's line, if its file can be read and has not changed."""
    source = read_source(profile, place.file) if place.file else None
    if not (source and place.line and source.numbers_among([place.line])) or source.has_changed:
        return None
    text = source.text_of(place.line).strip()
    return text if len(text) <= _LONGEST_QUOTE else f"{text[: _LONGEST_QUOTE - 3]}..."


def caused_by_line(profile: Profile) -> defaultdict[str, Counter[int]]:
    """The collector's instructions that each line caused, by file.

    What a package's line causes is there twice: on that line, and on the user's that it is for.
    """
    caused: defaultdict[str, Counter[int]] = defaultdict(Counter)
    heap = profile.heap or Heap()
    costs = [(site.id, site.caused["Ir"]) for site in heap.sites]
    costs += ((p.frames[-1], p.caused) for p in heap.paths or [] if p.frames[-1] != p.site)
    for (_, file, line), cost in costs:
        if file:
            caused[file][line or 0] += cost
    return caused
