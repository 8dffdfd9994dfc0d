# SPDX-License-Identifier: GPL-2.0-or-later
"""gccost tune: the setting of OCAMLRUNPARAM that takes the least CPU time."""

import argparse
import itertools
import json
import os
import shlex
import shutil
import stat
import sys
import tempfile
from typing import IO

from ..exports.tuning import result_as_json
from ..terminal.tuning import print_result
from ..text import printable, size
from ..tuning import other_runtimes, settings, supervision
from ..tuning.runner import Run, Runner
from ..tuning.search import FEWEST_REPEATS, tune
from ..watching.descriptions import built_in
from .arguments import byte_size, program
from .ending import end_with

SUMMARY = "find the GC settings that make a program fastest"


def _repeats(text: str) -> int:
    if not text.isdecimal() or int(text) < FEWEST_REPEATS:
        raise argparse.ArgumentTypeError(f"give a number from {FEWEST_REPEATS} up, not {text!r}")
    return int(text)


def describe(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s [OPTION...] -- PROG [ARG...]"
    parser.description = (
        "Runs PROG some 30 to 70 times, natively, to find the value of OCAMLRUNPARAM that takes "
        "the least CPU time within a memory budget. Each run gets the same standard input, and "
        "its output is dropped. Whatever else PROG does, it does every time."
    )
    parser.set_defaults(execute=_execute)
    parser.add_argument("--json", action="store_true", help="print the result as JSON")
    parser.add_argument(
        "--max-memory",
        metavar="SIZE",
        type=byte_size,
        help="the budget, such as 500M; default: 1.5 times the default's peak, plus 64 MiB",
    )
    parser.add_argument(
        "--repeats",
        metavar="N",
        type=_repeats,
        default=FEWEST_REPEATS,
        help="confirm a gain with N runs of each setting; default: %(default)s",
    )
    parser.add_argument("command", nargs=argparse.REMAINDER, help=argparse.SUPPRESS)


def _say(line: str) -> None:
    if sys.stderr:
        print(printable(line), file=sys.stderr, flush=True)


def _save_input(spool: IO[bytes]) -> None:
    """A terminal or other device has no end to wait for, and counts as empty."""
    if sys.stdin and not stat.S_ISCHR(os.fstat(sys.stdin.fileno()).st_mode):
        _say("Reading standard input to its end, to give each run the same.")
        shutil.copyfileobj(sys.stdin.buffer, spool)
        spool.flush()


def _execute(options: argparse.Namespace) -> int:
    def run(setting: str) -> Run:
        number = next(numbers)
        if number == 1:
            done, loaded = runner.run_and_list_files(setting)
            other_runtimes.refuse_if_among(loaded, command[0], descriptions)
        else:
            done = runner.run(setting)
        figures = f"{done.cpu_seconds:8.3f} s {size(done.peak_bytes):>11}"
        _say(f"Run {number:2}: {figures}  {setting or '(default)'}")
        return done

    command = program(options.command, "tune")
    descriptions = built_in(options.installation)
    other_runtimes.refuse_if_among([shutil.which(command[0]) or ""], command[0], descriptions)
    if (status := supervision.continue_in_child()) is not None:
        return end_with(status)
    default = settings.current(os.environ)
    numbers = itertools.count(1)
    _say(f"This reruns the program some 30 to 70 times, without its output: {shlex.join(command)}")
    with tempfile.TemporaryFile() as spool:
        _save_input(spool)
        runner = Runner(command, default, f"/proc/self/fd/{spool.fileno()}")
        result = tune(run, default, options.max_memory, options.repeats)
    if options.json:
        print(json.dumps(result_as_json(result)), flush=True)
    else:
        _say("")
        print_result(result, sys.stdout)
    return 0
