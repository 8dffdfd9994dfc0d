# SPDX-License-Identifier: GPL-2.0-or-later
"""gccost run: profiles a program, reports on it, and ends as the program did."""

import argparse
import os
import shlex
import signal
import sys
from pathlib import Path

from .. import valgrind
from ..errors import UserError
from ..installation import Installation
from ..profile import reader, search
from ..profile.merge import merge
from ..profile.model import Profile
from ..profile.process import Process, signal_name
from ..tables.functions import Selection
from ..terminal.report import print_report
from ..text import count, printable
from .arguments import program
from .ending import end_with
from .launching import launch
from .reading import describe_own_code, with_own_code

SUMMARY = "profile a program, then report on it"

_STILL_RUNNING = (
    "Some of its processes still run. Once they end, 'gccost annotate' covers them too."
)


def describe(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s [OPTION...] -- PROG [ARG...]"
    parser.description = (
        "Runs PROG under the tool, prints the report on standard error, and exits as PROG did. "
        "If PROG is a wrapper that calls exec, such as 'dune exec', the report is on what it runs. "
        "The options are Valgrind's and the tool's, such as --cache-sim=no, --ffi-audit=no, "
        "--gccost-out-file=PATH, --gc-fn=SYMBOL[:PHASE], --runtime=FILE and --trace-children=yes, "
        "and the report's --source-root=DIR."
    )
    parser.add_argument(
        "--time",
        action="store_true",
        help="then run PROG again, natively and with its output hidden, for the GC's share of "
        "CPU time",
    )


def _split(arguments: list[str]) -> tuple[list[str], list[str], argparse.Namespace]:
    """Valgrind's options, the program, and the options that only the report takes."""
    end = 0
    while arguments[end : end + 1] != ["--"] and "".join(arguments[end : end + 1]).startswith("-"):
        end += 2 if arguments[end] in ("--library", "--source-root") else 1
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False, exit_on_error=False)
    describe_own_code(parser)
    options = [word for word in arguments[:end] if word.startswith("--library=")]
    try:
        own_code, others = parser.parse_known_args([w for w in arguments[:end] if w not in options])
    except argparse.ArgumentError as error:
        raise UserError(str(error)) from error
    options += (f"--library={name}" for name in own_code.library)
    own_code.library = []  # the tool has done that, and exactly
    return others + options, program(arguments[end:], "run"), own_code


def _last_program(pid: int, written: list[tuple[int, Path]], status: int) -> dict[Path, Profile]:
    """The files of the last program that the first process ran, and of its workers."""
    own = [path for writer, path in written if writer == pid] or [path for _, path in written]
    if own and not own[-1].is_file():
        return {}
    files = search.whole_run(own[-1]) if own else {}
    if not files or any(each.has_successor for p in files.values() for each in p.processes):
        how = f"was killed by {signal_name(-status)}" if status < 0 else f"exited with {status}"
        raise UserError(f"the program {how}, and no profile was written")
    return files


def _first_process(pid: int, written: list[tuple[int, Path]]) -> Process | None:
    """As its last profile has it. The report may leave that out, as it does a shell's."""
    own = [path for writer, path in written if writer == pid]
    return reader.process_of(own[-1]) if own else None


def _refuse_if_never_started(files: dict[Path, Profile]) -> None:
    for process in (each for profile in files.values() for each in profile.processes):
        if process.stuck_in:
            raise UserError(f"the program {process.mishap}")


def _discard_subshells(others: set[Path]) -> set[Path]:
    """A wrapper script leaves no profile, but its forks could not know that it was one."""
    profiles = {path: reader.read(path) for path in others if path.is_file()}
    useless = {
        path
        for path, profile in profiles.items()
        if not (profile.runtime or profile.roles or any(p.is_first for p in profile.processes))
    }
    for path in useless:
        path.unlink()
    return others - useless


def _report(files: dict[Path, Profile], others: set[Path], own_code: argparse.Namespace) -> None:
    print_report(with_own_code(merge(list(files.values())), own_code), Selection(), sys.stderr)
    first = next((path for path, p in files.items() if p.dump and p.dump.is_last), [*files][-1])
    name = shlex.quote(str(first).removeprefix(os.path.join(os.getcwd(), "")))
    command = f"gccost annotate {'--whole-run ' if len(files) > 1 else ''}{printable(name)}"
    print(f"\nOpen with kcachegrind, or: {command}", file=sys.stderr)
    if others:
        more = count(len(others), "more profile")
        print(f"Forks and execs left {more} beside it.", file=sys.stderr)


def execute(arguments: list[str], installation: Installation) -> int:
    options, command, own_code = _split(arguments)
    is_timed = "--time" in options
    options = [option for option in options if option != "--time"]
    # Afterwards, a refusal to start could not be told from the program's own failure.
    if refusal := valgrind.refusal(installation, options, command):
        raise UserError(refusal)
    if follows := not any(option.startswith("--trace-children=") for option in options):
        options.append("--gccost-follow-exec=yes")
    given = None
    if is_timed:
        # Imported here, since loading the sampler would delay every other run.
        from . import run_time

        given = run_time.Input()
    stdin = given.for_first_run if given else None
    pid, status, has_ended, written = launch(options, command, installation, stdin)
    # The program's status matters more than a report that nobody reads.
    signal.signal(signal.SIGPIPE, signal.SIG_IGN)
    try:
        try:
            if not has_ended:
                print(_STILL_RUNNING, file=sys.stderr)
            if files := _last_program(pid, written, status):
                _refuse_if_never_started(files)
                if given:
                    first = _first_process(pid, written)
                    run_time.time_natively(
                        command, options, given, status, first, files, installation
                    )
                others = {path for _, path in written} - files.keys()
                _report(files, _discard_subshells(others) if follows else others, own_code)
        except UserError as error:
            print(f"gccost: {printable(str(error))}", file=sys.stderr)
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stderr.fileno())
    return end_with(status)
