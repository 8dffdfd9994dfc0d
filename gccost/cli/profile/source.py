# SPDX-License-Identifier: GPL-2.0-or-later
"""The source files that a profile names, and the GC cost that each of their lines caused."""

import os
import re
import stat
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from ..text import printable
from .model import Profile
from .places import Place

_LARGEST_FILE = 64 << 20
_LONGEST_QUOTE = 60
_LEVELS_UP = 4
_DUNE_ROOT = "/workspace_root/"  # what dune 3 puts in place of the project's folder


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


def _on_disk(path: Path) -> Path:
    """Restores the bytes that the profile's reader spelled out, since they are not UTF-8."""
    if path.exists():
        return path
    return Path(
        re.sub(r"\\x([89a-f][0-9a-f])", lambda m: os.fsdecode(bytes.fromhex(m[1])), str(path))
    )


def path_of(profile: Profile, file: str) -> Path:
    """A dune project is the folder above the program's _build, or else this one or one above."""
    if not file.startswith(_DUNE_ROOT) or os.path.isfile(file):
        return Path(file)
    projects = [each.rpartition("/_build/")[0] for each in profile.binaries if "/_build/" in each]
    projects += ("./" + "../" * levels for levels in range(_LEVELS_UP + 1))
    paths = (Path(project, file.removeprefix(_DUNE_ROOT)) for project in projects)
    return next(filter(os.path.isfile, paths), Path(file))


def read_source(profile: Profile, file: str, copy: Path | None = None) -> SourceFile | None:
    """The text of the profile's `file`, or of the user's copy; None if that cannot be read."""
    try:
        path = _on_disk(copy or path_of(profile, file))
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
    """The collector's instructions that each line caused, by file."""
    caused: defaultdict[str, Counter[int]] = defaultdict(Counter)
    for site in profile.heap.sites if profile.heap else ():
        if site.id.file:
            caused[site.id.file][site.id.line or 0] += site.caused["Ir"]
    return caused
