# SPDX-License-Identifier: GPL-2.0-or-later
"""Finds profiles: the newest in a folder, and the other files of a run."""

import os
import re
from pathlib import Path

from ..errors import UserError
from . import reader
from .model import Profile


def newest_in(folder: Path) -> Path:
    files = [entry for entry in os.scandir(folder) if entry.is_file() and entry.name[0] != "."]
    for entry in sorted(files, key=lambda entry: entry.stat().st_mtime_ns, reverse=True):
        if reader.is_profile(Path(entry.path)):
            return Path(entry.path)
    raise UserError("there is no profile in this folder; make one with 'gccost run -- PROG'")


def whole_run(path: Path) -> dict[Path, Profile]:
    """The file, and the other dumps and threads of its process."""
    given = reader.read(path)
    if not given.dump:
        return {path: given}
    pattern = re.escape(path.name.removesuffix(given.dump.suffix)) + r"(\.\d+)?(-\d\d+)?"
    others = (each for each in path.parent.iterdir() if re.fullmatch(pattern, each.name))
    found = {each: reader.read(each) for each in others if each != path and reader.is_profile(each)}
    dumps = [
        (each, profile, profile.dump)
        for each, profile in {path: given, **found}.items()
        if profile.dump and (profile.dump.pid, profile.commands) == (given.dump.pid, given.commands)
    ]
    # In a container, an earlier run may have had the same process id and left more dumps. So keep
    # only those up to the first final dump at or after the given one.
    first = given.dump.number
    ends = [dump.number for _, _, dump in dumps if dump.is_last and dump.number >= first]
    return {
        each: profile
        for each, profile, dump in dumps
        if (
            dump.number == min(ends, default=0)
            if dump.is_last
            else not ends or dump.number < min(ends)
        )
    }
