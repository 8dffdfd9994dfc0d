# SPDX-License-Identifier: GPL-2.0-or-later
"""gccost watch: the collector's share of a running process, interval by interval."""

import argparse
import contextlib
import functools
import io
import os
import shlex
import signal
import sys
from collections.abc import Callable
from typing import TextIO

from ..errors import UserError
from ..exports.watch import JsonLines
from ..terminal.watch_lines import Lines
from ..terminal.watch_view import View
from ..text import printable
from ..watching import descriptions, loop
from ..watching.attaching import attach
from ..watching.launch import Launch
from ..watching.process import Process
from ..watching.sampler import Sampler
from ..watching.tool import Tool
from .arguments import program
from .ending import end_with

SUMMARY = "show the collector's share of a running process"

_LAST_WORDS = 1.0  # seconds for a program that got the same signal as we did to end


def _number(kind: type[float], least: float, most: float) -> Callable[[str], float]:
    def parse(text: str) -> float:
        with contextlib.suppress(ValueError):
            if least <= kind(text) <= most:
                return kind(text)
        what = "a whole number" if kind is int else "a number"
        raise argparse.ArgumentTypeError(f"give {what} from {least:,} to {most:,}, not {text!r}")

    return parse


def describe(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s [OPTION...] PID\n       %(prog)s [OPTION...] -- PROG [ARG...]"
    parser.description = (
        "Shows the collector's share of a running process: exactly if it runs under the tool, and "
        "otherwise by sampling with perf, at full speed. With PROG, starts it natively, reports on "
        "standard error, ends with the totals, and exits as PROG did."
    )
    parser.set_defaults(execute=functools.partial(_execute, parser))
    parser.add_argument(
        "--json", action="store_true", help="print a line of JSON for each interval"
    )
    parser.add_argument(
        "--interval",
        metavar="SECONDS",
        type=_number(float, 0.01, 86_400),
        default=1.0,
        help="default: 1",
    )
    parser.add_argument(
        "--count", metavar="N", type=_number(int, 1, 10**9), help="stop watching after N intervals"
    )
    parser.add_argument("-o", "--output", metavar="FILE", help="report to this file")
    parser.add_argument(
        "--frequency",
        metavar="HZ",
        type=_number(int, 1, 10_000),
        default=499,
        help="samples in a second of CPU time; default: %(default)s",
    )
    parser.add_argument(
        "--runtime",
        metavar="NAME|FILE",
        default="auto",
        help="the collector to sample, or a description of one; default: any that is built in",
    )
    parser.add_argument("target", nargs=argparse.REMAINDER, help=argparse.SUPPRESS)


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
    subject = f"PID {process.pid}    {shlex.join(command or process.command())}"
    # Redrawing would wipe out what the program writes to the same terminal.
    is_shared = command and not options.output
    if out.isatty() and not is_shared and os.environ.get("TERM") not in ("dumb", "unknown"):
        return View(out, subject, options.interval)
    return Lines(out, subject)


def _watch_process(options: argparse.Namespace, pid: int) -> int:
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


def _watch_program(options: argparse.Namespace, command: list[str]) -> int:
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


def _execute(parser: argparse.ArgumentParser, options: argparse.Namespace) -> int:
    words = options.target
    if words[:1] == ["--"]:
        return _watch_program(options, program(words, "watch"))
    if words and not parser.parse_args(words[1:], options).target:
        pid = words[0]
        if pid.isascii() and pid.isdecimal() and len(pid) < 10:
            return _watch_process(options, int(pid))
    given = f", not {shlex.join(words)}" if words else ""
    raise UserError(f"give one process id, or -- and a program{given}")
