# SPDX-License-Identifier: GPL-2.0-or-later
"""Runs a program under the tool to its end, and finds the profiles that it wrote."""

import os
import signal
import subprocess
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from .. import valgrind
from ..installation import Installation

# A terminal sends its signals to the program too. Others are meant for it, and are passed on.
_TERMINAL_SIGNALS = signal.SIGINT, signal.SIGQUIT
_FORWARDED_SIGNALS = signal.SIGTERM, signal.SIGHUP, signal.SIGUSR1, signal.SIGUSR2
_PATIENCE = 3  # seconds
_PATH_OPTIONS = "--log-file", "--xml-file", "--suppressions", "--runtime"


class Outcome(NamedTuple):
    pid: int
    status: int  # negative for a signal
    has_ended: bool  # all of its processes have
    written: list[tuple[int, Path]]  # each profile, after the process that wrote it


def _anchored(option: str) -> str:
    """A wrapper may change folder before its exec, after which Valgrind reads its options again."""
    name, _, value = option.partition("=")
    if name not in _PATH_OPTIONS or (name == "--runtime" and not os.path.isfile(value)):
        return option
    if name.endswith("-file"):  # a pattern, which may start with %q{HOME}
        folder = "" if value.startswith("%") else os.getcwd().replace("%", "%%")
        return f"{name}={os.path.join(folder, value)}"
    return f"{name}={os.path.join(os.getcwd(), value)}"


def _run_to_end(
    command: list[str], installation: Installation, stdin: int | None
) -> tuple[int, int]:
    """Returns the process id and the status, which is negative for a signal."""
    process = subprocess.Popen(
        command, stdin=stdin, env=valgrind.environment(installation), close_fds=False
    )
    previous = {number: signal.signal(number, signal.SIG_IGN) for number in _TERMINAL_SIGNALS}
    for number in _FORWARDED_SIGNALS:
        previous[number] = signal.signal(number, lambda received, _: process.send_signal(received))
    status = process.wait()
    for number, handler in previous.items():
        signal.signal(number, handler)
    return process.pid, status


def _has_processes(option: str) -> bool:
    """Valgrind's forks keep its command line, and the programs that it does not trace lose it."""
    for path in Path("/proc").glob("[0-9]*/cmdline"):
        with suppress(OSError):
            if os.fsencode(option) in path.read_bytes().split(b"\0"):
                return True
    return False


def _wait_for_workers(option: str) -> bool:
    """A parent may tell its workers to stop, and not wait. Returns whether they have all ended."""
    deadline = time.monotonic() + _PATIENCE
    while (is_running := _has_processes(option)) and time.monotonic() < deadline:
        time.sleep(0.05)
    return not is_running


def _remove_pipes(pid: int) -> None:
    """Valgrind's own, for vgdb. It cannot remove them if the program has changed user or root."""
    for path in Path(os.environ.get("TMPDIR") or "/tmp").glob(f"vgdb-pipe-*-{pid}-by-*"):
        with suppress(OSError):
            path.unlink()


def launch(
    options: list[str], command: list[str], installation: Installation, stdin: int | None = None
) -> Outcome:
    with tempfile.NamedTemporaryFile(prefix="gccost.") as listing:
        marker = f"--gccost-list-file={listing.name}"
        arguments = [*map(_anchored, options), marker, "--", *command]
        pid, status = _run_to_end(valgrind.command(installation, arguments), installation, stdin)
        _remove_pipes(pid)
        has_ended = _wait_for_workers(marker)
        entries = [entry.partition(b" ") for entry in listing.read().split(b"\0")[:-1]]
    written = [(int(writer), Path(os.fsdecode(path))) for writer, _, path in entries]
    return Outcome(pid, status, has_ended, written)
