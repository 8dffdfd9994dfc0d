# SPDX-License-Identifier: GPL-2.0-or-later
"""gccost watch: the collector's share of a running process, interval by interval."""

import argparse
import contextlib
import functools
import shlex
from collections.abc import Callable

from ..errors import UserError
from .arguments import program

SUMMARY = "show the collector's share of a running process"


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


def _execute(parser: argparse.ArgumentParser, options: argparse.Namespace) -> int:
    # Imported here, since loading the sampler and the live view would delay every other command.
    from .watch_targets import watch_process, watch_program

    words = options.target
    if words[:1] == ["--"]:
        return watch_program(options, program(words, "watch"))
    if words and not parser.parse_args(words[1:], options).target:
        pid = words[0]
        if pid.isascii() and pid.isdecimal() and len(pid) < 10:
            return watch_process(options, int(pid))
    given = f", not {shlex.join(words)}" if words else ""
    raise UserError(f"give one process id, or -- and a program{given}")
