# SPDX-License-Identifier: GPL-2.0-or-later
"""Finds profiles: the newest in a folder, and the other files of a run."""

import os
import re
from pathlib import Path

from ..errors import UserError
from . import reader
from .ids import Check
from .model import Profile, Unchecked


def _files_in(folder: Path) -> list[os.DirEntry[str]]:
    return [entry for entry in os.scandir(folder) if entry.is_file()]


def newest_in(folder: Path) -> Path:
    files = [entry for entry in _files_in(folder) if entry.name[0] != "."]
    for entry in sorted(files, key=lambda entry: entry.stat().st_mtime_ns, reverse=True):
        if reader.is_profile(Path(entry.path)):
            return Path(entry.path)
    raise UserError("there is no profile in this folder; make one with 'gccost run -- PROG'")


def _dumps_by_name(path: Path, given: Profile) -> dict[Path, Profile]:
    """The first release did not name its runs, so only the files of one process can be found."""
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


def _files_of_run(path: Path, given: Profile) -> dict[Path, Profile]:
    """The first process comes first. Of two files for one dump, as when a failed exec has left one
    or the user has made a copy, only the later counts."""
    others = (path.with_name(entry.name) for entry in _files_in(path.parent))
    found = {path: given} | {
        each: reader.read(each)
        for each in others
        if each != path and each.suffix != ".tmp" and reader.run_of(each) == given.processes[0].run
    }
    latest = {}
    for each, profile in sorted(found.items(), key=lambda item: item[1].written_at):
        if dump := profile.dump:
            (process,) = profile.processes
            key = not process.is_first, dump.pid, process.execs, dump.number, dump.thread or 0
            latest[key] = each
    return {latest[key]: found[latest[key]] for key in sorted(latest)}


def _note_missing_processes(profiles: list[Profile], reported: Profile) -> None:
    """SIGKILL leaves no last dump, but each file says how many workers the run has had by then."""
    pairs = [(p.dump, each) for p in profiles for each in p.processes if p.dump]
    expected = 1 + max(process.workers for _, process in pairs)
    pairs = [(dump, process) for dump, process in pairs if not process.is_helper]
    reported.unfinished = max(expected - len({dump.pid for dump, _ in pairs if dump.is_last}), 0)
    if expected > len({dump.pid for dump, _ in pairs}):
        made = [Check.SITES] if reported.heap else []
        made += [] if reported.stubs is None else [Check.LEAKS, Check.RULES]
        missed = [Unchecked(check, "a process of the run has left no profile") for check in made]
        reported.unchecked += missed
        if reported.dump and "unchecked" in reported.dump.withheld:
            reported.dump.withheld["unchecked"] += missed


def _add_predecessors(path: Path, reported: Profile) -> None:
    """Those that are the user's own, as when a service restarts itself. dune's faults are not."""
    (own,) = reported.processes
    if own.origin == own.run:
        return
    for each in sorted(path.with_name(entry.name) for entry in _files_in(path.parent)):
        other = None if each.suffix == ".tmp" else reader.process_of(each)
        if not other or other.origin != own.origin or other.run >= own.run or other.is_launcher:
            continue
        if (earlier := reader.read(each)).runtime and not other.is_helper:
            reported.predecessors[each] = earlier
            if other.has_successor:
                name = earlier.commands[0]
                reported.notes.append(f"Before an exec it was {name}, whose costs are in {each}.")


def whole_run(path: Path) -> dict[Path, Profile]:
    """The file, with the other dumps, threads and forked workers of its run.

    With --trace-children=yes, a run may hold shells and other programs that have no collector. They
    would make the sum's GC unknown, and so are left out if any other has one.
    """
    given = reader.read(path)
    if not (given.processes and given.dump):
        return _dumps_by_name(path, given)
    found = _files_of_run(path, given)
    kept = {each: p for each, p in found.items() if not p.processes[0].is_helper} or {path: given}
    programs = {p.commands[0] for p in kept.values() if p.roles or p.runtime}
    if programs:
        kept = {each: p for each, p in kept.items() if p.commands[0] in programs}
    holders = [p for p in kept.values() if p.dump and p.dump.holds_process] or [*kept.values()]
    _note_missing_processes(list(found.values()), holders[-1])
    _add_predecessors(path, holders[-1])
    return kept
