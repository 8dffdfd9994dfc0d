# SPDX-License-Identifier: GPL-2.0-or-later
"""Tells which part of a native run is the part that a report on the same command covers.

A report is on one program of the first process, and on what that forks. It leaves out the wrappers
before that program, and the other programs that it starts, unless the tool followed those too.
"""

import os
from collections.abc import Collection
from typing import NamedTuple

from .perf_stream import Event, Executed, Forked, Mapped, Sample


class Reported(NamedTuple):
    execs: int  # that the first process made before the program
    is_last: bool  # the first process made none after it
    # If the report also has programs that forks went on to, the files of all its code.
    binaries: Collection[str] | None


class _Program(NamedTuple):
    execs: int  # of the first process, when this one's line of descent left it
    is_another: bool = False  # a fork has called exec on the way to it
    executable: str | None = None


class Scope:
    def __init__(self, first_pid: int, reported: Reported) -> None:
        self._first_pid, self._reported = first_pid, reported
        self._programs = {first_pid: _Program(-1)}  # by process id; the launch is an exec too

    @property
    def took_the_same_way(self) -> bool:
        """Whether the first process made as many execs as it did under the tool."""
        more = self._programs[self._first_pid].execs - self._reported.execs
        return more == 0 or (more > 0 and not self._reported.is_last)

    def _covers(self, program: _Program) -> bool:
        execs, _, binaries = self._reported
        is_reported = not program.is_another if binaries is None else program.executable in binaries
        return is_reported and program.execs == execs

    def admits(self, event: Event) -> bool:
        """Takes every event, in order. Forks and execs are always admitted."""
        program = self._programs.get(event.pid)
        match event:
            case Forked(time, pid, parent) if time and parent in self._programs:
                self._programs[pid] = self._programs[parent]
            case Executed(_, pid) if program:
                is_first = pid == self._first_pid
                self._programs[pid] = _Program(program.execs + is_first, not is_first)
            # The kernel maps the executable before any other code.
            case Mapped(_, pid, mapping) if program and mapping.is_code and not program.executable:
                path = os.fsencode(mapping.path).decode(errors="backslashreplace")
                program = self._programs[pid] = program._replace(executable=path)
        return not isinstance(event, Sample | Mapped) or bool(program and self._covers(program))
