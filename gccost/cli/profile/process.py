# SPDX-License-Identifier: GPL-2.0-or-later
"""A process's place in its run, and how it ended. output/process.h has the model."""

import re
import signal
from dataclasses import dataclass, replace

from .ids import Ending
from .values import Record, number, text_or_none

# These are how a service is asked to stop, so what it did until then is a fair profile of it.
_STOPS = signal.SIGTERM, signal.SIGINT, signal.SIGHUP, signal.SIGQUIT
_FAULTS = signal.SIGSEGV, signal.SIGBUS, signal.SIGILL, signal.SIGFPE, signal.SIGABRT
# Of a shell, `env` and the dynamic loader, for what cannot be run and what is not found.
_CANNOT_START = 126, 127
# These reach the user's program only by exec. With --watch, dune forks it instead.
_ONLY_EXECS = re.compile(r"(?:\S*/)?(dune|opam)(?: -\S+| config)* exec?(?: |$)")
_WATCH_OPTIONS = {"-w", "--watch"}


def signal_name(value: int) -> str:
    return signal.Signals(value).name if value in set(signal.Signals) else f"signal {value}"


@dataclass(frozen=True)
class Process:
    run: int
    is_first: bool
    is_helper: bool
    execs: int
    workers: int  # of the whole run, when this was written
    untraced_forks: int  # likewise
    ending: str | None  # see ids.Ending; None in a dump
    number: int  # the exit status, the signal, or --max-threads; 1 for an exec out of reach
    lacks_stack: bool
    origin: int = 0  # the run of the first process's first program
    is_launcher: bool = False  # such as a shell, make or dune
    stuck_in: str | None = None  # the launcher, such as "dune exec", that never reached the program

    @property
    def mishap(self) -> str | None:
        """What follows "The program", unless it ended well or has not ended."""
        if self.stuck_in:
            return f"was never started: '{self.stuck_in}' {self._failure or 'ended without it'}"
        return self._failure

    @property
    def _failure(self) -> str | None:
        match self.ending:
            case Ending.EXIT if self.number in _CANNOT_START:
                return f"could not start, or could not start another (exit status {self.number})"
            case Ending.EXIT if self.number:
                return f"failed, with exit status {self.number}"
            case Ending.EXCEPTION:
                return f"failed with an uncaught exception (exit status {self.number})"
            case Ending.SIGNAL if self.number in _FAULTS:
                return f"crashed: it was killed by {signal_name(self.number)}"
            case Ending.SIGNAL:
                return f"was killed by {signal_name(self.number)}"
            case Ending.UNTRACED_EXEC | Ending.TRACED_EXEC if self.is_first:
                return "replaced itself with another, which this leaves out"
            case Ending.THREAD_LIMIT:
                return f"was stopped, as it needs more threads than --max-threads={self.number}"
        return None

    @property
    def only_started_others(self) -> bool:
        """Whether it is a launcher whose programs ran natively."""
        return self.is_first and self.is_launcher and self.untraced_forks > 0

    @property
    def has_successor(self) -> bool:
        """Whether a later program of the first process should have a profile."""
        return self.is_first and self.ending == Ending.TRACED_EXEC

    @property
    def is_cut_short(self) -> bool:
        """Whether it did less than it was meant to, so that its figures prove nothing."""
        if self.stuck_in:
            return True
        match self.ending:
            case Ending.EXIT:
                return self.is_first and self.number in _CANNOT_START
            case Ending.SIGNAL:
                return self.number not in _STOPS
        return self.ending in (Ending.EXCEPTION, Ending.THREAD_LIMIT)


def given_command(process: Process, command: str) -> Process:
    """Adds what only its command line shows."""
    launcher = _ONLY_EXECS.match(command)
    has_ended_here = process.ending not in (None, Ending.TRACED_EXEC, Ending.UNTRACED_EXEC)
    is_watching = not _WATCH_OPTIONS.isdisjoint(command.partition(" -- ")[0].split())
    if launcher and process.is_first and has_ended_here and not is_watching:
        return replace(process, stuck_in=f"{launcher[1]} exec")
    return process


def read_process(record: Record) -> Process:
    return Process(
        number(record["run"]),
        bool(record["is_first"]),
        bool(record["is_helper"]),
        number(record["execs"]),
        number(record["workers"]),
        number(record["untraced_forks"]),
        text_or_none(record["ending"]),
        number(record["number"]),
        bool(record["lacks_stack"]),
        number(record.get("origin", record["run"])),
        bool(record.get("is_launcher")),
    )
