# SPDX-License-Identifier: GPL-2.0-or-later
"""gccost run: profiles a program, reports on it, and ends as the program did."""

import argparse
import os
import shlex
import signal
import subprocess
import sys
import tempfile
from itertools import takewhile
from pathlib import Path

from .. import valgrind
from ..errors import UserError
from ..installation import Installation
from ..profile import search
from ..profile.merge import merge
from ..tables.functions import Selection
from ..terminal.report import print_report
from ..text import count, printable
from .arguments import program
from .ending import end_with

SUMMARY = "profile a program, then report on it"

# A terminal sends its signals to the program too. Others are meant for it, and are passed on.
_TERMINAL_SIGNALS = signal.SIGINT, signal.SIGQUIT
_FORWARDED_SIGNALS = signal.SIGTERM, signal.SIGHUP, signal.SIGUSR1, signal.SIGUSR2


def describe(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s [OPTION...] -- PROG [ARG...]"
    parser.description = (
        "Runs PROG under the tool, prints the report on standard error, and exits as PROG did. "
        "The options are Valgrind's and the tool's, such as --cache-sim=no, --ffi-audit=no, "
        "--gccost-out-file=PATH, --gc-fn=SYMBOL[:PHASE], --runtime=FILE and --trace-children=yes."
    )


def _split(arguments: list[str]) -> tuple[list[str], list[str]]:
    options = list(takewhile(lambda word: word.startswith("-") and word != "--", arguments))
    return options, program(arguments[len(options) :], "run")


def _run_to_end(command: list[str], installation: Installation) -> tuple[int, int]:
    """Returns the process id and the status, which is negative for a signal."""
    process = subprocess.Popen(command, env=valgrind.environment(installation), close_fds=False)
    previous = {number: signal.signal(number, signal.SIG_IGN) for number in _TERMINAL_SIGNALS}
    for number in _FORWARDED_SIGNALS:
        previous[number] = signal.signal(number, lambda received, _: process.send_signal(received))
    status = process.wait()
    for number, handler in previous.items():
        signal.signal(number, handler)
    return process.pid, status


def _report(pid: int, written: list[tuple[int, Path]]) -> None:
    """Reports on the last program that the first process ran."""
    own = [path for writer, path in written if writer == pid]
    if not own:
        raise UserError("no profile was written")
    if not own[-1].is_file():
        return
    files = search.whole_run(own[-1])
    print_report(merge(list(files.values())), Selection(), sys.stderr)
    name = shlex.quote(str(own[-1]).removeprefix(os.path.join(os.getcwd(), "")))
    command = f"gccost annotate {'--whole-run ' if len(files) > 1 else ''}{printable(name)}"
    print(f"\nOpen with kcachegrind, or: {command}", file=sys.stderr)
    if others := len({path for _, path in written} - files.keys()):
        print(f"Forks and execs left {count(others, 'more profile')} beside it.", file=sys.stderr)


def execute(arguments: list[str], installation: Installation) -> int:
    options, command = _split(arguments)
    # Afterwards, a refusal to start could not be told from the program's own failure.
    if refusal := valgrind.refusal(installation, options, command):
        raise UserError(refusal)
    with tempfile.NamedTemporaryFile(prefix="gccost.") as listing:
        arguments = [*options, f"--gccost-list-file={listing.name}", "--", *command]
        pid, status = _run_to_end(valgrind.command(installation, arguments), installation)
        entries = [entry.partition(b" ") for entry in listing.read().split(b"\0")[:-1]]
    written = [(int(writer), Path(os.fsdecode(path))) for writer, _, path in entries]
    # The program's status matters more than a report that nobody reads.
    signal.signal(signal.SIGPIPE, signal.SIG_IGN)
    try:
        try:
            _report(pid, written)
        except UserError as error:
            print(f"gccost: {printable(str(error))}", file=sys.stderr)
    except (OSError, SystemExit):  # rich exits on a broken pipe
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stderr.fileno())
    return end_with(status)
