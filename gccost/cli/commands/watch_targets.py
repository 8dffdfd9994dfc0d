# SPDX-License-Identifier: GPL-2.0-or-later
"""What gccost watch does with a running process, and with a program that it starts."""

import argparse
import contextlib
import io
import os
import shlex
import signal
import sys
from typing import TextIO

from ..errors import UserError
from ..exports.watch import JsonLines
from ..terminal.layout import is_dumb_terminal
from ..terminal.watch_lines import Lines
from ..text import printable
from ..watching import descriptions, loop
from ..watching.attaching import attach
from ..watching.launch import Launch
from ..watching.process import Process
from ..watching.sampler import Sampler
from ..watching.tool import Tool
from .ending import end_with

_LAST_WORDS = 1.0  # seconds for a program that got the same signal as we did to end


def _say(line: str) -> None:
    with contextlib.suppress(OSError):
        os.write(2, f"gccost: {printable(line)}\n".encode())


def _output(options: argparse.Namespace, standard: TextIO | None) -> TextIO:
    """Unbuffered, so that nothing is left to fail at exit if the reader has gone."""
    if options.output is None and standard is None:
        raise UserError("there is nowhere to report; give --output=FILE")
    try:
        file = io.FileIO(
            standard.fileno() if standard and not options.output else options.output,
            "w",
            closefd=bool(options.output),
        )
    except OSError as error:
        raise UserError(f"cannot write {options.output}: {error.strerror}") from None
    return io.TextIOWrapper(file, errors="backslashreplace", write_through=True)


def _display(
    options: argparse.Namespace, out: TextIO, source: Sampler | Tool, command: list[str]
) -> loop.Display:
    """`command` is empty for a process that was already running."""
    process = source.process
    if options.json:
        return JsonLines(out, process.pid, source.name, with_totals=bool(command))
    subject = f"PID {process.pid}    {shlex.join(command or process.program())}"
    # Redrawing would wipe out what the program writes to the same terminal.
    is_shared = command and not options.output
    if out.isatty() and not is_shared and not is_dumb_terminal():
        # Imported here, since loading rich would delay every other use.
        from ..terminal.watch_screen import View

        return View(out, subject, options.interval)
    return Lines(out, subject)


def watch_process(options: argparse.Namespace, pid: int) -> int:
    known = descriptions.chosen(options.runtime, options.installation)
    process, out = Process(pid), _output(options, sys.stdout)
    signal.signal(signal.SIGPIPE, signal.SIG_IGN)
    source = attach(process, known, options.frequency, options.installation.valgrind)
    stops = loop.Stops(shares_terminal=False)
    # rich exits on a broken pipe.
    with contextlib.closing(source), contextlib.suppress(BrokenPipeError, SystemExit):
        display = _display(options, out, source, [])
        loop.watch(source, display, out, stops, options.interval, options.count)
    if source.process.has_ended():
        _say(
            f"process {source.process.pid} has ended; to see a whole run, use: gccost watch -- PROG"
        )
    stops.release()
    return end_with(-(stops.received or 0))


def watch_program(options: argparse.Namespace, command: list[str]) -> int:
    known = descriptions.chosen(options.runtime, options.installation)
    out, launch = _output(options, sys.stderr), Launch(command)
    process = Process(launch.pid)
    signal.signal(signal.SIGPIPE, signal.SIG_IGN)
    sampler = Sampler(process, known, options.frequency)
    sampler.start(is_launch=True)
    stops = loop.Stops(shares_terminal=True)
    with contextlib.closing(sampler):
        launch.release()
        # From here, the program matters more than any failure of ours.
        try:
            display = _display(options, out, sampler, command)
            loop.watch(sampler, display, out, stops, options.interval, options.count)
        except (BrokenPipeError, SystemExit):
            pass
        except (UserError, OSError) as error:
            _say(str(error))
    while not process.has_ended(within=_LAST_WORDS):
        if stops.is_asked() and not process.has_ended(within=_LAST_WORDS):
            _say(f"stopped watching; process {launch.pid} is still running")
            stops.release()
            return end_with(-(stops.received or 0))
    stops.is_asked()
    stops.release()
    return end_with(launch.status())
